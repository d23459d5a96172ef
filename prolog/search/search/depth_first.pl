/*  Depth-first search and iterative deepening.

    They are one walk, which remembers where it has found nothing, as Johnson's algorithm
    for cycles does (1975). A state that was left in vain stays blocked until a state that it leads
    to is left with an answer: only then may a way have opened that the path had barred. Under a
    limit on depth, a state is blocked only for visits that have no more steps left than it had.

    A walk is walk(Problem, Memory, Limit, Wanted, Round). Wanted is `any` path, those `at_limit`, or
    the `shortest`, which are at the limit when it is known that no path is shorter. Round is
    round(IsCutOff, IsAnswered). Memory maps each state to

        mark(Block, Waiting, IsListed, LastMet, LeastDepth)

    Block is on_path, the steps that were left in vain, or -1. Waiting lists the marks of states that
    lead here and have been blocked, and IsListed tells whether this one is in such lists.
*/

:- module(search_depth_first, [depth_first/3, deepening/3]).
:- autoload_only([]).
:- use_module(library(search/problem)).

depth_first(Problem, Root, End) :-
    Problem = problem(_, _, _, options(_, MaxDepth, _, _, _, _), _, _),
    new_memory(Memory),
    walk(walk(Problem, Memory, MaxDepth, any, round(false, false)), Root, End),
    End \== none.

deepening(Problem, Root, End) :-
    new_memory(Memory),
    deepen(0, shortest, Memory, Problem, Root, End).

% Until the first answer, the rounds share a memory, which holds the least depth of each state.
deepen(Limit, Wanted, Memory, Problem, Root, End) :-
    Round = round(false, false),
    walk(walk(Problem, Memory, Limit, Wanted, Round), Root, Reached),
    (   Reached \== none
    ->  End = Reached
    ;   Round = round(true, IsAnswered),
        Problem = problem(_, _, _, options(_, MaxDepth, _, _, _, _), _, _),
        Limit \== MaxDepth,
        Deeper is Limit + 1,
        (   Wanted == shortest,
            IsAnswered == false
        ->  deepen(Deeper, shortest, Memory, Problem, Root, End)
        ;   new_memory(Fresh),
            deepen(Deeper, at_limit, Fresh, Problem, Root, End)
        )
    ).

% End is each answer, and at last `none`. Backtracking would undo the marks, so the walk only goes
% forwards, with a stack of its own. Found is whether a goal was met at the node or below it.
walk(Walk, Root, End) :-
    Root = node(State, _, _, _, _, _),
    mark_of(Walk, State, 0, Mark),
    enter(Root, Mark, [], Walk, End).

enter(Node, Mark, Stack, Walk, End) :-
    Outcome = found(false, none),
    (   is_answer(Walk, Node, Outcome),
        End = Node
    ;   Outcome = found(Found, Answered),
        setarg(1, Mark, on_path),
        (   walk_moves(Walk, Node, Moves)
        ->  Node = node(_, _, _, Depth, _, _),
            Deeper is Depth + 1,
            marked(Moves, Deeper, Walk, Branches)
        ;   Branches = []
        ),
        Visit = visit(Node, Mark, Branches),
        (   Answered \== none,
            \+ '$generation'(Answered)
        ->  distrust(Walk, Wary),
            try_afresh(Branches, Visit, Found, Stack, Wary, End)
        ;   try(Branches, Visit, Found, Stack, Walk, End)
        )
    ).

% The caller has changed clauses since the last answer, so there may be new moves and new goals.
distrust(walk(Problem, Memory, Limit, Wanted, Round), walk(Problem, Memory, Limit, Wider, Round)) :-
    ( Wanted == shortest -> Wider = at_limit ; Wider = Wanted ).

try_afresh(Branches, Visit, Found, Stack, Walk, End) :-
    '$search_forget'([later(Branches, Visit, Found)|Stack], Walk, [later(Untried, Here, _)|Above]),
    try(Untried, Here, Found, Above, Walk, End).

try([Move-Mark|Branches], Visit, Found, Stack, Walk, End) :-
    Visit = visit(Node, _, _),
    Node = node(_, _, _, Depth, _, _),
    Walk = walk(Problem, memory(_, Count, Room, Due, _, _, _), _, _, _),
    (   is_blocked(Mark, Depth, Walk)
    ->  try(Branches, Visit, Found, Stack, Walk, End)
    ;   integer(Due),
        Count >= Due
    ->  try_afresh([Move-Mark|Branches], Visit, Found, Stack, Walk, End)
    ;   child(Problem, Node, Move, Child),
        (   Room < 0,
            Mark = mark(-1, _, _, _, _)
        ->  (   hash_new(OnPath),
                dive(Walk, OnPath, Child, End)
            ;   try(Branches, Visit, true, Stack, Walk, End)
            )
        ;   enter(Child, Mark, [later(Branches, Visit, Found)|Stack], Walk, End)
        )
    ).
try([], Visit, Found, Stack, Walk, End) :-
    leave(Found, Visit, Walk),
    (   Stack = [later(Branches, Above, FoundBefore)|Rest]
    ->  ( Found == true -> FoundAbove = true ; FoundAbove = FoundBefore ),
        try(Branches, Above, FoundAbove, Rest, Walk, End)
    ;   End = none
    ).

% Whether a step from a node at Depth to the marked state can be left out.
is_blocked(mark(Block, _, _, _, LeastDepth), Depth, walk(_, _, Limit, Wanted, _)) :-
    (   Block == on_path
    ->  true
    ;   Wanted == shortest,
        LeastDepth =< Depth
    ->  true
    ;   Limit == none
    ->  Block >= 0
    ;   Block >= Limit - Depth - 1
    ).

leave(true, visit(_, Mark, _), walk(_, Memory, _, _, _)) :-
    unblock(Mark),
    Memory = memory(_, _, _, _, _, _, Doubtful),
    (   Doubtful == []
    ->  true
    ;   setarg(7, Memory, []),
        unblock_each(Doubtful)
    ).
leave(false, visit(node(_, _, _, Depth, _, _), Mark, Branches), walk(_, _, Limit, Wanted, _)) :-
    ( Limit == none -> Left = 0 ; Left is Limit - Depth ),
    setarg(1, Mark, Left),
    % A shortest path never turns back, so there the path has barred nothing.
    (   Wanted \== shortest,
        Branches \== [],
        Mark = mark(_, _, false, _, _)
    ->  setarg(3, Mark, true),
        wait_for(Branches, Mark)
    ;   true
    ).

wait_for([], _).
wait_for([_-Next|Branches], Mark) :-
    Next = mark(_, Waiting, _, _, _),
    setarg(2, Next, [Mark|Waiting]),
    wait_for(Branches, Mark).

unblock(Mark) :-
    setarg(1, Mark, -1),
    Mark = mark(_, Waiting, _, _, _),
    unblock_each(Waiting).

unblock_each([]).
unblock_each([Mark|Marks]) :-
    Mark = mark(Block, _, _, _, _),
    (   Block \== on_path,
        Block >= 0
    ->  unblock(Mark)
    ;   true
    ),
    unblock_each(Marks).

% A goal short of the limit is no answer of this round, but the way to it was not in vain. Outcome
% is found(IsGoal, Generation), with the generation of the clauses if this is an answer.
is_answer(walk(Problem, _, Limit, Wanted, Round), Node, Outcome) :-
    report(Problem, opened, Node),
    Node = node(_, _, _, Depth, _, _),
    (   Depth == Limit
    ->  nb_setarg(1, Round, true)
    ;   Wanted \== shortest
    ),
    is_goal(Problem, Node),
    nb_setarg(1, Outcome, true),
    ( Wanted == any -> true ; Depth == Limit ),
    nb_setarg(2, Round, true),
    '$generation'(Generation),
    nb_setarg(2, Outcome, Generation).

walk_moves(walk(Problem, _, Limit, _, _), Node, Moves) :-
    Node = node(State, _, _, Depth, _, _),
    Depth \== Limit,
    expand(Problem, Node, Depth),
    findall(Move, move(Problem, State, Move), Moves).

% Pairs each move with the mark of its state. Two moves to the same state make one path.
marked([], _, _, []).
marked([Move|Moves], Depth, Walk, Branches) :-
    Move = move(Next, _, _),
    mark_of(Walk, Next, Depth, Mark),
    Walk = walk(problem(_, _, _, _, Expansion, _), _, _, _, _),
    (   Mark = mark(_, _, _, Expansion, _)
    ->  Branches = Others
    ;   setarg(4, Mark, Expansion),
        Branches = [Move-Mark|Others]
    ),
    marked(Moves, Depth, Walk, Others).


% A memory is memory(Marks, Count, Room, Due, Samples, SampleWords, Doubtful). The marks may take a
% quarter of the memory limit: Room is in words, and is estimated from every 64th state.
%
% In a tree the marks are of no use, so the walk forgets them whenever Count reaches Due. It keeps
% every 64th state in Samples. Once a round samples a state twice, or finds that a least depth was
% lost, forgetting has cost work, and Due is `never`. So in a finite space it soon stops.

new_memory(memory(Marks, 0, Room, 1024, Samples, 0, [])) :-
    hash_new(Marks),
    hash_new(Samples),
    full_room(Room).

mark_of(walk(_, Memory, Limit, Wanted, _), State, Depth, Mark) :-
    Memory = memory(Marks, Before, _, _, _, _, _),
    hash_get(Marks, State, none, Known),
    (   Known = mark(_, _, _, _, LeastDepth)
    ->  Mark = Known,
        (   Wanted == shortest,
            Depth < LeastDepth
        ->  setarg(5, Mark, Depth),
            setarg(4, Memory, never)
        ;   true
        )
    ;   Mark = mark(-1, [], false, none, Depth),
        hash_put(Marks, State, Mark),
        Count is Before + 1,
        setarg(2, Memory, Count),
        ( Count /\ 63 =:= 0 -> '$search_sample'(Memory, Limit, State) ; true )
    ).

% With no room left, the walk goes on by backtracking, and remembers only its path.
dive(Walk, _, Node, Node) :-
    is_answer(Walk, Node, found(false, none)).
dive(Walk, OnPath, Node, End) :-
    walk_moves(Walk, Node, Moves),
    Node = node(State, _, _, Depth, _, _),
    Walk = walk(Problem, memory(Marks, _, _, _, _, _, _), _, _, _),
    hash_put(OnPath, State, true),
    hash_new(Tried),
    untried(Moves, Tried, Move),
    Move = move(Next, _, _),
    hash_get(OnPath, Next, false, false),
    hash_get(Marks, Next, none, Mark),
    \+ is_blocked(Mark, Depth, Walk),
    child(Problem, Node, Move, Child),
    dive(Walk, OnPath, Child, End).

untried([Move|Moves], Tried, Untried) :-
    (   hash_get(Tried, Move, false, false),
        Untried = Move
    ;   Moves \== [],
        hash_put(Tried, Move, true),
        untried(Moves, Tried, Untried)
    ).
