% The ways to choose cells of a 7 by 7 grid so that no two are neighbours.
:- use_module(library(clpb)).

row(Row) :- length(Row, 7).
apart(A, B, Rest, Rest * (~A + ~B)).
along([First|Cells], Before, After) :- append(Most, [_], [First|Cells]), !, foldl(apart, Most, Cells, Before, After).
down(Row, Above-Before, Row-After) :- foldl(apart, Above, Row, Before, Between), along(Row, Between, After).

setup.
run :-
    length(Rows, 7), maplist(row, Rows),
    Rows = [Top|Others], along(Top, 1, Start), foldl(down, Others, Top-Start, _-Formula),
    sat_count(Formula, 1280128950).
