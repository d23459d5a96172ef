% Turns a rule into clauses and a directive, and finds the mistakes in it.

:- module(rules_source, [rule_clauses/4]).
:- autoload_only([]).

:- use_module(library(rules/conditions)).
:- use_module(library(rules/plans)).
:- use_module(library(rules/slots)).

most_alternatives(256).

% rule_clauses(+Module, +Left, +Actions, -Clauses) is semidet.
% Clauses define the rule Left ==> Actions. Fails if that is library(chr)'s to read.
rule_clauses(M, Left, Actions0, Clauses) :-
    left_side(M, Left, Name, Priority, Conditions0),
    ( source_location(File, _) -> true ; File = user ),
    must_be_new(M, Name, File),
    ( prolog_load_context(variable_names, Names) -> true ; Names = [] ),
    positional(M, Conditions0-Actions0, Conditions-Actions),
    term_variables(Conditions, Variables),
    findall(Branch, read_branch(M, Name, Conditions, Actions, Variables, Names, Branch), Branches),
    must_be_few(Name, Branches),
    compiled(Branches, Variables-Actions, Action, Plans, IsTracked),
    term_hash(File, Source),
    foldl(predicate(Name, Source), [Action|Plans], [Act|Described], Definitions, 0, _),
    findall(Use, ( member(branch(_, _, _, Uses), Branches), member(Use, Uses) ), Doubts),
    append(Definitions, Compiled),
    append([ [(:- multifile('==>'/2)), '==>'(Left, Actions0)],
             Compiled,
             [ (:- '$rule_define'(M, rule(Name, Priority, File, IsTracked, Act, Described))),
               (:- initialization(rules_source:check_names(M, Name, Doubts)))
             ]
           ],
           Clauses).

left_side(_, '::'(Head, Conditions0), Name, Priority, Conditions) =>
    Conditions = Conditions0,
    must_be(callable, Head),
    Head =.. [Name|Options],
    foldl(rule_option, Options, 0, Priority).
left_side(M, _, _, _, _) =>
    \+ '$imports_from'(M, chr),
    throw(error(format('a rule needs a name: write Name :: Conditions ==> Actions'), _)).

rule_option(priority(Number), _, Priority) =>
    must_be(between(-1_000_000_000_000_000, 1_000_000_000_000_000), Number),
    Priority = Number.
rule_option(Option, _, _) =>
    throw(error(domain_error(rule_option, Option), context(_, 'the only one is priority(N)'))).

must_be_new(M, Name, File) :-
    (   \+ '$rule_file'(M, Name, _)
    ->  true
    ;   '$rule_file'(M, Name, File)
    ->  throw(error(permission_error(redefine, rule, Name), context(_, 'it stands above')))
    ;   '$rule_file'(M, Name, Other),
        print_message(warning, format("redefined rule ~q, which was defined in ~w", [Name, Other]))
    ).

must_be_few(Name, Branches) :-
    most_alternatives(Most),
    (   length(Branches, Count),
        Count > Most
    ->  format(atom(Hint), "rule ~q has more than ~d ways to match; split it", [Name, Most]),
        throw(error(representation_error(alternatives), context(_, Hint)))
    ;   true
    ).

% Uses has the names that may be mistakes, which only the end of the file can tell.
read_branch(M, Name, Conditions, Actions, Variables, Names, branch(Items, Variables, Body, Uses)) :-
    most_alternatives(Most),
    Limit is Most + 1,
    limit(Limit, alternative(M, Conditions, Conjunction)),
    condition_items(M, Conjunction, Items, Seen),
    forall(inner_item(Items, undeclared(Pattern)), refuse_name(M, Pattern)),
    findall(condition(Head), ( inner_item(Items, goal(Goal)), undefined(M, Goal, Head) ), Uses, Rest),
    once(phrase(action(Actions, in(M, Name, Names, Seen), Seen, _, Body), Rest)).

undefined(M, Goal, Head) :-
    callable(Goal),
    Goal \= _:_,
    \+ predicate_property(M:Goal, defined),
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity).

compiled(Branches, Variables-Actions, action(Arguments, Body), Plans, IsTracked) :-
    maplist(arg(1), Branches, Alternatives),
    (   Branches = [branch(Items, _, Body, _)]
    ->  branch(Items, Patterns, Computed),
        maplist(arg(2), Patterns, Facts),
        ( Computed == [] -> Extra = [] ; Extra =.. [v|Computed] ),
        Arguments-Extras = [Facts, Extra]-[Extra],
        ( is_repeatable(Items) -> IsTracked = true ; IsTracked = false )
    ;   maplist(arg(2), Branches, Extras),
        Arguments-Body-IsTracked = [_, Variables]-Actions-true
    ),
    maplist(search_plans, Alternatives, Extras, Searches),
    (   member(Some, Alternatives),
        member(Item, Some),
        has_pattern(Item)
    ->  check_plan(Alternatives, Extras, Check),
        append([[Check]|Searches], Plans)
    ;   append(Searches, Plans)
    ).

predicate(Rule, Source, Part, Description, Clauses, Number, Next) :-
    Next is Number + 1,
    format(atom(Name), "$rule ~w ~16r.~d", [Rule, Source, Number]),
    (   Part = plan(Cause, Patterns, Steps, Bodies)
    ->  Description = plan(Name, Cause, Patterns, Steps)
    ;   Part = action(Arguments, Body),
        Bodies = [Arguments-( Body -> fail ; throw(error(goal_failed(Rule), _)) )],
        Description = Name
    ),
    maplist(named_clause(Name), Bodies, Clauses).

named_clause(Name, Arguments-Body, (Head :- Body)) :-
    Head =.. [Name|Arguments].

% Goes through the actions with the variables that may be bound so far.
action(Goal, In, Seen, Seen, call(Goal)) -->
    { var(Goal) },
    !,
    { must_be_bound(Goal, In, Seen) }.
action(Control, In, Seen0, Seen, Body) -->
    { control(Control, A, B, Body, First, Second) },
    !,
    action(A, In, Seen0, Seen1, First),
    action(B, In, Seen1, Seen, Second).
action(\+ Goal, In, Seen, Seen, \+ Body) -->
    !,
    action(Goal, In, Seen, _, Body).
action(Goal, In, Seen0, Seen, Body) -->
    { In = in(M, _, _, Matched),
      must_be(callable, Goal),
      forall(needed(M, Goal, Term), must_be_bound(Term, In, Seen0)),
      term_variables(Seen0-Goal, Seen),
      ( direct(M, Goal, Matched, Direct) -> Body = Direct ; Body = Goal )
    },
    (   { target(Goal, Kind, Fact), undefined(M, Fact, Head) }
    ->  { Use =.. [Kind, Head] },
        [Use]
    ;   []
    ).

control((A, B), A, B, (C, D), C, D).
control((A ; B), A, B, (C ; D), C, D).
control((A -> B), A, B, (C -> D), C, D).
control((A *-> B), A, B, (C *-> D), C, D).
control(forall(A, B), A, B, forall(C, D), C, D).

target(infer(Fact), declared, Fact).
target(modify(Fact, _), declared, Fact).
target(assert(Fact), clause, Fact).
target(asserta(Fact), clause, Fact).
target(assertz(Fact), clause, Fact).
target(retract(Fact), clause, Fact).
target(retractall(Fact), clause, Fact).

needed(_, infer(Fact), Fact).
needed(_, modify(_, Changes), Changes).
needed(_, _ is Expression, Expression).
needed(_, format(_, Arguments), Arguments).
needed(M, Goal, Term) :-
    Goal =.. [Name, Term],
    (   memberchk(Name, [assert, asserta, assertz])
    ->  ( var(Term) -> true ; '$fact_module'(M:Term, _) )
    ;   Name == (retract)
    ->  var(Term)
    ;   memberchk(Name, [print, write, writeln, writeq])
    ).
needed(_, modify(Fact, _), Fact) :-
    var(Fact).
needed(_, Comparison, Comparison) :-
    is_comparison(Comparison).

must_be_bound(Term, in(_, Rule, Names, _), Seen) :-
    (   own_variables(Term, Seen, _, [Unbound|_])
    ->  ( member(Name = Variable, Names), Variable == Unbound -> true ; Name = 'a slot or _' ),
        format(atom(Hint), "an action of rule ~q needs ~w, which no condition binds", [Rule, Name]),
        throw(error(instantiation_error, context(_, Hint)))
    ;   true
    ).

% Slots are looked up now, which also finds the misspelt ones.
direct(M, modify(Old, Changes), Matched, '$fact_replace'(Old, New)) :-
    predicate_property(M:modify(_, _), imported_from(rules)),
    Old \= _:_,
    '$fact_module'(M:Old, Home),
    is_list(Changes),
    forall(member(Change, Changes), ( nonvar(Change), \+ ( Change = (Slot = _), var(Slot) ) )),
    changed_fact(Home, Old, Changes, New),
    all_among(Matched, Old).

% At the end of the file. A rule with a mistake is taken away again.
check_names(M, Rule, Uses) :-
    (   member(Use, Uses),
        catch(( check_name(M, Use), fail ), error(Formal, Context), true)
    ->  '$rule_remove'(M, Rule),
        throw(error(Formal, Context))
    ;   true
    ).

check_name(M, condition(Head)), '$fact_module'(M:Head, _) =>
    functor(Head, Name, Arity),
    throw(error(existence_error(fact, Name/Arity), context(_, 'declare it before the rule'))).
check_name(M, declared(Head)), \+ '$fact_module'(M:Head, _) =>
    refuse_name(M, Head).
check_name(M, Use), arg(1, Use, Head), undefined(M, Head, _), declared_as(M, Head, _) =>
    refuse_name(M, Head).
check_name(_, _) =>
    true.

declared_as(M, Head, Name/Arity) :-
    functor(Head, Name, _),
    declared(M, Name, Arity, _).

refuse_name(M, Head) :-
    ( is_dict(Head, Culprit) -> true ; functor(Head, Name, Arity), Culprit = Name/Arity ),
    (   declared_as(M, Head, Declared)
    ->  format(atom(Hint), "wrong arity: it is declared as ~q", [Declared])
    ;   Hint = 'declare it with :- fact'
    ),
    throw(error(existence_error(fact, Culprit), context(_, Hint))).
