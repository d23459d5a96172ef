% Counting, summing and collecting over the solutions of a goal.

:- module(aggregate,
          [ aggregate_all/3, aggregate_all/4, aggregate/3, aggregate/4, foreach/2, free_variables/4
          ]).

:- meta_predicate
    aggregate_all(?, 0, -), aggregate_all(?, ?, 0, -), aggregate(?, ^, -), aggregate(?, ?, ^, -),
    foreach(0, 0).

%!  aggregate_all(+Template, :Goal, -Result) is semidet.
%
%   Sums up all solutions of Goal. Template is count, sum(Expr), max(Expr), min(Expr),
%   max(Expr, Witness), min(Expr, Witness), bag(Term), set(Term), or a compound whose arguments are
%   those. The first six take constant space. Fails for a max or min of no solutions.
%
%       ?- aggregate_all(max(N, A), member(A-N, [ox-3, goat-7]), Best).
%       Best = max(7, goat).

aggregate_all(Template, _, _) :-
    var(Template),
    !,
    instantiation_error(Template).
aggregate_all(count, Goal, Count) :-
    !,
    State = count(0),
    forall(Goal, '$count_one'(State, _)),
    arg(1, State, Count).
aggregate_all(sum(Expr), Goal, Sum) :-
    !,
    State = sum(0),
    forall(Goal, ( State = sum(Sum0), Sum1 is Sum0 + Expr, nb_setarg(1, State, Sum1) )),
    arg(1, State, Sum).
aggregate_all(max(Expr), Goal, Max) :-
    !,
    extreme(max, Expr, Goal, Max).
aggregate_all(min(Expr), Goal, Min) :-
    !,
    extreme(min, Expr, Goal, Min).
aggregate_all(max(Expr, Witness), Goal, Result) :-
    !,
    extreme(max, Expr, Witness, Goal, Result).
aggregate_all(min(Expr, Witness), Goal, Result) :-
    !,
    extreme(min, Expr, Witness, Goal, Result).
aggregate_all(Template, Goal0, Result) :-
    collected(Template, Item),
    without_quantifiers(Goal0, Goal),
    findall(Item, Goal, Items),
    summary(Template, Items, Result).

extreme(Which, Expr, Goal, Result) :-
    State = best(none),
    forall(Goal,
           ( arg(1, State, Best0),
             (   Best0 == none
             ->  Best is Expr
             ;   Which == max
             ->  Best is max(Best0, Expr)
             ;   Best is min(Best0, Expr)
             ),
             nb_setarg(1, State, Best)
           )),
    arg(1, State, Best),
    Best \== none,
    Result = Best.

extreme(Which, Expr, Witness, Goal, Result) :-
    State = best(none, none),
    forall(( call(Goal),
             Value is Expr,
             arg(1, State, Best),
             (   Best == none
             ->  true
             ;   beats(Which, Value, Best)
             )
           ),
           ( nb_setarg(1, State, Value), nb_setarg(2, State, Witness) )),
    State = best(Best, BestWitness),
    Best \== none,
    Result =.. [Which, Best, BestWitness].

beats(max, Value, Best) :- Value > Best.
beats(min, Value, Best) :- Value < Best.

without_quantifiers(Qualified, Goal) :-
    strip_module(Qualified, Module, Plain),
    (   nonvar(Plain),
        Plain = _^Inner
    ->  without_quantifiers(Module:Inner, Goal)
    ;   Goal = Module:Plain
    ).

%!  aggregate_all(+Template, +Discriminator, :Goal, -Result) is semidet.
%
%   As aggregate_all/3, but solutions that agree on Template and Discriminator count once.

aggregate_all(Template, Discriminator, Goal0, Result) :-
    collected(Template, Item),
    without_quantifiers(Goal0, Goal),
    findall(Discriminator-Item, Goal, Pairs0),
    sort(Pairs0, Pairs),
    pairs_values(Pairs, Items),
    summary(Template, Items, Result).

%!  aggregate(+Template, :Goal, -Result) is nondet.
%
%   As aggregate_all/3, but as bagof/3 does, gives one answer for each binding of the variables of
%   Goal that are neither in Template nor hidden with Var^Goal. Fails if Goal has no solutions.

aggregate(Template, Goal, Result) :-
    collected(Template, Item),
    bagof(Item, Goal, Items),
    summary(Template, Items, Result).

%!  aggregate(+Template, +Discriminator, :Goal, -Result) is nondet.
%
%   As aggregate/3, but solutions that agree on Template and Discriminator count once.

aggregate(Template, Discriminator, Goal, Result) :-
    collected(Template, Item),
    setof(Discriminator-Item, Goal, Pairs),
    pairs_values(Pairs, Items),
    summary(Template, Items, Result).

% Item is what Template needs from each solution.
collected(Template, Item) :-
    (   nonvar(Template),
        operand(Template, Item)
    ->  true
    ;   compound(Template)
    ->  compound_name_arguments(Template, _, Parts),
        maplist(checked_operand, Parts, Item)
    ;   checked_operand(Template, Item)
    ).

checked_operand(Template, Item) :-
    must_be(nonvar, Template),
    (   operand(Template, Item)
    ->  true
    ;   domain_error(aggregate_template, Template)
    ).

operand(count, 1).
operand(sum(Expr), Expr).
operand(max(Expr), Expr).
operand(min(Expr), Expr).
operand(max(Expr, Witness), Expr-Witness).
operand(min(Expr, Witness), Expr-Witness).
operand(bag(Term), Term).
operand(set(Term), Term).

summary(Template, Items, Result) :-
    (   operand(Template, _)
    ->  reduce(Template, Items, Result)
    ;   compound_name_arguments(Template, Name, Parts),
        reduce_columns(Parts, Items, Results),
        compound_name_arguments(Result, Name, Results)
    ).

reduce_columns([], _, []).
reduce_columns([Part|Parts], Rows, [Result|Results]) :-
    first_column(Rows, Column, Rest),
    reduce(Part, Column, Result),
    reduce_columns(Parts, Rest, Results).

first_column([], [], []).
first_column([[X|Row]|Rows], [X|Column], [Row|Rest]) :-
    first_column(Rows, Column, Rest).

reduce(count, Items, Count) :-
    length(Items, Length),
    Count = Length.
reduce(sum(_), Items, Sum) :-
    sum_list(Items, Sum).
reduce(max(_), [First|Rest], Max) :-
    Value is First,
    max_list([Value|Rest], Max).
reduce(min(_), [First|Rest], Min) :-
    Value is First,
    min_list([Value|Rest], Min).
reduce(max(_, _), [First-Witness0|Rest], max(Max, Witness)) :-
    Value is First,
    foldl(keep_winner(max), Rest, Value-Witness0, Max-Witness).
reduce(min(_, _), [First-Witness0|Rest], min(Min, Witness)) :-
    Value is First,
    foldl(keep_winner(min), Rest, Value-Witness0, Min-Witness).
reduce(bag(_), Items, Items).
reduce(set(_), Items, Set) :-
    sort(Items, Set).

keep_winner(Which, Expr-Witness, Best-BestWitness, Winner) :-
    Value is Expr,
    (   beats(Which, Value, Best)
    ->  Winner = Value-Witness
    ;   Winner = Best-BestWitness
    ).

%!  foreach(:Generator, :Goal) is nondet.
%
%   Calls Goal for each solution of Generator, all in one conjunction. Unlike forall/2, it keeps
%   the bindings and constraints that Goal puts on variables which Generator does not have.

foreach(Generator, Module:Goal) :-
    term_variables(Generator, GeneratorVariables),
    sort(GeneratorVariables, Varying),
    term_variables(Goal, GoalVariables),
    partition(is_among(Varying), GoalVariables, Shared, Others),
    findall(Shared, Generator, Rows),
    (   compound(Goal)
    ->  compound_name_arguments(Goal, Name, Args),
        foldl(hide_constant(Varying), Args, Holes, Others-Others, Slots-Fillers),
        compound_name_arguments(Skeleton, Name, Holes)
    ;   Skeleton = Goal,
        Slots = Others,
        Fillers = Others
    ),
    call_rows(Rows, instance(Shared, Slots, Module:Skeleton), Fillers).

is_among(Variables, Variable) :-
    ord_memberchk(Variable, Variables).

% An argument that is the same in every call is not copied: it may be large, or mutable.
hide_constant(Varying, Arg, Hole, Slots0-Fillers0, Hidden) :-
    term_variables(Arg, Variables),
    (   member(Variable, Variables),
        is_among(Varying, Variable)
    ->  Hole = Arg,
        Hidden = Slots0-Fillers0
    ;   Hidden = [Hole|Slots0]-[Arg|Fillers0]
    ).

call_rows([], _, _).
call_rows([Row|Rows], Pattern, Fillers) :-
    copy_term_nat(Pattern, instance(Row, Fillers, Goal)),
    call(Goal),
    call_rows(Rows, Pattern, Fillers).

%!  free_variables(+Goal, +Template, +Known, -Variables) is det.
%
%   Variables is Known with the variables of Goal that bagof/3 would group by in front: those
%   that are not in Template and not hidden by ^, \+, findall/3, bagof/3 or setof/3.

free_variables(Goal, Template, Known, Variables) :-
    (   var(Goal)
    ->  (   contains_var(Goal, Template-Known)
        ->  Variables = Known
        ;   Variables = [Goal|Known]
        )
    ;   visible_part(Goal, Hidden, Visible)
    ->  free_variables(Visible, Hidden-Template, Known, Variables)
    ;   compound(Goal)
    ->  compound_name_arguments(Goal, _, Args),
        reverse(Args, LastFirst),
        foldl(free_in(Template), LastFirst, Known, Variables)
    ;   Variables = Known
    ).

free_in(Template, Goal, Known, Variables) :-
    free_variables(Goal, Template, Known, Variables).

visible_part(\+ _, [], []).
visible_part(not(_), [], []).
visible_part(Hidden^Goal, Hidden, Goal).
visible_part(findall(_, _, List), [], List).
visible_part(bagof(Hidden, Goal, List), Hidden, Goal-List).
visible_part(setof(Hidden, Goal, List), Hidden, Goal-List).
