% A million replacements.

:- use_module(library(pcre)).
:- ensure_loaded('log/lines').

run :-
    aggregate_all(count, ( between(1, 10000, _), line(Line), re_replace("(\\d+)/hay", "$1/oats", Line, _) ), 1000000).
