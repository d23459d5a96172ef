% Selecting parts of an XML or HTML document with paths.

:- module(xpath, [xpath/3, xpath_chk/3, op(400, fx, //), op(400, fx, /), op(200, fy, @)]).
:- '$feature'(scripting).

%!  xpath(+Document, +Path, ?Value) is nondet.
%!  xpath_chk(+Document, +Path, ?Value) is semidet.
%
%   Value is what Path selects. `//Step` looks at any depth, `/Step` at the root and `Step` at its
%   children, and `Path/Step` and `Path//Step` go on from there. A step is a name, `*`, `self` or
%   Namespace:Name. Its arguments apply from left to right:
%
%     - a position among those of its name: a number, `last`, `last-N` or index(Position).
%     - a function: `self`, `content`, `text`, text(string), `normalize_space`, `number`, or
%       `@Name`, whose own arguments may be number, integer, float, atom, string, lower and upper.
%     - a condition: Function=Value, contains(Function, Text), or a path that selects something.
%
%       ?- load_html(string("<a href=hay>1</a> <a href=oats>2</a>"), _Page, []),
%          xpath_chk(_Page, //a(@href=oats, number), Number).
%       Number = 2.

xpath(Document, Path, Value) :-
    must_be(nonvar, Document),
    select_path(Path, Document, Found),
    Value = Found.

xpath_chk(Document, Path, Value) :-
    once(xpath(Document, Path, Value)).

select_path(Path, _, _), var(Path) => instantiation_error(Path).
select_path(//Step, Node, Value) =>
    (   is_list(Node) -> Top = Node ; Top = [Node] ),
    siblings([Top], Siblings),
    select_step(Step, Siblings, Value).
select_path(/Step, Node, Value) =>
    (   is_list(Node) -> Top = Node ; Top = [Node] ),
    select_step(Step, Top, Value).
select_path(Path/Step, Node, Value) => select_path(Path, Node, Inner), select_path(Step, Inner, Value).
select_path(Path//Step, Node, Value) => select_path(Path, Node, Inner), select_path(//Step, Inner, Value).
select_path(Step, Node, Value) => children(Node, Children), select_step(Step, Children, Value).

children(element(_, _, Nodes), Children) => Children = Nodes.
children(Nodes, Children) => is_list(Nodes), Children = Nodes.

% Each list of children, depth first. With a list of what is left, an answer costs the same at any depth.
siblings([Nodes|Later], Siblings) :-
    (   Siblings = Nodes
    ;   inner_lists(Nodes, Left, Later),
        siblings(Left, Siblings)
    ).

inner_lists([]) --> [].
inner_lists([Node|Nodes]) --> ( { Node = element(_, _, [First|Rest]) } -> [[First|Rest]] ; [] ), inner_lists(Nodes).

select_step(Step, Nodes, Value) :-
    step_parts(Step, Name, Arguments),
    include(is_named(Name), Nodes, Named),
    (   Arguments == []
    ->  member(Element, Named),
        has_name(Name, Element),
        Value = Element
    ;   length(Named, Count),
        nth1(Position, Named, Element),
        has_name(Name, Element),
        foldl(apply_argument(Position-Count), Arguments, Element, Value)
    ).

step_parts(Step, Name, Arguments), var(Step) => Name = Step, Arguments = [].
step_parts(Space:Step, Name, Arguments) => step_parts(Step, Local, Arguments), Name = Space:Local.
step_parts(Step, Name, Arguments) =>
    must_be(callable, Step),
    Step =.. [Word|Arguments],
    (   memberchk(Word, [*, self]) -> true ; Name = Word ).

is_named(Name, element(Own, _, _)) :- \+ Name \= Own.

% Binds a variable that stands for a name or a namespace.
has_name(Name, element(Name, _, _)).

apply_argument(_, Argument, _, _), var(Argument) => instantiation_error(Argument).
apply_argument(Place, index(Index), Node, Value) => is_at(Index, Place), Value = Node.
apply_argument(Place, Index, Node, Value), ( integer(Index) ; Index = last ; Index = last-_ ) =>
    is_at(Index, Place),
    Value = Node.
apply_argument(_, Left = Right, Node, Value) => operand(Left, Node, Found), is_equal(Right, Found), Value = Node.
apply_argument(_, contains(Whole, Part), Node, Value) =>
    operand(Whole, Node, Text),
    operand(Part, Node, Needle),
    atomic(Text),
    once(sub_string(Text, _, _, _, Needle)),
    Value = Node.
apply_argument(_, Function, Node, Value), is_function(Function) => function(Function, Node, Value).
apply_argument(_, Path, Node, Value) => once(select_path(Path, Node, _)), Value = Node.

is_at(Index, Position-_), var(Index) => Index = Position.
is_at(last, Position-Count) => Position =:= Count.
is_at(last-Back, Position-Count) => Position =:= Count - Back.
is_at(Index, Position-_) => Position =:= Index.

is_equal(lower_case(Wanted), Found) => downcase_atom(Found, Lower), Wanted = Lower.
is_equal(upper_case(Wanted), Found) => upcase_atom(Found, Upper), Wanted = Upper.
is_equal(Wanted, Found) => Wanted = Found.

operand(Term, Node, Value) :-
    (   nonvar(Term), is_function(Term) -> function(Term, Node, Value) ; Value = Term ).

is_function(Term) :-
    memberchk(Term, [self, content, text, text(_), normalize_space, number, @_]).

function(self, Node, Node).
function(content, element(_, _, Nodes), Nodes).
function(text, Node, Atom) :- function(text(atom), Node, Atom).
function(text(Type), Node, Text) :-
    must_be(oneof([atom, string]), Type),
    phrase(texts(Node), Texts),
    (   Type == atom -> atomic_list_concat(Texts, Text) ; atomics_to_string(Texts, Text) ).
function(normalize_space, Node, Atom) :-
    function(text(string), Node, Text),
    normalize_space(atom(Atom), Text).
function(number, Node, Number) :-
    function(text(string), Node, Text),
    converted(number, Text, Number).
function(@Spec, element(_, Attributes, _), Value) :-
    (   var(Spec)
    ->  member(Spec=Value, Attributes)
    ;   step_parts(Spec, Name, Conversions),
        memberchk(Name=Given, Attributes),
        foldl(converted, Conversions, Given, Value)
    ).

texts(Node) -->
    (   { children(Node, Nodes) } -> foldl(texts, Nodes) ; { atomic(Node) } -> [Node] ; [] ).

converted(number, Given, Number), number(Given) => Number = Given.
converted(number, Given, Number) =>
    normalize_space(string(Text), Given),
    catch(xsd_number_string(Number, Text), error(syntax_error(_), _), fail).
converted(integer, Given, Integer) => converted(number, Given, Number), Integer is round(Number).
converted(float, Given, Float) => converted(number, Given, Number), Float is float(Number).
converted(atom, Given, Atom) => atomic_list_concat([Given], Atom).
converted(string, Given, String) => atom_string(Given, String).
converted(lower, Given, Text) => ( string(Given) -> string_lower(Given, Text) ; downcase_atom(Given, Text) ).
converted(upper, Given, Text) => ( string(Given) -> string_upper(Given, Text) ; upcase_atom(Given, Text) ).
converted(Other, _, _) => domain_error(xpath_conversion, Other).
