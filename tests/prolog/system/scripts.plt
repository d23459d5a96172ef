:- begin_tests(scripts).

declared:opt_type(n, count, nonneg).
declared:opt_type(v, verbose, boolean).
declared:opt_type(verbose, verbose, boolean).
declared:opt_type(out_file, out, file).

test(undeclared, P-O == [a, '-b', '--e']-[x(1), y(false), z_w(true), s(foo)]) :-
    argv_options([a, '--x=1', '--no-y', '--z-w', '-b', '--s=foo', --, '--e'], P, O).
test(declared, P-O == [a]-[verbose(true), count(3), out(x), count(4), verbose(false)]) :-
    argv_options(declared:['-vn', '3', a, '--out-file', x, '-n4', '--no-verbose'], P, O).
test(wrong_option, [forall(member(Argv, [['-n', x], ['-n'], ['--zz']])), error(opt_error(_))]) :-
    argv_options(declared:Argv, _, _, []).
test(debug_topic, Text == "% on 2\n") :-
    with_output_to(string(Text),
                   ( current_output(Out), debug(topic, 'on ~d', [1]), debug(topic > Out), debugging(topic),
                     debug(topic, 'on ~d', [2]), nodebug(topic), debug(topic, 'on ~d', [3]) )).
test(assertion_binds_nothing, true(var(X))) :- assertion(X = 1).
test(call_time_keeps_solutions, all(X == [1, 2])) :- call_time(member(X, [1, 2]), _).
test(call_time_gives_a_dict) :- call_time(true, time{cpu:Cpu, wall:_, inferences:_}), Cpu >= 0.
test(call_time_passes_exceptions, throws(oops)) :- call_time(throw(oops), _).
test(concurrent, Ys == [1, 3]) :- concurrent_maplist(member, Ys, [[1, 2], [3, 4]]).
test(with_mutex, all(X == [1])) :- with_mutex(m, member(X, [1, 2])).

:- end_tests(scripts).
