% A sudoku, solved by stating its rules as constraints.
%
%     caprolog examples/sudoku.pl -g main

:- use_module(library(clpfd)).

puzzle([ [_, _, _,  6, _, _,  _, _, _],
         [_, _, _,  _, _, _,  4, _, _],
         [_, _, _,  1, 3, _,  _, _, 5],

         [_, 7, _,  _, _, 6,  _, _, _],
         [1, 4, _,  7, _, 2,  _, 3, _],
         [_, 8, 2,  _, _, _,  _, _, _],

         [3, _, _,  _, _, _,  5, _, 4],
         [_, _, _,  _, _, 1,  6, _, _],
         [6, _, 5,  2, _, _,  1, 7, _]
       ]).

% Each row, column and box holds the digits 1 to 9.
sudoku(Rows) :-
    append(Rows, Cells),
    Cells ins 1..9,
    transpose(Rows, Columns),
    boxes(Rows, Boxes),
    maplist(all_distinct, Rows),
    maplist(all_distinct, Columns),
    maplist(all_distinct, Boxes),
    labeling([ff], Cells).

boxes([], []).
boxes([[], [], []|Rows], Boxes) :-
    boxes(Rows, Boxes).
boxes([[A, B, C|Top], [D, E, F|Middle], [G, H, I|Bottom]|Rows],
      [[A, B, C, D, E, F, G, H, I]|Boxes]) :-
    boxes([Top, Middle, Bottom|Rows], Boxes).

main :-
    puzzle(Rows),
    once(sudoku(Rows)),
    forall(member(Row, Rows), format("~d ~d ~d  ~d ~d ~d  ~d ~d ~d~n", Row)).
