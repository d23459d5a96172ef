% Streams in the default dialect, and files as people save them.

saved(Bytes, File) :-
    tmp_file(streams, File),
    setup_call_cleanup(open(File, write, Out, [type(binary)]),
                       maplist(put_byte(Out), Bytes),
                       close(Out)).

bytes_of(File, Bytes) :-
    read_file_to_codes(File, Bytes, [type(binary)]).

lines(In, Lines) :-
    read_line_to_string(In, Line),
    (   Line == end_of_file -> Lines = [] ; Lines = [Line|More], lines(In, More) ).

:- begin_tests(text_files).

same_text([0xC3, 0xA9, 10, 0'b, 10]).
same_text([0xC3, 0xA9, 13, 10, 0'b]).
same_text([0xEF, 0xBB, 0xBF, 0xC3, 0xA9, 13, 10, 0'b, 13, 10]).
same_text([0xFF, 0xFE, 0xE9, 0, 13, 0, 10, 0, 0'b, 0]).
same_text([0xFE, 0xFF, 0, 0xE9, 0, 10, 0, 0'b]).

test(lines, [forall(same_text(Bytes)), Lines == ["é", "b"]]) :-
    saved(Bytes, File), open(File, read, In), lines(In, Lines), close(In).
test(positions_return, [forall(same_text(Bytes)), Read == [é, b, b, 2, é]]) :-
    saved(Bytes, File),
    open(File, read, In),
    stream_property(In, position(Start)),
    get_char(In, A), skip(In, 10),
    stream_property(In, position(Second)),
    get_char(In, B), set_stream_position(In, Second), get_char(In, C), line_count(In, Line),
    set_stream_position(In, Start), get_char(In, D),
    close(In),
    Read = [A, B, C, Line, D].
test(crlf_is_a_newline_unless_posix, Plain-Raw == `a\nb\rc`-`a\r\nb\rc`) :-
    saved(`a\r\nb\rc`, File),
    read_file_to_codes(File, Plain, []),
    read_file_to_codes(File, Raw, [newline(posix)]).
test(a_mark_alone_is_an_empty_file, Bom == true) :-
    saved([0xEF, 0xBB, 0xBF], File),
    open(File, read, In), at_end_of_stream(In), stream_property(In, bom(Bom)), close(In).
test(reading_goes_on_after_a_bad_byte, Lines == ["Z\uFFFDr", "z"]) :-
    saved([0'a, 10, 0'Z, 0xFC, 0'r, 10, 0'z], File),
    open(File, read, In),
    read_line_to_string(In, "a"),
    catch(read_line_to_string(In, _), error(representation_error(character), context(_, Why)), true),
    once(sub_atom(Why, _, _, _, ':2:2: byte 0xFC')),
    lines(In, Lines),
    close(In).
test(encoding_changes_midway, Text == "ü") :-
    saved([0xC3, 0xA9, 0xFC], File),
    open(File, read, In), get_char(In, é),
    set_stream(In, encoding(iso_latin_1)), read_string(In, _, Text), close(In).

written([encoding(iso_latin_1)], [0xE9, 10]).
written([bom(true)], [0xEF, 0xBB, 0xBF, 0xC3, 0xA9, 10]).
written([encoding(utf16be), newline(dos)], [0, 0xE9, 0, 13, 0, 10]).

test(writing, [forall(written(Options, Expected)), Bytes == Expected]) :-
    tmp_file(streams, File),
    open(File, write, Out, Options), writeln(Out, é), close(Out),
    bytes_of(File, Bytes).
test(unrepresentable, error(io_error(write, _))) :-
    tmp_file(streams, File),
    setup_call_cleanup(open(File, write, Out, [encoding(ascii)]), write(Out, é), close(Out)).
test(append_update_and_seek, Text == "aXcde") :-
    saved(`abc`, File),
    open(File, append, Out), write(Out, def), close(Out),
    open(File, update, Again), seek(Again, 1, bof, 1), write(Again, 'X'),
    seek(Again, -1, eof, 5), set_end_of_stream(Again), close(Again),
    read_file_to_string(File, Text, []).
test(a_full_disk_is_an_error, [condition(access_file('/dev/full', exist)), Error = io_error(write, _)]) :-
    open('/dev/full', write, Out), write(Out, lost),
    catch(close(Out), error(Error, _), true),
    nonvar(Error),
    \+ is_stream(Out).

:- end_tests(text_files).

:- begin_tests(reading).

test(counted, Read == ["ab", "ab", 5, "c def", ""]) :-
    open_string("abc def", In),
    peek_string(In, 2, A), read_string(In, 2, B), read_string(In, N, C), read_string(In, 3, D),
    Read = [A, B, N, C, D].
test(fields, Read == [44-"a b", -1-"c", -1-""]) :-
    open_string(" a b , c", In),
    findall(End-Field, ( between(1, 3, _), read_string(In, ",", " ", End, Field) ), Read).
test(lines_with_tails, Codes == `a\r\nb`) :-
    open_string("a\r\nb", In),
    read_line_to_codes(In, Codes, Rest), read_line_to_codes(In, Rest, _).
test(pending, Codes == `abc`) :-
    open_string("abc", In),
    fill_buffer(In), read_pending_codes(In, Codes, Rest), read_pending_codes(In, Rest, _).
test(layout_is_skipped, Codes == [0'a, 0'b, -1]) :-
    open_string("a \n b", In),
    findall(Code, ( between(1, 3, _), get(In, Code) ), Codes).
test(counters, Counts == [char_count-3, line_count-2, line_position-1, byte_count-3]) :-
    open_string("a\nbc", In), read_string(In, 3, _),
    stream_property(In, position(Position)),
    findall(Field-Value, stream_position_data(Field, Position, Value), Counts).
test(terms_of_a_file, Terms == [a(1), "b"|Tail]) :-
    saved(`a(1).\n"b".`, File),
    read_file_to_terms(File, Terms, [tail(Tail)]).
test(missing_file, error(existence_error(source_sink, 'no/such'))) :-
    read_file_to_string('no/such', _, []).
test(closed, error(existence_error(stream, _))) :-
    open_string("a", In), close(In), open_string("b", _), get_char(In, _).

:- end_tests(reading).

:- begin_tests(choosing_streams).

test(see_resumes_an_open_file, Chars == [a, x, b]) :-
    saved(`ab`, One), saved(`x`, Two),
    seeing(Before),
    see(One), get_char(A), see(Two), get_char(B), seen, see(One), get_char(C), seen,
    seeing(Before),
    Chars = [A, B, C].
test(tell_and_append, Text == "a  b") :-
    tmp_file(streams, File),
    tell(File), put(0'a), tab(1+1), told, append(File), put(b), told,
    read_file_to_string(File, Text, []).
test(an_alias_goes_with_its_stream) :-
    open_null_stream(Out), set_stream(Out, alias(log)),
    write(log, abc), character_count(Out, 3),
    close(log),
    \+ is_stream(log).
test(a_standard_alias_can_move, Text == "oops") :-
    stream_property(Error, alias(user_error)),
    with_output_to(string(Text),
                   ( current_output(Out), set_stream(Out, alias(user_error)), write(user_error, oops) )),
    stream_property(Error, alias(user_error)).

:- end_tests(choosing_streams).

:- begin_tests(pure_input).

:- use_module(library(dcg/basics)).

sum(Sum, Sum) --> eos, !.
sum(Sum0, Sum) --> integer(N), "\n", { Sum1 is Sum0 + N }, sum(Sum1, Sum).

numbers_file(File) :-
    tmp_file(streams, File),
    open(File, write, Out), forall(between(1, 5000, N), format(Out, "~d~n", [N])), close(Out).

test(across_blocks, Sum == 12502500) :-
    numbers_file(File), phrase_from_file(sum(0, Sum), File).
test(backtracking_across_blocks, Line-Column == 4999-2) :-
    numbers_file(File),
    once(phrase_from_file(( string(_), "absent"
                          ; string(_), "\n49", lazy_list_location(Place), "99\n", remainder(_)
                          ), File)),
    Place = file(_, Line, Column, _).
test(place_of_a_syntax_error, Place = file(_, 2, 1, 3)) :-
    saved(`a\nbc`, File),
    catch(phrase_from_file(("a\nb", syntax_error(no_c)), File), error(syntax_error(no_c), Place), true),
    nonvar(Place).
test(the_file_is_closed, fail) :-
    saved(`ab`, File),
    \+ phrase_from_file("a", File),
    stream_property(_, file_name(File)).
test(streams, Rest == `b`) :-
    open_string("ab", In), phrase_from_stream(("a", string_without([], Rest)), In).

:- end_tests(pure_input).

:- begin_tests(stream_options).

test(a_lock_keeps_the_contents_until_it_is_had, Kept-Left == `abc`-[]) :-
    saved(`abc`, File),
    open(File, read, In, [lock(read)]),
    catch(( open(File, write, _, [lock(write), wait(false)]), fail ),
          error(permission_error(lock, source_sink, File), _), true),
    catch(call_with_time_limit(0.03, ( open(File, write, _, [lock(write)]), fail )),
          time_limit_exceeded, true),
    read_stream_to_codes(In, Kept),
    close(In),
    open(File, write, Out, [lock(write), wait(false)]), close(Out),
    bytes_of(File, Left).
test(permissions, [condition(current_prolog_flag(unix, true))]) :-
    tmp_file(streams, File),
    open(File, write, Out, [create([all])]), close(Out),
    access_file(File, execute).
test(counting_afresh, Line == 1) :-
    open_string("a\nb", In), skip(In, 10), set_stream(In, record_position(true)), line_count(In, Line).
test(what_cannot_act_is_refused,
     [forall(member(Option, [timeout(1), locale(de), representation_errors(xml), close_on_exec(false)])),
      error(domain_error(stream_attribute, Option))]) :-
    open_string("", In), set_stream(In, Option).
test(a_locale_is_refused, error(domain_error(stream_option, locale(de)))) :-
    saved([], File), open(File, read, _, [locale(de)]).
test(results_of_reading_are_refused, error(domain_error(read_option, variable_names(_)))) :-
    saved(`a(X).`, File), read_file_to_terms(File, _, [variable_names(_)]).
test(a_pair, Text == "ping") :-
    tmp_file(streams, File),
    open_string("ping. ", In), open(File, write, Out), stream_pair(Both, In, Out),
    stream_pair(Both, Read, Write), Read-Write == In-Out,
    read(Both, Term), format(Both, "~w", [Term]), close(Both),
    \+ is_stream(In), \+ is_stream(Out), \+ is_stream(Both),
    read_file_to_string(File, Text, []).
test(output_to_a_stream, Text == "kept") :-
    tmp_file(streams, File),
    open(File, write, Out), with_output_to(Out, write(kept)), close(Out),
    read_file_to_string(File, Text, []).

:- end_tests(stream_options).
