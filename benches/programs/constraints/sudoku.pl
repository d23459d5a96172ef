% A sudoku with 21 clues that needs search, solved and shown to have one solution.

:- use_module(library(clpfd)).

puzzle([[8, _, _, _, _, _, _, _, _],
        [_, _, 3, 6, _, _, _, _, _],
        [_, 7, _, _, 9, _, 2, _, _],
        [_, 5, _, _, _, 7, _, _, _],
        [_, _, _, _, 4, 5, 7, _, _],
        [_, _, _, 1, _, _, _, 3, _],
        [_, _, 1, _, _, _, _, 6, 8],
        [_, _, 8, 5, _, _, _, 1, _],
        [_, 9, _, _, _, _, 4, _, _]]).

run :-
    puzzle(Rows),
    append(Rows, Cells),
    Cells ins 1..9,
    maplist(all_distinct, Rows),
    transpose(Rows, Columns),
    maplist(all_distinct, Columns),
    bands(Rows),
    findall(Cells, labeling([ff], Cells), [_]).

bands([]).
bands([A, B, C|Rows]) :-
    boxes(A, B, C),
    bands(Rows).

boxes([], [], []).
boxes([A, B, C|Top], [D, E, F|Middle], [G, H, I|Bottom]) :-
    all_distinct([A, B, C, D, E, F, G, H, I]),
    boxes(Top, Middle, Bottom).
