% A million tests that need backtracking.

:- use_module(library(pcre)).
:- ensure_loaded('log/lines').

run :-
    aggregate_all(count, ( between(1, 10000, _), line(Line), re_match("(?<=/)(\\d)\\1(?=/)", Line) ), 90000).
