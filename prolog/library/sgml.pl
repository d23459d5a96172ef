% Reading XML and HTML documents as terms.

:- module(sgml,
          [ load_xml/3, load_html/3, load_structure/3, load_xml_file/2, load_html_file/2,
            xml_quote_cdata/2, xml_quote_cdata/3, xml_quote_attribute/2, xml_quote_attribute/3,
            xml_name/1, xml_name/2, xml_is_dom/1, xsd_number_string/2
          ]).
:- '$feature'(scripting).

%!  load_xml(+Source, -Nodes, +Options) is det.
%!  load_html(+Source, -Nodes, +Options) is det.
%!  load_structure(+Source, -Nodes, +Options) is det.
%!  load_xml_file(+File, -Nodes) is det.
%!  load_html_file(+File, -Nodes) is det.
%
%   Reads a file, a stream, stream(Stream) or string(Text). A node is text, pi(Text) or
%   element(Name, Attributes, Nodes), and an attribute is Name=Value. A mistake in XML gives a
%   warning with its place, and reading goes on. No external entity or DTD is read.
%
%     - dialect(Dialect): xml, xhtml, html, or xmlns for names of the form URI:Name.
%     - space(Mode): preserve, sgml, default or remove. XML has preserve, and HTML sgml.
%     - cdata(string), attribute_value(string): strings, in the place of atoms.
%     - max_errors(Count): the mistake that is raised as an error; 50 by default, and -1 for none.
%     - syntax_errors(quiet), xml_no_ns(quiet): no warnings, or none for an unknown prefix.
%     - encoding(Encoding): overrules the one that a file declares.
%     - entity(Name, Text), defaults(false), ignore_doctype(true), keep_prefix(true), file(Name),
%       line(First) and max_memory(Bytes).
%
%       ?- load_xml(string("<pen size='2'>hay &amp; oats</pen>"), Nodes, []).
%       Nodes = [element(pen, [size='2'], ['hay & oats'])].

load_xml(Source, Nodes, Options) :- load_as(xml, Source, Nodes, Options).
load_html(Source, Nodes, Options) :- load_as(html5, Source, Nodes, Options).
load_xml_file(File, Nodes) :- load_xml(File, Nodes, []).
load_html_file(File, Nodes) :- load_html(File, Nodes, []).

load_as(Dialect, Source, Nodes, Options) :-
    must_be(list, Options),
    append(Options, [dialect(Dialect)], All),
    load_structure(Source, Nodes, All).

load_structure(Source, Nodes, Options) :-
    must_be(list, Options),
    forall(( member(Option, Options), subsumes_term(call(_, _), Option) ),
           throw(error(domain_error(sgml_option, Option),
                       context(load_structure/3, 'caprolog does not support this option')))),
    must_be(nonvar, Source),
    source_text(Source, Options, Name, Text),
    option(max_memory(Room), Options, 0),
    (   Room > 0, string_length(Text, Length), Length > Room -> resource_error(max_memory) ; true ),
    option(max_errors(Limit), Options, 50),
    must_be(integer, Limit),
    (   Limit < 0 -> Most = 50 ; Most is max(1, Limit) ),
    partition(subsumes_term(entity(_, _)), Options, Entities, Others),
    '$parse_markup'(Text, [most_problems(Most), entities(Entities)|Others], Found, Problems),
    option(file(File), Options, Name),
    option(line(First), Options, 1),
    maplist(problem_error(File, First), Problems, Errors),
    (   Limit >= 0, length(Errors, Most)
    ->  once(append(Earlier, [Fatal], Errors)),
        warn(Earlier, Options),
        throw(Fatal)
    ;   warn(Errors, Options),
        Nodes = Found
    ).

source_text(string(Given), _, Name, Text) => Name = string, text_to_string(Given, Text).
source_text(stream(In), Options, Name, Text) =>
    (   option(encoding(Encoding), Options) -> set_stream(In, encoding(Encoding))
    ;   stream_property(In, type(binary))
    ->  set_stream(In, type(text)),
        set_stream(In, encoding(utf8)),
        '$use_declared_encoding'(In)
    ;   stream_property(In, file_name(_)), stream_property(In, encoding(utf8))
    ->  '$use_declared_encoding'(In)
    ;   true
    ),
    (   stream_property(In, file_name(File)) -> Name = File ; Name = stream ),
    read_string(In, _, Text).
source_text(In, Options, Name, Text), is_stream(In) => source_text(stream(In), Options, Name, Text).
source_text(file(File), Options, Name, Text) => source_text(File, Options, Name, Text).
source_text(Spec, Options, Name, Text) =>
    (   compound(Spec), Spec \= pipe(_) -> absolute_file_name(Spec, File, [access(read)]) ; File = Spec ),
    setup_call_cleanup(open(File, read, In, [encoding(utf8)]),
                       source_text(stream(In), Options, Name, Text),
                       close(In)).

problem_error(File, First, problem(Line, Column, Words), Error) :-
    Place is First + Line - 1,
    Error = error(syntax_error(Words), file(File, Place, Column, _)).

warn(Errors, Options) :-
    option(syntax_errors(Mode), Options, print),
    must_be(oneof([quiet, print, style]), Mode),
    (   Mode == quiet -> true ; maplist(print_message(warning), Errors) ).

%!  xml_quote_cdata(+Text, -Quoted) is det.
%!  xml_quote_cdata(+Text, -Quoted, +Encoding) is det.
%!  xml_quote_attribute(+Text, -Quoted) is det.
%!  xml_quote_attribute(+Text, -Quoted, +Encoding) is det.
%
%   Quoted is Text with references for <, > and &, in an attribute also for ", and for what Encoding
%   lacks. The default is ascii.

xml_quote_cdata(Text, Quoted) :- xml_quote_cdata(Text, Quoted, ascii).
xml_quote_cdata(Text, Quoted, Encoding) :- quote(Text, '<>&', Encoding, Quoted).
xml_quote_attribute(Text, Quoted) :- xml_quote_attribute(Text, Quoted, ascii).
xml_quote_attribute(Text, Quoted, Encoding) :- quote(Text, '<>&"', Encoding, Quoted).

quote(Text, Specials, Given, Quoted) :-
    (   Given == unicode -> Encoding = utf8 ; Encoding = Given ),
    '$escape_markup'(Text, Specials, Encoding, String),
    (   atom_string(Text, Same), Same == String -> Made = Text ; atom_string(Made, String) ),
    Quoted = Made.

%!  xml_name(+Text) is semidet.
%!  xml_name(+Text, +Encoding) is semidet.
%
%   Text can name an element or an attribute in that encoding. The default is ascii.

xml_name(Text) :-
    xml_name(Text, ascii).

xml_name(Text, Encoding) :-
    quote(Text, '', Encoding, Text),
    atom_chars(Text, [First|Others]),
    once(( char_type(First, csymf) ; First == (:) )),
    forall(member(Char, Others), ( char_type(Char, csym) ; memberchk(Char, [:, -, '.', '\xB7\']) )).

%!  xml_is_dom(@Term) is semidet.
%
%   Term is an element or a list of nodes, as load_xml/3 gives them.

xml_is_dom(Term) :-
    ground(Term),
    acyclic_term(Term),
    (   is_list(Term) -> maplist(is_node, Term) ; Term = element(_, _, _), is_node(Term) ).

is_node(element(Name, Attributes, Nodes)) =>
    is_name(Name),
    maplist(is_attribute, Attributes),
    maplist(is_node, Nodes).
is_node(pi(Text)) => atomic(Text).
is_node(Text) => atomic(Text).

is_attribute(Name=Value) :-
    is_name(Name),
    (   atomic(Value) -> true ; maplist(atomic, Value) ).

is_name(_:Local) => atom(Local).
is_name(Name) => atom(Name).

%!  xsd_number_string(?Number, ?String) is det.
%
%   String is Number as XML Schema writes it, such as "+.5", "1.0E10" or "-INF".
%
%   @error syntax_error(xsd_number) if String is no number.

xsd_number_string(Number, String) :-
    nonvar(String),
    !,
    text_to_string(String, Text),
    string_codes(Text, Codes),
    (   phrase(xsd_number(Found), Codes) -> Number = Found ; throw(error(syntax_error(xsd_number), _)) ).
xsd_number_string(Number, String) :-
    must_be(number, Number),
    (   integer(Number) -> number_string(Number, String)
    ;   Number =:= inf -> String = "INF"
    ;   Number =:= -inf -> String = "-INF"
    ;   Number =\= Number -> String = "NaN"
    ;   between(1, 17, Digits),
        format(string(Text), '~*e', [Digits, Number]),
        number_string(Read, Text),
        Read =:= float(Number)
    ->  split_string(Text, "e", "", [Mantissa, Signed]),
        number_string(Exponent, Signed),
        atomics_to_string([Mantissa, "E", Exponent], String)
    ).

xsd_number(Number) --> `NaN`, !, { Number is nan }.
xsd_number(Number) --> sign(Sign), unsigned(Size), { Sign == `-` -> Number is -Size ; Number = Size }.

unsigned(Number) --> `INF`, !, { Number is inf }.
unsigned(Number) -->
    digits(Whole),
    (   `.` -> digits(Fraction) ; { Fraction = none } ),
    { Whole \== [] -> true ; Fraction = [_|_] },
    (   ( `e` ; `E` ) -> sign(Sign), digits([D|Ds]), { append(Sign, [D|Ds], Exponent) } ; { Exponent = none } ),
    {   Fraction-Exponent == none-none
    ->  number_codes(Number, Whole)
    ;   maplist([Part, Codes]>>( Part = [_|_] -> Codes = Part ; Codes = `0` ), [Whole, Fraction, Exponent], Parts),
        format(string(Text), '~s.~se~s', Parts),
        number_string(Number, Text)
    }.

sign(Sign) --> ( `-` -> { Sign = `-` } ; `+` -> { Sign = [] } ; { Sign = [] } ).

digits(Digits) -->
    (   [Code], { between(0'0, 0'9, Code) } -> { Digits = [Code|More] }, digits(More) ; { Digits = [] } ).
