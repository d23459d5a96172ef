% Signals that are handled where they are sent, without unwinding the goal.
%
% The backtrackable global variable '$intercepts' has the open handlers, innermost first.

:- module(intercept,
          [ intercept/3, intercept/4, intercept_all/4, nb_intercept_all/4, send_signal/1,
            send_silent_signal/1
          ]).

:- meta_predicate
    intercept(0, ?, 0), intercept(0, ?, 1, ?), intercept_all(?, 0, ?, -),
    nb_intercept_all(?, 0, ?, -).
:- multifile prolog:error_message//1.

%!  intercept(:Goal, ?Ball, :Handler) is nondet.
%!  intercept(:Goal, ?Ball, :Handler, ?Argument) is nondet.
%
%   Calls Goal. When that sends a signal which unifies with a copy of Ball, the copy of Handler is
%   called, and Goal goes on. Argument is added to the handler, and is not copied.

intercept(Goal, Ball, Handler) :-
    with_handler(handler(Ball, Handler, []), Goal).

intercept(Goal, Ball, Handler, Argument) :-
    with_handler(handler(Ball, Handler, [Argument]), Goal).

with_handler(Handler, Goal) :-
    open_handlers(Outer),
    b_setval('$intercepts', [Handler|Outer]),
    call(Goal),
    b_setval('$intercepts', Outer).

open_handlers(Handlers) :-
    (   nb_current('$intercepts', Handlers)
    ->  true
    ;   Handlers = []
    ).

%!  intercept_all(+Template, :Goal, ?Ball, -List) is nondet.
%
%   List has Template for each signal Ball that was sent on the way to a solution of Goal.
%
%       ?- intercept_all(X, maplist(send_signal, [n(1), n(2)]), n(X), Xs).
%       Xs = [1, 2].

intercept_all(Template, Goal, Ball, List) :-
    duplicate_term(seen([]), Seen),
    intercept(Goal, Ball, push(Template), Seen),
    arg(1, Seen, Backwards),
    reverse(Backwards, List).

push(Item, Seen) :-
    arg(1, Seen, Items),
    setarg(1, Seen, [Item|Items]).

%!  nb_intercept_all(+Template, :Goal, ?Ball, -List) is nondet.
%
%   As intercept_all/4, but List also has the signals of the branches that Goal has left.

nb_intercept_all(Template, Goal, Ball, List) :-
    duplicate_term(seen([]), Seen),
    intercept(Goal, Ball, push_for_good(Template), Seen),
    arg(1, Seen, Backwards),
    reverse(Backwards, List).

push_for_good(Item, Seen) :-
    arg(1, Seen, Items),
    nb_setarg(1, Seen, [Item]),
    arg(1, Seen, Cell),
    nb_linkarg(2, Cell, Items).

%!  send_signal(+Signal) is nondet.
%!  send_silent_signal(+Signal) is nondet.
%
%   Calls the innermost handler for Signal. If there is none, send_silent_signal/1 succeeds.
%
%   @error unintercepted_signal(Signal) from send_signal/1 if there is none.

send_signal(Signal) :-
    (   handler_for(Signal, Goal, Arguments)
    ->  apply(Goal, Arguments)
    ;   throw(error(unintercepted_signal(Signal), _))
    ).

send_silent_signal(Signal) :-
    (   handler_for(Signal, Goal, Arguments)
    ->  apply(Goal, Arguments)
    ;   true
    ).

handler_for(Signal, Goal, Arguments) :-
    open_handlers(Handlers),
    member(handler(Ball, Handler, Arguments), Handlers),
    copy_term(Ball-Handler, Signal-Goal).

prolog:error_message(unintercepted_signal(Signal)) -->
    ['no intercept/3 handles the signal ~p'-[Signal]].
