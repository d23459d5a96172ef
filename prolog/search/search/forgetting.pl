% How the memory of search/depth_first is kept small. A search of a few states never loads this.

:- module(search_forgetting, ['$search_sample'/3, '$search_forget'/3]).
:- use_module(library(search/problem)).

'$search_sample'(Memory, Limit, State) :-
    Memory = memory(_, _, Room, Due, Samples, SampleWords, _),
    term_size(State, Words),
    Less is Room - 64 * (Words + 24),
    setarg(3, Memory, Less),
    (   Due == never
    ->  true
    ;   hash_get(Samples, State, unseen, Limit)
    ->  setarg(4, Memory, never)
    ;   hash_put(Samples, State, Limit),
        More is SampleWords + Words + 8,
        setarg(6, Memory, More)
    ).

% Keeps only the marks of the path and of the moves that are still to try. Why the moves that were
% tried found nothing is lost, so the path's marks are Doubtful: the next answer unblocks them all.
'$search_forget'(Stack, Walk, Renewed) :-
    Walk = walk(_, Memory, _, _, _),
    Memory = memory(_, Count, _, Due, _, SampleWords, _),
    hash_new(Marks),
    renew(Stack, Marks, 0, Kept, Renewed, Doubtful),
    setarg(1, Memory, Marks),
    setarg(7, Memory, Doubtful),
    full_room(Full),
    term_size(Marks, Words),
    Room is Full - Words - SampleWords,
    setarg(3, Memory, Room),
    (   Due == never
    ->  true
    ;   Later is Count + 1024 + 4 * Kept,
        setarg(4, Memory, Later)
    ).

renew([], _, Kept, Kept, [], []).
renew([Old|Stack], Marks, Kept0, Kept, [New|Renewed], [Mark|Doubtful]) :-
    Old = later(Branches, visit(Node, _, _), Found),
    New = later(Untried, visit(Node, Mark, []), Found),
    Node = node(State, _, _, Depth, _, _),
    kept_mark(Marks, State, Depth, Mark),
    setarg(1, Mark, on_path),
    Deeper is Depth + 1,
    renew_branches(Branches, Marks, Deeper, Untried),
    length(Untried, Count),
    Kept1 is Kept0 + Count + 1,
    renew(Stack, Marks, Kept1, Kept, Renewed, Doubtful).

renew_branches([], _, _, []).
renew_branches([Move-_|Branches], Marks, Depth, [Move-Mark|Untried]) :-
    Move = move(Next, _, _),
    kept_mark(Marks, Next, Depth, Mark),
    renew_branches(Branches, Marks, Depth, Untried).

% The stack is renewed from its deep end, so each Depth is the least so far.
kept_mark(Marks, State, Depth, Mark) :-
    hash_get(Marks, State, mark(-1, [], false, none, Depth), Mark),
    setarg(5, Mark, Depth),
    hash_put(Marks, State, Mark).
