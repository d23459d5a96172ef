% Measure 2 litres with a 4-litre jug and a 3-litre jug.
%
%     caprolog examples/jugs.pl -g main
%
% A state is Large-Small, the litres in each.

pour(_-Small, 4-Small).
pour(Large-_, Large-3).
pour(_-Small, 0-Small).
pour(Large-_, Large-0).
pour(Large0-Small0, Large-Small) :-
    (   Moved is min(Large0, 3 - Small0)
    ;   Moved is -min(Small0, 4 - Large0)
    ),
    Large is Large0 - Moved,
    Small is Small0 + Moved.

main :-
    bfs(pour, 0-0, 2-_, Path),
    writeln(Path).
