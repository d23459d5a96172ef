/*  Writes a picture from grid/picture as text: in Unicode and colour on a terminal, else in ASCII.

    The view is cut into blocks, which are single cells if that fits. Each block shows the most
    telling kind of thing in it.
*/

:- module(grid_text, [write_text/3]).
:- autoload_only([]).

write_text(Picture, WithCosts, Options) :-
    Picture = picture(box(Left, Top, Right, Bottom), _, Cells, _, _, Caption),
    output_style(Style, Columns0),
    option(width(Columns), Options, Columns0),
    Width is Right - Left + 1,
    Height is Bottom - Top + 1,
    layout(WithCosts, Cells, Width, Height, Columns, Layout),
    block_size(Layout, BlockWidth, BlockHeight),
    Scale = scale(Left, Top, BlockWidth, BlockHeight),
    blocks(Picture, Scale, Blocks),
    LastColumn is (Width - 1) // BlockWidth,
    LastRow is (Height - 1) // BlockHeight,
    forall(( between(0, LastRow, Row), layout_line(Layout, Line) ),
           ( forall(between(0, LastColumn, Column),
                    write_block(Line, Style, Blocks, Column-Row)),
             nl
           )),
    write_legend(Style),
    write(Caption),
    (   Layout = scaled(_)
    ->  format("; a character is ~d by ~d cells", [BlockWidth, BlockHeight])
    ;   true
    ),
    (   WithCosts == true,
        Layout \= costs(_)
    ->  write("; too wide to show costs")
    ;   true
    ),
    nl.

output_style(Style, Columns) :-
    current_output(Out),
    (   stream_property(Out, tty(true))
    ->  (   current_prolog_flag(color_term, true)
        ->  Style = colour
        ;   Style = unicode
        ),
        (   catch(tty_size(_, Columns), error(_, _), fail),
            Columns > 0
        ->  true
        ;   Columns = 80
        )
    ;   Style = ascii,
        Columns = 80
    ).

% A character is about twice as high as it is wide.
layout(WithCosts, Cells, Width, Height, Columns, Layout) :-
    Across is max(Width, Height // 4),
    (   WithCosts == true,
        foldl(widest_cost, Cells, 2, Digits),
        Width * (2 * Digits + 3) =< Columns
    ->  Layout = costs(Digits)
    ;   2 * Across =< Columns
    ->  Layout = cells
    ;   Factor is (Across + Columns - 1) // Columns,
        Layout = scaled(Factor)
    ).

widest_cost(cell(_, _, _, costs(_, _, F)), Digits0, Digits) :-
    string_length(F, Length),
    Digits is max(Digits0, Length).

block_size(costs(_), 1, 1).
block_size(cells, 1, 1).
block_size(scaled(Factor), Factor, Height) :-
    Height is 2 * Factor.

layout_line(costs(Digits), costs(Part, Digits)) :-
    member(Part, [top, middle, bottom]).
layout_line(cells, wide).
layout_line(scaled(_), narrow).

% A table from Column-Row to Kind-Costs. Later kinds cover earlier ones.
blocks(picture(View, Barriers, Cells, Path, From-To, _), Scale, Blocks) :-
    findall(Share, (member(Run, Barriers), barrier_share(View, Scale, Run, Share)), Shares),
    keysort(Shares, Sorted),
    group_pairs_by_key(Sorted, Blocked),
    hash_new(Blocks),
    maplist(mark_barrier(Blocks, 0, scattered), Blocked),
    maplist(mark_opened(Blocks, Scale, closed), Cells),
    maplist(mark_opened(Blocks, Scale, open), Cells),
    maplist(mark_barrier(Blocks, 0.5, barrier), Blocked),
    maplist(mark(Blocks, Scale, path), Path),
    mark(Blocks, Scale, end, To),
    mark(Blocks, Scale, start, From).

block(scale(Left, Top, BlockWidth, BlockHeight), X-Y, Column-Row) :-
    Column is (X - Left) div BlockWidth,
    Row is (Y - Top) div BlockHeight.

% How much of a block a run covers. The blocks of the last row and column may be smaller.
barrier_share(box(_, _, Right, Bottom), Scale, run(Y, First, Last), (Column-Row)-Share) :-
    Scale = scale(Left, Top, BlockWidth, BlockHeight),
    block(Scale, First-Y, FirstColumn-Row),
    block(Scale, Last-Y, LastColumn-Row),
    between(FirstColumn, LastColumn, Column),
    Edge is Left + Column * BlockWidth,
    Width is min(BlockWidth, Right + 1 - Edge),
    Height is min(BlockHeight, Bottom + 1 - Top - Row * BlockHeight),
    Share is (min(Last + 1, Edge + Width) - max(First, Edge)) / (Width * Height).

mark_barrier(Blocks, Least, Kind, Block-Shares) :-
    (   sum_list(Shares, Share),
        Share >= Least
    ->  hash_put(Blocks, Block, Kind-none)
    ;   true
    ).

mark_opened(Blocks, Scale, Kind, cell(X, Y, Status, Costs)) :-
    (   Status == Kind
    ->  block(Scale, X-Y, Block),
        hash_put(Blocks, Block, Kind-Costs)
    ;   true
    ).

mark(Blocks, Scale, Kind, Cell) :-
    block(Scale, Cell, Block),
    hash_get(Blocks, Block, free-none, _-Costs),
    hash_put(Blocks, Block, Kind-Costs).

write_block(Line, Style, Blocks, Block) :-
    hash_get(Blocks, Block, free-none, Kind-Costs),
    glyph(Style, Kind, Glyph),
    (   Kind == barrier
    ->  Fill = Glyph
    ;   Fill = ' '
    ),
    block_text(Line, Glyph, Fill, Costs, Text),
    paint(Style, Kind, Text).

block_text(narrow, Glyph, _, _, Glyph).
block_text(wide, Glyph, Fill, _, Text) :-
    atom_concat(Glyph, Fill, Text).
block_text(costs(Part, Digits), Glyph, Fill, Costs, Text) :-
    Side is Digits + 1,
    Inner is 2 * Side,
    char_code(Fill, Pad),
    (   Part == top,
        Costs = costs(G, H, _)
    ->  format(atom(Text), " ~w~t~w~*| ", [G, H, Inner])
    ;   Part == middle,
        Costs = costs(_, _, F)
    ->  format(atom(Text), " ~t~w~t~*| ", [F, Inner])
    ;   ( Part == middle ; Part == bottom, Costs \== none )
    ->  format(atom(Text), "~*c~w~*c", [Side, Pad, Glyph, Side, Pad])
    ;   format(atom(Text), "~w~*c", [Fill, Inner, Pad])
    ).

write_legend(Style) :-
    forall(member(Kind-Gap, [start-'', end-'  ', path-'  ', open-'  ', closed-'  ', barrier-'  ']),
           ( write(Gap),
             glyph(Style, Kind, Glyph),
             paint(Style, Kind, Glyph),
             format(" ~w", [Kind])
           )),
    nl.

paint(Style, Kind, Text) :-
    (   Style == colour
    ->  look(Kind, _, _, Colour),
        format("\e[~wm~w\e[0m", [Colour, Text])
    ;   write(Text)
    ).

glyph(Style, Kind, Glyph) :-
    look(Kind, Ascii, Unicode, _),
    (   Style == ascii
    ->  Glyph = Ascii
    ;   Glyph = Unicode
    ).

look(free,      '.', '·', '90').
look(scattered, ':', '░', '90').
look(barrier,   '#', '█', '90').
look(closed,    x,   '×', '34').
look(open,      o,   '○', '32').
look(path,      *,   '●', '1;33').
look(start,     'S', 'S', '1;36').
look(end,       'E', 'E', '1;31').
