/*  What the search algorithms share.

    A state is a ground term. A move is move(Next, Cost, Name), where only plans have names. A node
    is node(State, G, H, Depth, Parent, Name): the cost so far, the estimate of the rest, the steps
    so far, the node before or `none`, and the name of the move from there.

    A problem is problem(Moves, Heuristic, Goal, Options, Expansions, Progress), where Moves is
    steps(Step), costs(Step) or actions(Action), and Options is
    options(Test, MaxDepth, MaxNodes, Expanded, Hook, MaxCost).
*/

:- module(search_problem,
          [ options/4, new_problem/7, is_goal/2, is_affordable/2, at_most/2, expand/3, all_moves/3,
            move/3, child/4, report/3, path_to/3, full_room/1, refuse/3
          ]).
:- autoload_only([]).

new_problem(Moves, Heuristic, Start, Goal, Options, Problem, node(Start, 0, H, 0, none, none)) :-
    Problem = problem(Moves, Heuristic, Goal, Options, 0, _),
    check_state(Start),
    (   is_lambda(Goal),
        \+ is_lambda(Start)
    ->  refuse(domain_error(state, Goal),
               "a goal is unified with states; give a test in the option goal/1", [])
    ;   estimate(Heuristic, Start, H)
    ).

is_lambda(Term) :-
    nonvar(Term),
    (   Term = _:Inner
    ->  is_lambda(Inner)
    ;   Term = (Parameters>>_)
    ->  ( is_list(Parameters) -> true ; subsumes_term(_/[_|_], Parameters) )
    ;   ( subsumes_term(\_^_, Term) -> true ; subsumes_term(_/(\_^_), Term) )
    ).

% The words that a search may spend on remembering states.
full_room(Room) :-
    current_prolog_flag(stack_limit, Bytes),
    Room is Bytes // 8 // 4.

path_to(none, Path, Path).
path_to(node(State, _, _, _, Parent, _), Later, Path) :-
    path_to(Parent, [State|Later], Path).

is_goal(problem(_, _, State, options(Test, _, _, _, _, _), _, _), node(State, _, _, _, _, _)) :-
    (   Test == none
    ->  true
    ;   once(call(Test, State))
    ).

is_affordable(problem(_, _, _, options(_, _, _, _, _, MaxCost), _, _), node(_, G, H, _, _, _)) :-
    (   MaxCost == none
    ->  true
    ;   F is G + H,
        at_most(F, MaxCost)
    ).

% A sum of floats depends on their order, so its last digits do not count.
at_most(Cost, Bound) :-
    (   Cost =< Bound
    ->  true
    ;   ( float(Cost) -> true ; float(Bound) ),
        Cost * 0.999999999999 =< Bound
    ).

% Counts an expansion. Fails if no path through the node's children can be an answer.
expand(Problem, Node, Bound) :-
    may_extend(Problem, Node),
    count_expansion(Problem, Node, Bound).

all_moves(Problem, Node, Moves) :-
    (   may_extend(Problem, Node)
    ->  Node = node(State, G, H, _, _, _),
        F is G + H,
        count_expansion(Problem, Node, F),
        findall(Move, move(Problem, State, Move), Moves)
    ;   Moves = []
    ).

may_extend(Problem, node(State, _, _, Depth, _, _)) :-
    Problem = problem(_, _, Goal, options(_, MaxDepth, _, _, _, _), _, _),
    Depth \== MaxDepth,
    State \== Goal.

count_expansion(Problem, Node, Bound) :-
    Problem = problem(_, _, _, options(_, _, MaxNodes, _, _, _), Before, Progress),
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

move(problem(Moves, _, _, _, _, _), State, move(Next, Cost, Name)) :-
    step(Moves, State, Next, Cost, Name),
    check_state(Next).

step(steps(Step), State, Next, 1, none) :-
    call(Step, State, Next).
step(costs(Step), State, Next, Cost, none) :-
    call(Step, State, Next, Cost),
    check_cost(Cost, State, Next).
step(actions(Action), State, Next, Cost, Name) :-
    call(Action, State, Name, Next, Cost),
    check_cost(Cost, State, Next).

check_cost(Cost, State, Next) :-
    (   number(Cost),
        Cost >= 0
    ->  true
    ;   (   number(Cost)
        ->  Formal = domain_error(not_less_than_zero, Cost)
        ;   no_number(Cost, Formal)
        ),
        refuse(Formal, "the cost from ~q to ~q", [State, Next])
    ).

child(problem(_, Heuristic, _, _, _, _), Parent, move(State, Cost, Name), Child) :-
    Parent = node(_, G0, _, Depth0, _, _),
    G is G0 + Cost,
    Depth is Depth0 + 1,
    estimate(Heuristic, State, H),
    Child = node(State, G, H, Depth, Parent, Name).

estimate(Heuristic, State, H) :-
    (   Heuristic == none
    ->  H = 0
    ;   call(Heuristic, State, Estimate)
    ->  (   number(Estimate)
        ->  H is max(Estimate, 0)
        ;   no_number(Estimate, Formal),
            refuse(Formal, "the heuristic's estimate for the state ~q", [State])
        )
    ;   refuse(existence_error(estimate, State), "~q must give an estimate for every state",
               [Heuristic])
    ).

report(problem(_, _, _, options(_, _, _, _, Hook, _), _, _), Event, node(State, G, H, _, _, _)) :-
    (   Hook == none
    ->  true
    ;   ignore(call(Hook, Event, State, G, H))
    ).

check_state(State) :-
    (   ground(State)
    ->  true
    ;   refuse(instantiation_error, "the state ~q has a variable in it", [State])
    ).

no_number(Term, Formal) :-
    ( var(Term) -> Formal = instantiation_error ; Formal = type_error(number, Term) ).

refuse(Formal, Format, Arguments) :-
    format(atom(Message), Format, Arguments),
    throw(error(Formal, context(_, Message))).


% Options. Only plans have those of planning(Heuristic, States). The first of a kind wins.

options(Moves, Qualified, Options, Planning) :-
    strip_module(Qualified, Module, List),
    Options = options(none, none, none, _, none, none),
    Planning = planning(none, _),
    (   List == []
    ->  true
    ;   '$search_options'(List, Moves, Module, Options-Planning)
    ).
