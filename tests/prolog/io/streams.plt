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

:- begin_tests(csv).

:- use_module(library(csv)).

reads(`a, b ,"c""d",1,"4",-5,1.5e3,.5\r\n`, [], [row(a, ' b ', 'c"d', 1, 4, -5, 1500.0, '.5')]).
reads(`"a\nb",c"d\n,`, [], [row('a\nb', 'c"d'), row('', '')]).
reads(` a , 1 \n`, [strip(true), functor(r)], [r(a, 1)]).
reads(`Ab;007`, [separator(0';), convert(false), case(up)], [row('AB', '007')]).
reads(`"a",b\nc`, [ignore_quotes(true), match_arity(false)], [row('"a"', b), row(c)]).
reads(`# notes\na\n`, [skip_header('#')], [row(a)]).
reads(``, [], []).

test(reading, [forall(reads(Codes, Options, Expected)), Rows == Expected]) :-
    phrase(csv(Rows, Options), Codes).
test(writing, Codes == `a,b c,"d,e","f""g",1.5,,"l\nm"\r\n1\r\n`) :-
    phrase(csv([row(a, 'b c', 'd,e', 'f"g', 1.5, '', 'l\nm'), r(1)]), Codes).
test(uneven, error(domain_error(row_arity(2), 1))) :-
    phrase(csv(_), `a,b\nc\n`).
test(open_quote, error(syntax_error(end_of_file_in_quoted))) :-
    phrase(csv(_), `a,"b\nc,d\n`).
test(as_a_spreadsheet_saves_it, all(Line-Row == [1-row(é, 1), 2-row(b, 2)])) :-
    saved([0xEF, 0xBB, 0xBF, 0xC3, 0xA9|`,1\r\nb,2\r\n\r\n`], File),
    csv_read_file_row(File, Row, [line(Line)]).
test(long_fields_come_back, Back == Rows) :-
    format(atom(Long), "~*c", [9000, 0'é]),
    Rows = [row(x, Long), row('"', Long)],
    tmp_file(streams, File),
    csv_write_file(File, Rows), csv_read_file(File, Back).
test(from_a_lazy_list, Rows == [row(a, 1), row(b, 2)]) :-
    saved(`a,1\nb,2\n`, File), phrase_from_file(csv(Rows), File).

:- end_tests(csv).
