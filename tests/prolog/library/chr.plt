:- use_module(library(chr)).
:- include('../support/seeds').

:- chr_constraint leq/2, c/1, d/1, seen/1, whole(+int), paint(?colour), asks/1, lazy/1, eager/1, pick/1,
   among/1, follows/2, old/1, item/2, drop/1, again/1, too/1, gives/2.
:- chr_option(guard_simplification, off).
option(mode, item(+, +)).
option(type_declaration, old(pair)).
option(type_definition, type(pair, [int-int])).
:- chr_type colour ---> red ; mix(colour, colour).

leq(X, X) <=> true.
leq(X, Y), leq(Y, X) <=> X = Y.
leq(X, Y) \ leq(X, Y) <=> true.
leq(X, Y), leq(Y, Z) ==> leq(X, Z).
c(X), c(Y) ==> write(X-Y), write(' ').
d(X) \ d(Y) <=> write(kept(X)-gone(Y)).
asks(X) <=> X = 1 | seen(one).
lazy(X) # Id, eager(X) <=> seen(X) pragma passive(Id).
pick(X) <=> ( X = 1, seen(1) ; X = 2, seen(2) ).
among(X) <=> member(X, [1, 2]) | write(fired), seen(X).
follows(X, Y) <=> Y is X + 1 | seen(Y).
old(X) \ old(X) <=> true.
again(_) ==> write(once).
again(_) ==> write(+) pragma no_history.
again(X), too(X) ==> write(*) pragma no_history.
gives(X, Y) ==> nonvar(X) | write(+), Y = [_|_] pragma no_history.
drop(Key) \ item(Key, _) <=> true.
drop(_) <=> true.

store(Sorted) :- findall(C, find_chr_constraint(C), Cs), msort(Cs, Sorted).

:- begin_tests(chr).

test(cycle, Store == []) :- leq(A, B), leq(B, C), leq(C, A), A == B, B == C, store(Store).
test(order_of_firings, Text == "2-1 1-2 3-2 3-1 2-3 1-3 ") :- with_output_to(string(Text), maplist(c, [1, 2, 3])).
test(removed_head_first, Text == "kept(1)-gone(2)") :- with_output_to(string(Text), maplist(d, [1, 2])).
test(guard_only_asks, Store == [seen(one)]) :- asks(X), var(X), X = 1, store(Store).
test(guard_calls_only_ask, Text-Store == "fired"-[seen(2)]) :-
    with_output_to(string(Text), ( among(X), var(X), X = 2 )), store(Store).
test(guard_that_evaluates, Store == [seen(2)]) :- follows(1, Y), var(Y), Y = 2, store(Store).
test(guard_wakes_nothing, Text == "") :- with_output_to(string(Text), ( among(X), among(X) )).
test(older_declarations, Store == [old(1-2)]) :- old(1-2), old(1-2), store(Store).
test(older_type, error(type_error(pair, a))) :- old(a).
test(keys_come_and_go, Store == [item(0, b)]) :-
    item(0, b), item(1000, a), item(1000, b),
    numlist(1, 1000, Keys), maplist([Key]>>( item(Key, c), drop(Key) ), Keys), store(Store).
test(passive_head, Store == [eager(1), lazy(1), seen(2)]) :- eager(1), lazy(1), lazy(2), eager(2), store(Store).
test(no_history, Texts == ["once+++", "once+*+**"]) :-
    findall(Text, ( member(Goal, [( again(X), X = f(Y), Y = 1 ), ( again(X), too(X), X = 1 )]),
                    with_output_to(string(Text), Goal) ), Texts).
test(no_history_and_an_unread_argument, Text == "++") :-
    with_output_to(string(Text), ( gives(X, Y), X = f(Z), Y = [a], Z = 1 )).
test(refused, [forall(refused(Text, Kind)), Kinds == [Kind]]) :-
    gensym(chr_trial, Module),
    format(string(Source), ':- module(~q, []). :- use_module(library(chr)). :- chr_constraint a/0. ~w.', [Module, Text]),
    setup_call_cleanup(( open_string(Source, In), asserta(( user:message_hook(_, K, _) :- K \== silent, recordz(Module, K) ), Hook) ),
                       load_files(Module, [stream(In)]),
                       ( close(In), erase(Hook) )),
    findall(K, recorded(Module, K), Kinds).
test(backtracking, all(Store == [[seen(1)], [seen(2)]])) :- pick(_), store(Store).
test(type, error(type_error(int, a))) :- whole(a).
test(algebraic_type, error(type_error(colour, _))) :- paint(mix(red, blue)).
test(with_dif, fail) :- dif(A, B), leq(A, B), leq(B, A).
test(residual_goals, Goals == [user:leq(C, D)]) :- leq(A, B), copy_term(A-B, C-D, Goals).
test(against_the_semantics, Seeds == []) :- failing_seeds(150, agrees_with_interpreter, Seeds).

refused('a <=> true pragma already_in_heads', warning).
refused('a # Id <=> true pragma already_in_head(Id)', warning).
refused('a <=> true pragma already_in_head(b)', error).
refused('a <=> true pragma _', error).
refused(':- chr_option(late_allocation, maybe)', error).
refused(':- chr_option(unknown, on)', error).

% Each rule writes what it matched, and adds only constraints that come later in a, b, c, so that it ends.
agrees_with_interpreter :-
    several(1, 4, random_rule, Rules),
    random_member(Variables, [[_, _, _], [_, _, _], [1, 2, 3]]),
    several(3, 9, random_goal(Variables), Goals),
    findall(Log, interpreted(Rules, Goals, Log), Expected),
    findall(Log, compiled(Rules, Goals, Log), Found),
    Found =@= Expected.

random_rule(rule(Kept, Removed, Guard, Body)) :-
    Variables = [_, _, _],
    random_member(Count, [1, 2, 2, 2]),
    several(Count, Count, random_constraint([a, a, b], [1, f(_)|Variables]), Heads),
    random_between(0, Count, Split),
    length(Kept, Split),
    append(Kept, Removed, Heads),
    term_variables(Heads, Known),
    random_member(X, [1|Known]),
    random_member(Y, [2|Known]),
    random_member(Guard, [true, true, X \== Y, nonvar(X)]),
    (   memberchk(b(_, _), Heads) -> Later = [c] ; Later = [b, c] ),
    random_constraint(Later, [1|Known], Added),
    random_member(Body, [true, Added, Added, ignore(X = 1)]).

random_constraint(Names, Arguments, Constraint) :-
    maplist(random_member, [Name, X, Y], [Names, Arguments, Arguments]),
    Constraint =.. [Name, X, Y].

random_goal(Variables, Goal) :-
    random_constraint([a, a, b], [1, 2, f(1)|Variables], Constraint),
    random_member(X, Variables),
    random_member(Y, [1, 2, f(2)]),
    random_member(Goal, [Constraint, Constraint, Constraint, ignore(X = Y)]).

compiled(Rules, Goals, Result) :-
    gensym(chr_trial, Module),
    (   ground(Goals) -> Declared = 'a(+, +), b(+, ?)' ; Declared = 'a/2, b/2' ),
    with_output_to(string(Text),
                   ( format(':- module(~q, []). :- use_module(library(chr)). :- chr_constraint ~w, c/2.~n', [Module, Declared]),
                     forall(nth1(Number, Rules, Rule), write_rule(Number, Rule))
                   )),
    setup_call_cleanup(open_string(Text, In), load_files(Module, [stream(In)]), close(In)),
    b_setval(log, []),
    maplist(Module:call, Goals),
    findall(C, current_chr_constraint(Module:C), Store),
    result(Store, Result).

write_rule(Number, rule(Kept, Removed, Guard, Body)) :-
    Right = ( Guard | plunit_chr:note(Number-Kept-Removed), Body ),
    (   Removed == [] -> comma_list(Left, Kept), Rule = ( Left ==> Right )
    ;   Kept == [] -> comma_list(Left, Removed), Rule = ( Left <=> Right )
    ;   Kept = [K], Removed = [R], Rule = ( K \ R <=> Right )
    ),
    write_canonical(Rule),
    write('.\n').

note(Firing) :- b_getval(log, Log), b_setval(log, [Firing|Log]).

result(Store, Log-Count) :- b_getval(log, Held), copy_term_nat(Held, Log), length(Store, Count).

% The refined semantics, with a list of Id-Constraint for the store.
interpreted(Rules, Goals, Result) :-
    maplist(b_setval, [log, store, history, id], [[], [], [], 0]),
    maplist(step(Rules), Goals),
    b_getval(store, Store),
    result(Store, Result).

step(_, true) => true.
step(Rules, ignore(X = Y)) =>
    b_getval(store, Store),
    include({X}/[Entry]>>( var(X), contains_var(X, Entry) ), Store, Woken),
    ignore(X = Y),
    reverse(Woken, Oldest),
    maplist(activate(Rules), Oldest).
step(Rules, Constraint) =>
    b_getval(id, Last),
    Id is Last + 1,
    b_setval(id, Id),
    b_getval(store, Store),
    b_setval(store, [Id-Constraint|Store]),
    activate(Rules, Id-Constraint).

activate(Rules, Active) :-
    findall(Number-Position,
            ( nth1(Number, Rules, rule(Kept, Removed, _, _)), append(Removed, Kept, Heads), nth1(Position, Heads, _) ),
            Occurrences),
    maplist(try_occurrence(Rules, Active), Occurrences).

try_occurrence(Rules, Active, Number-Position) :-
    nth1(Number, Rules, rule(Kept, Removed, _, _)),
    (   append(Removed, Kept, [_])
    ->  try(Rules, Number, [Active])
    ;   b_getval(store, Store),
        maplist(try_partner(Rules, Number, Position, Active), Store)
    ).

try_partner(Rules, Number, Position, Active, Partner) :-
    nth1(Position, Entries, Active, [Partner]),
    try(Rules, Number, Entries).

try(Rules, Number, Entries) :-
    nth1(Number, Rules, Rule),
    copy_term(Rule, rule(Kept, Removed, Guard, Body)),
    append(Removed, Kept, Heads),
    pairs_keys_values(Entries, Ids, Constraints),
    b_getval(store, Store),
    b_getval(history, History),
    (   is_set(Ids),
        forall(member(Id, Ids), memberchk(Id-_, Store)),
        \+ memberchk(Number-Ids, History),
        subsumes_term(Heads, Constraints),
        Heads = Constraints,
        call(Guard)
    ->  same_length(Removed, Gone),
        append(Gone, _, Ids),
        exclude({Gone}/[Id-_]>>memberchk(Id, Gone), Store, Left),
        b_setval(store, Left),
        b_setval(history, [Number-Ids|History]),
        note(Number-Kept-Removed),
        step(Rules, Body)
    ;   true
    ).

:- end_tests(chr).
