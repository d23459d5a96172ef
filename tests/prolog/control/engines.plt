:- use_module(library(lazy_lists)).

:- dynamic row/1, noted/1, version/1.
:- thread_local mine/1.
:- table reach/1.

answers(Engine, Answers) :-
    (   engine_next(Engine, X) -> Answers = [X|More], answers(Engine, More) ; Answers = [] ).

total(Sum) :- engine_fetch(N), Next is Sum + N, engine_yield(Next), total(Next).

nested(0, bottom) :- !.
nested(N, X) :- M is N - 1, engine_create(Y, nested(M, Y), E), engine_next(E, X).

spin :- spin.

noting(Note, Goal) :- setup_call_cleanup(true, Goal, assertz(noted(Note))).

abandon(Goal) :- engine_create(_, Goal, E), engine_next(E, _).

reach(X) :- member(X, [1, 2]), ( engine_self(_) -> engine_yield(filling) ; true ).

% Each step changes the rows, opens a scan or advances one. A scan must give the rows of its start.
scans_agree(0, _, _) :- !.
scans_agree(Steps, Rows, Scans) :-
    random_between(1, 5, Choice),
    step(Choice, Steps, Rows-Scans, NewRows-NewScans),
    Left is Steps - 1,
    scans_agree(Left, NewRows, NewScans).

step(1, N, Rows-Scans, More-Scans) :- !, assertz(row(N)), append(Rows, [N], More).
step(2, _, Rows-Scans, Fewer-Scans) :- random_select(Row, Rows, Fewer), !, once(retract(row(Row))).
step(3, _, [Row|Rows]-Scans, [Row|Rows]-[E-Rows|Scans]) :- !,
    engine_create(X, row(X), E), engine_next(E, First), First == Row.
step(_, _, Rows-Scans, Rows-NewScans) :- random_select(E-Expected, Scans, Others), !,
    (   Expected = [Row|Rest]
    ->  engine_next(E, Found), Found == Row, NewScans = [E-Rest|Others]
    ;   \+ engine_next(E, _), NewScans = Others
    ).
step(_, _, State, State).

:- begin_tests(engines).

test(answers, Xs == [a, b, c]) :- engine_create(X, member(X, [a, b, c]), E), answers(E, Xs).
test(after_the_end, error(existence_error(engine, _))) :-
    engine_create(_, true, E), answers(E, _), engine_next(E, _).
test(reified, Rs == [the(1), throw(oops)]) :-
    engine_create(X, ( X = 1 ; throw(oops) ), E), Rs = [_, _], maplist(engine_next_reified(E), Rs).
test(post, [A, B] == [5, 11]) :-
    engine_create(_, total(0), E), engine_post(E, 5, A), engine_post(E, 6, B).
test(post_twice, error(permission_error(post_to, engine, _))) :-
    engine_create(_, true, E), engine_post(E, a), engine_post(E, b).
test(no_post, error(existence_error(term, delivery, _))) :- abandon(engine_fetch(_)).
test(yield_outside, error(permission_error(_, _, _))) :- engine_yield(a).
test(not_an_engine, error(type_error(engine, 1))) :- engine_next(1, _).
test(itself, error(permission_error(resume, engine, _))) :- abandon(( engine_self(E), engine_next(E, _) )).
test(alias, X == 1) :-
    engine_create(1, true, _, [alias(one)]), garbage_collect, engine_next(one, X),
    engine_destroy(one), \+ is_engine(one).
test(deep, X == bottom) :- nested(300, X).
test(constraints, fail) :- engine_create(X, dif(X, a), E), engine_next(E, a).
test(own_globals, fail) :- nb_setval(outer, 1), abandon(nb_current(outer, _)).
test(own_clauses, Xs == [outer]) :-
    assertz(user:mine(outer)), abandon(( \+ mine(_), assertz(user:mine(inner)) )), findall(X, mine(X), Xs).
test(own_capture, [Inner, Outer] == ["ac", "b"]) :-
    engine_create(S, with_output_to(string(S), ( write(a), engine_yield(half), write(c) )), E),
    with_output_to(string(Outer), ( engine_next(E, half), write(b), engine_next(E, Inner) )).
test(destroy_cleans_up) :-
    engine_create(_, noting(destroyed, repeat), E), engine_next(E, _), \+ noted(destroyed),
    engine_destroy(E), noted(destroyed).
test(collected, true(Left < 5)) :-
    forall(between(1, 50, _), abandon(repeat)), \+ \+ abandon(noting(collected, repeat)),
    garbage_collect, noted(collected), aggregate_all(count, current_engine(_), Left).
test(keeps_its_atoms, X == made_here) :-
    engine_create(A, ( atom_concat(made_, only, A), engine_yield(0) ), E), engine_next(E, _),
    garbage_collect, forall(between(1, 50, N), atom_concat(other, N, _)),
    engine_next(E, Made), atom_concat(Start, only, Made), atom_concat(Start, here, X).
test(keeps_its_code, X == 2) :-
    assertz(user:( version(V) :- forall(fail, true), engine_yield(0), succ(1, V) )),
    engine_create(V, version(V), E), engine_next(E, _), retractall(user:version(_)), garbage_collect,
    engine_next(E, X).
test(client_time_limit, throws(time_limit_exceeded)) :- call_with_time_limit(0.02, abandon(spin)).
test(client_time_limit_in_sleep, throws(time_limit_exceeded)) :-
    call_with_time_limit(0.02, abandon(sleep(1000))).
test(client_inference_limit, R == inference_limit_exceeded) :-
    call_with_inference_limit(abandon(spin), 500, R).
test(one_table_twice, Xs-Ys == [1, 2]-[1, 2]) :-
    engine_create(L, setof(X, reach(X), L), E), engine_next(E, filling),
    setof(X, reach(X), Xs), answers(E, [filling, Ys]).
test(transaction_is_hidden) :-
    engine_create(done, transaction(( assertz(user:noted(late)), engine_yield(half) )), E),
    engine_next(E, half), \+ noted(late), engine_next(E, done), noted(late).
test(scans_end_in_any_order, forall(between(1, 4, Seed))) :-
    set_random(seed(Seed)), retractall(user:row(_)), scans_agree(300, [], []).

:- end_tests(engines).

:- lazy_list_iterator(chars_of(Stream), Char, get_char(Stream, Char), Char == end_of_file).

:- begin_tests(lazy_lists).

test(endless, [A, B] == [1, 2]) :- lazy_findall(N, between(1, inf, N), [A, B|_]).
test(once_only, Count == 2) :-
    lazy_findall(N, ( repeat, flag(lazy, N, N + 1) ), L), \+ L = [0, 5|_], L = [0, 1|_],
    flag(lazy, Count, 0).
test(chunks, L == [1, 2, 3]) :- lazy_findall(2, N, between(1, 3, N), L), lazy_list_materialize(L).
test(states, N == 3) :- lazy_list([S, T, S]>>succ(T, S), 3, L), lazy_list_length(L, N).
test(lines, L == [a, b]) :-
    open_string("a\nb\n", In), lazy_list(lazy_read_lines(In, [as(atom)]), L), lazy_list_materialize(L).
test(terms, L == [a, f(1)]) :-
    open_string("a. f(1).", In), lazy_list(lazy_read_terms(In, []), L), lazy_list_materialize(L).
test(messages, L == [a]) :-
    message_queue_create(Q), thread_send_message(Q, a),
    lazy_list(lazy_message_queue(Q, [timeout(0)]), L), lazy_list_materialize(L).
test(iterator, L == [a, b, c]) :-
    open_string("abc", In), lazy_list(chars_of(In, 2), L), lazy_list_materialize(L).

:- end_tests(lazy_lists).
