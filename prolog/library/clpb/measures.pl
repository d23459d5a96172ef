% What one pass over a diagram tells: what follows from it, its solutions, and its heaviest solution.

:- module(clpb_measures, [consequences/4, solutions/3, heaviest/3]).
:- autoload_only([]).

% A table from each index to its position, counting from 0.
positions(Indexes, Table, Count) :-
    hash_new(Table),
    foldl(note_position(Table), Indexes, 0, Count).

note_position(Table, Index, Position, Next) :-
    hash_put(Table, Index, Position),
    Next is Position + 1.

position(Diagram, Positions, Count, Position) :-
    (   Diagram = node(_, Index, _, _) -> hash_get(Positions, Index, none, Position) ; Position = Count ).

% consequences(+Diagram, +Members, -Values, -Aliases)
%
% Values has Member-Bit for each variable that has one value in every solution. Aliases has Member-Name
% for each that always equals an earlier member. Sets of positions are the bits of integers.
consequences(Diagram, Members, Values, Aliases) :-
    pairs_keys(Members, Indexes),
    positions(Indexes, Positions, Count),
    hash_new(Memo),
    length(Unequal, Count),
    maplist(=(0), Unequal),
    Levels =.. [levels|Unequal],
    Pass = pass(Positions, Count, Memo, Levels),
    possible_from(Diagram, 0, Pass, can(Zero, One, Skipped)),
    Names =.. [names|Members],
    forced(Members, 0, Zero, One, Values),
    Open is Zero /\ One /\ \Skipped,
    equal_pairs(Open, Levels, Names, Aliases).

% can(Zero, One, Skipped): the positions from First on that can be 0, can be 1, and are not on some path.
possible_from(Diagram, First, Pass, Can) :-
    (   Diagram == 0
    ->  Can = can(0, 0, 0)
    ;   possible(Diagram, Pass, at(Position, Below)),
        (   Position =:= First
        ->  Can = Below
        ;   Below = can(Zero0, One0, Skipped0),
            Gap is (1 << Position) - (1 << First),
            Zero is Zero0 \/ Gap, One is One0 \/ Gap, Skipped is Skipped0 \/ Gap,
            Can = can(Zero, One, Skipped)
        )
    ).

% Each level gathers the later positions that can differ from it.
possible(1, pass(_, Count, _, _), at(Count, can(0, 0, 0))).
possible(node(Id, Index, Low, High), Pass, Result) :-
    Pass = pass(Positions, _, Memo, Levels),
    hash_get(Memo, Id, none, Found),
    (   Found \== none
    ->  Result = Found
    ;   hash_get(Positions, Index, none, Position),
        Next is Position + 1,
        possible_from(Low, Next, Pass, can(LowZero, LowOne, LowSkipped)),
        possible_from(High, Next, Pass, can(HighZero, HighOne, HighSkipped)),
        (   Low == 0 -> Zero = HighZero ; Zero is LowZero \/ HighZero \/ 1 << Position ),
        (   High == 0 -> One = LowOne ; One is LowOne \/ HighOne \/ 1 << Position ),
        Skipped is LowSkipped \/ HighSkipped,
        arg(Next, Levels, Unequal0),
        Unequal is Unequal0 \/ LowOne \/ HighZero,
        (   Unequal =:= Unequal0 -> true ; setarg(Next, Levels, Unequal) ),
        Result = at(Position, can(Zero, One, Skipped)),
        hash_put(Memo, Id, Result)
    ).

forced([], _, _, _, []).
forced([Member|Members], Position, Zero, One, Values) :-
    (   getbit(Zero, Position) =:= 0
    ->  Values = [Member-1|Rest]
    ;   getbit(One, Position) =:= 0
    ->  Values = [Member-0|Rest]
    ;   Values = Rest
    ),
    Next is Position + 1,
    forced(Members, Next, Zero, One, Rest).

equal_pairs(Open, Levels, Names, Aliases) :-
    (   Open =:= 0
    ->  Aliases = []
    ;   Number is lsb(Open) + 1,
        Later is Open /\ (Open - 1),
        arg(Number, Levels, Unequal),
        Equal is Later /\ \Unequal,
        arg(Number, Names, First),
        aliases(Equal, Names, First, Aliases, Rest),
        Left is Later /\ Unequal,
        equal_pairs(Left, Levels, Names, Rest)
    ).

% Of a variable and a parameter, the variable gives way.
aliases(Equal, Names, First, Aliases, Tail) :-
    (   Equal =:= 0
    ->  Aliases = Tail
    ;   Number is lsb(Equal) + 1,
        arg(Number, Names, Other),
        (   Other = _-Name, atom(Name) -> Kept = Other, Gone = First ; Kept = First, Gone = Other ),
        Kept = _-KeptName,
        Aliases = [Gone-KeptName|Rest],
        Later is Equal /\ (Equal - 1),
        aliases(Later, Names, Kept, Rest, Tail)
    ).

% solutions(+Diagram, +Indexes, -Count). The diagram has no other indexes.
solutions(Diagram, Indexes, Count) :-
    positions(Indexes, Positions, Length),
    hash_new(Memo),
    solutions_from(Diagram, 0, pass(Positions, Length, Memo), Count).

solutions_from(Diagram, First, Pass, Count) :-
    Pass = pass(Positions, Length, Memo),
    position(Diagram, Positions, Length, Position),
    (   Diagram = node(Id, _, Low, High)
    ->  hash_get(Memo, Id, none, Found),
        (   Found \== none
        ->  Own = Found
        ;   Next is Position + 1,
            solutions_from(Low, Next, Pass, IfZero),
            solutions_from(High, Next, Pass, IfOne),
            Own is IfZero + IfOne,
            hash_put(Memo, Id, Own)
        )
    ;   Own = Diagram
    ),
    Count is Own << (Position - First).

% heaviest(+Diagram, +Weights, -Weight). Weights are Index-Weight.
%
% It is the sum of the positive weights, less the least that any path must give up.
heaviest(Diagram, Weights, Weight) :-
    hash_new(Table),
    foldl(note_weight(Table), Weights, 0, Ideal),
    hash_new(Memo),
    least_loss(Diagram, Table, Memo, Loss),
    Weight is Ideal - Loss.

note_weight(Table, Index-Weight, Sum0, Sum) :-
    hash_put(Table, Index, Weight),
    Sum is Sum0 + max(Weight, 0).

least_loss(1, _, _, 0).
least_loss(node(Id, Index, Low, High), Weights, Memo, Loss) :-
    hash_get(Memo, Id, none, Found),
    (   Found \== none
    ->  Loss = Found
    ;   hash_get(Weights, Index, 0, Weight),
        (   Low == 0 -> true ; least_loss(Low, Weights, Memo, Below0), IfZero is Below0 + max(Weight, 0) ),
        (   High == 0 -> true ; least_loss(High, Weights, Memo, Below1), IfOne is Below1 - min(Weight, 0) ),
        (   var(IfZero) -> Loss = IfOne ; var(IfOne) -> Loss = IfZero ; Loss is min(IfZero, IfOne) ),
        hash_put(Memo, Id, Loss)
    ).
