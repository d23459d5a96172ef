% Hash tables that change in place. Backtracking undoes the changes. Keys must be ground.
%
% A table is ht(Size, Buckets), with a list of Key-Value in each argument of Buckets.

:- module(hashtable,
          [ ht_new/1, ht_is_hashtable/1, ht_size/2, ht_get/3, ht_gen/3, ht_put/3, ht_put/5,
            ht_put_new/3, ht_update/4, ht_del/3, ht_keys/2, ht_pairs/2
          ]).

%!  ht_new(-Table) is det.
%
%   Table is a new, empty table.

ht_new(Table) :-
    empty_buckets(8, Buckets),
    duplicate_term(ht(0, Buckets), Table).

empty_buckets(Count, Buckets) :-
    findall([], between(1, Count, _), Lists),
    compound_name_arguments(Buckets, buckets, Lists).

%!  ht_is_hashtable(@Term) is semidet.
%
%   Term is a table.

ht_is_hashtable(Term) :-
    nonvar(Term),
    Term = ht(Size, Buckets),
    integer(Size),
    compound(Buckets).

%!  ht_size(+Table, -Size) is det.
%
%   Table has Size keys.

ht_size(ht(Size, _), Size).

bucket(ht(_, Buckets), Key, Position, Entries) :-
    term_hash(Key, Hash),
    must_be(nonvar, Hash),
    functor(Buckets, _, Count),
    Position is Hash mod Count + 1,
    arg(Position, Buckets, Entries).

set_bucket(ht(_, Buckets), Position, Entries) :-
    setarg(Position, Buckets, Entries).

%!  ht_get(+Table, +Key, -Value) is semidet.
%
%   Key has Value in Table.

ht_get(Table, Key, Value) :-
    bucket(Table, Key, _, Entries),
    memberchk(Key-Found, Entries),
    Value = Found.

%!  ht_gen(+Table, ?Key, ?Value) is nondet.
%
%   Key has Value in Table. Gives the keys in no particular order.

ht_gen(Table, Key, Value) :-
    (   ground(Key)
    ->  ht_get(Table, Key, Value)
    ;   entries(Table, Entries),
        member(Key-Value, Entries)
    ).

entries(ht(_, Buckets), Entries) :-
    compound_name_arguments(Buckets, _, Lists),
    append(Lists, Entries).

%!  ht_put(+Table, +Key, ?Value) is det.
%
%   Sets Key to Value.

ht_put(Table, Key, Value) :-
    ht_put(Table, Key, Value, _, _).

%!  ht_put(+Table, +Key, ?Value, ?IfNew, ?Old) is semidet.
%
%   Sets Key to Value. Old is its value before, or IfNew if it had none.

ht_put(Table, Key, Value, IfNew, Old) :-
    bucket(Table, Key, Position, Entries),
    (   selectchk(Key-Found, Entries, Others)
    ->  Old = Found,
        set_bucket(Table, Position, [Key-Value|Others])
    ;   Old = IfNew,
        set_bucket(Table, Position, [Key-Value|Entries]),
        resize(Table, 1)
    ).

resize(Table, Change) :-
    Table = ht(Size0, Buckets),
    Size is Size0 + Change,
    setarg(1, Table, Size),
    (   functor(Buckets, _, Count),
        Size > Count
    ->  entries(Table, Entries),
        NewCount is Count * 4,
        empty_buckets(NewCount, Larger),
        setarg(2, Table, Larger),
        maplist(rehash(Table), Entries)
    ;   true
    ).

rehash(Table, Key-Value) :-
    bucket(Table, Key, Position, Entries),
    set_bucket(Table, Position, [Key-Value|Entries]).

%!  ht_put_new(+Table, +Key, ?Value) is semidet.
%
%   Adds an entry and never overwrites one: it succeeds only for a Key that has no value yet.

ht_put_new(Table, Key, Value) :-
    \+ ht_get(Table, Key, _),
    ht_put(Table, Key, Value).

%!  ht_update(+Table, +Key, ?Old, ?New) is semidet.
%
%   Changes the value of Key from Old to New.

ht_update(Table, Key, Old, New) :-
    ht_get(Table, Key, Old),
    ht_put(Table, Key, New).

%!  ht_del(+Table, +Key, ?Value) is semidet.
%
%   Removes Key, which has Value.

ht_del(Table, Key, Value) :-
    bucket(Table, Key, Position, Entries),
    selectchk(Key-Value, Entries, Others),
    set_bucket(Table, Position, Others),
    resize(Table, -1).

%!  ht_keys(+Table, -Keys) is det.
%
%   Keys is the ordered set of the keys of Table.

ht_keys(Table, Keys) :-
    ht_pairs(Table, Pairs),
    pairs_keys(Pairs, Keys).

%!  ht_pairs(?Table, ?Pairs) is det.
%
%   Pairs has each Key-Value of Table, by ascending key. Makes a table if Table is unbound.

ht_pairs(Table, Pairs) :-
    (   var(Table)
    ->  must_be(list(pair), Pairs),
        ht_new(Table),
        pairs_keys_values(Pairs, Keys, Values),
        maplist(ht_put(Table), Keys, Values)
    ;   entries(Table, Entries),
        keysort(Entries, Pairs)
    ).
