% A report of a harvest, with three faults for docs/debugging.md to find.

:- module(harvest, [report/1, best/1]).
:- use_module(harvest_units).

picked(north, [kilos(2), grams(500)]).
picked(river, [pounds(3), kilos(1)]).
picked(quarry, []).

%!  report(+Fields) is det.
%
%   Prints the mean weight of each field's baskets, in grams.

report(Fields) :-
    maplist(row, Fields, Rows),
    forall(member(Field-Mean, Rows), format("~w: ~d g~n", [Field, Mean])).

row(Field, Field-Mean) :-
    picked(Field, Baskets),
    maplist(grams, Baskets, Weights),
    mean(Weights, Mean).

mean(Numbers, Mean) :-
    sum_list(Numbers, Sum),
    length(Numbers, Count),
    Mean is Sum // Count.

%!  best(-Score) is det.
%
%   Score is the greatest of the first 3,000 scores.

best(Score) :-
    scores(3000, Scores),
    max_list(Scores, Score).

scores(0, []) :- !.
scores(Count, Scores) :-
    Fewer is Count - 1,
    scores(Fewer, Earlier),
    Score is Count * 7919 mod 1000,
    append(Earlier, [Score], Scores).
