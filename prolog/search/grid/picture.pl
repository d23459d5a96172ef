/*  Runs a grid search and collects what a picture of it shows.

    A picture is picture(View, Barriers, Cells, Path, From-To, Caption). View is a box, Barriers
    lists the runs of blocked cells as run(Y, Left, Right), and Cells lists each opened cell as
    cell(X, Y, Status, Costs), where Status is open or closed. Costs is costs(G, H, F), as text,
    or `none`.

    A recording is recording(View, Barriers, Steps, Path-Result, From-To, WithCosts). Steps has the
    cells that changed at the start and with each cell that was closed. Path and Result belong to
    the last step.
*/

:- module(grid_picture, ['$grid_draw'/4, '$grid_frame'/3]).
:- use_module(library(grid/problem)).
:- use_module(library(grid/astar)).
:- use_module(library(grid/svg)).
:- use_module(library(grid/text)).

:- multifile prolog:grid_draw_hook/3.

'$grid_draw'(Module, From, To, Options) :-
    grid_problem(Module, From, To, Options, Problem),
    option(after(Limit), Options, all),
    option(costs(WithCosts), Options, false),
    (   host_may_show(Options),
        record(Problem, Limit, WithCosts, Recording, Recorded),
        length(Recorded, Last),
        first(Limit, Recorded, Closed),
        length(Closed, After),
        prolog:grid_draw_hook(Recording, After, Last)
    ->  true
    ;   picture(Problem, Limit, WithCosts, Picture, Closed),
        (   memberchk(svg(File), Options)
        ->  setup_call_cleanup(open(File, write, Out), write_svg(Out, Picture, WithCosts),
                               close(Out))
        ;   write_text(Picture, WithCosts, Options)
        )
    ),
    unify_closed(Options, Closed).

host_may_show(Options) :-
    predicate_property(prolog:grid_draw_hook(_, _, _), number_of_clauses(Count)),
    Count > 0,
    \+ memberchk(svg(_), Options),
    \+ memberchk(width(_), Options),
    current_output(Out),
    stream_property(Out, alias(user_output)).

picture(Problem, Limit, WithCosts, Picture, Closed) :-
    Problem = problem(Terrain, _, _, _, From, To),
    search_grid(Problem, Limit, Outcome, Closed, Search),
    open_nodes(Search, Open),
    maplist(opened_cell(Problem, WithCosts, closed), Closed, ClosedCells),
    maplist(opened_cell(Problem, WithCosts, open), Open, OpenCells),
    append(ClosedCells, OpenCells, Oldest),
    latest_cells(Oldest, Cells),
    view(Terrain, Problem, Cells, View),
    barrier_runs(Terrain, View, Barriers),
    outcome(Outcome, Problem, Path, Result),
    caption(Result, Closed, Cells, Caption),
    Picture = picture(View, Barriers, Cells, Path, From-To, Caption).

caption(Result, Closed, Cells, Caption) :-
    length(Closed, ClosedCount),
    aggregate_all(count, member(cell(_, _, open, _), Cells), OpenCount),
    format(string(Caption), "~w; ~D closed, ~D open", [Result, ClosedCount, OpenCount]).

% How many cells are closed to see where a search is going, since it may never end.
horizon(Shown, Limit) :-
    (   Shown == all
    ->  Limit = all
    ;   Limit is max(Shown, 10000)
    ).

record(Problem, Shown, WithCosts, Recording, Closed) :-
    Problem = problem(Terrain, _, _, _, From, To),
    horizon(Shown, Limit),
    search_grid(Problem, Limit, Outcome, Closed, _),
    openings(Problem, Closed, [AtStart|Opened]),
    maplist(opened_cell(Problem, WithCosts, open), AtStart, Start),
    maplist(step_cells(Problem, WithCosts), Closed, Opened, Later),
    Steps = [Start|Later],
    cells_after(Steps, Cells),
    view(Terrain, Problem, Cells, View),
    barrier_runs(Terrain, View, Barriers),
    outcome(Outcome, Problem, Path, Result),
    Recording = recording(View, Barriers, Steps, Path-Result, From-To, WithCosts).

step_cells(Problem, WithCosts, Node, Opened, [Cell|Cells]) :-
    opened_cell(Problem, WithCosts, closed, Node, Cell),
    maplist(opened_cell(Problem, WithCosts, open), Opened, Cells).

cells_after(Steps, Cells) :-
    append(Steps, Oldest),
    latest_cells(Oldest, Cells).

'$grid_frame'(Recording, N, Svg) :-
    must_be(nonvar, Recording),
    (   Recording = recording(View, Barriers, [Start|Later], Ending, Ends, WithCosts)
    ->  true
    ;   type_error(grid_recording, Recording)
    ),
    first(N, Later, Done),
    (   same_length(Done, Later)
    ->  Ending = Path-Result
    ;   outcome(paused, _, Path, Result)
    ),
    cells_after([Start|Done], Cells),
    caption(Result, Done, Cells, Caption),
    Picture = picture(View, Barriers, Cells, Path, Ends, Caption),
    with_output_to(string(Svg), ( current_output(Out), write_svg(Out, Picture, WithCosts) )).

% At most Limit elements, a number or `all`.
first(Limit, List, Front) :-
    (   length(List, Length),
        integer(Limit),
        Limit < Length
    ->  length(Front, Limit),
        append(Front, _, List)
    ;   Front = List
    ).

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
    horizon(Shown, Limit),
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
