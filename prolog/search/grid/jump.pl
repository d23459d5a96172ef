/*  Jump point search (Harabor and Grastien, 2011 and 2014) over a chart from grid/chart.

    Of all the cheapest paths it follows only those that take their diagonal moves first. Such a path
    turns nowhere but at the corner of a barrier, so this is A* over the corners alone. It ends at
    the first node from which the target is in sight.

    Costs has the least known cost of each cell, in pages of 128 that are made when first used. An
    aim is aim(Open, Stride, ToX, ToY, StraightCost, Extra), where a diagonal move costs Extra more.
    A node is node(Cell, G, F, Leg, Rays, Parent), where Leg is the straight part of the way that is
    left, and Rays are the jumps to try from it.
*/

:- module(grid_jump, ['$grid_jump'/5]).
:- use_module(library(grid/chart)).

'$grid_jump'(Chart, X-Y, ToX-ToY, Path, Cost) :-
    Chart = chart(Stride, Size, Free, _, Ways),
    Pages is Size >> 7 + 1,
    functor(Costs, costs, Pages),
    pq_new(Open),
    move_costs(Straight, Diagonal),
    Extra is Diagonal - Straight,
    Aim = aim(Open, Stride, ToX, ToY, Straight, Extra),
    Start is Y * Stride + X,
    Target is ToY * Stride + ToX,
    view(Chart, Target, View),
    first_rays(Free, Ways, Rays),
    Detour is (max(abs(X - ToX), abs(Y - ToY)) + 16) * Straight
            + min(abs(X - ToX), abs(Y - ToY)) * Extra,
    reach([hit(Start, 0, landing(0, stop, Rays))], 0, none, Costs, Aim, any),
    close_nodes(Open, View, Costs, Aim, Detour, Last),
    path_back(Last, Stride, ToX, ToY, [ToX-ToY], Path, 0, 0, Cost).

% While a path might still be nearly straight, the estimate is good, and a diagonal that raises f is
% seldom needed, so it waits in the queue. Once f has reached Detour, it is followed at once.
close_nodes(Open, View, Costs, Aim, Detour, Last) :-
    pq_pop(Open, Node),
    Node = node(Cell, G, F, Leg, Rays, _),
    PageNumber is Cell >> 7 + 1,
    Slot is Cell /\ 127 + 1,
    arg(PageNumber, Costs, Page),
    arg(Slot, Page, Least),
    View = view(Longest, Lines),
    (   Least < G
    ->  close_nodes(Open, View, Costs, Aim, Detour, Last)
    ;   ( Leg < Longest -> sight(Cell, Leg, Aim, Lines, Sight) ; Sight = barred ),
        (   Sight == clear
        ->  Last = Node
        ;   bitset_seek(Cell, Rays, Hits),
            ( F < Detour -> Eager = F ; Eager = any ),
            reach(Hits, G, Node, Costs, Aim, Eager),
            close_nodes(Open, View, Costs, Aim, Detour, Last)
        )
    ).

% Eager is the f at which a `pass` skips the queue, or `any`.
reach([], _, _, _, _, _).
reach([hit(Cell, Count, Landing)|Hits], G0, Parent, Costs, Aim, Eager) :-
    Landing = landing(Cost, Kind, Rays),
    G is G0 + Count * Cost,
    PageNumber is Cell >> 7 + 1,
    Slot is Cell /\ 127 + 1,
    arg(PageNumber, Costs, Page),
    ( var(Page) -> functor(Page, page, 128) ; true ),
    arg(Slot, Page, Least),
    (   nonvar(Least),
        Least =< G
    ->  reach(Hits, G0, Parent, Costs, Aim, Eager)
    ;   ( var(Least) -> Least = G ; setarg(Slot, Page, G) ),
        (   Kind == pass,
            Eager == any
        ->  bitset_seek(Cell, Rays, Further),
            reach(Further, G, Parent, Costs, Aim, Eager),
            reach(Hits, G0, Parent, Costs, Aim, Eager)
        ;   Aim = aim(Open, Stride, ToX, ToY, Straight, Extra),
            Y is Cell // Stride,
            X is Cell - Y * Stride,
            ( X < ToX -> Across is ToX - X ; Across is X - ToX ),
            ( Y < ToY -> Upright is ToY - Y ; Upright is Y - ToY ),
            (   Across < Upright
            ->  Leg is Upright - Across,
                H is Upright * Straight + Across * Extra
            ;   Leg is Across - Upright,
                H is Across * Straight + Upright * Extra
            ),
            F is G + H,
            (   F == Eager,
                Kind == pass
            ->  bitset_seek(Cell, Rays, Further),
                reach(Further, G, Parent, Costs, Aim, Eager),
                reach(Hits, G0, Parent, Costs, Aim, Eager)
            ;   pq_push(Open, F, H, node(Cell, G, F, Leg, Rays, Parent)),
                reach(Hits, G0, Parent, Costs, Aim, Eager)
            )
        )
    ).


% Each way becomes a ray for bitset_seek/3. Its label, landing(Cost, Kind, Rays), holds the rays to
% try next, so they form a cycle, which is why the chart does not keep them.

first_rays(Free, Ways, Rays) :-
    functor(Landings, landings, 8),
    landings(8, Ways, Landings),
    rays([1, 2, 3, 4, 5, 6, 7, 8], Free, Ways, Landings, Rays, []).

landings(Direction, Ways, Landings) :-
    (   Direction =:= 0
    ->  true
    ;   arg(Direction, Ways, Way),
        Way = way(_, Cost, _, Until, Kind, Onward, Turns),
        turn_rays([turn(Until, Onward)|Turns], Ways, Landings, Rays),
        arg(Direction, Landings, landing(Cost, Kind, Rays)),
        Next is Direction - 1,
        landings(Next, Ways, Landings)
    ).

turn_rays([], _, _, []).
turn_rays([turn(Gate, Directions)|Turns], Ways, Landings, Rays) :-
    rays(Directions, Gate, Ways, Landings, Rays, Others),
    turn_rays(Turns, Ways, Landings, Others).

rays([], _, _, _, Rays, Rays).
rays([Direction|Directions], Gate, Ways, Landings, [Ray|Rays], Tail) :-
    arg(Direction, Ways, Way),
    arg(Direction, Landings, Landing),
    Way = way(Step, _, Along, Until, _, _, _),
    Ray = ray(Gate, Along, Until, Step, Landing),
    rays(Directions, Gate, Ways, Landings, Rays, Tail).


% The target is in sight if a clear diagonal leads to one of the four free lines that meet in it.

view(chart(Stride, _, Free, _, Ways), Target, view(Longest, Lines)) :-
    Lines = lines(North, East, South, West, Ways),
    Up is -Stride,
    bitset_run(Free, Target, Up, North),
    bitset_run(Free, Target, 1, East),
    bitset_run(Free, Target, Stride, South),
    bitset_run(Free, Target, -1, West),
    Longest is max(max(North, East), max(South, West)).

sight(Cell, Leg, aim(_, Stride, ToX, ToY, _, _), lines(North, East, South, West, Ways), Sight) :-
    Y is Cell // Stride,
    X is Cell - Y * Stride,
    (   X < ToX
    ->  Across is ToX - X, Row = West, Rising = 5, Falling = 6
    ;   Across is X - ToX, Row = East, Rising = 8, Falling = 7
    ),
    (   Y < ToY
    ->  Upright is ToY - Y, Column = North, Direction = Falling
    ;   Upright is Y - ToY, Column = South, Direction = Rising
    ),
    ( Across < Upright -> Line = Column, Diagonal = Across ; Line = Row, Diagonal = Upright ),
    (   Leg < Line
    ->  arg(Direction, Ways, Way),
        Way = way(Step, _, Along, _, _, _, _),
        bitset_run(Along, Cell, Step, Clear),
        ( Clear >= Diagonal -> Sight = clear ; Sight = barred )
    ;   Sight = barred
    ).


% The path is built from its end. From one node to the next it runs diagonally, then straight.

path_back(none, _, _, _, Path, Path, Straight, Diagonal, Cost) :-
    Cost is Straight + Diagonal * sqrt(2).
path_back(node(Cell, _, _, _, _, Parent), Stride, X, Y, Later, Path, Straight0, Diagonal0, Cost) :-
    Y0 is Cell // Stride,
    X0 is Cell - Y0 * Stride,
    ( X0 < X -> DX = -1 ; DX = 1 ),
    ( Y0 < Y -> DY = -1 ; DY = 1 ),
    Across is (X0 - X) * DX,
    Upright is (Y0 - Y) * DY,
    (   Across < Upright
    ->  Slanted = Across,
        Leg is Upright - Across,
        line(Leg, 0, DY, X, Y, Later, Bent)
    ;   Slanted = Upright,
        Leg is Across - Upright,
        line(Leg, DX, 0, X, Y, Later, Bent)
    ),
    Bent = [BendX-BendY|_],
    line(Slanted, DX, DY, BendX, BendY, Bent, Earlier),
    Straight is Straight0 + Leg,
    Diagonal is Diagonal0 + Slanted,
    path_back(Parent, Stride, X0, Y0, Earlier, Path, Straight, Diagonal, Cost).

line(Count, DX, DY, X0, Y0, Later, Cells) :-
    (   Count =:= 0
    ->  Cells = Later
    ;   X is X0 + DX,
        Y is Y0 + DY,
        Left is Count - 1,
        line(Left, DX, DY, X, Y, [X-Y|Later], Cells)
    ).
