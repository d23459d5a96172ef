% Arithmetic functions that are defined by predicates.

:- module(arithmetic, [arithmetic_function/1, arithmetic_expression_value/2]).

:- meta_predicate arithmetic_function(:), arithmetic_expression_value(:, -).

% declared(Name, Arity, Module)
:- dynamic declared/3.

%!  arithmetic_function(:Indicator) is det.
%
%   Makes Name/Arity a function, computed by the predicate Name with one more argument for the
%   result. Use it as a directive: is/2 and the comparisons in the clauses after it are rewritten
%   to call the predicate. For an expression that is built while the program runs, use
%   arithmetic_expression_value/2.

arithmetic_function(Qualified) :-
    strip_module(Qualified, Module, Indicator),
    (   Indicator = Name/Arity
    ->  must_be(atom, Name),
        must_be(nonneg, Arity)
    ;   type_error(predicate_indicator, Indicator)
    ),
    (   declared(Name, Arity, Module)
    ->  true
    ;   assertz(declared(Name, Arity, Module))
    ).

%!  arithmetic_expression_value(:Expression, -Value) is det.
%
%   Like is/2, knowing the functions declared with arithmetic_function/1 too.

arithmetic_expression_value(Qualified, Value) :-
    strip_module(Qualified, Module, Expression),
    must_be(acyclic, Expression),
    lift_calls(Module, Expression, Plain, Goal, Value is Plain),
    call(Goal).

% Plain is Expression with a variable for each use of a declared function. Goal computes those
% variables, and then runs Rest.
lift_calls(Module, Expression, Plain, Goal, Rest) :-
    (   \+ callable(Expression)
    ->  Plain = Expression,
        Goal = Rest
    ;   Expression =.. [Name|Args],
        length(Args, Arity),
        foldl(lift_calls(Module), Args, PlainArgs, Goal, AfterArgs),
        (   ( declared(Name, Arity, Module) -> Home = Module ; declared(Name, Arity, Home) )
        ->  foldl(argument_value, PlainArgs, Values, AfterArgs, (Home:Call, Rest)),
            append(Values, [Plain], CallArgs),
            Call =.. [Name|CallArgs]
        ;   Plain =.. [Name|PlainArgs],
            AfterArgs = Rest
        )
    ).

% An argument that is no expression, such as a list or a name, is passed as it is.
argument_value(Argument, Value, Goal, Rest) :-
    (   callable(Argument),
        current_arithmetic_function(Argument)
    ->  Goal = (Value is Argument, Rest)
    ;   Value = Argument,
        Goal = Rest
    ).

% The expressions of a goal, and the same goal on other expressions.
expressions(X is A, [A], X is B, [B]).
expressions(A =:= B, [A, B], C =:= D, [C, D]).
expressions(A =\= B, [A, B], C =\= D, [C, D]).
expressions(A < B, [A, B], C < D, [C, D]).
expressions(A > B, [A, B], C > D, [C, D]).
expressions(A =< B, [A, B], C =< D, [C, D]).
expressions(A >= B, [A, B], C >= D, [C, D]).

expand(Goal, Expanded) :-
    expressions(Goal, Expressions, PlainGoal, Plain),
    prolog_load_context(module, Module),
    foldl(lift_calls(Module), Expressions, Plain, Expanded, PlainGoal),
    Expanded \== Goal.

system:goal_expansion(Goal, Expanded) :-
    arithmetic:expand(Goal, Expanded).
