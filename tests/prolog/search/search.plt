:- use_module(library(goat)).

:- begin_tests(search).

link(a, b). link(b, c). link(c, a). link(c, d). link(a, e). link(e, d). link(a, e). link(x, y).

toll(s, a, 1). toll(s, b, 4). toll(a, b, 1). toll(b, g, 5). toll(a, g, 9). toll(g, s, 1).

% Admissible, but not consistent: b is closed first by its dearer way.
misleading(a, 6).
misleading(State, 0) :- State \== a.

leg(From, To, Cost) :- member(From-To, [s-b, b-g]), dijkstra(toll, From, To, _, Cost).
half(Half, N) :- N mod 2 =:= 0, Half is N // 2.
loose(a, f(_)).
refund(a, b, -1).
note(Log, Event, State, G, H) :- arg(1, Log, Old), nb_setarg(1, Log, [Event-State-G-H|Old]).

branch(N, Child) :- N < 8192, ( Child is 2 * N ; Child is 2 * N + 1 ).
heap_in_use(Bytes) :- garbage_collect, statistics(globalused, Bytes).
heap_in_use_noted :- heap_in_use(Bytes), nb_setval(heap_in_use, Bytes).

% Twelve trees of 1,023 states, each with two leaves that lead to the next.
ladder(Rung-N, Rung-Child) :- N < 512, ( Child is 2 * N ; Child is 2 * N + 1 ).
ladder(Rung-N, Next-1) :- Rung < 11, memberchk(N, [512, 1023]), Next is Rung + 1.

field(X0-Y0, X-Y) :-
    member(DX-DY, [1-0, 0-1, -1-0, 0-(-1)]), X is X0 + DX, Y is Y0 + DY,
    between(1, 60, X), between(1, 60, Y).

% The dead ends make the walk forget that only its path barred the way from x to a.
detour(From, To) :- member(From-To, [s-a, s-x, a-x, a-g, x-a]).
detour(x, dead_end(N)) :- between(1, 1100, N).

:- dynamic opened/0.
door(From, To) :- member(From-To, [s-a, s-b, s-d, b-c, c-g, d-a]).
door(a, g) :- opened.

test(dfs_in_clause_order_each_once, all(Path == [[a, b, c, d], [a, e, d]])) :-
    dfs(link, a, d, Path).
test(dfs_passes_through_goals, all(Path == [[1], [1, 2], [1, 2, 3]])) :-
    dfs(succ, 1, _, Path, [max_depth(2)]).
test(dfs_stops_at_a_ground_goal, all(Path == [[1, 2, 3]])) :-
    dfs(succ, 1, 3, Path).
test(ids_shortest_first, all(Path == [[a, e, d], [a, b, c, d]])) :-
    ids(link, a, d, Path).
test(ids_ends, fail) :-
    ids(link, a, y, _).
test(bfs_start_is_goal, Path == [a]) :-
    bfs(link, a, a, Path).
test(bfs_max_depth, fail) :-
    bfs(succ, 0, 4, _, [max_depth(3)]).
test(goal_test_binds, Goal-Half == 6-3) :-
    bfs(succ, 5, Goal, _, [goal(half(Half))]).
test(reopening, Path-Cost == [s, a, b, g]-7) :-
    astar(toll, misleading, s, g, Path, Cost).
test(idastar, Path-Cost == [s, a, b, g]-7) :-
    idastar(toll, misleading, s, g, Path, Cost).
test(max_depth_keeps_a_dearer_shorter_way, Path-Cost == [s, b, g]-9) :-
    dijkstra(toll, s, g, Path, Cost, [max_depth(2)]).
test(nested, Cost == 7) :-
    dijkstra(leg, s, g, _, Cost).
test(expanded, Count == 3) :-
    dijkstra(toll, s, g, _, _, [expanded(Count), max_nodes(3)]).
test(max_nodes, [ forall(member(Search, [dfs, ids, bfs])), error(resource_error(max_nodes)) ]) :-
    call(Search, succ, 0, none, _, [max_nodes(50)]).
test(trace, Events == [opened-b-0-0, closed-b-0-0, opened-g-5-0, closed-g-5-0]) :-
    Log = log([]),
    dijkstra(toll, b, g, _, _, [trace(note(Log))]),
    Log = log(Latest), reverse(Latest, Events).
test(unbound_state, [ forall(member(Search, [dfs, ids, bfs])), error(instantiation_error) ]) :-
    call(Search, loose, a, b, _).
test(negative_cost, error(domain_error(not_less_than_zero, -1))) :-
    dijkstra(refund, a, b, _, _).
test(missing_estimate, error(existence_error(estimate, s))) :-
    astar(toll, link, s, g, _, _).
test(unknown_option, error(domain_error(search_option, depth(3)))) :-
    bfs(link, a, d, _, [depth(3)]).

square(X-Y, NextX-NextY) :-
    member(DX-DY, [1-0, 0-1, -1-0, 0-(-1)]),
    NextX is X + DX, NextY is Y + DY, between(1, 6, NextX), between(1, 6, NextY).
fare(From, From-To, To, Cost) :- toll(From, To, Cost).
tenths(Left, Tenth, Rest, Cost) :- select(Tenth, Left, Rest), Cost is Tenth / 10.0.
grow(N, Next, N) :- Next is N + 1.

test(dfs_expands_a_fruitless_state_once, Path == [1-1, out]) :-
    once(dfs([S, Next]>>( square(S, Next) ; S == 1-1, Next = out ), 1-1, out, Path,
             [max_nodes(36)])).
test(unreachable_goal, [ forall(member(Search/Limits, [dfs/[max_depth(20)], ids/[]])), fail ]) :-
    call(Search, square, 1-1, out, _, [max_nodes(400)|Limits]).
test(ids_finds_a_far_goal_soon, Length == 11) :-
    once(ids(square, 1-1, 6-6, Path, [max_nodes(200)])), length(Path, Length).
test(tree_is_forgotten, [forall(member(Search, [dfs, ids])), true(Bytes < 1000000)]) :-
    heap_in_use(Before),
    once(call(Search, branch, 1, 16383, _, [goal([_]>>heap_in_use_noted)])),
    nb_getval(heap_in_use, After),
    Bytes is After - Before.
test(forgetting_stops_when_states_recur, fail) :-
    dfs(ladder, 0-1, none, _, [max_nodes(40000)]).
test(forgetting_a_long_path_costs_little, fail) :-
    dfs(field, 1-1, none, _, [max_nodes(10000)]).
test(forgetting_loses_no_path, all(Path == [[s, a, g], [s, x, a, g]])) :-
    dfs(detour, s, g, Path).
test(move_added_between_answers,
     [ forall(member(Search, [dfs, ids])), cleanup(retractall(opened)),
       true(Paths == [[s, b, c, g], [s, d, a, g]])
     ]) :-
    findall(Path, (call(Search, door, s, g, Path), assertz(opened)), Paths).
test(plan, Moves-Path-Cost == [s-a, a-b, b-g]-[s, a, b, g]-7) :-
    plan(fare, s, g, Moves, Cost, [states(Path), heuristic(misleading), max_cost(inf)]).
test(empty_plan, all(Moves-Cost == [[]-0])) :-
    plans(fare, s, s, Moves, Cost).
test(plans_forgive_rounding, Count == 6) :-
    aggregate_all(count, plans(tenths, [1, 2, 3], [], _, _, [max_cost(0.6)]), Count).
test(max_cost_ends_an_endless_search, fail) :-
    dijkstra(grow, 1, none, _, _, [max_cost(100)]).
test(least_cost_of_one_state, Cost == 6) :-
    least_cost(grow, 1, 4, Cost).
test(least_cost_that_is_given, all(State == [3])) :-
    least_cost(grow, 1, State, 3).
test(least_cost_is_lazy, Count == 2) :-
    once(least_cost(grow, 1, _, _, [goal(<(2)), expanded(Count)])).
test(option_of_another_search,
     [ forall(member(Search, [ bfs(link, a, d, _, [max_cost(1)]),
                               dijkstra(toll, s, g, _, _, [heuristic(misleading)]),
                               least_cost(toll, s, _, _, [states(_)])
                             ])),
       error(domain_error(search_option, _))
     ]) :-
    call(Search).
test(lambda_as_goal,
     [ forall(member(Goal, [[S]>>(S > 3), _/[S]>>(S > 3), \S^(S > 3)])),
       error(domain_error(state, _))
     ]) :-
    bfs(succ, 0, Goal, _).

test(goat_has_ten_valid_states, Count == 10) :-
    aggregate_all(count, valid(_), Count).
test(goat_has_two_plans, all(Length == [8, 8])) :-
    start(Start), goal(Goal), ids_start(Start, Goal, Path), length(Path, Length).
test(goat_tells_the_crossings, all(Crossing == [1, 2, 3, 4, 5, 6, 7])) :-
    with_output_to(string(Text), save_the_goat),
    between(1, 9, Crossing),
    format(string(Words), "\n~d. The ferryman", [Crossing]),
    sub_string(Text, _, _, _, Words).

:- end_tests(search).
