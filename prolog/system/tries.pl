% Tables from terms to values that survive backtracking. Keys that are variants count as equal.

:- module('$tries',
          [ trie_new/1, trie_destroy/1, is_trie/1, current_trie/1, trie_insert/2, trie_insert/3,
            trie_update/3, trie_lookup/3, trie_delete/3, trie_gen/2, trie_gen/3, trie_property/2,
            trie_insert/4, trie_term/2, trie_gen_compiled/2, trie_gen_compiled/3
          ]).

% entry(Hash, Id, Key, Value), where Hash covers Id and Key
:- dynamic trie/1.
:- dynamic entry/4 as incremental.

%!  trie_new(-Trie) is det.
%
%   Trie is a new, empty table. It lasts until trie_destroy/1.

trie_new('$trie'(Id)) :-
    flag('$trie', Id, Id + 1),
    assertz(trie(Id)).

%!  trie_destroy(+Trie) is det.
%
%   Frees Trie.

trie_destroy(Trie) :-
    trie_id(Trie, Id),
    retractall(entry(_, Id, _, _)),
    retractall(trie(Id)).

%!  is_trie(@Term) is semidet.
%
%   Term is a table that has not been destroyed.

is_trie(Term) :-
    ground(Term),
    current_trie(Term).

%!  current_trie(?Trie) is nondet.
%
%   Trie is a table that has not been destroyed.

current_trie('$trie'(Id)) :-
    trie(Id).

trie_id(Trie, Id) :-
    (   nonvar(Trie), Trie = '$trie'(Id), integer(Id), trie(Id)
    ->  true
    ;   must_be(nonvar, Trie),
        type_error(trie, Trie)
    ).

place(Trie, Key, Id, Hash) :-
    trie_id(Trie, Id),
    variant_hash(Id-Key, Hash).

stored(Hash, Id, Key, Value) :-
    entry(Hash, Owner, Known, Value),
    Owner == Id,
    Known =@= Key,
    !.

stored(Hash, Id, Key, Value, Reference) :-
    clause(entry(Hash, Owner, Known, Value), true, Reference),
    Owner == Id,
    Known =@= Key,
    !.

%!  trie_insert(+Trie, +Key) is semidet.
%!  trie_insert(+Trie, +Key, +Value) is semidet.
%
%   Adds Key with Value. Fails if Trie has just that already.
%
%   @error permission_error(modify, trie_key, Key) if Key has another value.

trie_insert(Trie, Key) :-
    trie_insert(Trie, Key, trie_used).

trie_insert(Trie, Key, Value) :-
    place(Trie, Key, Id, Hash),
    (   stored(Hash, Id, Key, Old)
    ->  Old \=@= Value,
        permission_error(modify, trie_key, Key)
    ;   assertz(entry(Hash, Id, Key, Value))
    ).

%!  trie_insert(+Trie, +Key, +Value, -Handle) is semidet.
%!  trie_term(+Handle, -Key) is det.
%
%   As trie_insert/3, and Handle stands for Key.

trie_insert(Trie, Key, Value, Handle) :-
    trie_insert(Trie, Key, Value),
    copy_term(Key, Copy),
    Handle = '$trie_key'(Copy).

trie_term(Handle, Key) :-
    must_be(nonvar, Handle),
    (   Handle = '$trie_key'(Stored)
    ->  copy_term(Stored, Key)
    ;   type_error(trie_node, Handle)
    ).

%!  trie_update(+Trie, +Key, +Value) is det.
%
%   Sets Key to Value.

trie_update(Trie, Key, Value) :-
    place(Trie, Key, Id, Hash),
    forall(stored(Hash, Id, Key, _, Reference), erase(Reference)),
    assertz(entry(Hash, Id, Key, Value)).

%!  trie_lookup(+Trie, +Key, -Value) is semidet.
%
%   Key has Value in Trie.

trie_lookup(Trie, Key, Value) :-
    place(Trie, Key, Id, Hash),
    stored(Hash, Id, Key, Value).

%!  trie_delete(+Trie, +Key, ?Value) is semidet.
%
%   Removes Key, which has Value.

trie_delete(Trie, Key, Value) :-
    place(Trie, Key, Id, Hash),
    stored(Hash, Id, Key, Value, Reference),
    erase(Reference).

%!  trie_gen(+Trie, ?Key) is nondet.
%!  trie_gen(+Trie, ?Key, ?Value) is nondet.
%
%   Key unifies with a key of Trie that has Value.

trie_gen(Trie, Key) :-
    trie_gen(Trie, Key, _).

trie_gen(Trie, Key, Value) :-
    trie_id(Trie, Id),
    entry(_, Id, Key, Value).

%!  trie_gen_compiled(+Trie, ?Key) is nondet.
%!  trie_gen_compiled(+Trie, ?Key, ?Value) is nondet.
%
%   The same as trie_gen/2,3.

trie_gen_compiled(Trie, Key) :- trie_gen(Trie, Key).
trie_gen_compiled(Trie, Key, Value) :- trie_gen(Trie, Key, Value).

%!  trie_property(?Trie, ?Property) is nondet.
%
%   Property is value_count(Count), the number of keys. Others are not supported.

trie_property(Trie, Property) :-
    (   Property = value_count(Count)
    ->  true
    ;   throw(error(domain_error(trie_property, Property),
                    context(_, 'properties other than value_count/1 are not supported')))
    ),
    current_trie(Trie),
    aggregate_all(count, trie_gen(Trie, _), Count).
