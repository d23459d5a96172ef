/*  Runs a grid search and collects what a picture of it shows.

    A picture is picture(View, Barriers, Cells, Path, From-To, Caption). View is a box, Barriers
    lists the runs of blocked cells as run(Y, Left, Right), and Cells lists each opened cell as
    cell(X, Y, Status, Costs), where Status is open or closed. Costs is costs(G, H, F), as text,
    or `none`.
*/

:- module(grid_picture, ['$grid_draw'/4]).
:- use_module(library(grid/problem)).
:- use_module(library(grid/astar)).
:- use_module(library(grid/svg)).
:- use_module(library(grid/text)).

'$grid_draw'(Module, From, To, Options) :-
    grid_problem(Module, From, To, Options, Problem),
    Problem = problem(Terrain, _, _, _, _, _),
    option(after(Limit), Options, all),
    option(costs(WithCosts), Options, false),
    search_grid(Problem, Limit, Outcome, Closed, Search),
    open_nodes(Search, Open),
    maplist(opened_cell(Problem, WithCosts, closed), Closed, ClosedCells),
    maplist(opened_cell(Problem, WithCosts, open), Open, OpenCells),
    append(ClosedCells, OpenCells, Oldest),
    latest_cells(Oldest, Cells),
    view(Terrain, Problem, Cells, View),
    barrier_runs(Terrain, View, Barriers),
    outcome(Outcome, Problem, Path, Result),
    length(Closed, ClosedCount),
    length(Open, OpenCount),
    format(string(Caption), "~w; ~D closed, ~D open", [Result, ClosedCount, OpenCount]),
    Picture = picture(View, Barriers, Cells, Path, From-To, Caption),
    (   memberchk(svg(File), Options)
    ->  write_svg(File, Picture, WithCosts)
    ;   write_text(Picture, WithCosts, Options)
    ),
    unify_closed(Options, Closed).

opened_cell(Problem, WithCosts, Status, node(_, G, X, Y, _), cell(X, Y, Status, Costs)) :-
    (   WithCosts == true
    ->  Problem = problem(Terrain, _, _, Heuristic, _, To),
        estimate(Heuristic, X, Y, To, H),
        F is G + H,
        maplist(cost_text(Terrain), [G, H, F], Texts),
        Costs =.. [costs|Texts]
    ;   Costs = none
    ).

cost_text(Terrain, Internal, Text) :-
    caller_units(Terrain, Internal, Cost),
    number_text("~1f", Cost, Text).

number_text(FloatFormat, Number, Text) :-
    (   integer(Number)
    ->  format(string(Text), "~d", [Number])
    ;   format(string(Text), FloatFormat, [Number])
    ).

% A cell that was opened again is shown as it was last.
latest_cells(OldestFirst, Cells) :-
    reverse(OldestFirst, LatestFirst),
    map_list_to_pairs(position, LatestFirst, Pairs),
    sort(1, @<, Pairs, Unique),
    pairs_values(Unique, Cells).

position(cell(X, Y, _, _), X-Y).

outcome(found(End), Problem, Path, Result) :-
    node_path(End, Path),
    path_cost(Problem, End, Cost),
    number_text("~2f", Cost, Text),
    string_concat("cost ", Text, Result).
outcome(exhausted, _, [], "no path").
outcome(paused, _, [], "searching").

view(grid_map(Width, Height, _, _), _, _, box(0, 0, Right, Bottom)) :-
    Right is Width - 1,
    Bottom is Height - 1.
view(bounded(Box, _), _, _, Box).
% The frame holds the whole search, so that it stays still from one after(N) to the next.
view(unbounded(Barriers), Problem, Cells, View) :-
    Problem = problem(_, _, _, _, From, To),
    length(Cells, Shown),
    Limit is max(Shown, 10000),
    search_grid(Problem, Limit, _, Closed, Search),
    open_nodes(Search, Open),
    append(Closed, Open, Nodes),
    maplist(node_cell, Nodes, Reached),
    (   barrier_list(Barriers, Blocked)
    ->  Margin = 0
    ;   Blocked = [],
        Margin = 1
    ),
    append([[From, To], Blocked, Reached], All),
    box_around(All, Margin, View).

barrier_runs(Terrain, box(Left, Top, Right, Bottom), Runs) :-
    (   (Right - Left + 1) * (Bottom - Top + 1) > 1000000,
        ( Terrain = bounded(_, Barriers) ; Terrain = unbounded(Barriers) ),
        barrier_list(Barriers, Blocked)
    ->  findall(run(Y, X, X),
                ( member(X-Y, Blocked), between(Left, Right, X), between(Top, Bottom, Y) ),
                Runs)
    ;   findall(Run, (between(Top, Bottom, Y), row_run(Terrain, Y, Left, Right, Run)), Runs)
    ).

row_run(Terrain, Y, Left, Right, run(Y, First, Last)) :-
    between(Left, Right, First),
    \+ is_free(Terrain, First, Y),
    Before is First - 1,
    (   First =:= Left
    ->  true
    ;   is_free(Terrain, Before, Y)
    ),
    once(( between(First, Right, Last),
           After is Last + 1,
           ( Last =:= Right ; is_free(Terrain, After, Y) )
         )).
