% What the constraints say of some of their variables alone.
%
% Other unknowns are eliminated by substitution, and then by Fourier and Motzkin's method. A fact is
% Relation-Row, which compares the row with 0. Its unknowns stand for themselves, whatever their own rows.

:- module(clpqr_projection, [dumped/4, note_order/1]).
:- autoload_only([]).

:- use_module(library(clpq/simplex)).
:- use_module(library(clpq/solver)).

dumped(Domain, Targets, Names, Constraints) :-
    must_be(list, Targets),
    must_be(list, Names),
    forall(member(Target, Targets), must_be(var, Target)),
    (   same_length(Targets, Names) -> true ; domain_error(same_length, Targets-Names) ),
    findall(Plain, ( projected(Domain, Targets, Found), copy_term_nat(Targets-Found, Plain) ), [Names-Constraints]).

note_order(Spec) :-
    (   is_list(Spec) -> Variables = Spec ; Spec = (A < B) -> Variables = [A, B] ; Spec = (A > B) -> Variables = [B, A]
    ;   type_error(ordering, Spec)
    ),
    (   nb_current('$clpqr_order', Earlier) -> true ; Earlier = [] ),
    append(Earlier, Variables, All),
    b_setval('$clpqr_order', All).

% An equation is solved for the first of its variables that ordering/1 has named, or else for one
% that the program has defined by an equation, or else for the newest.
in_order(Targets, Ordered) :-
    (   nb_current('$clpqr_order', Named) -> true ; Named = [] ),
    include(is_among(Targets), Named, First),
    map_list_to_pairs(claim, Targets, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Others),
    term_variables(First-Others, Ordered).

claim(Variable, Role-Age) :-
    (   get_attr(Variable, clpqr_solver, u(Id, _, _, _, _, _, _, Owner))
    ->  arg(7, Owner, Role),
        Age is -Id
    ;   Role-Age = plain-0
    ).

is_among(Variables, Variable) :-
    member(Other, Variables),
    Other == Variable,
    !.

% The marks below are made inside findall/3.
hide_others(Wanted, All) :-
    maplist(mark(hidden), All),
    maplist(mark(open), Wanted).

mark(Mark, Variable) :-
    (   get_attr(Variable, clpqr_solver, Unknown) -> arg(8, Unknown, Owner), setarg(6, Owner, Mark) ; true ).

is_open(Variable) :-
    get_attr(Variable, clpqr_solver, Unknown),
    arg(8, Unknown, owner(_, _, _, _, _, open, _)).

goals_of(Variable) -->
    (   { is_open(Variable) }
    ->  { get_attr(Variable, clpqr_solver, Unknown),
          arg(8, Unknown, owner(_, Domain, _, _, _, _, _)),
          whole_system(Domain, [Variable], Unknowns, _),
          foldl(variable_of, Unknowns, Owners, []),
          term_variables(Owners, Variables),
          include(is_open, Variables, Targets),
          maplist(mark(shown), Targets),
          projected(Domain, Targets, Constraints),
          atom_concat(clp, Domain, Library)
        },
        (   { Constraints == [] } -> [] ; { comma_list(All, Constraints) }, [Library:{All}] )
    ;   []
    ).

variable_of(u(_, _, _, _, _, _, _, owner(Variable, _, _, _, _, _, _))) -->
    (   { var(Variable) } -> [Variable] ; [] ).

% All that rows and delayed constraints link to the variables.
whole_system(Domain, Variables, Unknowns, Delayed) :-
    maplist(unknown_of(Domain), Variables, Own),
    connected(Own, Linked),
    foldl(waiting, Linked, Waiting, []),
    list_to_set(Waiting, Constraints),
    term_variables(Variables-Constraints, More),
    (   same_length(More, Variables)
    ->  Unknowns-Delayed = Linked-Constraints
    ;   whole_system(Domain, More, Unknowns, Delayed)
    ).

waiting(u(_, _, _, _, _, _, _, owner(_, _, _, _, Delayed, _, _))) -->
    { reverse(Delayed, Oldest) },
    foldl(if_waiting, Oldest).

if_waiting(delayed(IsDone, _, Constraint)) -->
    (   { var(IsDone) } -> [Constraint] ; [] ).

projected(Domain, Given, Constraints) :-
    in_order(Given, Targets),
    whole_system(Domain, Targets, Unknowns, Delayed),
    term_variables(Targets-Delayed, Variables),
    maplist(unknown_of(Domain), Variables, Kept),
    maplist(arg(1), Kept, Ids),
    foldl(facts_of(Ids), Unknowns, Facts0, []),
    partition(is_equation, Facts0, Equations0, Others0),
    without_others(Equations0, Ids, Equations1, Others0, Others1),
    solved(Ids, Equations1, Others1, Solved, Others2),
    partition(is_disequation, Others2, Disequations0, Inequalities0),
    include(is_only_of(Ids), Disequations0, Disequations),
    eliminated(Inequalities0, Ids, Inequalities),
    append(Inequalities, Disequations, Rest),
    maplist(written_equation(Domain), Solved, First),
    maplist(written_fact(Domain), Rest, Second),
    append([First, Second, Delayed], Constraints).

facts_of(Ids, Unknown) -->
    { Unknown = u(Id, State, _, _, _, Low, High, owner(_, _, _, Excluded, _, _, _)), row_of(Unknown, Row) },
    (   { State = fixed(_) }
    ->  []
    ;   (   { State \== free, memberchk(Id, Ids) }
        ->  { sum(Row, -1, row([t(Id, 1, Unknown)], 0), Equation) },
            [zero-Equation]
        ;   []
        ),
        bound_fact(Low, 1, Row),
        bound_fact(High, -1, Row),
        foldl(excluded_fact(Row), Excluded)
    ).

bound_fact(none, _, _) --> [].
bound_fact(b(Limit, Strictness), Side, Row) -->
    { sum(Row, -1, row([], Limit), Difference), scaled(Side, Difference, Fact) },
    [Strictness-Fact].

excluded_fact(Row, Value) -->
    { sum(Row, -1, row([], Value), Fact) },
    [nonzero-Fact].

is_equation(zero-_).
is_disequation(nonzero-_).

other_in(Ids, _-row(Terms, _), Id) :-
    member(t(Id, _, _), Terms),
    \+ memberchk(Id, Ids).

is_only_of(Ids, Fact) :-
    \+ other_in(Ids, Fact, _).

factor_in(Id, _-row(Terms, _), Factor) :-
    (   memberchk(t(Id, Found, _), Terms) -> Factor = Found ; Factor = 0 ).

cancel(Id, Equation, Relation-Row, Relation-Cancelled) :-
    factor_in(Id, Equation, Pivot),
    factor_in(Id, Relation-Row, Factor),
    Times is -Factor rdiv Pivot,
    Equation = _-Other,
    sum(Row, Times, Other, Cancelled).

without_others([], _, [], Facts, Facts).
without_others([Equation|Equations], Ids, Kept, Facts0, Facts) :-
    (   other_in(Ids, Equation, Id)
    ->  maplist(cancel(Id, Equation), Equations, Rest),
        maplist(cancel(Id, Equation), Facts0, Facts1),
        Kept = More
    ;   Rest-Facts1 = Equations-Facts0,
        Kept = [Equation|More]
    ),
    without_others(Rest, Ids, More, Facts1, Facts).

% Solved has Id-Equation. That unknown is in no other equation or fact.
solved(Ids, Equations, Facts0, Solved, Facts) :-
    foldl(solve_for, Ids, Equations-[]-Facts0, _-Reversed-Facts),
    keysort(Reversed, Solved).

solve_for(Id, Equations0-Solved0-Facts0, Equations-Solved-Facts) :-
    (   select(Equation, Equations0, Others),
        factor_in(Id, Equation, Factor),
        Factor =\= 0
    ->  pairs_keys_values(Solved0, Subjects, Earlier),
        maplist(maplist(cancel(Id, Equation)), [Others, Earlier, Facts0], [Equations, Cancelled, Facts]),
        pairs_keys_values(Updated, Subjects, Cancelled),
        Solved = [Id-Equation|Updated]
    ;   Equations-Solved-Facts = Equations0-Solved0-Facts0
    ).

% The unknown that makes the fewest new inequalities goes first.
eliminated(Facts0, Ids, Facts) :-
    findall(Id, ( member(Fact, Facts0), other_in(Ids, Fact, Id) ), Found),
    sort(Found, Others),
    (   Others \== []
    ->  map_list_to_pairs(growth(Facts0), Others, Ranked),
        keysort(Ranked, [Growth-Id|_]),
        partition(side_of(Id), Facts0, Below, Neither, Above),
        foldl(combined_with_all(Id, Above), Below, Facts1, Neither),
        (   Growth > 0 -> needed(Facts1, Facts2) ; Facts2 = Facts1 ),
        eliminated(Facts2, Ids, Facts)
    ;   needed(Facts0, Facts)
    ).

side_of(Id, Fact, Order) :-
    factor_in(Id, Fact, Factor),
    compare(Order, Factor, 0).

growth(Facts, Id, Growth) :-
    partition(side_of(Id), Facts, Below, _, Above),
    length(Below, B),
    length(Above, A),
    Growth is A * B - A - B.

combined_with_all(Id, Above, Below) -->
    foldl(combined(Id, Below), Above).

combined(Id, Below, Above) -->
    { cancel(Id, Below, Above, Relation-Row),
      ( Below = strict-_ -> Strictness = strict ; Strictness = Relation )
    },
    [Strictness-Row].

% Drops each inequality that the others imply. A solver of their own is asked.
needed(Facts0, Facts) :-
    exclude(is_constant, Facts0, Facts1),
    hash_new(Variables),
    maplist(as_constraint(Variables), Facts1, Constraints),
    pairs_keys_values(Pairs, Facts1, Constraints),
    irredundant(Pairs, [], Facts).

is_constant(_-row([], _)).

as_constraint(Variables, Relation-row(Terms, Constant), Constraint) :-
    foldl(plus_stand_in(Variables), Terms, Constant, Sum),
    (   Relation == strict -> Constraint = (Sum > 0) ; Constraint = (Sum >= 0) ).

plus_stand_in(Variables, t(Id, Factor, _), Sum, Sum + Factor * Variable) :-
    hash_get(Variables, Id, new(Variable), new(Variable)),
    hash_put(Variables, Id, new(Variable)).

irredundant([], _, []).
irredundant([Fact-Constraint|Pairs], Earlier, Facts) :-
    pairs_values(Pairs, Later),
    (   \+ \+ ( maplist(post(q), Earlier), maplist(post(q), Later), is_entailed(q, Constraint) )
    ->  irredundant(Pairs, Earlier, Facts)
    ;   Facts = [Fact|Rest],
        irredundant(Pairs, [Constraint|Earlier], Rest)
    ).

written_equation(Domain, Id-(_-Row), Variable = Sum) :-
    Row = row(Terms, _),
    memberchk(t(Id, Factor, Unknown), Terms),
    phrase(variable_of(Unknown), [Variable]),
    Times is -1 rdiv Factor,
    sum(row([t(Id, 1, Unknown)], 0), Times, Row, row(Others, Constant)),
    (   Constant == 0, Others = [First|Rest]
    ->  written_sum(Domain, First, Rest, Sum)
    ;   outward(Domain, Constant, Start),
        foldl(plus_term(Domain), Others, Start, Sum)
    ).

written_fact(Domain, Relation-Row, Constraint) :-
    Row = row([t(_, Factor, _)|_], _),
    Times is 1 rdiv Factor,
    scaled(Times, Row, row([First|Rest], Constant)),
    written_sum(Domain, First, Rest, Sum),
    Limit is -Constant,
    outward(Domain, Limit, Number),
    Side is sign(Factor),
    memberchk(Relation-Side-Name, [loose-1-(>=), loose-(-1)-(=<), strict-1-(>), strict-(-1)-(<), nonzero-_-(=\=)]),
    Constraint =.. [Name, Sum, Number].

written_sum(Domain, t(_, Factor, Unknown), Rest, Sum) :-
    (   Factor == -1 -> product(Domain, 1, Unknown, Plain), First = -Plain ; product(Domain, Factor, Unknown, First) ),
    foldl(plus_term(Domain), Rest, First, Sum).

plus_term(Domain, t(_, Factor, Unknown), Sum0, Sum) :-
    Size is abs(Factor),
    product(Domain, Size, Unknown, Product),
    (   Factor < 0 -> Sum = Sum0 - Product ; Sum = Sum0 + Product ).

product(Domain, Factor, Unknown, Product) :-
    phrase(variable_of(Unknown), [Variable]),
    (   Factor == 1 -> Product = Variable ; outward(Domain, Factor, Number), Product = Number * Variable ).
