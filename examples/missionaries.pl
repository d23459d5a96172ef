% Three missionaries and three cannibals cross a river in a boat for two. On neither bank may
% cannibals outnumber missionaries.
%
%     caprolog examples/missionaries.pl -g main
%
% A state is bank(Missionaries, Cannibals, Boats), counting what is on the near bank.

cross(bank(M0, C0, Boats0), bank(M, C, Boats)) :-
    member(Missionaries-Cannibals, [1-0, 2-0, 0-1, 0-2, 1-1]),
    Boats is 1 - Boats0,
    M is M0 + Missionaries * (Boats - Boats0),
    C is C0 + Cannibals * (Boats - Boats0),
    safe(M, C),
    safe(3 - M, 3 - C).

safe(Missionaries, Cannibals) :-
    Cannibals >= 0,
    (   Missionaries =:= 0
    ->  true
    ;   Missionaries >= Cannibals
    ).

plan(Path) :-
    ids(cross, bank(3, 3, 1), bank(0, 0, 0), Path).

main :-
    findall(Path, plan(Path), [First|Others]),
    forall(member(State, First), writeln(State)),
    length([First|Others], Count),
    format("~d plans in all~n", [Count]).
