% Binary decision diagrams, after Bryant, "Graph-Based Algorithms for Boolean Function Manipulation".
%
% A diagram is 0, 1 or node(Id, Index, Low, High), with smaller indexes nearer the root. A table keeps
% equal nodes the same. It is dropped when it has grown, which starts a new generation; a diagram of an
% older one is still right, and is entered in the table again when it is next used.

:- module(clpb_diagrams,
          [ manager/1, generation/2, is_latest/2, current/4, new_index/2, parameter_index/3,
            parameter_at/3, node/5, combine/5, restricted/4, for_some/4, for_all/4, rename/4
          ]).
:- autoload_only([]).

most_nodes(500_000).

% manager(Table, Generation, Counts, Parameters). counts(LastId, LastIndex) outlives backtracking.
manager(Manager) :-
    (   nb_current('$clpb', Found)
    ->  Found = manager(_, Generation, Counts, Parameters),
        most_nodes(Most),
        (   arg(1, Counts, Last), Last - Generation > Most
        ->  new_manager(Counts, Parameters, Manager)
        ;   Manager = Found
        )
    ;   (   nb_current('$clpb_counts', _) -> true ; nb_setval('$clpb_counts', counts(1, 0)) ),
        nb_getval('$clpb_counts', Counts),
        hash_new(Parameters),
        new_manager(Counts, Parameters, Manager)
    ).

new_manager(Counts, Parameters, Manager) :-
    hash_new(Table),
    new_id(Counts, Generation),
    Manager = manager(Table, Generation, Counts, Parameters),
    b_setval('$clpb', Manager).

new_id(Counts, Id) :-
    arg(1, Counts, Last),
    Id is Last + 1,
    nb_setarg(1, Counts, Id).

% Each engine and thread counts for itself, so a generation says whose it is.
generation(manager(_, Number, Counts, _), generation(Number, Counts)).

new_index(manager(_, _, Counts, _), Index) :-
    arg(2, Counts, Last),
    Index is Last + 1,
    nb_setarg(2, Counts, Index).

parameter_index(Manager, Name, Index) :-
    arg(4, Manager, Parameters),
    hash_get(Parameters, Name, none, Found),
    (   Found == none
    ->  new_index(Manager, New),
        hash_put(Parameters, Name, New),
        hash_put(Parameters, New, named(Name)),
        Index = New
    ;   Index = Found
    ).

parameter_at(Manager, Index, Name) :-
    arg(4, Manager, Parameters),
    hash_get(Parameters, Index, none, named(Name)).

node(Manager, Index, Low, High, Node) :-
    (   Low = node(L, _, _, _) -> true ; L = Low ),
    (   High = node(H, _, _, _) -> true ; H = High ),
    (   L =:= H
    ->  Node = Low
    ;   Manager = manager(Table, _, Counts, _),
        (   L \/ H < 1 << 22, Index < 1 << 15
        ->  Key is (L << 22 + H) << 15 + Index
        ;   Key = key(Index, L, H)
        ),
        hash_get(Table, Key, none, Found),
        (   Found == none
        ->  new_id(Counts, Id),
            Node = node(Id, Index, Low, High),
            hash_put(Table, Key, Node)
        ;   Node = Found
        )
    ).

is_latest(manager(_, Latest, Counts, _), generation(Number, Theirs)) :-
    Number == Latest,
    same_term(Theirs, Counts).

current(Manager, Generation, Stored, Diagram) :-
    (   is_latest(Manager, Generation)
    ->  Diagram = Stored
    ;   % New indexes must come after those that a copy has brought along.
        Generation = generation(_, counts(_, Brought)),
        arg(3, Manager, Counts),
        arg(2, Counts, Own),
        Last is max(Brought, Own),
        nb_setarg(2, Counts, Last),
        hash_new(Memo),
        mapped(Stored, enter, [], Manager, Memo, Diagram)
    ).

% combine(+Manager, +Operator, +A, +B, -Diagram), for and, or and xor.
combine(Manager, Operator, A, B, Diagram) :-
    (   at_once(Operator, A, B, Known)
    ->  Diagram = Known
    ;   hash_new(Memo),
        combined(Operator, A, B, Manager, Memo, Result),
        Diagram = Result
    ).

at_once(and, A, B, Diagram) :-
    (   A == 0 -> Diagram = 0 ; B == 0 -> Diagram = 0 ; A == 1 -> Diagram = B ; B == 1 -> Diagram = A ).
at_once(or, A, B, Diagram) :-
    (   A == 1 -> Diagram = 1 ; B == 1 -> Diagram = 1 ; A == 0 -> Diagram = B ; B == 0 -> Diagram = A ).
at_once(xor, A, B, Diagram) :-
    (   A == 0 -> Diagram = B ; B == 0 -> Diagram = A ; A == 1, B == 1 -> Diagram = 0 ).

combined(Operator, A, B, Manager, Memo, Diagram) :-
    (   ( integer(A) -> true ; integer(B) ),
        at_once(Operator, A, B, Known)
    ->  Diagram = Known
    ;   opened(A, IdA, I, LowA, HighA),
        opened(B, IdB, J, LowB, HighB),
        (   IdA =:= IdB
        ->  ( Operator == xor -> Diagram = 0 ; Diagram = A )
        ;   (   IdB < 1 << 29 -> Key is IdA << 29 + IdB ; Key = IdA-IdB ),
            hash_get(Memo, Key, none, Found),
            (   Found \== none
            ->  Diagram = Found
            ;   (   I < J
                ->  Index = I, A0 = LowA, A1 = HighA, B0 = B, B1 = B
                ;   I > J
                ->  Index = J, A0 = A, A1 = A, B0 = LowB, B1 = HighB
                ;   Index = I, A0 = LowA, A1 = HighA, B0 = LowB, B1 = HighB
                ),
                combined(Operator, A0, B0, Manager, Memo, Low),
                combined(Operator, A1, B1, Manager, Memo, High),
                node(Manager, Index, Low, High, Diagram),
                hash_put(Memo, Key, Diagram)
            )
        )
    ).

% A leaf lies below every variable.
opened(node(Id, Index, Low, High), Id, Index, Low, High).
opened(1, 1, 0x7ffffffffffffff, 1, 1).

% restricted(+Manager, +Values, +Diagram, -Restricted). Values are Index-Bit, in order.
restricted(Manager, Values, Diagram, Restricted) :-
    transformed(Manager, restrict, Values, Diagram, Restricted).

for_some(Manager, Indexes, Diagram, Quantified) :-
    quantified(Manager, or, Indexes, Diagram, Quantified).

for_all(Manager, Indexes, Diagram, Quantified) :-
    quantified(Manager, and, Indexes, Diagram, Quantified).

quantified(Manager, Operator, Indexes, Diagram, Quantified) :-
    findall(Index-Operator, member(Index, Indexes), Unsorted),
    sort(Unsorted, Changes),
    transformed(Manager, quantify, Changes, Diagram, Quantified).

transformed(Manager, How, Changes, Diagram, Transformed) :-
    hash_new(Memo),
    mapped(Diagram, How, Changes, Manager, Memo, Result),
    Transformed = Result.

mapped(Diagram, How, Changes, Manager, Memo, Mapped) :-
    (   Diagram = node(Id, Index, Low, High),
        from_index(Changes, Index, Ahead),
        ( Ahead \== [] -> true ; How == enter )
    ->  hash_get(Memo, Id, none, Found),
        (   Found \== none
        ->  Mapped = Found
        ;   (   Ahead = [Index-Bit|Later], How == restrict
            ->  ( Bit == 0 -> Child = Low ; Child = High ),
                mapped(Child, How, Later, Manager, Memo, Mapped)
            ;   mapped(Low, How, Ahead, Manager, Memo, NewLow),
                mapped(High, How, Ahead, Manager, Memo, NewHigh),
                (   Ahead = [Index-Operator|_]
                ->  combine(Manager, Operator, NewLow, NewHigh, Mapped)
                ;   node(Manager, Index, NewLow, NewHigh, Mapped)
                )
            ),
            hash_put(Memo, Id, Mapped)
        )
    ;   Mapped = Diagram
    ).

from_index([], _, []).
from_index([Change|Changes], Index, Ahead) :-
    (   Change = Other-_, Other < Index -> from_index(Changes, Index, Ahead) ; Ahead = [Change|Changes] ).

% rename(+Manager, +Old-New, +Diagram, -Renamed). The diagram may have New already.
rename(Manager, Old-New, Diagram, Renamed) :-
    (   Old == New
    ->  Renamed = Diagram
    ;   restricted(Manager, [Old-0], Diagram, IfZero),
        restricted(Manager, [Old-1], Diagram, IfOne),
        node(Manager, New, 1, 0, IsZero),
        node(Manager, New, 0, 1, IsOne),
        combine(Manager, and, IsZero, IfZero, Zero),
        combine(Manager, and, IsOne, IfOne, One),
        combine(Manager, or, Zero, One, Renamed)
    ).
