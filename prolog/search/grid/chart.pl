/*  Marks where jump point search must stop, on the whole map at once.

    A set of cells is an integer with bit Y * Stride + X for the cell X-Y. Each row ends in one
    blocked cell, so that no move leads round to the next row. Shifting a set moves all its cells,
    so every operation here works on a word of cells at a time.

    A chart is chart(Stride, Size, Free, Regions, Ways). Ways has a term for each direction:

        way(Step, Cost, Along, Until, Kind, Onward, Turns)

    A jump adds Step to a cell of the set Along until it reaches one of the set Until. From there the
    search jumps on in the directions Onward, and in those of each turn(Cells, Directions) that has
    the cell. Kind is `stop` if that waits for the cell's turn in the queue, and `pass` if it need not.
*/

:- module(grid_chart, [chart/5, same_region/3, move_costs/2]).
:- autoload_only([]).

direction(0, -1, 1).  direction(1, 0, 2).  direction(0, 1, 3).   direction(-1, 0, 4).
direction(1, -1, 5).  direction(1, 1, 6).  direction(-1, 1, 7).  direction(-1, -1, 8).

% A search on a map adds whole numbers, which is faster and makes equal paths tie exactly.
% This fraction is the root of 2 to twelve digits.
move_costs(470832, 665857).

chart(Corners, Stride, Size, Free, chart(Stride, Size, Free, Regions, Ways)) :-
    (   Corners == avoid
    ->  bitset_regions(Free, [Stride], Regions)
    ;   Before is Stride - 1,
        After is Stride + 1,
        bitset_regions(Free, [Before, Stride, After], Regions)
    ),
    Area = area(Corners, Stride, Free),
    findall(Way, straight(Area, Way), [North, East, South, West]),
    findall(Way, diagonal(Area, ways(North, East, South, West), Way), Diagonals),
    Ways =.. [ways, North, East, South, West|Diagonals].

same_region([], _, _).
same_region([Digit|Digits], One, Other) :-
    (   bitset_has(Digit, One)
    ->  bitset_has(Digit, Other)
    ;   \+ bitset_has(Digit, Other)
    ),
    same_region(Digits, One, Other).

% A straight jump stops where a barrier forces a turn. One that would end at a wall never starts.
straight(Area, way(Step, Cost, Along, Until, stop, [Ahead], [Left, Right])) :-
    direction(DX, DY, Ahead),
    DX * DY =:= 0,
    Area = area(_, Stride, Free),
    Step is DY * Stride + DX,
    move_costs(Cost, _),
    BackX is -DX,
    BackY is -DY,
    straight_turn(Area, DX, DY, DY, BackX, Left),
    straight_turn(Area, DX, DY, BackY, DX, Right),
    either_turn(Left, Right, Until),
    before(Until, Step, Adjacent),
    Near is Free /\ Adjacent,
    spread_back(Near, Free, Step, Along).

% Without cutting, one turns just after a barrier at the side. With it, one turns beside it.
straight_turn(Area, DX, DY, SideX, SideY, turn(Cells, Directions)) :-
    SlantX is DX + SideX,
    SlantY is DY + SideY,
    once(direction(SlantX, SlantY, Slant)),
    (   Area = area(avoid, _, _)
    ->  once(direction(SideX, SideY, Side)),
        Directions = [Side, Slant],
        opening(Area, SideX, SideY, SideX - DX, SideY - DY, Cells)
    ;   Directions = [Slant],
        opening(Area, SlantX, SlantY, SideX, SideY, Cells)
    ).

% A diagonal jump stops where a straight one would find something, or where a turn is forced.
diagonal(Area, Straight, way(Step, Cost, Along, Until, Kind, [Across, Upright, Ahead], Turns)) :-
    direction(DX, DY, Ahead),
    DX * DY =\= 0,
    Area = area(Corners, Stride, Free),
    Step is DY * Stride + DX,
    move_costs(_, Cost),
    once(direction(DX, 0, Across)),
    once(direction(0, DY, Upright)),
    arg(Across, Straight, way(_, _, SeesAcross, _, _, _, _)),
    arg(Upright, Straight, way(_, _, SeesUpright, _, _, _, _)),
    free_at(Area, DX, DY, Enters),
    (   Corners == avoid
    ->  free_at(Area, DX, 0, OneCorner),
        free_at(Area, 0, DY, OtherCorner),
        Along is Free /\ Enters /\ OneCorner /\ OtherCorner,
        Until is SeesAcross \/ SeesUpright,
        Kind = pass,
        Turns = []
    ;   Along is Free /\ Enters,
        diagonal_turn(Area, -DX, DY, -DX, 0, Left),
        diagonal_turn(Area, DX, -DY, 0, -DY, Right),
        either_turn(Left, Right, Forced),
        Until is SeesAcross \/ SeesUpright \/ Forced,
        Kind = stop,
        Turns = [Left, Right]
    ).

diagonal_turn(Area, SlantX, SlantY, BarrierX, BarrierY, turn(Cells, [Slant])) :-
    DX is SlantX,
    DY is SlantY,
    once(direction(DX, DY, Slant)),
    opening(Area, DX, DY, BarrierX, BarrierY, Cells).

either_turn(turn(Left, _), turn(Right, _), Cells) :-
    Cells is Left \/ Right.

% The free cells that have a free cell at one offset and a barrier at another.
opening(Area, FreeX, FreeY, BarrierX, BarrierY, Cells) :-
    Area = area(_, _, Free),
    free_at(Area, FreeX, FreeY, Open),
    free_at(Area, BarrierX, BarrierY, Unbarred),
    Both is Free /\ Open,
    Cells is Both xor (Both /\ Unbarred).

free_at(area(_, Stride, Free), DX, DY, Cells) :-
    Step is DY * Stride + DX,
    before(Free, Step, Cells).

% The cells from which Step leads into Set.
before(Set, Step, Cells) :-
    (   Step >= 0
    ->  Cells is Set >> Step
    ;   Cells is Set << -Step
    ).

% Adds the cells from which steps through Clear lead into Set0. Each round doubles the step, and
% keeps in Clear the cells from which so long a step meets no barrier.
spread_back(Set0, Clear, Step, Set) :-
    before(Set0, Step, Earlier),
    Set1 is Set0 \/ (Earlier /\ Clear),
    (   Set1 == Set0
    ->  Set = Set0
    ;   before(Clear, Step, ClearAhead),
        Clearer is Clear /\ ClearAhead,
        Double is 2 * Step,
        spread_back(Set1, Clearer, Double, Set)
    ).
