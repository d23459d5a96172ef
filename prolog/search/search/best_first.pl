/*  The searches that keep a queue of open states: breadth-first search, A* and its two variants that
    do not stop at the first goal.
*/

:- module(search_best_first,
          ['$search_breadth'/3, '$search_best'/3, '$search_cheapest'/4, '$search_all_cheapest'/3]).
:- use_module(library(search/problem)).
:- use_module(library(search/depth_first)).

% Breadth-first search keeps its queue as a list with an open tail. The first path to a state is a
% shortest one, so a state is tested when it is opened, and never opened again.

'$search_breadth'(Problem, Root, End) :-
    hash_new(Seen),
    enqueue(Root, [], none, Queue-Queue, Seen, Problem, End).

enqueue(Node, Moves, Parent, Queue-[Node|Tail], Seen, Problem, End) :-
    report(Problem, opened, Node),
    (   is_goal(Problem, Node)
    ->  End = Node
    ;   Node = node(State, _, _, _, _, _),
        hash_put(Seen, State, true),
        spread(Moves, Parent, Queue-Tail, Seen, Problem, End)
    ).

spread([Move|Moves], Parent, Queue, Seen, Problem, End) :-
    Move = move(Next, _, _),
    hash_get(Seen, Next, false, Known),
    (   Known == true
    ->  spread(Moves, Parent, Queue, Seen, Problem, End)
    ;   child(Problem, Parent, Move, Child),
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

'$search_best'(Problem, Root, End) :-
    open_root(Root, Open, Best, Problem),
    close_nodes(Open, Best, Problem, End).

open_root(Root, Open, Best, Problem) :-
    pq_new(Open),
    hash_new(Best),
    open_node(Root, [], Open, Best, Problem).

next_node(Open, Node) :-
    pq_pop(Open, way(First, Beaten)),
    (   Beaten == true
    ->  next_node(Open, Node)
    ;   Node = First
    ).

close_nodes(Open, Best, Problem, End) :-
    next_node(Open, Node),
    (   is_goal(Problem, Node)
    ->  report(Problem, closed, Node),
        End = Node
    ;   all_moves(Problem, Node, Moves),
        relax(Moves, Node, Open, Best, Problem),
        close_nodes(Open, Best, Problem, End)
    ).

relax([], _, _, _, _).
relax([Move|Moves], Parent, Open, Best, Problem) :-
    Move = move(Next, Cost, _),
    Parent = node(_, G0, _, Depth0, _, _),
    G is G0 + Cost,
    Depth is Depth0 + 1,
    hash_get(Best, Next, [], Ways),
    (   has_as_good(Ways, G, Depth, Problem)
    ->  true
    ;   child(Problem, Parent, Move, Child),
        (   is_affordable(Problem, Child)
        ->  drop_beaten(Ways, G, Depth, Problem, Rivals),
            open_node(Child, Rivals, Open, Best, Problem)
        ;   true
        )
    ),
    relax(Moves, Parent, Open, Best, Problem).

open_node(Node, Rivals, Open, Best, Problem) :-
    Node = node(State, G, H, _, _, _),
    F is G + H,
    Way = way(Node, _),
    hash_put(Best, State, [Way|Rivals]),
    pq_push(Open, F, H, Way),
    report(Problem, opened, Node).

has_as_good([way(node(_, OldG, _, OldDepth, _, _), _)|Ways], G, Depth, Problem) :-
    (   as_good(OldG, OldDepth, G, Depth, Problem)
    ->  true
    ;   has_as_good(Ways, G, Depth, Problem)
    ).

drop_beaten([], _, _, _, []).
drop_beaten([Way|Ways], G, Depth, Problem, Rivals) :-
    Way = way(node(_, OldG, _, OldDepth, _, _), Beaten),
    (   as_good(G, Depth, OldG, OldDepth, Problem)
    ->  Beaten = true,
        Rivals = Others
    ;   Rivals = [Way|Others]
    ),
    drop_beaten(Ways, G, Depth, Problem, Others).

% Under max_depth a dearer way is worth keeping if it is shorter. Otherwise a state has one way.
as_good(G, Depth, OtherG, OtherDepth, Problem) :-
    Problem = problem(_, _, _, options(_, MaxDepth, _, _, _, _), _, _),
    G =< OtherG,
    (   MaxDepth == none
    ->  true
    ;   Depth =< OtherDepth
    ).


% Dijkstra's algorithm, giving each state as it is first closed. Under max_depth a state may be
% closed again, by a way that is shorter. If Wanted is a cost, nothing dearer is looked at.

'$search_cheapest'(Wanted, Problem, Root, End) :-
    open_root(Root, Open, Best, Problem),
    hash_new(Given),
    give_nodes(Wanted, Given, Open, Best, Problem, End).

give_nodes(Wanted, Given, Open, Best, Problem, End) :-
    next_node(Open, Node),
    Node = node(State, G, _, _, _, _),
    ( number(Wanted) -> G =< Wanted ; true ),
    Problem = problem(_, _, Goal, _, _, _),
    (   State == Goal
    ->  is_goal(Problem, Node),
        report(Problem, closed, Node),
        End = Node
    ;   hash_get(Given, State, false, false),
        is_goal(Problem, Node),
        End = Node
    ;   hash_put(Given, State, true),
        all_moves(Problem, Node, Moves),
        relax(Moves, Node, Open, Best, Problem),
        give_nodes(Wanted, Given, Open, Best, Problem, End)
    ).


% For every cheapest plan, A* goes on until all that is open is dearer than the first goal, and keeps
% the moves that it has seen. A move is tight if it reaches a state as cheaply as one of the best
% ways does. The plans are the paths of tight moves, over pairs State-G, that lead to a goal.

'$search_all_cheapest'(Problem, Root, End) :-
    open_root(Root, Open, Best, Problem),
    hash_new(Seen),
    close_all(none, Open, Best, Seen, Problem, Least),
    Least \== none,
    Problem = problem(_, _, Goal, options(Test, MaxDepth, _, _, _, _), _, _),
    Root = node(Start, _, _, _, _, _),
    Graph = graph(Best, Seen),
    EndsPlan = search_best_first:ends_plan(Least, Goal, Test),
    Options = options(EndsPlan, MaxDepth, none, _, none, none),
    Tight = problem(steps(search_best_first:tight_step(Graph)), none, _, Options, 0, none),
    depth_first(Tight, node(Start-0, 0, 0, 0, none, none), Last),
    path_to(Last, [], [_|Pairs]),
    name_moves(Pairs, Graph, Root, End).

close_all(Least0, Open, Best, Seen, Problem, Least) :-
    (   next_node(Open, Node),
        Node = node(State, G, H, _, _, _),
        F is G + H,
        ( Least0 == none -> true ; at_most(F, Least0) )
    ->  (   Least0 == none,
            \+ \+ is_goal(Problem, Node)
        ->  Least1 = G
        ;   Least1 = Least0
        ),
        all_moves(Problem, Node, Moves),
        ( Moves == [] -> true ; hash_put(Seen, State, Moves) ),
        relax(Moves, Node, Open, Best, Problem),
        close_all(Least1, Open, Best, Seen, Problem, Least)
    ;   Least = Least0
    ).

ends_plan(Least, State, Test, State-G) :-
    at_most(Least, G),
    at_most(G, Least),
    ( Test == none -> true ; call(Test, State) ).

tight_step(Graph, From, To) :-
    tight_move(Graph, From, To, _).

tight_move(graph(Best, Seen), State-G0, Next-G, Name) :-
    hash_get(Seen, State, [], Moves),
    member(move(Next, Cost, Name), Moves),
    Sum is G0 + Cost,
    hash_get(Best, Next, [], Ways),
    aggregate_all(min(WayG), way_as_cheap(Ways, Sum, WayG), G).

way_as_cheap(Ways, Sum, G) :-
    member(way(node(_, G, _, _, _, _), _), Ways),
    at_most(Sum, G),
    at_most(G, Sum).

% Moves of different names between the same two states make different plans.
name_moves([], _, End, End).
name_moves([Next-G|Pairs], Graph, Parent, End) :-
    Parent = node(State, G0, _, Depth0, _, _),
    findall(Name, tight_move(Graph, State-G0, Next-G, Name), Names),
    (   Names = [_]
    ->  Distinct = Names
    ;   findall(Name, distinct(Name, member(Name, Names)), Distinct)
    ),
    member(Name, Distinct),
    Depth is Depth0 + 1,
    name_moves(Pairs, Graph, node(Next, G, 0, Depth, Parent, Name), End).
