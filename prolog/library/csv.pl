% Comma-separated values (RFC 4180).
%
% A record is a term row(Field, ...). A blank line is a cell in a table of one column,
% and is skipped in any other. The options are:
%
%   - separator(Code): a comma by default, or a tab for a `.tsv` file.
%   - functor(Name): `row` by default.
%   - arity(N), match_arity(Bool): all rows have the same length, unless match_arity(false).
%   - convert(Bool): a field that reads as a number becomes one, unless convert(false).
%   - case(Case): `preserve`, `up` or `down`.
%   - strip(true): removes blanks around each field, but not inside its quotes.
%   - ignore_quotes(true): takes double quotes as ordinary characters.
%   - skip_header(Prefix): skips the first lines that start with Prefix, and empty ones after them.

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
%   Rows are the records of File. It also takes the options of open/4.
%
%   @error domain_error(row_arity(Expected), Found) for a row of another length.
%   @error syntax_error(_) for a quote that is not closed, or has text after it.

csv_read_file(File, Rows, Options) :-
    with_file(File, read, Options, In, All, csv_read_stream(In, Rows, All)).

with_file(File, Mode, Options, Stream, All, Goal) :-
    must_be(list, Options),
    (   file_name_extension(_, Extension, File), downcase_atom(Extension, tsv)
    ->  append(Options, [separator(0'\t)], All)
    ;   All = Options
    ),
    csv_options(_, All),                % a wrong option must not cost the file its contents
    '$open_options'(Options, HowToOpen),
    setup_call_cleanup(open(File, Mode, Stream, HowToOpen), Goal, close(Stream)).

%!  csv_read_stream(+Stream, -Rows, +Options) is det.
%
%   Rows are the records left in Stream.

csv_read_stream(In, Rows, Options) :-
    csv_options(Compiled, Options),
    skip_header(In, Options),
    (   Compiled = csv_options(Dialect, Shape, Arity, _), Arity == any
    ->  ragged_rows(In, Dialect, Shape, Read)
    ;   read_rows(In, Compiled, Read)
    ),
    Rows = Read.

read_rows(In, Options, Rows) :-
    read_row(In, Options, _, Row),
    (   Row == end_of_file -> Rows = []
    ;   Rows = [Row|More],
        read_rows(In, Options, More)
    ).

% Where rows may differ in length, only all of them tell whether there is one column.
ragged_rows(In, Dialect, Shape, Rows) :-
    records(In, Dialect, Records),
    (   memberchk([_], Records), \+ memberchk([_, _|_], Records)
    ->  Kept = Records
    ;   exclude(is_blank, Records, Kept)
    ),
    maplist(row(Shape), Kept, Rows).

is_blank(blank(_)).

records(In, Dialect, Records) :-
    '$csv_read_record'(In, Dialect, _, Texts),
    (   Texts == end_of_file -> Records = []
    ;   Records = [Texts|More],
        records(In, Dialect, More)
    ).

skip_header(In, Options) :-
    comment_lead(Options, Lead),
    (   Lead \== "", comes_next(In, Lead) -> skip_comments(In, Lead) ; true ).

skip_comments(In, Lead) :-
    (   comes_next(In, Lead)
    ->  read_string(In, "\r\n", "", End, _),
        (   End == 0'\r, peek_char(In, '\n') -> get_char(In, _) ; true ),
        skip_comments(In, Lead)
    ;   skip_empty_lines(In)
    ).

skip_empty_lines(In) :-
    peek_char(In, Next),
    (   memberchk(Next, ['\r', '\n']) -> get_char(In, _), skip_empty_lines(In) ; true ).

comment_lead(Options, Lead) :-
    option(skip_header(Text), Options, ""),
    text_to_string(Text, Lead).

comes_next(In, Text) :-
    string_length(Text, Length),
    peek_string(In, Length, Text).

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

csv_options(csv_options(Dialect, shape(Name, Convert, Case), Arity, seen(0, 0)), Options) :-
    Dialect = dialect(Separator, Plain, Strip),
    checked(separator(Separator), between(0, 0x10FFFF), Options, 0',),
    checked(ignore_quotes(Plain), boolean, Options, false),
    (   ( memberchk(Separator, [0'\r, 0'\n]) ; Separator == 0'", Plain == false )
    ->  domain_error(csv_separator, Separator)
    ;   true
    ),
    checked(strip(Strip), boolean, Options, false),
    checked(convert(Convert), boolean, Options, true),
    checked(case(Case), oneof([preserve, up, down]), Options, preserve),
    checked(functor(Name), atom, Options, row),
    checked(match_arity(Match), boolean, Options, true),
    (   Match == false -> Arity = any ; option(arity(Arity), Options, _) ).

checked(Option, Type, Options, Default) :-
    option(Option, Options, Default),
    arg(1, Option, Value),
    must_be(Type, Value).

%!  csv_read_row(+Stream, -Row, +Compiled) is det.
%
%   Row is the next record of Stream, or `end_of_file`. Compiled is from csv_options/2.

csv_read_row(In, Row, Compiled) :-
    read_row(In, Compiled, _, Next),
    Row = Next.

read_row(In, Options, Line, Row) :-
    Options = csv_options(Dialect, Shape, Arity, Seen),
    '$csv_read_record'(In, Dialect, Start, Texts),
    (   Texts == end_of_file -> Row = end_of_file
    ;   is_blank(Texts), \+ has_one_column(In, Dialect, Arity, Seen)
    ->  read_row(In, Options, Line, Row)
    ;   Line = Start,
        row(Shape, Texts, Row),
        functor(Row, _, Found),
        (   Arity == Found -> true
        ;   Arity == any -> true
        ;   Arity = Found -> ( is_blank(Texts) -> true ; note_width(Seen, In, Found) )
        ;   uneven_row(In, Line, Arity, Found)
        )
    ).

% Seen keeps the greatest width through backtracking, which takes away the binding of Arity. It
% is 0 within a run of empty cells. One field may be a title, so the next record has a say too.
has_one_column(In, Dialect, Arity, Seen) :-
    (   nonvar(Arity) -> Arity == 1
    ;   Seen = seen(In, Width), Width \== 1 -> Width == 0
    ;   '$csv_peek_width'(In, Dialect, Next),
        (   ( Next == 1 ; Next == 0, Seen = seen(In, 1) ) -> set_width(Seen, In, 0)
        ;   set_width(Seen, In, 2), fail
        )
    ).

note_width(Seen, In, Width) :-
    (   Seen = seen(In, Known), Known >= Width -> true ; set_width(Seen, In, Width) ).

set_width(Seen, In, Width) :-
    nb_setarg(1, Seen, In),
    nb_setarg(2, Seen, Width).

row(shape(Name, Convert, Case), Record, Row) :-
    (   Record = blank(Text) -> Texts = [Text] ; Texts = Record ),
    values(Texts, Convert, Case, Values),
    Row =.. [Name|Values].

uneven_row(In, Line, Expected, Found) :-
    (   stream_property(In, file_name(File))
    ->  format(atom(Place), '~w:~d', [File, Line])
    ;   format(atom(Place), 'line ~d', [Line])
    ),
    format(atom(Why),
           '~w: the rows differ in length; see the options separator and match_arity',
           [Place]),
    throw(error(domain_error(row_arity(Expected), Found), context(_, Why))).

values([], _, _, []).
values([Text|Texts], Convert, Case, [Value|Values]) :-
    (   Convert == true, atom_number(Text, Number) -> Value = Number ; cased(Case, Text, Value) ),
    values(Texts, Convert, Case, Values).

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
%   Writes Rows to File. It also takes the options of open/4.

csv_write_file(File, Rows, Options) :-
    must_be(list, Rows),
    with_file(File, write, Options, Out, All, csv_write_stream(Out, Rows, All)).

%!  csv_write_stream(+Stream, +Rows, +Options) is det.
%
%   Writes Rows, each ended by CRLF, with quotes around the fields that need them to
%   read back with the same Options.

csv_write_stream(Out, Rows, Options) :-
    must_be(list, Rows),
    csv_options(csv_options(Dialect, _, _, _), Options),
    comment_lead(Options, Lead),
    forall(member(Row, Rows),
           ( Row =.. [_|Fields], '$csv_write_record'(Out, Dialect, Lead, Fields) )).
