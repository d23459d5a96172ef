% The FD sets of library(clpfd): sets of integers as values. A set is a domain in normal form,
% as fd_dom/2 writes it, so equal sets are identical terms.

:- module(clpfd_sets, [
    is_fdset/1, empty_fdset/1, fdset_parts/4, empty_interval/2, fdset_interval/3,
    fdset_singleton/2, fdset_min/2, fdset_max/2, fdset_size/2, list_to_fdset/2, fdset_to_list/2,
    range_to_fdset/2, fdset_to_range/2, fdset_add_element/3, fdset_del_element/3,
    fdset_disjoint/2, fdset_intersect/2, fdset_intersection/3, fdset_member/2, fdset_eq/2,
    fdset_subset/2, fdset_subtract/3, fdset_union/3, fdset_union/2, fdset_complement/2
]).
:- autoload_only([]).

:- op(450, xfx, ..).

%!  is_fdset(@Term) is semidet.
%
%   Term is an FD set.

is_fdset(Term) :-
    catch(range_to_fdset(Term, Set), error(_, _), fail),
    Set == Term.

%!  empty_fdset(?Set) is semidet.
%
%   Set has no members.

empty_fdset(1..0).

%!  range_to_fdset(+Domain, -Set) is det.
%
%   Set holds the integers of Domain, which is written as for in/2.

range_to_fdset(Domain, Set) :-
    '$fd_complement'(Domain, Others),
    '$fd_complement'(Others, Set).

%!  fdset_to_range(+Set, -Domain) is det.
%
%   Domain is Set, written as for in/2.

fdset_to_range(Set, Domain) :-
    (   fdset_singleton(Set, Only) -> Domain = Only ; Domain = Set ).

%!  list_to_fdset(+Integers:list, -Set) is det.
%
%   Set holds Integers.

list_to_fdset(Integers, Set) :-
    must_be(list(integer), Integers),
    fdset_union(Integers, Set).

%!  fdset_to_list(+Set, -Integers:list) is semidet.
%
%   Integers are the members of Set, ascending. Fails if Set is infinite.

fdset_to_list(Set, Integers) :-
    fdset_size(Set, Size),
    integer(Size),
    findall(X, fdset_member(X, Set), Integers).

%!  fdset_parts(?Set, ?Low, ?High, ?Rest) is semidet.
%
%   Low..High is the first interval of Set, and the set Rest holds the others.

fdset_parts(Set, Low, High, Rest) :-
    (   nonvar(Set)
    ->  true
    ;   ignore(empty_fdset(Rest)),
        fdset_union(Low..High, Rest, Set)
    ),
    '$fd_intervals'(Set, [Low-High|_]),
    fdset_subtract(Set, Low..High, Rest).

%!  empty_interval(+Low, +High) is semidet.
%
%   No integer lies in Low..High.

empty_interval(Low, High) :-
    (   ( Low == sup ; High == inf )
    ->  true
    ;   fdset_size(Low..High, 0)
    ).

%!  fdset_interval(?Set, ?Low, ?High) is semidet.
%
%   Set is the interval Low..High, which is not empty.

fdset_interval(Low..High, Low, High) :-
    \+ empty_interval(Low, High).

%!  fdset_singleton(?Set, ?X) is semidet.
%
%   X is the only member of Set.

fdset_singleton(X..X, X) :-
    must_be(integer, X).

%!  fdset_min(+Set, -Low) is semidet.
%
%   Low is the least member of Set, or inf. Fails if Set is empty.

fdset_min(Set, Low) :-
    '$fd_intervals'(Set, [Low-_|_]).

%!  fdset_max(+Set, -High) is semidet.
%
%   High is the greatest member of Set, or sup. Fails if Set is empty.

fdset_max(Set, High) :-
    '$fd_intervals'(Set, Intervals),
    last(Intervals, _-High).

%!  fdset_size(+Set, -Size) is det.
%
%   Size is the number of members of Set, or sup.

fdset_size(Set, Size) :-
    '$fd_size'(Set, Size).

%!  fdset_member(?X, +Set) is nondet.
%
%   X is a member of Set. If X is unbound, Set must have a least member.

fdset_member(X, Set) :-
    (   var(X)
    ->  '$fd_intervals'(Set, Intervals),
        member(Low-High, Intervals),
        (   High == sup -> between(Low, inf, X) ; between(Low, High, X) )
    ;   must_be(integer, X),
        fdset_subset(X, Set)
    ).

%!  fdset_add_element(+Set0, +X, -Set) is det.
%
%   Set is Set0 with the integer X.

fdset_add_element(Set0, X, Set) :-
    must_be(integer, X),
    fdset_union(Set0, X, Set).

%!  fdset_del_element(+Set0, +X, -Set) is det.
%
%   Set is Set0 without the integer X.

fdset_del_element(Set0, X, Set) :-
    must_be(integer, X),
    fdset_subtract(Set0, X, Set).

%!  fdset_complement(+Set, -Others) is det.
%
%   Others holds the integers that Set does not.

fdset_complement(Set, Others) :-
    '$fd_complement'(Set, Others).

%!  fdset_union(+A, +B, -Set) is det.
%
%   Set holds what is in A or in B.

fdset_union(A, B, Set) :-
    range_to_fdset(A \/ B, Set).

%!  fdset_union(+Sets:list, -Set) is det.
%
%   Set holds what is in any of Sets.

fdset_union(Sets, Set) :-
    must_be(list, Sets),
    foldl(join, Sets, 1..0, Domain),
    range_to_fdset(Domain, Set).

join(B, A, A \/ B).

%!  fdset_subtract(+A, +B, -Set) is det.
%
%   Set holds what is in A but not in B.

fdset_subtract(A, B, Set) :-
    fdset_complement(A, NotA),
    fdset_complement(NotA \/ B, Set).

%!  fdset_intersection(+A, +B, -Set) is det.
%
%   Set holds what is in both A and B.

fdset_intersection(A, B, Set) :-
    fdset_complement(B, NotB),
    fdset_subtract(A, NotB, Set).

%!  fdset_disjoint(+A, +B) is semidet.
%
%   A and B have no member in common.

fdset_disjoint(A, B) :-
    fdset_intersection(A, B, 1..0).

%!  fdset_intersect(+A, +B) is semidet.
%
%   A and B have a member in common.

fdset_intersect(A, B) :-
    \+ fdset_disjoint(A, B).

%!  fdset_subset(+A, +B) is semidet.
%
%   Every member of A is one of B.

fdset_subset(A, B) :-
    fdset_subtract(A, B, 1..0).

%!  fdset_eq(+A, +B) is semidet.
%
%   A and B have the same members.

fdset_eq(A, B) :-
    fdset_complement(A, Others),
    fdset_complement(B, Others).
