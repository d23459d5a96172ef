% Names from Edinburgh Prolog, which the older textbooks use.

:- module(edinburgh, [display/1, display/2, reconsult/1, unknown/2]).

:- meta_predicate reconsult(:).

%!  display(@Term) is det.
%!  display(+Stream, @Term) is det.
%
%   Writes Term with quotes and without operators.

display(Term) :- displayq(Term).
display(Stream, Term) :- displayq(Stream, Term).

%!  reconsult(:Files) is det.
%
%   The same as consult/1.

reconsult(Files) :- consult(Files).

%!  unknown(-Old, +New) is semidet.
%
%   Reads and sets what a call of an unknown procedure does: fail, or trace for an error.

unknown(Old, New) :-
    current_prolog_flag(unknown, Flag),
    unknown_flag(Old0, Flag),
    !,
    Old = Old0,
    must_be(oneof([trace, error, fail, warning]), New),
    once(unknown_flag(New, NewFlag)),
    set_prolog_flag(unknown, NewFlag).

unknown_flag(trace, error).
unknown_flag(Flag, Flag).
