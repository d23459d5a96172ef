/*  Checks the cells, options and facts that a caller gives.
*/

:- module(grid_checks, [check_request/4, check/3, blame/2, max_cost/2, loosened/2]).
:- autoload_only([]).

% Purpose is `path` or `draw`.
check_request(Purpose, From, To, Options) :-
    check_cell(From),
    check_cell(To),
    (   is_list(Options)
    ->  check_options(Options, Purpose)
    ;   must_be(list, Options)
    ).

check_options([], _).
check_options([Option|Options], Purpose) :-
    check_option(Purpose, Option),
    check_options(Options, Purpose).

check_cell(Cell) :-
    (   Cell = X-Y,
        integer(X),
        integer(Y)
    ->  true
    ;   (   ground(Cell)
        ->  Formal = type_error(grid_cell, Cell)
        ;   Formal = instantiation_error
        ),
        throw(error(Formal, context(_, 'a cell is X-Y, with integers X and Y')))
    ).

check_option(Purpose, Option) :-
    (   nonvar(Option),
        option_type(Option, Purpose, Type)
    ->  arg(1, Option, Value),
        check(Type, Value, Option)
    ;   must_be(nonvar, Option),
        findall(Name, (option_type(Known, Purpose, _), functor(Known, Name, 1)), Names),
        atomic_list_concat(Names, '/1, ', Listed),
        format(atom(Message), "the options are ~w/1", [Listed]),
        throw(error(domain_error(grid_option, Option), context(_, Message)))
    ).

option_type(heuristic(_), _, callable).
option_type(corners(_), _, corners).
option_type(closed(_), _, any).
option_type(map(_), _, grid_map).
option_type(max_cost(_), _, bound).
option_type(svg(_), draw, text).
option_type(costs(_), draw, boolean).
option_type(after(_), draw, nonneg).
option_type(width(_), draw, positive_integer).

check(grid_map, Map, _) :-
    !,
    (   nonvar(Map),
        Map = grid_map(Width, Height, layer(_, _), layer(_, _)),
        integer(Width), integer(Height)
    ->  true
    ;   must_be(nonvar, Map),
        throw(error(type_error(grid_map, Map), context(_, 'a map comes from grid_load/2')))
    ).
check(corners, Rule, _) :-
    !,
    must_be(nonvar, Rule),
    (   memberchk(Rule, [cut, avoid])
    ->  true
    ;   throw(error(domain_error(corner_rule, Rule), context(_, 'use cut or avoid')))
    ).
check(bound, Cost, Whole) :-
    !,
    ( Cost == inf -> true ; check(number, Cost, Whole) ).
check(Type, Value, Whole) :-
    catch(must_be(Type, Value), error(Formal, _), blame(Formal, Whole)).

% Fails if the options set no bound.
max_cost(Options, Cost) :-
    memberchk(max_cost(Cost), Options),
    Cost < inf.

% A sum of floats depends on their order, so its last digits do not count.
loosened(Cost, Bound) :-
    Bound is Cost * 1.000000000002.

blame(Formal, Whole) :-
    format(atom(Message), "in ~q", [Whole]),
    throw(error(Formal, context(_, Message))).
