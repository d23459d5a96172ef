/*  A* on a grid, tuned to do little for each neighbour.

    Each cell has a number, so a move is one addition, and one look-up in the table of the least
    known costs rejects most moves. Only a move that improves on that cost looks at the terrain.

    A search is search(Open, Costs, Steps, Terrain, Heuristic, To), and a node is
    node(Number, G, X, Y, Parent), where the first node's parent is `none`.
*/

:- module(grid_astar,
          [ '$grid_astar'/6, search_grid/5, open_nodes/2, openings/3, node_cell/2, node_path/2,
            path_cost/3, unify_closed/2
          ]).
:- autoload_only(['$grid_astar'/6]).
:- use_module(library(grid/problem)).

'$grid_astar'(Module, From, To, Path, Cost, Options) :-
    grid_problem(Module, From, To, Options, Problem),
    search_grid(Problem, all, found(End), Closed, _),
    node_path(End, Path),
    path_cost(Problem, End, Cost),
    unify_closed(Options, Closed).

% Closes at most Limit cells, a number or `all`. Outcome is found(Node), exhausted or paused.
search_grid(Problem, Limit, Outcome, Closed, Search) :-
    (   current_prolog_flag('$progress_terminal', true)
    ->  '$with_progress'(Progress, run(Problem, Limit, Progress, Outcome0, Closed, Search))
    ;   run(Problem, Limit, none, Outcome0, Closed, Search)
    ),
    Outcome = Outcome0.

run(problem(Terrain0, Moves, Corners, Heuristic, From, To), Limit, Progress, Outcome, Closed,
    Search) :-
    fence(Terrain0, Moves, From, To, Terrain),
    new_search(Terrain, Moves, Corners, Heuristic, From, To, Search),
    (   has_edge(Terrain0)
    ->  Scout = none
    ;   maplist(reversed, Moves, Backwards),
        new_search(Terrain, Backwards, Corners, norm(1, 1, 1), To, From, Scout)
    ),
    run_slices(0, Limit, Search, Scout, Progress, Closed, Outcome).

new_search(Terrain, Moves, Corners, Heuristic, X-Y, ToX-ToY, Search) :-
    Search = search(Open, Costs, Steps, Terrain, Heuristic, ToX-ToY),
    pq_new(Open),
    hash_new(Costs),
    % No search closes 2^32 cells, so none strays far enough for two cells to share a number.
    longest_side(Moves, Longest),
    Stride is Longest << 33 + 1,
    maplist(step(Stride, Corners), Moves, Steps),
    (   is_free(Terrain, X, Y),
        is_free(Terrain, ToX, ToY)
    ->  open_node(node(0, 0, X, Y, none), Search)
    ;   true
    ).

step(Stride, Corners, move(DX, DY, Cost), step(Offset, Cost, way(DX, DY, Needs))) :-
    Offset is DX * Stride + DY,
    (   Corners == avoid,
        abs(DX * DY) =:= 1
    ->  Needs = corners
    ;   Needs = nothing
    ).

longest_side(Moves, Longest) :-
    aggregate_all(max(Side), (member(move(DX, DY, _), Moves), Side is max(abs(DX), abs(DY))),
                  Longest).


% The algorithm.

close_cells(Budget, Search, Closed, Tail, Outcome) :-
    Search = search(Open, Costs, Steps, _, _, ToX-ToY),
    pq_size(Open, Size),
    (   Size =:= 0
    ->  Closed = Tail,
        Outcome = exhausted
    ;   Budget =:= 0
    ->  Closed = Tail,
        Outcome = paused
    ;   pq_pop(Open, Node),
        Node = node(Number, G, X, Y, _),
        hash_get(Costs, Number, none, Least),
        (   Least < G
        ->  close_cells(Budget, Search, Closed, Tail, Outcome)
        ;   X =:= ToX,
            Y =:= ToY
        ->  Closed = [Node|Tail],
            Outcome = found(Node)
        ;   Closed = [Node|Later],
            try_steps(Steps, Number, G, Costs, Node, Search),
            Left is Budget - 1,
            close_cells(Left, Search, Later, Tail, Outcome)
        )
    ).

try_steps([], _, _, _, _, _).
try_steps([step(Offset, Cost, Way)|Steps], Number, G0, Costs, Parent, Search) :-
    Next is Number + Offset,
    G is G0 + Cost,
    hash_get(Costs, Next, none, Least),
    (   number(Least),
        Least =< G
    ->  true
    ;   improve(Way, Next, G, Parent, Search)
    ),
    try_steps(Steps, Number, G0, Costs, Parent, Search).

improve(way(DX, DY, Needs), Number, G, Parent, Search) :-
    Parent = node(_, _, X0, Y0, _),
    Search = search(_, _, _, Terrain, _, _),
    X is X0 + DX,
    Y is Y0 + DY,
    (   is_free(Terrain, X, Y),
        (   Needs == nothing
        ->  true
        ;   is_free(Terrain, X, Y0),
            is_free(Terrain, X0, Y)
        ),
        (   Terrain = grid_map(_, _, _, Wet),
            Wet \== 0
        ->  \+ enters_water(Needs, Terrain, X0, Y0, X, Y)
        ;   true
        )
    ->  open_node(node(Number, G, X, Y, Parent), Search)
    ;   true
    ).

% A diagonal that avoids corners needs both ways round to be legal.
enters_water(nothing, Terrain, X0, Y0, X, Y) :-
    is_wet(Terrain, X, Y),
    \+ is_wet(Terrain, X0, Y0).
enters_water(corners, Terrain, X0, Y0, X, Y) :-
    member(CornerX-CornerY, [X-Y0, X0-Y]),
    (   enters_water(nothing, Terrain, X0, Y0, CornerX, CornerY)
    ;   enters_water(nothing, Terrain, CornerX, CornerY, X, Y)
    ).

open_node(Node, search(Open, Costs, _, _, Heuristic, To)) :-
    Node = node(Number, G, X, Y, _),
    hash_put(Costs, Number, G),
    (   Heuristic = capped(_, Floor, Bound),
        estimate(Floor, X, Y, To, Least),
        G + Least > Bound
    ->  true
    ;   estimate(Heuristic, X, Y, To, H),
        F is G + H,
        pq_push(Open, F, H, Node)
    ).


% Between slices of the search, its progress is shown and the scout moves. The scout is a smaller
% search from the target backwards, which notices that a target is walled in where the grid has no
% edge to stop the search itself.

run_slices(Done, Limit, Search, Scout0, Progress, Closed, Outcome) :-
    Slice is min(Done + 16, 1024),
    (   Limit == all
    ->  Budget = Slice
    ;   Budget is min(Slice, Limit - Done)
    ),
    close_cells(Budget, Search, Closed, Later, Reached),
    Count is Done + Budget,
    (   ( Reached \== paused ; Count == Limit )
    ->  Later = [],
        Outcome = Reached
    ;   scout(Scout0, Budget, Scout),
        (   Scout == walled_in
        ->  Later = [],
            Outcome = exhausted
        ;   show_progress(Progress, Count, Search, Closed),
            run_slices(Count, Limit, Search, Scout, Progress, Later, Outcome)
        )
    ).

scout(none, _, none).
scout(search(Open, Costs, Steps, Terrain, Heuristic, To), Slice, Scout) :-
    Search = search(Open, Costs, Steps, Terrain, Heuristic, To),
    Budget is Slice // 4,
    close_cells(Budget, Search, _, [], Outcome),
    scouted(Outcome, Search, Scout).

scouted(paused, Search, Search).
scouted(found(_), _, none).
scouted(exhausted, _, walled_in).

% The scout needs any way back, not a cheap one, so its moves are free and it heads for the start.
reversed(move(DX, DY, _), move(BackX, BackY, 0)) :-
    BackX is -DX,
    BackY is -DY.

has_edge(grid_map(_, _, _, _)).
has_edge(bounded(_, _)).

% Some moves never meet: a bishop keeps to its colour. Then neither search would end, so the grid
% gets an edge, far enough outside the barriers that no path gains by going beyond it.
fence(Terrain0, Moves, From, To, Terrain) :-
    (   Terrain0 = unbounded(Barriers),
        \+ reaches_everywhere(Moves),
        barrier_list(Barriers, Cells)
    ->  longest_side(Moves, Longest),
        Margin is 8 * Longest,
        box_around([From, To|Cells], Margin, Box),
        Terrain = bounded(Box, Barriers)
    ;   Terrain = Terrain0
    ).

reaches_everywhere(Moves) :-
    forall(member(DX-DY, [0-1, 1-0, 0-(-1), -1-0]), memberchk(move(DX, DY, _), Moves)),
    forall(member(move(_, _, Cost), Moves), Cost > 0).

show_progress(Progress, Count, search(_, _, _, Terrain, Heuristic, To), [Recent|_]) :-
    (   Progress == none
    ->  true
    ;   Recent = node(_, G, X, Y, _),
        estimate(Heuristic, X, Y, To, H),
        F is G + H,
        caller_units(Terrain, F, Bound),
        '$show_progress'(Progress, Count, Bound)
    ).


% Results.

% Empties the queue.
open_nodes(Search, Nodes) :-
    Search = search(Open, Costs, _, _, _, _),
    (   pq_pop(Open, Node)
    ->  Node = node(Number, G, _, _, _),
        (   hash_get(Costs, Number, none, G)
        ->  Nodes = [Node|Others]
        ;   Nodes = Others
        ),
        open_nodes(Search, Others)
    ;   Nodes = []
    ).

% The nodes that were opened at the start, and by each of Closed. The search keeps no such lists,
% so its steps are taken again.
openings(problem(Terrain0, Moves, Corners, Heuristic, From, To), Closed, [AtStart|Opened]) :-
    fence(Terrain0, Moves, From, To, Terrain),
    new_search(Terrain, Moves, Corners, Heuristic, From, To, Search),
    open_nodes(Search, AtStart),
    maplist(opened_by(Search), Closed, Opened).

opened_by(Search, Node, Opened) :-
    Search = search(_, Costs, Steps, _, _, To),
    Node = node(Number, G, X, Y, _),
    (   X-Y == To
    ->  Opened = []
    ;   try_steps(Steps, Number, G, Costs, Node, Search),
        open_nodes(Search, Opened)
    ).

unify_closed(Options, Closed) :-
    (   memberchk(closed(Cells), Options)
    ->  maplist(node_cell, Closed, Cells)
    ;   true
    ).

node_cell(node(_, _, X, Y, _), X-Y).

node_path(End, Path) :-
    path_to(End, [], Path).

path_to(none, Path, Path).
path_to(node(_, _, X, Y, Parent), Later, Path) :-
    path_to(Parent, [X-Y|Later], Path).

path_cost(problem(Terrain, _, _, _, _, _), End, Cost) :-
    (   Terrain = grid_map(_, _, _, _)
    ->  count_moves(End, 0, 0, Straight, Diagonal),
        Cost is Straight + Diagonal * sqrt(2)
    ;   End = node(_, Cost, _, _, _)
    ).

count_moves(node(_, _, X, Y, Parent), Straight0, Diagonal0, Straight, Diagonal) :-
    (   Parent = node(_, _, X0, Y0, _)
    ->  Slanted is abs((X - X0) * (Y - Y0)),
        Straight1 is Straight0 + 1 - Slanted,
        Diagonal1 is Diagonal0 + Slanted,
        count_moves(Parent, Straight1, Diagonal1, Straight, Diagonal)
    ;   Straight = Straight0,
        Diagonal = Diagonal0
    ).
