% Union-find with ranks and path compression, on 50,000 elements.
:- use_module(library(chr)).
:- chr_option(debug, off).
:- chr_option(optimize, full).
:- chr_constraint join(+int, +int), find(+int, ?int), root(+int, +int), parent(+int, +int), link(+int, +int).

join(A, B) <=> find(A, X), find(B, Y), link(X, Y).
parent(A, B), find(A, X) <=> find(B, X), parent(A, X).
root(A, _) \ find(A, X) <=> X = A.
link(A, A) <=> true.
link(A, B), root(A, N), root(B, M) <=> N >= M | parent(B, A), K is max(N, M + 1), root(A, K).
link(B, A), root(A, N), root(B, M) <=> N >= M | parent(B, A), K is max(N, M + 1), root(A, K).

alone(A) :- root(A, 0).
joined(A) :- B is A * 7919 mod 50000 + 1, join(A, B), C is A // 2 + 1, join(B, C).

setup.
run :- numlist(1, 50000, All), maplist(alone, All), maplist(joined, All), find(1, X), find(50000, Y), X == Y.
