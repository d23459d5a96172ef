% Weights for harvest.pl. One of its factors is wrong on purpose.

:- module(harvest_units, [grams/2]).

grams(Weight, Grams) :-
    Weight =.. [Unit, Amount],
    factor(Unit, Factor),
    Grams is Amount * Factor.

%!  factor(?Unit, ?Grams) is nondet.
%
%   One Unit weighs so many Grams.

factor(grams, 1).
factor(kilos, 1000).
factor(pounds, 45).
factor(ounces, 28).
