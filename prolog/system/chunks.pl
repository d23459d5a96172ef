% Solutions in chunks.

:- module('$chunks', [findnsols/4, findnsols/5]).

:- meta_predicate findnsols(+, ?, 0, -), findnsols(+, ?, 0, -, ?).

%!  findnsols(+Size, ?Template, :Goal, -List) is nondet.
%!  findnsols(+Size, ?Template, :Goal, -List, ?Tail) is nondet.
%
%   As findall/3,4 for the next Size solutions of Goal; backtracking gives the next chunk. Size may
%   be count(N), which nb_setarg/3 can change between chunks.

findnsols(Size, Template, Goal, List) :-
    findnsols(Size, Template, Goal, List, []).

findnsols(Size, Template, Goal, List, Tail) :-
    (   nonvar(Size),
        Size = count(_)
    ->  Count = Size
    ;   Count = count(Size)
    ),
    arg(1, Count, First),
    must_be(integer, First),
    (   First < 0
    ->  domain_error(not_less_than_zero, First)
    ;   First =:= 0
    ->  List = Tail
    ;   copy_term(Template-Goal, Item-Search),
        next_chunk(Count, Item, Search, Reversed),
        foldl(push, Reversed, Tail, List)
    ).

push(Item, List, [Item|List]).

next_chunk(Count, Item, Goal, Reversed) :-
    duplicate_term(chunk(0, []), State),
    (   call_cleanup(Goal, Done = true),
        State = chunk(Size0, Items0),
        Size is Size0 + 1,
        arg(1, Count, Wanted),
        (   Done == true
        ->  !,
            Reversed = [Item|Items0]
        ;   Size >= Wanted
        ->  Reversed = [Item|Items0],
            nb_setarg(1, State, 0),
            nb_setarg(2, State, [])
        ;   nb_setarg(1, State, Size),
            nb_setarg(2, State, [Item]),
            arg(2, State, Front),
            nb_linkarg(2, Front, Items0),
            fail
        )
    ;   arg(2, State, Reversed)
    ).
