/*  Compiles conditions into plans: clauses that look for matches, each starting from what one kind
    of change has bound.

    A pattern may be moved forward, as that only narrows the search. Any other condition waits for
    all that was written before it, and so sees what it would see in a Prolog goal.
*/

:- module(rules_plans, [branch/3, search_plans/3, check_plan/3, is_repeatable/1]).
:- autoload_only([]).

:- use_module(library(rules/conditions)).

% branch(+Items, -Patterns, -Computed) is det.
% Patterns are those whose facts make up a match, and Computed are the variables that something
% else binds first.
branch(Items, Patterns, Computed) :-
    convlist(pattern_of, Items, Patterns),
    foldl(origins, Items, []-[], _-Computed).

pattern_of(pattern(Pattern), Pattern).

origins(pattern(Pattern), Matched0-Computed, Origins) =>
    own_variables(Pattern, Computed, _, New),
    term_variables(Matched0-New, Matched),
    Origins = Matched-Computed.
origins(Item, Matched-Computed0, Origins) =>
    exposed(Item, Exposed),
    own_variables(Exposed, Matched, _, New),
    term_variables(Computed0-New, Computed),
    Origins = Matched-Computed.

% What an item may bind.
exposed(pattern(Pattern), Pattern).
exposed(goal(Goal), Goal).
exposed(absent(_), []).
exposed(some(_), []).
exposed(total(_, _, Result), Result).
exposed(either(Left, Right), Exposed) :-
    append(Left, Right, Items),
    maplist(exposed, Items, Exposed).

% is_repeatable(+Items) is semidet.
% One match may be found more than once.
is_repeatable(Items) :-
    member(Item, Items),
    (   has_pattern(Item)
    ;   Item = either(_, _)
    ;   Item = goal(Goal),
        \+ ( is_test(Goal) ; Goal = (_ is _) ; Goal = (_ = _) )
    ),
    !.

% search_plans(+Items, +Extra, -Plans) is det.
% Each plan is plan(Cause, Patterns, Steps, Clauses), and each of its clauses Arguments-Body.
% Extra is what a match keeps besides its facts.
search_plans(Items, Extra, Plans) :-
    branch(Items, Patterns, Computed),
    foldl(numbered, Items, Numbered, 0, _),
    findall(plan(Cause, Patterns, Steps, [[Input]-(Body, '$rule_found'(Extra))]),
            ( beginning(Numbered, Computed, Cause, Input, Prelude, Rest),
              exclude(is_guard, Prelude, Binding),
              term_variables(Input-Binding, Bound),
              join_order(Rest, Computed, Bound, Ordered),
              append(Prelude, Ordered, Plain),
              ( Cause == start -> All = Plain ; foldl(as_filter(Input), Plain, All, [], _) ),
              term_variables(Input, Given),
              phrase(conjunction(All, matched, Given-Given, _, Body), Parts),
              steps(Parts, Steps)
            ),
            Plans).

is_guard(unless(_, _)).

% A filter rules out the fact at one position whatever the others are, so later searches can pass
% over that fact.
as_filter(Input, Item, Marked, Earlier, [Item|Earlier]) :-
    (   is_lasting(Item),
        term_variables(Input-Earlier, Bound),
        shared_variables(Item, Bound, [First|Others]),
        reverse(Earlier, InOrder),
        member(matched(Position, Pattern), InOrder),
        term_variables(Pattern, Own),
        all_among(Own, [First|Others])
    ->  Marked = filter(Position, Item)
    ;   Marked = Item
    ).

% Once it has failed, no new fact can make it hold.
is_lasting(goal(Goal)) :-
    is_test(Goal),
    \+ ( is_comparison(Goal), arg(_, Goal, Side), sub_term(Function, Side), may_vary(Function) ).
is_lasting(absent(Items)) :-
    forall(member(Item, Items), ( Item = pattern(_) ; Item = goal(_), is_lasting(Item) )).

% A function of the program's own may be loaded again.
may_vary(Function) :-
    callable(Function),
    (   memberchk(Function, [random(_), random_float, cputime, realtime])
    ->  true
    ;   \+ current_arithmetic_function(Function)
    ).

numbered(pattern(Pattern), Item, Position, Next) =>
    Item = matched(Position, Pattern),
    Next is Position + 1.
numbered(Other, Item, Position, Next) =>
    Item-Next = Other-Position.

% A plan is given Input, runs Prelude, and then has the items in Rest to satisfy.
beginning(Items, _, start, [], [], Items).
beginning(Items, Computed, fact(Position), Seed, [], Rest) :-
    append(Before, [matched(Position, _:Pattern)|After], Items),
    own_variables(Pattern, Computed, Late, Early),
    copy_term(Early-Pattern, Early-Seed),
    ( Late == [] -> append(Before, After, Rest) ; append(Before, [goal(Seed = Pattern)|After], Rest) ).
beginning(Items, Computed, change(Direction, Changed, Wanted), Wanted, Prelude, Items) :-
    append(Before, [Item|_], Items),
    convlist(matched_pattern, Before, Earlier),
    own_variables(Earlier, Computed, _, Outer),
    occurrence(Item, matched, [], Context, Pattern, Siblings0),
    copy_term(Outer-Pattern-Siblings0, Outer-Changed-Siblings),
    enabling_change(Context, Direction),
    term_variables(Changed, Start),
    ( route(Start, Siblings, Outer, Route) -> true ; Route = [] ),
    term_variables(Outer-Route, Useful),
    shared_variables(Changed, Useful, Wanted),
    term_variables(Wanted-Route, Bound),
    term_variables(Before, Visible),
    maplist(route_step, Route, Steps),
    (   shared_variables(Item, Visible, Needed),
        all_among(Bound, Needed),
        guard(Item, Guard)
    ->  append(Steps, [Guard], Prelude)
    ;   Prelude = Steps
    ).

matched_pattern(matched(_, Pattern), Pattern).

route_step(Pattern, linked(Pattern)).

% A pattern inside an item, with those that must have matched for it to be reached.
occurrence(pattern(Pattern), Context, Siblings, Context, Pattern, Siblings).
occurrence(Item, Outer, Siblings0, Context, Pattern, Siblings) :-
    inside(Item, Outer, Inner, Items),
    append(Before, [Next|_], Items),
    convlist(pattern_of, Before, Nearer),
    append(Nearer, Siblings0, Siblings1),
    occurrence(Next, Inner, Siblings1, Context, Pattern, Siblings).

% The context of a pattern says what it is for. In tested(Change), Change can undo the match.
inside(either(Items, _), Context, Context, Items).
inside(either(_, Items), Context, Context, Items).
inside(total(_, Items, _), _, gathered, Items).
inside(absent(Items), Outer, tested(Change), Items) :-
    enabling_change(Outer, Change).
inside(some(Items), Outer, Inner, Items) :-
    (   Outer == matched
    ->  Inner = witness
    ;   Outer == gathered
    ->  Inner = tested(both)
    ;   Inner = Outer
    ).

enabling_change(tested(added), Change) => Change = removed.
enabling_change(tested(both), Change) => Change = both.
enabling_change(gathered, Change) => Change = both.
enabling_change(_, Change) => Change = added.

% The patterns that lead from a changed fact to a variable of the match.
route(Known, Siblings, Outer, Route) :-
    (   shared_variables(Known, Outer, [_|_])
    ->  Route = []
    ;   select(Pattern, Siblings, Others),
        shared_variables(Pattern, Known, [_|_])
    ->  Route = [Pattern|Rest],
        term_variables(Known-Pattern, More),
        route(More, Others, Outer, Rest)
    ).

% Ends a search at once if the change has not made the item true.
guard(absent(Items), unless(Items, tested(added))) :-
    forall(inner_item(Items, goal(Goal)), is_test(Goal)).
guard(some(Items), unless(Items, earlier)) :-
    forall(member(Item, Items), ( Item = pattern(_) ; Item = goal(Goal), is_test(Goal) )).

join_order([], _, _, []).
join_order([First|Others], Computed, Bound0, [Next|Ordered]) :-
    (   movable([First|Others], Computed, Next, Pattern, Rest),
        all_among(Bound0, Pattern)
    ->  true
    ;   First = matched(_, Unrelated),
        shared_variables(Unrelated, Bound0, []),
        movable(Others, Computed, Next, Pattern, Remaining),
        shared_variables(Pattern, Bound0, [_|_])
    ->  Rest = [First|Remaining]
    ;   Next-Rest = First-Others
    ),
    ( Next = matched(_, Binding) -> true ; exposed(Next, Binding) ),
    term_variables(Bound0-Binding, Bound),
    join_order(Rest, Computed, Bound, Ordered).

movable(Items, Computed, Item, Pattern, Rest) :-
    select(Item, Items, Rest),
    Item = matched(_, Pattern),
    shared_variables(Pattern, Computed, []).

% check_plan(+Branches, +Extras, -Plan) is det.
% Plan tells whether a match still holds. Branches has the items of each alternative.
check_plan(Branches, Extras, plan(check, [], Steps, Clauses)) :-
    ( Branches = [_] -> IsAlone = true ; IsAlone = false ),
    maplist(check_clause(IsAlone), Branches, Extras, Clauses, Parts),
    append(Parts, All),
    steps(All, Steps).

check_clause(IsAlone, Items, Extra, Arguments-(Body, !, '$rule_holds'(Witnesses), fail), Parts) :-
    (   IsAlone == true,
        \+ needs_replay(Items)
    ->  convlist(pattern_of, Items, Qualified),
        maplist(unqualified, Qualified, Facts),
        Arguments = [Facts, Extra],
        maplist(recalled, Items, Checked)
    ;   foldl(replayed, Items, Replayed, Facts, []),
        Arguments = [Facts, Kept],
        append(Replayed, [goal(Extra =@= Kept)], Checked)
    ),
    phrase(conjunction(Checked, matched, []-[], _, Body), Parts),
    partition(is_witness, Parts, Wrapped, _),
    maplist(arg(1), Wrapped, Witnesses).

unqualified(_:Pattern, Pattern).

% With its bindings put back, a match needs only the conditions that read facts.
recalled(pattern(Pattern), Item) => Item = known(true, Pattern).
recalled(Reading, Item), has_pattern(Reading) => Item = Reading.
recalled(Other, Item) => exposed(Other, Exposed), Item = bound(Exposed).

replayed(pattern(M:Pattern), Item, Facts, Rest) =>
    Facts = [Fact|Rest],
    Item = known(Fact = Pattern, M:Pattern).
replayed(Other, Item, Facts, Rest) =>
    Item-Facts = Other-Rest.

% Putting the bindings back would be wrong if a variable was bound only after it had been looked at.
needs_replay(Items) :-
    branch(Items, _, Computed),
    append(_, [Reading|After], Items),
    has_pattern(Reading),
    (   Reading = either(_, _)
    ;   ( Reading = total(Spec, Inner, _) -> Looked = Spec-Inner ; Looked = Reading ),
        shared_variables(Looked, Computed, Doubtful),
        member(Later, After),
        \+ ( Later = goal(Goal), is_test(Goal) ),
        exposed(Later, Exposed),
        shared_variables(Exposed, Doubtful, [_|_])
    ),
    !.

steps(Parts, Steps) :-
    partition(is_witness, Parts, _, Steps),
    foldl(number_step, Steps, 0, _).

is_witness(witness(_)).

number_step(Step, Number, Next) :-
    arg(1, Step, Number),
    Next is Number + 1.

% Known is Bound-Ground: the variables that may be bound so far, and those that are sure to be.
conjunction([], _, Known, Known, true) -->
    [].
conjunction([Item|Items], Context, Known0, Known, Goal) -->
    code(Item, Context, Known0, Known1, First),
    (   { Items == [] }
    ->  { Known-Goal = Known1-First }
    ;   { Goal = (First, Rest) },
        conjunction(Items, Context, Known1, Known, Rest)
    ).

code(matched(Position, Pattern), _, Known0, Known, Goal) -->
    scan(matched(Position), Pattern, Known0, Known, Goal).
code(linked(Pattern), _, Known0, Known, Goal) -->
    scan(gathered, Pattern, Known0, Known, Goal).
code(pattern(Pattern), Context, Known0, Known, Goal) -->
    scan(Context, Pattern, Known0, Known, Scan),
    (   { Context == witness }
    ->  [witness(Witness)],
        { Scan = '$rule_scan'(Step, Fact), Goal = (Scan, Witness = Step-Fact) }
    ;   { Goal = Scan }
    ).
code(filter(Position, Item), Context, Known0, Known, ( Goal -> true ; '$rule_out'(Position, First, Count) )) -->
    { phrase(code(Item, Context, Known0, Known, Goal), Steps),
      length(Steps, Count),
      ( Steps = [Step|_] -> arg(1, Step, First) ; First = 0 )
    },
    Steps.
code(known(Goal, Pattern), _, Known0, Known, Goal) -->
    { grounded(Pattern, Known0, Known) }.
code(bound(Term), _, Known0, Known, true) -->
    { touched(Term, Known0, Known) }.
code(goal(Goal), _, Known0, Known, Goal) -->
    { Goal = (Result is _) -> grounded(Result, Known0, Known) ; touched(Goal, Known0, Known) }.
code(either(Left, Right), Context, Known0, Known, (First, true ; Second)) -->
    conjunction(Left, Context, Known0, _, First),
    conjunction(Right, Context, Known0, _, Second),
    { exposed(either(Left, Right), Exposed), touched(Exposed, Known0, Known) }.
code(absent(Items), Context, Known, Known, \+ Goal) -->
    { inside(absent(Items), Context, Inner, _) },
    conjunction(Items, Inner, Known, _, Goal).
code(some(Items), Context, Known, Known, Code) -->
    { inside(some(Items), Context, Inner, _) },
    conjunction(Items, Inner, Known, _, Goal),
    % Only the first answer is wanted, and only its witnesses: it must bind nothing of the match.
    { Known = Bound-Ground,
      shared_variables(Items, Bound, Outer),
      (   all_among(Ground, Outer)
      ->  Code = (Goal -> true)
      ;   Code = ( ground(Outer) -> ( Goal -> true ) ; \+ \+ Goal )
      )
    }.
code(unless(Items, Context), _, Known, Known, \+ catch(Goal, error(_, _), fail)) -->
    conjunction(Items, Context, Known, _, Goal).
code(total(Spec, Items, Result), _, Known0, Known, (Code, Total = Result)) -->
    (   { Items = [pattern(Pattern)], kept_total(Spec, Pattern, Known0, Role) }
    ->  scan(Role, Pattern, Known0, _, Goal),
        { Goal = '$rule_scan'(Step, Fact),
          Code = ( '$rule_total'(Step, Fact, Total) -> true ; aggregate_all(Spec, Goal, Total) )
        }
    ;   conjunction(Items, gathered, Known0, _, Goal),
        { Code = aggregate_all(Spec, Goal, Total) }
    ),
    { touched(Result, Known0, Known) }.

scan(Role, M:Pattern, Bound-Ground, Known, '$rule_scan'(Step, Pattern)) -->
    [step(Step, Role, M:Pattern, Bound, Ground)],
    { grounded(Pattern, Bound-Ground, Known) }.

grounded(Term, Bound0-Ground0, Bound-Ground) :-
    term_variables(Bound0-Term, Bound),
    term_variables(Ground0-Term, Ground).

touched(Term, Bound0-Ground, Bound-Ground) :-
    term_variables(Bound0-Term, Bound).

% An index can keep the total if every fact with the key counts.
kept_total(Spec, _:Pattern, Bound-_, Role) :-
    Pattern =.. [_|Arguments],
    exclude(all_among(Bound), Arguments, Free),
    term_variables(Free, Distinct),
    Free == Distinct,
    (   Spec == count
    ->  Role = count
    ;   compound(Spec),
        Spec =.. [Kind, Value],
        memberchk(Kind, [sum, max, min]),
        is_among(Free, Value),
        once(( nth0(Position, Arguments, Argument), Argument == Value )),
        Role =.. [Kind, Position]
    ).
