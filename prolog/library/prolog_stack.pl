% Backtraces: the program's own callers of a goal or of an error, innermost first.
%
% A last call leaves no trace, and arguments are not kept, except in debug mode: see debug/0.

:- module(prolog_stack,
          [ catch_with_backtrace/3,
            get_prolog_backtrace/2,
            get_prolog_backtrace/3,
            print_prolog_backtrace/2,
            print_prolog_backtrace/3,
            backtrace/1,
            prolog_stack_frame_property/2
          ]).

:- meta_predicate catch_with_backtrace(0, ?, 0).

%!  catch_with_backtrace(:Goal, ?Catcher, :Recovery) is nondet.
%
%   Like catch/3, but the context of an error(Formal, Context) is context(prolog_stack(Stack),
%   Message) if that fits Catcher. print_message/2 shows the stack.

catch_with_backtrace(Goal, Catcher, Recovery) :-
    catch(Goal, Ball, recover(Ball, Catcher, Recovery)).

recover(Ball, Catcher, Recovery) :-
    (   subsumes_term(error(_, _), Ball),
        Ball = error(Formal, context(Culprit, Message)),
        \+ subsumes_term(prolog_stack(_), Culprit),
        \+ Catcher \= error(Formal, context(prolog_stack(_), Message)),
        '$thrown_stack'(Callers),
        with_culprit(Culprit, Callers, Stack),
        Catcher = error(Formal, context(prolog_stack(Stack), Message))
    ->  call(Recovery)
    ;   Catcher = Ball
    ->  call(Recovery)
    ;   '$rethrow'(Ball)
    ).

with_culprit(Culprit, Callers, Stack) :-
    (   var(Culprit)
    ->  Stack = Callers
    ;   Stack = [frame(none, culprit(Culprit))|Callers]
    ).

%!  get_prolog_backtrace(+MaxDepth, -Backtrace) is det.
%!  get_prolog_backtrace(+MaxDepth, -Backtrace, +Options) is det.
%
%   Backtrace is a list of at most MaxDepth frames: the callers of this goal. With the option
%   goal_term_depth(0) it has no arguments, even in debug mode.

get_prolog_backtrace(MaxDepth, Backtrace) :-
    get_prolog_backtrace(MaxDepth, Backtrace, []).

get_prolog_backtrace(MaxDepth, Backtrace, Options) :-
    must_be(nonneg, MaxDepth),
    must_be(list, Options),
    (   member(Option, Options), subsumes_term(frame(_), Option)
    ->  domain_error(backtrace_option, Option)
    ;   true
    ),
    '$current_stack'(All),
    findall(Frame, limit(MaxDepth, member(Frame, All)), Frames),
    (   option(goal_term_depth(0), Options)
    ->  maplist(without_arguments, Frames, Backtrace)
    ;   Backtrace = Frames
    ).

without_arguments(Frame, Plain) :-
    (   Frame = frame(Place, goal(_))
    ->  frame_property(predicate(Indicator), Frame),
        Plain = frame(Place, predicate(Indicator, 1))
    ;   Plain = Frame
    ).

%!  print_prolog_backtrace(+Stream, +Backtrace) is det.
%!  print_prolog_backtrace(+Stream, +Backtrace, +Options) is det.
%
%   Writes a line for each frame. With the option show_files(false), it leaves out their places.

print_prolog_backtrace(Stream, Backtrace) :-
    print_prolog_backtrace(Stream, Backtrace, []).

print_prolog_backtrace(Stream, Backtrace, Options) :-
    must_be(list, Backtrace),
    (   option(show_files(false), Options)
    ->  findall(frame(none, What), member(frame(_, What), Backtrace), Frames)
    ;   Frames = Backtrace
    ),
    '$stack_words'(Frames, Text),
    split_string(Text, "\n", "", [_|Lines]),
    forall(member(Line, Lines), format(Stream, '~N  ~s~n', [Line])).

%!  backtrace(+MaxDepth) is det.
%
%   Prints the callers of this goal on user_error.

backtrace(MaxDepth) :-
    get_prolog_backtrace(MaxDepth, Backtrace),
    print_prolog_backtrace(user_error, Backtrace).

%!  prolog_stack_frame_property(+Frame, ?Property) is nondet.
%
%   Property is predicate(Indicator), location(File:Line), or in debug mode goal(Goal).

prolog_stack_frame_property(Frame, Property) :-
    must_be(compound, Frame),
    (   var(Property)
    ->  frame_property(Property, Frame)
    ;   once(frame_property(Property, Frame))
    ).

frame_property(predicate(Indicator), frame(_, culprit(Indicator))).
frame_property(predicate(Indicator), frame(_, predicate(Indicator, _))).
frame_property(predicate(Indicator), frame(_, goal(Goal))) :-
    pi_head(Indicator, Goal).
frame_property(location(File:Line), frame(File:Line, _)).
frame_property(goal(Goal), frame(_, goal(Goal))).
