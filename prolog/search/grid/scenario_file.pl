/*  Reads a scenario file in the Moving AI format: a version, then one line for each search.

        version 1
        0   area.map   4   2   0   0   3   1   3.41421356

    The fields are a bucket, the map's name, width and height, X and Y of both ends, and the cost.
    Tabs or spaces part them. A name may have spaces too, so they are counted from the end.
*/

:- module(grid_scenario_file, ['$grid_read_scenarios'/2]).
:- use_module(library(grid/lines)).

'$grid_read_scenarios'(File, Scenarios) :-
    file_lines(File, Lines),
    (   maplist(==(""), Lines)
    ->  damaged(File:1, 0, "the scenario file is empty", [])
    ;   scenarios(Lines, File:1, Scenarios)
    ).

scenarios([], _, []).
scenarios([Line|Lines], Place, Scenarios) :-
    words(Line, Words),
    (   is_heading(Words)
    ->  Scenarios = Others
    ;   scenario(Words, Place, Scenario),
        Scenarios = [Scenario|Others]
    ),
    next_line(Place, Next),
    scenarios(Lines, Next, Others).

is_heading([]).
is_heading([Word, _]) :-
    string_lower(Word, "version").

scenario(Words, Place, scenario(X-Y, ToX-ToY, Cost)) :-
    (   reverse(Words, [CostText, ToYText, ToXText, YText, XText, Height, Width, _, _|_])
    ->  maplist(whole_number(Place), [Width, Height, XText, YText, ToXText, ToYText],
                [_, _, X, Y, ToX, ToY]),
        (   atom_number(CostText, Cost)
        ->  true
        ;   damaged(Place, 0, "the cost must be a number such as 3.41, not ~q", [CostText])
        )
    ;   damaged(Place, 0, "expected nine fields, parted by tabs or spaces: a bucket, the map's \c
                           name, width and height, X and Y of both ends, and the cost", [])
    ).

whole_number(Place, Text, Number) :-
    (   atom_number(Text, Number),
        integer(Number),
        Number >= 0
    ->  true
    ;   damaged(Place, 0, "a size or a coordinate must be a whole number from 0, not ~q", [Text])
    ).
