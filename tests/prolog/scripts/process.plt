:- use_module(library(process)).

output(Program, Arguments, Options, Text) :-
    setup_call_cleanup(process_create(path(Program), Arguments, [stdout(pipe(Out))|Options]),
                       read_string(Out, _, Text),
                       close(Out)).

% A zombie can still be signalled.
is_gone(Id) :-
    between(1, 500, _),
    (   catch(process_kill(Id, 0), error(existence_error(process, _), _), fail) -> sleep(0.01), fail ; true ),
    !.

:- begin_tests(process, [condition(current_prolog_flag(unix, true))]).

test(arguments_stay_text, Text == "a b|$HOME; *|'\"||7|-\u00e91|") :-
    output(printf, ['%s|', 'a b', "$HOME; *", '\'"', '', 7, ['-\u00e9', 1]], [], Text).
test(both_ways, Text-Status == "b\na\n"-exit(0)) :-
    process_create(path(sort), ['-r'], [stdin(pipe(In)), stdout(pipe(Out)), process(Id)]),
    format(In, 'a~nb~n', []), close(In), read_string(Out, _, Text), close(Out), process_wait(Id, Status).
test(one_pipe_for_both, Text == "a\nb\n") :-
    process_create(path(sh), ['-c', 'echo a; echo b >&2'], [stdout(pipe(Out)), stderr(pipe(Out))]),
    read_string(Out, _, Text), close(Out).
test(bytes, Byte == 255) :-
    process_create(path(printf), ['\\377'], [stdout(pipe(Out, [type(binary)]))]), get_byte(Out, Byte), close(Out).
test(pipeline, Text == "AB") :-
    process_create(path(printf), [ab], [stdout(pipe(Between))]),
    output(tr, ['a-z', 'A-Z'], [stdin(stream(Between))], Text), close(Between).
test(rest_of_a_file, Text == "b\n") :-
    tmp_file_stream(text, File, Out), writeln(Out, a),
    process_create(path(echo), [b], [stdout(stream(Out))]), close(Out),
    open(File, read, In), read_line_to_string(In, "a"), output(cat, [], [stdin(stream(In))], Text), close(In).
test(slow_reader_gets_all, Count == 300000) :-
    process_create(path(sh), ['-c', 'sleep 0.2; wc -c'], [stdin(pipe(In)), stdout(pipe(Out))]),
    forall(between(1, 300, _), format(In, '~*c', [1000, 0'x])), close(In),
    read_string(Out, _, Text), close(Out), split_string(Text, "", " \n", [Digits]), number_string(Count, Digits).
test(environment, [Only, More] == ["A=b c\n", "1 2\n"]) :-
    output(env, [], [env(['A'='b c'])], Only),
    setenv('OUTER', 1), output(sh, ['-c', 'echo $OUTER $INNER'], [environment(['INNER'=2])], More).
test(directory, Text == "/\n") :- output(pwd, [], [cwd(/)], Text).
test(failure, error(process_error(_, exit(3)))) :- process_create(path(sh), ['-c', 'exit 3'], []).
test(failure_at_close, error(process_error(_, exit(1)))) :-
    process_create(path(false), [], [stdout(pipe(Out))]), close(Out).
test(no_program, error(existence_error(source_sink, path('no such')))) :- process_create(path('no such'), [], []).
test(unknown_option, error(domain_error(process_option, _))) :- process_create(path(true), [], [stdot(null)]).
test(timeout_and_kill, [Early, Late] == [timeout, killed(15)]) :-
    process_create(path(sleep), [60], [process(Id)]),
    process_wait(Id, Early, [timeout(0.02)]), process_kill(Id, 'SIGTERM'), process_wait(Id, Late).
test(group, Status == killed(9)) :-
    process_create(path(sleep), [60], [process(Id), detached(true)]), process_group_kill(Id, kill), process_wait(Id, Status).
test(waited_twice, error(existence_error(process, _))) :-
    process_create(path(true), [], [process(Id)]), process_wait(Id, _), process_wait(Id, _).
test(wait_meets_a_limit, Ball == time_limit_exceeded) :-
    process_create(path(sleep), [60], [process(Id)]),
    catch(call_with_time_limit(0.05, process_wait(Id, _)), Ball, true),
    process_kill(Id), process_wait(Id, _).
test(full_pipe_meets_a_limit, Ball == time_limit_exceeded) :-
    process_create(path(sleep), [60], [process(Id), stdin(pipe(In))]),
    catch(call_with_time_limit(0.1, format(In, '~*c', [1000000, 0'x])), Ball, true),
    process_kill(Id), process_wait(Id, _), close(In, [force(true)]).
test(forgotten_child_is_reaped) :-
    process_create(path(sh), ['-c', 'echo $$.'], [stdout(pipe(Out))]), read(Out, Id), is_gone(Id), close(Out).
test(path_alias, Found == Expected) :-
    absolute_file_name(path(sh), Found, [access(execute)]), process_which(path(sh), Expected).
test(open_pipes, Line == "GOAT") :-
    tmp_file(piped, File), format(atom(Command), 'tr a-z A-Z > ~w', [File]),
    tell(pipe(Command)), writeln(goat), told,
    atom_concat('cat ', File, Cat), open(pipe(Cat), read, In), read_line_to_string(In, Line), close(In).

:- end_tests(process).
