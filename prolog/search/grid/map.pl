/*  A map, and which of its cells can be joined.

    A map is grid_map(Width, Height, Land, Water). Land and Water are each a layer,
    layer(Avoiding, Cutting), with a chart from grid/chart for either rule of corners. Few programs
    cut corners, so Cutting is `none` until one does.

    Water is entered only from water. A path that starts and ends in the same layer stays in it.
*/

:- module(grid_map, [new_map/5, '$grid_route'/5]).
:- autoload_only(['$grid_route'/5]).
:- use_module(library(grid/chart)).

new_map(Width, Height, LandCells, WaterCells, grid_map(Width, Height, Land, Water)) :-
    Stride is Width + 1,
    Size is Stride * Height,
    layer(Stride, Size, LandCells, Land),
    layer(Stride, Size, WaterCells, Water).

layer(Stride, Size, Free, layer(Chart, none)) :-
    chart(avoid, Stride, Size, Free, Chart).

% Route is within(Chart), or `ashore` from water to land. Fails if it is plain that there is no path.
'$grid_route'(grid_map(Width, Height, Land, Water), Corners, From, To, Route) :-
    cell_number(From, Width, Height, Start),
    cell_number(To, Width, Height, Target),
    (   has(Land, Start)
    ->  within(Land, Corners, Start, Target, Route)
    ;   has(Water, Start),
        (   has(Land, Target)
        ->  Route = ashore
        ;   within(Water, Corners, Start, Target, Route)
        )
    ).

cell_number(X-Y, Width, Height, Cell) :-
    X >= 0, X < Width, Y >= 0, Y < Height,
    Cell is Y * (Width + 1) + X.

has(layer(chart(_, _, Free, _, _), _), Cell) :-
    bitset_has(Free, Cell).

within(Layer, Corners, Start, Target, within(Chart)) :-
    has(Layer, Target),
    layer_chart(Corners, Layer, Chart),
    Chart = chart(_, _, _, Regions, _),
    same_region(Regions, Start, Target).

layer_chart(avoid, layer(Chart, _), Chart).
layer_chart(cut, Layer, Chart) :-
    (   Layer = layer(chart(Stride, Size, Free, _, _), none)
    ->  chart(cut, Stride, Size, Free, Chart),
        nb_setarg(2, Layer, Chart)
    ;   Layer = layer(_, Chart)
    ).
