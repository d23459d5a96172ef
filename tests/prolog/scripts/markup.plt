:- use_module(library(sgml)).
:- use_module(library(xpath)).
:- use_module(library(http/html_write)).

xml(Text, Options, Nodes) :- append(Options, [max_errors(0)], All), load_xml(string(Text), Nodes, All).
written(Goal, Text) :- with_output_to(string(Text), Goal).
rendered(Spec, Text) :- phrase(html(Spec), Tokens), written(print_html(Tokens), Text).

saved(Text, Options, File) :-
    tmp_file(markup, File),
    setup_call_cleanup(open(File, write, Out, Options), write(Out, Text), close(Out)).

random_text(Text) :-
    length(Chars, 3),
    maplist([C]>>random_member(C, [a, <, >, &, '"', '\'', ' ', '\n', '\r', '\t', ']', '\u00e9']), Chars),
    atomic_list_concat([x|Chars], Text).

random_element(Depth, element(Name, [v=Value], Nodes)) :-
    random_member(Name, [b, i, span]),
    random_text(Value), random_text(Text),
    (   Depth =:= 0
    ->  random_member(Nodes, [[], [Text]])
    ;   Lower is Depth - 1, random_element(Lower, A), random_element(Lower, B),
        random_member(Nodes, [[A, B], [A, Text, B]])
    ).

farm(element(r, [], [element(a, [i=1], [element(a, [i=2], ['1']), element(b, [], [' 2 '])]),
                     element(a, [i=3], [x, y])])).

cell(Text) --> html(td(Text)).

:- begin_tests(xml).

test(nodes, Nodes == [element(a, [x='1 2\n'], ['\n', element(b, [], []), 'tu<A', pi('p q')])]) :-
    xml("<?xml version='1.0'?>\n<a x='1\r\n2&#10;'>\r\n<b/>t<!--c-->u<![CDATA[<]]>&#65;<?p q?></a>\n", [], Nodes).
test(space, [forall(member(Mode-Inner-Last, [sgml-' x  y '-'\n z', default-' x y '-' z', remove-'x y'-z])),
             Nodes == [element(a, [], [element(b, [], [Inner]), Last])]]) :-
    xml("<a>\n <b> x  y </b>\n z\n</a>", [space(Mode)], Nodes).
test(strings, Nodes == [element(a, [b="c"], ["d"])]) :-
    xml("<a b='c'>d</a>", [cdata(string), attribute_value(string)], Nodes).
test(namespaces, Nodes == [element(u:a, [xmlns=u, xmlns:p=v, v:x='1', y='2'],
                                   [element(w:b, [xmlns:p=w], []), element(v:b, [], [])])]) :-
    xml("<a xmlns='u' xmlns:p='v' p:x='1' y='2'><p:b xmlns:p='w'/><p:b/></a>", [dialect(xmlns)], Nodes).
test(doctype, Nodes == [element(a, [n=[x, y], k='<f>'], [element(b, [], [x])])]) :-
    xml("<!DOCTYPE a [<!-- it's --><!ENTITY e '<b>&x;</b>'><!ENTITY x 'x'><!ELEMENT a ((b|c)*)>\c
         <!ATTLIST a k CDATA '&lt;f>' n NMTOKENS #IMPLIED>]><a n='&x; y'> &e; </a>", [], Nodes).
test(xhtml, Nodes == [element(p, [], ['\u00e9!'])]) :-
    xml("<p>&eacute;&mine;</p>", [dialect(xhtml), entity(mine, !)], Nodes).
test(external_entity, Nodes == [element(a, [], ['&e;'])]) :-
    saved(secret, [], File),
    format(string(Text), "<!DOCTYPE a [<!ENTITY e SYSTEM '~w'>]><a>&e;</a>", [File]),
    xml(Text, [max_errors(-1), syntax_errors(quiet)], Nodes).
test(expansion, error(resource_error(_))) :-
    findall(Entity, ( between(1, 35, N), M is N - 1, format(string(Entity), "<!ENTITY e~d '&e~d;&e~d;'>", [N, M, M]) ),
            Entities),
    atomics_to_string(Entities, All),
    format(string(Text), "<!DOCTYPE a [<!ENTITY e0 ''>~w]><a>&e35;</a>", [All]),
    xml(Text, [], _).
test(mistake, [forall(member(Text-Line-Column,
                             [ "<a>\n <b></a>"-2-4, "<a/></b>"-1-4, "<a>&x;</a>"-1-3, "<a>& </a>"-1-3, "<a b=c/>"-1-0,
                               ""-1-0, "<a>"-1-3, "<a><b"-1-3, "<a>1 < 2</a>"-1-5,
                               "x<a/>"-1-0, "<!DOCTYPE a [<!ENTITY e '&e;'>]>\n<a>&e;</a>"-2-3
                             ])), throws(error(syntax_error(_), file(_, Line, Column, _)))]) :-
    xml(Text, [], _).
test(recovery, Nodes == [element(a, [], [element(b, [], [x]), y])]) :-
    load_xml(string("<a><b>x</c></b>y"), Nodes, [syntax_errors(quiet)]).
test(false_markup, Nodes == [element(a, [], ['1 < 2 &<<3', element(b, [], [x]), y, element(c, [], [])])]) :-
    load_xml(string("<a>1 < 2 &amp;<<3<b>x</b><!x>y<![z]><c/></a>"), Nodes, [syntax_errors(quiet)]).
test(encodings, [forall(member(Label-Options,
                               [ 'ISO-8859-1'-[encoding(iso_latin_1)], 'UTF-8'-[bom(true), newline(dos)],
                                 'UTF-16'-[encoding(utf16le), bom(true)], 'windows-1252'-[encoding('windows-1252')]
                               ])), Nodes == [element(a, [], ['\u00e9\n'])]]) :-
    format(string(Text), '<?xml version="1.0" encoding="~w"?>~n<a>\u00e9~n</a>', [Label]),
    saved(Text, Options, File),
    load_xml(File, Nodes, [max_errors(0)]).
test(deep, Count == 20000) :-
    length(Tags, 20000), maplist(=("<b>"), Tags), atomics_to_string(Tags, Text),
    load_html(string(Text), Nodes, []), depth(Nodes, 0, Count).
test(unsupported, error(domain_error(sgml_option, _))) :- xml("<a/>", [system_entities(true)], _).
test(what_is_written_reads_back, Wrong == []) :-
    set_random(seed(19)),
    findall(Tree,
            ( between(1, 25, _), random_element(2, Tree),
              member(Write-Read, [xml_write-load_xml, html_write-load_html]),
              written(call(Write, Tree, [layout(false)]), Text),
              \+ call(Read, string(Text), [Tree], [space(preserve), max_errors(0)])
            ),
            Wrong).
test(layout, Text == "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\n<a>\n  <b>x</b>\n  <c/>\n</a>") :-
    written(xml_write(element(a, [], [element(b, [], [x]), element(c, [], [])]), []), Text).
test(new_prefix, Name-Value == (u:a)-'1') :-
    written(xml_write(element(u:a, [v:b=1], []), []), Text),
    xml(Text, [dialect(xmlns)], [element(Name, Attributes, [])]), memberchk(v:b=Value, Attributes).
test(bad_name, error(domain_error(markup_name, _))) :- written(xml_write(element('a><b', [], []), []), _).
test(quote, Quoted == '&lt;&quot;&#233;') :- xml_quote_attribute('<"\u00e9', Quoted).
test(xsd, [Numbers, Text] == [[0.5, -7, 1000.0], "1.25E-3"]) :-
    maplist(xsd_number_string, Numbers, ["+.5", "-7", "1e3"]), xsd_number_string(0.00125, Text).

depth([], Depth, Depth).
depth([element(_, _, Nodes)], Above, Depth) :- Here is Above + 1, depth(Nodes, Here, Depth).

:- end_tests(xml).

:- begin_tests(html).

test(omitted_ends, Nodes == [element(p, [], [a, element(br, [], []), b]),
                             element(ul, [], [element(li, [], [x, element(ul, [], [element(li, [], [y])])]),
                                              element(li, [], [z])])]) :-
    load_html(string("<P>a<br>b\n<ul>\n<li>x<ul><li>y</ul><li>z\n</ul></p>"), Nodes, []).
test(table, Rows == [[a, b], [c]]) :-
    load_html(string("<div><table><tr><td>a</div><td>b<tr><td>c</table>"), Page, []),
    findall(Cells, ( xpath(Page, //tr, Row), findall(Cell, xpath(Row, td(text), Cell), Cells) ), Rows).
test(attributes, Nodes == [element(input, [type='T', on=on, value='', x='&'], []), element(script, [], ['a<b&amp;'])]) :-
    load_html(string("<input TYPE=T on value = '' x=&amp;><script>a<b&amp;</script>"), Nodes, []).
test(charset, Text == '\u20ac') :-
    saved("<meta charset=windows-1252><p>\u20ac", [encoding('windows-1252')], File),
    load_html(File, Page, []), xpath_chk(Page, //p(text), Text).
test(xpath, [forall(member(Path-Expected,
                           [ //a(@i)-[1, 3, 2], //a(1, @i)-[1, 2], //a(last, @i)-[3, 2], /r/a(last-1, @i)-[1], /a-[],
                             a/b(number)-[2], a//a(@i)-[1, 2, 3], /self(text(string))-["1 2 xy"], a(b, @i)-[1],
                             a(@i=3, content)-[[x, y]], a(contains(text, x), @i(float))-[3.0],
                             //b(normalize_space)-['2'], a/'*'(text)-['1', ' 2 ']
                           ])), Values == Expected]) :-
    farm(Farm), findall(Value, xpath(Farm, Path, Value), Values).
test(render, [forall(member(Spec-Expected,
                            [ p(['<', b(&(amp))])-"\n\n<p>\n&lt;<b>&amp;</b></p>", img(src('"'))-"<img src=\"&quot;\">",
                              a([href(x+[a=1, b('c d')]), class([p, q]), on], '~w'-[<])-
                              "<a href=\"x?a=1&amp;b=c%20d\" class=\"p q\" on>&lt;</a>",
                              [\['<hr>'], \cell(>)]-"<hr><td>&gt;</td>", script('a<b')-"\n<script>\na<b\n</script>\n",
                              [\html_receive(c), \html_post(c, i(1)), \html_post(c, b(1)), \html_post(c, i(1))]-
                              "<b>1</b><i>1</i>"
                            ])), Text == Expected]) :-
    rendered(Spec, Text).
test(script_cannot_be_left, error(domain_error(cdata, _))) :- rendered(script(['</SCR', 'IPT>']), _).
test(attribute_name, error(domain_error(markup_name, _))) :- rendered(b('x onclick'=y, z), _).
test(page, Title-Body == t-'\u00e9') :-
    phrase(page(title(t), p('\u00e9')), Tokens),
    tmp_file(page, File),
    setup_call_cleanup(open(File, write, Out, [encoding(ascii)]), print_html(Out, Tokens), close(Out)),
    load_html(File, Page, []),
    xpath_chk(Page, /html/head/title(text), Title), xpath_chk(Page, /html/body/p(text), Body).

:- end_tests(html).
