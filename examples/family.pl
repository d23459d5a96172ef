% A family tree, with its tests. docs/tutorial.md builds it step by step.
%
%     caprolog examples/family.pl
%     caprolog examples/family.pl -g run_tests

parent(ada, bo).
parent(ada, cleo).
parent(bo, dan).
parent(bo, eve).
parent(cleo, finn).

grandparent(Elder, Child) :-
    parent(Elder, Middle),
    parent(Middle, Child).

sibling(One, Other) :-
    parent(Parent, One),
    parent(Parent, Other),
    One \== Other.

ancestor(Elder, Child) :-
    parent(Elder, Child).
ancestor(Elder, Child) :-
    parent(Elder, Middle),
    ancestor(Middle, Child).

:- begin_tests(family).

test(grandchildren, all(Child == [dan, eve, finn])) :-
    grandparent(ada, Child).
test(nobody_is_their_own_sibling, fail) :-
    sibling(Same, Same).
test(ancestors, set(Elder == [ada, bo])) :-
    ancestor(Elder, dan).

:- end_tests(family).
