% Many items, most of them finished, and a control fact that comes and goes.

:- use_module(library(rules)).
:- fact phase/1, item/2, done/1, held/2.

one :: phase(_), item(X, _), \+ done(X) ==> true.
two :: phase(P), item(X, Y), X > 5, \+ ( held(X, Z), Z >= Y ), \+ held(X, P) ==> true.
three :: phase(P), held(P, _), item(X, P), \+ done(X) ==> true.

match(one-[phase(P), item(X, Y)]) :- phase(P), item(X, Y), \+ done(X).
match(two-[phase(P), item(X, Y)]) :- phase(P), item(X, Y), X > 5, \+ ( held(X, Z), Z >= Y ), \+ held(X, P).
match(three-[phase(P), held(P, Z), item(X, P)]) :- phase(P), held(P, Z), item(X, P), \+ done(X).

agree(Seed) :-
    set_random(seed(Seed)),
    forall(between(1, 40, _), ( change(assertz, item), change(assertz, done), change(assertz, held) )),
    forall(between(1, 60, _), step).

step :-
    random_member(Verb, [assertz, assertz, retractall]),
    random_member(Name, [item, item, done, held]),
    (   maybe(0.2)
    ->  snapshot(( change(Verb, Name), change(assertz, done), agenda_is_right ))
    ;   change(Verb, Name)
    ),
    agenda_is_right.

change(Verb, Name) :-
    random_between(0, 24, X),
    random_between(0, 2, Y),
    ( Name == done -> Fact = done(X) ; Fact =.. [Name, X, Y] ),
    call(Verb, Fact).

agenda_is_right :-
    retractall(phase(_)),
    random_between(0, 2, Phase),
    assertz(phase(Phase)),
    agenda(Agenda),
    msort(Agenda, Sorted),
    findall(Match, match(Match), Matches),
    msort(Matches, Sorted).
