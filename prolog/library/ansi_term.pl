% Colours and styles on a terminal.

:- module(ansi_term,
          [ansi_format/3, ansi_format/4, ansi_hyperlink/2, ansi_hyperlink/3, tty_clear/0]).

:- meta_predicate ansi_format(+, +, :), ansi_format(+, +, +, :).

:- multifile prolog:console_color/2.
:- dynamic prolog:console_color/2.

%!  ansi_format(+Styles, +Format, :Args) is det.
%!  ansi_format(+Stream, +Styles, +Format, :Args) is det.
%
%   As format/2,3, in Styles if the output is a terminal that may show colour. The styles
%   are bold, faint, italic, underline, blink, negative, conceal, crossed_out and others of
%   ECMA-48, and fg(Colour), bg(Colour), hfg(Colour) and hbg(Colour). A colour is one of the eight
%   names, default, '#RGB' or '#RRGGBB'. fg8 and bg8 take a name, h(Name) or a number below 256;
%   fg(R, G, B) and bg(R, G, B) mix a colour. Styles may also be a class, such as comment, code,
%   warning or error, or one that prolog:console_color(Class, Styles) defines.
%
%   @error domain_error(sgr_code, Style) for any other style, if the output is such a terminal.

ansi_format(Styles, Format, Args) :-
    current_output(Out),
    ansi_format(Out, Styles, Format, Args).

ansi_format(Out, Styles, Format, Module:Args) :-
    (   stream_property(Out, tty(true)),
        \+ current_prolog_flag(color_term, false),
        style_codes(Styles, Codes),
        Codes \== []
    ->  atomic_list_concat(Codes, ;, Parameters),
        setup_call_cleanup(format(Out, '\e[~wm', [Parameters]),
                           Module:format(Out, Format, Args),
                           format(Out, '\e[0m', []))
    ;   Module:format(Out, Format, Args)
    ).

style_codes(Given, Codes) :-
    must_be(nonvar, Given),
    (   prolog:console_color(Given, Styles) -> true
    ;   class(Given, Styles) -> true
    ;   Styles = Given
    ),
    flatten([Styles], List),
    maplist(checked_code, List, Codes).

checked_code(Style, Code) :-
    must_be(ground, Style),
    (   style_code(Style, Code)
    ->  true
    ;   domain_error(sgr_code, Style)
    ).

class(default, []).
class(comment, fg(green)).
class(code, fg(blue)).
class(var, fg(red)).
class(warning, fg(red)).
class(error, [bold, fg(red)]).
class(truth(true), bold).
class(truth(false), [bold, fg(red)]).

%!  ansi_hyperlink(+Stream, +Location) is det.
%!  ansi_hyperlink(+Stream, +Location, +Label) is det.
%
%   Writes Label, or else Location, as plain text.

ansi_hyperlink(Stream, Location) :- write(Stream, Location).
ansi_hyperlink(Stream, _, Label) :- write(Stream, Label).

is_terminal :-
    current_output(Out),
    stream_property(Out, tty(true)).

style_code(reset, 0).
style_code(bold, 1).
style_code(faint, 2).
style_code(italic, 3).
style_code(underline, 4).
style_code(blink, 5).
style_code(negative, 7).
style_code(crossed_out, 9).
style_code(blink(slow), 5).
style_code(blink(rapid), 6).
style_code(conceal, 8).
style_code(font(primary), 10).
style_code(font(Number), Code) :- integer(Number), between(1, 9, Number), Code is 10 + Number.
style_code(fraktur, 20).
style_code(underline(double), 21).
style_code(intensity(normal), 22).
style_code(framed, 51).
style_code(encircled, 52).
style_code(overlined, 53).
style_code(-Style, Code) :-
    memberchk(Style-Code, [ bold-22, faint-22, italic-23, underline-24, blink-25, negative-27,
                            conceal-28, crossed_out-29, framed-54, encircled-54, overlined-55
                          ]).
style_code(fg8(Colour), Code) :- palette_number(Colour, Number), colour_code(Number, 30, Code).
style_code(bg8(Colour), Code) :- palette_number(Colour, Number), colour_code(Number, 40, Code).
style_code(fg(Colour), Code) :- colour_code(Colour, 30, Code).
style_code(bg(Colour), Code) :- colour_code(Colour, 40, Code).
style_code(hfg(Name), Code) :- atom(Name), colour_code(Name, 90, Code).
style_code(hbg(Name), Code) :- atom(Name), colour_code(Name, 100, Code).
style_code(fg(R, G, B), Code) :- format(atom(Code), '38;2;~d;~d;~d', [R, G, B]).
style_code(bg(R, G, B), Code) :- format(atom(Code), '48;2;~d;~d;~d', [R, G, B]).

colour_code(Colour, Base, Code) :-
    (   integer(Colour)
    ->  Extended is Base + 8,
        atomic_list_concat([Extended, 5, Colour], ;, Code)
    ;   Colour == default
    ->  Code is Base + 9
    ;   colour_number(Colour, Offset)
    ->  Code is Base + Offset
    ;   Base < 90,
        atom(Colour),
        atom_chars(Colour, [#|Digits]),
        maplist(digit_weight, Digits, Weights),
        mixture(Weights, Parts),
        Extended is Base + 8,
        atomic_list_concat([Extended, 2|Parts], ;, Code)
    ).

colour_number(Name, Number) :-
    nth0(Number, [black, red, green, yellow, blue, magenta, cyan, white], Name).

palette_number(Number, Number) :- integer(Number), between(0, 255, Number).
palette_number(h(Name), Number) :- colour_number(Name, Dark), Number is Dark + 8.
palette_number(Name, Number) :- colour_number(Name, Number).

digit_weight(Digit, Weight) :- char_type(Digit, xdigit(Weight)).

mixture([R, G, B], Parts) :- mixture([R, R, G, G, B, B], Parts).
mixture([R1, R0, G1, G0, B1, B0], [R, G, B]) :-
    R is R1 * 16 + R0,
    G is G1 * 16 + G0,
    B is B1 * 16 + B0.

%!  tty_clear is det.
%
%   Clears the screen, if the current output is a terminal.

tty_clear :-
    (   is_terminal
    ->  format('\e[H\e[2J', []),
        flush_output
    ;   true
    ).
