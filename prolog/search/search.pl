/*  State-space search: state the moves, and call one predicate.

    A state is a ground term. Every algorithm works on nodes, node(State, G, H, Depth, Parent):
    the cost so far, the estimate of the rest, the steps so far, and the node before, or `none`.
    They share a problem, problem(Moves, Heuristic, Goal, Options, Expansions, Progress).
*/

:- module(search,
          [ dfs/4, dfs/5, ids/4, ids/5, bfs/4, bfs/5,
            dijkstra/5, dijkstra/6, astar/6, astar/7, idastar/6, idastar/7
          ]).

:- meta_predicate
    dfs(2, +, ?, -), dfs(2, +, ?, -, :),
    ids(2, +, ?, -), ids(2, +, ?, -, :),
    bfs(2, +, ?, -), bfs(2, +, ?, -, :),
    dijkstra(3, +, ?, -, -), dijkstra(3, +, ?, -, -, :),
    astar(3, 2, +, ?, -, -), astar(3, 2, +, ?, -, -, :),
    idastar(3, 2, +, ?, -, -), idastar(3, 2, +, ?, -, -, :).

%!  dfs(:Step, +Start, ?Goal, -Path) is nondet.
%!  dfs(:Step, +Start, ?Goal, -Path, :Options) is nondet.
%
%   Depth-first search. Path is each cycle-free list of states from Start to a state that unifies
%   with Goal, in the order in which call(Step, State, Next) gives the moves. The Options are
%   those of astar/7.

dfs(Step, Start, Goal, Path) :-
    dfs(Step, Start, Goal, Path, []).

dfs(Step, Start, Goal, Path, Options) :-
    search(depth_first, steps(Step), none, Start, Goal, Options, Path, _).

%!  ids(:Step, +Start, ?Goal, -Path) is nondet.
%!  ids(:Step, +Start, ?Goal, -Path, :Options) is nondet.
%
%   Iterative deepening: the paths of dfs/4, each once, shortest first. It works in infinite
%   spaces, and ends when a round cuts nothing off. The Options are those of astar/7.
%
%       ?- once(ids(succ, 1, 4, Path)).
%       Path = [1, 2, 3, 4].

ids(Step, Start, Goal, Path) :-
    ids(Step, Start, Goal, Path, []).

ids(Step, Start, Goal, Path, Options) :-
    search(deepening(0), steps(Step), none, Start, Goal, Options, Path, _).

%!  bfs(:Step, +Start, ?Goal, -Path) is semidet.
%!  bfs(:Step, +Start, ?Goal, -Path, :Options) is semidet.
%
%   Breadth-first search: one path with the fewest steps, where call(Step, State, Next) gives the
%   moves. The Options are those of astar/7.
%
%       ?- bfs(plus(3), 1, Goal, Path, [goal(<(8))]).
%       Goal = 10,
%       Path = [1, 4, 7, 10].

bfs(Step, Start, Goal, Path) :-
    bfs(Step, Start, Goal, Path, []).

bfs(Step, Start, Goal, Path, Options) :-
    search(breadth_first, steps(Step), none, Start, Goal, Options, Path, _).

%!  dijkstra(:Step, +Start, ?Goal, -Path, -Cost) is semidet.
%!  dijkstra(:Step, +Start, ?Goal, -Path, -Cost, :Options) is semidet.
%
%   One cheapest path, where call(Step, State, Next, StepCost) gives the moves. It is astar/7
%   without a heuristic.

dijkstra(Step, Start, Goal, Path, Cost) :-
    dijkstra(Step, Start, Goal, Path, Cost, []).

dijkstra(Step, Start, Goal, Path, Cost, Options) :-
    search(best_first, costs(Step), none, Start, Goal, Options, Path, Cost).

%!  astar(:Step, :Heuristic, +Start, ?Goal, -Path, -Cost) is semidet.
%!  astar(:Step, :Heuristic, +Start, ?Goal, -Path, -Cost, :Options) is semidet.
%
%   A* search. Path is one cheapest list of states from Start to a state that unifies with Goal,
%   where call(Step, State, Next, StepCost) gives the moves, as long as the estimate of
%   call(Heuristic, State, Estimate) never exceeds the cost that is left. Options:
%
%     - goal(:Test): a state is a goal only if call(Test, State) succeeds too.
%     - max_depth(+N): a path has at most N steps.
%     - max_nodes(+N): a resource_error if N expansions are not enough.
%     - expanded(-N): how many states were expanded.
%     - trace(:Hook): call(Hook, Event, State, G, H) for each state, as it is opened and closed.
%
%   @error instantiation_error if a state has a variable in it.
%   @error domain_error(not_less_than_zero, StepCost) for a negative cost.

astar(Step, Heuristic, Start, Goal, Path, Cost) :-
    astar(Step, Heuristic, Start, Goal, Path, Cost, []).

astar(Step, Heuristic, Start, Goal, Path, Cost, Options) :-
    search(best_first, costs(Step), Heuristic, Start, Goal, Options, Path, Cost).

%!  idastar(:Step, :Heuristic, +Start, ?Goal, -Path, -Cost) is semidet.
%!  idastar(:Step, :Heuristic, +Start, ?Goal, -Path, -Cost, :Options) is semidet.
%
%   Iterative-deepening A*: one cheapest path, like astar/7, in memory that grows with the path
%   only. It visits a state again for each way to reach it.

idastar(Step, Heuristic, Start, Goal, Path, Cost) :-
    idastar(Step, Heuristic, Start, Goal, Path, Cost, []).

idastar(Step, Heuristic, Start, Goal, Path, Cost, Options) :-
    search(cost_deepening(0), costs(Step), Heuristic, Start, Goal, Options, Path, Cost).

search(Algorithm, Moves, Heuristic, Start, Goal, OptionList, Path, Cost) :-
    options(OptionList, Options),
    Problem = problem(Moves, Heuristic, Goal, Options, 0, Progress),
    check_state(Start),
    estimate(Heuristic, Start, H),
    Root = node(Start, 0, H, 0, none),
    (   current_prolog_flag('$progress_terminal', true)
    ->  '$with_progress'(Progress, call(Algorithm, Problem, Root, End))
    ;   Progress = none,
        call(Algorithm, Problem, Root, End)
    ),
    path_to(End, [], Path),
    End = node(_, Cost, _, _, _),
    Problem = problem(_, _, _, options(_, _, _, Expanded, _), Expanded, _).

path_to(none, Path, Path).
path_to(node(State, _, _, _, Parent), Later, Path) :-
    path_to(Parent, [State|Later], Path).


% The depth-first family remembers only the states of the current path, in a hash table that
% backtracking keeps up to date.

depth_first(Problem, Root, End) :-
    hash_new(OnPath),
    dive(Problem, none, OnPath, Root, End),
    is_goal(Problem, End).

% Node is the given node or, in depth-first order, one below it and not deeper than Limit.
dive(Problem, _, _, Node, Node) :-
    report(Problem, opened, Node).
dive(Problem, Limit, OnPath, Parent, Node) :-
    Parent = node(State, _, _, Depth, _),
    Depth \== Limit,
    expand(Problem, Parent, Depth),
    findall(Move, move(Problem, State, Move), Moves),
    hash_put(OnPath, State, true),
    hash_new(Tried),
    untried(Moves, Tried, Next-Cost),
    hash_get(OnPath, Next, false, false),
    child(Problem, Parent, Next, Cost, Child),
    dive(Problem, Limit, OnPath, Child, Node).

% Two moves to the same state make one path.
untried([Move|Moves], Tried, Untried) :-
    (   hash_get(Tried, Move, false, false),
        Untried = Move
    ;   Moves \== [],
        hash_put(Tried, Move, true),
        untried(Moves, Tried, Untried)
    ).

deepening(Limit, Problem, Root, End) :-
    hash_new(OnPath),
    Round = round(complete),
    (   dive(Problem, Limit, OnPath, Root, End),
        End = node(_, _, _, Limit, _),
        nb_setarg(1, Round, cut_off),
        is_goal(Problem, End)
    ;   Round = round(cut_off),
        Deeper is Limit + 1,
        deepening(Deeper, Problem, Root, End)
    ).

% Each round's bound is the least f that the round before it cut off.
cost_deepening(Bound, Problem, Root, End) :-
    hash_new(OnPath),
    Round = round(complete),
    (   dive_within(Bound, Round, Problem, OnPath, Root, End)
    ->  true
    ;   Round = round(Least),
        Least \== complete,
        cost_deepening(Least, Problem, Root, End)
    ).

dive_within(Bound, Round, Problem, OnPath, Node, End) :-
    report(Problem, opened, Node),
    Node = node(State, G, H, _, _),
    F is G + H,
    (   F > Bound
    ->  Round = round(Least),
        (   Least == complete
        ->  true
        ;   F < Least
        ),
        nb_setarg(1, Round, F),
        fail
    ;   is_goal(Problem, Node)
    ->  End = Node
    ;   expand(Problem, Node, Bound),
        hash_put(OnPath, State, true),
        move(Problem, State, Next-Cost),
        hash_get(OnPath, Next, false, false),
        child(Problem, Node, Next, Cost, Child),
        dive_within(Bound, Round, Problem, OnPath, Child, End)
    ).


% Breadth-first search keeps its queue as a list with an open tail. The first path to a state is a
% shortest one, so a state is tested when it is opened, and never opened again.

breadth_first(Problem, Root, End) :-
    hash_new(Seen),
    enqueue(Root, [], none, Queue-Queue, Seen, Problem, End).

enqueue(Node, Moves, Parent, Queue-[Node|Tail], Seen, Problem, End) :-
    report(Problem, opened, Node),
    (   is_goal(Problem, Node)
    ->  End = Node
    ;   Node = node(State, _, _, _, _),
        hash_put(Seen, State, true),
        spread(Moves, Parent, Queue-Tail, Seen, Problem, End)
    ).

spread([Next-Cost|Moves], Parent, Queue, Seen, Problem, End) :-
    hash_get(Seen, Next, false, Known),
    (   Known == true
    ->  spread(Moves, Parent, Queue, Seen, Problem, End)
    ;   child(Problem, Parent, Next, Cost, Child),
        enqueue(Child, Moves, Parent, Queue, Seen, Problem, End)
    ).
spread([], _, Queue-Tail, Seen, Problem, End) :-
    nonvar(Queue),
    Queue = [Node|Rest],
    all_moves(Problem, Node, Moves),
    spread(Moves, Node, Rest-Tail, Seen, Problem, End).


% Best-first search takes the open node with the lowest f = g + h, then the lowest h. Best maps a
% state to the best ways known to reach it, each a term way(Node, Beaten). A better way binds
% Beaten, and opens the state again even if it was closed, so h need not be consistent.

best_first(Problem, Root, End) :-
    pq_new(Open),
    hash_new(Best),
    open_node(Root, [], Open, Best, Problem),
    close_nodes(Open, Best, Problem, End).

close_nodes(Open, Best, Problem, End) :-
    pq_pop(Open, way(Node, Beaten)),
    (   Beaten == true
    ->  close_nodes(Open, Best, Problem, End)
    ;   is_goal(Problem, Node)
    ->  report(Problem, closed, Node),
        End = Node
    ;   all_moves(Problem, Node, Moves),
        relax(Moves, Node, Open, Best, Problem),
        close_nodes(Open, Best, Problem, End)
    ).

relax([], _, _, _, _).
relax([Next-Cost|Moves], Parent, Open, Best, Problem) :-
    Parent = node(_, G0, _, Depth0, _),
    G is G0 + Cost,
    Depth is Depth0 + 1,
    hash_get(Best, Next, [], Ways),
    (   has_as_good(Ways, G, Depth, Problem)
    ->  true
    ;   drop_beaten(Ways, G, Depth, Problem, Rivals),
        child(Problem, Parent, Next, Cost, Child),
        open_node(Child, Rivals, Open, Best, Problem)
    ),
    relax(Moves, Parent, Open, Best, Problem).

open_node(Node, Rivals, Open, Best, Problem) :-
    Node = node(State, G, H, _, _),
    F is G + H,
    Way = way(Node, _),
    hash_put(Best, State, [Way|Rivals]),
    pq_push(Open, F, H, Way),
    report(Problem, opened, Node).

has_as_good([way(node(_, OldG, _, OldDepth, _), _)|Ways], G, Depth, Problem) :-
    (   as_good(OldG, OldDepth, G, Depth, Problem)
    ->  true
    ;   has_as_good(Ways, G, Depth, Problem)
    ).

drop_beaten([], _, _, _, []).
drop_beaten([Way|Ways], G, Depth, Problem, Rivals) :-
    Way = way(node(_, OldG, _, OldDepth, _), Beaten),
    (   as_good(G, Depth, OldG, OldDepth, Problem)
    ->  Beaten = true,
        Rivals = Others
    ;   Rivals = [Way|Others]
    ),
    drop_beaten(Ways, G, Depth, Problem, Others).

% Under max_depth a dearer way is worth keeping if it is shorter. Otherwise a state has one way.
as_good(G, Depth, OtherG, OtherDepth, problem(_, _, _, options(_, MaxDepth, _, _, _), _, _)) :-
    G =< OtherG,
    (   MaxDepth == none
    ->  true
    ;   Depth =< OtherDepth
    ).


% What the algorithms share.

is_goal(problem(_, _, State, options(Test, _, _, _, _), _, _), node(State, _, _, _, _)) :-
    (   Test == none
    ->  true
    ;   once(call(Test, State))
    ).

% Counts an expansion. Fails if no path through the node's children can be an answer.
expand(Problem, Node, Bound) :-
    may_extend(Problem, Node),
    count_expansion(Problem, Node, Bound).

all_moves(Problem, Node, Moves) :-
    (   may_extend(Problem, Node)
    ->  Node = node(State, G, H, _, _),
        F is G + H,
        count_expansion(Problem, Node, F),
        findall(Move, move(Problem, State, Move), Moves)
    ;   Moves = []
    ).

may_extend(problem(_, _, Goal, options(_, MaxDepth, _, _, _), _, _), node(State, _, _, Depth, _)) :-
    Depth \== MaxDepth,
    State \== Goal.

count_expansion(Problem, Node, Bound) :-
    Problem = problem(_, _, _, options(_, _, MaxNodes, _, _), Before, Progress),
    (   Before == MaxNodes
    ->  refuse(resource_error(max_nodes), "the search gave up after ~D expansions", [MaxNodes])
    ;   Count is Before + 1,
        nb_setarg(5, Problem, Count)
    ),
    (   Progress == none
    ->  true
    ;   '$show_progress'(Progress, Count, Bound)
    ),
    report(Problem, closed, Node).

move(problem(Moves, _, _, _, _, _), State, Next-Cost) :-
    step(Moves, State, Next, Cost),
    check_state(Next).

step(steps(Step), State, Next, 1) :-
    call(Step, State, Next).
step(costs(Step), State, Next, Cost) :-
    call(Step, State, Next, Cost),
    (   number(Cost),
        Cost >= 0
    ->  true
    ;   must_be(number, Cost),
        refuse(domain_error(not_less_than_zero, Cost), "the cost from ~q to ~q", [State, Next])
    ).

child(problem(_, Heuristic, _, _, _, _), Parent, State, Cost, node(State, G, H, Depth, Parent)) :-
    Parent = node(_, G0, _, Depth0, _),
    G is G0 + Cost,
    Depth is Depth0 + 1,
    estimate(Heuristic, State, H).

estimate(Heuristic, State, H) :-
    (   Heuristic == none
    ->  H = 0
    ;   call(Heuristic, State, Estimate)
    ->  (   number(Estimate)
        ->  H is max(Estimate, 0)
        ;   must_be(number, Estimate)
        )
    ;   refuse(existence_error(estimate, State), "the heuristic ~q failed", [Heuristic])
    ).

report(problem(_, _, _, options(_, _, _, _, Hook), _, _), Event, node(State, G, H, _, _)) :-
    (   Hook == none
    ->  true
    ;   ignore(call(Hook, Event, State, G, H))
    ).

check_state(State) :-
    (   ground(State)
    ->  true
    ;   refuse(instantiation_error, "the state ~q has a variable in it", [State])
    ).

refuse(Formal, Format, Arguments) :-
    format(atom(Message), Format, Arguments),
    throw(error(Formal, context(_, Message))).

% The options as options(Test, MaxDepth, MaxNodes, Expanded, Hook). The first of a kind wins.
options(Qualified, Options) :-
    strip_module(Qualified, Module, List),
    Options = options(none, none, none, _, none),
    (   List == []
    ->  true
    ;   must_be(list, List),
        reverse(List, LastFirst),
        maplist(set_option(Module, Options), LastFirst)
    ).

set_option(Module, Options, Option) :-
    must_be(nonvar, Option),
    (   option_field(Option, Module, Field, Value)
    ->  setarg(Field, Options, Value)
    ;   refuse(domain_error(search_option, Option),
               "the options are goal/1, max_depth/1, max_nodes/1, expanded/1 and trace/1", [])
    ).

option_field(goal(Test), Module, 1, Module:Test) :- must_be(callable, Test).
option_field(max_depth(Steps), _, 2, Steps) :- must_be(nonneg, Steps).
option_field(max_nodes(Count), _, 3, Count) :- must_be(nonneg, Count).
option_field(expanded(Count), _, 4, Count).
option_field(trace(Hook), Module, 5, Module:Hook) :- must_be(callable, Hook).
