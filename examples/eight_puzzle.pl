% The 8-puzzle: slide tiles into the gap until they are in order.
%
%     caprolog examples/eight_puzzle.pl -g main
%
% A state lists the tiles row by row, with 0 for the gap.

slide(Tiles, Next, 1) :-
    once(nth0(Gap, Tiles, 0)),
    beside(Gap, Place),
    nth0(Place, Tiles, Tile),
    maplist(swap(Tile), Tiles, Next).

beside(A, B) :- A >= 3, B is A - 3.
beside(A, B) :- A mod 3 > 0, B is A - 1.
beside(A, B) :- A mod 3 < 2, B is A + 1.
beside(A, B) :- A < 6, B is A + 3.

swap(Tile, Old, New) :-
    (   Old == 0 -> New = Tile
    ;   Old == Tile -> New = 0
    ;   New = Old
    ).

% Each tile must slide at least as far as it is from home, so this never overestimates.
distance(Tiles, Estimate) :-
    foldl(add_distance, Tiles, [0, 1, 2, 3, 4, 5, 6, 7, 8], 0, Estimate).

add_distance(Tile, Place, Sum0, Sum) :-
    (   Tile == 0
    ->  Sum = Sum0
    ;   Sum is Sum0 + abs(Tile mod 3 - Place mod 3) + abs(Tile // 3 - Place // 3)
    ).

solve(Algorithm, Slides, Expanded) :-
    call(Algorithm, slide, distance, [7, 2, 4, 5, 0, 6, 8, 3, 1], [0, 1, 2, 3, 4, 5, 6, 7, 8],
         _Path, Slides, [expanded(Expanded)]).

main :-
    forall(member(Algorithm, [astar, idastar]),
           ( solve(Algorithm, Slides, Expanded),
             format("~w: ~d slides, ~D states expanded~n", [Algorithm, Slides, Expanded])
           )).
