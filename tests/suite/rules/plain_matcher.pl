% Runs random changes on library(rules), and on a matcher that works everything out afresh.
%
% The plain side is world(Clock, Facts, Fired). A fact is Stamp-Fact-Origin, where Origin is given
% or inferred. A match is match(Rule, StampedFacts, Bindings), and Fired has Match-Inferred.

:- use_module(library(rules)).
:- dynamic plain_rule/4.

holds((A, B), Facts, Used0, Used) :- !, holds(A, Facts, Used0, Used1), holds(B, Facts, Used1, Used).
holds((A ; B), Facts, Used0, Used) :- !, ( holds(A, Facts, Used0, Used) ; holds(B, Facts, Used0, Used) ).
holds(\+ A, Facts, Used, Used) :- !, \+ holds(A, Facts, _, _).
holds(exists(A), Facts, Used, Used) :- !, \+ \+ holds(A, Facts, _, _).
holds(forall(A, B), Facts, Used, Used) :- !, forall(holds(A, Facts, _, _), holds(B, Facts, _, _)).
holds(aggregate_all(Spec, A, Total), Facts, Used, Used) :- !,
    aggregate_all(Spec, holds(A, Facts, _, _), Total).
holds(Pattern, Facts, [Stamp-Pattern|Used], Used) :- is_fact(Pattern), !, member(Stamp-Pattern-_, Facts).
holds(Goal, _, Used, Used) :- call(Goal).

is_fact(Pattern) :- functor(Pattern, Name, _), memberchk(Name, [a, b, c, d, e, on]).

match(Facts, match(Rule, Used, Bindings), Effect) :-
    plain_rule(Rule, _, Conditions, Effect),
    term_variables(Conditions, Bindings),
    holds(Conditions, Facts, Used, []),
    numbervars(Bindings, 0, _).

still_holds(Facts, match(Rule, Used, Bindings)-_) :-
    \+ \+ ( match(Facts, match(Rule, Used, Found), _), Found == Bindings ).

rank(match(Rule, Used, _), rank(Priority, Stamps, Earliest)) :-
    plain_rule(Rule, Priority, _, _),
    pairs_keys(Used, Unsorted),
    sort(0, @>=, Unsorted, Stamps),
    Earliest is -Rule.

% Rank-Match, the next to fire first.
waiting(world(_, Facts, Fired), Waiting) :-
    findall(Rank-Match, ( match(Facts, Match, _), \+ memberchk(Match-_, Fired), rank(Match, Rank) ), All),
    sort(0, @>, All, Waiting).

forget_false(world(Clock, Facts, Fired0), world(Clock, Facts, Fired)) :-
    include(still_holds(Facts), Fired0, Fired).

% Keeps the facts that can be reached from the given ones.
settle(world(Clock, Facts0, Fired0), world(Clock, Facts, Fired)) :-
    include([_-_-given]>>true, Facts0, Given),
    founded(Given, Facts0, Fired0, Facts),
    include({Facts}/[Record]>>( Record = _-none -> true ; still_holds(Facts, Record) ), Fired0, Fired).

founded(Known, All, Fired, Founded) :-
    (   member(Match-Stamp, Fired),
        memberchk(Stamp-Fact-inferred, All),
        \+ memberchk(Stamp-_-_, Known),
        still_holds(Known, Match-Stamp)
    ->  founded([Stamp-Fact-inferred|Known], All, Fired, Founded)
    ;   msort(Known, Founded)
    ).

apply_effect(true, World, World, none).
apply_effect(retractall(Fact), world(Clock, Facts0, Fired), world(Clock, Facts, Fired), none) :-
    ( selectchk(_-Fact-_, Facts0, Facts) -> true ; Facts = Facts0 ).
apply_effect(assertz(Fact), World0, world(Clock, [Stamp-Fact-given|Others], Fired), none) :-
    apply_effect(infer(Fact), World0, world(Clock, Facts, Fired), _),
    selectchk(Stamp-Fact-_, Facts, Others).
apply_effect(infer(Fact), world(Clock0, Facts0, Fired), world(Clock, Facts, Fired), Inferred) :-
    (   memberchk(Stamp-Fact-Origin, Facts0)
    ->  Clock-Facts = Clock0-Facts0,
        ( Origin == given -> Inferred = none ; Inferred = Stamp )
    ;   Clock is Clock0 + 1,
        Facts-Inferred = [Clock-Fact-inferred|Facts0]-Clock
    ).

expect(Goal) :- ( call(Goal) -> true ; throw(unexpected(Goal)) ).

same_facts(world(_, Facts, _)) :-
    findall(Fact, member(_-Fact-_, Facts), Expected),
    findall(Fact, ( member(Fact, [a(_), b(_, _), c(_, _), d(_), e(_, _), on]), call(Fact) ), Found),
    msort(Expected, Sorted),
    msort(Found, FoundSorted),
    expect(FoundSorted == Sorted).

same_agenda(World0) :-
    forget_false(World0, World),
    waiting(World, Waiting),
    agenda(Agenda),
    maplist(listed_match(World), Agenda, Found),
    findall(Rank-Used, member(Rank-match(_, Used, _), Waiting), Expected),
    pairs_keys(Found, FoundRanks), pairs_keys(Expected, Ranks),
    expect(FoundRanks == Ranks),
    msort(Found, FoundSorted), msort(Expected, Sorted),
    expect(FoundSorted == Sorted).

listed_match(world(_, Facts, _), Name-Matched, Rank-Used) :-
    atom_concat(r, Digits, Name), atom_number(Digits, Rule),
    maplist({Facts}/[Fact, Stamp-Fact]>>memberchk(Stamp-Fact-_, Facts), Matched, Used),
    rank(match(Rule, Used, _), Rank).

fired(Rule, Bindings) :- nb_setval(fired, Rule-Bindings).

act(change(Effect), World0, World) :-
    call(Effect),
    apply_effect(Effect, World0, World1, _),
    settle(World1, World).
act(fire, World0, World) :-
    forget_false(World0, World1),
    waiting(World1, Waiting),
    ( Waiting = [Best-_|_] -> findall(Match, member(Best-Match, Waiting), Next) ; Next = [] ),
    % Matches that differ only in a negated or an untaken part look alike to the action.
    ( Next = [_, _|_] -> agenda([First|_]), listed_match(World1, First, _-Used) ; true ),
    run_rules([max_firings(1), fired(Count)]),
    (   Next == []
    ->  expect(Count == 0),
        World = World1
    ;   expect(Count == 1),
        nb_getval(fired, Rule-Bindings),
        numbervars(Bindings, 0, _),
        Match = match(Rule, Used, Bindings),
        expect(memberchk(Match, Next)),
        World1 = world(_, Facts, _),
        once(( match(Facts, Same, Effect), Same == Match )),
        apply_effect(Effect, World1, world(Clock, Changed, Fired), Inferred),
        settle(world(Clock, Changed, [Match-Inferred|Fired]), World2),
        forget_false(World2, World)
    ).
act(look, World0, World) :-
    same_agenda(World0),
    forget_false(World0, World).
act(snapshot, World, World) :-
    snapshot(steps(4, World, _)).
act(transaction, World0, World) :-
    transaction(steps(3, World0, World)).
act(reset, world(Clock, _, _), world(Clock, [], [])) :-
    reset_rules.

random_act(Act) :-
    random(Chance),
    (   Chance < 0.40 -> random_fact(base, Fact), Act = change(assertz(Fact))
    ;   Chance < 0.44 -> random_fact(derived, Fact), Act = change(assertz(Fact))
    ;   Chance < 0.62 -> random_fact(any, Fact), Act = change(retractall(Fact))
    ;   Chance < 0.92 -> Act = fire
    ;   Chance < 0.995 -> random_member(Act, [look, snapshot, transaction])
    ;   Act = reset
    ).

% The snapshot leaves the searches that had been put off as they were.
steps(0, World, World) :- !.
steps(Count, World0, World) :-
    random_act(Act),
    expect(act(Act, World0, World1)),
    same_facts(World1),
    expect(snapshot(same_agenda(World1))),
    Fewer is Count - 1,
    steps(Fewer, World1, World).

load_rule(Number) :-
    random_rule(Number, rule(Number, Priority, Conditions, Effect)),
    assertz(plain_rule(Number, Priority, Conditions, Effect)),
    term_variables(Conditions, Bindings),
    atom_concat(r, Number, Name),
    Head =.. [Name, priority(Priority)],
    format(string(Text), ":- style_check(-singleton). ~k .",
           [(Head :: Conditions ==> fired(Number, Bindings), Effect)]),
    open_string(Text, Stream),
    load_files(Name, [stream(Stream)]).

% Some rules come after the first facts.
agree(Seed) :-
    set_random(seed(Seed)),
    fact((a/1, b/2, c/2, d/1, e/2, on/0)),
    maplist(load_rule, [1, 2, 3]),
    findall(change(assertz(Fact)), ( between(1, 10, _), random_fact(base, Fact) ), First),
    foldl(act, First, world(0, [], []), World),
    maplist(load_rule, [4, 5]),
    steps(40, World, _).
