% Text in encodings other than UTF-8.

saved(Bytes, File) :-
    tmp_file_stream(binary, File, Out), maplist(put_byte(Out), Bytes), close(Out).

bytes_of(File, Bytes) :-
    read_file_to_codes(File, Bytes, [type(binary)]).

with_default(Encoding, Goal) :-
    setup_call_cleanup(set_prolog_flag(encoding, Encoding), Goal, set_prolog_flag(encoding, utf8)).

:- begin_tests(encodings).

spelled('windows-1252', "€“é", [0x80, 0x93, 0xE9]).
spelled(cp1252, "€", [0x80]).
spelled('ISO-8859-1', "\x80\é", [0x80, 0xE9]).
spelled(latin1, "\x80\", [0x80]).
spelled('iso-8859-15', "€", [0xA4]).
spelled('KOI8-R', "да", [0xC4, 0xC1]).
spelled(shift_jis, "a山ｱ", [0x61, 0x8E, 0x52, 0xB1]).
spelled(gb18030, "山😀", [0xC9, 0xBD, 0x94, 0x39, 0xFC, 0x36]).
spelled(utf16be, "Hi", [0, 72, 0, 105]).

test(reading, [forall(spelled(Encoding, Expected, Bytes)), Text-Count == Expected-Length]) :-
    saved(Bytes, File), length(Bytes, Length),
    open(File, read, In, [encoding(Encoding)]), read_string(In, _, Text), byte_count(In, Count), close(In).
test(writing, [forall(spelled(Encoding, Text, Expected)), Bytes == Expected]) :-
    tmp_file_stream(Encoding, File, Out), write(Out, Text), close(Out), bytes_of(File, Bytes).
test(string_bytes, [forall(spelled(Encoding, Text, Bytes)), Made-Back == Bytes-Text]) :-
    string_bytes(Text, Made, Encoding), string_bytes(Back, Bytes, Encoding).
test(unknown, [forall(member(Name, [klingon, 'iso-2022-kr'])), error(domain_error(encoding, Name))]) :-
    set_prolog_flag(encoding, Name).
test(no_look_alike_is_written, error(representation_error(encoding))) :-
    string_bytes("¥", _, shift_jis).
test(a_position_in_wide_characters, Read == [川, 川]) :-
    saved([0x8E, 0x52, 13, 10, 0x90, 0xEC], File),
    open(File, read, In, [encoding(sjis)]),
    skip(In, 10), stream_property(In, position(Second)),
    get_char(In, A), set_stream_position(In, Second), get_char(In, B), close(In),
    Read = [A, B].
test(a_mark_overrules_a_code_page, Text == "é") :-
    saved([0xEF, 0xBB, 0xBF, 0xC3, 0xA9], File),
    read_file_to_string(File, Text, [encoding(cp1252)]),
    with_default(iso_latin_1, read_file_to_string(File, Text, [])).
test(asking_for_a_mark, Text == "é") :-
    saved([0'a, 0xFF, 0xFE, 0xE9, 0], File),
    open(File, read, In, [encoding(octet)]),
    \+ set_stream(In, encoding(bom)), get_char(In, a), set_stream(In, encoding(bom)),
    read_string(In, _, Text), close(In).
test(the_flag_is_the_default, Bytes-Rows == [0x80, 13, 10]-[row(€)]) :-
    tmp_file(encodings, File),
    with_default(cp1252, ( csv_write_file(File, [row(€)]), csv_read_file(File, Rows) )),
    bytes_of(File, Bytes).
test(loading, Towns == ['Köln', 'Köln']) :-
    saved(`town('K\xF6\ln').`, One), saved(`town('K\xF6\ln').`, Two),
    load_files(by_option:One, [encoding(iso_latin_1)]),
    with_default(iso_latin_1, consult(by_flag:Two)),
    findall(Town, ( member(M, [by_option, by_flag]), M:town(Town) ), Towns).

writer(Out, Term, writeq(Out, Term)).
writer(Out, Term, print(Out, Term)).
writer(Out, Term, write_canonical(Out, Term)).
writer(Out, Term, write_term(Out, Term, [quoted(true)])).
writer(Out, Term, format(Out, Directive, [Term])) :- member(Directive, ["~q", "~p", "~k"]).
writer(Out, Term, format(Out, "~W", [Term, [quoted(true)]])).
writer(Out, Term, portray_clause(Out, Term)).

test(quoted_text_escapes_what_the_stream_lacks,
     [forall(( member(Encoding, [ascii, iso_latin_1, shift_jis]), writer(Out, Term, Goal) )),
      Back == Term]) :-
    Term = żółw('5 €', "¥ 😀", é, [→|ß]),
    tmp_file_stream(Encoding, File, Out), Goal, write(Out, ' .\n'), close(Out),
    open(File, read, In, [encoding(Encoding)]), read(In, Back), close(In).

:- end_tests(encodings).
