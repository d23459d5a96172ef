% Streams, characters and bytes: the examples and error tables of ISO/IEC 13211-1, 8.11 to 8.13,
% with its corrigenda.

:- include('../support/checks.pl').

% Each goal takes a stream, which it reads from, writes to, or does either with.
user_of(text_input, S, Goal) :-
    member(Goal, [get_char(S, _), peek_char(S, _), get_code(S, _), peek_code(S, _), read(S, _), read_term(S, _, [])]).
user_of(byte_input, S, Goal) :-
    member(Goal, [get_byte(S, _), peek_byte(S, _)]).
user_of(text_output, S, Goal) :-
    member(Goal, [put_char(S, a), put_code(S, 97), nl(S), write(S, a), writeq(S, a), write_canonical(S, a), write_term(S, a, [])]).
user_of(byte_output, S, put_byte(S, 1)).
user_of(input, S, set_input(S)).
user_of(output, S, Goal) :-
    member(Goal, [set_output(S), flush_output(S)]).
user_of(either, S, Goal) :-
    member(Goal, [close(S), close(S, []), at_end_of_stream(S)]).

misuse(Goal raises instantiation_error) :- user_of(_, _, Goal).
misuse(Goal raises domain_error(stream_or_alias, 1.5)) :- user_of(_, 1.5, Goal).
misuse(Goal raises existence_error(stream, nobody)) :- user_of(_, nobody, Goal).
misuse((closed(S), Goal) raises existence_error(stream, _)) :- user_of(_, S, Goal).
misuse(Goal raises permission_error(input, stream, user_output)) :-
    member(Kind, [text_input, byte_input, input]), user_of(Kind, user_output, Goal).
misuse(Goal raises permission_error(output, stream, user_input)) :-
    member(Kind, [text_output, byte_output, output]), user_of(Kind, user_input, Goal).
misuse((input(a, [type(binary)], S), Goal) raises permission_error(input, binary_stream, _)) :-
    user_of(text_input, S, Goal).
misuse((input(a, S), Goal) raises permission_error(input, text_stream, _)) :-
    user_of(byte_input, S, Goal).
misuse((output([type(binary)], S), Goal) raises permission_error(output, binary_stream, _)) :-
    user_of(text_output, S, Goal).
misuse((input('', [eof_action(error)], S), get_char(S, _), Goal) raises permission_error(input, past_end_of_stream, _)) :-
    user_of(text_input, S, Goal).
misuse((input('', [type(binary), eof_action(error)], S), get_byte(S, _), Goal) raises permission_error(input, past_end_of_stream, _)) :-
    user_of(byte_input, S, Goal).

:- begin_tests(iso_input_output).

test(every_use_of_a_wrong_stream) :-
    findall(Check, misuse(Check), Checks),
    all_hold(Checks).

test(open_and_close) :- tmp_file(checks, F), all_hold([
    open(_, read, _) raises instantiation_error,
    open(F, _, _) raises instantiation_error,
    open(F, write, _, _) raises instantiation_error,
    open(F, write, _, [_]) raises instantiation_error,
    open(F, write, _, [type(_)]) raises instantiation_error,
    open(F, write, _, [alias(_)]) raises instantiation_error,
    open(F, write, _, [eof_action(_)]) raises instantiation_error,
    open(F, write, _, [reposition(_)]) raises instantiation_error,
    open(F, 1, _) raises type_error(atom, 1),
    open(F, write, _, [type(text)|a]) raises type_error(list, [type(text)|a]),
    open(F, write, s) raises uninstantiation_error(s),
    open(f(x), write, _) raises domain_error(source_sink, f(x)),
    open(1, read, _) raises domain_error(source_sink, 1),
    open(F, write, _, [a]) raises domain_error(stream_option, a),
    open(F, write, _, [a(b)]) raises domain_error(stream_option, a(b)),
    open(F, write, _, [type(a)]) raises domain_error(stream_option, type(a)),
    open(F, write, _, [alias(1)]) raises domain_error(stream_option, alias(1)),
    open(F, write, _, [eof_action(a)]) raises domain_error(stream_option, eof_action(a)),
    open(F, write, _, [reposition(a)]) raises domain_error(stream_option, reposition(a)),
    open(F, write, _, [alias(user_input)]) raises permission_error(open, source_sink, alias(user_input)),
    open(F, read, _) raises existence_error(source_sink, F),
    open('.', write, _) raises permission_error(open, source_sink, '.'),
    (output([], S), close(S, _)) raises instantiation_error,
    (output([], S), close(S, [_])) raises instantiation_error,
    (output([], S), close(S, [force(_)])) raises instantiation_error,
    (output([], S), close(S, a)) raises type_error(list, a),
    (output([], S), close(S, [a])) raises domain_error(close_option, a),
    (output([], S), close(S, [force(a)])) raises domain_error(close_option, force(a)),
    (output([alias(log)], _), close(log, [force(true)]), nl(log)) raises existence_error(stream, log),
    (current_input(S), input(a, T), set_input(T), close(T), current_input(S)),
    (close(user_input), stream_property(_, alias(user_input))),
    (open(F, write, S), write(S, abc), close(S), open(F, append, T), write(T, d), close(T), file_text(F, abcd)),
    (open(F, write, S), close(S), file_text(F, ''))
]).

test(current_streams) :- all_hold([
    current_input(1) raises domain_error(stream, 1),
    current_input(user_input) raises domain_error(stream, user_input),
    (closed(S), current_output(S)) raises domain_error(stream, _),
    (current_output(S), current_input(S)) gives x-[],
    (current_output(S), \+ atom(S), ground(S)),
    (input(ab, [alias(source)], S), set_input(source), current_input(S), get_char(C), peek_code(D), close(S))
        gives (C-D)-[a-0'b]
]).

test(properties) :- all_hold([
    stream_property(a, _) raises domain_error(stream, a),
    stream_property(_, a) raises domain_error(stream_property, a),
    stream_property(_, a(_)) raises domain_error(stream_property, a(_)),
    (closed(S), stream_property(S, _)) raises domain_error(stream, _),
    (stream_property(S, alias(user_output)), stream_property(S, mode(M)), stream_property(S, output),
        stream_property(S, type(T)), stream_property(S, reposition(R)), stream_property(S, eof_action(A)))
        gives [M, T, R, A]-[[append, text, false, reset]],
    (output([], S), stream_property(S, file_name(F)), atom(F), stream_property(S, mode(write))),
    (output([alias(a), alias(b)], S), stream_property(S, alias(a)), stream_property(S, alias(b)), close(S)),
    (input(a, [reposition(true)], S), stream_property(S, reposition(R))) gives R-[true],
    (input(a, [reposition(false)], S), stream_property(S, reposition(R))) gives R-[false],
    (input(a, S), stream_property(S, end_of_stream(E))) gives E-[not],
    (input(a, S), get_char(S, _), stream_property(S, end_of_stream(E))) gives E-[at],
    (input('', S), peek_char(S, _), stream_property(S, end_of_stream(E))) gives E-[at],
    (input('', S), get_char(S, _), stream_property(S, end_of_stream(E))) gives E-[past],
    (input(a, S), \+ at_end_of_stream(S), get_char(S, _), at_end_of_stream(S)),
    (input('', [eof_action(error)], S), get_char(S, _), at_end_of_stream(S)),
    (input('', [type(binary)], S), at_end_of_stream(S))
]).

test(positions) :- all_hold([
    (input(a, [reposition(true)], S), set_stream_position(S, _)) raises instantiation_error,
    (input(a, [reposition(true)], S), set_stream_position(S, a)) raises domain_error(stream_position, a),
    (input(a, [reposition(true)], S), stream_property(S, position(P)), all_hold([
        set_stream_position(_, P) raises instantiation_error,
        set_stream_position(1.5, P) raises domain_error(stream_or_alias, 1.5),
        set_stream_position(nobody, P) raises existence_error(stream, nobody),
        set_stream_position(user_input, P) raises permission_error(reposition, stream, user_input),
        (input(a, [reposition(false)], T), set_stream_position(T, P)) raises permission_error(reposition, stream, _)
    ])),
    (input('a. b. ', [reposition(true), eof_action(error)], S), read(S, _), stream_property(S, position(P)),
        read(S, _), read(S, end_of_file), set_stream_position(S, P), read(S, T)) gives T-[b],
    (output([reposition(true)], S), write(S, a), stream_property(S, position(P)), write(S, bc),
        set_stream_position(S, P), write(S, x), stream_property(S, file_name(F)), close(S), file_text(F, T))
        gives T-[axc]
]).

test(characters_and_bytes) :- all_hold([
    (input(ab, S), \+ get_char(S, b), get_char(S, C)) gives C-[b],
    (input(ab, S), \+ peek_char(S, b), get_char(S, C)) gives C-[a],
    (input(a, S), get_char(S, end_of_file)) gives x-[],
    (input('', [eof_action(error)], S), peek_char(S, C), peek_code(S, D), get_code(S, E)) gives [C, D, E]-[[end_of_file, -1, -1]],
    (input('', [eof_action(eof_code)], S), get_char(S, _), get_char(S, C)) gives C-[end_of_file],
    (input('', [eof_action(reset)], S), get_code(S, _), get_code(S, C)) gives C-[-1],
    (input(a, S), get_char(S, ab)) raises type_error(in_character, ab),
    (input(a, S), peek_char(S, 1)) raises type_error(in_character, 1),
    (input(a, S), get_code(S, a)) raises type_error(integer, a),
    (input(a, S), peek_code(S, a)) raises type_error(integer, a),
    (input(a, S), get_code(S, -2)) raises representation_error(in_character_code),
    (input(a, [type(binary)], S), get_byte(S, 256)) raises type_error(in_byte, 256),
    (input(a, [type(binary)], S), peek_byte(S, -2)) raises type_error(in_byte, -2),
    (input('\r\n', [type(binary)], S), get_byte(S, A), get_byte(S, B), peek_byte(S, C)) gives [A, B, C]-[[13, 10, -1]],
    put_char(1) raises type_error(character, 1),
    put_char(ab) raises type_error(character, ab),
    put_code(_) raises instantiation_error,
    put_code(-1) raises representation_error(character_code),
    (put_char(a), put_code(0'b), nl) writes 'ab\n',
    put_byte(1) raises permission_error(output, text_stream, _),
    (output([type(binary)], S), put_byte(S, 256)) raises type_error(byte, 256),
    (output([type(binary)], S), put_byte(S, -1)) raises type_error(byte, -1),
    (output([type(binary)], S), put_byte(S, a)) raises type_error(byte, a)
]).

:- end_tests(iso_input_output).
