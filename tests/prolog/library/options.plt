% Each option and declaration of the libraries acts, or is refused.

written(Goal, Text) :- with_output_to(string(Text), Goal).

on_terminal(Goal, Text) :-
    written(( current_output(Out), set_stream(Out, tty(true)), Goal ), Text).

:- begin_tests(writef_directives).

test(each, [ forall(member(Template-Arguments-Expected,
                           [ '%t and %t'-[3, pears]-"3 and pears",
                             '%r.'-[ab, 3]-"ababab.",
                             '\\0651 \\1234'-[]-"A1 {4",
                             '%2l.%2r.%2c.'-[abc, abc, abc]-"abc . abc. abc .",
                             '%5L.%5R.%4c.'-[a, b, d]-"a    .    b.  d ."
                           ])),
             Text == Expected
           ]) :-
    swritef(Text, Template, Arguments).

:- end_tests(writef_directives).

:- begin_tests(unit_on_finite_trees, [sto(finite_trees)]).

test(from_the_unit, fail) :- X = f(X).
test(own_option_wins, sto(rational_trees)) :- X = f(X).

:- end_tests(unit_on_finite_trees).

:- begin_tests(test_options).

test(finite_trees, [sto(finite_trees), fail]) :- X = f(X).
test(cleanup_may_fail, cleanup(fail)) :- true.
test(condition_guards_the_generator, [condition(fail), forall(throw(too_early))]) :- true.
test(two_expectations, error(domain_error(list_of_compatible_options, _))) :-
    plunit:register_test(none, t, [fail, X == 1], X = 1, _).
test(optimise_leaves_tests_out,
     [setup(set_prolog_flag(optimise, true)), cleanup(set_prolog_flag(optimise, false))]) :-
    plunit:are_tests_left_out.
test(wrong_setting, error(_)) :- set_test_options([output(loud)]).
test(make, error(domain_error(supported_option, run(make)))) :- set_test_options([run(make)]).
test(wrong_mode, error(_)) :- begin_tests(never_begun, [occurs_check(all)]).

:- end_tests(test_options).

:- dynamic made/1, twin/1.
original(1).
original(X) :- X = 2.

:- begin_tests(declarations).

test(require) :- require([append/3, atom_length/2, original/1]), require((foldl/4, sumlist/2)).
test(require_unknown, error(existence_error(procedure, _:nowhere/1))) :- require([nowhere/1]).
test(require_no_indicator, error(type_error(predicate_indicator, foo))) :- require(foo).
test(require_unbound, error(instantiation_error)) :- require(_).
test(compile_unknown, error(existence_error(procedure, _))) :- compile_predicates([nowhere/1]).
test(compile, error(permission_error(_, _, _))) :-
    assertz(user:fixed(1)), compile_predicates([user:fixed/1]), user:fixed(1), assertz(user:fixed(2)).
test(compile_no_list, error(type_error(list, _))) :- compile_predicates(made/1).
test(redefine) :- redefine_system_predicate(succ(_, _)).
test(redefine_standard, error(permission_error(_, _, _))) :-
    redefine_system_predicate(write(_)), assertz(write(_)).
test(copy_clauses, all(X == [1, 2])) :- copy_predicate_clauses(user:original/1, user:twin/1), twin(X).
test(clause_property) :-
    assertz(user:made(1), Clause),
    clause_property(Clause, fact),
    clause_property(Clause, predicate(user:made/1)),
    \+ clause_property(Clause, erased),
    erase(Clause),
    clause_property(Clause, erased).
test(clause_of_a_library, Name == lists:subtract/3) :-
    once(clause(lists:subtract(_, _, _), _, Clause)), clause_property(Clause, predicate(Name)).
test(record, Spec == point(x:integer = 0)) :- current_record(point, user:Spec).

:- end_tests(declarations).

:- use_module(library(record)).
:- record point(x:integer = 0).

:- table grows/1 as dynamic.
:- table common/1 as shared, own/1.
common(N) :- flag(common, N, N + 1).
own(N) :- flag(own, N, N + 1).

:- begin_tests(table_options).

test(dynamic, all(X == [1])) :- assertz(user:grows(1)), assertz(user:grows(1)), grows(X).
test(abolish_some, Seen == [0-0, 0-1, 1-1, 2-2]) :-
    findall(A-B,
            ( member(Step, [true, abolish_private_tables, abolish_shared_tables,
                            abolish_module_tables(user)]),
              call(Step), common(A), own(B)
            ),
            Seen).
test(refused, [ forall(member(Option, [monotonic, max_answers(3)])),
                error(domain_error(table_option, Option))
              ]) :-
    table(never/1 as Option).
test(trie_handle, Key =@= f(_)) :- trie_new(T), trie_insert(T, f(_), 1, H), trie_term(H, Key).
test(trie_compiled, all(K-V == [a-1])) :- trie_new(T), trie_insert(T, a, 1), trie_gen_compiled(T, K, V).
test(trie_size, error(domain_error(trie_property, _))) :- trie_new(T), trie_property(T, size(_)).

:- end_tests(table_options).

:- multifile user:message_property/2, user:thread_message_hook/3.
user:message_property(aside, stream(Out)) :- current_output(Out).
user:message_property(aside, prefix('~N>> ')).
user:thread_message_hook(swallowed, _, _) :- write(hooked).

:- begin_tests(output_options).

test(message_property, Text == ">> a\n>> b\n") :-
    written(print_message(aside, format('a', [])), A),
    written(print_message(aside, format('b', [])), B),
    string_concat(A, B, Text).
test(thread_message_hook, Text == "hooked") :- written(print_message(error, swallowed), Text).
test(print_term, [ forall(member(Options-Expected,
                                 [ [left_margin(8), right_margin(20)]-"f(aaaa,\n\t  g(1+2,b))",
                                   [left_margin(8), right_margin(20), tab_width(0)]-
                                       "f(aaaa,\n          g(1+2,b))",
                                   [right_margin(12), indent_arguments(2)]-
                                       "f(\n  aaaa,\n  g(\n    1+2,\n    b))",
                                   [right_margin(12), indent_arguments(true)]-
                                       "f(aaaa,\n  g(1+2,\n    b))",
                                   [right_margin(12), indent_arguments(false)]-"f(aaaa,g(1+2,b))",
                                   [operators(false)]-"f(aaaa,g(+(1,2),b))"
                                 ])),
                   Text == Expected
                 ]) :-
    written(print_term(f(aaaa, g(1+2, b)), Options), Text).
test(styles, [ forall(member(Styles-Codes,
                             [ [fg('#f80')]-'38;2;255;136;0', [bg('#ff8800')]-'48;2;255;136;0',
                               [fg8(red)]-'38;5;1', [bg8(h(red))]-'48;5;9', error-'1;31',
                               [underline(double), -underline]-'21;24'
                             ])),
               setup(set_prolog_flag(color_term, true)),
               Text == Expected
             ]) :-
    on_terminal(ansi_format(Styles, x, []), Text),
    format(string(Expected), '\e[~wmx\e[0m', [Codes]).
test(no_such_style, error(domain_error(sgr_code, loud))) :-
    set_prolog_flag(color_term, true), on_terminal(ansi_format([loud], x, []), _).
test(long_text, [ setup(portray_text(true)), cleanup(portray_text(false)),
                  Text == "`abcdefghijklmnopqrstuvwxy...56789`"
                ]) :-
    written(print(`abcdefghijklmnopqrstuvwxyz0123456789`), Text).

:- end_tests(output_options).

:- begin_tests(mutexes).

test(create_twice, error(permission_error(create, mutex, m1))) :- mutex_create(m1), mutex_create(m1).
test(not_locked, error(permission_error(unlock, mutex, m2))) :- mutex_create(m2), mutex_unlock(m2).
test(no_mutex, error(existence_error(mutex, m3))) :- mutex_destroy(m3).
test(counts, S-T == locked(main, 1)-unlocked) :-
    with_mutex(m4, mutex_property(m4, status(S))), mutex_property(m4, status(T)).
test(at_exit, error(domain_error(supported_option, _))) :- concurrent(1, [true], [at_exit(true)]).

:- end_tests(mutexes).
