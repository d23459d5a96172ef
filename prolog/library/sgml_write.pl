% Writing element/3 terms as XML or HTML.

:- module(sgml_write, [xml_write/2, xml_write/3, html_write/2, html_write/3]).
:- '$feature'(scripting).

%!  xml_write(+Nodes, +Options) is det.
%!  xml_write(+Stream, +Nodes, +Options) is det.
%!  html_write(+Nodes, +Options) is det.
%!  html_write(+Stream, +Nodes, +Options) is det.
%
%   Writes an element, or a list of nodes as load_xml/3 gives them. Text is escaped, and a namespace
%   that has no prefix is given one.
%
%     - header(false): leaves out the XML declaration and the DOCTYPE.
%     - doctype(Name), public(Id), system(Id): what the DOCTYPE says.
%     - layout(false): adds no white space. Otherwise an element that holds only elements is
%       indented, from indent(Column) on.
%     - net(false): an empty XML element has an end tag.
%     - nsmap(List): each Prefix=URI is taken as declared.
%
%       ?- with_output_to(string(Text), xml_write(element(a, [b=1], ['x<y']), [header(false)])).
%       Text = "<a b=\"1\">x&lt;y</a>".

xml_write(Nodes, Options) :- current_output(Out), xml_write(Out, Nodes, Options).
xml_write(Out, Nodes, Options) :- write_document(xml, Out, Nodes, Options).
html_write(Nodes, Options) :- current_output(Out), html_write(Out, Nodes, Options).
html_write(Out, Nodes, Options) :- write_document(html, Out, Nodes, Options).

write_document(Dialect, Out, Given, Options) :-
    must_be(acyclic, Given),
    (   is_list(Given) -> Nodes = Given ; Nodes = [Given] ),
    (   option(dtd(Dtd), Options) -> domain_error(sgml_write_option, dtd(Dtd)) ; true ),
    maplist(boolean_option(Options), [header(Header), layout(Layout), net(Net)]),
    option(indent(Indent), Options, 0),
    option(nsmap(Prefixes), Options, []),
    must_be(nonneg, Indent),
    must_be(list, Prefixes),
    once(stream_property(Out, encoding(Encoding))),
    Style = style(Out, Encoding, Dialect, Layout, Net),
    (   Header == true -> write_header(Style, Nodes, Options) ; true ),
    indent(Out, Indent),
    foldl(write_top(Style, Indent, Prefixes), Nodes, first, _).

boolean_option(Options, Option) :-
    option(Option, Options, true),
    arg(1, Option, Value),
    must_be(boolean, Value).

write_header(Style, Nodes, Options) :-
    Style = style(Out, Encoding, Dialect, _, _),
    (   Dialect == xml
    ->  encoding_label(Encoding, Label),
        format(Out, '<?xml version="1.0" encoding="~w"?>~n~n', [Label])
    ;   true
    ),
    (   option(public(Public), Options) -> Ids = ['PUBLIC', Public|System]
    ;   option(system(_), Options) -> Ids = ['SYSTEM'|System]
    ;   Ids = []
    ),
    (   option(system(Id), Options) -> System = [Id] ; System = [] ),
    (   ( option(doctype(Root), Options) ; Ids \== [], memberchk(element(Root, _, _), Nodes) )
    ->  checked_name(Root, Name),
        format(Out, '<!DOCTYPE ~w', [Name]),
        forall(Ids = [Kind|_], format(Out, ' ~w', [Kind])),
        forall(( Ids = [_|Literals], member(Literal, Literals) ), write_value(Style, ' ', Literal)),
        format(Out, '>~n~n', [])
    ;   true
    ).

encoding_label(Encoding, Label) :-
    (   memberchk(Encoding-Known,
                  [ utf8-'UTF-8', ascii-'US-ASCII', iso_latin_1-'ISO-8859-1', octet-'ISO-8859-1',
                    utf16be-'UTF-16BE', utf16le-'UTF-16LE'
                  ])
    ->  Label = Known
    ;   Label = Encoding
    ).

write_top(Style, Indent, Prefixes, Node, Before, After) :-
    (   subsumes_term(element(_, _, _), Node) -> After = element ; After = other ),
    (   Before-After == element-element, Style = style(Out, _, _, true, _) -> new_line(Out, Indent) ; true ),
    write_node(Style, Indent, Prefixes, Node).

write_node(Style, Indent, Outer, element(Name, Given, Nodes)) =>
    must_be(list, Given),
    must_be(list, Nodes),
    maplist(name_value, Given, Attributes),
    foldl(note_declaration, Attributes, Outer, Declared),
    tag(element, Name, Tag, Declared-Made, State),
    foldl(attribute_tag, Attributes, Tagged, State, Prefixes-[]),
    arg(1, Style, Out),
    format(Out, '<~w', [Tag]),
    forall(( member(Key=Value, Made) ; member(Key=Value, Tagged) ),
           ( format(Out, ' ~w', [Key]), write_value(Style, =, Value) )),
    (   Nodes == [], Style = style(_, _, xml, _, true) -> write(Out, />)
    ;   Nodes == [], arg(3, Style, html), html_write:layout(Tag, _, empty) -> write(Out, >)
    ;   write(Out, >),
        inner_style(Tag, Tagged, Style, Inner),
        write_content(Inner, Indent, Prefixes, Tag, Nodes),
        format(Out, '</~w>', [Tag])
    ).
write_node(style(Out, _, _, _, _), _, _, pi(Text)) =>
    (   sub_atom(Text, _, _, _, '?>') -> domain_error(pi, Text) ; format(Out, '<?~w?>', [Text]) ).
write_node(style(Out, Encoding, _, _, _), _, _, Text), atomic(Text) =>
    '$escape_markup'(Text, '<>&\r', Encoding, Escaped),
    write(Out, Escaped).
write_node(_, _, _, Other) => must_be(nonvar, Other), domain_error(xml_node, Other).

% Where white space counts, none is added.
inner_style(Tag, Attributes, style(Out, Encoding, Dialect, Layout, Net), style(Out, Encoding, Dialect, Inner, Net)) :-
    (   ( memberchk('xml:space'=preserve, Attributes) ; Dialect-Tag == html-pre ) -> Inner = false ; Inner = Layout ).

write_content(style(Out, _, html, _, _), _, _, Tag, Nodes), ( Tag == script ; Tag == style ) =>
    atomics_to_string(Nodes, Text),
    html_write:must_be_raw_text(Tag, Text),
    write(Out, Text).
write_content(Style, Indent, Prefixes, _, Nodes),
        Style = style(Out, _, _, true, _), exclude(is_blank, Nodes, Elements), Elements \== [],
        maplist(subsumes_term(element(_, _, _)), Elements) =>
    Deeper is Indent + 2,
    forall(member(Element, Elements), ( new_line(Out, Deeper), write_node(Style, Deeper, Prefixes, Element) )),
    new_line(Out, Indent).
write_content(Style, _, Prefixes, _, Nodes) =>
    maplist(write_node(Style, 0, Prefixes), Nodes).

is_blank(Node) :-
    atomic(Node),
    split_string(Node, "", " \t\r\n", [""]).

new_line(Out, Indent) :-
    nl(Out),
    indent(Out, Indent).

indent(Out, Indent) :-
    Tabs is Indent // 8,
    Spaces is Indent mod 8,
    format(Out, '~*c~*c', [Tabs, 0'\t, Spaces, 32]).

write_value(style(Out, Encoding, _, _, _), Before, Value) :-
    (   is_list(Value) -> atomic_list_concat(Value, ' ', Text) ; Text = Value ),
    '$escape_markup'(Text, '<>&"\t\n\r', Encoding, Escaped),
    format(Out, '~w"~w"', [Before, Escaped]).

name_value(Name=Value, Pair) => Pair = (Name=Value).
name_value(Term, Pair), compound(Term), Term =.. [Name, Value] => Pair = (Name=Value).
name_value(Term, _) => must_be(nonvar, Term), type_error(xml_attribute, Term).

% The default namespace has the prefix [].
note_declaration(Name=Uri, Outer, Prefixes) :-
    (   (   Name == xmlns -> Prefix = []
        ;   atom(Name) -> atom_concat('xmlns:', Prefix, Name)
        ;   Name = Space:Prefix, ( Space == xmlns ; Space == ns('', xmlns) )
        )
    ->  atomic_list_concat([Uri], Atom),
        exclude(subsumes_term(Prefix=_), Outer, Others),
        Prefixes = [Prefix=Atom|Others]
    ;   Prefixes = Outer
    ).

attribute_tag(Name=Value, Tag=Value) --> tag(attribute, Name, Tag).

% The state is the prefixes in scope, and the open end of the declarations that must be added.
tag(Kind, ns(_, Uri):Local, Tag, Before, After) => tag(Kind, Uri:Local, Tag, Before, After).
tag(Kind, Uri:Local, Tag, Prefixes-Made, After) =>
    (   (   memberchk(Uri, [xml, xmlns]), Prefix = Uri
        ;   member(Prefix=Uri, Prefixes), Kind-Prefix \== attribute-[]
        ;   memberchk(Uri=_, Prefixes), Prefix = Uri
        )
    ->  After = Prefixes-Made
    ;   once(( between(1, inf, Number), atom_concat(xns, Number, Prefix), \+ memberchk(Prefix=_, Prefixes) )),
        atom_concat('xmlns:', Prefix, Declaration),
        Made = [Declaration=Uri|Rest],
        After = [Prefix=Uri|Prefixes]-Rest
    ),
    (   Prefix == [] -> Name = Local ; atomic_list_concat([Prefix, Local], :, Name) ),
    checked_name(Name, Tag).
tag(_, Name, Tag, Before, After) => checked_name(Name, Tag), After = Before.

checked_name(Name, Name) :-
    html_write:must_be_name(Name).
