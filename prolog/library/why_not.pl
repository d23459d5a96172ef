/*  Why a goal fails: the goals at which its proofs stop, and where they are written.
*/

:- module(why_not, [why_not/2]).

:- meta_predicate why_not(0, -).

%!  why_not(:Goal, -Reasons:list) is semidet.
%
%   Goal fails, and Reasons has what stopped each attempt to prove it, in the order of the program:
%
%     - missing(G, File:Line): G was needed and has no solution. No rule's head matches it, or it is
%       a built-in, a library's predicate or the host's.
%     - holds(G, File:Line): G is true, and a negation, or a `fail` after it, needed it to be false.
%
%   File:Line is the clause that calls G. For a part of Goal itself it is `query:0`, and for an
%   asserted clause `asserted:0`. Fails if Goal succeeds. Goals are run more than once, so they
%   should have no side effects.
%
%       ?- why_not((member(X, [1, 2]), X > 1, \+ integer(X)), Reasons).
%       Reasons = [missing(1>1, query:0), holds(integer(2), query:0)].

why_not(Goal, Reasons) :-
    \+ Goal,
    strip_module(Goal, Module, Plain),
    empty_nb_set(Seen),
    findall(Reason, stop(Plain, Module, query:0, Seen, Reason), Reasons).

stop(Body, Module, Place, Seen, Reason) :-
    opaque(Body, in(Module, Place, Seen, _), stopped(Reason)).

% A cut in Body is local to it.
opaque(Body, in(Module, Place, Seen, _), Outcome) :-
    prolog_current_choice(Cut),
    walk(Body, in(Module, Place, Seen, Cut), none, Found),
    Found = Outcome.

% Outcome is passed(Last) for each solution, and stopped(Reason) wherever an attempt ends. Last is
% last(Goal) for the latest goal that was proved, which a `fail` blames.
walk(Goal, _, _, _) :-
    var(Goal),
    !,
    instantiation_error(Goal).
walk(Module:Goal, in(_, Place, Seen, Cut), Last, Outcome) :-
    !,
    walk(Goal, in(Module, Place, Seen, Cut), Last, Outcome).
walk(true, _, Last, passed(Last)) :-
    !.
walk(!, in(_, _, _, Cut), Last, passed(Last)) :-
    !,
    prolog_cut_to(Cut).
walk((First, Second), In, Last, Outcome) :-
    !,
    walk(First, In, Last, Between),
    (   Between = passed(Later)
    ->  walk(Second, In, Later, Outcome)
    ;   Outcome = Between
    ).
walk((Either ; Or), In, Last, Outcome) :-
    !,
    (   nonvar(Either), Either = (If -> Then)
    ->  (   proved(If, In)
        ->  walk(Then, In, last(If), Outcome)
        ;   otherwise(If, Or, In, Last, Outcome)
        )
    ;   nonvar(Either), Either = (If *-> Then)
    ->  (   proved(If, In)
        *-> walk(Then, In, last(If), Outcome)
        ;   otherwise(If, Or, In, Last, Outcome)
        )
    ;   (   walk(Either, In, Last, Outcome)
        ;   walk(Or, In, Last, Outcome)
        )
    ).
walk(Goal, In, Last, Outcome) :-
    conditional(Goal, Conditional),
    !,
    walk((Conditional ; fail), In, Last, Outcome).
walk(Goal, In, Last, Outcome) :-
    negation(Goal, Denied),
    !,
    (   proved(Denied, In)
    ->  new_reason(holds, Denied, In, Outcome)
    ;   Outcome = passed(Last)
    ).
walk(Goal, In, last(Blamed), Outcome) :-
    is_failure(Goal),
    !,
    new_reason(holds, Blamed, In, Outcome).
walk(Goal, In, _, Outcome) :-
    (   proved(Goal, In)
    *-> Outcome = passed(last(Goal))
    ;   Outcome = stopped(_),
        explain(Goal, In, Outcome)
    ).

proved(Goal, in(Module, _, _, _)) :-
    call(Module:Goal).

% The condition has failed. That is to blame too, unless the other branch has a solution.
otherwise(If, Else, In, Last, Outcome) :-
    (   \+ proved(Else, In),
        Outcome = stopped(_),
        opaque(If, In, Outcome)
    ;   \+ is_failure(Else),
        walk(Else, In, Last, Outcome)
    ).

conditional((If -> Then), (If -> Then)).
conditional((If *-> Then), (If *-> Then)).

negation(\+ Goal, Goal).
negation(not(Goal), Goal).
negation(tnot(Goal), Goal).

is_failure(Goal) :-
    (   Goal == fail
    ->  true
    ;   Goal == false
    ).

% Goal has no solution.
explain(forall(Condition, Action), In, Outcome) :-
    !,
    proved((Condition, \+ Action), In),
    opaque(Action, In, Outcome).
explain(Goal, In, Outcome) :-
    wrapped(Goal, Inner),
    !,
    opaque(Inner, In, Outcome).
explain(Goal, in(Caller, _, Seen, _), Outcome) :-
    has_rule(Caller:Goal, Module),
    !,
    is_new(explained(Module:Goal), Seen),
    prolog_current_choice(Cut),
    clause(Module:Goal, Body, Reference),
    (   '$clause_place'(Reference, Place)
    ->  true
    ;   Place = asserted:0
    ),
    walk(Body, in(Module, Place, Seen, Cut), none, Found),
    Found = Outcome.
explain(Goal, In, Outcome) :-
    new_reason(missing, Goal, In, Outcome).

wrapped(once(Goal), Goal).
wrapped(catch(Goal, _, _), Goal).
wrapped(Call, Goal) :-
    compound(Call),
    compound_name_arguments(Call, call, [Closure|More]),
    extended(Closure, More, Goal).

extended(Module:Closure, More, Module:Goal) :-
    !,
    extended(Closure, More, Goal).
extended(Closure, More, Goal) :-
    Closure =.. Start,
    append(Start, More, Parts),
    Goal =.. Parts.

has_rule(Goal, Module) :-
    predicate_property(Goal, number_of_rules(Rules)),
    Rules > 0,
    predicate_property(Goal, implementation_module(Module)),
    module_property(Module, class(user)),
    strip_module(Goal, _, Head),
    \+ \+ catch(clause(Module:Head, _), error(permission_error(_, _, _), _), fail).

new_reason(Kind, Goal, in(_, Place, Seen, _), stopped(Reason)) :-
    Reason =.. [Kind, Goal, Place],
    is_new(Reason, Seen).

is_new(Term, Seen) :-
    copy_term(Term, Plain, _),
    add_nb_set(Plain, Seen, true).
