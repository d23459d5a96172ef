% The store of library(chr), as the compiled rules use it. Backtracking undoes every change.
%
% An entry is s(Id, State, Kind, Constraint, History, Indexed). State is alive, removed or shown, Kind
% names the constraint's symbol, and Indexed has a bit for each index that holds the entry.
%
% Each file has a store(Shared, Symbol, ...), where a symbol is symbol(Bucket, Indexes). A bucket is
% bucket(Entries, Room), newest first; removed entries are dropped after Room more removals. An
% index is index(Positions, Bit, Table, Keys), whose table has a bucket for each ground key. An entry
% whose key is not ground is found through the attribute of one of its variables.

:- module(chr_store, [stored/2, set_tracing/1]).
:- autoload_only([]).

% program(Key, Module, Symbols) has symbol(Name/Arity, IndexPositions) for each constraint of a file.
% woken(Kind, Entry) tries the rules on an entry again.
:- multifile program/3, woken/2.

store(Key, Store) :-
    (   nb_current(Key, Found)
    ->  Store = Found
    ;   program(Key, _, Symbols),
        shared(Shared),
        maplist(new_symbol, Symbols, Parts),
        Store =.. [store, Shared|Parts],
        b_setval(Key, Store)
    ).

% shared(IsTracing, LastId) outlives backtracking.
shared(Shared) :-
    (   nb_current('$chr', Shared)
    ->  true
    ;   nb_setval('$chr', shared(false, 0)),
        nb_getval('$chr', Shared)
    ).

set_tracing(IsOn) :-
    shared(Shared),
    nb_setarg(1, Shared, IsOn).

new_symbol(symbol(_, Lookups), symbol(bucket([], 0), Indexes)) :-
    foldl(new_index, Lookups, Indexes, 1, _).

new_index(Positions, index(Positions, Bit, Table, 0), Bit, Next) :-
    hash_new(Table),
    Next is 2 * Bit.

new_id(Store, Id) :-
    arg(1, Store, Shared),
    Shared = shared(_, Last),
    Id is Last + 1,
    nb_setarg(2, Shared, Id).

% Puts an entry in the indexes that lack it and whose key is ground by now.
index([], _, _, Entry, _, Indexed) :-
    (   Indexed =:= 0 -> true ; setarg(6, Entry, Indexed) ).
index([Index|Indexes], Variables, All, Entry, Constraint, Indexed) :-
    Index = index(Positions, Bit, _, _),
    key(Positions, Constraint, Key),
    (   Indexed /\ Bit =:= 0,
        ( Variables == [] -> true ; ground(Key) )
    ->  add_key(Index, Key, All, Entry),
        More is Indexed \/ Bit
    ;   More = Indexed
    ),
    index(Indexes, Variables, All, Entry, Constraint, More).

% The compiler writes the same terms.
key([Position|Positions], Constraint, Key) :-
    arg(Position, Constraint, Argument),
    (   Positions == []
    ->  Key = Argument
    ;   Key = [Argument|Rest],
        key(Positions, Constraint, Rest)
    ).

add_key(Index, Key, All, Entry) :-
    Index = index(_, _, Table, Keys),
    hash_get(Table, Key, none, Bucket),
    (   Bucket = bucket(Entries, _)
    ->  setarg(1, Bucket, [Entry|Entries])
    ;   Keys >= 64,
        Keys /\ (Keys - 1) =:= 0,
        All = bucket(Entries, _),
        length(Entries, Count),
        Keys > 2 * Count
    ->  rebuild(Index, All),
        add_key(Index, Key, All, Entry)
    ;   hash_put(Table, Key, bucket([Entry], 0)),
        More is Keys + 1,
        setarg(4, Index, More)
    ).

% A table keeps its keys, so one that is mostly of empty buckets is made anew. That is looked
% into whenever it has doubled.
rebuild(Index, All) :-
    Index = index(Positions, Bit, _, _),
    hash_new(Table),
    setarg(3, Index, Table),
    setarg(4, Index, 0),
    arg(1, All, Entries),
    reverse(Entries, Oldest),
    maplist(index_again(Index, Positions, Bit, All), Oldest).

index_again(Index, Positions, Bit, All, Entry) :-
    (   Entry = s(_, alive, _, Constraint, _, Indexed),
        Indexed /\ Bit =\= 0
    ->  key(Positions, Constraint, Key),
        add_key(Index, Key, All, Entry)
    ;   true
    ).

unindex([], _, _).
unindex([Index|Indexes], Constraint, Indexed) :-
    Index = index(Positions, Bit, _, _),
    (   Indexed /\ Bit =\= 0 -> key(Positions, Constraint, Key), remove_key(Index, Key) ; true ),
    unindex(Indexes, Constraint, Indexed).

remove_key(index(_, _, Table, _), Key) :-
    hash_get(Table, Key, none, Bucket),
    (   Bucket == none -> true ; note_removal(Bucket) ).

note_removal(Bucket) :-
    Bucket = bucket(Entries, Room),
    (   Entries = [s(_, removed, _, _, _, _)|Rest]
    ->  setarg(1, Bucket, Rest),
        (   Room > 0 -> Less is Room - 1, setarg(2, Bucket, Less) ; true )
    ;   Room > 0
    ->  Less is Room - 1,
        setarg(2, Bucket, Less)
    ;   alive(Entries, Kept),
        length(Kept, Count),
        Half is Count // 2,
        setarg(1, Bucket, Kept),
        setarg(2, Bucket, Half)
    ).

alive([], []).
alive([Entry|Entries], Alive) :-
    (   Entry = s(_, alive, _, _, _, _) -> Alive = [Entry|Rest] ; Alive = Rest ),
    alive(Entries, Rest).

% The entries that may have this key, newest first.
with_ground_key(Store, Number, Which, Key, Entries) :-
    arg(Number, Store, Symbol),
    Symbol = symbol(_, Indexes),
    table_at(Indexes, Which, Table),
    hash_get(Table, Key, none, Bucket),
    (   Bucket = bucket(Found, _) -> Entries = Found ; Entries = [] ).

table_at([Index|Indexes], Which, Table) :-
    (   Which =:= 1
    ->  arg(3, Index, Table)
    ;   Earlier is Which - 1,
        table_at(Indexes, Earlier, Table)
    ).

with_key(Store, Number, Which, Key, Entries) :-
    (   var(Key)
    ->  of_variable(Key, Entries)
    ;   atomic(Key)
    ->  with_ground_key(Store, Number, Which, Key, Entries)
    ;   Key = [First|_],
        var(First)
    ->  of_variable(First, Entries)
    ;   ground(Key)
    ->  with_ground_key(Store, Number, Which, Key, Entries)
    ;   term_variables(Key, [Variable|_]),
        of_variable(Variable, Entries)
    ).

% The attribute is entries(Entries, Room). It is tidied when there is no room left.
of_variable(Variable, Entries) :-
    (   get_attr(Variable, chr_store, entries(Found, _)) -> Entries = Found ; Entries = [] ).

attach_all([], _).
attach_all([Variable|Variables], Entry) :-
    (   get_attr(Variable, chr_store, Attribute)
    ->  Attribute = entries(Entries, Room),
        (   Room > 0
        ->  Less is Room - 1,
            setarg(1, Attribute, [Entry|Entries]),
            setarg(2, Attribute, Less)
        ;   alive(Entries, Alive),
            set_entries(Variable, [Entry|Alive])
        )
    ;   put_attr(Variable, chr_store, entries([Entry], 8))
    ),
    attach_all(Variables, Entry).

set_entries(Variable, Entries) :-
    length(Entries, Count),
    Room is 8 + Count // 2,
    put_attr(Variable, chr_store, entries(Entries, Room)).

join(Variable, Entries, Joined) :-
    of_variable(Variable, Others),
    alive(Others, Alive),
    append(Entries, Alive, Both),
    sort(1, @>, Both, Joined),
    set_entries(Variable, Joined).

attr_unify_hook(entries(Entries, _), Value) :-
    alive(Entries, Alive),
    (   ( Alive == [] ; is_bound_by_guard )
    ->  true
    ;   var(Value)
    ->  join(Value, Alive, Woken),
        wake_oldest_first(Woken, same)
    ;   term_variables(Value, Variables),
        maplist(join_to(Alive), Variables),
        wake_oldest_first(Alive, bound)
    ).

join_to(Entries, Variable) :-
    join(Variable, Entries, _).

% All are put in the indexes before any looks for a partner.
wake_oldest_first(Entries, Change) :-
    reverse(Entries, Oldest),
    (   Change == bound -> maplist(wake(index), Oldest) ; true ),
    maplist(wake(rules), Oldest).

wake(Step, Entry) :-
    (   Entry = s(_, alive, Kind, _, _, _) -> woken(Kind, Step-Entry) ; true ).

index_woken(Store, Number, Entry) :-
    arg(Number, Store, symbol(All, Indexes)),
    Entry = s(_, _, _, Constraint, _, Indexed),
    index(Indexes, [_], All, Entry, Constraint, Indexed).

% Succeeds once for each firing of a propagation rule. An entry's history is a list, or else a table.
is_new_firing(Entry, Firing) :-
    arg(5, Entry, History),
    (   History = table(Table)
    ->  hash_get(Table, Firing, new, new),
        hash_put(Table, Firing, old)
    ;   History = [_, _, _, _, _, _|_]
    ->  hash_new(Table),
        maplist(note_firing(Table), History),
        setarg(5, Entry, table(Table)),
        is_new_firing(Entry, Firing)
    ;   \+ memberchk(Firing, History),
        setarg(5, Entry, [Firing|History])
    ).

note_firing(Table, Firing) :-
    hash_put(Table, Firing, old).

% While a guard runs, '$chr_asked' has the variables that it must not bind.
start_asking(Terms, Asking) :-
    term_variables(Terms, Variables),
    (   Variables == []
    ->  Asking = none
    ;   (   nb_current('$chr_asked', Outer) -> true ; Outer = [] ),
        b_setval('$chr_asked', Variables),
        Asking = Variables-Outer
    ).

stop_asking(none, _).
stop_asking(Variables-Outer, Check) :-
    (   are_unbound(Variables)
    ->  b_setval('$chr_asked', Outer)
    ;   Check == error,
        throw(error(instantiation_error, context(_, 'a guard binds a variable of a head')))
    ).

are_unbound(Variables) :-
    term_variables(Variables, Still),
    Still == Variables.

% Such a binding will be undone, so it must not fire rules.
is_bound_by_guard :-
    nb_current('$chr_asked', Variables),
    \+ are_unbound(Variables).

stored(Module, Constraint) :-
    program(Key, Module, Symbols),
    nb_current(Key, Store),
    (   callable(Constraint) -> functor(Constraint, Name, Arity) ; true ),
    nth1(Position, Symbols, symbol(Name/Arity, _)),
    Number is Position + 1,
    arg(Number, Store, symbol(bucket(Entries, _), _)),
    member(s(_, alive, _, Constraint, _, _), Entries).

% Whoever asks for goals undoes the marks.
attribute_goals(Variable) -->
    { of_variable(Variable, Entries) },
    shown(Entries).

unshown_goals(Goals, Tail) :-
    findall(Key, program(Key, _, _), Keys),
    foldl(goals_of_store, Keys, Goals, Tail).

goals_of_store(Key) -->
    (   { nb_current(Key, Store), Store =.. [_, _|Symbols] }
    ->  foldl(goals_of_symbol, Symbols)
    ;   []
    ).

goals_of_symbol(symbol(bucket(Entries, _), _)) -->
    shown(Entries).

shown([]) --> [].
shown([Entry|Entries]) -->
    (   { Entry = s(_, alive, Kind, Constraint, _, _), woken(Kind, module(Module)) }
    ->  { setarg(2, Entry, shown) },
        [Module:Constraint]
    ;   []
    ),
    shown(Entries).

tell(Event, Subject) :-
    format(user_error, '~NCHR: ~w: ~W~n',
           [Event, Subject, [quoted(true), portray(true), max_depth(10), spacing(next_argument)]]).
