% The goat, the cabbage and the wolf, with no help from a library.
%
%     caprolog examples/goat.pl -g main
%
% A state is the list of the banks that they are on: [Goat, Cabbage, Wolf, Ferryman].

start([a, a, a, a]).
goal([b, b, b, b]).

% One crossing from bank a to bank b.
transition0([a, C, W, a], [b, C, W, b]).
transition0([G, a, W, a], [G, b, W, b]).
transition0([G, C, a, a], [G, C, b, b]).
transition0([G, C, W, a], [G, C, W, b]).

eaten([Bank, Bank, _, Ferryman]) :- Ferryman \== Bank.
eaten([Bank, _, Bank, Ferryman]) :- Ferryman \== Bank.

transition(Before, After) :-
    (   transition0(Before, After)
    ;   transition0(After, Before)
    ),
    \+ eaten(After).

path([Goal], Goal).
path([State, Next|Later], Goal) :-
    transition(State, Next),
    path([Next|Later], Goal).

% length/2 offers ever longer lists, which makes this iterative deepening.
solve([Start|Later]) :-
    start(Start),
    goal(Goal),
    length(Later, _),
    path([Start|Later], Goal).

main :-
    once(solve(Path)),
    forall(member(State, Path), writeln(State)).
