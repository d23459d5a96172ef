/*  Jump point search (Harabor and Grastien, 2011 and 2014) over a chart from grid/chart.

    Of all the cheapest paths it follows only those that take their diagonal moves first. Such a path
    turns nowhere but at the corner of a barrier, so this is A* over the corners alone. It ends at
    the first node from which the target is in sight.

    A search is search(Ways, Costs, Open, Stride, ToX, ToY). Costs has the least known cost of each
    cell, in pages of 128 that are made when first used. A node is
    node(Cell, G, X, Y, Leg, Stop, Parent), where Leg is the straight part of the way that is left.
*/

:- module(grid_jump, ['$grid_jump'/5]).
:- use_module(library(grid/chart)).

'$grid_jump'(Chart, X-Y, ToX-ToY, Path, Cost) :-
    Chart = chart(Stride, Size, Free, _, Ways),
    Pages is Size >> 7 + 1,
    functor(Costs, costs, Pages),
    pq_new(Open),
    Search = search(Ways, Costs, Open, Stride, ToX, ToY),
    Start is Y * Stride + X,
    Target is ToY * Stride + ToX,
    view(Free, Stride, Target, View),
    lower(Costs, Start, 0, true),
    open_node(Start, 0, stop([1, 2, 3, 4, 5, 6, 7, 8], []), none, Search),
    close_nodes(Search, View, Last),
    path_back(Last, ToX, ToY, [ToX-ToY], Path, 0, 0, Cost).

close_nodes(Search, View, Last) :-
    Search = search(_, Costs, Open, _, _, _),
    View = view(Longest, _, _, _, _),
    pq_pop(Open, Node),
    Node = node(Cell, G, X, Y, Leg, stop(Onward, Turns), _),
    PageNumber is Cell >> 7 + 1,
    Slot is Cell /\ 127 + 1,
    arg(PageNumber, Costs, Page),
    arg(Slot, Page, Least),
    (   Least < G
    ->  close_nodes(Search, View, Last)
    ;   Leg < Longest,
        sees_target(Cell, X, Y, Leg, Search, View)
    ->  Last = Node
    ;   jump_each(Onward, Cell, G, Node, Search),
        turn_each(Turns, Cell, G, Node, Search),
        close_nodes(Search, View, Last)
    ).

turn_each([], _, _, _, _).
turn_each([turn(Cells, Directions)|Turns], Cell, G, Node, Search) :-
    (   bitset_has(Cells, Cell)
    ->  jump_each(Directions, Cell, G, Node, Search)
    ;   true
    ),
    turn_each(Turns, Cell, G, Node, Search).

jump_each([], _, _, _, _).
jump_each([Direction|Directions], Cell, G, Node, Search) :-
    jump(Direction, Cell, G, Node, Search),
    jump_each(Directions, Cell, G, Node, Search).

jump(Direction, From, G0, Parent, Search) :-
    Search = search(Ways, Costs, _, _, _, _),
    arg(Direction, Ways, Way),
    Way = way(Step, Cost, Along, Until, Then),
    (   bitset_seek(Along, Until, From, Step, Count)
    ->  Cell is From + Count * Step,
        G is G0 + Count * Cost,
        lower(Costs, Cell, G, IsLower),
        (   IsLower == false
        ->  true
        ;   Then = pass(Left, Right)
        ->  jump(Left, Cell, G, Parent, Search),
            jump(Right, Cell, G, Parent, Search),
            jump(Direction, Cell, G, Parent, Search)
        ;   open_node(Cell, G, Then, Parent, Search)
        )
    ;   true
    ).

lower(Costs, Cell, G, IsLower) :-
    PageNumber is Cell >> 7 + 1,
    Slot is Cell /\ 127 + 1,
    arg(PageNumber, Costs, Page),
    (   var(Page)
    ->  functor(Page, page, 128)
    ;   true
    ),
    arg(Slot, Page, Least),
    (   var(Least)
    ->  Least = G,
        IsLower = true
    ;   G < Least
    ->  setarg(Slot, Page, G),
        IsLower = true
    ;   IsLower = false
    ).

open_node(Cell, G, Stop, Parent, search(_, _, Open, Stride, ToX, ToY)) :-
    Y is Cell // Stride,
    X is Cell - Y * Stride,
    legs(X, Y, ToX, ToY, Diagonal, Leg),
    move_costs(StraightCost, DiagonalCost),
    H is Diagonal * DiagonalCost + Leg * StraightCost,
    F is G + H,
    pq_push(Open, F, H, node(Cell, G, X, Y, Leg, Stop, Parent)).

% How many diagonal and straight moves join two cells.
legs(X, Y, ToX, ToY, Diagonal, Straight) :-
    ( X < ToX -> Across is ToX - X ; Across is X - ToX ),
    ( Y < ToY -> Upright is ToY - Y ; Upright is Y - ToY ),
    (   Across < Upright
    ->  Diagonal = Across,
        Straight is Upright - Across
    ;   Diagonal = Upright,
        Straight is Across - Upright
    ).


% The target is in sight if a clear diagonal leads to one of the four free lines that meet in it.

view(Free, Stride, Target, view(Longest, North, East, South, West)) :-
    Up is -Stride,
    bitset_run(Free, Target, Up, North),
    bitset_run(Free, Target, 1, East),
    bitset_run(Free, Target, Stride, South),
    bitset_run(Free, Target, -1, West),
    Longest is max(max(North, East), max(South, West)).

sees_target(Cell, X, Y, Leg, search(Ways, _, _, _, ToX, ToY), view(_, North, East, South, West)) :-
    (   X < ToX
    ->  Across is ToX - X, Row = West, Rising = 5, Falling = 6
    ;   Across is X - ToX, Row = East, Rising = 8, Falling = 7
    ),
    (   Y < ToY
    ->  Upright is ToY - Y, Column = North, Direction = Falling
    ;   Upright is Y - ToY, Column = South, Direction = Rising
    ),
    (   Across < Upright
    ->  Leg < Column, Diagonal = Across
    ;   Leg < Row, Diagonal = Upright
    ),
    arg(Direction, Ways, Way),
    Way = way(Step, _, Along, _, _),
    bitset_run(Along, Cell, Step, Clear),
    Clear >= Diagonal.


% The path is built from its end. From one node to the next it runs diagonally, then straight.

path_back(none, _, _, Path, Path, Straight, Diagonal, Cost) :-
    Cost is Straight + Diagonal * sqrt(2).
path_back(node(_, _, X0, Y0, _, _, Parent), X, Y, Later, Path, Straight0, Diagonal0, Cost) :-
    legs(X0, Y0, X, Y, Slanted, Leg),
    ( X0 < X -> DX = -1 ; DX = 1 ),
    ( Y0 < Y -> DY = -1 ; DY = 1 ),
    (   (X0 - X) * DX > Slanted
    ->  line(Leg, DX, 0, X, Y, Later, Bent)
    ;   line(Leg, 0, DY, X, Y, Later, Bent)
    ),
    Bent = [BendX-BendY|_],
    line(Slanted, DX, DY, BendX, BendY, Bent, Earlier),
    Straight is Straight0 + Leg,
    Diagonal is Diagonal0 + Slanted,
    path_back(Parent, X0, Y0, Earlier, Path, Straight, Diagonal, Cost).

line(Count, DX, DY, X0, Y0, Later, Cells) :-
    (   Count =:= 0
    ->  Cells = Later
    ;   X is X0 + DX,
        Y is Y0 + DY,
        Left is Count - 1,
        line(Left, DX, DY, X, Y, [X-Y|Later], Cells)
    ).
