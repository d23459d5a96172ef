% Reads the options of a search into the terms that search/problem describes.

:- module(search_options, ['$search_options'/4]).
:- use_module(library(search/problem)).

'$search_options'(List, Moves, Module, Settings) :-
    must_be(list, List),
    reverse(List, LastFirst),
    maplist(set_option(Moves, Module, Settings), LastFirst).

set_option(Moves, Module, Options-Planning, Option) :-
    must_be(nonvar, Option),
    (   takes(Moves, Option)
    ->  set(Option, Module, Options, Planning)
    ;   findall(Name, (takes(Moves, Known), functor(Known, Name, 1)), Names),
        atomic_list_concat(Names, '/1, ', Listed),
        refuse(domain_error(search_option, Option), "the options are ~w/1", [Listed])
    ).

takes(_, Option) :-
    member(Option, [goal(_), max_depth(_), max_nodes(_), expanded(_), trace(_)]).
takes(costs(_), max_cost(_)).
takes(actions(_), Option) :-
    member(Option, [max_cost(_), heuristic(_), states(_)]).

set(goal(Test), Module, Options, _) :- must_be(callable, Test), setarg(1, Options, Module:Test).
set(max_depth(Steps), _, Options, _) :- must_be(nonneg, Steps), setarg(2, Options, Steps).
set(max_nodes(Count), _, Options, _) :- must_be(nonneg, Count), setarg(3, Options, Count).
set(expanded(Count), _, Options, _) :- setarg(4, Options, Count).
set(trace(Hook), Module, Options, _) :- must_be(callable, Hook), setarg(5, Options, Module:Hook).
set(max_cost(Cost), _, Options, _) :-
    (   Cost == inf
    ->  setarg(6, Options, none)
    ;   must_be(number, Cost),
        setarg(6, Options, Cost)
    ).
set(heuristic(H), Module, _, Planning) :- must_be(callable, H), setarg(1, Planning, Module:H).
set(states(Path), _, _, Planning) :- setarg(2, Planning, Path).
