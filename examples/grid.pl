% A* round five barriers on a grid.
%
%     caprolog examples/grid.pl -g main
%     caprolog examples/grid.pl -g "picture('five-barriers.svg')"

grid_size(6, 5).

barrier(4, 5).
barrier(4, 4).
barrier(4, 3).
barrier(4, 2).
barrier(3, 2).

main :-
    grid_path(2-4, 4-1, Path, Cost),
    format("~w costs ~d~n", [Path, Cost]),
    grid_draw(2-4, 4-1).

picture(File) :-
    grid_draw(2-4, 4-1, [heuristic(euclidean), costs(true), svg(File)]).
