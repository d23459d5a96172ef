% Taking URIs apart, joining, resolving and encoding them, as RFC 3986 describes.

:- module(uri,
          [ uri_components/2, uri_data/3, uri_data/4, uri_authority_components/2,
            uri_authority_data/3, uri_query_components/2, uri_encoded/3, uri_is_global/1,
            uri_resolve/3, uri_normalized/2, uri_normalized/3, iri_normalized/2, iri_normalized/3,
            uri_normalized_iri/2, uri_normalized_iri/3, uri_iri/2, uri_file_name/2, uri_edit/3
          ]).

%!  uri_components(?Uri, ?Components) is det.
%
%   Components is uri_components(Scheme, Authority, Path, Search, Fragment), with a variable for
%   each part that is absent. Nothing is decoded.
%
%       ?- uri_components('https://example.org/pens?goat=3#top', Components).
%       Components = uri_components(https, 'example.org', '/pens', 'goat=3', top).

uri_components(Uri, Components) :-
    nonvar(Uri),
    !,
    text_atom(Uri, Whole),
    cut_off(Whole, #, Located, Fragment),
    cut_off(Located, ?, Named, Search),
    (   split_at(Named, :, Scheme, Hierarchy), Scheme \== '', \+ sub_atom(Scheme, _, _, _, /)
    ->  true
    ;   Hierarchy = Named
    ),
    (   atom_concat(//, Rest, Hierarchy)
    ->  cut_off(Rest, /, Authority, Below),
        (   var(Below) -> Path = '' ; atom_concat(/, Below, Path) )
    ;   Path = Hierarchy
    ),
    Components = uri_components(Scheme, Authority, Path, Search, Fragment).
uri_components(Uri, Components) :-
    must_be(nonvar, Components),
    (   Components = uri_components(Scheme, Authority, Path, Search, Fragment)
    ->  joined([''-Scheme-(:), (//)-Authority-'', ''-Path-'', (?)-Search-'', # - Fragment-''], Uri)
    ;   type_error(uri_components, Components)
    ).

text_atom(Text, Atom) :-
    (   atom(Text), Text \== [] -> Atom = Text
    ;   number(Text) -> atom_number(Atom, Text)
    ;   text_to_string(Text, String), atom_string(Atom, String)
    ).

% At the first Separator.
split_at(Atom, Separator, Before, After) :-
    once(sub_atom(Atom, Start, _, Left, Separator)),
    sub_atom(Atom, 0, Start, _, Before),
    sub_atom(Atom, _, Left, 0, After).

split_at_last(Atom, Separator, Before, After) :-
    atomic_list_concat(Parts, Separator, Atom),
    once(append([First|Others], [After], Parts)),
    atomic_list_concat([First|Others], Separator, Before).

cut_off(Atom, Separator, Before, After) :-
    (   split_at(Atom, Separator, Before, After) -> true ; Before = Atom ).

% Each is Before-Part-After, and counts if Part is bound.
joined(Parts, Atom) :-
    bound_parts(Parts, Texts),
    atomic_list_concat(Texts, Atom).

bound_parts([], []).
bound_parts([Before-Part-After|Parts], Texts) :-
    (   var(Part) -> Texts = More ; text_atom(Part, Own), Texts = [Before, Own, After|More] ),
    bound_parts(Parts, More).

%!  uri_data(?Field, ?Components, ?Value) is nondet.
%!  uri_data(+Field, +Components, +Value, -Changed) is semidet.
%
%   Reads or replaces the scheme, authority, path, search or fragment.

uri_data(Field, Components, Value) :-
    uri_field(Field, Components, Value, _, _).

uri_data(Field, Components, Value, Changed) :-
    uri_field(Field, Components, _, Value, Changed).

uri_field(scheme, uri_components(S, A, P, Q, F), S, New, uri_components(New, A, P, Q, F)).
uri_field(authority, uri_components(S, A, P, Q, F), A, New, uri_components(S, New, P, Q, F)).
uri_field(path, uri_components(S, A, P, Q, F), P, New, uri_components(S, A, New, Q, F)).
uri_field(search, uri_components(S, A, P, Q, F), Q, New, uri_components(S, A, P, New, F)).
uri_field(fragment, uri_components(S, A, P, Q, F), F, New, uri_components(S, A, P, Q, New)).

%!  uri_authority_components(?Authority, ?Components) is det.
%
%   Components is uri_authority(User, Password, Host, Port). An IPv6 host has no brackets.

uri_authority_components(Authority, Components) :-
    nonvar(Authority),
    !,
    text_atom(Authority, Whole),
    (   split_at_last(Whole, @, Login, Address) -> cut_off(Login, :, User, Password) ; Address = Whole ),
    (   atom_concat('[', Inside, Address),
        split_at(Inside, ']', Host, After),
        ( After == '' ; atom_concat(:, Digits, After) )
    ->  true
    ;   cut_off(Address, :, Host, Digits)
    ),
    (   ( var(Digits) ; Digits == '' ) -> true
    ;   split_string(Digits, "", "0123456789", [""]) -> atom_number(Digits, Port)
    ;   Port = Digits
    ),
    Components = uri_authority(User, Password, Host, Port).
uri_authority_components(Authority, Components) :-
    must_be(nonvar, Components),
    Components = uri_authority(User, Password, Host, Port),
    (   nonvar(User) -> joined([''-User-'', (:)-Password-''], Login) ; true ),
    (   nonvar(Host), sub_atom(Host, _, _, _, :) -> Address = '['-Host-']' ; Address = ''-Host-'' ),
    joined([''-Login-(@), Address, (:)-Port-''], Authority).

%!  uri_authority_data(?Field, ?Components, ?Value) is nondet.
%
%   Reads the user, password, host or port.

uri_authority_data(Field, Components, Value) :-
    authority_field(Field, Components, Value, _, _).

authority_field(user, uri_authority(U, W, H, P), U, New, uri_authority(New, W, H, P)).
authority_field(password, uri_authority(U, W, H, P), W, New, uri_authority(U, New, H, P)).
authority_field(host, uri_authority(U, W, H, P), H, New, uri_authority(U, W, New, P)).
authority_field(port, uri_authority(U, W, H, P), P, New, uri_authority(U, W, H, New)).

%!  uri_query_components(?Query, ?Pairs) is det.
%
%   Pairs has a decoded Name=Value for each part of Query. To make a query, Name-Value and
%   Name(Value) will do too.
%
%       ?- uri_query_components(Query, [food='hay & oats', count(2)]).
%       Query = 'food=hay%20%26%20oats&count=2'.
%
%   @error syntax_error(illegal_uri_query) if a part has no `=`.

uri_query_components(Query, Pairs) :-
    nonvar(Query),
    !,
    text_atom(Query, Whole),
    split_string(Whole, "&;", "", Parts),
    exclude(==(""), Parts, Fields),
    maplist(field_pair, Fields, Found),
    Pairs = Found.
uri_query_components(Query, Pairs) :-
    must_be(list, Pairs),
    maplist(pair_field, Pairs, Fields),
    atomic_list_concat(Fields, &, Query).

field_pair(Field, Name=Value) :-
    (   split_at(Field, =, Key, Encoded)
    ->  uri_encoded(query_value, Name, Key),
        uri_encoded(query_value, Value, Encoded)
    ;   throw(error(syntax_error(illegal_uri_query), context(uri_query_components/2, Field)))
    ).

pair_field(Pair, Field) :-
    name_value(Pair, Name=Value),
    must_be(nonvar, Name),
    must_be(nonvar, Value),
    uri_encoded(query_value, Name, Key),
    uri_encoded(query_value, Value, Encoded),
    atomic_list_concat([Key, =, Encoded], Field).

name_value(Name=Value, Pair) => Pair = (Name=Value).
name_value(Name-Value, Pair) => Pair = (Name=Value).
name_value(Term, Pair), compound(Term), Term =.. [Name, Value] => Pair = (Name=Value).
name_value(Term, _) => must_be(nonvar, Term), type_error(name_value, Term).

%!  uri_encoded(+Component, ?Value, ?Encoded) is det.
%
%   Encoded is Value as it may stand in a `query_value`, `fragment`, `path` or `segment`. Escapes
%   that are not UTF-8 are decoded as Latin-1, and a stray % stays.

uri_encoded(Component, Value, Encoded) :-
    must_be(atom, Component),
    (   plain_signs(Component, Signs) -> true ; domain_error(uri_component, Component) ),
    (   nonvar(Value)
    ->  text_codes(Value, Codes),
        encode_all(Codes, Signs, Result, []),
        atom_codes(Made, Result),
        Encoded = Made
    ;   text_codes(Encoded, Codes),
        (   Component == query_value -> maplist(plus_as_space, Codes, Spaced) ; Spaced = Codes ),
        units(Spaced, Units),
        maplist(arg(1), Units, Result),
        atom_codes(Value, Result)
    ).

text_codes(Text, Codes) :-
    (   number(Text) -> number_codes(Text, Codes) ; text_to_string(Text, String), string_codes(String, Codes) ).

plus_as_space(Code, Meant) :-
    (   Code == 0'+ -> Meant = 32 ; Meant = Code ).

plain_signs(query_value, `-._~!$'()*,@/?`).
plain_signs(fragment, `-._~!$&'()*+,;=:@/?`).
plain_signs(path, `-._~!$&'()*+,;=@/`).
plain_signs(segment, `-._~!$&'()*+,;=@`).

is_plain(Form, Signs, Code) :-
    (   Code > 127 -> Form == iri
    ;   is_alphanumeric(Code) -> true
    ;   memberchk(Code, Signs)
    ).

is_alphanumeric(Code) :-
    (   Code >= 0'a -> Code =< 0'z
    ;   Code >= 0'A -> Code =< 0'Z
    ;   Code >= 0'0, Code =< 0'9
    ).

encode_all([], _) --> [].
encode_all([Code|Codes], Signs) --> encode(uri, Signs, Code), encode_all(Codes, Signs).

encode(Form, Signs, Code) -->
    (   { is_plain(Form, Signs, Code) }
    ->  [Code]
    ;   { Code < 128 }
    ->  escape(Code)
    ;   { string_bytes([Code], Bytes, utf8) },
        foldl(escape, Bytes)
    ).

escape(Byte, [0'%, High, Low|Rest], Rest) :-
    hex_digit(Byte >> 4, High),
    hex_digit(Byte /\ 15, Low).

hex_digit(Value, Code) :-
    (   Value < 10 -> Code is 0'0 + Value ; Code is 0'A + Value - 10 ).

% Each character as plain(Code), escaped(Code), or byte(Code) for an escape that is not UTF-8.
units([], []).
units([First|Codes], [Unit|Units]) :-
    (   First == 0'%, escaped_byte(Lead, [First|Codes], After)
    ->  (   Lead < 128
        ->  Unit = escaped(Lead),
            Rest = After
        ;   Following is max(0, 6 - msb(\ Lead /\ 255 \/ 1)),
            length(Bytes, Following),
            foldl(escaped_byte, Bytes, After, Rest),
            string_bytes(String, [Lead|Bytes], utf8),
            string_code(1, String, Code)
        ->  Unit = escaped(Code)
        ;   Unit = byte(Lead),
            Rest = After
        )
    ;   Unit = plain(First),
        Rest = Codes
    ),
    units(Rest, Units).

escaped_byte(Byte, [0'%, First, Second|Rest], Rest) :-
    code_type(First, xdigit(High)),
    code_type(Second, xdigit(Low)),
    Byte is High << 4 + Low.

%!  uri_is_global(+Uri) is semidet.
%
%   Uri has a scheme of more than one letter.

uri_is_global(Uri) :-
    must_be(nonvar, Uri),
    text_atom(Uri, Whole),
    split_at(Whole, :, Scheme, _),
    atom_codes(Scheme, [First, Second|Others]),
    code_type(First, csymf),
    maplist(is_plain(uri, `+-.`), [First, Second|Others]).

%!  uri_resolve(+Reference, +Base, -Uri) is det.
%
%   Uri is what Reference means in the document at Base.
%
%       ?- uri_resolve('../hay?bales=2', 'http://farm/pens/north/', Uri).
%       Uri = 'http://farm/pens/hay?bales=2'.

uri_resolve(Reference, Base, Uri) :-
    maplist(must_be(nonvar), [Reference, Base]),
    uri_components(Reference, uri_components(Scheme, Authority, Path, Search, Fragment)),
    uri_components(Base, uri_components(BaseScheme, BaseAuthority, BasePath, BaseSearch, _)),
    (   ( nonvar(Scheme) ; nonvar(Authority) )
    ->  without_dots(Path, Target)
    ;   Authority = BaseAuthority,
        (   Path == ''
        ->  Target = BasePath,
            ignore(Search = BaseSearch)
        ;   merged(Authority, BasePath, Path, Merged),
            without_dots(Merged, Target)
        )
    ),
    ignore(Scheme = BaseScheme),
    uri_components(Made, uri_components(Scheme, Authority, Target, Search, Fragment)),
    Uri = Made.

merged(Authority, Base, Path, Merged) :-
    (   sub_atom(Path, 0, _, _, /) -> Merged = Path
    ;   split_at_last(Base, /, Folder, _) -> atomic_list_concat([Folder, Path], /, Merged)
    ;   nonvar(Authority) -> atom_concat(/, Path, Merged)
    ;   Merged = Path
    ).

without_dots(Path, Clean) :-
    atomic_list_concat(All, /, Path),
    (   All = ['', Next|Others] -> Root = [''], Segments = [Next|Others] ; Root = [], Segments = All ),
    foldl(follow_segment, Segments, [], Kept),
    (   last(Segments, Last), memberchk(Last, ['.', '..']) -> Backwards = [''|Kept] ; Backwards = Kept ),
    reverse(Backwards, Forwards),
    append(Root, Forwards, Parts),
    atomic_list_concat(Parts, /, Clean).

follow_segment('.', Before, After) => After = Before.
follow_segment('..', Before, After) => ( Before = [_|After] -> true ; After = [] ).
follow_segment(Segment, Before, After) => After = [Segment|Before].

%!  uri_normalized(+Uri, -Normal) is det.
%!  uri_normalized(+Reference, +Base, -Normal) is det.
%!  uri_normalized_iri(+Uri, -Normal) is det.
%!  uri_normalized_iri(+Reference, +Base, -Normal) is det.
%!  iri_normalized(+Iri, -Normal) is det.
%!  iri_normalized(+Reference, +Base, -Normal) is det.
%
%   Normal has its scheme and host in lower case, and no `.` or `..` in its path. uri_normalized/2
%   also escapes what must be, and undoes needless escapes. uri_normalized_iri/2 does so with
%   characters beyond ASCII written out. With a Base, the reference is first resolved.

uri_normalized(Uri, Normal) :- normalized(uri, Uri, Normal).
uri_normalized_iri(Uri, Normal) :- normalized(iri, Uri, Normal).
iri_normalized(Iri, Normal) :- normalized(verbatim, Iri, Normal).

uri_normalized(Reference, Base, Normal) :- normalized(uri, Reference, Base, Normal).
uri_normalized_iri(Reference, Base, Normal) :- normalized(iri, Reference, Base, Normal).
iri_normalized(Reference, Base, Normal) :- normalized(verbatim, Reference, Base, Normal).

normalized(Form, Reference, Base, Normal) :-
    uri_resolve(Reference, Base, Uri),
    normalized(Form, Uri, Normal).

normalized(Form, Uri, Normal) :-
    text_atom(Uri, Whole),
    uri_components(Whole, uri_components(Scheme, Authority, Path, Search, Fragment)),
    (   var(Scheme) -> true ; downcase_atom(Scheme, LowScheme) ),
    (   var(Authority) -> true
    ;   ( split_at_last(Authority, @, Login, Address) -> true ; Address = Authority ),
        downcase_atom(Address, LowAddress),
        joined([''-Login-(@), ''-LowAddress-''], LowAuthority)
    ),
    maplist(recoded(Form), [Path, Search, Fragment], [Dotted, NewSearch, NewFragment]),
    without_dots(Dotted, NewPath),
    uri_components(Made, uri_components(LowScheme, LowAuthority, NewPath, NewSearch, NewFragment)),
    Normal = Made.

recoded(Form, Part, New) :-
    (   ( var(Part) ; Form == verbatim )
    ->  New = Part
    ;   atom_codes(Part, Codes),
        units(Codes, Units),
        foldl(recode(Form), Units, Result, []),
        atom_codes(New, Result)
    ).

% An escaped delimiter is data and a plain one is not, so each stays as it is.
recode(_, plain(Code), Codes, Rest), is_alphanumeric(Code) => Codes = [Code|Rest].
recode(Form, plain(Code), Codes, Rest) => plain_signs(fragment, Signs), encode(Form, Signs, Code, Codes, Rest).
recode(Form, escaped(Code), Codes, Rest) => encode(Form, `-._~`, Code, Codes, Rest).
recode(iri, byte(Code), Codes, Rest) => Codes = [Code|Rest].
recode(uri, byte(Byte), Codes, Rest) => escape(Byte, Codes, Rest).

%!  uri_iri(?Uri, ?Iri) is det.
%
%   Iri is Uri, normalised, with its characters beyond ASCII written out.

uri_iri(Uri, Iri) :-
    (   nonvar(Uri) -> uri_normalized_iri(Uri, Iri) ; uri_normalized(Iri, Uri) ).

%!  uri_file_name(?Uri, ?File) is semidet.
%
%   Uri is the `file:` URI of the local File.

uri_file_name(Uri, File) :-
    nonvar(Uri),
    !,
    uri_components(Uri, uri_components(Scheme, Host, Path, _, _)),
    Scheme == file,
    memberchk(Host, ['', localhost]),
    uri_encoded(path, Found, Path),
    File = Found.
uri_file_name(Uri, File) :-
    (   is_absolute_file_name(File) -> Absolute = File ; absolute_file_name(File, Absolute) ),
    uri_encoded(path, Absolute, Path),
    merged(localhost, '', Path, Rooted),
    atom_concat('file://', Rooted, Uri).

%!  uri_edit(+Actions, ?Old, -New) is det.
%
%   Applies an action, or a list of them: scheme/1, user/1, password/1, host/1, port/1 and
%   fragment/1 set a part, or with a variable remove it; path/1 is relative to the old path;
%   search(Pairs) adds to the query, and search(=(Pairs)) replaces it.

uri_edit(Actions, Old, New) :-
    (   var(Old) -> Before = uri_components(_, _, /, _, _) ; uri_components(Old, Before) ),
    edit(Actions, Before, After),
    uri_components(Made, After),
    New = Made.

edit(Actions, Before, After), is_list(Actions) => foldl(edit, Actions, Before, After).
edit(scheme(Scheme), Before, After) => uri_data(scheme, Before, Scheme, After).
edit(fragment(Fragment), Before, After) =>
    (   var(Fragment) -> true ; uri_encoded(fragment, Fragment, Encoded) ),
    uri_data(fragment, Before, Encoded, After).
edit(path(Path), Before, After) =>
    Before = uri_components(_, Authority, Base, _, _),
    must_be(nonvar, Path),
    uri_encoded(path, Path, Encoded),
    merged(Authority, Base, Encoded, Merged),
    without_dots(Merged, Clean),
    uri_data(path, Before, Clean, After).
edit(search(=(Pairs)), Before, After) =>
    (   Pairs == [] -> true ; uri_query_components(Query, Pairs) ),
    uri_data(search, Before, Query, After).
edit(search(Given), Before, After) =>
    must_be(list, Given),
    maplist(name_value, Given, Added),
    uri_data(search, Before, Query),
    (   var(Query) -> Old = [] ; uri_query_components(Query, Old) ),
    exclude(is_named_in(Added), Old, Kept),
    append(Kept, Added, Pairs),
    edit(search(=(Pairs)), Before, After).
edit(Action, Before, After), compound(Action), Action =.. [Field, Value], authority_field(Field, _, _, _, _) =>
    uri_data(authority, Before, Authority),
    (   var(Authority) -> true ; uri_authority_components(Authority, Old) ),
    authority_field(Field, Old, _, Value, New),
    uri_authority_components(Changed, New),
    uri_data(authority, Before, Changed, After).
edit(Action, _, _) => must_be(nonvar, Action), domain_error(uri_edit_action, Action).

is_named_in(Pairs, Name=_) :-
    memberchk(Name=_, Pairs).
