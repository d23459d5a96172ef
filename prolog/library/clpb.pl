% Constraints over 0 and 1, on reduced ordered binary decision diagrams.
%
% An expression is 0, 1, a variable, an atom (a parameter: the constraint must be satisfiable for both
% its values), ~E, E + E, E * E, E # E, Var^E, a comparison of two by =:=, =\=, =<, >=, < or >,
% +(List), *(List), or card(Counts, List), where a count is an integer or From-To.

:- module(clpb,
          [ op(300, fy, ~), op(500, yfx, #),
            sat/1, taut/2, labeling/1, sat_count/2, weighted_maximum/3, random_labeling/2
          ]).
:- autoload_only([]).

:- use_module(library(clpb/diagrams)).
:- use_module(library(clpb/expressions)).
:- use_module(library(clpb/measures)).

% Variables that constraints connect share a group(State). The state is retired, or else
% state(Diagram, Generation, Members, Formulas). A member is Index-Variable or Index-Atom, in order.
% A variable's attribute is at(Index, Group).

%!  sat(+Expression) is semidet.
%
%   Expression is true. Variables get their values, and are unified, as soon as that follows.
%
%       ?- sat(X + Y), sat(~X).
%       X = 0,
%       Y = 1.

sat(Expression) :-
    parsed(Expression, Formula, Names),
    manager(Manager),
    joined(Manager, Names, [], Before, Members, Formulas),
    diagram_of(Manager, Formula, Added),
    combine(Manager, and, Before, Added, Diagram),
    install(Manager, Diagram, Members, [Expression|Formulas]).

attr_unify_hook(at(_, Group), Value) :-
    (   ( var(Value) ; atom(Value) ; Value == 0 ; Value == 1 )
    ->  true
    ;   domain_error(clpb_value, Value)
    ),
    (   Group = group(retired)
    ->  true
    ;   manager(Manager),
        joined(Manager, [], [Group], Diagram, Members, Formulas),
        install(Manager, Diagram, Members, Formulas)
    ).

% joined(+Manager, +Names, +Groups, -Diagram, -Members, -Formulas)
%
% Retires these groups, and those of the names and of whatever their members have been unified with.
% The diagram allows for all bindings so far, also those whose hooks have yet to run.
joined(Manager, Names, Groups, Diagram, Members, Formulas) :-
    foldl(group_of, Names, All, Groups),
    retire(All, States),
    foldl(add_state(Manager), States, 1-[]-[], Both-Old-Formulas),
    maplist(member_for(Manager), Names, New),
    append(Old, New, Mixed),
    sort(1, @<, Mixed, Sorted),
    settled(Manager, Sorted, Both, Members, Diagram).

group_of(Name) -->
    (   { get_attr(Name, clpb, at(_, Group)) } -> [Group] ; [] ).

retire([], []).
retire([Group|Groups], States) :-
    (   Group = group(State),
        State = state(_, _, Members, _)
    ->  setarg(1, Group, retired),
        States = [State|Rest],
        pairs_values(Members, Names),
        foldl(group_of, Names, More, Groups)
    ;   States = Rest,
        More = Groups
    ),
    retire(More, Rest).

add_state(Manager, state(Stored, Generation, Own, Formulas), Diagram0-Members0-Formulas0, Diagram-Members-All) :-
    current(Manager, Generation, Stored, Entered),
    (   (   has_clash(Own, Members0)
        ;   \+ is_latest(Manager, Generation), member(Member, Own), is_misnumbered(Manager, Member)
        )
    ->  renumber(Manager, Own, Entered, Added, Part)
    ;   Added-Part = Own-Entered
    ),
    combine(Manager, and, Diagram0, Part, Diagram),
    append(Added, Members0, Both),
    sort(1, @<, Both, Members),
    append(Formulas, Formulas0, All).

% A copy of a variable has the index of the original.
has_clash([I-X|Xs], [J-Y|Ys]) :-
    (   I < J
    ->  has_clash(Xs, [J-Y|Ys])
    ;   I > J
    ->  has_clash([I-X|Xs], Ys)
    ;   ( X \== Y ; has_clash(Xs, Ys) )
    ->  true
    ).

% Where a copy comes from, the parameters may have had other indexes.
is_misnumbered(Manager, Index-Name) :-
    (   parameter_at(Manager, Index, Parameter) -> Parameter \== Name ; atom(Name) ).

renumber(Manager, Members, Stored, Renumbered, Diagram) :-
    maplist(new_member(Manager), Members, Renumbered, Changes),
    foldl(rename(Manager), Changes, Stored, Diagram).

new_member(Manager, Old-Name, New-Name, Old-New) :-
    (   parameter_at(Manager, Old, Parameter), Parameter == Name
    ->  New = Old
    ;   new_index(Manager, New),
        (   get_attr(Name, clpb, at(Old, Group)) -> put_attr(Name, clpb, at(New, Group)) ; true )
    ).

member_for(Manager, Name, Index-Name) :-
    (   atom(Name)
    ->  parameter_index(Manager, Name, Index)
    ;   get_attr(Name, clpb, at(Index, _))
    ->  true
    ;   new_index(Manager, Index),
        put_attr(Name, clpb, at(Index, group(retired)))
    ).

% Leaves each variable and parameter once, under its own index.
settled(Manager, Mixed, Diagram0, Members, Diagram) :-
    sorted_out(Mixed, Manager, Kept, Values, Aliases),
    restricted(Manager, Values, Diagram0, Diagram1),
    foldl(rename(Manager), Aliases, Diagram1, Diagram),
    sort(1, @<, Kept, Members).

sorted_out([], _, [], [], []).
sorted_out([Index-Name|Mixed], Manager, Kept, Values, Aliases) :-
    (   ( Name == 0 ; Name == 1 )
    ->  Values = [Index-Name|Values1], Kept = Kept1, Aliases = Aliases1
    ;   ( var(Name) ; atom(Name) )
    ->  (   var(Name), \+ get_attr(Name, clpb, _)
        ->  put_attr(Name, clpb, at(Index, group(retired)))
        ;   true
        ),
        member_for(Manager, Name, Own-_),
        (   Own == Index -> Aliases = Aliases1 ; Aliases = [Index-Own|Aliases1] ),
        Kept = [Own-Name|Kept1], Values = Values1
    ;   domain_error(clpb_value, Name)
    ),
    sorted_out(Mixed, Manager, Kept1, Values1, Aliases1).

install(Manager, Diagram0, Members0, Formulas) :-
    is_satisfiable(Manager, Diagram0, Members0),
    consequences(Diagram0, Members0, Values, Aliases),
    pairs_keys_values(Values, Fixed, Bits),
    pairs_keys_values(Aliases, Later, Earlier),
    pairs_keys_values(Fixed, Indexes, Bound),
    pairs_keys_values(Restrictions, Indexes, Bits),
    restricted(Manager, Restrictions, Diagram0, Diagram1),
    pairs_keys_values(Later, Gone, Aliased),
    for_some(Manager, Gone, Diagram1, Diagram),
    append(Indexes, Gone, Unsorted),
    sort(Unsorted, Dropped),
    without_indexes(Members0, Dropped, Members),
    generation(Manager, Generation),
    (   Diagram == 1 -> Shown = [] ; Shown = Formulas ),
    maplist(join_group(group(state(Diagram, Generation, Members, Shown))), Members),
    maplist(leave_group, Bound),
    maplist(leave_group, Aliased),
    Bound-Aliased = Bits-Earlier.

without_indexes(Members, [], Members) :- !.
without_indexes([Index-Name|Members], [Gone|Rest], Kept) :-
    (   Index == Gone
    ->  without_indexes(Members, Rest, Kept)
    ;   Kept = [Index-Name|More],
        without_indexes(Members, [Gone|Rest], More)
    ).

join_group(Group, Index-Name) :-
    (   var(Name) -> put_attr(Name, clpb, at(Index, Group)) ; true ).

leave_group(Variable) :-
    del_attr(Variable, clpb).

is_satisfiable(Manager, Diagram, Members) :-
    Diagram \== 0,
    (   member(_-Name, Members), atom(Name)
    ->  variable_indexes(Members, Indexes),
        for_some(Manager, Indexes, Diagram, 1)
    ;   true
    ).

variable_indexes(Members, Indexes) :-
    convlist(variable_index, Members, Indexes).

variable_index(Index-Name, Index) :-
    var(Name).

%!  taut(+Expression, -Truth) is semidet.
%
%   Truth is 0 if Expression cannot be satisfied with the constraints so far, and 1 if it must be.
%   Otherwise it fails.

taut(Expression, Truth) :-
    parsed(Expression, Formula, Names),
    findall(Found, truth(Formula, Names, Found), [Truth]).

truth(Formula, Names, Truth) :-
    manager(Manager),
    joined(Manager, Names, [], Known, Members, _),
    diagram_of(Manager, Formula, Asked),
    combine(Manager, and, Known, Asked, Both),
    (   \+ is_satisfiable(Manager, Both, Members)
    ->  Truth = 0
    ;   combine(Manager, xor, Known, Both, 0),
        Truth = 1
    ).

%!  labeling(+Variables) is nondet.
%
%   Gives Variables each combination of 0 and 1 that the constraints allow.

labeling(Variables) :-
    must_be_booleans(Variables),
    map_list_to_pairs(index_or_zero, Variables, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, InOrder),
    maplist(zero_or_one, InOrder).

index_or_zero(Variable, Index) :-
    (   get_attr(Variable, clpb, at(Found, _)) -> Index = Found ; Index = 0 ).

zero_or_one(0).
zero_or_one(1).

must_be_booleans(Variables) :-
    must_be(list, Variables),
    forall(( member(Term, Variables), nonvar(Term), Term \== 0, Term \== 1 ),
           domain_error(clpb_variable, Term)).

%!  sat_count(+Expression, -Count) is det.
%
%   Count is the number of ways to give the variables of Expression values that satisfy it and the
%   constraints so far.
%
%       ?- length(_Xs, 100), sat_count(card([2], _Xs), Count).
%       Count = 4950.

sat_count(Expression, Count) :-
    parsed(Expression, Formula, Names),
    findall(Found, counted(Formula, Names, Found), [Count]).

counted(Formula, Names, Count) :-
    manager(Manager),
    joined(Manager, Names, [], Known, Members, _),
    diagram_of(Manager, Formula, Asked),
    combine(Manager, and, Known, Asked, Both),
    include(var, Names, Variables),
    maplist(index_or_zero, Variables, Unsorted),
    sort(Unsorted, Own),
    variable_indexes(Members, All),
    ord_subtract(All, Own, Others),
    for_some(Manager, Others, Both, Projected),
    pairs_keys(Members, Indexes),
    ord_subtract(Indexes, All, Parameters),
    for_all(Manager, Parameters, Projected, Diagram),
    solutions(Diagram, Own, Count).

%!  weighted_maximum(+Weights, +Variables, -Maximum) is nondet.
%
%   Gives Variables, in turn, all the values that the constraints allow and for which the sum of each
%   times its integer weight is greatest.

weighted_maximum(Weights, Variables, Maximum) :-
    must_be(list(integer), Weights),
    must_be_booleans(Variables),
    (   pairs_keys_values(Pairs, Variables, Weights) -> true ; domain_error(same_length, Weights-Variables) ),
    best(Pairs, Best),
    Maximum = Best,
    maplist(keep_best(Pairs, Best), Variables).

keep_best(Pairs, Best, Variable) :-
    (   var(Variable) -> zero_or_one(Variable), best(Pairs, Best) ; true ).

best(Pairs, Best) :-
    findall(Found, best_of(Pairs, Found), [Best]).

best_of(Pairs, Best) :-
    manager(Manager),
    term_variables(Pairs, Variables),
    joined(Manager, Variables, [], Diagram, _, _),
    foldl(weigh, Pairs, []-0, Unsorted-Fixed),
    keysort(Unsorted, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    findall(Index-Sum, ( member(Index-Weights, Grouped), sum_list(Weights, Sum) ), Summed),
    heaviest(Diagram, Summed, Open),
    Best is Fixed + Open.

weigh(Variable-Weight, Open0-Fixed0, Open-Fixed) :-
    (   var(Variable)
    ->  index_or_zero(Variable, Index),
        Open-Fixed = [Index-Weight|Open0]-Fixed0
    ;   Open = Open0,
        Fixed is Fixed0 + Variable * Weight
    ).

%!  random_labeling(+Seed, +Variables) is det.
%
%   Seeds the random numbers, and gives Variables one of their solutions, each equally likely.

random_labeling(Seed, Variables) :-
    must_be_booleans(Variables),
    set_random(seed(Seed)),
    maplist(pick(Variables), Variables).

pick(Variables, Variable) :-
    (   var(Variable)
    ->  sat_count(+([1|Variables]), All),
        sat_count(Variable * +([1|Variables]), WithOne),
        (   random(All) < WithOne -> Variable = 1 ; Variable = 0 )
    ;   true
    ).

% A group shows the constraints as they were posted. Whoever asks for goals undoes the marks.
attribute_goals(Variable) -->
    { get_attr(Variable, clpb, at(_, Group)) },
    (   { Group = group(state(_, _, Members, Formulas)) }
    ->  { setarg(1, Group, retired),
          exclude(ground, Formulas, Open),
          reverse(Open, InOrder),
          term_variables(InOrder, Mentioned),
          pairs_values(Members, Names),
          term_variables(Mentioned-Names, All),
          append(Mentioned, Free, All)
        },
        foldl(posted, InOrder),
        foldl(only_boolean, Free)
    ;   []
    ).

posted(Formula) --> [clpb:sat(Formula)].

only_boolean(Variable) --> [clpb:sat(Variable =:= Variable)].
