% Random rules over a few small relations.

fact_name(base, Name/Arity) :- random_member(Name/Arity, [a/1, b/2, b/2, c/2, on/0]).
fact_name(derived, Name/Arity) :- random_member(Name/Arity, [d/1, e/2]).
fact_name(any, Name) :- random_member(Kind, [base, base, derived]), fact_name(Kind, Name).

value(Value) :- random_between(0, 3, Value).

% The second argument of c/2 is a compound or a float, and every other is a small integer.
shaped(c, [X, Y], Fact) :- !, ( maybe(0.8) -> Fact = c(X, f(Y)) ; Fact = c(X, 0.5) ).
shaped(Name, Arguments, Fact) :- Fact =.. [Name|Arguments].

random_fact(Kind, Fact) :-
    fact_name(Kind, Name/Arity),
    length(Values, Arity),
    maplist(value, Values),
    shaped(Name, Values, Fact).

% Bound has the variables that hold integers.
random_pattern(Kind, Bound0, Bound, Pattern) :-
    fact_name(Kind, Name/Arity),
    length(Arguments, Arity),
    foldl(pattern_argument, Arguments, Bound0, _),
    shaped(Name, Arguments, Pattern),
    term_variables(Bound0-Pattern, Bound).

pattern_argument(Argument, Bound, [Argument|Bound]) :-
    ( maybe(0.45) -> known(Bound, Argument) ; maybe(0.15) -> value(Argument) ; true ).

known(Bound, Argument) :-
    ( random_member(Argument, Bound) -> true ; value(Argument) ).

% Kinds is Wanted-Negated. What an inferring rule negates or counts is never inferred, or the order
% of withdrawal would matter.
conjunction(Count, Depth, Kinds, Bound0, Bound, Conjunction) :-
    condition(Depth, Kinds, Bound0, Bound1, First),
    (   Count > 1
    ->  Fewer is Count - 1,
        Conjunction = (First, Rest),
        conjunction(Fewer, Depth, Kinds, Bound1, Bound, Rest)
    ;   Conjunction-Bound = First-Bound1
    ).

inner(Depth, Kinds, Bound0, Bound, Conjunction) :-
    random_between(1, 2, Count),
    Deeper is Depth + 1,
    conjunction(Count, Deeper, Kinds, Bound0, Bound, Conjunction).

condition(Depth, Kinds, Bound0, Bound, Condition) :-
    (   ( Depth > 1 ; maybe(0.55) )
    ->  Shape = pattern
    ;   random_member(Shape, [test, is, member, not, not, not, exists, exists, forall, total, total, or])
    ),
    condition(Shape, Depth, Kinds, Bound0, Bound, Condition).

condition(pattern, _, Kind-_, Bound0, Bound, Pattern) :-
    random_pattern(Kind, Bound0, Bound, Pattern).
condition(test, _, _, Bound, Bound, Test) :-
    known(Bound, X), known(Bound, Y),
    random_member(Test, [X =< Y, X \== Y]).
condition(is, _, _, Bound, [Y|Bound], Y is (X + 1) mod 4) :-
    known(Bound, X).
condition(member, _, _, Bound, [Y|Bound], member(Y, [X, 1, 2])) :-
    known(Bound, X).
condition(not, Depth, Wanted-Negated, Bound, Bound, \+ Inner) :-
    inner(Depth, Negated-Wanted, Bound, _, Inner).
condition(exists, Depth, Kinds, Bound, Bound, exists(Inner)) :-
    inner(Depth, Kinds, Bound, _, Inner).
condition(forall, Depth, Wanted-Negated, Bound, Bound, forall(If, Then)) :-
    random_pattern(Negated, Bound, More, If),
    inner(Depth, Wanted-Negated, More, _, Then).
condition(total, Depth, Kinds, Bound, [Total|Bound], aggregate_all(Spec, Inner, Total)) :-
    ( Kinds == any-any -> Kind = any ; Kind = base ),
    inner(Depth, Kind-Kind, Bound, More, Inner),
    known(More, X),
    random_member(Spec, [count, sum(X), max(X), min(X)]).
condition(or, Depth, Kinds, Bound, Bound, (Left ; Right)) :-
    inner(Depth, Kinds, Bound, _, Left),
    inner(Depth, Kinds, Bound, _, Right).

random_rule(Number, rule(Number, Priority, Conditions, Effect)) :-
    random_member(Priority, [0, 0, 0, 1, -1]),
    random_member(Verb, [none, assertz, retractall, infer, infer]),
    ( Verb == infer -> Kinds = any-base, Target = derived ; Kinds = any-any, Target = any ),
    random_between(1, 4, Count),
    conjunction(Count, 0, Kinds, [], Bound, Conditions),
    fact_name(Target, Name/Arity),
    length(Arguments, Arity),
    maplist(known(Bound), Arguments),
    shaped(Name, Arguments, Fact),
    ( Verb == none -> Effect = true ; Effect =.. [Verb, Fact] ).
