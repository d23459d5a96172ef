% A million matches with named groups.

:- use_module(library(pcre)).
:- ensure_loaded('log/lines').

run :-
    aggregate_all(count, ( between(1, 10000, _), line(Line), request(Line, _) ), 1000000).

request(Line, Groups) :-
    re_matchsub("(?<verb>[A-Z]+) (?<path>\\S+) (?<status>\\d{3})", Line, Groups, []).
