% Term and goal expansion, and what a hook may ask about the load.

:- module('$expansion',
          [ expand_term/2,
            expand_term/4,
            dcg_translate_rule/4,
            expand_goal/2,
            expand_goal/4,
            prolog_load_context/2,
            '$expand_source'/4,
            '$expanded_query'/2,
            '$expanded_query'/3
          ]).

:- meta_predicate '$expanded_query'(+, :), '$expanded_query'(+, :, 0).

% Runs a query that has dots or quasi quotations. Setup binds its parameters only after the
% expansion, so that their values stay data.
'$expanded_query'(Quotations, Goal) :-
    '$expanded_query'(Quotations, Goal, true).

'$expanded_query'(Quotations, Qualified, Setup) :-
    strip_module(Qualified, M, Goal),
    ( Quotations == [] -> true ; '$parse_quotations'(Quotations, M) ),
    '$expand_dots'((:- Goal), M, (:- Expanded)),
    call(Setup),
    call(M:Expanded).

%!  expand_term(+Term, -Expanded) is det.
%!  expand_term(+Term, ?Layout, -Expanded, -NewLayout) is det.
%
%   Does to Term what loading does: applies term_expansion/2,4, translates
%   grammar rules and the dots of dicts, and applies goal_expansion/2,4 to the bodies. The hooks of
%   the module that is being loaded come first, then those that it inherits from.
%   Expanded is a list if a hook gives one. NewLayout is left unbound, which means unknown.

expand_term(Term, Expanded) :-
    expand_term(Term, _, Expanded, _).

expand_term(Term, Layout, Expanded, _) :-
    '$current_source_module'(M),
    apply_term_hooks(Term, Layout, M, Result),
    (   is_list(Result)
    ->  expand_clauses(Result, dcg_translate_rule, M, Clauses)
    ;   expand_clause(Result, dcg_translate_rule, M, Clauses)
    ),
    Expanded = Clauses.

'$expand_source'(Term, Layout, M, Clauses) :-
    apply_term_hooks(Term, Layout, M, Result),
    as_list(Result, Terms, []),
    expand_clauses(Terms, '$dcg_clause', M, Clauses).

apply_term_hooks(Term, Layout, M, Result) :-
    '$expanders'(term_expansion, M, Hooks),
    through_hooks(Hooks, Term, Layout, Result).

through_hooks([], Term, _, Term).
through_hooks([M/Arity|Hooks], Term, Layout, Result) :-
    (   nonvar(Term),
        (   Arity == 4
        ->  M:term_expansion(Term, Layout, Next, NextLayout)
        ;   M:term_expansion(Term, Next)
        )
    ->  % Each module expands a term once.
        ( Hooks = [M/_|Later] -> true ; Later = Hooks ),
        (   is_list(Next)
        ->  each_through_hooks(Next, Later, Result)
        ;   through_hooks(Later, Next, NextLayout, Result)
        )
    ;   through_hooks(Hooks, Term, Layout, Result)
    ).

each_through_hooks([], _, []).
each_through_hooks([Term|Terms], Hooks, Results) :-
    through_hooks(Hooks, Term, _, Result),
    as_list(Result, Results, Rest),
    each_through_hooks(Terms, Hooks, Rest).

as_list(Term, List, Tail) :-
    (   Term == []
    ->  List = Tail
    ;   is_list(Term)
    ->  Term = [First|Others],
        List = [First|Rest],
        as_list(Others, Rest, Tail)
    ;   List = [Term|Tail]
    ).

expand_clauses([], _, _, []).
expand_clauses([Term|Terms], Translate, M, [Clause|Clauses]) :-
    expand_clause(Term, Translate, M, Clause),
    expand_clauses(Terms, Translate, M, Clauses).

expand_clause(Term, Translate, M, Clause) :-
    (   nonvar(Term),
        Term = (_ --> _)
    ->  call(Translate, Term, Translated)
    ;   Translated = Term
    ),
    '$expand_dots'(Translated, M, Plain),
    '$expanders'(goal_expansion, M, Hooks),
    (   Hooks == []
    ->  Clause = Plain
    ;   expand_bodies(Plain, in(M, Hooks, []), Clause)
    ).

expand_bodies((Head :- Body), In, Clause) =>
    Clause = (Head :- Expanded),
    goal(Body, In, Expanded).
expand_bodies((Head, Guard => Body), In, Clause) =>
    Clause = (Head, Test => Expanded),
    goal(Guard, In, Test),
    goal(Body, In, Expanded).
expand_bodies((Head => Body), In, Clause) =>
    Clause = (Head => Expanded),
    goal(Body, In, Expanded).
expand_bodies((:- Body), In, Clause) =>
    Clause = (:- Expanded),
    goal(Body, In, Expanded).
expand_bodies(Term, _, Clause) =>
    Clause = Term.

%!  dcg_translate_rule(+Rule, ?Layout, -Clause, -NewLayout) is det.
%
%   As dcg_translate_rule/2. NewLayout is left unbound.

dcg_translate_rule(Rule, _, Clause, _) :-
    dcg_translate_rule(Rule, Clause).

%!  expand_goal(+Goal, -Expanded) is det.
%!  expand_goal(+Goal, ?Layout, -Expanded, -NewLayout) is det.
%
%   Applies goal_expansion/2,4 to Goal and to the goals inside it, until
%   nothing changes.

expand_goal(Goal, _, Expanded, _) :-
    expand_goal(Goal, Expanded).

expand_goal(Goal, Expanded) :-
    '$current_source_module'(M),
    '$expanders'(goal_expansion, M, Hooks),
    '$expand_dots'((:- Goal), M, (:- Plain)),
    goal(Plain, in(M, Hooks, []), Result),
    Expanded = Result.

% Done holds the goals that this one came from, so that an expansion may
% contain the goal itself.
goal(Goal, In, Expanded) :-
    In = in(M, Hooks, Done),
    (   \+ callable(Goal)
    ->  Expanded = Goal
    ;   Goal = Other:Inner,
        atom(Other)
    ->  Expanded = Other:Result,
        '$expanders'(goal_expansion, Other, Its),
        goal(Inner, in(Other, Its, Done), Result)
    ;   \+ is_among(Done, Goal),
        rewrite(Hooks, Goal, Next)
    ->  goal(Next, in(M, Hooks, [Goal|Done]), Expanded)
    ;   Goal = (Either ; Or),
        \+ is_conditional(Either)
    ->  goal(Either, In, First),
        goal(Or, In, Second),
        ( is_conditional(First) -> Expanded = (First, true ; Second) ; Expanded = (First ; Second) )
    ;   '$meta_arguments'(M:Goal, Specs)
    ->  Goal =.. [Name|Arguments],
        arguments(Specs, Arguments, In, Results),
        Expanded =.. [Name|Results]
    ;   Expanded = Goal
    ).

is_conditional(Goal) :-
    nonvar(Goal),
    ( Goal = (_ -> _) -> true ; Goal = (_ *-> _) ).

is_among([First|Others], Goal) :-
    (   First == Goal
    ->  true
    ;   is_among(Others, Goal)
    ).

rewrite([M/Arity|Hooks], Goal, Next) :-
    (   (   Arity == 4
        ->  M:goal_expansion(Goal, _, Next, _)
        ;   M:goal_expansion(Goal, Next)
        ),
        Next \== Goal
    ->  true
    ;   rewrite(Hooks, Goal, Next)
    ).

arguments([], [], _, []).
arguments([Spec|Specs], [Argument|Arguments], In, [Result|Results]) :-
    argument(Spec, Argument, In, Result),
    arguments(Specs, Arguments, In, Results).

argument(^, Variable^Goal, In, Result) =>
    Result = Variable^Expanded,
    argument(^, Goal, In, Expanded).
argument(Spec, Goal, In, Result), ( Spec == 0 ; Spec == (^) ) =>
    goal(Goal, In, Result).
argument(Count, Closure, in(M, Hooks, Done), Result), integer(Count), callable(Closure) =>
    % The hooks of system only make goals faster, which a closure would not be.
    findall(Module/Arity, ( member(Module/Arity, Hooks), Module \== system ), Own),
    (   Own \== [],
        Closure \= _:_,
        length(Extra, Count),
        extended(Closure, Extra, Goal),
        rewrite(Own, Goal, Next)
    ->  goal(Next, in(M, Hooks, [Goal|Done]), Expanded),
        closure_for(Expanded, Closure, Extra, M, Result)
    ;   Result = Closure
    ).
argument(_, Argument, _, Result) =>
    Result = Argument.

extended(Closure, Extra, Goal) :-
    Closure =.. Parts,
    append(Parts, Extra, All),
    Goal =.. All.

% A closure that does Goal when it is given the arguments Extra.
closure_for(Goal, Original, Extra, M, Closure) :-
    term_variables(Original, Shared),
    append(Shared, Extra, Arguments),
    (   '$load_context'(_)
    ->  variant_sha1(Arguments-Goal, Hash),
        atom_concat('__aux_closure_', Hash, Name),
        Closure =.. [Name|Shared],
        Head =.. [Name|Arguments],
        ( predicate_property(M:Head, defined) -> true ; compile_aux_clauses([M:(Head :- Goal)]) )
    ;   Closure = Original
    ).

%!  prolog_load_context(?Key, ?Value) is nondet.
%
%   Tells about the load in progress. The keys are module, file, source (the
%   file that includes it), directory, stream, dialect, reload, reloading, script
%   (whether the command line names the file), term, term_position and
%   variable_names. Outside a load only module has a value.

prolog_load_context(Key, Value) :-
    (   '$load_context'(Known)
    ->  (   nb_current('$source_term', Term-Bindings)
        ->  Pairs = [term-Term, variable_names-Bindings|Known]
        ;   Pairs = Known
        )
    ;   '$current_source_module'(M),
        Pairs = [module-M]
    ),
    (   nonvar(Key)
    ->  memberchk(Key-Found, Pairs),
        Value = Found
    ;   member(Key-Value, Pairs)
    ).
