% Constraints on Prolog variables, for library(clpq) and library(clpr). Domain is q or r. Both compute
% with exact rationals; r takes and gives floats.
%
% A variable's attribute is an unknown of the simplex, whose owner is
% owner(Variable, Domain, Token, Excluded, Delayed, Shown, Role). Excluded has the values that it must
% not take. Role is `defined` once it has stood alone on a side of an equation.
% Delayed has delayed(IsDone, Domain, Constraint) for the constraints that are not linear yet.

:- module(clpqr_solver,
          [ post/2, is_entailed/2, infimum/5, supremum/5, optimise/3, integer_infimum/6,
            unknown_of/3, connected/2, outward/3, library_of/2
          ]).
:- autoload_only([]).

:- use_module(library(clpq/simplex)).

% token(LastId) outlives backtracking. A copy of a variable has a copy of it.
token(Token) :-
    (   nb_current('$clpqr', Token)
    ->  true
    ;   nb_setval('$clpqr', token(0)),
        nb_getval('$clpqr', Token)
    ).

new_ids(Token, Count, Last) :-
    arg(1, Token, Last),
    Next is Last + Count,
    nb_setarg(1, Token, Next).

fresh_unknown(Domain, Variable, Unknown) :-
    token(Token),
    new_ids(Token, 1, Last),
    Id is Last + 1,
    new_unknown(Id, owner(Variable, Domain, Token, [], [], open, plain), Unknown).

unknown_of(Domain, Variable, Unknown) :-
    (   get_attr(Variable, clpqr_solver, Unknown)
    ->  adopt(Domain, Unknown)
    ;   fresh_unknown(Domain, Variable, Unknown),
        put_attr(Variable, clpqr_solver, Unknown)
    ).

library_of(Variable, Library) :-
    get_attr(Variable, clpqr_solver, Unknown),
    arg(8, Unknown, owner(_, Domain, _, _, _, _, _)),
    atom_concat(clp, Domain, Library).

% A copy has the ids of its original, until it is first used.
adopt(Domain, Unknown) :-
    arg(8, Unknown, owner(Variable, Own, Held, _, _, _, _)),
    token(Token),
    (   Own \== Domain
    ->  permission_error('mix CLP(Q) variables with', 'CLP(R) variables:', Variable)
    ;   same_term(Held, Token)
    ->  true
    ;   connected([Unknown], All),
        All = [u(First, _, _, _, _, _, _, _)|_],
        last(All, u(Newest, _, _, _, _, _, _, _)),
        Count is Newest - First + 1,
        new_ids(Token, Count, Last),
        Offset is Last + 1 - First,
        maplist(renumber(Offset, Token), All)
    ).

renumber(Offset, Token, Unknown) :-
    Unknown = u(Old, State, _, _, _, _, _, Owner),
    Id is Old + Offset,
    setarg(1, Unknown, Id),
    setarg(3, Owner, Token),
    (   State = row(Terms, Constant)
    ->  maplist(shifted(Offset), Terms, Shifted),
        setarg(2, Unknown, row(Shifted, Constant))
    ;   true
    ).

shifted(Offset, t(Old, Factor, Unknown), t(Id, Factor, Unknown)) :-
    Id is Old + Offset.

% The unknowns that rows link to these, in the order of their ids.
connected(Unknowns, All) :-
    hash_new(Seen),
    phrase(reached(Unknowns, Seen), Found),
    sort(1, @<, Found, All).

reached([], _) --> [].
reached([Unknown|Pending], Seen) -->
    { Unknown = u(Id, State, Users, _, _, _, _, _) },
    (   { hash_get(Seen, Id, new, new) }
    ->  [Unknown],
        { hash_put(Seen, Id, old),
          (   State = row(Terms, _) -> maplist(arg(3), Terms, Linked) ; Linked = Users ),
          append(Linked, Pending, More)
        }
    ;   { More = Pending }
    ),
    reached(More, Seen).

inward(Domain, Number, Exact) :-
    (   rational(Number)
    ->  Exact = Number
    ;   abs(Number) < inf
    ->  Exact is rationalize(Number)
    ;   expression_error(Domain, Number)
    ).

outward(q, Exact, Exact).
outward(r, Exact, Float) :-
    Float is float(Exact).

% Floats that have been rounded on their way may miss by this much.
is_negligible(q, Number) :- Number =:= 0.
is_negligible(r, Number) :- abs(Number) < 1.0e-10.

expression_error(Domain, Term) :-
    atomic_list_concat([clp, Domain, '_expression'], Type),
    type_error(Type, Term).

% linear(+Expression, +Domain, -Row, -Others). Others are Factor-Term, for what is not linear yet.
linear(Expression, Domain, row(Terms, Constant), Others) :-
    parts(Expression, 1, Domain, 0, Offset, Parts, []),
    partition(is_of_unknown, Parts, Known, Others),
    foldl(expanded, Known, Offset-Unsorted, Constant-[]),
    sort(1, @=<, Unsorted, Sorted),
    gathered(Sorted, Terms).

is_of_unknown(_*_).

expanded(Factor*Unknown, Constant0-Terms, Constant-Tail) :-
    row_of(Unknown, Row),
    scaled(Factor, Row, row(Own, More)),
    append(Own, Tail, Terms),
    Constant is Constant0 + More.

gathered([], []).
gathered([t(Id, A, Unknown)|Terms], Gathered) :-
    (   Terms = [t(Id, B, _)|Rest]
    ->  Sum is A + B,
        gathered([t(Id, Sum, Unknown)|Rest], Gathered)
    ;   (   A == 0 -> Gathered = More ; Gathered = [t(Id, A, Unknown)|More] ),
        gathered(Terms, More)
    ).

parts(X, Factor, Domain, Constant0, Constant) -->
    (   { var(X) }
    ->  { unknown_of(Domain, X, Unknown), Constant = Constant0 },
        [Factor*Unknown]
    ;   { number(X) }
    ->  { inward(Domain, X, Exact), Constant is Constant0 + Factor * Exact }
    ;   { X = A + B }
    ->  parts(A, Factor, Domain, Constant0, Constant1),
        parts(B, Factor, Domain, Constant1, Constant)
    ;   { X = A - B }
    ->  parts(A, Factor, Domain, Constant0, Constant1),
        parts(-B, Factor, Domain, Constant1, Constant)
    ;   { X = -A }
    ->  { Negated is -Factor },
        parts(A, Negated, Domain, Constant0, Constant)
    ;   { X = +A }
    ->  parts(A, Factor, Domain, Constant0, Constant)
    ;   { simpler(X, Domain, Times, Inner) }
    ->  { Times \== undefined, Product is Factor * Times },
        parts(Inner, Product, Domain, Constant0, Constant)
    ;   [Factor-X],
        { Constant = Constant0 }
    ).

constant(Expression, Domain, Value) :-
    (   number(Expression)
    ->  inward(Domain, Expression, Value)
    ;   nonvar(Expression),
        linear(Expression, Domain, row([], Value), [])
    ).

% simpler(+Term, +Domain, -Factor, -Inner): it is a known multiple of something. Factor may be undefined.
simpler(A * B, Domain, Factor, Inner) =>
    (   constant(A, Domain, Factor) -> Inner = B ; constant(B, Domain, Factor), Inner = A ).
simpler(A rdiv B, Domain, Factor, Inner) =>
    simpler(A / B, Domain, Factor, Inner).
simpler(A / B, Domain, Factor, Inner) =>
    constant(B, Domain, Divisor),
    (   Divisor =:= 0 -> Factor = undefined ; Factor is 1 rdiv Divisor ),
    Inner = A.
simpler(Term, Domain, Factor, Inner), power(Term, Base, Exponent) =>
    constant(Exponent, Domain, Degree),
    (   Degree == 1
    ->  Factor-Inner = 1-Base
    ;   Degree == 0
    ->  Factor-Inner = 1-1
    ;   constant(Base, Domain, Number),
        Inner = 1,
        (   \+ integer(Degree)
        ->  evaluated(float(Number) ** float(Degree), Domain, Factor)
        ;   Degree > 0
        ->  evaluated(Number ^ Degree, Domain, Factor)
        ;   evaluated(1 rdiv Number ^ abs(Degree), Domain, Factor)
        )
    ).
simpler(Term, Domain, Factor, Inner), function(Term, Arguments, Values, Formula) =>
    maplist(constant_in(Domain), Arguments, Values),
    Inner = 1,
    evaluated(Formula, Domain, Factor).
simpler(Term, Domain, _, _) =>
    expression_error(Domain, Term).

evaluated(Formula, Domain, Exact) :-
    (   catch(Value is Formula, error(evaluation_error(_), _), fail)
    ->  inward(Domain, Value, Exact)
    ;   Exact = undefined
    ).

constant_in(Domain, Expression, Value) :-
    constant(Expression, Domain, Value).

power(A ^ B, A, B).
power(A ** B, A, B).
power(pow(A, B), A, B).
power(exp(A, B), A, B).

function(abs(A), [A], [X], abs(X)).
function(sin(A), [A], [X], sin(X)).
function(cos(A), [A], [X], cos(X)).
function(tan(A), [A], [X], tan(X)).
function(min(A, B), [A, B], [X, Y], min(X, Y)).
function(max(A, B), [A, B], [X, Y], max(X, Y)).
function(#(Name), [], [], Name) :- memberchk(Name, [pi, e]).

post(Domain, Constraints) :-
    must_be(acyclic, Constraints),
    posted(Constraints, Domain).

posted(Constraint, _), var(Constraint) => instantiation_error(Constraint).
posted((A, B), Domain) => posted(A, Domain), posted(B, Domain).
posted((A ; B), Domain) => ( posted(A, Domain) ; posted(B, Domain) ).
posted(Constraint, Domain), relation(Constraint, Relation, Difference) =>
    linear(Difference, Domain, Row, Others),
    (   Relation == zero -> Difference = Left - Right, note_defined(Left), note_defined(Right) ; true ),
    (   Others == []
    ->  phrase(imposed(Relation, Row, Domain), Fixed),
        announce(Fixed)
    ;   Relation == zero, Row = row([], Constant), Others = [Factor-Term], Factor =\= 0,
        Value is -Constant rdiv Factor,
        inverse(Term, Value, Domain, Simpler)
    ->  posted(Simpler, Domain)
    ;   pairs_values(Others, Terms),
        maplist(check_inside(Domain), Terms),
        term_variables(Constraint, Variables),
        maplist(delay(delayed(_, Domain, Constraint)), Variables)
    ).
posted(Other, Domain) =>
    atomic_list_concat([clp, Domain, '_constraint'], Type),
    type_error(Type, Other).

note_defined(Side) :-
    (   get_attr(Side, clpqr_solver, Unknown) -> arg(8, Unknown, Owner), setarg(7, Owner, defined) ; true ).

check_inside(Domain, Term) :-
    forall(arg(_, Term, Argument), ignore(linear(Argument, Domain, _, _))).

% How the difference of its sides stands to 0.
relation(A = B, zero, A - B).
relation(A =:= B, zero, A - B).
relation(A =\= B, nonzero, A - B).
relation(A >= B, above(loose), A - B).
relation(A =< B, above(loose), B - A).
relation(<=(A, B), above(loose), B - A).
relation(A > B, above(strict), A - B).
relation(A < B, above(strict), B - A).

imposed(Relation, row([], Constant), Domain) --> !,
    {   is_negligible(Domain, Constant)
    ->  memberchk(Relation, [zero, above(loose)])
    ;   Relation = above(_)
    ->  Constant > 0
    ;   Relation == nonzero
    }.
imposed(zero, Row, _) -->
    equate(Row).
imposed(nonzero, Row, Domain) -->
    { subject(Row, Domain, Unknown, _, Limit),
      arg(8, Unknown, Owner),
      arg(4, Owner, Excluded),
      setarg(4, Owner, [Limit|Excluded])
    }.
imposed(above(Strictness), Row, Domain) -->
    { subject(Row, Domain, Unknown, Side, Limit) },
    bound(Unknown, Side, Limit, Strictness).

% The row is 0 where the unknown is at the limit, and grows towards that side.
subject(row(Terms, Constant), Domain, Unknown, Side, Limit) :-
    (   Terms = [t(_, Factor, Unknown)]
    ->  Side is sign(Factor),
        Limit is -Constant rdiv Factor
    ;   fresh_unknown(Domain, none, Unknown),
        define(Unknown, row(Terms, 0)),
        Side = 1,
        Limit is -Constant
    ).

% inverse(+Term, +Value, +Domain, -Constraint): Term = Value, for one unknown part.
inverse(A / B, Value, Domain, Constraint) :-
    constant(A, Domain, _),
    Constraint = ( A = Value * B, B =\= 0 ).
inverse(Term, Value, Domain, Constraint) :-
    (   Term = Base * Again, Base == Again -> Exponent = 2 ; power(Term, Base, Exponent) ),
    (   constant(Exponent, Domain, Degree)
    ->  roots(Value, Degree, Domain, Base, Constraint)
    ;   constant(Base, Domain, Radix),
        Radix > 0,
        Radix =\= 1,
        (   Value > 0
        ->  Estimate is log(Value) / log(Radix),
            nearest(Estimate, Radix ^ Whole =:= Value, Whole, Logarithm),
            Constraint = ( Exponent = Logarithm )
        ;   Constraint = ( 0 = 1 )
        )
    ).
inverse(Term, Value, _, Constraint) :-
    memberchk(Term-Inverse, [sin(A)-asin(Value), cos(A)-acos(Value), tan(A)-atan(Value)]),
    (   catch(Angle is Inverse, error(evaluation_error(_), _), fail)
    ->  Constraint = ( A = Angle )
    ;   Constraint = ( 0 = 1 )
    ).

nearest(Estimate, Test, Whole, Number) :-
    Whole is round(Estimate),
    (   Whole >= 0, call(Test) -> Number = Whole ; Number = Estimate ).

% In q, a root that is not rational is left to wait.
roots(Value, Degree, Domain, Base, Constraint) :-
    (   Value =:= 0
    ->  ( Degree > 0 -> Constraint = ( Base = 0 ) ; Constraint = ( 0 = 1 ) )
    ;   Value < 0, \+ ( integer(Degree), Degree mod 2 =:= 1 )
    ->  Constraint = ( 0 = 1 )
    ;   Size is abs(Value),
        (   exact_root(Size, Degree, Root)
        ->  true
        ;   Domain == r,
            Root is float(Size) ** (1 / float(Degree))
        ),
        (   integer(Degree), Degree mod 2 =:= 0
        ->  Constraint = ( Base = Root ; Base = -Root )
        ;   Constraint = ( Base = Sign * Root ),
            Sign is sign(Value)
        )
    ).

exact_root(Size, Degree, Root) :-
    integer(Degree),
    Degree > 0,
    rational(Size, Numerator, Denominator),
    nth_integer_root_and_remainder(Degree, Numerator, Top, 0),
    nth_integer_root_and_remainder(Degree, Denominator, Bottom, 0),
    Root is Top rdiv Bottom.

delay(Delayed, Variable) :-
    arg(2, Delayed, Domain),
    unknown_of(Domain, Variable, Unknown),
    arg(8, Unknown, Owner),
    arg(5, Owner, Others),
    setarg(5, Owner, [Delayed|Others]).

% The variables are bound all at once, and only when the simplex is in order again.
announce(Fixed) :-
    foldl(binding, Fixed, []-[], Variables-Values),
    Variables = Values.

binding(u(_, fixed(Exact), _, _, _, _, _, Owner), Variables0-Values0, Variables-Values) :-
    Owner = owner(Variable, Domain, _, Excluded, _, _, _),
    \+ ( member(Other, Excluded), is_negligible(Domain, Other - Exact) ),
    (   var(Variable)
    ->  outward(Domain, Exact, Value),
        Variables-Values = [Variable|Variables0]-[Value|Values0]
    ;   Variables-Values = Variables0-Values0
    ).

attr_unify_hook(Unknown, Other) :-
    arg(8, Unknown, owner(_, Domain, _, _, Delayed, _, _)),
    (   var(Other), \+ get_attr(Other, clpqr_solver, _)
    ->  put_attr(Other, clpqr_solver, Unknown)
    ;   Domain == r, number(Other), arg(2, Unknown, fixed(Exact)), Other =:= float(Exact)
    ->  resume(Delayed)
    ;   (   ( var(Other) ; rational(Other) ; Domain == r, float(Other) )
        ->  true
        ;   ( Domain == q -> type_error(rational, Other) ; type_error(number, Other) )
        ),
        adopt(Domain, Unknown),
        linear(Other, Domain, Row, []),
        row_of(Unknown, Own),
        sum(Own, -1, Row, Difference),
        phrase(imposed(zero, Difference, Domain), Fixed),
        announce(Fixed),
        (   var(Other), arg(2, Unknown, fixed(Exact))
        ->  outward(Domain, Exact, Other)
        ;   true
        ),
        resume(Delayed)
    ).

resume(Delayed) :-
    reverse(Delayed, Oldest),
    maplist(resume_one, Oldest).

resume_one(delayed(IsDone, Domain, Constraint)) :-
    (   var(IsDone) -> IsDone = true, posted(Constraint, Domain) ; true ).

is_entailed(Domain, Constraint) :-
    must_be(acyclic, Constraint),
    negation(Constraint, Domain, Negation),
    \+ posted(Negation, Domain).

negation(Constraint, _, _), var(Constraint) => instantiation_error(Constraint).
negation((A, B), Domain, Negation) => negation(A, Domain, NotA), negation(B, Domain, NotB), Negation = (NotA ; NotB).
negation((A ; B), Domain, Negation) => negation(A, Domain, NotA), negation(B, Domain, NotB), Negation = (NotA, NotB).
negation(Constraint, _, Negation), relation(Constraint, Relation, Difference) =>
    memberchk(Relation-Negation,
              [ zero-(Difference =\= 0), nonzero-(Difference = 0),
                above(loose)-(Difference < 0), above(strict)-(Difference =< 0)
              ]).
negation(Other, Domain, _) => posted(Other, Domain).

% The least value of an expression and the values of others there, all exact. Nothing is changed.
lowest(Domain, Expression, Others, Least, Values) :-
    must_be(acyclic, Expression-Others),
    must_be(list, Others),
    findall(Found-Point, lowest_point(Domain, Expression, Others, Found, Point), [Least-Values]).

lowest_point(Domain, Expression, Others, Least, Values) :-
    maplist(as_unknown(Domain), [Expression|Others], [Objective|Unknowns]),
    least(Objective, Least),
    maplist(arg(4), Unknowns, Values).

as_unknown(Domain, Expression, Unknown) :-
    linear(Expression, Domain, Row, Others),
    (   Others == []
    ->  true
    ;   throw(error(instantiation_error, context(_, 'the expression is not linear yet')))
    ),
    fresh_unknown(Domain, none, Unknown),
    define(Unknown, Row).

infimum(Domain, Expression, Infimum, Others, Vertex) :-
    lowest(Domain, Expression, Others, Least, Values),
    maplist(outward(Domain), [Least|Values], Found),
    maplist(is_result(Domain), [Infimum|Vertex], Found).

supremum(Domain, Expression, Supremum, Others, Vertex) :-
    lowest(Domain, -Expression, Others, Least, Values),
    Greatest is -Least,
    maplist(outward(Domain), [Greatest|Values], Found),
    maplist(is_result(Domain), [Supremum|Vertex], Found).

is_result(Domain, Result, Value) :-
    (   number(Result) -> is_negligible(Domain, Result - Value) ; Result = Value ).

% Sign is 1 to minimise and -1 to maximise.
optimise(Domain, Sign, Expression) :-
    lowest(Domain, Sign * Expression, [], Least, []),
    posted(Sign * Expression = Least, Domain).

% Branch and bound. A value within Tolerance of an integer counts as one.
integer_infimum(Domain, Integers, Expression, Tolerance, Infimum, Vertex) :-
    must_be(list, Integers),
    Best = best(none),
    forall(whole_point(Domain, Integers, Expression, Tolerance, Best, Point), nb_setarg(1, Best, Point)),
    Best = best(Least-Vertex),
    outward(Domain, Least, Found),
    is_result(Domain, Infimum, Found).

whole_point(Domain, Integers, Expression, Tolerance, Best, Point) :-
    lowest(Domain, Expression, Integers, Least, Values),
    \+ ( arg(1, Best, Known-_), Least >= Known ),
    pairs_keys_values(Pairs, Integers, Values),
    (   member(Integer-Value, Pairs),
        abs(Value - round(Value)) > Tolerance
    ->  Below is floor(Value),
        (   posted(Integer =< Below, Domain) ; posted(Integer >= Below + 1, Domain) ),
        whole_point(Domain, Integers, Expression, Tolerance, Best, Point)
    ;   maplist(integer, Values),
        \+ maplist(fixed_at(Domain), Pairs)
    ->  % The vertex lies on a strict bound.
        once(( member(Integer-Whole, Pairs), \+ is_entailed(Domain, Integer = Whole) )),
        posted(( Integer = Whole ; Integer =< Whole - 1 ; Integer >= Whole + 1 ), Domain),
        whole_point(Domain, Integers, Expression, Tolerance, Best, Point)
    ;   maplist(rounded, Values, Wholes),
        Point = Least-Wholes
    ).

fixed_at(Domain, Integer-Whole) :-
    posted(Integer = Whole, Domain).

rounded(Value, Whole) :-
    Whole is round(Value).

project_attributes(Wanted, All) :-
    clpqr_projection:hide_others(Wanted, All).

attribute_goals(Variable) -->
    clpqr_projection:goals_of(Variable).
