/*  Writes a picture from grid/picture as SVG.

    A cell is a square of Size units, and the grid's top left corner is the origin. Everything
    that is written is a number or a fixed word, so nothing needs escaping.
*/

:- module(grid_svg, [write_svg/3]).
:- autoload_only([]).

write_svg(Out, picture(View, Barriers, Cells, Path, From-To, Caption), WithCosts) :-
    View = box(Left, Top, Right, Bottom),
    Side is max(Right - Left, Bottom - Top) + 1,
    (   WithCosts == true
    ->  Size = 64
    ;   Size is max(1, min(40, 1024 // Side))
    ),
    Canvas = canvas(Out, View, Size),
    Width is (Right - Left + 1) * Size,
    Height is (Bottom - Top + 1) * Size,
    % A grid of more than one cell to a pixel is shrunk, and its lines and words are not.
    Zoom is max(1, max(Width, Height) // (Size * 1024)),
    begin(Out, Width, Height, Zoom, Caption),
    format(Out, '<rect width="~d" height="~d" fill="#f6f8fa" stroke="#c4cad1"/>~n', [Width, Height]),
    forall(member(Kind, [closed, open]),
           squares(Canvas, Kind, run(Y, X, X), member(cell(X, Y, Kind, _), Cells))),
    squares(Canvas, barrier, Run, member(Run, Barriers)),
    squares(Canvas, path, run(Y, X, X), member(X-Y, Path)),
    (   Size >= 20
    ->  landmark(Canvas, start, From),
        landmark(Canvas, end, To),
        rules_and_axes(Canvas, Width, Height),
        route(Canvas, Zoom, WithCosts, Path)
    ;   route(Canvas, Zoom, WithCosts, Path),
        pin(Canvas, Zoom, start, From),
        pin(Canvas, Zoom, end, To)
    ),
    forall(member(cell(X, Y, _, costs(G, H, F)), Cells), costs(Canvas, X-Y, G, H, F)),
    legend(Out, Height, Zoom, WithCosts, Caption),
    format(Out, '</svg>~n', []).

begin(Out, Width, Height, Zoom, Caption) :-
    PageWidth is max(Width // Zoom, 420) + 52,
    PageHeight is Height // Zoom + 84,
    maplist(times(Zoom), [-36, -24, PageWidth, PageHeight], Box),
    format(Out, '<svg xmlns="http://www.w3.org/2000/svg" width="~d" height="~d" ',
           [PageWidth, PageHeight]),
    format(Out, 'viewBox="~d ~d ~d ~d" font-family="sans-serif" fill="#1f2328">~n', Box),
    format(Out, '<title>A* search on a grid: ~w</title>~n', [Caption]),
    format(Out, '<rect x="~d" y="~d" width="~d" height="~d" fill="#fff"/>~n', Box).

times(A, B, Product) :-
    Product is A * B.

colour(start, '#7fd6e0').
colour(end, '#ff9d94').
colour(path, '#ffe08a').
colour(open, '#c3ebc0').
colour(closed, '#cfdff7').
colour(barrier, '#424a53').

corner(canvas(_, box(Left, Top, _, _), Size), X-Y, PX, PY) :-
    PX is (X - Left) * Size,
    PY is (Y - Top) * Size.

centre(Canvas, Cell, PX, PY) :-
    Canvas = canvas(_, _, Size),
    corner(Canvas, Cell, CornerX, CornerY),
    PX is CornerX + Size / 2,
    PY is CornerY + Size / 2.

% Fills each Run that Generator gives.
squares(Canvas, Kind, Run, Generator) :-
    Canvas = canvas(Out, _, Size),
    colour(Kind, Colour),
    format(Out, '<g class="~w" fill="~w" shape-rendering="crispEdges">~n', [Kind, Colour]),
    forall(Generator,
           ( Run = run(Y, Left, Right),
             corner(Canvas, Left-Y, PX, PY),
             Width is (Right - Left + 1) * Size,
             format(Out, '<rect x="~d" y="~d" width="~d" height="~d"/>~n', [PX, PY, Width, Size])
           )),
    format(Out, '</g>~n', []).

landmark(Canvas, Kind, X-Y) :-
    Canvas = canvas(_, box(Left, Top, Right, Bottom), _),
    squares(Canvas, Kind, run(Y, X, X), (between(Left, Right, X), between(Top, Bottom, Y))).

% Small cells are too small to find by their colour.
pin(Canvas, Zoom, Kind, Cell) :-
    Canvas = canvas(Out, _, _),
    centre(Canvas, Cell, PX, PY),
    colour(Kind, Colour),
    Radius is 7 * Zoom,
    format(Out, '<circle class="~w" cx="~w" cy="~w" r="~d" ', [Kind, PX, PY, Radius]),
    format(Out, 'fill="~w" stroke="#1f2328" stroke-width="~d"/>~n', [Colour, Zoom]).

rules_and_axes(Canvas, Width, Height) :-
    Canvas = canvas(Out, box(Left, Top, Right, Bottom), _),
    format(Out, '<path stroke="#c4cad1" d="', []),
    forall(( between(Left, Right, X), corner(Canvas, X-Top, PX, _) ),
           format(Out, 'M~d 0v~d', [PX, Height])),
    forall(( between(Top, Bottom, Y), corner(Canvas, Left-Y, _, PY) ),
           format(Out, 'M0 ~dh~d', [PY, Width])),
    format(Out, '"/>~n<g font-size="11" fill="#59636e" text-anchor="middle">~n', []),
    forall(( between(Left, Right, X), centre(Canvas, X-Top, PX, _) ),
           format(Out, '<text x="~w" y="-7">~d</text>~n', [PX, X])),
    forall(( between(Top, Bottom, Y), centre(Canvas, Left-Y, _, PY) ),
           format(Out, '<text x="-16" y="~w" dy="4">~d</text>~n', [PY, Y])),
    format(Out, '</g>~n', []).

% Among costs the line is drawn only where it crosses from cell to cell, to keep them legible.
route(Canvas, Zoom, WithCosts, Path) :-
    Canvas = canvas(Out, _, _),
    (   WithCosts == true
    ->  Gap = 0.39
    ;   Gap = 0
    ),
    Thickness is 3 * Zoom,
    format(Out, '<path stroke="#d9480f" stroke-width="~d" stroke-linecap="round" d="', [Thickness]),
    forall(nextto(A, B, Path),
           ( centre(Canvas, A, AX, AY),
             centre(Canvas, B, BX, BY),
             GapX is Gap * (BX - AX),
             GapY is Gap * (BY - AY),
             format(Out, 'M~1f ~1fL~1f ~1f', [AX + GapX, AY + GapY, BX - GapX, BY - GapY])
           )),
    format(Out, '"/>~n', []).

costs(Canvas, Cell, G, H, F) :-
    Canvas = canvas(Out, _, _),
    corner(Canvas, Cell, PX, PY),
    string_length(F, Length),
    Small is min(11, 40 // Length),
    Large is min(18, 72 // Length),
    format(Out, '<g transform="translate(~d ~d)" font-size="~d">', [PX, PY, Small]),
    format(Out, '<text x="8" y="18">~w</text>', [G]),
    format(Out, '<text x="56" y="18" text-anchor="end">~w</text>', [H]),
    format(Out, '<text x="32" y="41" text-anchor="middle" font-size="~d" ', [Large]),
    format(Out, 'font-weight="bold">~w</text></g>~n', [F]).

legend(Out, Height, Zoom, WithCosts, Caption) :-
    format(Out, '<g transform="translate(0 ~d) scale(~d)" font-size="12">~n', [Height, Zoom]),
    findall(Kind-Colour, colour(Kind, Colour), Keys),
    forall(nth0(Index, Keys, Kind-Colour),
           ( X is Index * 68,
             format(Out, '<rect x="~d" y="14" width="12" height="12" fill="~w"/>', [X, Colour]),
             format(Out, '<text x="~d" dx="16" y="24">~w</text>~n', [X, Kind])
           )),
    (   WithCosts == true
    ->  Key = '; g left, h right, f = g + h in bold'
    ;   Key = ''
    ),
    format(Out, '<text y="46">~w~w</text>~n</g>~n', [Caption, Key]).
