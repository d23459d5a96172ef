% What holds across shift/1, and across the wait of a tabled call.

:- dynamic sample/1.

% Each way of resuming leaves another stack under the continuation.
resumed(How, Goal) :-
    reset(Goal, pause, Rest),
    ( Rest == 0 -> true ; resume(How, Rest) ).

resume(plain, Rest) :- resumed(plain, Rest).
resume(under_choice, Rest) :- ( resumed(under_choice, Rest) ; fail ).
resume(under_catch, Rest) :- catch(resumed(under_catch, Rest), unrelated, true).

random_body(0, X, Goal, Plain) :-
    !,
    random_member(Goal-Plain,
                  [ shift(pause)-true, shift(pause)-true, shift(pause)-true,
                    member(X, [1, 2, 3])-member(X, [1, 2, 3]), between(2, 3, X)-between(2, 3, X),
                    (X = 2)-(X = 2), (X \== 1)-(X \== 1), true-true, fail-fail, throw(up)-throw(up)
                  ]).
random_body(Depth, X, Goal, Plain) :-
    random_member(Shape,
                  [ [A, B]-(A, B), [A, B]-(A, B), [A, B]-(A, B), [A, B]-(A ; B), [A, B]-(A -> B),
                    [A, B, C]-(A -> B ; C), [A, B, C]-(A *-> B ; C), [A]-(\+ A), [A]-once(A),
                    [A]-ignore(A), [A, B]-catch(A, up, B), [A, B]-forall(A, B)
                  ]),
    copy_term(Shape, Goals-Goal),
    copy_term(Shape, Plains-Plain),
    random_between(0, Depth, Chosen),
    Below is max(Depth - 1 - Chosen // 2, 0),
    % A catch in a continuation cannot undo what was bound before shift/1, so that stays unseen.
    same_length(Goals, Variables),
    ( Goal = catch(_, _, _) -> Variables = [_, X] ; maplist(=(X), Variables) ),
    maplist(random_body(Below), Variables, Goals, Plains).

% The answers, and last the ball if there was one.
answers(X, Goal, Answers) :-
    findall(Answer, catch(( Goal, ( var(X) -> Answer = free ; Answer = X ) ), up, Answer = up), Answers).

agrees(Seed) :-
    set_random(seed(Seed)),
    random_body(4, X, Goal, Plain),
    answers(X, Plain, Wanted),
    retractall(sample(_)),
    assertz((sample(X) :- Goal)),
    forall(( member(How, [plain, under_choice, under_catch]), member(Run, [Goal, sample(X)]) ),
           (   answers(X, resumed(How, Run), Wanted)
           ->  true
           ;   print(Seed-How-Goal), nl, fail
           )).

count_down(0) :- !.
count_down(N) :- ( shift(pause), N > 0 -> M is N - 1 ; M = 0 ), count_down(M).

committed(X) :- ( shift(pause) -> true ; true ), member(X, [1, 2]), !.

:- table guarded/1.
guarded(X) :- catch(( guarded(Y), Y == 1, throw(up) ), up, X = caught).
guarded(1).

:- begin_tests(continuations).

test(as_without_shift) :- forall(between(1, 400, Seed), agrees(Seed)).
test(no_choice_is_left) :- call_cleanup(resumed(plain, count_down(100)), Det = true), Det == true.
test(cut_after_commit, all(X == [1])) :- resumed(plain, committed(X)).
test(cut_keeps_to_itself, L == [[1], [1]]) :-
    findall(Xs, ( member(_, [a, b]), reset(( shift(pause), member(X, [1, 2]), ! ), _, Rest), findall(X, Rest, Xs) ), L).
test(twice, [nondet, L == [1, 2]]) :-
    reset(( shift(X), X > 0 -> true ; fail ), Y, Rest),
    findall(Y, ( member(Y, [1, 0, 2]), Rest ), L).
test(copied, all(Z == [1, 2])) :-
    findall(Y-Rest, reset(( shift(pause), member(Y, [1, 2]) *-> true ; fail ), _, Rest), [Z-Copy]),
    call(Copy).
test(catch_in_table, set(X == [1, caught])) :- guarded(X).
test(output_is_not_left, error(existence_error(_, pause))) :-
    reset(with_output_to(string(_), shift(pause)), _, _).
test(determinism, error(determinism_error(_, det, fail, goal))) :- resumed(plain, $(( shift(pause), fail ))).

:- end_tests(continuations).
