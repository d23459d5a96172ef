% An older name for library(clpfd), with its older spellings.

:- module(bounds,
          [ op(760, yfx, #<=>), op(750, xfy, #=>), op(750, yfx, #<=),
            (in)/2, (#<=>)/2, (#=>)/2, (#<=)/2, check/1
          ]).
:- autoload_only([]).

:- reexport(library(clpfd), except([(in)/2])).

%!  in(?Variables, +Domain) is semidet.
%
%   As clpfd's in/2, but it also takes a list.

in(Variables, Domain) :-
    (   is_list(Variables) -> ins(Variables, Domain) ; clpfd:in(Variables, Domain) ).

%!  #<=>(?P, ?Q) is semidet.
%!  #=>(?P, ?Q) is semidet.
%!  #<=(?P, ?Q) is semidet.
%
%   As #<==>, #==> and #<==.

#<=>(P, Q) :- post(#<=>(P, Q)).
#=>(P, Q) :- post(#=>(P, Q)).
#<=(P, Q) :- post(#<=(P, Q)).

post(Old) :-
    must_be(acyclic, Old),
    respelt(Old, New),
    call(New).

respelt(Old, New) :-
    (   compound(Old),
        compound_name_arguments(Old, Name, Parts),
        memberchk(Name-Spelling, [(#<=>)-(#<==>), (#=>)-(#==>), (#<=)-(#<==), (#/\)-(#/\), (#\/)-(#\/), (#\)-(#\)])
    ->  maplist(respelt, Parts, Respelt),
        compound_name_arguments(New, Spelling, Respelt)
    ;   New = Old
    ).

%!  check(?Variable) is semidet.
%
%   Variable has a value that the constraints allow. It is not bound.

check(Variable) :-
    \+ \+ indomain(Variable).
