% A* as three rules that watch opened and closed cells.
%
%     caprolog examples/astar_rules.pl -g main

:- use_module(library(rules)).

:- fact start/1, end/1, barrier/1, closed(cell, path), opened(cell, parent, g, h, f).

start(2-4).
end(4-1).
barrier(4-5). barrier(4-4). barrier(4-3). barrier(4-2). barrier(3-2).

begin ::
    start(Cell), end(End), \+ closed{}
==> assertz(closed(Cell, [Cell])),
    open_neighbours(Cell, 0, End).

% The open cell with the least f, and among those the least h.
close_best ::
    end(End), \+ closed{cell:End},
    opened{cell:Cell, parent:Parent, g:G, h:H, f:F},
    \+ ( opened{f:OtherF}, OtherF < F ),
    \+ ( opened{f:F, h:OtherH}, OtherH < H ),
    closed{cell:Parent, path:Before}
==> append(Before, [Cell], Path),
    assertz(closed(Cell, Path)),
    retractall(opened{cell:Cell}),
    open_neighbours(Cell, G, End).

arrive ::
    end(End), closed{cell:End, path:Path}
==> print(Path), nl.

open_neighbours(Parent, ParentG, End) :-
    forall(( move(Parent, Cell, Cost),
             G is ParentG + Cost,
             \+ barrier(Cell),
             \+ closed(Cell, _),
             \+ ( opened(Cell, _, Known, _, _), Known =< G )
           ),
           ( estimate(Cell, End, H),
             F is G + H,
             retractall(opened(Cell, _, _, _, _)),
             assertz(opened(Cell, Parent, G, H, F))
           )).

move(X0-Y0, X-Y, Cost) :-
    member(DX/DY/Cost, [0/1/10, 1/0/10, 0/(-1)/10, -1/0/10, 1/1/14, -1/1/14, 1/(-1)/14, -1/(-1)/14]),
    X is X0 + DX,
    Y is Y0 + DY.

% A host may bring its own, as astar_rules.rs does.
:- if(\+ current_predicate(estimate/3)).
estimate(X-Y, EndX-EndY, H) :-
    H is 10 * sqrt((X - EndX) ** 2 + (Y - EndY) ** 2).
:- endif.

main :-
    run_rules([statistics(true)]).
