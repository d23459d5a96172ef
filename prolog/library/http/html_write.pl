% HTML from terms, with all text escaped.
%
% The grammar rules give tokens: text that is ready to write, nl(Count) to ask for that many line
% ends, and post/3 and receive/2, which are settled when the tokens are printed.

:- module(html_write,
          [ html//1, page//1, page//2, page//3, html_begin//1, html_end//1, html_quoted//1,
            html_quoted_attribute//1, html_post//2, html_receive//1, html_receive//2,
            html_root_attribute//2, print_html/1, print_html/2, html_print_length/2,
            reply_html_page/2, reply_html_page/3, reply_html_partial/1, html_set_options/1,
            html_current_option/1, (html_meta)/1, op(1150, fx, html_meta)
          ]).

:- meta_predicate
    html(:, -, +), page(:, -, +), page(:, :, -, +), page(+, :, :, -, +), html_post(+, :, -, +),
    html_receive(+, 3, -, +), reply_html_page(:, :), reply_html_page(+, :, :), reply_html_partial(:),
    html_meta(:).
:- multifile expand//1, expand_attribute_value//1, layout/3.
:- dynamic chosen/1.

%!  html(:Spec)// is det.
%
%   The tokens of Spec, which is one of these or a list of them:
%
%     - text, a number or Format-Arguments, which are escaped; &(Entity).
%     - Tag(Content), Tag(Attributes, Content) or element(Tag, Attributes, Content). An attribute is
%       Name(Value), Name=Value or Name. A value may be A+B, Format-Arguments, encode(Text),
%       Address+Parameters, or a list of words.
%     - \Rule or Module:Rule, which calls a grammar rule; \List, whose text is not escaped.
%     - whatever the hook html_write:expand//1 takes.
%
%       ?- phrase(html(b(class(sum), '1 < 2')), _Tokens), with_output_to(string(Text), print_html(_Tokens)).
%       Text = "<b class=\"sum\">1 &lt; 2</b>".

html(Qualified) -->
    { strip_module(Qualified, Module, Spec) },
    content(Module, Spec).

content(Module, Spec) -->
    (   { var(Spec) } -> { instantiation_error(Spec) }
    ;   { is_list(Spec) } -> foldl(content(Module), Spec)
    ;   expand(Spec) -> []
    ;   { atomic(Spec) } -> html_quoted(Spec)
    ;   construct(Spec, Module)
    ).

construct(\Raw, _, Tokens, Rest), is_list(Raw) => foldl(raw, Raw, Tokens, Rest).
construct(\Rule, Module, Tokens, Rest) => phrase(Module:Rule, Tokens, Rest).
construct(Module:Spec, _, Tokens, Rest), ( Spec = \_ ; is_list(Spec) ) => content(Module, Spec, Tokens, Rest).
construct(Module:Rule, _, Tokens, Rest) => phrase(Module:Rule, Tokens, Rest).
construct(Format-Arguments, _, Tokens, Rest) =>
    format(string(Text), Format, Arguments),
    html_quoted(Text, Tokens, Rest).
construct(&(Code), _, Tokens, Rest), integer(Code) => Tokens = ['&#', Code, ;|Rest].
construct(&(Name), _, Tokens, Rest) => must_be_name(Name), Tokens = [&, Name, ;|Rest].
construct(element(Tag, Attributes, Content), Module, Tokens, Rest) =>
    element(Tag, Attributes, Content, Module, Tokens, Rest).
construct(Spec, Module, Tokens, Rest), Spec =.. [Tag, Only] =>
    (   layout(Tag, _, empty)
    ->  element(Tag, Only, [], Module, Tokens, Rest)
    ;   element(Tag, [], Only, Module, Tokens, Rest)
    ).
construct(Spec, Module, Tokens, Rest), Spec =.. [Tag, Attributes, Content], Spec \= [_|_] =>
    element(Tag, Attributes, Content, Module, Tokens, Rest).
construct(Spec, _, _, _) => domain_error(html, Spec).

raw(Format-Arguments, Tokens, Rest) => format(string(Text), Format, Arguments), Tokens = [Text|Rest].
raw(nl(Count), Tokens, Rest) => Tokens = [nl(Count)|Rest].
raw(Text, Tokens, Rest) => must_be(atomic, Text), Tokens = [Text|Rest].

element(Tag, Attributes, Content, Module) -->
    start_tag(Tag, Attributes),
    (   { Tag == script ; Tag == style }
    ->  { flatten([Content], Parts) },
        raw_text(Parts, Tag, Module)
    ;   content(Module, Content)
    ),
    html_end(Tag).

% A browser reads no references in a script, so its text must be kept from ending the element.
raw_text(Parts, Tag, Module) -->
    { foldl(raw_part(Module), Parts, Tokens, []),
      include(atomic, Tokens, Texts),
      atomics_to_string(Texts, Text),
      must_be_raw_text(Tag, Text)
    },
    foldl([Token, [Token|Rest], Rest]>>true, Tokens).

raw_part(Module, Part) -->
    (   { atomic(Part) ; subsumes_term(_-_, Part) } -> raw(Part) ; content(Module, Part) ).

must_be_raw_text(Tag, Text) :-
    string_lower(Text, Lower),
    atom_concat('</', Tag, End),
    (   sub_string(Lower, _, _, _, End) -> domain_error(cdata, Text) ; true ).

must_be_name(Name) :-
    must_be(atomic, Name),
    (   split_string(Name, " \t\r\n\f\"'<>/=&", "", [Whole]), Whole \== "" -> true ; domain_error(markup_name, Name) ).

%!  html_begin(+Element)// is det.
%!  html_end(+Element)// is det.
%
%   The start tag and the end tag. The arguments of Element are its attributes.

html_begin(Element) -->
    { Element =.. [Tag|Attributes] },
    start_tag(Tag, Attributes).

html_end(Element) -->
    { functor(Element, Tag, _), must_be_name(Tag) },
    (   { Tag == head } -> html_receive(head) ; [] ),
    (   { layout(Tag, _, Close) }
    ->  (   { Close = Before-After } -> line_ends(Before), ['</', Tag, >], line_ends(After)
        ;   { Close == empty } -> []
        ;   ['</', Tag, >]
        )
    ;   ['</', Tag, >]
    ).

start_tag(Tag, Attributes) -->
    { must_be_name(Tag), ( layout(Tag, Before-After, _) -> true ; Before-After = 0-0 ) },
    line_ends(Before),
    [<, Tag],
    (   { is_list(Attributes) } -> foldl(attribute, Attributes) ; attribute(Attributes) ),
    (   { Tag == html } -> html_receive(xmlns) ; [] ),
    (   { html_current_option(dialect(xhtml)), layout(Tag, _, empty) } -> [/>] ; [>] ),
    line_ends(After).

line_ends(Count) --> ( { Count > 0 } -> [nl(Count)] ; [] ).

attribute(Space:Local=Value, Tokens, Rest) =>
    atomic_list_concat([Space, Local], :, Name),
    attribute(Name=Value, Tokens, Rest).
attribute(Name=Value, Tokens, Rest) =>
    must_be_name(Name),
    Tokens = [' ', Name, '="'|Inside],
    value(Value, Inside, ['"'|Rest]).
attribute(Term, Tokens, Rest), compound(Term) =>
    (   Term =.. [Name, Value] -> attribute(Name=Value, Tokens, Rest) ; domain_error(html_attribute, Term) ).
attribute(Name, Tokens, Rest) => must_be_name(Name), Tokens = [' ', Name|Rest].

value(Value, _, _), var(Value) => instantiation_error(Value).
value([], Tokens, Rest) => Tokens = Rest.
value(Text, Tokens, Rest), atomic(Text) => html_quoted_attribute(Text, Tokens, Rest).
value(Value, Tokens, Rest), expand_attribute_value(Value, Made, End) => Tokens = Made, Rest = End.
value([Word], Tokens, Rest) => value(Word, Tokens, Rest).
value([Word|Words], Tokens, Rest) => value(Word, Tokens, [' '|Later]), value(Words, Later, Rest).
value(Address+Parameters, Tokens, Rest), Parameters = [_|_] =>
    uri_query_components(Query, Parameters),
    value(Address + (?) + Query, Tokens, Rest).
value(First+Second, Tokens, Rest) => value(First, Tokens, Later), value(Second, Later, Rest).
value(Format-Arguments, Tokens, Rest) => format(string(Text), Format, Arguments), value(Text, Tokens, Rest).
value(encode(Text), Tokens, Rest) => uri_encoded(query_value, Text, Encoded), value(Encoded, Tokens, Rest).
value(Value, _, _) => domain_error(html_attribute_value, Value).

% layout(Tag, Before-After, Close): the line ends around each tag, or `empty` if there is no end tag.
layout(Tag, Open, Close) :-
    layout_group(Tags, Open, Close),
    (   atom(Tag) -> memberchk(Tag, Tags) ; member(Tag, Tags) ).

layout_group([address, blockquote, center, dl, form, frameset, ol, table], 2-1, 1-2).
layout_group([applet, body, caption, head, html, iframe, map, script, select, style, ul], 1-1, 1-1).
layout_group([div, li, option, title, tr], 1-0, 0-1).
layout_group([h1, h2, h3, h4], 2-0, 0-2).
layout_group([p], 2-1, 0-0).
layout_group([dt], 1-0, 0-0).
layout_group([pre], 2-1, 0-2).
layout_group([textarea], 1-1, 0-1).
layout_group([br], 0-1, empty).
layout_group([col, img, wbr], 0-0, empty).
layout_group([area, input, param, source, track], 1-0, empty).
layout_group([base, embed, hr, link, meta], 1-1, empty).

%!  html_quoted(+Text)// is det.
%!  html_quoted_attribute(+Text)// is det.
%
%   Text with references for <, > and &, and in an attribute also for ".

html_quoted(Text) --> quoted(Text, '<>&').
html_quoted_attribute(Text) --> quoted(Text, '<>&"').

quoted(Text, Specials) -->
    { '$escape_markup'(Text, Specials, utf8, String),
      (   atom_length(Text, Length), string_length(String, Length) -> Token = Text ; atom_string(Token, String) )
    },
    [Token].

%!  page(:Content)// is det.
%!  page(:Head, :Body)// is det.
%!  page(+Style, :Head, :Body)// is det.
%
%   A whole document. The rules head//2 and body//2, which get the Style, or head//1 and body//1
%   make those elements if the calling module or `user` has them.

page(Qualified) -->
    { strip_module(Qualified, Module, Content) },
    doctype,
    element(html, [], Content, Module).

page(Head, Body) --> page(default, Head, Body).

page(Style, Head, Body) -->
    doctype,
    html_begin(html),
    page_part(head, Style, Head),
    page_part(body, Style, Body),
    html_end(html).

doctype -->
    { html_current_option(doctype(Type)) },
    (   { Type == '' } -> [] ; ['<!DOCTYPE ', Type, >] ).

page_part(Tag, Style, Qualified) -->
    { strip_module(Qualified, Module, Content) },
    (   { member(Arguments, [[Style], []]),
          member(Home, [Module, user]),
          (   Home == Module -> Passed = Content ; Passed = \(html_write:html(Module:Content)) ),
          append([Tag|Arguments], [Passed], Parts),
          Rule =.. Parts,
          length([_|Parts], Arity),
          current_predicate(Home:Tag/Arity)
        },
        call(Home:Rule)
    ->  []
    ;   { Tag == head }
    ->  { html_current_option(content_type(Type)),
          Meta = meta(['http-equiv'='content-type', content=Type])
        },
        element(head, [], [Content, \[nl(2)], Meta, \[nl(2)]], Module)
    ;   element(body, [], Content, Module)
    ).

%!  html_post(+Channel, :Spec)// is det.
%!  html_receive(+Channel)// is det.
%!  html_receive(+Channel, :Handler)// is det.
%
%   What is posted appears where its channel is received, sorted and without repeats. The rule
%   Handler is instead given the list of each Module:Spec. The element `head` receives `head`.

html_post(Channel, Qualified) -->
    { strip_module(Qualified, Module, Spec), phrase(content(Module, Spec), Tokens) },
    [post(Channel, Module:Spec, Tokens)].

html_receive(Channel) --> [receive(Channel, none)].
html_receive(Channel, Handler) --> [receive(Channel, Handler)].

%!  html_root_attribute(+Name, +Value)// is det.
%
%   Adds an attribute to the element `html`.

html_root_attribute(Name, Value) --> html_post(xmlns, \attribute(Name=Value)).

posts(Tokens) --> foldl(token_posts, Tokens).

token_posts(Token) -->
    (   { Token = post(_, _, Inner) } -> [Token], posts(Inner) ; [] ).

deliver(_, Token, _, _), var(Token) => instantiation_error(Token).
deliver(_, post(_, _, _), Tokens, Rest) => Tokens = Rest.
deliver(Posts, receive(Channel, Handler), Tokens, Rest) =>
    partition(subsumes_term(post(Channel, _, _)), Posts, Own, Others),
    (   Handler == none
    ->  maplist(arg(3), Own, Lists),
        sort(Lists, Sorted),
        append(Sorted, Received)
    ;   maplist(arg(2), Own, Specs),
        once(call(Handler, Specs, Received, []))
    ),
    foldl(deliver(Others), Received, Tokens, Rest).
deliver(_, Token, Tokens, Rest) => Tokens = [Token|Rest].

%!  print_html(+Tokens) is det.
%!  print_html(+Stream, +Tokens) is det.
%
%   Writes the tokens, with a reference for each character that the stream's encoding lacks.

print_html(Tokens) :-
    current_output(Out),
    print_html(Out, Tokens).

print_html(Out, Tokens) :-
    must_be(list, Tokens),
    phrase(posts(Tokens), Posts),
    foldl(deliver(Posts), Tokens, Settled, []),
    once(stream_property(Out, encoding(Encoding))),
    foldl(print_token(Out, Encoding), Settled, 0, Owed),
    format(Out, '~*n', [Owed]).

print_token(_, _, nl(Count), Before, Owed) => Owed is max(Before, Count).
print_token(Out, Encoding, Text, Before, Owed) =>
    (   Before > 0 -> format(Out, '~*n', [Before]) ; true ),
    '$escape_markup'(Text, '', Encoding, Held),
    write(Out, Held),
    Owed = 0.

%!  html_print_length(+Tokens, -Length) is det.
%
%   Length is the number of characters that print_html/1 would write.

html_print_length(Tokens, Length) :-
    with_output_to(string(Text), print_html(Tokens)),
    string_length(Text, Length).

%!  reply_html_page(:Head, :Body) is det.
%!  reply_html_page(+Style, :Head, :Body) is det.
%!  reply_html_partial(:Spec) is det.
%
%   Writes a Content-type line, as a CGI script does, and then the page or the part of one.

reply_html_page(Head, Body) :- reply_html_page(default, Head, Body).
reply_html_page(Style, Head, Body) :- reply(page(Style, Head, Body)).
reply_html_partial(Spec) :- reply(html(Spec)).

reply(Rule) :-
    phrase(Rule, Tokens),
    html_current_option(content_type(Type)),
    format('Content-type: ~w~n~n', [Type]),
    print_html(Tokens).

%!  html_set_options(+Options) is det.
%!  html_current_option(?Option) is nondet.
%
%   The options are dialect(html5, html4 or xhtml), doctype(Text) and content_type(Text).

html_set_options(Options) :-
    must_be(list(ground), Options),
    maplist(set_option, Options).

set_option(Option) :-
    (   Option =.. [Name, Value], General =.. [Name, _], usual(General)
    ->  (   Name == dialect -> must_be(oneof([html5, html4, html, xhtml]), Value) ; must_be(atomic, Value) ),
        functor(Old, Name, 1),
        retractall(chosen(Old)),
        assertz(chosen(Option))
    ;   domain_error(html_option, Option)
    ).

html_current_option(Option) :-
    (   var(Option) -> member(Name, [dialect, doctype, content_type]) ; functor(Option, Name, _) ),
    functor(Found, Name, 1),
    once(( chosen(Found) ; usual(Found) )),
    Option = Found.

usual(dialect(html5)).
usual(content_type('text/html; charset=UTF-8')).
usual(doctype(Type)) :-
    (   chosen(dialect(xhtml)) -> Type = 'html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "http://www.w3.org/TR/xhtml1/DTD/xhtml1-transitional.dtd"'
    ;   ( chosen(dialect(html4)) ; chosen(dialect(html)) ) -> Type = 'HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN"'
    ;   Type = html
    ).

%!  html_meta(:Heads) is det.
%
%   As meta_predicate/1, where `html` marks an argument that is passed to html//1.

html_meta(Module:Heads) :-
    comma_list(Heads, List),
    forall(member(Head, List),
           ( mapargs([Mode, Meta]>>( Mode == html -> Meta = (:) ; Meta = Mode ), Head, Declared),
             meta_predicate(Module:Declared)
           )).
