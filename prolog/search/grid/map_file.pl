/*  Reads a map in the Moving AI format: a header, then one line for each row.

        type octile
        height 2
        width 4
        map
        ....
        .@T.
*/

:- module(grid_map_file, ['$grid_read_map'/2]).
:- use_module(library(grid/lines)).
:- use_module(library(grid/map)).

'$grid_read_map'(File, Map) :-
    file_lines(File, Lines),
    header(Lines, File:1, size(none, none), size(Width, Height), Rows, FirstRow),
    rows(Rows, FirstRow, 0, Width, Height, Checked),
    atomic_list_concat(Checked, '@', Marks),
    bitset_from_text(Marks, ".GSEgse", Land),
    bitset_from_text(Marks, "Ww", Water),
    new_map(Width, Height, Land, Water, Map).

header([], Place, _, _, _, _) :-
    previous_line(Place, Last),
    damaged(Last, 0, "the map ends in its header, before the line \"map\"", []).
header([Line|Lines], Place, Size0, Size, Rows, FirstRow) :-
    string_lower(Line, Lower),
    words(Lower, Words),
    next_line(Place, Next),
    (   Words == ["map"]
    ->  check_size(Size0, Place),
        Size = Size0,
        Rows = Lines,
        FirstRow = Next
    ;   header_line(Words, Place, Size0, Size1)
    ->  header(Lines, Next, Size1, Size, Rows, FirstRow)
    ;   damaged(Place, 0, "expected \"type octile\", \"height N\", \"width N\" or \"map\"", [])
    ).

header_line([], _, Size, Size).
header_line(["type", Type], _, Size, Size) :-
    memberchk(Type, ["octile", "tile"]).
header_line(["width", Text], Place, size(_, Height), size(Width, Height)) :-
    side(width, Text, Place, Width).
header_line(["height", Text], Place, size(Width, _), size(Width, Height)) :-
    side(height, Text, Place, Height).

side(Name, Text, Place, Length) :-
    (   atom_number(Text, Length),
        integer(Length),
        Length > 0
    ->  true
    ;   damaged(Place, 0, "the ~w must be a whole number above 0, not ~q", [Name, Text])
    ).

check_size(size(Width, Height), Place) :-
    (   memberchk(Name-none, [height-Height, width-Width])
    ->  damaged(Place, 0, "the header gives no ~w", [Name])
    ;   (Width + 1) * Height > 33000000
    ->  damaged(Place, 0, "a map may have 33 million cells, and this one has ~D by ~D",
                [Width, Height])
    ;   true
    ).

rows([], _, _, _, _, []).
rows([Line|Lines], Place, Done, Width, Height, Rows) :-
    next_line(Place, Next),
    (   Done =:= Height
    ->  (   Line == ""
        ->  rows(Lines, Next, Done, Width, Height, Rows)
        ;   damaged(Place, 0, "the map has more rows than its height of ~d", [Height])
        )
    ;   all_blank(Lines),
        (   Line == ""
        ->  Found = Done
        ;   Found is Done + 1
        ),
        Found < Height
    ->  damaged(Place, 0, "the map ends after ~d of its ~d rows", [Found, Height])
    ;   check_row(Line, Place, Width),
        Rows = [Line|Others],
        Count is Done + 1,
        rows(Lines, Next, Count, Width, Height, Others)
    ).

all_blank([]).
all_blank([""|Lines]) :-
    all_blank(Lines).

check_row(Row, Place, Width) :-
    string_length(Row, Length),
    bitset_from_text(Row, ".GSEW@OTgsewot", Known),
    bitset_run(Known, 0, 1, Column),
    (   Column < Length
    ->  sub_string(Row, Column, 1, _, Mark),
        damaged(Place, Column,
                "~q is not a map cell: . G S and E are land, W is water, @ O and T are blocked",
                [Mark])
    ;   Length =\= Width
    ->  End is min(Length, Width),
        damaged(Place, End, "this row has ~d cells, but the map's width is ~d", [Length, Width])
    ;   true
    ).

previous_line(File:Line, File:Previous) :-
    Previous is Line - 1.
