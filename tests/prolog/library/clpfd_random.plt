% Random small problems have exactly the solutions that enumeration finds. The enumeration uses
% plain arithmetic and list predicates only.

:- use_module(library(clpfd)).

:- begin_tests(clpfd_random).

test(arithmetic, Wrong == []) :- disagreements(comparison, 0, 500, Wrong).
test(big_numbers, Wrong == []) :- Far is 2 ^ 63 - 2, disagreements(scaled, Far, 150, Wrong).
test(reification, Wrong == []) :- disagreements(formula(2), 0, 300, Wrong).
test(global_constraints, Wrong == []) :- disagreements(global, 1, 600, Wrong).
test(optimisation, Wrong == []) :-
    findall(Seed, (seed(100, Seed), \+ sorted_by_cost(Seed)), Wrong).

% A collection at every call is slow, so that run takes fewer seeds.
seed(Count, Seed) :-
    ( current_prolog_flag('$gc_stress', true) -> Last is Count // 20 ; Last = Count ),
    between(1, Last, Seed).

disagreements(Maker, Centre, Count, Wrong) :-
    findall(Seed-Problem,
            (   seed(Count, Seed),
                problem(Seed, Maker, Centre, Problem),
                \+ agrees(Problem)
            ),
            Wrong).

problem(Seed, Maker, Centre, problem(Xs, Domains, Constraints, Options)) :-
    set_random(seed(Seed)),
    some(2, 4, =(_), Shape),
    same_length(Shape, Xs),
    maplist(domain(Centre), Xs, Domains),
    some(1, 2, constraint(Maker, Xs), Constraints),
    maplist(pick, [[leftmost, ff, ffc, min, max], [up, down], [step, enum, bisect]], Options).

agrees(Problem) :-
    Problem = problem(Xs, Domains, Constraints, Options),
    enumerated(Problem, Expected),
    maplist(membership, Xs, Domains, Memberships),
    forall(posting_order(Domains, Memberships, Constraints, Goals),
           (   findall(Xs, (maplist(call, Goals), labeling(Options, Xs)), Found),
               msort(Found, Expected)
           )),
    findall(Ys,
            (   maplist(call, Memberships),
                maplist(call, Constraints),
                copy_term(Xs, Ys, Residuals),
                maplist(call, Residuals),
                label(Ys)
            ),
            Expected).

% Domains that come last try unbounded variables. Between huge values their bounds could creep.
posting_order(_, Memberships, Constraints, Goals) :-
    append(Memberships, Constraints, Goals).
posting_order([[Value|_]|_], Memberships, Constraints, Goals) :-
    Value < 10,
    append(Constraints, Memberships, Goals).

sorted_by_cost(Seed) :-
    problem(Seed, comparison, 0, Problem),
    Problem = problem(Xs, Domains, Constraints, Options),
    Xs = [X, Y|_],
    maplist(membership, Xs, Domains, Memberships),
    append(Memberships, Constraints, Goals),
    findall(Xs, (maplist(call, Goals), labeling([max(X * Y), min(X)|Options], Xs)), Found),
    enumerated(Problem, Expected),
    msort(Found, Expected),
    findall(Loss-X, (member(Xs, Found), Loss is -X * Y), Costs),
    msort(Costs, Costs).

enumerated(problem(Xs, Domains, Constraints, _), Solutions) :-
    findall(Xs, (maplist(member, Xs, Domains), maplist(holds, Constraints)), Solutions).

membership(X, Values, X in_set Set) :-
    list_to_fdset(Values, Set).

% Making problems.

pick(List, X) :- random_member(X, List).

some(Least, Most, Maker, List) :-
    random_between(Least, Most, Length),
    length(List, Length),
    maplist(Maker, List).

domain(Centre, _, Values) :-
    some(2, 7, random_between(-3, 4), Offsets),
    maplist(plus(Centre), Offsets, All),
    sort(All, Values).

constraint(Maker, Xs, Constraint) :-
    (   random_between(1, 10, 1)
    ->  pick(Xs, X), pick(Xs, Y), Constraint = (X = Y)
    ;   call(Maker, Xs, Constraint)
    ).

small(X) :- random_between(-3, 4, X).

operand(Xs, X) :-
    (   random_between(1, 4, 1) -> small(X) ; pick(Xs, X) ).

expression(Depth, Xs, Expression) :-
    (   ( Depth =:= 0 ; random_between(1, 4, 1) )
    ->  operand(Xs, Expression)
    ;   Below is Depth - 1,
        expression(Below, Xs, A),
        expression(Below, Xs, B),
        operand(Xs, C),
        pick([A + B, A + B, A - B, A - B, A * B, A * B, A // B, A div B, A mod B, A rem B,
              A rdiv B, A ^ C, min(A, B), max(A, B), abs(A), -A, \ A, A /\ B, A \/ B, A xor B,
              A << C, A >> C], Expression)
    ).

relation(Name) :- pick([#=, #=, #\=, #<, #=<, #>, #>=], Name).

comparison(Xs, Comparison) :-
    expression(2, Xs, A),
    expression(1, Xs, B),
    relation(Name),
    Comparison =.. [Name, A, B].

% Sums, products and quotients that cross 64 bits.
scaled(Xs, Comparison) :-
    some(4, 4, pick(Xs), [A, B, C, D]),
    small(K),
    pick([A + B - (C + D), A * B - C * D, A ^ 2 - B * C, (A * B) // C - D, K * A - K * B,
          A mod B - K, (A * B) rem C, (A * B) div C - D, abs(A - B), max(A, B) - C], Expression),
    relation(Name),
    small(Bound),
    Comparison =.. [Name, Expression, Bound].

formula(0, Xs, Formula) :-
    !,
    comparison(Xs, Comparison),
    some(2, 2, pick(Xs), [X, Y]),
    some(2, 2, small, [Low, High]),
    some(1, 12, some(2, 2, small), Rows),
    pick([Comparison, Comparison, X #= Low, X #\= Y, X in Low..High, tuples_in([[X, Y]], Rows),
          tuples_in([[X, Y], [Y, X]], Rows)], Formula).
formula(Depth, Xs, Formula) :-
    Below is Depth - 1,
    random_between(0, Below, Other),
    formula(Below, Xs, P),
    formula(Other, Xs, Q),
    pick([P #/\ Q, P #\/ Q, P #==> Q, P #<== Q, P #<==> Q, P #\ Q, #\ P], Formula).

global(Xs, Constraint) :-
    random_permutation(Xs, Ys),
    some(6, 6, operand(Xs), [A, B, C, D, E, F]),
    some(3, 3, small, Weights),
    some(3, 3, random_between(0, 3), [K, L, M]),
    some(4, 30, some(3, 3, small), Rows),
    relation(Name),
    pick([#=, #<, #=<, #>, #>=], Order),
    pick([<, =, >], Sign),
    pick([ all_different([A|Ys]), all_distinct(Ys), all_distinct([A, B, C]), circuit(Ys),
           element(A, [B, C, K, D], E), tuples_in([[A, B, C]], Rows), sum(Ys, Name, A),
           scalar_product(Weights, [A, B, C], Name, D), chain([A, B, C], Order),
           global_cardinality(Ys, [0-A, 1-B, 2-C]), global_cardinality(Ys, [1-K, 2-A, 3-B]),
           lex_chain([[A, B, C], [D, E, F]]), zcompare(Sign, A, B), serialized([A, B, C], [K, L, M]),
           cumulative([task(A, 2, _, 1, a), task(B, C, _, 2, b), task(D, 3, _, E, c)], [limit(3)]),
           disjoint2([r(A, 2, B, K), r(C, 1, D, 2)]),
           automaton([A, B, C], [source(a), sink(b)], [arc(a, 0, a), arc(a, 1, b), arc(b, 2, b)])
         ], Constraint).

% What the constraints mean, for known values.

holds(X = Y) :- X =:= Y.
holds(A #= B) :- values(A, B, X, Y), X =:= Y.
holds(A #\= B) :- values(A, B, X, Y), X =\= Y.
holds(A #< B) :- values(A, B, X, Y), X < Y.
holds(A #=< B) :- values(A, B, X, Y), X =< Y.
holds(A #> B) :- holds(B #< A).
holds(A #>= B) :- holds(B #=< A).
holds(X in Low..High) :- between(Low, High, X).
holds(#\ P) :- \+ holds(P).
holds(P #/\ Q) :- holds(P), holds(Q).
holds(P #\/ Q) :- ( holds(P) -> true ; holds(Q) ).
holds(P #==> Q) :- ( holds(P) -> holds(Q) ; true ).
holds(P #<== Q) :- holds(Q #==> P).
holds(P #<==> Q) :- ( holds(P) -> holds(Q) ; \+ holds(Q) ).
holds(P #\ Q) :- \+ holds(P #<==> Q).
holds(tuples_in(Tuples, Rows)) :- subset(Tuples, Rows).
holds(all_different(Xs)) :- is_set(Xs).
holds(all_distinct(Xs)) :- is_set(Xs).
holds(element(Index, Xs, X)) :- Index > 0, nth1(Index, Xs, X).
holds(sum(Xs, Name, Total)) :- sum_list(Xs, Sum), compares(Name, Sum, Total).
holds(scalar_product([K, L, M], [A, B, C], Name, Total)) :-
    compares(Name, K * A + L * B + M * C, Total).
holds(chain([A, B, C], Name)) :- compares(Name, A, B), compares(Name, B, C).
holds(lex_chain([Xs, Ys])) :- Xs @=< Ys.
holds(zcompare(Order, X, Y)) :- compare(Order, X, Y).
holds(global_cardinality(Xs, Pairs)) :-
    forall(member(X, Xs), memberchk(X-_, Pairs)),
    forall(member(Key-Count, Pairs), aggregate_all(count, member(Key, Xs), Count)).
holds(circuit(Xs)) :-
    foldl(follow(Xs), Xs, Visited, 1, 1),
    is_set(Visited).
holds(serialized(Starts, Durations)) :-
    pairs_keys_values(Tasks, Starts, Durations),
    forall((append(_, [S-D|Rest], Tasks), member(T-E, Rest)), (S + D =< T ; T + E =< S)).
holds(cumulative(Tasks, [limit(Limit)])) :-
    forall(member(task(Time, Duration, _, Use, _), Tasks),
           (   Duration > 0,
               Use >= 0,
               findall(U, (member(task(S, D, _, U, _), Tasks), S =< Time, Time < S + D), Uses),
               sum_list(Uses, Load),
               Load =< Limit
           )).
holds(disjoint2([r(X, W, Y, H), r(A, V, B, G)])) :-
    once((X + W =< A ; A + V =< X ; Y + H =< B ; B + G =< Y)).
holds(automaton(Word, _, _)) :-
    memberchk(Word, [[1, 2, 2], [0, 1, 2], [0, 0, 1]]).

follow(Xs, _, Next, At, Next) :- At > 0, nth1(At, Xs, Next).

compares(Name, A, B) :- Comparison =.. [Name, A, B], holds(Comparison).

values(A, B, X, Y) :- value(A, X), value(B, Y).

value(X, X) :- integer(X), !.
value(Expression, Value) :-
    Expression =.. [Name|Operands],
    maplist(value, Operands, Values),
    Simple =.. [Name|Values],
    \+ (Simple = X ^ Y, Y < 0, abs(X) =\= 1),
    \+ (Values = [_, 0], memberchk(Name, [//, div, mod, rem, rdiv])),
    Value is Simple,
    integer(Value).

:- end_tests(clpfd_random).
