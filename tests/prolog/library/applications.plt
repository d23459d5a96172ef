% The libraries for encodings, events, settings, stored facts and command lines.

:- use_module(library(persistency)).
:- use_module(library(settings)).

:- persistent stock(item:atom, count:nonneg).

:- setting(depth, integer, 2 * 3, 'How deep').
:- setting(reach, number, setting(depth) + env('NO_SUCH_VARIABLE', 1), 'How far').
:- setting(name, atom, goat, 'Who').

specs([ [opt(mode), type(atom), default(scan), shortflags([m]), longflags([mode]), help('how')],
        [opt(cache), type(boolean), default(true), shortflags([r]), longflags([cache])],
        [opt(depth), meta('K'), type(integer), default(3), shortflags([d]), longflags([iters])],
        [opt(steps), longflags([steps])]
      ]).

:- begin_tests(base64).

% The vectors of RFC 4648.
test(vectors, forall(member(Plain-Encoded, [ ''-'', f-'Zg==', fo-'Zm8=', foo-'Zm9v', foob-'Zm9vYg==',
                                             fooba-'Zm9vYmE=', foobar-'Zm9vYmFy' ]))) :-
    base64(Plain, E), E == Encoded, base64(P, Encoded), P == Plain.
test(utf8, E == "aMOpbGxv") :- base64_encoded("h\u00e9llo", E, []).
test(url, E == 'YT8_Pg==') :- base64url("a??>", E).
test(no_padding, E-P == 'YQ'-a) :-
    base64_encoded(a, E, [padding(false), as(atom)]), base64_encoded(P, E, [padding(false), as(atom)]).
test(short, fail) :- base64(_, 'YQ').
test(wrong_digit, error(syntax_error(_))) :- base64(_, 'Y!==').
test(grammar, Bytes == `fo`) :- phrase(base64(Bytes), `Zm8=`).

:- end_tests(base64).

:- begin_tests(events).

test(argument, Y == x) :- intercept(send_signal(x), X, =(X), Y).
test(handler_is_copied, true(var(Y))) :- intercept(send_signal(x), X, Y = X).
test(outer, Text == "b") :-
    with_output_to(string(Text), intercept(intercept(send_signal(a), a, send_signal(b)), b, write(b))).
test(over, error(unintercepted_signal(a))) :- intercept(true, a, true), send_signal(a).
test(silent) :- send_silent_signal(a).
test(backtracking, Xs-Ys == []-[1, 2, 3]) :-
    Goal = forall(between(1, 3, I), send_signal(n(I))),
    intercept_all(X, Goal, n(X), Xs),
    nb_intercept_all(Y, Goal, n(Y), Ys).
test(broadcast, [cleanup(unlisten(me)), Text-Ages == "1"-[1, 2]]) :-
    listen(me, age(A), ( member(A, [1, 2]), write(A) )),
    with_output_to(string(Text), broadcast(age(_))),
    with_output_to(string(_), findall(B, broadcast_request(age(B)), Ages)).

:- end_tests(events).

:- begin_tests(nb_rbtrees).

test(random, Keys == Sorted) :-
    set_random(seed(1)),
    randseq(200, 1000, Numbers),
    rb_new(Tree),
    forall(member(N, Numbers), nb_rb_insert(Tree, k(N), v(N))),
    is_rbtree(Tree),
    findall(N, rb_in(k(N), v(N), Tree), Keys),
    msort(Numbers, Sorted).
test(node_outlives_balancing, V == f(new)) :-
    rb_new(Tree), nb_rb_insert(Tree, 0, old), nb_rb_get_node(Tree, 0, Node),
    forall(between(1, 20, N), nb_rb_insert(Tree, N, N)),
    \+ \+ nb_rb_set_node_value(Node, f(new)),
    nb_rb_node_value(Node, V).

:- end_tests(nb_rbtrees).

:- begin_tests(settings).

test(defaults, D-R == 6-7) :- setting(user:depth, D), setting(user:reach, R).
test(unknown, error(existence_error(setting, _))) :- setting(user:colour, _).
test(wrong_type, error(type_error(integer, deep))) :- set_setting(user:depth, deep).
test(announced, [cleanup(unlisten(me)), Text == "goat-hen hen-goat "]) :-
    listen(me, settings(changed(user:name, Old, New)), format('~w ', [Old-New])),
    with_output_to(string(Text), ( set_setting(user:name, hen), restore_setting(user:name) )).
test(saved, [cleanup(restore_setting(user:name)), Name == 'Old Goat']) :-
    tmp_file(settings, File),
    set_setting(user:name, 'Old Goat'), save_settings(File), restore_setting(user:name),
    load_settings(File), setting(user:name, Name).

:- end_tests(settings).

:- begin_tests(persistency).

test(journal, [cleanup(user:db_detach), Again-Entries == [hay-2]-[assert(stock(hay, 2))]]) :-
    tmp_file(stock, File),
    db_attach(user:File, []),
    assert_stock(oats, 1), assert_stock(hay, 2), assert_stock(salt, 3),
    once(retract_stock(oats, _)), retractall_stock(salt, _),
    user:db_detach,
    \+ stock(_, _),
    db_attach(user:File, [sync(close)]),
    findall(Item-Count, stock(Item, Count), Again),
    db_sync(user:gc(always)),
    read_file_to_terms(File, [created(_)|Entries], []).
test(wrong_type, error(type_error(_, _))) :- assert_stock(oats, -1).
test(no_file, error(existence_error(db_file, user))) :- assert_stock(oats, 1).

:- end_tests(persistency).

:- begin_tests(optparse).

test(forms, Options-Rest == [mode(scan), steps([1, 2]), depth(7), cache(false)]-[in]) :-
    specs(Specs),
    opt_parse(Specs, ['-d5', '--steps=[1,2]', '--iters', '7', in, '--no-cache'], Options, Rest).
test(settings, nondet) :-
    specs(Specs),
    opt_parse(Specs, ['-d5', '-d', '6', '-r'], Options, [],
              [duplicated_flags(keepfirst), output_functor(o)]),
    append(_, [o(depth, 5), o(cache, true)], Options).
test(unknown, error(existence_error(commandline_option, _))) :-
    specs(Specs), opt_parse(Specs, ['--loud'], _, _).
test(wrong_value, error(syntax_error(_))) :-
    specs(Specs), opt_parse(Specs, ['-dx'], _, _).
test(help, Help == '--mode  -m  atom=scan  how\n') :- specs([Spec|_]), opt_help([Spec], Help).

:- end_tests(optparse).

:- begin_tests(older_libraries).

test(bounds, X == 3) :- use_module(library(bounds)), call(#=, 5, X + 2).
test(tty) :- use_module(library(tty)), with_output_to(string(""), ( tty_clear, tty_flash )).
test(shell, [setup(working_directory(Old, Old)), cleanup(cd(Old)), Text == "% inner\n"]) :-
    tmp_file(shell, Folder), make_directory(Folder), cd(Folder), make_directory(inner),
    with_output_to(string(Text), ls),
    cd(Old), delete_directory_and_contents(Folder).

:- end_tests(older_libraries).
