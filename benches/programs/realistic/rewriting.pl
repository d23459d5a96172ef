% Symbolic work: derivatives, a rewriter built on =../2, and type inference with copy_term/2.
d(X, X, 1) :- !.
d(C, _, 0) :- atomic(C).
d(U + V, X, A + B) :- d(U, X, A), d(V, X, B).
d(U * V, X, A * V + U * B) :- d(U, X, A), d(V, X, B).
d(sin(U), X, cos(U) * A) :- d(U, X, A).
d(cos(U), X, -1 * sin(U) * A) :- d(U, X, A).

rewrite(0 + X, X).
rewrite(X + 0, X).
rewrite(1 * X, X).
rewrite(X * 1, X).
rewrite(0 * _, 0).
rewrite(_ * 0, 0).
rewrite(X + Y, 2 * X) :- X == Y.
rewrite(E, V) :- compound(E), E =.. [_, A, B], number(A), number(B), V is E.

simplify(E, S) :-
    E =.. [F|Args],
    maplist(simplify, Args, Simple),
    E1 =.. [F|Simple],
    ( rewrite(E1, S) -> true ; S = E1 ).

derivative(_, E, S) :- d(E, x, D), simplify(D, S).

type(v(X), Env, T) :- memberchk(X-Scheme, Env), ( Scheme = poly(P) -> copy_term(P, T) ; Scheme = mono(T) ).
type(fn(X, B), Env, (A -> R)) :- type(B, [X-mono(A)|Env], R).
type(ap(F, X), Env, R) :- type(F, Env, TF), type(X, Env, A), unify_with_occurs_check(TF, (A -> R)).
type(let(X, E, B), Env, T) :- type(E, Env, P), type(B, [X-poly(P)|Env], T).

program(0, v(id)) :- !.
program(N, let(Name, ap(v(twice), v(id)), ap(ap(v(compose), v(Name)), Rest))) :-
    gensym(f, Name),
    M is N - 1,
    program(M, Rest).

run(Sines-Type) :-
    numlist(1, 6, Times),
    foldl(derivative, Times, sin(x * x) * cos(x + 3) * x, E),
    aggregate_all(count, sub_term(sin(_), E), Sines),
    program(300, Body),
    type(let(id, fn(x, v(x)),
             let(compose, fn(f, fn(g, fn(x, ap(v(f), ap(v(g), v(x)))))),
                 let(twice, fn(f, ap(ap(v(compose), v(f)), v(f))), Body))), [], Type),
    numbervars(Type, 0, _).
