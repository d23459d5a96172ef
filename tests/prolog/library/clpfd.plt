:- use_module(library(clpfd)).

:- begin_tests(clpfd_propagation).

% narrows(Goal, X, Domain): Goal leaves X that domain, without labeling.
narrows(3 * X + 1 #= 22, X, 7..7).
narrows((X in 1..3 \/ 7..9, Y #= X + 1), Y, 2..4 \/ 8..10).
narrows((X in 1..3 \/ 7..9, Y #= X + Z + W, Z = 1, W = 1), Y, 3..5 \/ 9..11).
narrows((X in 1..3 \/ 7..9, Y #= 2 * X), Y, 2..6 \/ 14..18).
narrows((X + Y #= Z, X = Z), Y, 0..0).
narrows(X * _ #= 12, X, -12.. -1 \/ 1..12).
narrows(X * X #= 144, X, -12 \/ 12).
narrows(X ^ 3 #= -27, X, -3.. -3).
narrows(2 ^ X #= 1024, X, 10..10).
narrows(2 ^ X #= 2 ^ 300, X, 300..300).
narrows((X #> 0, X ^ 2 #= 10 ^ 60, Y * 10 ^ 29 #= X), Y, 10..10).
narrows(X // 3 #= 2, X, 6..8).
narrows((X mod 3 #= 1, X in 0..20), X, 1..19).
narrows(X #= _ rem 3, X, -2..2).
narrows((abs(X - 5) #> 3, X in 1..10), X, 1 \/ 9..10).
narrows((abs(X - Y) #\= 2, X in 1..5, Y = 3), X, 2..4).
narrows((X in 1..5, Y in 2..10, Z #= max(X, Y)), Z, 2..10).
narrows(X #= 1 #\/ X #= 3, X, 1 \/ 3).
narrows(#\ X #= 3, X, inf..2 \/ 4..sup).
narrows(_ #= 1 // 0 #<==> B, B, 0..0).
narrows((X in 1 \/ 3, Y in 2 \/ 4, X #= Y #<==> B), B, 0..0).
narrows((X in 1..9, X in 3..5 #<==> 0), X, 1..2 \/ 6..9).
narrows(([A, B] ins 1 \/ 3, X in 1..5, all_distinct([A, B, X])), X, 2 \/ 4..5).
narrows(([A, B] ins 1..2, all_distinct([A, B, X])), X, inf..0 \/ 3..sup).
narrows(element(_, [10, 20, 30], X), X, 10 \/ 20 \/ 30).
narrows((element(I, [10, 20, 30], X), X #> 10), I, 2..3).
narrows(global_cardinality([3, 1, X], [1-1, 3-1, 5-_]), X, 5..5).
narrows((global_cardinality([X, _], [1-1, 2-1], [cost(C, [[1, 2], [5, 3]])]), X = 2), C, 7..7).
narrows((serialized([2, Y], [2, 3]), Y in 0..10), Y, 4..10).
narrows((X in 0..9, cumulative([task(2, 3, _, 1, a), task(X, 2, _, 1, b)])), X, 0 \/ 5..9).
narrows(lex_chain([[1, 2], [1, X]]), X, 2..sup).
narrows(automaton([5, 7], T, [0, 0], [source(a), sink(a)], [arc(a, 0, a, [C + T])], [C], [0], [F]),
        F, 12..12).

test(narrows, [forall(narrows(Goal, X, Expected)), Domain == Expected]) :-
    call(Goal),
    fd_dom(X, Domain).

impossible(2 * _ + 4 * _ #= 7).
impossible(X #= X + 1).
impossible((X #\= Y, X = Y)).
impossible((X #< Y, X = Y)).
impossible(_ #= 2 ^ (-1)).
impossible(_ #\= 1 // 0).
impossible(_ #= 7 rdiv 2).
impossible(([X, Y] ins 0..100000, X #< Y, Y #< X)).
impossible(circuit([2, 1, _, _])).
impossible(transpose([[1, 2], [3]], _)).

test(impossible, [forall(impossible(Goal)), fail]) :- call(Goal).

test(unbounded_propagation_ends) :- X #> Y, Y #> X, X #> 0, Z #> Z * Z, Z #> 1.
test(first_bound_always_wakes, High == -90) :-
    X + Y #= 10, length(Others, 40), all_different([X|Others]), X #>= 100 #<==> Last,
    numlist(1, 40, Others), Last = 1, fd_sup(Y, High).
test(wakes_other_attributes, Y == 3) :- freeze(X, Y = X), X #> 2, X #< 4.
test(aliases_other_attributes, fail) :- X in 1..2, Y in 1..2, dif(X, Y), X #= Y.
test(copies_are_independent, X-Y == 1-3) :-
    A + B #= 3, copy_term(A-B, C-Y), B = 2, C = 0, X = A.
test(survives_collection, Y == 4) :- X + 1 #= Y, garbage_collect, X = 3.
test(order_follows_domains, Order == (>)) :- zcompare(Order, X, 4), var(Order), X #> 6.
test(long_sum, Sum == 20000) :-
    length(Xs, 20000), foldl([X, S, S + X]>>true, Xs, 0, Total), Sum #= Total,
    findall(1, member(_, Xs), Xs).

:- end_tests(clpfd_propagation).

:- multifile clpfd:run_propagator/2.

clpfd:run_propagator(is_small(X, Answer), State) :-
    (   fd_sup(X, High), High \== sup, High < 10
    ->  clpfd:kill(State),
        Answer = yes
    ;   true
    ).

:- begin_tests(clpfd_custom).

is_small(X, Answer) :-
    clpfd:make_propagator(is_small(X, Answer), Propagator),
    clpfd:init_propagator(X, Propagator),
    clpfd:trigger_once(Propagator).

test(at_once, Answer == yes) :- is_small(3, Answer).
test(on_narrowing, Answer == yes) :- is_small(X, Answer), X #< Y, Y #< 50, var(Answer), Y #< 5.
test(residual, Goals == [is_small(Y, B)]) :- is_small(X, A), copy_term(X-A, Y-B, Goals).

:- end_tests(clpfd_custom).

:- begin_tests(clpfd_arithmetic).

factorial(0, 1).
factorial(N, F) :- N #> 0, M #= N - 1, F #= N * G, factorial(M, G).

quotient(X, Y, Z) :- Z #= X // Y.
power(X, Y, Z) :- X ^ Y #= Z.

list_length([], 0).
list_length([_|Rest], N) :- N #> 0, N #= M + 1, list_length(Rest, M).

test(long_chain_of_bounds, N == 10000) :- length(List, 10000), list_length(List, N).
test(forwards, all(F == [2432902008176640000])) :- factorial(20, F).
test(backwards, all(N == [5])) :- factorial(N, 120).
test(no_such_factorial, fail) :- factorial(_, 3).
test(by_zero, fail) :- quotient(1, 0, _).
test(checks) :- quotient(7, 2, 3), \+ quotient(7, 2, 4).
test(takes_expressions, Z == 3) :- quotient(3 + 4, 2, Z), quotient(7, 2, 1 + 2).
test(negative_power, Z == -1) :- \+ power(2, -1, _), power(-1, -3, Z).
test(float_operand, error(domain_error(clpfd_expression, 1.0))) :- quotient(1.0, 1, _).
test(float_result, error(domain_error(clpfd_expression, 1.0))) :- quotient(1, 1, 1.0).

:- end_tests(clpfd_arithmetic).

:- begin_tests(clpfd_labeling).

order([], [1-0, 1-1, 2-0, 2-1, 3-0, 3-1]).
order([down], [3-1, 3-0, 2-1, 2-0, 1-1, 1-0]).
order([ff], [1-0, 2-0, 3-0, 1-1, 2-1, 3-1]).
order([min, enum], [1-0, 2-0, 3-0, 1-1, 2-1, 3-1]).
order([max, bisect, down], [3-1, 3-0, 2-1, 2-0, 1-1, 1-0]).

test(order, [forall(order(Options, Expected)), Found == Expected]) :-
    findall(X-Y, (X in 1..3, Y in 0..1, labeling(Options, [X, Y])), Found).
test(best_first, all(X-Y == [2-2, 3-1, 1-3])) :-
    [X, Y] ins 1..3, X + Y #= 4, labeling([max(X * Y), min(Y)], [X, Y]).
test(no_choice_after_last, X == 2) :- X in 1..2, indomain(X), X > 1.

:- end_tests(clpfd_labeling).

:- begin_tests(clpfd_reflection).

shown(X #= Y + 2, [Y + 2 #= X]).
shown(X #< Y, [X #=< Y + -1]).
shown(X #=< Y, [Y #>= X]).
shown(X #\= Y + 1, [X #\= Y + 1]).
shown(2 * X + 3 * Y #= 7, [2 * X + 3 * Y #= 7]).
shown(X * Y #= Z, [X * Y #= Z]).
shown(X #= X, [X in inf..sup]).
shown(X #= 3 #<==> B, [X #= 3 #<==> B, B in 0..1]).
shown(all_different([X, Y]), [all_different([X, Y])]).

test(residuals, [forall(shown(Goal, Expected)), Found == Sorted]) :-
    copy_term(Goal, Posted),
    term_variables(Goal, Originals),
    term_variables(Posted, Variables),
    call(Posted),
    copy_term(Variables, Originals, Qualified),
    maplist([clpfd:Plain, Plain]>>true, Qualified, Goals),
    msort(Goals, Found),
    msort(Expected, Sorted).
test(ends, [Low, High, Size] == [6, sup, sup]) :-
    X #> 5, fd_inf(X, Low), fd_sup(X, High), fd_size(X, Size).
test(degree, Degree == 2) :- X #\= _, X #< _, fd_degree(X, Degree).
test(sets, Members-Range == [1, 2, 5]-(1..2 \/ 5)) :-
    range_to_fdset(1..5, All), list_to_fdset([4, 3, 9], Some), fdset_subtract(All, Some, Set),
    fdset_to_list(Set, Members), fdset_to_range(Set, Range).
test(set_parts, [Low, High, Only] == [1, 3, 5]) :-
    X in 1..3 \/ 5, fd_set(X, Set), fdset_parts(Set, Low, High, Rest), fdset_singleton(Rest, Only).
test(set_relations) :-
    fdset_interval(A, 1, 3), fdset_complement(A, B), fdset_disjoint(A, B), fdset_union(A, B, All),
    fdset_min(All, inf), fdset_subset(A, All), fdset_intersection(A, B, None), empty_fdset(None).

:- end_tests(clpfd_reflection).

:- begin_tests(clpfd_errors).

mistake(_ #= 1.5, domain_error(clpfd_expression, 1.5)).
mistake(_ #= 7 / 2, domain_error(clpfd_expression, 7 / 2)).
mistake(2 #<==> _, domain_error(clpfd_reifiable_expression, 2)).
mistake(_ in 1..a, domain_error(clpfd_domain, 1..a)).
mistake(_ in 1.._, instantiation_error).
mistake(a in 1..3, type_error(integer, a)).
mistake((X in 1..3, X = a), type_error(integer, a)).
mistake((X #< Y, X-Y = 1-a), type_error(integer, a)).
mistake(all_different(none), type_error(list, none)).
mistake(sum([_], below, 5), domain_error(scalar_product_relation, below)).
mistake(chain([_], #\=), domain_error(chain_relation, #\=)).
mistake(global_cardinality([_], [a]), domain_error(gcc_pair, a)).
mistake((X #> 0, label([X])), instantiation_error).
mistake(label([a]), type_error(integer, a)).
mistake(labeling([fastest], []), domain_error(labeling_option, fastest)).
mistake(labeling([up, down], []), domain_error(consistent_labeling_options, [up, down])).
mistake(labeling([ff, ff], []), domain_error(nonrepeating_labeling_options, [ff, ff])).
mistake((X in 1..3, labeling([min(_)], [X])), instantiation_error).

test(mistakes, [forall(mistake(Goal, Expected)), Error == Expected]) :-
    catch(Goal, error(Error, _), true).
test(cyclic_expression, error(domain_error(clpfd_expression, _))) :- X = X + 1, _ #= X.
test(long_propagation_is_interrupted, throws(time_limit_exceeded)) :-
    Far is 10 ^ 15,
    call_with_time_limit(0.05, ([X, Y] ins 0..Far, X #< Y, Y #< X)).

:- end_tests(clpfd_errors).
