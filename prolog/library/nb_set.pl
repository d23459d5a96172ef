% Sets whose changes survive backtracking. They hold copies, and variants count as equal.
%
% A set is nb_set(Buckets, Size): a hash table with a list of Hash-Key in each argument of Buckets.

:- module(nb_set,
          [ empty_nb_set/1, add_nb_set/2, add_nb_set/3, gen_nb_set/2, size_nb_set/2,
            nb_set_to_list/2
          ]).

%!  empty_nb_set(?Set) is semidet.
%
%   Set is a new set, or is empty.

empty_nb_set(Set) :-
    (   var(Set)
    ->  empty_buckets(16, Buckets),
        duplicate_term(nb_set(Buckets, 0), Set)
    ;   size_nb_set(Set, 0)
    ).

empty_buckets(Count, Buckets) :-
    findall([], between(1, Count, _), Lists),
    compound_name_arguments(Buckets, buckets, Lists).

%!  add_nb_set(+Key, +Set) is det.
%!  add_nb_set(+Key, +Set, ?IsNew) is semidet.
%
%   Adds Key to Set. IsNew is false if it was there already, and true otherwise. With IsNew bound
%   to false, this only tests.

add_nb_set(Key, Set) :-
    add_nb_set(Key, Set, _).

add_nb_set(Key, Set, IsNew) :-
    variant_hash(Key, Hash),
    arg(1, Set, Buckets),
    bucket(Buckets, Hash, _, Entries),
    (   member(Hash-Known, Entries),
        Known =@= Key
    ->  IsNew = false
    ;   IsNew = true,
        link(Buckets, Hash-Key),
        grow(Set)
    ).

bucket(Buckets, Hash, Position, Entries) :-
    functor(Buckets, _, Count),
    Position is Hash mod Count + 1,
    arg(Position, Buckets, Entries).

% Copies the new entry only.
link(Buckets, Hash-Key) :-
    bucket(Buckets, Hash, Position, Entries),
    nb_setarg(Position, Buckets, [Hash-Key]),
    arg(Position, Buckets, Front),
    nb_linkarg(2, Front, Entries).

grow(Set) :-
    Set = nb_set(Buckets, Size0),
    Size is Size0 + 1,
    nb_setarg(2, Set, Size),
    (   functor(Buckets, _, Count),
        Size > Count
    ->  NewCount is Count * 4,
        empty_buckets(NewCount, Empty),
        nb_setarg(1, Set, Empty),
        arg(1, Set, Larger),
        forall(entry(Buckets, Entry), link(Larger, Entry))
    ;   true
    ).

entry(Buckets, Entry) :-
    arg(_, Buckets, Entries),
    member(Entry, Entries).

%!  gen_nb_set(+Set, ?Key) is nondet.
%
%   Key is in Set. Gives the keys in the standard order.

gen_nb_set(Set, Key) :-
    nb_set_to_list(Set, Keys),
    member(Key, Keys).

%!  size_nb_set(+Set, -Size) is det.
%
%   Set has Size keys.

size_nb_set(nb_set(_, Size), Size).

%!  nb_set_to_list(+Set, -Keys) is det.
%
%   Keys is the ordered set of the keys of Set.

nb_set_to_list(nb_set(Buckets, _), Keys) :-
    findall(Key, entry(Buckets, _-Key), Unsorted),
    sort(Unsorted, Keys).
