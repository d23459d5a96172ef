% Lists of Key-Value pairs.

:- module(pairs,
          [ pairs_keys_values/3, pairs_keys/2, pairs_values/2, group_pairs_by_key/2,
            transpose_pairs/2, map_list_to_pairs/3
          ]).

:- meta_predicate map_list_to_pairs(2, +, -).

%!  pairs_keys_values(?Pairs, ?Keys, ?Values) is det.
%
%   Pairs joins Keys and Values position by position. Any of the three may be the input.
%
%       ?- pairs_keys_values(Pairs, [a, b], [1, 2]).
%       Pairs = [a-1, b-2].

pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

%!  pairs_keys(?Pairs, ?Keys) is det.
%
%   Keys has the key of each pair.

pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :-
    pairs_keys(Pairs, Keys).

%!  pairs_values(?Pairs, ?Values) is det.
%
%   Values has the value of each pair.

pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :-
    pairs_values(Pairs, Values).

%!  group_pairs_by_key(+Pairs, -Groups) is det.
%
%   Groups has a Key-Values for each run of pairs with identical keys. Sort Pairs with keysort/2
%   first to get one group a key.
%
%       ?- group_pairs_by_key([a-1, a-2, b-3], Groups).
%       Groups = [a-[1, 2], b-[3]].

group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    values_of_run(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

values_of_run(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Later],
        Next == Key
    ->  Values = [Value|Values1],
        values_of_run(Later, Key, Values1, Rest)
    ;   Values = [],
        Rest = Pairs
    ).

%!  transpose_pairs(+Pairs, -Transposed) is det.
%
%   Transposed has Value-Key for each Key-Value, sorted with keysort/2.

transpose_pairs(Pairs, Transposed) :-
    swapped(Pairs, Swapped),
    keysort(Swapped, Transposed).

swapped([], []).
swapped([Key-Value|Pairs], [Value-Key|Swapped]) :-
    swapped(Pairs, Swapped).

%!  map_list_to_pairs(:KeyOf, +List, -Pairs) is det.
%
%   Pairs has Key-X for each X of List, where call(KeyOf, X, Key).
%
%       ?- map_list_to_pairs(atom_length, [goat, ox], Pairs).
%       Pairs = [4-goat, 2-ox].

map_list_to_pairs(KeyOf, List, Pairs) :-
    keyed(List, KeyOf, Pairs).

keyed([], _, []).
keyed([X|Xs], KeyOf, [Key-X|Pairs]) :-
    call(KeyOf, X, Key),
    keyed(Xs, KeyOf, Pairs).
