% A million tests, of which a third succeed.

:- use_module(library(pcre)).
:- ensure_loaded('log/lines').

run :-
    aggregate_all(count, ( between(1, 10000, _), line(Line), re_match("/pens/\\d+/\\w+\\.html 4\\d\\d", Line) ), 330000).
