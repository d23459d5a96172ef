% Names from Quintus Prolog.

:- module(quintus,
          [ abs/2, sign/2, floor/2, ceiling/2, round/2, sqrt/2, log/2, log10/2, sin/2, cos/2, tan/2,
            asin/2, acos/2, atan/2, atan2/3, pow/3, atom_char/2, simple/1, genarg/3,
            midstring/3, midstring/4, midstring/5, midstring/6, raise_exception/1, on_exception/3,
            prolog_flag/2, no_style_check/1, mode/1, compile/1, skip_line/0, skip_line/1
          ]).

:- meta_predicate on_exception(?, 0, 0), compile(:).

%!  abs(+X, -Y) is det.
%!  sign(+X, -Y) is det.
%!  floor(+X, -Y) is det.
%!  ceiling(+X, -Y) is det.
%!  round(+X, -Y) is det.
%!  sqrt(+X, -Y) is det.
%!  log(+X, -Y) is det.
%!  log10(+X, -Y) is det.
%!  sin(+X, -Y) is det.
%!  cos(+X, -Y) is det.
%!  tan(+X, -Y) is det.
%!  asin(+X, -Y) is det.
%!  acos(+X, -Y) is det.
%!  atan(+X, -Y) is det.
%
%   Y is the arithmetic function of the same name, applied to X.

abs(X, Y) :- Y is abs(X).
sign(X, Y) :- Y is sign(X).
floor(X, Y) :- Y is floor(X).
ceiling(X, Y) :- Y is ceiling(X).
round(X, Y) :- Y is round(X).
sqrt(X, Y) :- Y is sqrt(X).
log(X, Y) :- Y is log(X).
log10(X, Y) :- Y is log10(X).
sin(X, Y) :- Y is sin(X).
cos(X, Y) :- Y is cos(X).
tan(X, Y) :- Y is tan(X).
asin(X, Y) :- Y is asin(X).
acos(X, Y) :- Y is acos(X).
atan(X, Y) :- Y is atan(X).

%!  atan2(+Y, +X, -Angle) is det.
%
%   Angle is atan2(Y, X).

atan2(Y, X, Angle) :- Angle is atan2(Y, X).

%!  pow(+Base, +Exponent, -Power) is det.
%
%   Power is Base ** Exponent.

pow(Base, Exponent, Power) :- Power is Base ** Exponent.

%!  atom_char(?Char, ?Code) is det.
%
%   The same as char_code/2.

atom_char(Char, Code) :- char_code(Char, Code).

%!  simple(@Term) is semidet.
%
%   Term is a variable or atomic.

simple(Term) :- \+ compound(Term).

%!  genarg(?Position, +Term, ?Arg) is nondet.
%
%   The same as arg/3.

genarg(Position, Term, Arg) :- arg(Position, Term, Arg).

%!  midstring(?ABC, ?B, ?AC) is nondet.
%!  midstring(?ABC, ?B, ?AC, ?LengthA) is nondet.
%!  midstring(?ABC, ?B, ?AC, ?LengthA, ?LengthB) is nondet.
%!  midstring(?ABC, ?B, ?AC, ?LengthA, ?LengthB, ?LengthC) is nondet.
%
%   The atom ABC is AC with B put in after LengthA characters. ABC, or B and AC, must be known.

midstring(ABC, B, AC) :- midstring(ABC, B, AC, _, _, _).
midstring(ABC, B, AC, LengthA) :- midstring(ABC, B, AC, LengthA, _, _).
midstring(ABC, B, AC, LengthA, LengthB) :- midstring(ABC, B, AC, LengthA, LengthB, _).

midstring(ABC, B, AC, LengthA, LengthB, LengthC) :-
    (   var(ABC)
    ->  sub_atom(AC, 0, LengthA, LengthC, A),
        atom_concat(A, C, AC),
        atom_length(B, LengthB),
        atomic_list_concat([A, B, C], ABC)
    ;   sub_atom(ABC, LengthA, LengthB, LengthC, B),
        sub_atom(ABC, 0, LengthA, _, A),
        sub_atom(ABC, _, LengthC, 0, C),
        atom_concat(A, C, AC)
    ).

%!  raise_exception(+Ball) is erroneous.
%
%   The same as throw/1.

raise_exception(Ball) :- throw(Ball).

%!  on_exception(?Ball, :Goal, :Recovery) is nondet.
%
%   The same as catch(Goal, Ball, Recovery).

on_exception(Ball, Goal, Recovery) :- catch(Goal, Ball, Recovery).

%!  prolog_flag(?Flag, ?Value) is nondet.
%
%   The same as current_prolog_flag/2.

prolog_flag(Flag, Value) :- current_prolog_flag(Flag, Value).

%!  no_style_check(+Check) is det.
%
%   Switches off the warnings single_var, discontiguous, or all of them.

no_style_check(single_var) => style_check(-singleton).
no_style_check(discontiguous) => style_check(-(discontiguous)).
no_style_check(multiple) => true.
no_style_check(all) => no_style_check(single_var), no_style_check(discontiguous).

%!  mode(+Declaration) is det.
%
%   Accepts a mode declaration, which has no effect.

mode(_).

%!  compile(:Files) is det.
%
%   The same as consult/1.

compile(Files) :- consult(Files).

%!  skip_line is det.
%!  skip_line(+Stream) is det.
%
%   Reads up to and including the next newline.

skip_line :- skip(0'\n).
skip_line(Stream) :- skip(Stream, 0'\n).
