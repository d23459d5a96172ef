/*  The goat, the cabbage and the wolf.

    A ferryman must take all three from bank a to bank b, one at a time. Left without him, the
    goat eats the cabbage and the wolf eats the goat. A state is the list of their banks,
    [Goat, Cabbage, Wolf, Ferryman].
*/

:- module(goat,
          [start/1, goal/1, transition0/2, valid/1, transition/2, ids_start/3, save_the_goat/0]).
:- autoload_only([save_the_goat/0]).

%!  start(?State) is det.
%
%   Everyone is on bank a.

start([a, a, a, a]).

%!  goal(?State) is det.
%
%   Everyone is on bank b.

goal([b, b, b, b]).

%!  transition0(?Before, ?After) is nondet.
%
%   The ferryman crosses from bank a to bank b, with one passenger or alone.

transition0([a, Cabbage, Wolf, a], [b, Cabbage, Wolf, b]).
transition0([Goat, a, Wolf, a], [Goat, b, Wolf, b]).
transition0([Goat, Cabbage, a, a], [Goat, Cabbage, b, b]).
transition0([Goat, Cabbage, Wolf, a], [Goat, Cabbage, Wolf, b]).

%!  valid(?State) is nondet.
%
%   Nothing gets eaten: the goat is with the ferryman, or alone.

valid([Goat, Cabbage, Wolf, Ferryman]) :-
    bank(Goat), bank(Cabbage), bank(Wolf), bank(Ferryman),
    (   Goat == Ferryman
    ->  true
    ;   Goat \== Cabbage,
        Goat \== Wolf
    ).

bank(a).
bank(b).

%!  transition(?Before, ?After) is nondet.
%
%   One crossing, either way, between valid states.

transition(Before, After) :-
    valid(Before),
    (   transition0(Before, After)
    ;   transition0(After, Before)
    ),
    valid(After).

%!  ids_start(+Start, ?Goal, -Path) is nondet.
%
%   Path lists the states from Start to Goal. Shorter paths come first.

ids_start(Start, Goal, Path) :-
    ids(transition, Start, Goal, Path).

%!  save_the_goat is det.
%
%   Solves the puzzle of the goat, the cabbage and the wolf. Writes the list of states, then each
%   crossing in words, with both banks.

save_the_goat :-
    start(Start),
    goal(Goal),
    once(ids_start(Start, Goal, Path)),
    format("~w~n~n", [Path]),
    draw_banks(Start),
    Path = [_|Later],
    tell_crossings(Later, Start, 1).

tell_crossings([], _, _).
tell_crossings([After|Later], Before, Number) :-
    After = [_, _, _, Bank],
    direction(Bank, Direction),
    (   on_bank(Bank, After, Name),
        Name \== ferryman,
        \+ on_bank(Bank, Before, Name)
    ->  format("~d. The ferryman takes the ~w ~w.~n", [Number, Name, Direction])
    ;   format("~d. The ferryman rows ~w alone.~n", [Number, Direction])
    ),
    draw_banks(After),
    Next is Number + 1,
    tell_crossings(Later, After, Next).

direction(a, back).
direction(b, across).

draw_banks(State) :-
    bank_text(a, State, Left),
    bank_text(b, State, Right),
    format("~t~w |~~~~~~|~37|~w~n", [Left, Right]).

bank_text(Bank, State, Text) :-
    findall(Word, (on_bank(Bank, State, Name), (Word = ' ' ; Word = Name)), Words),
    atomic_list_concat(Words, Text).

on_bank(Bank, [Bank, _, _, _], goat).
on_bank(Bank, [_, Bank, _, _], cabbage).
on_bank(Bank, [_, _, Bank, _], wolf).
on_bank(Bank, [_, _, _, Bank], ferryman).
