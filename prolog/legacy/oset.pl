% The older names of library(ordsets), and power sets.

:- module(oset,
          [ oset_is/1, oset_union/3, oset_int/3, oset_diff/3, oset_dint/2, oset_dunion/2,
            oset_addel/3, oset_delel/3, oset_power/2
          ]).

%!  oset_is(@Term) is semidet.
%!  oset_union(+Set1, +Set2, -Union) is det.
%!  oset_int(+Set1, +Set2, -Both) is det.
%!  oset_diff(+Set, +Unwanted, -Rest) is det.
%!  oset_dint(+Sets, -Common) is semidet.
%!  oset_dunion(+Sets, -Union) is det.
%!  oset_addel(+Set0, +Element, -Set) is det.
%!  oset_delel(+Set0, +Element, -Set) is det.
%
%   Older names for is_ordset/1, ord_union/3, ord_intersection/3, ord_subtract/3,
%   ord_intersection/2, ord_union/2, ord_add_element/3 and ord_del_element/3.

oset_is(Term) :- is_ordset(Term).
oset_union(Set1, Set2, Union) :- ord_union(Set1, Set2, Union).
oset_int(Set1, Set2, Both) :- ord_intersection(Set1, Set2, Both).
oset_diff(Set, Unwanted, Rest) :- ord_subtract(Set, Unwanted, Rest).
oset_dint(Sets, Common) :- ord_intersection(Sets, Common).
oset_dunion(Sets, Union) :- ord_union(Sets, Union).
oset_addel(Set0, Element, Set) :- ord_add_element(Set0, Element, Set).
oset_delel(Set0, Element, Set) :- ord_del_element(Set0, Element, Set).

%!  oset_power(+Set, -Subsets) is det.
%
%   Subsets is the ordered set of all subsets of Set.

oset_power(Set, Subsets) :-
    reverse(Set, Descending),
    foldl(with_and_without, Descending, [[]], Unsorted),
    sort(Unsorted, Subsets).

with_and_without(Element, Without, Subsets) :-
    maplist(append([Element]), Without, With),
    append(With, Without, Subsets).
