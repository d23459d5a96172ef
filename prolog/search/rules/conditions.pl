/*  Reads the conditions of a rule into items:

        pattern(Module:Pattern)     goal(Goal)                  either(Items, Items)
        absent(Items)               some(Items)                 total(Spec, Items, Result)

    The variables that are first met inside the last three are renamed, since nothing binds them.
*/

:- module(rules_conditions,
          [ alternative/3, condition_items/4, inner_item/2, has_pattern/1, is_test/1, is_comparison/1,
            is_among/2, all_among/2, shared_variables/3, own_variables/4
          ]).
:- autoload_only([]).

% alternative(+Module, +Conditions, -Conjunction) is multi.
% Multiplies out the disjunctions whose arms match facts.
alternative(M, (A, B), Conjunction) =>
    Conjunction = (First, Second),
    alternative(M, A, First),
    alternative(M, B, Second).
alternative(M, Either, Conjunction), disjunction(Either, A, B), matches_facts(M, Either) =>
    ( alternative(M, A, Conjunction) ; alternative(M, B, Conjunction) ).
alternative(_, Condition, Conjunction) =>
    Conjunction = Condition.

disjunction(Either, A, B) :-
    nonvar(Either),
    ( Either = (A ; B) -> true ; Either = '|'(A, B) ),
    \+ subsumes_term((_ -> _), A),
    \+ subsumes_term((_ *-> _), A).

matches_facts(M, Condition) :-
    nonvar(Condition),
    (   ( Condition = (A, B) ; disjunction(Condition, A, B) )
    ->  ( matches_facts(M, A) -> true ; matches_facts(M, B) )
    ;   Condition = (_ as _)
    ->  true
    ;   pattern(M, Condition, _)
    ).

pattern(M, Condition, Home:Pattern) :-
    '$fact_module'(M:Condition, Home),
    strip_module(M:Condition, _, Pattern).

% condition_items(+Module, +Conditions, -Items, -Seen) is det.
% Seen has the variables that the conditions may bind.
condition_items(M, Conditions, Items, Seen) :-
    phrase(items(Conditions, M, [], Seen), Items).

items(Goal, _, Seen0, Seen) -->
    { var(Goal) },
    !,
    goal(call(Goal), Seen0, Seen).
items((A, B), M, Seen0, Seen) -->
    !,
    items(A, M, Seen0, Seen1),
    items(B, M, Seen1, Seen).
items(Condition as Fact, M, Seen0, Seen) -->
    !,
    { must_be(callable, Condition) },
    (   { pattern(M, Condition, _:Pattern) }
    ->  items(Condition, M, Seen0, Seen1),
        (   { var(Fact), \+ is_among(Seen1, Fact) }
        ->  { Fact = Pattern, Seen = Seen1 }
        ;   goal(Fact = Pattern, Seen1, Seen)
        )
    ;   [undeclared(Condition)],
        { term_variables(Seen0-Condition-Fact, Seen) }
    ).
items(Condition, M, Seen0, Seen) -->
    { pattern(M, Condition, Pattern) },
    !,
    [pattern(Pattern)],
    { term_variables(Seen0-Pattern, Seen) }.
items(Either, M, Seen0, Seen) -->
    { disjunction(Either, A, B) },
    !,
    { phrase(items(A, M, Seen0, Seen1), Left), phrase(items(B, M, Seen1, Seen), Right) },
    [either(Left, Right)].
items(\+ A, M, Seen, Seen) -->
    !,
    { local_items(A, M, Seen, []-[], Items) },
    [absent(Items)].
items(not(A), M, Seen0, Seen) -->
    !,
    items(\+ A, M, Seen0, Seen).
items(forall(A, B), M, Seen0, Seen) -->
    !,
    items(\+ (A, \+ B), M, Seen0, Seen).
items(exists(A), M, Seen, Seen) -->
    !,
    { local_items(A, M, Seen, []-[], Items) },
    [some(Items)].
items(aggregate_all(Spec0, A, Result), M, Seen0, Seen) -->
    !,
    { unquantified(A, Goal), local_items(Goal, M, Seen0, Spec0-Spec, Items) },
    [total(Spec, Items, Result)],
    { term_variables(Seen0-Result, Seen) }.
items(Dict, _, _, _) -->
    { is_dict(Dict, Name) },
    !,
    { throw(error(existence_error(fact, Name), context(_, 'declare it with :- fact'))) }.
items(!, _, _, _) -->
    !,
    { throw(error(domain_error(condition, !), context(_, 'to match only once, use exists/1'))) }.
items(Goal, _, Seen0, Seen) -->
    { must_be(callable, Goal) },
    (   { sub_term(Cut, Goal), Cut == ! }
    ->  goal(call(Goal), Seen0, Seen)
    ;   goal(Goal, Seen0, Seen)
    ).

goal(Goal, Seen0, Seen) -->
    [goal(Goal)],
    { term_variables(Seen0-Goal, Seen) }.

local_items(Conditions, M, Seen, Other-OtherCopy, Items) :-
    copy_term(Seen-Conditions-Other, Seen-Copy-OtherCopy),
    phrase(items(Copy, M, Seen, _), Items).

unquantified(_^Inner, Goal) => unquantified(Inner, Goal).
unquantified(Plain, Goal) => Goal = Plain.

% inner_item(+Items, -Item) is nondet.
% Item is one of Items, or lies inside one.
inner_item(Items, Item) :-
    member(Outer, Items),
    (   Item = Outer
    ;   part(Outer, Inner),
        inner_item(Inner, Item)
    ).

part(either(Items, _), Items).
part(either(_, Items), Items).
part(absent(Items), Items).
part(some(Items), Items).
part(total(_, Items, _), Items).

% has_pattern(+Item) is semidet.
% There is a pattern inside Item.
has_pattern(Item) :-
    part(Item, Items),
    inner_item(Items, pattern(_)),
    !.

% is_test(+Goal) is semidet.
% Goal is a built-in that binds nothing.
is_test(Goal) :-
    functor(Goal, Name, Arity),
    (   is_comparison(Goal)
    ->  true
    ;   Arity == 2
    ->  memberchk(Name, [==, \==, \=, @<, @>, @=<, @>=])
    ;   Arity == 1
    ->  memberchk(Name, [atom, number, integer, float, string, atomic, compound, is_list])
    ;   Goal == true
    ).

% is_comparison(+Goal) is semidet.
% Goal evaluates both its arguments.
is_comparison(Goal) :-
    functor(Goal, Name, 2),
    memberchk(Name, [<, >, =<, >=, =:=, =\=]).

% is_among(+Variables, +Variable) is semidet.
% all_among(+Variables, +Term) is semidet.
% Variable, or every variable of Term, is one of Variables.
is_among([First|Others], Variable) :-
    ( First == Variable -> true ; is_among(Others, Variable) ).

all_among(Variables, Term) :-
    own_variables(Term, Variables, _, []).

% shared_variables(+Term, +Variables, -Shared) is det.
% own_variables(+Term, +Variables, -Shared, -Own) is det.
% The variables of Term that are among Variables, and those that are not.
shared_variables(Term, Variables, Shared) :-
    own_variables(Term, Variables, Shared, _).

own_variables(Term, Variables, Shared, Own) :-
    term_variables(Term, All),
    partition(is_among(Variables), All, Among, Others),
    Shared-Own = Among-Others.
