% Undefined answers, and why they are so.

:- module(wfs, [undefined/0, call_delays/2, call_residual_program/2, delays_residual_program/2]).

:- meta_predicate call_delays(0, :), call_residual_program(0, :), delays_residual_program(:, :).

%!  undefined is det.
%
%   Is neither true nor false, so an answer that needs it is undefined.

undefined :-
    '$delays'(Delays),
    '$set_delays'([(system:undefined)-(system:undefined)|Delays]).

%!  call_delays(:Goal, -Condition) is nondet.
%
%   Calls Goal. Condition is true for a true answer. For an undefined one it is the conjunction of
%   the undefined tabled goals, and their negations by tnot/1, that the answer rests on.

call_delays(Goal, Qualified) :-
    strip_module(Qualified, Module, Condition),
    delayed(Goal, Literals),
    conjunction(Literals, [Module], Condition).

delayed(Goal, Literals) :-
    '$delays'(Outer),
    (   '$has_unreported_delays'
    ->  Reported = []
    ;   Reported = All
    ),
    '$set_delays'([]),
    call(Goal),
    '$delays'(Inner),
    append(Inner, Outer, All),
    '$set_delays'(All),
    b_setval('$reported_delays', Reported),
    maplist('$delay_literal', Inner, Literals).

% The goals of the Visible modules are not qualified.
conjunction([], _, true).
conjunction([Literal|Literals], Visible, Condition) :-
    maplist(literal_goal(Visible), [Literal|Literals], Goals),
    comma_list(Conjunction, Goals),
    !,
    Condition = Conjunction.

literal_goal(Visible, Literal, Goal) :-
    (   Literal = (\+ Call)
    ->  Goal = tnot(Negated),
        shown(Visible, Call, Negated)
    ;   Literal = _-Instance,
        shown(Visible, Instance, Goal)
    ).

shown(Visible, Module:Goal, Shown) :-
    (   Module:Goal = '$tabling':tabled_call(Inner)
    ->  shown(Visible, Inner, Shown)
    ;   memberchk(Module, Visible)
    ->  Shown = Goal
    ;   Shown = Module:Goal
    ).

%!  call_residual_program(:Goal, -Clauses) is nondet.
%!  delays_residual_program(:Condition, -Clauses) is det.
%
%   Clauses define the undefined goals that an answer of Goal, or a Condition from call_delays/2,
%   rests on, without all that is known to be true or false. A true answer has none.

call_residual_program(Goal, Qualified) :-
    strip_module(Qualified, Module, Clauses),
    delayed(Goal, Literals),
    empty_assoc(Seen),
    program(Literals, [Module, system], Seen, Program),
    Clauses = Program.

delays_residual_program(Condition, Clauses) :-
    '$delays'(Outer),
    once(call_residual_program(Condition, Clauses)),
    '$set_delays'(Outer).

% Seen has the calls whose rules are known, grouped by head, and the heads that have been listed.
program([], _, _, []).
program([Literal|Literals], Visible, Seen0, Clauses) :-
    (   Literal = (\+ Call)
    ->  definitions(Call, Seen0, Seen1, ByHead),
        (   first_visit(Literal, Seen1, Seen2)
        ->  assoc_to_values(ByHead, Definitions)
        ;   Seen2 = Seen1,
            Definitions = []
        )
    ;   Literal = Call-Instance,
        definitions(Call, Seen0, Seen2, ByHead),
        variant_key(Instance, Key),
        (   get_assoc(Key, ByHead, Definition)
        ->  Definitions = [Definition]
        ;   Definitions = []
        )
    ),
    foldl(add_clause(Visible), Definitions, Seen2-Literals-Clauses, Seen-Pending-Rest),
    program(Pending, Visible, Seen, Rest).

definitions(Call, Seen0, Seen, ByHead) :-
    variant_key(rules(Call), Key),
    (   get_assoc(Key, Seen0, ByHead)
    ->  Seen = Seen0
    ;   (   Call == system:undefined
        ->  Rules = []
        ;   '$table_rules'(Call, Rules)
        ),
        map_list_to_pairs(head_key, Rules, Pairs),
        keysort(Pairs, Sorted),
        group_pairs_by_key(Sorted, Groups),
        list_to_assoc(Groups, ByHead),
        put_assoc(Key, Seen0, ByHead, Seen)
    ).

add_clause(Visible, Rules, Seen0-Pending0-Clauses, Seen-Pending-Rest) :-
    Rules = [Instance-_|_],
    (   first_visit(Instance, Seen0, Seen)
    ->  pairs_values(Rules, Derivations),
        list_to_set(Derivations, Bodies),
        append(Bodies, Literals),
        append(Literals, Pending0, Pending),
        shown(Visible, Instance, Head),
        disjunction(Bodies, Visible, Body),
        Clauses = [(Head :- Body)|Rest]
    ;   Seen-Pending-Rest = Seen0-Pending0-Clauses
    ).

disjunction([Literals|Others], Visible, Body) :-
    conjunction(Literals, Visible, First),
    (   Others == []
    ->  Body = First
    ;   Body = (First ; More),
        disjunction(Others, Visible, More)
    ).

head_key(Head-_, Key) :-
    variant_key(Head, Key).

first_visit(Term, Seen0, Seen) :-
    variant_key(Term, Key),
    \+ get_assoc(Key, Seen0, _),
    put_assoc(Key, Seen0, listed, Seen).

variant_key(Term, Key) :-
    copy_term(Term, Key),
    numbervars(Key, 0, _).
