/*  State-space search: state the moves, and call one predicate.

    The algorithms are in search/depth_first, search/best_first and search/idastar. What they share is
    in search/problem. A part whose names start with '$search_' loads when it is first called.
*/

:- module(search,
          [ dfs/4, dfs/5, ids/4, ids/5, bfs/4, bfs/5,
            dijkstra/5, dijkstra/6, astar/6, astar/7, idastar/6, idastar/7,
            plan/5, plan/6, plans/5, plans/6, least_cost/4, least_cost/5
          ]).
:- use_module(library(search/problem)).
:- use_module(library(search/depth_first)).

:- meta_predicate
    dfs(2, +, ?, -), dfs(2, +, ?, -, :),
    ids(2, +, ?, -), ids(2, +, ?, -, :),
    bfs(2, +, ?, -), bfs(2, +, ?, -, :),
    dijkstra(3, +, ?, -, -), dijkstra(3, +, ?, -, -, :),
    astar(3, 2, +, ?, -, -), astar(3, 2, +, ?, -, -, :),
    idastar(3, 2, +, ?, -, -), idastar(3, 2, +, ?, -, -, :),
    plan(4, +, ?, -, -), plan(4, +, ?, -, -, :),
    plans(4, +, ?, -, -), plans(4, +, ?, -, -, :),
    least_cost(3, +, ?, ?), least_cost(3, +, ?, ?, :).

%!  dfs(:Step, +Start, ?Goal, -Path) is nondet.
%!  dfs(:Step, +Start, ?Goal, -Path, :Options) is nondet.
%
%   Depth-first search. Path is each cycle-free list of states from Start to a state that unifies
%   with Goal, in the order in which call(Step, State, Next) gives the moves. It does not walk
%   again where it has found nothing. The Options are those of astar/7, but for max_cost/1.

dfs(Step, Start, Goal, Path) :-
    dfs(Step, Start, Goal, Path, []).

dfs(Step, Start, Goal, Path, Options) :-
    search(depth_first, steps(Step), none, Start, Goal, Options, Path, _).

%!  ids(:Step, +Start, ?Goal, -Path) is nondet.
%!  ids(:Step, +Start, ?Goal, -Path, :Options) is nondet.
%
%   Iterative deepening: the paths of dfs/4, each once, shortest first. It works in infinite
%   spaces, and ends when a round cuts nothing off. The Options are those of dfs/5.
%
%       ?- once(ids(succ, 1, 4, Path)).
%       Path = [1, 2, 3, 4].

ids(Step, Start, Goal, Path) :-
    ids(Step, Start, Goal, Path, []).

ids(Step, Start, Goal, Path, Options) :-
    search(deepening, steps(Step), none, Start, Goal, Options, Path, _).

%!  bfs(:Step, +Start, ?Goal, -Path) is semidet.
%!  bfs(:Step, +Start, ?Goal, -Path, :Options) is semidet.
%
%   Breadth-first search: one path with the fewest steps, where call(Step, State, Next) gives the
%   moves. The Options are those of dfs/5.
%
%       ?- bfs(plus(3), 1, Goal, Path, [goal(<(8))]).
%       Goal = 10,
%       Path = [1, 4, 7, 10].

bfs(Step, Start, Goal, Path) :-
    bfs(Step, Start, Goal, Path, []).

bfs(Step, Start, Goal, Path, Options) :-
    search('$search_breadth', steps(Step), none, Start, Goal, Options, Path, _).

%!  dijkstra(:Step, +Start, ?Goal, -Path, -Cost) is semidet.
%!  dijkstra(:Step, +Start, ?Goal, -Path, -Cost, :Options) is semidet.
%
%   One cheapest path, where call(Step, State, Next, StepCost) gives the moves. It is astar/7
%   without a heuristic.

dijkstra(Step, Start, Goal, Path, Cost) :-
    dijkstra(Step, Start, Goal, Path, Cost, []).

dijkstra(Step, Start, Goal, Path, Cost, Options) :-
    search('$search_best', costs(Step), none, Start, Goal, Options, Path, Cost).

%!  astar(:Step, :Heuristic, +Start, ?Goal, -Path, -Cost) is semidet.
%!  astar(:Step, :Heuristic, +Start, ?Goal, -Path, -Cost, :Options) is semidet.
%
%   A* search. Path is one cheapest list of states from Start to a state that unifies with Goal,
%   where call(Step, State, Next, StepCost) gives the moves, as long as the estimate of
%   call(Heuristic, State, Estimate) never exceeds the cost that is left. Options:
%
%     - goal(:Test): a state is a goal only if call(Test, State) succeeds too.
%     - max_depth(+N): a path has at most N steps.
%     - max_cost(+C): a path costs at most C.
%     - max_nodes(+N): a resource_error if N expansions are not enough.
%     - expanded(-N): how many states were expanded.
%     - trace(:Hook): call(Hook, Event, State, G, H) for each state, as it is opened and closed.
%
%   @error instantiation_error if a state has a variable in it.
%   @error domain_error(not_less_than_zero, StepCost) for a negative cost.
%   @error existence_error(estimate, State) if Heuristic fails.

astar(Step, Heuristic, Start, Goal, Path, Cost) :-
    astar(Step, Heuristic, Start, Goal, Path, Cost, []).

astar(Step, Heuristic, Start, Goal, Path, Cost, Options) :-
    search('$search_best', costs(Step), Heuristic, Start, Goal, Options, Path, Cost).

%!  idastar(:Step, :Heuristic, +Start, ?Goal, -Path, -Cost) is semidet.
%!  idastar(:Step, :Heuristic, +Start, ?Goal, -Path, -Cost, :Options) is semidet.
%
%   Iterative-deepening A*: one cheapest path, like astar/7, in memory that grows with the path
%   only. It visits a state again for each way to reach it.

idastar(Step, Heuristic, Start, Goal, Path, Cost) :-
    idastar(Step, Heuristic, Start, Goal, Path, Cost, []).

idastar(Step, Heuristic, Start, Goal, Path, Cost, Options) :-
    search('$search_idastar', costs(Step), Heuristic, Start, Goal, Options, Path, Cost).

%!  plan(:Action, +Start, ?Goal, -Moves, -Cost) is semidet.
%!  plan(:Action, +Start, ?Goal, -Moves, -Cost, :Options) is semidet.
%
%   Moves is one cheapest list of moves from Start to a state that unifies with Goal, where
%   call(Action, State, Move, Next, MoveCost) gives them. The Options are those of astar/7, and:
%
%     - heuristic(:H): call(H, State, Estimate) never exceeds the cost that is left.
%     - states(-Path): the states from Start to the goal.

plan(Action, Start, Goal, Moves, Cost) :-
    plan(Action, Start, Goal, Moves, Cost, []).

plan(Action, Start, Goal, Moves, Cost, Options) :-
    search_plan('$search_best', Action, Start, Goal, Options, Moves, Cost).

%!  plans(:Action, +Start, ?Goal, -Moves, -Cost) is nondet.
%!  plans(:Action, +Start, ?Goal, -Moves, -Cost, :Options) is nondet.
%
%   Like plan/6, but Moves is each cheapest plan that repeats no state, all from one search. Float
%   costs count as equal if they agree to twelve digits.

plans(Action, Start, Goal, Moves, Cost) :-
    plans(Action, Start, Goal, Moves, Cost, []).

plans(Action, Start, Goal, Moves, Cost, Options) :-
    search_plan('$search_all_cheapest', Action, Start, Goal, Options, Moves, Cost).

%!  least_cost(:Step, +Start, ?State, ?Cost) is nondet.
%!  least_cost(:Step, +Start, ?State, ?Cost, :Options) is nondet.
%
%   Each State that can be reached from Start, once, with its least Cost, cheapest first, where
%   call(Step, State, Next, StepCost) gives the moves. It searches no further than the answers that
%   are asked for, so the space may be endless. The Options are those of astar/7.

least_cost(Step, Start, State, Cost) :-
    least_cost(Step, Start, State, Cost, []).

least_cost(Step, Start, State, Cost, OptionList) :-
    options(costs(Step), OptionList, Options, _),
    solve('$search_cheapest'(Cost), costs(Step), none, Start, State, Options, End),
    End = node(_, Cost, _, _, _, _).

search(Algorithm, Moves, Heuristic, Start, Goal, OptionList, Path, Cost) :-
    options(Moves, OptionList, Options, _),
    solve(Algorithm, Moves, Heuristic, Start, Goal, Options, End),
    End = node(_, Cost, _, _, _, _),
    path_to(End, [], Path).

search_plan(Algorithm, Action, Start, Goal, OptionList, Moves, Cost) :-
    options(actions(Action), OptionList, Options, planning(Heuristic, Path)),
    solve(Algorithm, actions(Action), Heuristic, Start, Goal, Options, End),
    End = node(_, Cost, _, _, _, _),
    path_to(End, [], Path),
    moves_to(End, [], Moves).

solve(Algorithm, Moves, Heuristic, Start, Goal, Options, End) :-
    new_problem(Moves, Heuristic, Start, Goal, Options, Problem, Root),
    Problem = problem(_, _, _, _, _, Progress),
    is_affordable(Problem, Root),
    (   current_prolog_flag('$progress_terminal', true)
    ->  '$with_progress'(Progress, call(Algorithm, Problem, Root, End))
    ;   Progress = none,
        call(Algorithm, Problem, Root, End)
    ),
    Problem = problem(_, _, _, options(_, _, _, Expanded, _, _), Expanded, _).

moves_to(node(_, _, _, _, Parent, Move), Later, Moves) :-
    (   Parent == none
    ->  Moves = Later
    ;   moves_to(Parent, [Move|Later], Moves)
    ).
