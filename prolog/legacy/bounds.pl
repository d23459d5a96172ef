% The predecessor of library(clpfd), which has all its constraints.

:- module(bounds, []).

:- reexport(library(clpfd)).
