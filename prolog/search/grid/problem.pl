/*  Turns the caller's facts and options into a problem for A*.

    A problem is problem(Terrain, Moves, Corners, Heuristic, From, To), with moves as
    move(DX, DY, Cost). A terrain is one of:

      - grid_map(Width, Height, Free, Wet): a map, with sets of cells as in grid/chart. Wet is the
        water among the free cells, and there is none for a search that starts on land;
      - bounded(Box, Barriers), where a box is box(Left, Top, Right, Bottom);
      - unbounded(Barriers).

    Barriers is `none`, or in(Module) for the module whose barrier/2 tells them.

    Under max_cost/1 the heuristic is capped(Guide, Floor, Bound). Guide may overestimate, so it is
    the estimate of Floor that must keep a cell within Bound.
*/

:- module(grid_problem,
          [ grid_problem/5, is_free/3, is_wet/3, estimate/5, caller_units/3, barrier_list/2,
            box_around/3
          ]).
:- autoload_only([]).
:- use_module(library(grid/checks)).
:- use_module(library(grid/chart)).

grid_problem(Module, From, To, Options, Problem) :-
    (   memberchk(map(Map), Options)
    ->  map_terrain(Map, From, Terrain),
        move_costs(Straight, Diagonal),
        eight_moves(Straight, Diagonal, Moves),
        option(corners(Corners), Options, avoid)
    ;   caller_terrain(Module, Terrain),
        caller_moves(Module, Moves),
        option(corners(Corners), Options, cut)
    ),
    option(heuristic(Name), Options, octile),
    heuristic(Name, Module, Terrain, Moves, Guide),
    (   max_cost(Options, Cost)
    ->  heuristic(octile, Module, Terrain, Moves, Floor),
        search_bound(Terrain, Moves, Cost, Bound),
        Heuristic = capped(Guide, Floor, Bound)
    ;   Heuristic = Guide
    ),
    Problem = problem(Terrain, Moves, Corners, Heuristic, From, To).

search_bound(Terrain, Moves, Cost, Bound) :-
    (   Terrain = grid_map(_, _, _, _)
    ->  move_costs(Straight, _),
        loosened(Cost * Straight, Bound)
    ;   forall(member(move(_, _, MoveCost), Moves), integer(MoveCost))
    ->  Bound = Cost
    ;   loosened(Cost, Bound)
    ).

map_terrain(grid_map(Width, Height, LandLayer, WaterLayer), X-Y, Terrain) :-
    LandLayer = layer(chart(_, _, Land, _, _), _),
    WaterLayer = layer(chart(_, _, Water, _, _), _),
    (   is_free(grid_map(Width, Height, Water, 0), X, Y)
    ->  Free is Land \/ Water,
        Terrain = grid_map(Width, Height, Free, Water)
    ;   Terrain = grid_map(Width, Height, Land, 0)
    ).

% Converts one of the search's costs to the units of the map or of delta_g/3.
caller_units(Terrain, Internal, Cost) :-
    (   Terrain = grid_map(_, _, _, _)
    ->  move_costs(Straight, _),
        Cost is Internal / float(Straight)
    ;   Cost = Internal
    ).

eight_moves(S, D, [ move(0, -1, S), move(1, 0, S), move(0, 1, S), move(-1, 0, S),
                    move(1, -1, D), move(1, 1, D), move(-1, 1, D), move(-1, -1, D)
                  ]).


% The caller's facts.

caller_terrain(Module, Terrain) :-
    (   defines(Module, barrier(_, _))
    ->  Barriers = in(Module)
    ;   Barriers = none
    ),
    (   defines(Module, grid_size(_, _)),
        Module:grid_size(Width, Height)
    ->  check(positive_integer, Width, grid_size(Width, Height)),
        check(positive_integer, Height, grid_size(Width, Height)),
        Terrain = bounded(box(1, 1, Width, Height), Barriers)
    ;   Terrain = unbounded(Barriers)
    ).

caller_moves(Module, Moves) :-
    (   defines(Module, delta_g(_, _, _)),
        findall(Move, caller_move(Module, Move), Moves),
        Moves \== []
    ->  true
    ;   eight_moves(10, 14, Moves)
    ).

caller_move(Module, move(DX, DY, Cost)) :-
    Module:delta_g(DX, DY, Cost),
    Fact = delta_g(DX, DY, Cost),
    check(integer, DX, Fact),
    check(integer, DY, Fact),
    check(number, Cost, Fact),
    (   Cost >= 0
    ->  true
    ;   blame(domain_error(not_less_than_zero, Cost), Fact)
    ).

defines(Module, Head) :-
    predicate_property(Module:Head, defined).

is_free(grid_map(Width, Height, Free, _), X, Y) :-
    X >= 0, X < Width, Y >= 0, Y < Height,
    Cell is Y * (Width + 1) + X,
    bitset_has(Free, Cell).
is_free(bounded(box(Left, Top, Right, Bottom), Barriers), X, Y) :-
    X >= Left, X =< Right, Y >= Top, Y =< Bottom,
    no_barrier(Barriers, X, Y).
is_free(unbounded(Barriers), X, Y) :-
    no_barrier(Barriers, X, Y).

is_wet(grid_map(Width, _, _, Wet), X, Y) :-
    Cell is Y * (Width + 1) + X,
    bitset_has(Wet, Cell).

no_barrier(none, _, _).
no_barrier(in(Module), X, Y) :-
    \+ Module:barrier(X, Y).

% Fails if barrier/2 is a rule that can test a cell but cannot list them.
barrier_list(none, []).
barrier_list(in(Module), Cells) :-
    catch(findall(X-Y, Module:barrier(X, Y), Cells), error(instantiation_error, _), fail),
    forall(member(X-Y, Cells), (integer(X), integer(Y))).

box_around([X-Y|Cells], Margin, box(Left, Top, Right, Bottom)) :-
    foldl(stretch, Cells, box(X, Y, X, Y), box(MinX, MinY, MaxX, MaxY)),
    Left is MinX - Margin, Top is MinY - Margin,
    Right is MaxX + Margin, Bottom is MaxY + Margin.

stretch(X-Y, box(Left0, Top0, Right0, Bottom0), box(Left, Top, Right, Bottom)) :-
    Left is min(Left0, X), Top is min(Top0, Y),
    Right is max(Right0, X), Bottom is max(Bottom0, Y).


% Heuristics.

heuristic(Name, Module, Terrain, Moves, Heuristic) :-
    (   named_heuristic(Name, Moves, Exact)
    ->  (   forall(member(move(_, _, Cost), Moves), integer(Cost)),
            Exact \= norm(_, _, 1)
        ->  Heuristic = truncated(Exact)
        ;   Heuristic = Exact
        )
    ;   atom(Name),
        functor(Head, Name, 3),
        \+ defines(Module, Head)
    ->  throw(error(domain_error(heuristic, Name),
                    context(_, 'use octile, euclidean, manhattan, zero or a predicate of arity 3')))
    ;   Terrain = grid_map(_, _, _, _)
    ->  move_costs(Straight, _),
        Heuristic = own(Module:Name, Straight)
    ;   Heuristic = own(Module:Name, 1)
    ).

% norm(Long, Short, Divisor) weighs the longer and the shorter side of the way that is left.
named_heuristic(zero, _, norm(0, 0, 1)).
named_heuristic(manhattan, Moves, norm(Cost, Cost, Length)) :-
    straight_cost(Moves, Cost/Length).
named_heuristic(euclidean, Moves, line(Scale)) :-
    straight_cost(Moves, Rate),
    Scale is float(Rate).
named_heuristic(octile, Moves, Norm) :-
    straight_cost(Moves, Cost/Length),
    (   aggregate_all(min(C), (member(move(DX, DY, C), Moves), abs(DX * DY) =:= 1), Diagonal)
    ->  Extra is max(0, min(Cost, Diagonal * Length - Cost))
    ;   Extra = Cost
    ),
    foldl(make_admissible, Moves, norm(Cost, Extra, Length), Norm).

% The least cost of a straight move for each cell that it covers, or else that of any move.
straight_cost(Moves, Least) :-
    (   member(Kind, [straight, any]),
        findall(Rate-(Cost/Length),
                ( member(move(DX, DY, Cost), Moves),
                  move_length(Kind, DX, DY, Length),
                  Length > 0,
                  Rate is Cost / float(Length)
                ),
                Rates),
        keysort(Rates, [_-Least|_])
    ->  true
    ;   Least = 0/1
    ).

move_length(straight, DX, DY, Length) :-
    DX * DY =:= 0,
    Length is abs(DX + DY).
move_length(any, DX, DY, Length) :-
    Length is sqrt(DX * DX + DY * DY).

% A norm that overestimates no single move overestimates no path.
make_admissible(move(DX, DY, Cost), norm(Long, Short, Divisor), Norm) :-
    estimate(norm(Long, Short, 1), DX, DY, 0-0, Weight),
    (   Weight > Cost * Divisor
    ->  Scale is Cost / float(Weight),
        Norm = norm(LessLong, LessShort, 1.0),
        LessLong is Long * Scale,
        LessShort is Short * Scale
    ;   Norm = norm(Long, Short, Divisor)
    ).

estimate(norm(Long, Short, Divisor), X, Y, ToX-ToY, H) :-
    DX is abs(X - ToX),
    DY is abs(Y - ToY),
    (   DX > DY
    ->  Weight is Long * DX + Short * DY
    ;   Weight is Long * DY + Short * DX
    ),
    (   Divisor == 1
    ->  H = Weight
    ;   H is Weight / Divisor
    ).
estimate(line(Scale), X, Y, ToX-ToY, H) :-
    H is Scale * sqrt((X - ToX) * (X - ToX) + (Y - ToY) * (Y - ToY)).
estimate(truncated(Heuristic), X, Y, To, H) :-
    estimate(Heuristic, X, Y, To, Exact),
    H is truncate(Exact).
estimate(capped(Heuristic, _, _), X, Y, To, H) :-
    estimate(Heuristic, X, Y, To, H).
estimate(own(Heuristic, Scale), X, Y, To, H) :-
    (   call(Heuristic, X-Y, To, Estimate)
    ->  must_be(number, Estimate),
        H is max(Estimate, 0) * Scale
    ;   blame(existence_error(estimate, X-Y), heuristic(Heuristic))
    ).
