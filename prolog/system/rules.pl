% Clauses and => rules as whole terms.

:- module('$rules', [rule/2, rule/3]).

:- meta_predicate rule(:, -), rule(:, -, ?).

%!  rule(:Head, -Rule) is nondet.
%!  rule(:Head, -Rule, ?Reference) is nondet.
%
%   Rule is a fact, a clause or a => rule whose head unifies with Head, as it was written.

rule(Head, Rule) :-
    rule(Head, Rule, _).

rule(Qualified, Rule, Reference) :-
    strip_module(Qualified, M, Head),
    (   var(Head),
        nonvar(Reference)
    ->  clause(M:Found, _, Reference),
        strip_module(M:Found, Home, Plain)
    ;   must_be(callable, Head),
        Home = M,
        Plain = Head
    ),
    functor(Plain, Name, Arity),
    functor(Own, Name, Arity),
    (   predicate_property(Home:Own, ssu)
    ->  clause(Home:Own, (Guard => Body), Reference),
        ( Guard == true -> Rule = (Own => Body) ; Rule = (Own, Guard => Body) )
    ;   clause(Home:Own, Body, Reference),
        ( Body == true -> Rule = Own ; Rule = (Own :- Body) )
    ),
    \+ Own \= Plain.
