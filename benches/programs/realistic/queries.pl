% A query builder: filters become conjunctions at run time, which call/1 runs.
:- dynamic person/4.

fill :- person(_, _, _, _), !.
fill :-
    forall(between(1, 300, Id),
           ( Age is 18 + Id * 13 mod 60, T is Id mod 3, nth0(T, [oslo, lima, pune], Town),
             Boss is Id // 4, assertz(person(Id, Age, Town, Boss)) )).

test(older(N), row(_, Age, _, _), Age > N).
test(in(Towns), row(_, _, Town, _), memberchk(Town, Towns)).
test(manager, row(Id, _, _, _), \+ \+ person(_, _, _, Id)).
test(boss_older, row(_, Age, _, Boss), ( person(Boss, Other, _, _) -> Other > Age ; fail )).
test(either(A, B), Row, ( GA ; GB )) :- test(A, Row, GA), test(B, Row, GB).
test(not(A), Row, \+ Goal) :- test(A, Row, Goal).

conjunction([], _, true).
conjunction([Filter|Filters], Row, (Goal, Goals)) :-
    test(Filter, Row, Goal),
    conjunction(Filters, Row, Goals).

matches(Filters, Count) :-
    conjunction(Filters, row(Id, Age, Town, Boss), Goal),
    Query = ( person(Id, Age, Town, Boss), Goal ),
    findall(Id, Query, Ids),
    length(Ids, Count).

% A short goal, built and called once.
score(N, Score) :- Goal = ( A is N * 2, ( A mod 3 =:= 0 -> B = A ; B = 1 ), Score is A + B ), call(Goal).

run(Found-Scores) :-
    fill,
    aggregate_all(sum(Count),
                  ( between(20, 70, Age),
                    member(More, [[in([oslo, pune])], [either(manager, boss_older)],
                                  [not(manager), in([lima]), boss_older]]),
                    matches([older(Age)|More], Count) ),
                  Found),
    aggregate_all(sum(S), ( between(1, 5000, N), score(N, S) ), Scores).
