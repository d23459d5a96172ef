% Comma-separated values.

saved(Bytes, File) :-
    tmp_file_stream(binary, File, Out), maplist(put_byte(Out), Bytes), close(Out).

bytes_of(File, Bytes) :-
    read_file_to_codes(File, Bytes, [type(binary)]).

:- begin_tests(csv).

:- use_module(library(csv)).

reads(`a, b ,"c""d",1,"4",-5,1.5e3,.5\r\n`, [], [row(a, ' b ', 'c"d', 1, 4, -5, 1500.0, '.5')]).
reads(`"a\nb",c"d\n,`, [], [row('a\nb', 'c"d'), row('', '')]).
reads(` a , 1 \n`, [strip(true), functor(r)], [r(a, 1)]).
reads(`Ab;007`, [separator(0';), convert(false), case(up)], [row('AB', '007')]).
reads(`"a",b\nc`, [ignore_quotes(true), match_arity(false)], [row('"a"', b), row(c)]).
reads(`# notes\na\n`, [skip_header('#')], [row(a)]).
reads(``, [], []).
reads(` a , " b, " ,\t"c"\t\n`, [strip(true)], [row(a, ' b, ', c)]).
reads(`a\t\t b\n`, [strip(true), separator(9)], [row(a, '', b)]).
reads(`a§b`, [separator(0'§)], [row(a, b)]).
reads(`a\rb\r`, [], [row(a), row(b)]).
reads(`# x\r# y\r\n\na\n`, [skip_header(#)], [row(a)]).
reads(`\na\n\n""\nb\n\n`, [], [row(''), row(a), row(''), row(''), row(b), row('')]).
reads(`a\n\nb\n`, [match_arity(false)], [row(a), row(''), row(b)]).
reads(`\na,b\n\r\n \nc,d\n\n`, [strip(true)], [row(a, b), row(c, d)]).
reads(` \na,b\n\t \nc,d\n`, [], [row(a, b), row(c, d)]).
reads(` \na\n`, [], [row(' '), row(a)]).
reads(`title\n\na,b\n`, [match_arity(false)], [row(title), row(a, b)]).
reads(`\n\n`, [], []).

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

bad_quotes(`a,b\n1,"the "blue" goat"\n`, stray_quote, ':2: text follows').
bad_quotes(`a,b\n1,"open\n2,"x"\n`, stray_quote, ':2: a quoted field runs on to line 3').
bad_quotes(`a,b\n\n1,"open\n2,x\n`, end_of_file_in_quoted, ':3: ').

test(bad_quotes, [forall(bad_quotes(Bytes, Expected, Words)), Kind == Expected]) :-
    saved(Bytes, File),
    catch(csv_read_file(File, _), error(syntax_error(Kind), context(_, Why)), true),
    once(sub_atom(Why, _, _, _, Words)).
test(reading_goes_on_after_a_stray_quote, Row-Rest == row(c, d)-"notes") :-
    open_string("\"a\"b,x\r\nc,d\r\nnotes", In),
    csv_options(Options, []),
    catch(csv_read_row(In, _, Options), error(syntax_error(_), _), true),
    csv_read_row(In, Row, Options),
    read_line_to_string(In, Rest).

one_by_one(`\na\n\nb\n\n`, [1-row(''), 2-row(a), 3-row(''), 4-row(b), 5-row('')]).
one_by_one(`title\n\na,b\n\nc\n\n`, [1-row(title), 3-row(a, b), 5-row(c)]).

test(one_by_one, [forall(one_by_one(Bytes, Expected)), Rows == Expected]) :-
    saved(Bytes, File),
    findall(Line-Row, csv_read_file_row(File, Row, [line(Line)]), Rows).
test(a_run_of_empty_cells_is_looked_over_once,
     [condition(current_prolog_flag('$gc_stress', false)), Count == 50001]) :-
    tmp_file_stream(text, File, Out), format(Out, "~50000na~n", []), close(Out),
    call_with_time_limit(20, aggregate_all(count, csv_read_file_row(File, _, []), Count)).
test(tsv_in_any_case, Bytes-Rows == `a\t1\r\n`-[row(a, 1)]) :-
    tmp_file_stream(File, Out, [extension('TSV')]), close(Out),
    csv_write_file(File, [row(a, 1)]), bytes_of(File, Bytes), csv_read_file(File, Rows).
test(options_go_to_open, Bytes == [0xEF, 0xBB, 0xBF|`"a\nb"\r\n`]) :-
    tmp_file(csv, File),
    csv_write_file(File, [row('a\nb')], [bom(true), newline(dos)]), bytes_of(File, Bytes).
test(a_wrong_option_leaves_the_file, Bytes == `a`) :-
    saved(`a`, File),
    catch(csv_write_file(File, [], [separator(;)]), error(type_error(_, ;), _), true),
    bytes_of(File, Bytes).
test(a_wrong_separator_leaves_the_file, [forall(member(Code, `"\n`)), Bytes == `a`]) :-
    saved(`a`, File),
    catch(csv_write_file(File, [row(b)], [separator(Code)]), error(domain_error(_, Code), _), true),
    bytes_of(File, Bytes).
test(only_unicode_has_a_mark, Bytes == `a\r\n`) :-
    saved([], File),
    csv_write_file(File, [row(a)], [encoding(gb18030), bom(true)]), bytes_of(File, Bytes).
test(blanks_that_need_quotes, error(domain_error(unquoted_csv_field, ' a'))) :-
    phrase(csv([row(' a')], [ignore_quotes(true), strip(true)]), _).
test(writing_without_quotes, Codes == `5",b\r\n`) :-
    phrase(csv([row('5"', b)], [ignore_quotes(true)]), Codes).
test(a_field_that_needs_quotes, error(domain_error(unquoted_csv_field, 'a,b'))) :-
    phrase(csv([row('a,b')], [ignore_quotes(true)]), _).

:- end_tests(csv).

:- begin_tests(csv_round_trip).

cell(Cell) :-
    random_between(0, 5, Length),
    (   Length == 5 -> random_member(Cell, [0, -17, 2.5, 1.0e100, 123456789012345678901234567890])
    ;   length(Pieces, Length),
        maplist(piece, Pieces),
        atomic_list_concat(Pieces, Cell)
    ).

piece(Piece) :-
    random_member(Piece, [a, é, '😀', '"', ',', ;, '\t', ' ', '\n', '\r', '\r\n', #, '\uFEFF']).

row(Width, Row) :-
    length(Cells, Width), maplist(cell, Cells), Row =.. [row|Cells].

option_set(Options) :-
    maplist(random_member, Options,
            [ [separator(0',), separator(0';), separator(9), separator(32), separator(0'é)],
              [strip(false), strip(true)],
              [skip_header(''), skip_header(#)],
              [match_arity(true), match_arity(false)],
              [newline(detect), newline(dos), newline(posix)],
              [encoding(utf8), encoding(utf16le), encoding(gb18030)]
            ]).

test(any_table, [forall(between(1, 300, Seed)), Back-Each == Rows-Rows]) :-
    set_random(seed(Seed)),
    random_between(1, 3, Width), random_between(0, 4, Height),
    length(Rows, Height), maplist(row(Width), Rows),
    length(Options, 6), option_set(Options),
    tmp_file(csv, File),
    csv_write_file(File, Rows, Options),
    csv_read_file(File, Back, Options),
    findall(Row, csv_read_file_row(File, Row, Options), Each),
    delete_file(File).

:- end_tests(csv_round_trip).
