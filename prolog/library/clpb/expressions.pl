% From Boolean expressions to diagrams.

:- module(clpb_expressions, [parsed/3, diagram_of/3]).
:- autoload_only([]).

:- use_module(library(clpb/diagrams)).

% parsed(+Expression, -Formula, -Names). Names are the free variables and the parameters.
parsed(Expression, Formula, Names) :-
    must_be(acyclic, Expression),
    phrase(formula(Expression, [], Formula), Mentioned),
    term_variables(Mentioned, Variables),
    include(atom, Mentioned, Atoms),
    sort(Atoms, Parameters),
    append(Parameters, Variables, Names).

% Bound pairs each quantified variable with what stands for it.
formula(X, Bound, Formula) -->
    (   { var(X), member(Variable-Place, Bound), Variable == X }
    ->  { Formula = bound(Place) }
    ;   { X == 0 ; X == 1 }
    ->  { Formula = X }
    ;   { var(X) ; atom(X) }
    ->  [X],
        { Formula = name(X) }
    ;   compound_formula(X, Bound, Found)
    ->  { Formula = Found }
    ;   { domain_error(clpb_expr, X) }
    ).

compound_formula(~(A), Bound, of(xor, 1, F)) --> formula(A, Bound, F).
compound_formula(Variable^A, Bound, some(Place, F)) --> { var(Variable) }, formula(A, [Variable-Place|Bound], F).
compound_formula(+(List), Bound, all(or, 0, Fs)) --> formulas(List, Bound, Fs).
compound_formula(*(List), Bound, all(and, 1, Fs)) --> formulas(List, Bound, Fs).
compound_formula(card(Counts, List), Bound, card(Ranges, Fs)) -->
    { must_be(list, Counts), maplist(range, Counts, Ranges) },
    formulas(List, Bound, Fs).
compound_formula(Expression, Bound, Formula) -->
    { compound(Expression),
      compound_name_arguments(Expression, Name, [A, B]),
      binary(Name, F, G, Formula)
    },
    formula(A, Bound, F),
    formula(B, Bound, G).

formulas(List, Bound, Formulas) -->
    { must_be(list, List) },
    foldl(formula_in(Bound), List, Formulas).

formula_in(Bound, Expression, Formula) --> formula(Expression, Bound, Formula).

binary(+, F, G, of(or, F, G)).
binary(*, F, G, of(and, F, G)).
binary(#, F, G, of(xor, F, G)).
binary(=\=, F, G, of(xor, F, G)).
binary(=:=, F, G, of(xor, of(xor, 1, F), G)).
binary(=<, F, G, of(or, of(xor, 1, F), G)).
binary(>=, F, G, of(or, F, of(xor, 1, G))).
binary(<, F, G, of(and, of(xor, 1, F), G)).
binary(>, F, G, of(and, F, of(xor, 1, G))).

range(Count, From-To) :-
    (   subsumes_term(_-_, Count) -> Count = From-To ; From-To = Count-Count ),
    must_be(integer, From),
    must_be(integer, To).

% Each name must have its index by now.
diagram_of(Manager, Formula, Diagram) :-
    build(Formula, Manager, Diagram).

build(0, _, 0).
build(1, _, 1).
build(name(Name), Manager, Diagram) :-
    (   atom(Name) -> parameter_index(Manager, Name, Index) ; get_attr(Name, clpb, at(Index, _)) ),
    node(Manager, Index, 0, 1, Diagram).
build(bound(Index), Manager, Diagram) :-
    node(Manager, Index, 0, 1, Diagram).
build(some(Index, Formula), Manager, Diagram) :-
    new_index(Manager, Index),
    build(Formula, Manager, Inner),
    for_some(Manager, [Index], Inner, Diagram).
build(of(Operator, F, G), Manager, Diagram) :-
    build(F, Manager, A),
    build(G, Manager, B),
    combine(Manager, Operator, A, B, Diagram).
build(all(Operator, Unit, Formulas), Manager, Diagram) :-
    lowest_first(Formulas, Manager, Parts),
    foldl(combine(Manager, Operator), Parts, Unit, Diagram).
build(card(Ranges, Formulas), Manager, Diagram) :-
    lowest_first(Formulas, Manager, Parts),
    length(Parts, Length),
    foldl(last_change(Length), Ranges, 0, Most),
    findall(Bit,
            ( between(0, Most, Count),
              ( member(From-To, Ranges), between(From, To, Count) -> Bit = 1 ; Bit = 0 )
            ),
            Outcomes),
    foldl(count_part(Manager), Parts, Outcomes, [Diagram|_]).

% Built from below, each part goes on top of the rest in one step.
lowest_first(Formulas, Manager, Parts) :-
    maplist(diagram_of(Manager), Formulas, Diagrams),
    map_list_to_pairs(top_index, Diagrams, Pairs),
    sort(1, @>=, Pairs, Sorted),
    pairs_values(Sorted, Parts).

top_index(Diagram, Index) :-
    (   Diagram = node(_, Top, _, _) -> Index = Top ; Index = inf ).

% From this count on, all that can be reached are alike.
last_change(Length, From-To, Most0, Most) :-
    (   To >= Length -> Change is min(From, Length) ; Change is To + 1 ),
    Most is max(Most0, Change).

% Each of the diagrams is for a count of true parts above this one.
count_part(_, _, [Last], [Last]) :- !.
count_part(Manager, Part, [IfFalse, IfTrue|Rest], [Diagram|Diagrams]) :-
    choice(Manager, Part, IfFalse, IfTrue, Diagram),
    count_part(Manager, Part, [IfTrue|Rest], Diagrams).

choice(Manager, Part, IfFalse, IfTrue, Diagram) :-
    (   Part = node(_, Index, 0, 1),
        is_below(IfFalse, Index),
        is_below(IfTrue, Index)
    ->  node(Manager, Index, IfFalse, IfTrue, Diagram)
    ;   combine(Manager, xor, IfFalse, IfTrue, Difference),
        combine(Manager, and, Part, Difference, Change),
        combine(Manager, xor, IfFalse, Change, Diagram)
    ).

is_below(Diagram, Index) :-
    (   Diagram = node(_, Top, _, _) -> Top > Index ; true ).
