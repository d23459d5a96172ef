% Sets as lists in the standard order of terms, without duplicates, as sort/2 makes them.
% Operations on two sets take linear time.

:- module(ordsets,
          [ is_ordset/1, list_to_ord_set/2, ord_empty/1, ord_seteq/2, ord_memberchk/2,
            ord_add_element/3, ord_del_element/3, ord_selectchk/3, ord_subset/2,
            ord_intersect/2, ord_intersect/3, ord_disjoint/2,
            ord_intersection/2, ord_intersection/3, ord_intersection/4,
            ord_subtract/3, ord_union/2, ord_union/3, ord_union/4, ord_symdiff/3
          ]).

%!  is_ordset(@Term) is semidet.
%
%   Term is a list in strictly ascending order.

is_ordset(Term) :-
    is_list(Term),
    (   Term = [First|Rest]
    ->  ascends(Rest, First)
    ;   true
    ).

ascends([], _).
ascends([X|Xs], Previous) :-
    Previous @< X,
    ascends(Xs, X).

% An unbound set would be taken for every set in turn.
bound(Set1, Set2) :-
    (   nonvar(Set1),
        nonvar(Set2)
    ->  true
    ;   instantiation_error(Set1-Set2)
    ).

%!  list_to_ord_set(+List, -Set) is det.
%
%   Set has the elements of List. The same as sort/2.

list_to_ord_set(List, Set) :-
    sort(List, Set).

%!  ord_empty(?Set) is semidet.
%
%   Set is [].

ord_empty([]).

%!  ord_seteq(+Set1, +Set2) is semidet.
%
%   The sets have identical elements.

ord_seteq(Set1, Set2) :-
    Set1 == Set2.

%!  ord_memberchk(+Element, +Set) is semidet.
%
%   Element is identical to an element of Set.

ord_memberchk(Element, Set) :-
    bound(Set, []),
    find(Set, Element).

% One comparison passes over four elements.
find([X|Xs], Element) :-
    (   Xs = [_, _, Fourth|Later],
        Element @> Fourth
    ->  find(Later, Element)
    ;   find_near([X|Xs], Element)
    ).

find_near([X|Xs], Element) :-
    compare(Order, Element, X),
    (   Order == (>)
    ->  find_near(Xs, Element)
    ;   Order == (=)
    ).

%!  ord_add_element(+Set0, +Element, -Set) is det.
%
%   Set is Set0 with Element.

ord_add_element([], Element, [Element]).
ord_add_element([X|Xs], Element, Set) :-
    compare(Order, X, Element),
    (   Order == (<)
    ->  Set = [X|Set1],
        ord_add_element(Xs, Element, Set1)
    ;   Order == (=)
    ->  Set = [X|Xs]
    ;   Set = [Element, X|Xs]
    ).

%!  ord_del_element(+Set0, +Element, -Set) is det.
%
%   Set is Set0 without Element, which need not be in it.

ord_del_element([], _, []).
ord_del_element([X|Xs], Element, Set) :-
    compare(Order, X, Element),
    (   Order == (<)
    ->  Set = [X|Set1],
        ord_del_element(Xs, Element, Set1)
    ;   Order == (=)
    ->  Set = Xs
    ;   Set = [X|Xs]
    ).

%!  ord_selectchk(+Element, ?Set, ?Rest) is semidet.
%
%   Element is in Set, and Rest has the other elements. One of the sets must be known.

ord_selectchk(Element, Set, Rest) :-
    (   is_list(Set)
    ->  ord_memberchk(Element, Set),
        ord_del_element(Set, Element, Rest)
    ;   \+ ord_memberchk(Element, Rest),
        ord_add_element(Rest, Element, Set)
    ).

%!  ord_subset(+Part, +Set) is semidet.
%
%   Each element of Part is in Set.

ord_subset(Part, Set) :-
    bound(Part, Set),
    within(Part, Set).

within([], _).
within([X|Xs], Set) :-
    within(Set, X, Xs).

within([Y|Ys], X, Xs) :-
    compare(Order, X, Y),
    (   Order == (>)
    ->  within(Ys, X, Xs)
    ;   Order == (=),
        within(Xs, Ys)
    ).

%!  ord_intersect(+Set1, +Set2) is semidet.
%
%   The sets have an element in common.

ord_intersect(Set1, Set2) :-
    bound(Set1, Set2),
    Set1 = [X|Xs],
    overlap(Set2, X, Xs).

overlap([Y|Ys], X, Xs) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  overlap(Xs, Y, Ys)
    ;   Order == (>)
    ->  overlap(Ys, X, Xs)
    ;   true
    ).

%!  ord_disjoint(+Set1, +Set2) is semidet.
%
%   The sets have no element in common.

ord_disjoint(Set1, Set2) :-
    \+ ord_intersect(Set1, Set2).

%!  ord_intersect(+Set1, +Set2, -Both) is det.
%
%   An older name for ord_intersection/3.

ord_intersect(Set1, Set2, Both) :-
    ord_intersection(Set1, Set2, Both).

%!  ord_intersection(+Sets, -Common) is semidet.
%
%   Common has the elements that are in each of Sets. Fails if Sets is empty.

ord_intersection(Sets, Common) :-
    must_be(list, Sets),
    Sets = [First|Rest],
    foldl(ord_intersection, Rest, First, Common).

%!  ord_intersection(+Set1, +Set2, -Both) is det.
%
%   Both has the elements that are in Set1 and in Set2.

ord_intersection(Set1, Set2, Both) :-
    bound(Set1, Set2),
    common(Set1, Set2, Both).

common([], _, []).
common([X|Xs], Ys, Both) :-
    common(Ys, X, Xs, Both).

common([], _, _, []).
common([Y|Ys], X, Xs, Both) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  common(Xs, Y, Ys, Both)
    ;   Order == (>)
    ->  common(Ys, X, Xs, Both)
    ;   Both = [X|Both1],
        common(Xs, Ys, Both1)
    ).

%!  ord_intersection(+Set1, +Set2, -Both, -OnlyIn2) is det.
%
%   Splits Set2 into the elements that are in Set1 too, and the others.

ord_intersection(Set1, Set2, Both, OnlyIn2) :-
    ord_intersection(Set1, Set2, Both),
    minus(Set2, Set1, OnlyIn2).

%!  ord_subtract(+Set, +Unwanted, -Rest) is det.
%
%   Rest has the elements of Set that are not in Unwanted.

ord_subtract(Set, Unwanted, Rest) :-
    bound(Set, Unwanted),
    minus(Set, Unwanted, Rest).

minus([], _, []).
minus([X|Xs], Ys, Rest) :-
    minus(Ys, X, Xs, Rest).

minus([], X, Xs, [X|Xs]).
minus([Y|Ys], X, Xs, Rest) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Rest = [X|Rest1],
        minus(Xs, [Y|Ys], Rest1)
    ;   Order == (>)
    ->  minus(Ys, X, Xs, Rest)
    ;   minus(Xs, Ys, Rest)
    ).

%!  ord_union(+Sets, -Union) is det.
%
%   Union has the elements that are in any of Sets.

ord_union(Sets, Union) :-
    append(Sets, All),
    sort(All, Union).

%!  ord_union(+Set1, +Set2, -Union) is det.
%
%   Union has the elements that are in Set1 or in Set2.
%
%       ?- ord_union([a, c], [b, c], Union).
%       Union = [a, b, c].

ord_union(Set1, Set2, Union) :-
    bound(Set1, Set2),
    united(Set1, Set2, Union).

united([], Ys, Ys).
united([X|Xs], Ys, Union) :-
    united(Ys, X, Xs, Union).

united([], X, Xs, [X|Xs]).
united([Y|Ys], X, Xs, [Least|Union]) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Least = X,
        united(Xs, Y, Ys, Union)
    ;   Order == (>)
    ->  Least = Y,
        united(Ys, X, Xs, Union)
    ;   Least = X,
        united(Xs, Ys, Union)
    ).

%!  ord_union(+Set1, +Set2, -Union, -New) is det.
%
%   As ord_union/3, and New has the elements of Set2 that are not in Set1.

ord_union(Set1, Set2, Union, New) :-
    ord_union(Set1, Set2, Union),
    minus(Set2, Set1, New).

%!  ord_symdiff(+Set1, +Set2, -Difference) is det.
%
%   Difference has the elements that are in exactly one of the sets.

ord_symdiff(Set1, Set2, Difference) :-
    ord_subtract(Set1, Set2, OnlyIn1),
    minus(Set2, Set1, OnlyIn2),
    united(OnlyIn1, OnlyIn2, Difference).
