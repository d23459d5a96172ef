% The store of library(chr), as the compiled rules use it. Backtracking undoes every change.
%
% An entry is s(Id, State, Kind, Constraint, History, Indexed). State is alive, removed or shown, Kind
% names the constraint's symbol, and Indexed has a bit for each index that holds the entry.
%
% Each file has a store(Shared, Symbol, ...), where a symbol is symbol(Bucket, Indexes). A bucket is
% bucket(Entries, Alive, Removed), newest first; removed entries are dropped once they are the most. An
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

new_symbol(symbol(_, Lookups), symbol(bucket([], 0, 0), Indexes)) :-
    foldl(new_index, Lookups, Indexes, 1, _).

new_index(Positions, index(Positions, Bit, Table, 0), Bit, Next) :-
    hash_new(Table),
    Next is 2 * Bit.

% insert(+Store, +Number, +Kind, +Constraint, +Open, -Entry, -Id)
%
% Open has the arguments that may hold variables.
insert(Store, Number, Kind, Constraint, Open, Entry, Id) :-
    arg(1, Store, Shared),
    Shared = shared(_, Last),
    Id is Last + 1,
    nb_setarg(2, Shared, Id),
    Entry = s(Id, alive, Kind, Constraint, [], 0),
    arg(Number, Store, symbol(All, Indexes)),
    push(All, Entry),
    (   Open == []
    ->  Variables = []
    ;   term_variables(Open, Variables),
        attach_all(Variables, Entry)
    ),
    index(Indexes, Variables, All, Entry, Constraint, 0).

push(Bucket, Entry) :-
    Bucket = bucket(Entries, Alive, _),
    More is Alive + 1,
    setarg(1, Bucket, [Entry|Entries]),
    setarg(2, Bucket, More).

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
    (   Bucket \== none
    ->  push(Bucket, Entry)
    ;   arg(2, All, Alive),
        Keys > 4 * Alive + 64
    ->  rebuild(Index, All),
        add_key(Index, Key, All, Entry)
    ;   hash_put(Table, Key, bucket([Entry], 1, 0)),
        More is Keys + 1,
        setarg(4, Index, More)
    ).

% A table keeps its keys, so one that is mostly of empty buckets is made anew.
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

remove(Store, Number, Entry) :-
    setarg(2, Entry, removed),
    arg(Number, Store, symbol(All, Indexes)),
    note_removal(All),
    Entry = s(_, _, _, Constraint, _, Indexed),
    unindex(Indexes, Constraint, Indexed).

unindex([], _, _).
unindex([index(Positions, Bit, Table, _)|Indexes], Constraint, Indexed) :-
    (   Indexed /\ Bit =\= 0,
        key(Positions, Constraint, Key),
        hash_get(Table, Key, none, Bucket),
        Bucket \== none
    ->  note_removal(Bucket)
    ;   true
    ),
    unindex(Indexes, Constraint, Indexed).

note_removal(Bucket) :-
    Bucket = bucket(Entries, Alive, Removed),
    Fewer is Alive - 1,
    setarg(2, Bucket, Fewer),
    (   Entries = [s(_, removed, _, _, _, _)|Rest],
        Removed =< Fewer
    ->  setarg(1, Bucket, Rest)
    ;   Removed < Fewer
    ->  More is Removed + 1,
        setarg(3, Bucket, More)
    ;   alive(Entries, Kept),
        setarg(1, Bucket, Kept),
        setarg(3, Bucket, 0)
    ).

alive([], []).
alive([Entry|Entries], Alive) :-
    (   Entry = s(_, alive, _, _, _, _) -> Alive = [Entry|Rest] ; Alive = Rest ),
    alive(Entries, Rest).

% The entries that may have this key, newest first.
with_ground_key(Store, Number, Which, Key, Entries) :-
    arg(Number, Store, symbol(_, Indexes)),
    table_at(Indexes, Which, Table),
    hash_get(Table, Key, none, Bucket),
    (   Bucket = bucket(Found, _, _) -> Entries = Found ; Entries = [] ).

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
    (   Alive == []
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

% For the option check_guard_bindings.
are_unbound(Variables) :-
    term_variables(Variables, Still),
    Still == Variables.

stored(Module, Constraint) :-
    program(Key, Module, Symbols),
    nb_current(Key, Store),
    (   callable(Constraint) -> functor(Constraint, Name, Arity) ; true ),
    nth1(Position, Symbols, symbol(Name/Arity, _)),
    Number is Position + 1,
    arg(Number, Store, symbol(bucket(Entries, _, _), _)),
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

goals_of_symbol(symbol(bucket(Entries, _, _), _)) -->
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
