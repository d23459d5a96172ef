% Collects the declarations and the rules of a file, and has them compiled at its end.

:- module(chr_source, []).
:- autoload_only([]).

:- use_module(library(chr/compiler)).
:- use_module(library(chr/types)).

% noted(Source, Module, File:Line, Item), newest first.
:- dynamic noted/4.

is_of_chr(begin_of_file).
is_of_chr(end_of_file).
is_of_chr(@(_, _)).
is_of_chr(pragma(_, _)).
is_of_chr(<=>(_, _)).
is_of_chr(==>(Left, _)) :- \+ subsumes_term(::(_, _), Left).
is_of_chr((:- Directive)) :- nonvar(Directive), is_declaration(Directive).
is_of_chr(Declaration) :- is_declaration(Declaration).

is_declaration(chr_constraint(_)).
is_declaration(constraints(_)).
is_declaration(chr_type(_)).
is_declaration(chr_option(_, _)).
is_declaration(handler(Name)) :- atom(Name).
is_declaration(option(Name, _)) :- atom(Name), is_option(Name).

expansion(Term, Module, Clauses) :-
    prolog_load_context(source, Source),
    (   Term == begin_of_file
    ->  retractall(noted(Source, _, _, _)),
        fail
    ;   Term == end_of_file
    ->  prolog_load_context(file, Source),
        findall(Place-Item, retract(noted(Source, Module, Place, Item)), Newest),
        Newest \== [],
        reverse(Newest, Items),
        program(Source, Module, Items, Program),
        append(Program, [end_of_file], Clauses)
    ;   (   source_location(File, Line) -> true ; File:Line = Source:1 ),
        % A load that was stopped before its end has left its items.
        (   once(noted(Source, _, File:Later, _)), Later > Line -> retractall(noted(Source, _, _, _)) ; true ),
        (   Term = (:- Declaration) -> true ; Declaration = Term ),
        phrase(items(Declaration), Items),
        forall(member(Item, Items), asserta(noted(Source, Module, File:Line, Item))),
        Clauses = []
    ).

items(chr_constraint(Specs)) --> !, { comma_list(Specs, List) }, foldl(constraint, List).
items(constraints(Specs)) --> !, items(chr_constraint(Specs)).
items(handler(_)) --> !.
items(chr_type(Definition)) --> !, { must_be(callable, Definition), type(Definition, Item) }, [Item].
items(chr_option(Name, Value)) --> !, { must_be(atom, Name) }, chosen(Name, Value).
items(option(Name, Value)) --> !, chosen(Name, Value).
items(Term) --> { rule(Term, Rule) }, [Rule].

constraint(Spec) --> { subsumes_term(#(_, stored), Spec) }, !, { arg(1, Spec, Plain) }, constraint(Plain).
constraint(Spec) -->
    { must_be(callable, Spec),
      (   Spec = Name/Arity
      ->  must_be(atom, Name),
          must_be(between(0, 256), Arity),
          length(Modes, Arity),
          maplist(=((?)-any), Modes)
      ;   Spec =.. [Name|Arguments],
          length(Arguments, Arity),
          maplist(mode, Arguments, Modes)
      )
    },
    [constraint(Name/Arity, Modes)].

mode(Argument, Mode-Type) :-
    must_be(callable, Argument),
    Argument =.. [Mode|Rest],
    (   memberchk(Mode, [+, -, ?]),
        ( Rest = [] -> Type = any ; Rest = [Type] )
    ->  must_be(ground, Type)
    ;   domain_error(chr_argument, Argument)
    ).

type(Name == Other, Item) => must_be(callable, Name), Item = type(Name, alias(Other)).
type(--->(Name, Alternatives), Item) =>
    must_be(callable, Name),
    semicolon_list(Alternatives, Constructors),
    must_be(list(nonvar), Constructors),
    Item = type(Name, constructors(Constructors)).
type(Name, Item) => Item = type(Name, alias(any)).

chosen(mode, Spec) --> !,
    { phrase(constraint(Spec), [constraint(Symbol, Given)]), pairs_keys(Given, Modes) },
    [modes(Symbol, Modes)].
chosen(type_declaration, Spec) --> !,
    { must_be(callable, Spec), must_be(ground, Spec), Spec =.. [Name|Types], length(Types, Arity) },
    [types(Name/Arity, Types)].
chosen(type_definition, Definition) --> !,
    {   Definition = type(Name, Constructors)
    ->  must_be(callable, Name),
        must_be(list(nonvar), Constructors)
    ;   domain_error(chr_type_definition, Definition)
    },
    [type(Name, constructors(Constructors))].
chosen(toplevel_show_store, Value) --> !,
    { must_be(oneof([on, off]), Value),
      memberchk(Value-IsShown, [on-true, off-false]),
      create_prolog_flag(chr_toplevel_show_store, IsShown, [type(boolean)])
    }.
chosen(Name, Value) -->
    { option_values(Name, Values) -> must_be(oneof(Values), Value) ; domain_error(chr_option, Name) },
    [option(Name, Value)].

is_option(Name) :-
    (   memberchk(Name, [mode, type_declaration, type_definition, toplevel_show_store])
    ->  true
    ;   option_values(Name, _)
    ->  true
    ).

option_values(debug, [on, off]).
option_values(optimize, [full, off, experimental]).
option_values(check_guard_bindings, [on, off, error]).
option_values(Name, [on, off]) :-
    % These permit or forbid a compiler's own analyses and reports, so any correct run honours them.
    memberchk(Name, [ line_numbers, verbosity, guard_simplification, late_allocation, storage_analysis,
                      observation, functional_dependency_analysis, check_unnecessary_active,
                      check_impossible_rules, occurrence_subsumption, reduced_indexing
                    ]).

% rule(Name, Heads, History, Guard, Body), where a head is head(Constraint, Fate, Activity).
rule(Term, rule(Name, Heads, History, Guard, Body)) :-
    (   Term = @(Label, Rest) -> true ; Rest = Term ),
    (   ground(Label) -> Name = named(Label) ; Name = none ),
    (   subsumes_term(pragma(_, _), Rest)
    ->  Rest = pragma(Plain, Given),
        comma_list(Given, Pragmas)
    ;   Plain = Rest,
        Pragmas = []
    ),
    sides(Plain, Kept, Removed, Right),
    (   subsumes_term('|'(_, _), Right) -> Right = '|'(Guard, Body) ; Guard = true, Body = Right ),
    maplist(head(kept), Kept, KeptHeads, KeptIds),
    maplist(head(removed), Removed, RemovedHeads, RemovedIds),
    append(RemovedHeads, KeptHeads, Heads),
    append(RemovedIds, KeptIds, Ids),
    maplist(apply_pragma(Ids), Pragmas),
    (   memberchk(no_history, Pragmas) -> History = none ; History = kept ),
    maplist(active_by_default, Heads).

sides(==>(Left, Right0), Kept, Removed, Right) =>
    comma_list(Left, Kept), Removed = [], Right = Right0.
sides(<=>(\(First, Second), Right0), Kept, Removed, Right) =>
    comma_list(First, Kept), comma_list(Second, Removed), Right = Right0.
sides(<=>(Left, Right0), Kept, Removed, Right) =>
    Kept = [], comma_list(Left, Removed), Right = Right0.
sides(Other, _, _, _) =>
    throw(error(type_error(chr_rule, Other), context(_, 'a rule has <=> or ==>'))).

head(Fate, Written, head(Constraint, Fate, Activity), Id-Activity) :-
    (   subsumes_term(#(_, _), Written) -> Written = #(Constraint, Id) ; Constraint = Written ),
    must_be(callable, Constraint),
    (   Id == passive -> Activity = passive ; true ).

apply_pragma(Ids, passive(Id)), member(Other-Activity, Ids), Other == Id => Activity = passive.
apply_pragma(Ids, mpassive([Id|More])) => apply_pragma(Ids, passive(Id)), apply_pragma(Ids, mpassive(More)).
apply_pragma(_, mpassive([])) => true.
apply_pragma(_, no_history) => true.
apply_pragma(_, already_in_heads) => refuse(already_in_heads).
apply_pragma(Ids, already_in_head(Id)), member(Other-_, Ids), Other == Id => refuse(already_in_head/1).
apply_pragma(_, Pragma) =>
    throw(error(domain_error(chr_pragma, Pragma), context(_, 'such as passive(Id), for a head # Id'))).

% It could keep a rule from looping. SWI-Prolog also warns, and runs the rule as it is written.
refuse(Pragma) :-
    print_message(warning, format('the pragma ~q is not supported: the rule removes its heads, \c
                                   and its body adds new constraints', [Pragma])).

active_by_default(head(_, _, Activity)) :-
    ignore(Activity = active).

% What is at fault is reported with its line, and left out.
program(Source, Module, Items, Clauses) :-
    findall(Type, member(_-type(Type, _), Items), Types),
    foldl(declared(Types, Items), Items, [], Reversed),
    reverse(Reversed, Constraints),
    findall(Place-Rule, ( member(Place-Rule, Items), Rule = rule(_, _, _, _, _) ), All),
    include(has_known_heads(Constraints), All, Rules),
    findall(chr_types:definition(Module, Type, Definition),
            ( member(Place-type(Type, Definition), Items), is_sound(Place, Type, Definition, Items) ),
            Definitions),
    findall(Name=Value, member(_-option(Name, Value), Items), Given),
    reverse(Given, Options),
    compiled(Source, Module, Constraints, Rules, Options, Compiled),
    append(Definitions, Compiled, Clauses).

declared(Types, Items, Place-Item, Known, All) :-
    (   Item \= constraint(_, _)
    ->  All = Known
    ;   Item = constraint(Symbol, _),
        memberchk(_-constraint(Symbol, _), Known)
    ->  complain(Place, 'the constraint ~q is declared twice', [Symbol]),
        All = Known
    ;   Item = constraint(Symbol, Written),
        with_options(Items, Symbol, Written, Modes),
        maplist(known_mode(Place, Types), Modes, Checked),
        All = [Place-constraint(Symbol, Checked)|Known]
    ).

with_options(Items, Symbol, Written, Arguments) :-
    pairs_keys_values(Written, WrittenModes, WrittenTypes),
    (   memberchk(_-modes(Symbol, Modes), Items) -> true ; Modes = WrittenModes ),
    (   memberchk(_-types(Symbol, Types), Items) -> true ; Types = WrittenTypes ),
    pairs_keys_values(Arguments, Modes, Types).

known_mode(Place, Types, Mode-Type, Mode-Known) :-
    (   is_known_type(Type, Types)
    ->  Known = Type
    ;   complain(Place, 'the type ~q is not defined', [Type]),
        Known = any
    ).

is_sound(Place, Type, Definition, Items) :-
    (   leads_back(Definition, [Type], Items)
    ->  complain(Place, 'the type ~q is an alias of itself', [Type]),
        fail
    ;   true
    ).

leads_back(alias(Type), Seen, Items) :-
    callable(Type),
    functor(Type, Name, Arity),
    functor(Same, Name, Arity),
    (   \+ \+ memberchk(Same, Seen)
    ->  true
    ;   \+ \+ ( memberchk(_-type(Same, Definition), Items), leads_back(Definition, [Same|Seen], Items) )
    ).

has_known_heads(Constraints, Place-rule(_, Heads, _, _, _)) :-
    (   member(head(Constraint, _, _), Heads),
        functor(Constraint, Name, Arity),
        \+ memberchk(_-constraint(Name/Arity, _), Constraints)
    ->  complain(Place, '~q is in the head of a rule, but is not declared with chr_constraint', [Name/Arity]),
        fail
    ;   true
    ).

complain(File:Line, Format, Arguments) :-
    '$shown_path'(File, Path),
    format(string(Text), Format, Arguments),
    print_message(error, format('~w (~w:~d)', [Text, Path, Line])).
