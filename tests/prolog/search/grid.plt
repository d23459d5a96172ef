:- multifile prolog:grid_draw_hook/3.
:- dynamic prolog:grid_draw_hook/3.

:- begin_tests(grid).

:- dynamic barrier/2, grid_size/2, delta_g/3.

% Runs Goal once on a grid that has just these clauses.
on_grid(Clauses, Goal) :-
    setup_call_cleanup(maplist(assertz, Clauses), once(Goal),
                       maplist(retractall, [barrier(_, _), grid_size(_, _), delta_g(_, _, _)])).

five_barriers([barrier(4, 5), barrier(4, 4), barrier(4, 3), barrier(4, 2), barrier(3, 2)]).

ring(X0-Y0, Barriers) :-
    findall(barrier(X, Y),
            ( between(-1, 1, DX), between(-1, 1, DY), DX-DY \== 0-0, X is X0 + DX, Y is Y0 + DY ),
            Barriers).

load_map(Text, Map) :-
    tmp_file_stream(utf8, File, Out),
    write(Out, Text),
    close(Out),
    call_cleanup(grid_load(File, Map), delete_file(File)).

lake(Map) :- load_map("type octile\nheight 3\nwidth 4\nmap\n.GS.\n.@W.\n....", Map).

columns(X0-_, X1-_, Estimate) :- Estimate is abs(X1 - X0).

picture(Clauses, From, To, Options, Lines) :-
    with_output_to(string(Text), on_grid(Clauses, grid_draw(From, To, Options))),
    split_string(Text, "\n", " ", Lines).

% Fails unless Goal calls the hook.
hooked(Goal, Recording, After, Last) :-
    nb_setval(shown, nothing),
    setup_call_cleanup(assertz((prolog:grid_draw_hook(R, A, L) :- nb_setval(shown, R-A-L)), Clause),
                       on_user_output(Goal),
                       erase(Clause)),
    nb_getval(shown, Recording-After-Last).

on_user_output(Goal) :-
    current_output(Out),
    setup_call_cleanup(set_output(user_output), once(Goal), set_output(Out)).

svg_file(From, To, Options, Svg) :-
    tmp_file(picture, File),
    grid_draw(From, To, [svg(File)|Options]),
    read_file_to_string(File, Svg, []),
    delete_file(File).

% It makes A* open closed cells again.
erratic(X-Y, _, Estimate) :- Estimate is (X * 37 + Y * 53) mod 60.

test(closing_order, Closed == [2-4, 3-3, 2-3, 3-4, 2-2, 3-1, 4-1]) :-
    five_barriers(Grid),
    on_grid(Grid, grid_path(2-4, 4-1, _, 44, [heuristic(euclidean), closed(Closed)])).
test(corners, Cost == 50) :-
    five_barriers(Grid), on_grid(Grid, grid_path(2-4, 4-1, _, Cost, [corners(avoid)])).
test(deterministic, Path-Cost == [-3-7]-0) :-
    grid_path(-3-7, -3-7, Path, Cost).
test(far_from_the_origin, Cost == 34) :-
    X is 10 ** 30, Right is X + 3, Up is X - 1, grid_path(X-X, Right-Up, _, Cost).
test(outside_the_grid, fail) :-
    on_grid([grid_size(3, 3)], grid_path(1-1, 4-1, _, _)).
test(distant_target_walled_in, fail) :-
    ring(1000000-1000000, Ring), on_grid(Ring, grid_path(0-0, 1000000-1000000, _, _)).
test(start_walled_in, fail) :-
    ring(0-0, Ring), on_grid(Ring, grid_path(0-0, 9-9, _, _)).
test(bishop_keeps_its_colour, fail) :-
    on_grid([(delta_g(X, Y, 1) :- member(X, [1, -1]), member(Y, [1, -1]))],
            grid_path(0-0, 0-1, _, _)).
test(barrier_rule, Cost == 76) :-
    on_grid([(barrier(X, Y) :- X =:= 2, abs(Y) =< 1)], grid_path(0-0, 6-0, _, Cost)).
test(cheap_long_move, Cost == 12) :-
    on_grid([delta_g(1, 0, 10), delta_g(-1, 0, 10), delta_g(5, 0, 1)],
            grid_path(0-0, 9-0, _, Cost)).
test(own_heuristic, Cost == 3.0) :-
    lake(Map), grid_path(0-0, 3-0, _, Cost, [map(Map), heuristic(columns)]).
test(map_avoids_corners, Cost == 5.0) :-
    lake(Map), grid_path(0-1, 3-1, _, Cost, [map(Map)]).
test(map_cuts_corners, Cost =:= 1 + 2 * sqrt(2)) :-
    lake(Map), grid_path(0-1, 3-1, _, Cost, [map(Map), corners(cut)]).
test(map_with_bare_carriage_returns, Map == Expected) :-
    lake(Expected), load_map("type octile\rheight 3\rwidth 4\rmap\r.GS.\r.@W.\r....\r", Map).
test(map_as_saved_on_windows, Map == Expected) :-
    lake(Expected),
    load_map("\xFEFF\type octile\r\nwidth 4\r\nheight 3\r\nmap\r\n.GS.\r\n.@W.\r\n....\r\n\r\n", Map).
test(map_as_published, Map == Expected) :-
    lake(Expected), load_map("Type tile\nHeight 3\nWidth 4\nMap\nEgse\n.ow.\n....", Map).
test(water, all(Cost == [2.0, none, 3.0, none])) :-
    load_map("type octile\nheight 2\nwidth 5\nmap\nWWW.W\n.@@..", Map),
    member(From/To, [(0-0)/(2-0), (0-1)/(2-0), (0-0)/(3-0), (0-0)/(4-0)]),
    ( grid_path(From, To, _, Cost, [map(Map)]) -> true ; Cost = none ).
test(jump_points_list_every_cell, Path == [0-0, 1-0, 2-0, 3-0, 3-1]) :-
    lake(Map), grid_path(0-0, 3-1, Path, _, [map(Map)]).
test(outside_the_map, fail) :-
    lake(Map), member(To, [4-0, -1-1, 0-3, 5-0]), grid_path(0-0, To, _, _, [map(Map)]).
test(other_region_fails_at_once, Result == !) :-
    findall(Row, ( between(1, 20, _), member(Row, ["\n.@.@.@.@.@.@.", "\n...........@."]) ), Rows),
    atomic_list_concat(["type octile\nheight 40\nwidth 13\nmap"|Rows], Text),
    load_map(Text, Map),
    call_with_inference_limit(\+ grid_path(0-0, 12-9, _, _, [map(Map)]), 100, Result).
test(draw_map_from_water, Row == "S E .") :-
    load_map("type octile\nheight 1\nwidth 3\nmap\nWWW", Map),
    picture([], 0-0, 1-0, [map(Map)], [Row|_]).

scenarios(Text, Rows) :-
    tmp_file_stream(utf8, File, Out),
    write(Out, Text),
    close(Out),
    call_cleanup(findall(From/To/Cost, grid_scenario(File, From, To, Cost), Rows),
                 delete_file(File)).

test(scenarios, Rows == [(0-1)/(3-1)/3.5, (2-0)/(1-0)/1]) :-
    scenarios("\xFEFF\version 1.0\r\n0\tmy lake.map\t4\t3\t0\t1\t3\t1\t3.5\r\n\r\n1 a  4 3 2 0 1 0 1",
              Rows).
test(empty_scenario_file, error(syntax_error(_))) :-
    scenarios("", _).
test(damaged_scenario,
     [ forall(member(Row, ["0 a 4 3 0 1 3 1", "0 a 4 3 0 x 3 1 2", "0 a 4 3 0 1 3 1 3,5"])),
       error(syntax_error(_), file(_, 2, _, _))
     ]) :-
    string_concat("version 1\n", Row, Text), scenarios(Text, _).

damaged("", 1).
damaged("type octile\nheight 6000\nwidth 6000\nmap\n..\n", 4).
damaged("type octile\nheight two\n", 2).
damaged("type octile\nheight 1\nmap\n..\n", 3).
damaged("type octile\nheight 2\nwidth 2\nmap\n..\n.\n", 6).
damaged("type octile\nheight 2\nwidth 2\nmap\n.?\n..\n", 5).
damaged("type octile\nheight 2\nwidth 2\nmap\n..\n", 5).
damaged("type octile\nheight 1\nwidth 2\nmap\n..\n..\n", 6).

test(damaged_map, [forall(damaged(Text, Expected)), Line == Expected]) :-
    catch(load_map(Text, _), error(syntax_error(_), file(_, Line, _, _)), true).
test(max_cost,
     [ forall(member(Heuristic, [octile, manhattan, euclidean, zero])), true(Costs == [42-42]) ]) :-
    findall(Most-Cost,
            ( member(Most, [-1, 41, 42]),
              on_grid([], grid_path(0-0, 3-3, _, Cost, [max_cost(Most), heuristic(Heuristic)]))
            ),
            Costs).
test(max_cost_spares_a_long_search, fail) :-
    on_grid([], grid_path(0-0, 1000000000-0, _, _, [max_cost(100)])).
test(max_cost_on_a_map, [forall(member(Others, [[], [closed(_)]])), true(Met == [Least, inf])]) :-
    load_map("type octile\nheight 3\nwidth 4\nmap\n....\n....\n....\n", Map),
    Least is sqrt(2) + 1 + sqrt(2),
    findall(Most,
            ( member(Most, [3.828, Least, inf]),
              grid_path(0-0, 3-2, _, _, [map(Map), max_cost(Most)|Others])
            ),
            Met).
test(bad_max_cost, error(type_error(number, low))) :-
    grid_path(1-1, 3-3, _, _, [max_cost(low)]).
test(bad_cell, error(type_error(grid_cell, (1, 2)))) :-
    grid_path((1, 2), 3-3, _, _).
test(bad_option, error(domain_error(grid_option, svg(file)))) :-
    grid_path(1-1, 3-3, _, _, [svg(file)]).
test(bad_heuristic, error(domain_error(heuristic, octil))) :-
    grid_path(1-1, 3-3, _, _, [heuristic(octil)]).
test(bad_move, error(domain_error(not_less_than_zero, -1))) :-
    on_grid([delta_g(1, 0, -1)], grid_path(1-1, 3-1, _, _)).

test(draw, First-Second == "S ##E"-"o * o") :-
    picture([grid_size(3, 2), barrier(2, 1)], 1-1, 3-1, [], [First, Second|_]).
test(draw_after, Row-Caption == "S x o . E"-"searching; 2 closed, 1 open") :-
    picture([grid_size(5, 1)], 1-1, 5-1, [after(2)], [Row, _, Caption|_]).
test(draw_costs, Top-Middle == "0  10  10  0"-"10     10") :-
    picture([grid_size(2, 1)], 1-1, 2-1, [costs(true)], [Top, Middle|_]).
test(draw_no_path, Caption == "no path; 1 closed, 0 open") :-
    picture([grid_size(3, 1), barrier(2, 1)], 1-1, 3-1, [], [_, _, Caption|_]).
test(draw_scaled, Row == "S********E") :-
    picture([grid_size(100, 1)], 1-1, 100-1, [width(10)], [Row|_]).

test(hook_steps, Shown == [2-5, 5-5, 5-5]) :-
    findall(After-Last,
            ( member(Options, [[after(2)], [after(99)], []]),
              on_grid([grid_size(5, 1)], hooked(grid_draw(1-1, 5-1, Options), _, After, Last))
            ),
            Shown).
test(hook_closed, Closed == [1-1, 2-1]) :-
    hooked(grid_draw(1-1, 5-1, [after(2), closed(Closed)]), _, _, _).
test(hook_endless_search, After-Last == 3-10000) :-
    on_grid([(barrier(X, _) :- X =:= 3)], hooked(grid_draw(1-1, 5-1, [after(3)]), _, After, Last)).
test(hook_spares_captured_text, Row == "S * E") :-
    \+ hooked(picture([grid_size(3, 1)], 1-1, 3-1, [], _), _, _, _),
    picture([grid_size(3, 1)], 1-1, 3-1, [], [Row|_]).
test(frame_of_no_recording, error(type_error(grid_recording, goat))) :-
    grid_frame(goat, 0, _).
test(frame_outlives_the_facts) :-
    five_barriers(Grid),
    on_grid(Grid, hooked(grid_draw(2-4, 4-1), Recording, _, Last)),
    ground(Recording),
    grid_frame(Recording, Last, Svg),
    once(sub_string(Svg, _, _, _, "cost 44; ")).
test(frames_are_the_files_of_after, forall(between(1, 24, Seed))) :-
    set_random(seed(Seed)),
    findall(barrier(X, Y), (between(1, 6, X), between(1, 5, Y), maybe(0.25)), Barriers),
    random_member(Edge, [[], [grid_size(6, 5)], [delta_g(1, 0, 1.5), delta_g(0, 1, 2)]]),
    random_member(Heuristic, [octile, manhattan, zero, erratic]),
    random_member(Other, [corners(avoid), costs(true), max_cost(70)]),
    append(Edge, Barriers, Grid),
    Options = [heuristic(Heuristic), Other],
    on_grid(Grid, hooked(grid_draw(1-1, 6-5, Options), Recording, _, Last)),
    Most is min(Last, 30) - 1,
    forall(( between(0, Most, N), Limit = [after(N)] ; N = Last, Limit = [] ),
           ( append(Limit, Options, All),
             on_grid(Grid, svg_file(1-1, 6-5, All, Expected)),
             grid_frame(Recording, N, Expected)
           )).

:- end_tests(grid).
