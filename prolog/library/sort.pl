% Sorting by an order that the caller defines.

:- module(sort, [predsort/3, locale_sort/2]).

:- meta_predicate predsort(3, +, -).

%!  predsort(:Compare, +List, -Sorted) is semidet.
%
%   Merge-sorts List, where call(Compare, Order, X, Y) gives <, > or =. Of the elements that
%   compare as =, only the first stays.
%
%       ?- predsort([O, A, B]>>compare(O, B, A), [1, 3, 2, 3], Sorted).
%       Sorted = [3, 2, 1].

predsort(Compare, List, Sorted) :-
    must_be(list, List),
    length(List, Length),
    sort_prefix(Length, Compare, List, _, Sorted0),
    Sorted = Sorted0.

sort_prefix(Length, Compare, List, Rest, Sorted) :-
    (   Length > 1
    ->  FrontLength is Length // 2,
        BackLength is Length - FrontLength,
        sort_prefix(FrontLength, Compare, List, Middle, Front),
        sort_prefix(BackLength, Compare, Middle, Rest, Back),
        merge(Front, Back, Compare, Sorted)
    ;   Length =:= 1
    ->  List = [X|Rest],
        Sorted = [X]
    ;   Rest = List,
        Sorted = []
    ).

merge(Front, Back, Compare, Merged) :-
    (   Front == []
    ->  Merged = Back
    ;   Back == []
    ->  Merged = Front
    ;   Front = [X|Xs],
        Back = [Y|Ys],
        call(Compare, Order, X, Y),
        (   Order = (<)
        ->  !,
            Merged = [X|Merged1],
            merge(Xs, Back, Compare, Merged1)
        ;   Order = (>)
        ->  !,
            Merged = [Y|Merged1],
            merge(Front, Ys, Compare, Merged1)
        ;   Order = (=),
            !,
            Merged = [X|Merged1],
            merge(Xs, Ys, Compare, Merged1)
        )
    ).

%!  locale_sort(+Texts, -Sorted) is det.
%
%   Sorts atoms or strings by their code points, as the C locale does, and keeps duplicates.

locale_sort(Texts, Sorted) :-
    map_list_to_pairs(atom_string, Texts, Pairs),
    keysort(Pairs, SortedPairs),
    pairs_values(SortedPairs, Sorted).
