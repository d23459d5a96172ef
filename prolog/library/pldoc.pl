% Lets a program that loads SWI-Prolog's documentation system run. Comments stay comments.

:- module(pldoc, [doc_collect/1]).

%!  doc_collect(+Bool) is det.
%
%   A hint that changes nothing, since no documentation is made from a program's comments.

doc_collect(Bool) :-
    must_be(boolean, Bool).
