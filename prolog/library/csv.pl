% Comma-separated values (RFC 4180).
%
% A record is a term row(Field, ...). Empty lines are skipped. The options are:
%
%   - separator(Code): an ASCII character; a comma by default, or a tab for a `.tsv` file.
%   - functor(Name): `row` by default.
%   - arity(N), match_arity(Bool): all rows have the same length, unless match_arity(false).
%   - convert(Bool): a field that reads as a number becomes one, unless convert(false).
%   - case(Case): `preserve`, `up` or `down`.
%   - strip(true): removes blanks around each field.
%   - ignore_quotes(true): takes double quotes as ordinary characters.
%   - skip_header(Prefix): skips the first lines that start with Prefix.

:- module(csv,
          [ csv//1, csv//2, csv_read_file/2, csv_read_file/3, csv_read_stream/3,
            csv_read_file_row/3, csv_read_row/3, csv_options/2,
            csv_write_file/2, csv_write_file/3, csv_write_stream/3
          ]).

%!  csv(?Rows)// is det.
%
%   csv//2 with the default options.
%
%       ?- phrase(csv(Rows), `ada,36\n"Bo, Jr.",4.5\n`).
%       Rows = [row(ada, 36), row('Bo, Jr.', 4.5)].

csv(Rows) --> csv(Rows, []).

%!  csv(?Rows, +Options)// is det.
%
%   Writes Rows if they are ground. Otherwise reads all the text as Rows.

csv(Rows, Options, Codes, Tail) :-
    ground(Rows),
    !,
    with_output_to(codes(Codes, Tail),
                   ( current_output(Out), csv_write_stream(Out, Rows, Options) )).
csv(Rows, Options, Codes, []) :-
    all_codes(Codes),
    setup_call_cleanup(open_codes(Codes, In), csv_read_stream(In, Rows, Options), close(In)).

% A lazy list is read to its end.
all_codes(Codes) :-
    '$skip_list'(_, Codes, Tail),
    (   attvar(Tail) -> ( Tail = [_|More] -> all_codes(More) ; Tail = [] )
    ;   true
    ).

open_codes(Codes, In) :-
    string_codes(Text, Codes),
    open_string(Text, In).

%!  csv_read_file(+File, -Rows) is det.
%
%   csv_read_file/3 with the default options.

csv_read_file(File, Rows) :-
    csv_read_file(File, Rows, []).

%!  csv_read_file(+File, -Rows, +Options) is det.
%
%   Rows are the records of File. The option encoding/1 goes to open/4.
%
%   @error domain_error(row_arity(Expected), Found) for a row of another length.

csv_read_file(File, Rows, Options) :-
    with_file(File, read, Options, In, All, csv_read_stream(In, Rows, All)).

with_file(File, Mode, Options, Stream, All, Goal) :-
    must_be(list, Options),
    (   file_name_extension(_, tsv, File) -> append(Options, [separator(0'\t)], All)
    ;   All = Options
    ),
    option(encoding(Encoding), Options, utf8),
    setup_call_cleanup(open(File, Mode, Stream, [encoding(Encoding)]), Goal, close(Stream)).

%!  csv_read_stream(+Stream, -Rows, +Options) is det.
%
%   Rows are the records left in Stream.

csv_read_stream(In, Rows, Options) :-
    csv_options(Compiled, Options),
    skip_header(In, Options),
    read_rows(In, Compiled, Read),
    Rows = Read.

read_rows(In, Options, Rows) :-
    read_row(In, Options, _, Row),
    (   Row == end_of_file -> Rows = []
    ;   Rows = [Row|More],
        read_rows(In, Options, More)
    ).

skip_header(In, Options) :-
    (   option(skip_header(Lead), Options),
        text_to_string(Lead, Prefix),
        string_length(Prefix, Length),
        Length > 0,
        peek_string(In, Length, Prefix)
    ->  skip(In, 0'\n),
        skip_header(In, Options)
    ;   true
    ).

%!  csv_read_file_row(+File, -Row, +Options) is nondet.
%
%   Row is each record of File in turn. The option line(N) gives the line it starts on.

csv_read_file_row(File, Row, Options) :-
    with_file(File, read, Options, In, All, each_row(In, All, Row)).

each_row(In, Options, Row) :-
    csv_options(Compiled, Options),
    skip_header(In, Options),
    repeat,
    read_row(In, Compiled, Line, Next),
    (   Next == end_of_file -> !, fail
    ;   option(line(Line), Options, Line),
        Row = Next
    ).

%!  csv_options(-Compiled, +Options) is det.
%
%   Compiled is Options in the form that csv_read_row/3 takes.

csv_options(csv_options(Separator, Quotes, field(Strip, Convert, Case), Name, Arity), Options) :-
    option(separator(Separator), Options, 0',),
    (   option(ignore_quotes(true), Options) -> Quotes = false ; Quotes = true ),
    option(strip(Strip), Options, false),
    option(convert(Convert), Options, true),
    option(case(Case), Options, preserve),
    must_be(oneof([preserve, up, down]), Case),
    option(functor(Name), Options, row),
    (   option(match_arity(false), Options) -> Arity = any ; option(arity(Arity), Options, _) ).

%!  csv_read_row(+Stream, -Row, +Compiled) is det.
%
%   Row is the next record of Stream, or `end_of_file`. Compiled is from csv_options/2.

csv_read_row(In, Row, Compiled) :-
    read_row(In, Compiled, _, Next),
    Row = Next.

read_row(In, csv_options(Separator, Quotes, Field, Name, Arity), Line, Row) :-
    '$csv_read_record'(In, Separator, Quotes, Line, Texts),
    (   Texts == end_of_file -> Row = end_of_file
    ;   values(Texts, Field, Values),
        Row =.. [Name|Values],
        functor(Row, _, Found),
        (   ( Arity == any ; Arity = Found ) -> true ; uneven_row(In, Line, Arity, Found) )
    ).

uneven_row(In, Line, Expected, Found) :-
    (   stream_property(In, file_name(File))
    ->  format(atom(Place), '~w:~d', [File, Line])
    ;   format(atom(Place), 'line ~d', [Line])
    ),
    format(atom(Why),
           '~w: the rows differ in length; see the options separator and match_arity',
           [Place]),
    throw(error(domain_error(row_arity(Expected), Found), context(_, Why))).

values([], _, []).
values([Raw|Texts], Field, [Value|Values]) :-
    Field = field(Strip, Convert, Case),
    (   Strip == true -> split_string(Raw, "", " \t", [Text]) ; Text = Raw ),
    (   Convert == true, atom_number(Text, Number) -> Value = Number ; cased(Case, Text, Value) ),
    values(Texts, Field, Values).

cased(preserve, Text, Atom) :- atom_string(Atom, Text).
cased(up, Text, Atom) :- upcase_atom(Text, Atom).
cased(down, Text, Atom) :- downcase_atom(Text, Atom).

%!  csv_write_file(+File, +Rows) is det.
%
%   csv_write_file/3 with the default options.

csv_write_file(File, Rows) :-
    csv_write_file(File, Rows, []).

%!  csv_write_file(+File, +Rows, +Options) is det.
%
%   Writes Rows to File. The option encoding/1 goes to open/4.

csv_write_file(File, Rows, Options) :-
    must_be(list, Rows),
    with_file(File, write, Options, Out, All, csv_write_stream(Out, Rows, All)).

%!  csv_write_stream(+Stream, +Rows, +Options) is det.
%
%   Writes Rows, each ended by CRLF, with quotes around the fields that need them.

csv_write_stream(Out, Rows, Options) :-
    must_be(list, Rows),
    option(separator(Separator), Options, 0',),
    forall(member(Row, Rows),
           ( Row =.. [_|Fields], '$csv_write_record'(Out, Separator, Fields) )).
