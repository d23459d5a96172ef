% Reading and writing JSON, as dicts or as the classic terms json([Key=Value, ...]).
%
% A program may add clauses to two hooks. json:json_write_hook(+Term, +Stream, +State, +Options)
% writes a term itself, and json:json_dict_pairs(+Dict, -Pairs) chooses the order of keys.

:- module(json,
          [ json_read_dict/2, json_read_dict/3, json_write_dict/2, json_write_dict/3,
            atom_json_dict/3,
            json_read/2, json_read/3, json_write/2, json_write/3, atom_json_term/3,
            is_json_term/1, is_json_term/2
          ]).

:- multifile json_write_hook/4, json_dict_pairs/2.
:- dynamic json_write_hook/4, json_dict_pairs/2.

%!  json_read_dict(+Stream, -Value) is det.
%!  json_read_dict(+Stream, -Value, +Options) is det.
%
%   Reads the next JSON value, and nothing after it. An object is a dict, an array a list, text a
%   string, and true, false and null are atoms. The options are null(Term), true(Term),
%   false(Term), value_string_as(atom), tag(Key) to take the tag from a member, default_tag(Atom),
%   and end_of_file(Term) for the value when none is left.
%
%   @error syntax_error(json(Cause)) and duplicate_key(Key), with the line and the column.

json_read_dict(Stream, Value) :-
    '$json_read'(Stream, Value, dict, []).

json_read_dict(Stream, Value, Options) :-
    '$json_read'(Stream, Value, dict, Options).

%!  json_read(+Stream, -Value) is det.
%!  json_read(+Stream, -Value, +Options) is det.
%
%   As json_read_dict/3, but an object is json([Key=Value, ...]), text is an atom, and the
%   constants are @(true), @(false) and @(null). The option string(Type) may ask for string or codes.

json_read(Stream, Value) :-
    '$json_read'(Stream, Value, term, []).

json_read(Stream, Value, Options) :-
    '$json_read'(Stream, Value, term, Options).

%!  json_write_dict(+Stream, +Value) is det.
%!  json_write_dict(+Stream, +Value, +Options) is det.
%
%   Writes what json_read_dict/3 gives. Other atoms are written as text, and so is the Term of
%   #(Term). What is wider than width(Columns), 72 by default, gets a line for each member, with
%   the options indent(First), step(2) and tab(8); width(0) writes one line. With tag(Key), the
%   tag is the member Key. With serialize_unknown(true), any other term is written as text.
%   null(Term), true(Term) and false(Term) name the constants.
%
%   @error type_error(json_term, Term) for any other term, an infinity or NaN.

json_write_dict(Stream, Value) :-
    write_as(dict, Stream, Value, []).

json_write_dict(Stream, Value, Options) :-
    write_as(dict, Stream, Value, Options).

%!  json_write(+Stream, +Value) is det.
%!  json_write(+Stream, +Value, +Options) is det.
%
%   As json_write_dict/3, but the constants are @(true), @(false) and @(null). Both take dicts and
%   json(Pairs), where a pair is Key=Value, Key-Value or Key(Value).

json_write(Stream, Value) :-
    write_as(term, Stream, Value, []).

json_write(Stream, Value, Options) :-
    write_as(term, Stream, Value, Options).

write_as(Form, Stream, Value, Options) :-
    (   ( clause(json_write_hook(_, _, _, _), _) ; clause(json_dict_pairs(_, _), _) )
    ->  must_be(acyclic, Value),
        listed(Options, List),
        hooked(Form-List, Value, Hooked),
        '$json_write'(Stream, Hooked, Form, ['$hooked'(true)|List])
    ;   '$json_write'(Stream, Value, Form, Options)
    ).

listed(Options, List) :-
    (   is_dict(Options)
    ->  dict_options(Options, List)
    ;   List = Options
    ).

% The term with the hooks' results in place.
hooked(State, Term, Hooked) :-
    State = _-Options,
    (   var(Term)
    ->  Hooked = Term
    ;   is_dict(Term, Tag)
    ->  ( json_dict_pairs(Term, Pairs) -> true ; dict_pairs(Term, _, Pairs) ),
        ( atom(Tag), option(tag(Key), Options), Key \== '' -> All = [Key-Tag|Pairs] ; All = Pairs ),
        hooked(State, json(All), Hooked)
    ;   Term = json(Pairs),
        is_list(Pairs)
    ->  maplist(hooked_pair(State), Pairs, Members),
        Hooked = json(Members)
    ;   is_list(Term)
    ->  maplist(hooked(State), Term, Hooked)
    ;   with_output_to(string(Text), ( current_output(Out), json_write_hook(Term, Out, State, Options) ))
    ->  Hooked = '$json_text'(Text)
    ;   subsumes_term('$json_text'(_), Term)
    ->  type_error(json_term, Term)
    ;   Hooked = Term
    ).

hooked_pair(State, Pair, Member) :-
    (   nonvar(Pair),
        ( Pair = (Key = Value) ; Pair = Key-Value ; Pair =.. [Key, Value] )
    ->  Member = (Key = Hooked),
        hooked(State, Value, Hooked)
    ;   Member = Pair
    ).

%!  atom_json_dict(?Text, ?Value, +Options) is det.
%
%   Reads the first value of Text as json_read_dict/3 does, and ignores what follows it. If Text
%   is unbound, writes it as json_write_dict/3 does; as(Type) makes it atom, string, codes or chars.
%
%       ?- atom_json_dict('{"ids": [1, 2]}', Dict, [default_tag(row)]).
%       Dict = row{ids:[1, 2]}.

atom_json_dict(Text, Value, Options) :-
    convert(dict, Text, Value, Options).

%!  atom_json_term(?Text, ?Value, +Options) is det.
%
%   As atom_json_dict/3, for json_read/3 and json_write/3.

atom_json_term(Text, Value, Options) :-
    convert(term, Text, Value, Options).

convert(Form, Text, Value, Options) :-
    listed(Options, List),
    (   nonvar(Text)
    ->  setup_call_cleanup(open_string(Text, In),
                           '$json_read'(In, Value, Form, List),
                           close(In))
    ;   option(as(Type), List, atom),
        must_be(atom, Type),
        (   memberchk(Type, [atom, string, codes, chars])
        ->  Sink =.. [Type, Text],
            with_output_to(Sink, write_as(Form, current_output, Value, List))
        ;   type_error(oneof([atom, string, codes]), Type)
        )
    ).

%!  is_json_term(@Term) is semidet.
%!  is_json_term(@Term, +Options) is semidet.
%
%   Term has the form that json_read/3 gives with these options.

is_json_term(Term) :-
    is_json_term(Term, []).

is_json_term(Term, Options) :-
    option(null(Null), Options, @(null)),
    option(true(True), Options, @(true)),
    option(false(False), Options, @(false)),
    acyclic_term(Term),
    is_value([Null, True, False], Term).

is_value(_, Term), atomic(Term) => true.
is_value(Constants, Term), member(Constant, Constants), Constant == Term => true.
is_value(Constants, json(Pairs)) => is_list(Pairs), maplist(is_member(Constants), Pairs).
is_value(Constants, List) => is_list(List), maplist(is_value(Constants), List).

is_member(Constants, Key = Value) => atom(Key), is_value(Constants, Value).
is_member(_, _) => fail.
