/*  What the readers of maps and scenarios share. A place is File:Line.
*/

:- module(grid_lines, [file_lines/2, words/2, next_line/2, damaged/4]).
:- autoload_only([]).

file_lines(File, Lines) :-
    setup_call_cleanup(open(File, read, In), read_string(In, _, Text), close(In)),
    ( sub_string(Text, _, _, _, "\n") -> LineEnd = "\n" ; LineEnd = "\r" ),
    split_string(Text, LineEnd, "\r\t ", Lines).

words(Line, Words) :-
    split_string(Line, " \t", "", Pieces),
    filled(Pieces, Words).

filled([], []).
filled([Piece|Pieces], Words) :-
    ( Piece == "" -> Words = Others ; Words = [Piece|Others] ),
    filled(Pieces, Others).

next_line(File:Line, File:Next) :-
    Next is Line + 1.

damaged(File:Line, Offset, Format, Arguments) :-
    format(atom(Message), Format, Arguments),
    Column is Offset + 1,
    throw(error(syntax_error(Message), file(File, Line, Column, _))).
