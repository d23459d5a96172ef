% The terminal.

:- module(tty, [tty_flash/0]).

:- reexport(library(ansi_term), [tty_clear/0]).

%!  tty_flash is det.
%
%   Rings the bell, if the current output is a terminal.

tty_flash :-
    current_output(Out),
    (   stream_property(Out, tty(true))
    ->  put_char('\a'),
        flush_output
    ;   true
    ).
