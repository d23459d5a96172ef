% Lists whose elements are computed when they are first looked at, and kept over backtracking.

:- module(lazy_lists,
          [ lazy_list/2, lazy_list/3, lazy_findall/3, lazy_findall/4, lazy_list_materialize/1,
            lazy_list_length/2, lazy_list_iterator/4, lazy_get_codes/4, lazy_read_terms/4,
            lazy_read_lines/4, lazy_message_queue/4, lazy_engine_next/4
          ]).

:- meta_predicate
    lazy_list(2, -), lazy_list(3, +, -), lazy_findall(?, 0, -), lazy_findall(+, ?, 0, -),
    lazy_list_iterator(:, ?, 0, 0).

%!  lazy_list(:Next, -List) is det.
%
%   call(Next, Slice, Tail) gives the next elements of List as a difference list, and ends it by
%   binding Tail to [].

lazy_list(Next, List) :-
    put_attr(Lazy, lazy_lists, lazy(slices(Next), _)),
    List = Lazy.

%!  lazy_list(:Next, +State, -List) is det.
%
%   call(Next, State, NextState, Element) gives each element. List ends where that fails.
%
%       ?- lazy_list([N,M,N]>>succ(N, M), 1, [A,B|_]).
%       A = 1,
%       B = 2.

lazy_list(Next, State, List) :-
    put_attr(Lazy, lazy_lists, lazy(states(Next, State), _)),
    List = Lazy.

attr_unify_hook(Cell, Value) :-
    slice(Cell, Slice),
    Value = Slice.

attribute_goals(List) -->
    { get_attr(List, lazy_lists, lazy(Source, _)) },
    source_goal(Source, List).

source_goal(slices(Next), List) --> [lazy_lists:lazy_list(Next, List)].
source_goal(states(Next, State), List) --> [lazy_lists:lazy_list(Next, State, List)].

slice(Cell, Slice) :-
    Cell = lazy(Source, Known),
    (   nonvar(Known)
    ->  Known = known(Slice)
    ;   once(read_slice(Source, Read)),
        nb_setarg(2, Cell, known(Read)),
        arg(2, Cell, known(Slice))
    ).

read_slice(slices(Next), Slice) :-
    call(Next, Slice, Tail),
    (   var(Tail) -> lazy_list(Next, Tail) ; true ).
read_slice(states(Next, State), Slice) :-
    (   call(Next, State, NextState, Element)
    ->  Slice = [Element|Tail],
        lazy_list(Next, NextState, Tail)
    ;   Slice = []
    ).

%!  lazy_findall(?Template, :Goal, -List) is det.
%!  lazy_findall(+Count, ?Template, :Goal, -List) is det.
%
%   As findall/3, but an engine finds the answers as List is read, Count at a time.

lazy_findall(Template, Goal, List) :-
    lazy_findall(1, Template, Goal, List).

lazy_findall(Count, Template, Goal, List) :-
    must_be(positive_integer, Count),
    engine_create(Template, Goal, Engine),
    lazy_list(lazy_engine_next(Engine, Count), List).

%!  lazy_list_materialize(?List) is det.
%!  lazy_list_length(?List, -Length) is det.
%
%   Reads all of List, which becomes an ordinary list.

lazy_list_materialize(List) :-
    '$skip_list'(_, List, Tail),
    (   get_attr(Tail, lazy_lists, Cell)
    ->  slice(Cell, Slice),
        del_attr(Tail, lazy_lists),
        Tail = Slice,
        lazy_list_materialize(Slice)
    ;   Tail == []
    ->  true
    ;   type_error(list, Tail)
    ).

lazy_list_length(List, Length) :-
    lazy_list_materialize(List),
    length(List, Length).

% Up to Count results of Get, which fails at the end.
take(Count, Get, Slice, Tail) :-
    (   Count =< 0
    ->  Slice = Tail
    ;   call(Get, Element)
    ->  Slice = [Element|More],
        Left is Count - 1,
        take(Left, Get, More, Tail)
    ;   Slice = [],
        Tail = []
    ).

%!  lazy_list_iterator(:Head, ?Element, :Get, :IsEnd) is det.
%
%   A directive that defines Head with three more arguments, Count, Slice and Tail, for lazy_list/2.
%   Get binds each Element, and the list ends when IsEnd then holds.

lazy_list_iterator(Module:Head, Element, Get, IsEnd) :-
    Head =.. Parts,
    append(Parts, [Count, Slice, Tail], Longer),
    Iterator =.. Longer,
    Body = lazy_lists:take(Count, step(Head, Element, Get, IsEnd), Slice, Tail),
    compile_aux_clauses([Module:(Iterator :- Body)]).

step(Head, Element, Get, IsEnd, Next) :-
    term_variables(Head, Shared),
    copy_term(Shared-Element-Get-IsEnd, Shared-Next-ThisGet-ThisEnd),
    once(ThisGet),
    \+ ThisEnd.

%!  lazy_engine_next(+Engine, +Count, -Slice, -Tail) is det.
%!  lazy_get_codes(+Stream, +Count, -Slice, -Tail) is det.
%
%   For lazy_list/2: the answers of an engine or the codes of a stream, Count at a time.

lazy_engine_next(Engine, Count, Slice, Tail) :-
    take(Count, engine_next(Engine), Slice, Tail).

lazy_get_codes(Stream, Count, Slice, Tail) :-
    take(Count, next_code(Stream), Slice, Tail).

next_code(Stream, Code) :-
    get_code(Stream, Code),
    Code >= 0.

%!  lazy_read_terms(+Stream, +Options, -Slice, -Tail) is det.
%!  lazy_read_lines(+Stream, +Options, -Slice, -Tail) is det.
%
%   For lazy_list/2: the terms or the lines of a stream, chunk(Count) at a time, by default 10. The
%   other options are those of read_term/3, or as(Type) with string, atom, codes or chars.

lazy_read_terms(Stream, Options, Slice, Tail) :-
    select_option(chunk(Count), Options, Others, 10),
    take(Count, next_term(Stream, Others), Slice, Tail).

next_term(Stream, Options, Term) :-
    read_term(Stream, Term, Options),
    Term \== end_of_file.

lazy_read_lines(Stream, Options, Slice, Tail) :-
    option(chunk(Count), Options, 10),
    option(as(Type), Options, string),
    must_be(oneof([string, atom, codes, chars]), Type),
    take(Count, next_line(Stream, Type), Slice, Tail).

next_line(Stream, Type, Line) :-
    read_line_to_string(Stream, String),
    String \== end_of_file,
    line_as(Type, String, Line).

line_as(string, String, String).
line_as(atom, String, Atom) :- atom_string(Atom, String).
line_as(codes, String, Codes) :- string_codes(String, Codes).
line_as(chars, String, Chars) :- string_chars(String, Chars).

%!  lazy_message_queue(+Queue, +Options, -Slice, -Tail) is det.
%
%   For lazy_list/2: the messages of a queue, chunk(Count) at a time, by default 1. The list ends
%   at a timeout of thread_get_message/3, which gets the other options.

lazy_message_queue(Queue, Options, Slice, Tail) :-
    select_option(chunk(Count), Options, Others, 1),
    take(Count, next_message(Queue, Others), Slice, Tail).

next_message(Queue, Options, Message) :-
    thread_get_message(Queue, Message, Options).
