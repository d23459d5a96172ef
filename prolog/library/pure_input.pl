% Grammars on files and streams.
%
% The text is a lazy list of codes: a block is read when the grammar first looks at it. A grammar
% that leaves no choice points parses a file of any size in constant memory.

:- module(pure_input,
          [ phrase_from_file/2, phrase_from_file/3, phrase_from_stream/2, stream_to_lazy_list/2,
            syntax_error//1, lazy_list_location//1, lazy_list_character_count//1
          ]).

:- meta_predicate
    phrase_from_file(//, +),
    phrase_from_file(//, +, +),
    phrase_from_stream(//, +).

%!  phrase_from_file(:Grammar, +File) is nondet.
%
%   Grammar describes the codes of File.

phrase_from_file(Grammar, File) :-
    phrase_from_file(Grammar, File, []).

%!  phrase_from_file(:Grammar, +File, +Options) is nondet.
%
%   Like phrase_from_file/2, with Options for open/4.

phrase_from_file(Grammar, File, Options) :-
    setup_call_cleanup(open(File, read, In, Options), phrase_from_stream(Grammar, In), close(In)).

%!  phrase_from_stream(:Grammar, +Stream) is nondet.
%
%   Grammar describes the rest of Stream, which need not be repositionable.

phrase_from_stream(Grammar, Stream) :-
    (   nb_current('$lazy_source', Outer) -> true ; Outer = none ),
    parse(Grammar, Stream),
    b_setval('$lazy_source', Outer).

% A last call, so that nothing keeps the start of the list alive.
parse(Grammar, Stream) :-
    stream_to_lazy_list(Stream, Codes),
    phrase(Grammar, Codes).

%!  stream_to_lazy_list(+Stream, -Codes) is det.
%
%   Codes is the rest of Stream, read as it is needed.

stream_to_lazy_list(Stream, Codes) :-
    must_be(nonvar, Stream),
    stream_property(Stream, position(Start)),
    b_setval('$lazy_source', Stream-Start),
    put_attr(Lazy, pure_input, lazy(Stream, false)),
    Codes = Lazy.

attr_unify_hook(Cell, Codes) :-
    '$lazy_block'(Cell, Codes).

attribute_goals(_) --> [].

%!  lazy_list_character_count(-Count)// is det.
%
%   Count characters of the stream come before this point. It is end_of_file-Left
%   in a list that was not read from a stream.

lazy_list_character_count(Count, Here, Here) :-
    already_read(Here, 0, Left),
    (   source(Stream, _)
    ->  character_count(Stream, Read),
        Count is Read - Left
    ;   Count = end_of_file-Left
    ).

source(Stream, Start) :-
    nb_current('$lazy_source', Stream-Start),
    is_stream(Stream).

% Counts to the end of what has been read, through blocks that backtracking has let go of.
already_read(List, Count0, Count) :-
    '$skip_list'(Length, List, Tail),
    Count1 is Count0 + Length,
    (   get_attr(Tail, pure_input, lazy(_, Block)),
        Block \== false
    ->  already_read(Block, Count1, Count)
    ;   Count = Count1
    ).

%!  lazy_list_location(-Location)// is det.
%
%   Location is this point, as file(Name, Line, Column, Characters), or as
%   stream(Stream, Line, Column, Characters). Lines count from 1 and columns from 0;
%   both are unbound in a stream that cannot be read again.

lazy_list_location(Location) -->
    lazy_list_character_count(Count),
    { location(Count, Location) }.

location(Count, Location) :-
    source(Stream, Start),
    !,
    (   stream_property(Stream, reposition(true))
    ->  line_and_column(Stream, Start, Count, Line, Column)
    ;   true
    ),
    (   stream_property(Stream, file_name(File))
    ->  Location = file(File, Line, Column, Count)
    ;   Location = stream(Stream, Line, Column, Count)
    ).
location(Count, Count).

line_and_column(Stream, Start, Count, Line, Column) :-
    stream_property(Stream, position(Reached)),
    stream_position_data(char_count, Start, Before),
    Distance is max(0, Count - Before),
    set_stream_position(Stream, Start),
    setup_call_cleanup(open_null_stream(Null), copy_stream_data(Stream, Null, Distance), close(Null)),
    line_count(Stream, Line),
    line_position(Stream, Column),
    set_stream_position(Stream, Reached).

%!  syntax_error(+Error)// is det.
%
%   Throws error(syntax_error(Error), Location), with the location of this point.

syntax_error(Error) -->
    lazy_list_location(Location),
    { throw(error(syntax_error(Error), Location)) }.
