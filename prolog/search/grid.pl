/*  Cheapest paths on a grid of cells, and pictures of the search.

    The work is shared out, and each part loads when it is needed. grid/astar searches a problem from
    grid/problem, and grid/picture draws or records that. grid/map_file reads a grid/map, on which
    grid/jump searches with the help of grid/chart.
*/

:- module(grid,
          [ grid_path/4, grid_path/5, grid_load/2, grid_scenario/4, grid_draw/2, grid_draw/3,
            grid_frame/3
          ]).
:- use_module(library(grid/checks)).

:- meta_predicate
    grid_path(:, +, -, -), grid_path(:, +, -, -, +), grid_draw(:, +), grid_draw(:, +, +).

%!  grid_path(+From, +To, -Path, -Cost) is semidet.
%!  grid_path(+From, +To, -Path, -Cost, +Options) is semidet.
%
%   Path is a cheapest list of cells, each X-Y, from From to To, found by A*. The caller's
%   predicates, all optional, describe the grid:
%
%     - barrier(X, Y): a blocked cell.
%     - grid_size(W, H): the cells run over 1..W by 1..H. Without it the grid has no edge.
%     - delta_g(DX, DY, Cost): the moves. By default eight, costing 10 straight and 14 diagonally.
%
%   Options:
%
%     - heuristic(H): octile (the default), euclidean, manhattan, zero, or a predicate that is
%       called as call(H, Cell, Target, Estimate). With manhattan, which overestimates diagonals,
%       and euclidean, which does so slightly, the path may not be the cheapest.
%     - corners(cut), corners(avoid): whether a diagonal move may pass beside a barrier.
%     - max_cost(+C): fail if no path costs C or less.
%     - closed(-Cells): the cells in the order in which they were closed.
%     - map(Map): search a map from grid_load/2 instead. That uses jump points, which is much
%       faster, unless there is closed/1 or another heuristic than octile.
%
%       ?- grid_path(0-0, 2-2, Path, Cost).
%       Path = [0-0, 1-1, 2-2],
%       Cost = 28.

grid_path(From, To, Path, Cost) :-
    grid_path(From, To, Path, Cost, []).

grid_path(QualifiedFrom, To, Path, Cost, Options) :-
    strip_module(QualifiedFrom, Module, From),
    check_request(path, From, To, Options),
    (   memberchk(map(Map), Options)
    ->  ( memberchk(corners(Corners), Options) -> true ; Corners = avoid ),
        '$grid_route'(Map, Corners, From, To, Route)
    ;   Route = facts
    ),
    (   Route = within(Chart),
        \+ asks_for_astar(Options)
    ->  '$grid_jump'(Chart, From, To, Path, Cost),
        ( max_cost(Options, Most) -> loosened(Most, Bound), Cost =< Bound ; true )
    ;   '$grid_astar'(Module, From, To, Path, Cost, Options)
    ).

asks_for_astar(Options) :-
    memberchk(closed(_), Options).
asks_for_astar(Options) :-
    memberchk(heuristic(Name), Options),
    Name \== octile.

%!  grid_load(+File, -Map) is det.
%
%   Reads a map in the Moving AI format, for the map(Map) option of grid_path/5. Its cells count
%   from 0, moves cost 1 and the root of 2, and corners are avoided. The marks . G S and E are land,
%   @ O and T are blocked, and W is water, which is entered only from water. Letters may be in
%   either case.
%
%   @error syntax_error(Message), with the file and line, for a damaged map.

grid_load(File, Map) :-
    '$grid_read_map'(File, Map).

%!  grid_scenario(+File, -From, -To, -Cost) is nondet.
%
%   Each row of a Moving AI scenario file, in order: its two cells and its published least cost.
%
%   @error syntax_error(Message), with the file and line, for a damaged row.

grid_scenario(File, From, To, Cost) :-
    '$grid_read_scenarios'(File, Scenarios),
    member(scenario(From, To, Cost), Scenarios).

%!  grid_draw(+From, +To) is det.
%!  grid_draw(+From, +To, +Options) is det.
%
%   Runs the A* of grid_path/5 and pictures it on the current output: the barriers, the start,
%   the end, the open and closed cells, and the path if there is one. Further Options:
%
%     - svg(File): write the picture to an SVG file instead.
%     - costs(true): put g top left, h top right and f in the middle of each opened cell.
%     - after(N): show the search after N cells were closed.
%     - width(Columns): scale a text picture down to fit. By default, the terminal's width or 80.
%
%   A host that can show pictures defines prolog:grid_draw_hook(+Recording, +After, +Last). It is
%   tried when the output is user_output and there is neither svg/1 nor width/1. grid_frame/3 draws
%   the steps 0 to Last of Recording, and After is the one that was asked for.

grid_draw(From, To) :-
    grid_draw(From, To, []).

grid_draw(QualifiedFrom, To, Options) :-
    strip_module(QualifiedFrom, Module, From),
    check_request(draw, From, To, Options),
    '$grid_draw'(Module, From, To, Options).

%!  grid_frame(+Recording, +N, -Svg:string) is det.
%
%   Svg pictures a search after N cells were closed. Recording comes from the hook of grid_draw/3.
%   It is a ground term that holds the whole search, so it can be drawn by another engine, or when
%   the facts of the grid have changed.

grid_frame(Recording, N, Svg) :-
    must_be(nonneg, N),
    '$grid_frame'(Recording, N, Svg).
