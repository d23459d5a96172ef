% The errors of ISO/IEC 13211-1, 8.11 to 8.13.

% The aliases name a stream of each kind. `spent` is past its end.
with_streams(Goal) :-
    tmp_file(iso, File),
    setup_call_cleanup(open_streams(File), Goal, close_streams).

open_streams(File) :-
    open(File, write, _, [alias(text_out)]),
    open(File, write, _, [alias(bytes_out), type(binary)]),
    open(File, read, _, [alias(text_in), reposition(false)]),
    open(File, read, _, [alias(bytes_in), type(binary)]),
    open(File, read, _, [alias(spent), eof_action(error)]),
    get_char(spent, end_of_file).

close_streams :-
    close(text_out), close(bytes_out), close(text_in), close(bytes_in), close(spent).

raises(current_input(foo), domain_error(stream, foo)).
raises(current_output(1), domain_error(stream, 1)).
raises(set_input(_), instantiation_error).
raises(set_input(1), domain_error(stream_or_alias, 1)).
raises(set_input(foo), existence_error(stream, foo)).
raises(set_input(text_out), permission_error(input, stream, text_out)).
raises(set_output(text_in), permission_error(output, stream, text_in)).
raises(open(_, read, _), instantiation_error).
raises(open(f, _, _), instantiation_error).
raises(open(f, read, _, [_]), instantiation_error).
raises(open(f, read, _, [type(_)]), instantiation_error).
raises(open(f, read, _, [type(text)|_]), instantiation_error).
raises(open(f, 1, _), type_error(atom, 1)).
raises(open(f, read, _, bar), type_error(list, bar)).
raises(open(f, read, s), uninstantiation_error(s)).
raises(open(foo(1, 2), read, _), domain_error(source_sink, foo(1, 2))).
raises(open(f, red, _), domain_error(io_mode, red)).
raises(open(f, read, _, [bar]), domain_error(stream_option, bar)).
raises(open(f, read, _, [eof_action(bar)]), domain_error(stream_option, eof_action(bar))).
raises(open('no/such', read, _), existence_error(source_sink, 'no/such')).
raises(open('.', write, _), permission_error(open, source_sink, '.')).
raises(open(f, read, _, [alias(spent)]), permission_error(open, source_sink, alias(spent))).
raises(open('no/such', append, _, [reposition(true)]),
       permission_error(open, source_sink, reposition(true))).
raises(close(_), instantiation_error).
raises(close(text_in, [force(_)]), instantiation_error).
raises(close(text_in, foo), type_error(list, foo)).
raises(close(text_in, [foo]), domain_error(close_option, foo)).
raises(close(foo), existence_error(stream, foo)).
raises(flush_output(text_in), permission_error(output, stream, text_in)).
raises(stream_property(foo, _), domain_error(stream, foo)).
raises(stream_property(_, foo), domain_error(stream_property, foo)).
raises(at_end_of_stream(_), instantiation_error).
raises(at_end_of_stream(foo), existence_error(stream, foo)).
raises(set_stream_position(text_in, _), instantiation_error).
raises(set_stream_position(text_in, foo), domain_error(stream_position, foo)).
raises(( stream_property(_, position(P)), set_stream_position(text_in, P) ),
       permission_error(reposition, stream, text_in)).
raises(get_char(_, _), instantiation_error).
raises(get_char(text_in, ab), type_error(in_character, ab)).
raises(peek_char(text_in, 1), type_error(in_character, 1)).
raises(get_code(text_in, p), type_error(integer, p)).
raises(get_code(text_in, -2), representation_error(in_character_code)).
raises(get_char(text_out, _), permission_error(input, stream, text_out)).
raises(peek_code(bytes_in, _), permission_error(input, binary_stream, bytes_in)).
raises(get_char(spent, _), permission_error(input, past_end_of_stream, spent)).
raises(read(spent, _), permission_error(input, past_end_of_stream, spent)).
raises(read(bytes_in, _), permission_error(input, binary_stream, bytes_in)).
raises(get_byte(bytes_in, 256), type_error(in_byte, 256)).
raises(peek_byte(text_in, _), permission_error(input, text_stream, text_in)).
raises(put_char(text_out, _), instantiation_error).
raises(put_char(text_out, 1), type_error(character, 1)).
raises(put_char(text_out, ty), type_error(character, ty)).
raises(put_code(text_out, a), type_error(integer, a)).
raises(put_code(text_out, -1), representation_error(character_code)).
raises(nl(text_in), permission_error(output, stream, text_in)).
raises(nl(bytes_out), permission_error(output, binary_stream, bytes_out)).
raises(write(bytes_out, a), permission_error(output, binary_stream, bytes_out)).
raises(put_byte(bytes_out, _), instantiation_error).
raises(put_byte(bytes_out, -1), type_error(byte, -1)).
raises(put_byte(text_out, 1), permission_error(output, text_stream, text_out)).

end_of(Alias, State) :-
    stream_property(Stream, alias(Alias)),
    stream_property(Stream, end_of_stream(State)).

:- begin_tests(iso_streams).

test(errors, [forall(raises(Goal, Expected)), Error == Expected]) :-
    with_streams(catch(Goal, error(Error, _), true)).
test(peeking_does_not_pass_the_end, States == [at, past]) :-
    with_streams(( peek_char(text_in, end_of_file), end_of(text_in, Peeked),
                   read(text_in, end_of_file), end_of(text_in, Read),
                   get_code(text_in, -1)
                 )),
    States = [Peeked, Read].
test(standard_output, Found == [append, reset, false, text]) :-
    stream_property(Out, alias(user_output)),
    stream_property(Out, mode(Mode)), stream_property(Out, eof_action(Action)),
    stream_property(Out, reposition(Moves)), stream_property(Out, type(Type)),
    Found = [Mode, Action, Moves, Type].

:- end_tests(iso_streams).
