:- begin_tests(tabling).

sorted(Template, Goal, Sorted) :- findall(Template, Goal, All), msort(All, Sorted).

arc(1, 2). arc(2, 3). arc(3, 1). arc(3, 4).

:- table left/2, right/2, double/2.
left(X, Y) :- left(X, Z), arc(Z, Y).
left(X, Y) :- arc(X, Y).
right(X, Y) :- arc(X, Z), right(Z, Y).
right(X, Y) :- arc(X, Y).
double(X, Y) :- double(X, Z), double(Z, Y).
double(X, Y) :- arc(X, Y).

test(recursion, [forall(member(Name, [left, right, double])), Ys == [1, 2, 3, 4]]) :-
    sorted(Y, call(Name, 2, Y), Ys).
test(ground_call_is_deterministic) :-
    left(1, 4).

:- table even/1, odd/1.
even(0).
even(N) :- odd(M), M < 6, N is M + 1.
odd(N) :- even(M), N is M + 1.

test(mutual, Evens-Odds == [0, 2, 4, 6]-[1, 3, 5, 7]) :-
    sorted(N, even(N), Evens), sorted(N, odd(N), Odds).

:- table dead_end/1.
dead_end(X) :- left(1, X), \+ left(X, _).

test(stratified_negation, all(X == [4])) :-
    dead_end(X).

:- table census/1.
census(Count) :- findall(N, census(N), Ns), length(Ns, Count).

test(recursion_through_findall, error(permission_error(aggregate, incomplete_table, _))) :-
    census(_).

:- table sum//1.
sum(A + B) --> sum(A), [+, B].
sum(A) --> [A].

test(grammar, all(Tree == [1 + 2 + 3])) :-
    phrase(sum(Tree), [1, +, 2, +, 3]).

:- table depth/2.
depth(0, 0).
depth(N, Depth) :- N > 0, M is N - 1, depth(M, Below), Depth is Below + 1.

test(deep, Depth == 20000) :-
    depth(20000, Depth).

:- table many/1.
many(0).
many(N) :- many(M), M < 30000, ( N is M + 1 ; N is M // 2 ).

test(large, Count == 30001) :-
    aggregate_all(count, many(_), Count).

:- table shape/1.
shape(f(X, X)).
shape(f(_, _)).
shape(f(Y, Y)).
shape(g(Shared, Shared)) :- Shared = h("text", 1.5).
shape(g(h("text", 1.5), h("text", 1.5))).

test(variants, Count == 3) :-
    aggregate_all(count, shape(_), Count).
test(attributed_call, error(type_error(free_of_attvar, _))) :-
    put_attr(X, mark, 1), shape(X).
test(cyclic_call, error(type_error(acyclic_term, _))) :-
    X = f(X), shape(X).

:- table kept(_, min, max, first, last, sum).
kept(key, N, N, N, N, N) :- member(N, [2, 3, 1, 2]).

test(modes, all(Kept == [[1, 3, 2, 2, 8]])) :-
    Kept = [A, B, C, D, E], kept(key, A, B, C, D, E).
test(moded_argument_is_an_output, error(uninstantiation_error(1))) :-
    kept(key, 1, _, _, _, _).

:- table route(_, _, lattice(shorter/3)), least(po((<)/2)).
route(X, Y, [X, Y]) :- arc(X, Y).
route(X, Y, Path) :- route(X, Z, Before), arc(Z, Y), append(Before, [Y], Path).
shorter(A, B, Shorter) :- length(A, M), length(B, N), ( M =< N -> Shorter = A ; Shorter = B ).
least(N) :- member(N, [2, 1, 3]).

test(lattice, all(Path == [[1, 2, 3, 4]])) :-
    route(1, 4, Path).
test(partial_order, all(N == [1])) :-
    least(N).

:- dynamic stock/2, broken/0.
:- table stocked/2.
:- table counted/2 as opaque.
stocked(Shop, Item) :- stock(Shop, Item).
counted(Shop, Item) :- stock(Shop, Item).

test(abolish_subgoals, [cleanup(retractall(stock(_, _))), A-B == [pen]-[]]) :-
    \+ counted(a, _), \+ counted(b, _),
    assertz(stock(a, pen)), assertz(stock(b, ink)),
    abolish_table_subgoals(counted(a, _)),
    sorted(X, counted(a, X), A), sorted(X, counted(b, X), B).
test(abolish_while_reading, Ys == [1, 2, 3, 4]) :-
    sorted(Y, (left(1, Y), abolish_all_tables, garbage_collect), Ys).

:- table forgetful/1.
forgetful(0).
forgetful(N) :- forgetful(M), abolish_all_tables, M < 2, N is M + 1.

test(abolish_while_filling, Ns == [0, 1, 2]) :-
    sorted(N, forgetful(N), Ns).

:- table fragile/2, guarded/1, doomed/1, endless/1.
fragile(X, Y) :- arc(X, Z), ( Y = Z ; fragile(Z, Y), ( broken -> throw(broken) ; true ) ).
guarded(0).
guarded(N) :- catch(doomed(N), doomed, N = caught).
doomed(N) :- guarded(N).
doomed(_) :- throw(doomed).
endless(0).
endless(N) :- endless(M), ( broken -> true ; M < 2 ), N is M + 1.

test(exception_leaves_no_table, Ys == [1, 2, 3, 4]) :-
    assertz(broken), catch(fragile(1, _), broken, retract(broken)),
    sorted(Y, fragile(2, Y), Ys).
test(exception_caught_inside, Ns == [0, caught]) :-
    sorted(N, guarded(N), Ns).
test(limit_leaves_no_table, Ns == [0, 1, 2]) :-
    assertz(broken),
    call_with_inference_limit(endless(_), 5000, inference_limit_exceeded),
    retract(broken),
    sorted(N, endless(N), Ns).

:- table twice/1.
twice(1).
twice(1).

test(untable, Before-After == [1]-[1, 1]) :-
    sorted(X, twice(X), Before), untable(twice/1), sorted(X, twice(X), After).
test(bad_mode, error(domain_error(tabled_mode, smallest))) :-
    table(price(_, smallest)).
test(refused_option_still_tables, [forall(member(Spec, [a(_) as monotonic, b(smallest)]))]) :-
    catch(table(Spec), error(domain_error(_, _), _), true),
    ( Spec = (Head as _) -> true ; Head = Spec ),
    predicate_property(Head, tabled).

:- table looping/1.
looping(not) :- \+ looping(not).
looping(if) :- ( looping(if) -> fail ; true ).
looping(soft) :- ( looping(soft) *-> fail ; true ).
looping(forall) :- forall(looping(forall), fail).
looping(called) :- Goal = (true, \+ looping(called)), call(Goal).
looping(count) :- aggregate_all(count, looping(count), _).
looping(sum) :- aggregate_all(sum(1), looping(sum), _).
looping(max) :- aggregate_all(max(1), looping(max), _).
looping(witness) :- aggregate_all(max(1, a), looping(witness), _).
looping(bag) :- bagof(x, looping(bag), _).
looping(far) :- \+ looping(back).
looping(back) :- looping(far).
looping(once) :- once(looping(once)).

test(loop, [ forall(member(How, [not, if, soft, forall, called, count, sum, max, witness, bag, far])),
             error(permission_error(_, incomplete_table, _))
           ]) :-
    looping(How).
test(once_is_no_negation, fail) :-
    looping(once).

:- table yin/0, yang/0, unfounded/0, propped/0.
yin :- tnot(yang).
yang :- tnot(yin).
unfounded :- tnot(propped), unfounded.
propped :- tnot(unfounded).

test(delays, Condition == tnot(yin)) :-
    call_delays(tnot(yin), Condition).
test(residual, Clauses == [(yin :- tnot(yang)), (yang :- tnot(yin))]) :-
    call_residual_program(yin, Clauses).
test(unfounded, Condition == true) :-
    call_delays(propped, Condition).
test(tnot_needs_a_table, error(permission_error(tnot, non_tabled_procedure, arc/2))) :-
    tnot(arc(1, 1)).
test(not_exists) :-
    not_exists(arc(4, _)), \+ not_exists(arc(1, _)).

:- table wider/2 as subsumptive.
wider(X, Y) :- arc(X, Y) ; wider(X, Z), wider(Z, Y).

test(subsumptive, Ys == [1, 2, 3, 4]) :-
    forall(wider(_, _), true), sorted(Y, wider(2, Y), Ys), \+ current_table(wider(2, _), _).

:- table cell/2 as subsumptive.
cell(X, f(Y)) :- between(1, 20, X), between(1, X, Y).
cell(_, any).

test(subsumed_by_index, Xs-Ys == [19, 20]-[any, f(1), f(2)]) :-
    forall(cell(_, _), true), sorted(X, cell(X, f(19)), Xs), sorted(Y, cell(2, Y), Ys).

:- table gauge/1, report/1, what_if/1.
gauge(X) :- nb_getval(gauge, X).
report(X) :- gauge(X).
what_if(Items) :- snapshot(( assertz(stock(c, cup)), sorted(X, stocked(c, X), Items) )).

test(invalidate, [cleanup(nb_delete(gauge)), A-B-C == 1-1-2]) :-
    nb_setval(gauge, 1), report(A), nb_setval(gauge, 2), report(B),
    incr_invalidate_calls(gauge(_)), report(C).
test(snapshot_inside_a_table, Items == [cup]) :-
    \+ stocked(c, _), what_if(Items), \+ stocked(c, _).
test(unrelated_change) :-
    left(1, 4), assertz(stock(d, pen)), retract(stock(d, pen)), current_table(left(1, 4), _).
test(rollback_keeps_references, [cleanup(retractall(stock(_, _))), Head == stock(e, pen)]) :-
    assertz(stock(e, pen), Reference), snapshot(erase(Reference)), clause(Head, true, Reference).

:- table sealed/1 as opaque, unsealed/1.
sealed(X) :- nb_getval(sealed, X).
unsealed(X) :- sealed(X).

test(invalidate_opaque, [cleanup(nb_delete(sealed)), A-B == 1-2]) :-
    nb_setval(sealed, 1), unsealed(A), nb_setval(sealed, 2),
    incr_invalidate_calls(sealed(_)), unsealed(B).

:- dynamic tally/1.
:- table tallies/1, arities/1, inherited/1.
tallies(N) :- predicate_property(tally(_), number_of_clauses(N)).
arities(Arities) :- findall(N, current_predicate(tabling_scratch:late/N), Arities).
inherited(X) :- tabling_heir:origin(X).

test(follows_properties, A-B == 1-2) :-
    assertz(tally(a)), tallies(A), assertz(tally(b)), tallies(B).
test(follows_listed_predicates, A-B == []-[1]) :-
    arities(A), assertz(tabling_scratch:late(1)), arities(B).
test(follows_import_modules, A-B == 1-2) :-
    assertz(tabling_first:origin(1)), assertz(tabling_second:origin(2)),
    add_import_module(tabling_heir, tabling_first, start), inherited(A),
    add_import_module(tabling_heir, tabling_second, start), inherited(B).
test(importing_what_was_autoloaded_drops_nothing) :-
    tabling_scratch:pairs_keys([], _), left(1, 4),
    tabling_scratch:use_module(library(pairs)), current_table(left(1, 4), _).
test(abolishing_an_unread_predicate_drops_nothing) :-
    assertz(tabling_scratch:brief(1)), tabling_scratch:brief(_), left(1, 4),
    abolish(tabling_scratch:brief/1), current_table(left(1, 4), _).

:- table escapes/0, counts_up/1, supposes/0, supposed/0.
:- dynamic supposition/0.
escapes :- shift(out).
counts_up(0).
counts_up(N) :- ( counts_up(M) -> true ; false ), M < 1, N is M + 1.
supposes :- snapshot(( assertz(supposition), supposed )).
supposed :- supposes, fail.
supposed :- supposition.

test(shift_cannot_leave_a_table, error(existence_error(reset, out))) :-
    reset(escapes, out, _).
test(else_false_is_no_negation, Ns == [0, 1]) :-
    sorted(N, counts_up(N), Ns).
test(loop_through_a_snapshot, error(permission_error(isolate, incomplete_table, _))) :-
    supposes.

:- end_tests(tabling).
