% A million updates of a dict of eight keys, in functional notation.

setup.

run :-
    steps(1000000, game{lives:3, score:0, level:1, x:0, y:0, name:"Ann", bag:[], turn:0}, Game),
    Game.score =:= 1000000.

steps(0, Game, Game) :- !.
steps(Count, Game0, Game) :-
    Score is Game0.score + 1,
    Left is Count - 1,
    steps(Left, Game0.put(score, Score), Game).
