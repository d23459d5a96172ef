% Colours and styles on a terminal.

:- module(ansi_term, [ansi_format/3, tty_clear/0]).

:- meta_predicate ansi_format(+, +, :).

%!  ansi_format(+Styles, +Format, :Args) is det.
%
%   As format/2, in Styles if the current output is a terminal that may show colour. The styles
%   are bold, faint, italic, underline, blink, negative, crossed_out, and fg(Colour), bg(Colour),
%   hfg(Colour) and hbg(Colour). A colour is one of the eight names, default, or a number below
%   256; fg(R, G, B) and bg(R, G, B) mix one.

ansi_format(Styles, Format, Module:Args) :-
    flatten([Styles], List),
    convlist(style_code, List, Codes),
    (   Codes \== [],
        is_terminal,
        \+ current_prolog_flag(color_term, false)
    ->  atomic_list_concat(Codes, ;, Parameters),
        setup_call_cleanup(format('\e[~wm', [Parameters]),
                           Module:format(Format, Args),
                           format('\e[0m', []))
    ;   Module:format(Format, Args)
    ).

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
    ;   nth0(Offset, [black, red, green, yellow, blue, magenta, cyan, white], Colour),
        Code is Base + Offset
    ).

%!  tty_clear is det.
%
%   Clears the screen, if the current output is a terminal.

tty_clear :-
    (   is_terminal
    ->  format('\e[H\e[2J', []),
        flush_output
    ;   true
    ).
