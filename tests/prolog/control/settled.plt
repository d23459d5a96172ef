% A dif/2 or when/2 that is decided leaves no attribute behind.

plain(Term) :- term_attvars(Term, []).

% Few variables make terms that share them; many make long unifiers.
random_term(Depth, Variables, Term) :-
    random_between(0, 9, Pick),
    (   Pick < 6 -> random_member(Term, Variables)
    ;   ( Pick < 8 ; Depth =:= 0 ) -> random_member(Term, [a, a, a, b])
    ;   Below is Depth - 1,
        Term = f(X, Y),
        random_term(Below, Variables, X),
        random_term(Below, Variables, Y)
    ).

random_pair(Width, Variables, Xs-Ys) :-
    length(Xs, Width),
    length(Ys, Width),
    maplist(random_term(1, Variables), Xs),
    maplist(random_term(1, Variables), Ys).

% Mostly a step towards making two terms identical, since random steps seldom get there.
random_step(Pairs, Variables, X = Y) :-
    (   maybe(0.8), random_member(A-B, Pairs), unifiable(A, B, Steps), Steps \== []
    ->  random_member(X = Y, Steps)
    ;   random_member(X, Variables),
        random_term(1, Variables, Y)
    ).

% The model is the same terms without constraints, looked at after each step.
agrees(Kind, Seed, VariableCount, Width, Steps) :-
    set_random(seed(Seed)),
    length(Model, VariableCount),
    length(Pairs, 2),
    maplist(random_pair(Width, Model), Pairs),
    copy_term(Model-Pairs, Real-RealPairs),
    (   maplist(post(Kind), RealPairs, Marks)
    ->  follows(Steps, Kind, Width, Model-Pairs, Real, Marks)
    ;   is_violated(Kind, Pairs)
    ).

post(dif, X-Y, _) :- dif(X, Y).
post(when, X-Y, Mark) :- when((?=(X, Y) ; ground(X)), ( var(Mark), Mark = ran )).
post(compare, X-Y, Mark) :- when(?=(X, Y), ( var(Mark), Mark = ran )).

is_violated(dif, Pairs) :- member(X-Y, Pairs), X == Y, !.

is_decided(dif, X-Y) :- X \= Y.
is_decided(when, X-Y) :- ( ?=(X, Y) -> true ; ground(X) ).
is_decided(compare, X-Y) :- ?=(X, Y).

has_right_mark(dif, _, _).
has_right_mark(compare, X-Y, Mark) :- ( ?=(X, Y) -> Mark == ran ; var(Mark) ).
has_right_mark(when, Pair, Mark) :- ( is_decided(when, Pair) -> Mark == ran ; var(Mark) ).

follows(Steps, Kind, Width, Model-Pairs, Real, Marks) :-
    \+ is_violated(Kind, Pairs),
    maplist(has_right_mark(Kind), Pairs, Marks),
    (   Width < 4, maplist(is_decided(Kind), Pairs) -> plain(Real) ; true ),
    (   Steps =:= 0
    ->  true
    ;   random_step(Pairs, Model, X = Y),
        term_variables(Model, Free),
        term_variables(Real, RealFree),
        copy_term(Free-(X = Y), RealFree-RealStep),
        Left is Steps - 1,
        (   \+ unify_with_occurs_check(X, Y)
        ->  follows(Left, Kind, Width, Model-Pairs, Real, Marks)
        ;   X = Y,
            (   call(RealStep)
            ->  follows(Left, Kind, Width, Model-Pairs, Real, Marks)
            ;   is_violated(Kind, Pairs)
            )
        )
    ).

:- begin_tests(settled).

test(pairs_that_meet, R == done) :-
    when(?=([A, B, _, _], [1, 2, 3, 4]), R = done), var(R), A = B.
test(independent_pairs, forall(between(1, 150, Seed))) :- agrees(compare, Seed, 200, 5, 25).
test(first_pair) :- dif(p(A, B), p(1, 2)), A = 7, plain(B).
test(last_pair) :- dif(p(A, B), p(1, 2)), B = 7, plain(A).
test(by_aliasing) :- dif(p(A, B), p(1, 2)), A = B, plain(A).
test(in_a_new_variable) :- dif(p(A, B), p(g(1), 2)), A = g(C), C = 2, plain(B).
test(others_stay, fail) :- dif(B, 3), dif(p(A, B), p(1, 2)), dif(B, 4), A = 7, B = 3.
test(oldest_first) :- dif(A-X, 1-1), dif(B-X, 1-2), A = 0, attvar(X), B = 0, plain(X).
test(other_attributes_stay, Y == 1) :- freeze(B, Y = 1), dif(A-B, 1-2), A = 7, B = 2.
test(long) :-
    numlist(1, 500, Ns), same_length(Ns, Xs), dif(Xs, Ns), nth1(250, Xs, no), plain(Xs).
test(long_residual, Goals == [dif(Left, Right)]) :-
    numlist(1, 12, Ns), same_length(Ns, [X|Xs]), dif([X|Xs], Ns), X = 1,
    copy_term(Xs, Ys, Goals), Left =.. [f|Ys], Ns = [_|Rest], Right =.. [f|Rest].
test(many_on_one_variable) :-
    length(Xs, 500), maplist({Y}/[X]>>dif(X-Y, 1-1), Xs), maplist(=(0), Xs), plain(Y).
test(when_either) :- when((nonvar(A) ; nonvar(B)), true), A = 1, plain(B).
test(when_apart) :- when(?=(f(A, B), f(1, 2)), true), B = 3, plain(A).
test(when_plain_in_the_goal) :- when((nonvar(A) ; nonvar(B)), plain(B)), A = 1.

test(random, forall(( member(Kind, [dif, when]),
                      member(size(Count, Width, Steps, Seeds),
                             [size(5, 1, 6, 40), size(8, 3, 10, 30), size(90, 14, 40, 5)]),
                      between(1, Seeds, Seed)
                    ))) :-
    agrees(Kind, Seed, Count, Width, Steps).

:- end_tests(settled).
