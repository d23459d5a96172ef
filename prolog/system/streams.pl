% The built-ins on streams that call goals or have several answers.

:- module('$streams',
          [ with_output_to/2, '$format_with_goals'/5, current_stream/3, stream_position_data/3,
            copy_stream_data/2, copy_stream_data/3, set_prolog_IO/3
          ]).

:- meta_predicate with_output_to(?, 0).

%!  with_output_to(+Sink, :Goal) is semidet.
%
%   Calls Goal once, and gives what it writes on the current output to Sink:
%   a stream, atom(A), string(S), codes(Cs), codes(Cs, Tail), chars(Cs) or chars(Cs, Tail).
%   The current output is restored however Goal ends.
%
%       ?- with_output_to(atom(A), write(1+2)).
%       A = '1+2'.

with_output_to(Stream, Goal) :-
    is_stream(Stream),
    !,
    current_output(Before),
    setup_call_cleanup(set_output(Stream), once(Goal), set_output(Before)).
with_output_to(Sink, Goal) :-
    setup_call_cleanup('$begin_capture'(Sink, Buffer),
                       capture(Goal, Buffer, Sink),
                       '$end_capture'(Buffer)).

capture(Goal, Buffer, Sink) :-
    '$unshiftable'(Goal),
    !,
    '$captured'(Buffer, Sink).

'$format_with_goals'(Output, Template, Arguments, Module, Goals) :-
    (   is_stream(Output), stream_property(Output, encoding(Encoding)) -> true ; Encoding = utf8 ),
    outputs(Goals, Module, Encoding, Texts),
    '$format'(Output, Template, Arguments, Texts).

outputs([], _, _, []).
outputs([Goal|Goals], Module, Encoding, [Text|Texts]) :-
    findall(Written, with_output_to(string(Written), encoded(Encoding, Module:Goal)), [Text]),
    outputs(Goals, Module, Encoding, Texts).

% The goal then escapes what it would on the stream itself.
encoded(Encoding, Goal) :-
    current_output(Buffer),
    set_stream(Buffer, encoding(Encoding)),
    call(Goal).

%!  current_stream(?Object, ?Mode, ?Stream) is nondet.
%
%   Stream is open in Mode, `read` or `write`. Object is its file name, its file
%   number or `[]`.

current_stream(Object, Mode, Stream) :-
    (   var(Stream) -> true ; is_stream(Stream) ),
    stream_property(Stream, mode(Opened)),
    (   Opened == read -> Mode = read ; Mode = write ),
    (   stream_property(Stream, file_name(Name)) -> Object = Name
    ;   stream_property(Stream, file_no(Number)) -> Object = Number
    ;   Object = []
    ).

%!  stream_position_data(?Field, +Position, -Value) is nondet.
%
%   Value is the `char_count`, `line_count`, `line_position` or `byte_count` of a
%   Position from stream_property/2.

stream_position_data(char_count, '$stream_position'(Chars, _, _, _), Chars).
stream_position_data(line_count, '$stream_position'(_, Line, _, _), Line).
stream_position_data(line_position, '$stream_position'(_, _, Column, _), Column).
stream_position_data(byte_count, '$stream_position'(_, _, _, Bytes), Bytes).

%!  copy_stream_data(+In, +Out) is det.
%
%   Writes the rest of In to Out.

copy_stream_data(In, Out) :-
    copy_stream_data(In, Out, 0xFFFFFFFFFFFFFF).

%!  copy_stream_data(+In, +Out, +Length) is det.
%
%   Writes the next Length characters of In to Out, or fewer at the end.

copy_stream_data(In, Out, Length) :-
    Wanted is min(Length, 16384),
    read_string(In, Wanted, Block),
    (   Block == "" -> true
    ;   write(Out, Block),
        Left is Length - Wanted,
        copy_stream_data(In, Out, Left)
    ).

%!  set_prolog_IO(+In, +Out, +Error) is det.
%
%   Gives these streams the three standard aliases, and makes the first two current.

set_prolog_IO(In, Out, Error) :-
    set_input(In),
    set_output(Out),
    set_stream(In, alias(user_input)),
    set_stream(Out, alias(user_output)),
    set_stream(Error, alias(user_error)).
