% Making atoms that differ from all made before.

:- module(gensym, [gensym/2, reset_gensym/0, reset_gensym/1]).

:- dynamic last_number/2.

%!  gensym(+Base, -Atom) is det.
%
%   Atom is Base followed by the next number for that base, starting at 1.

gensym(Base, Atom) :-
    atom_concat(Base, '', Key),
    '$unbroken',
    (   retract(last_number(Key, Last))
    ->  Number is Last + 1
    ;   Number = 1
    ),
    assertz(last_number(Key, Number)),
    atom_concat(Key, Number, Atom).

%!  reset_gensym is det.
%!  reset_gensym(+Base) is det.
%
%   Starts the numbers again, for every base or for Base.

reset_gensym :-
    retractall(last_number(_, _)).

reset_gensym(Base) :-
    atom_concat(Base, '', Key),
    retractall(last_number(Key, _)).
