% Taking goals and clause bodies apart, and putting them together.

:- module(prolog_code,
          [ comma_list/2, semicolon_list/2, mkconj/3, mkdisj/3, extend_goal/3, pi_head/2,
            head_name_arity/3, most_general_goal/2, is_control_goal/1, is_predicate_indicator/1
          ]).

%!  comma_list(?Conjunction, ?Goals) is semidet.
%
%   Goals lists the parts of Conjunction. Either may be the input.
%
%       ?- comma_list((a, b, c), Goals).
%       Goals = [a, b, c].

comma_list(Conjunction, Goals) :-
    operands(',', Conjunction, Goals).

%!  semicolon_list(?Disjunction, ?Goals) is semidet.
%
%   Goals lists the branches of Disjunction. Either may be the input.

semicolon_list(Disjunction, Goals) :-
    operands(;, Disjunction, Goals).

operands(Operator, Term, List) :-
    (   var(Term),
        is_list(List)
    ->  List = [First|Rest],
        joined(Rest, First, Operator, Term)
    ;   split(Operator, Term, List, [])
    ).

joined([], Last, _, Last).
joined([Next|Rest], First, Operator, Term) :-
    Term =.. [Operator, First, Right],
    joined(Rest, Next, Operator, Right).

split(Operator, Term, List, Tail) :-
    (   compound(Term),
        compound_name_arguments(Term, Operator, [Left, Right])
    ->  split(Operator, Left, List, Middle),
        split(Operator, Right, Middle, Tail)
    ;   List = [Term|Tail]
    ).

%!  mkconj(+A, +B, -Conjunction) is det.
%
%   Conjunction is (A, B), less a side that is true.

mkconj(A, B, Conjunction) :-
    (   A == true
    ->  Conjunction = B
    ;   B == true
    ->  Conjunction = A
    ;   Conjunction = (A, B)
    ).

%!  mkdisj(+A, +B, -Disjunction) is det.
%
%   Disjunction is (A ; B), less a side that is false or fail.

mkdisj(A, B, Disjunction) :-
    (   ( A == false ; A == fail )
    ->  Disjunction = B
    ;   ( B == false ; B == fail )
    ->  Disjunction = A
    ;   Disjunction = (A ; B)
    ).

%!  extend_goal(+Closure, +Args, -Goal) is det.
%
%   Goal is Closure with Args added, as call/N would run it.

extend_goal(Closure, Args, Goal) :-
    (   Args == []
    ->  Goal = Closure
    ;   var(Closure)
    ->  Goal =.. [call, Closure|Args]
    ;   Closure = Module:Inner
    ->  Goal = Module:Extended,
        extend_goal(Inner, Args, Extended)
    ;   Closure =.. [Name|First],
        append(First, Args, All),
        Goal =.. [Name|All]
    ).

%!  pi_head(?Indicator, ?Head) is det.
%
%   Head is a goal for the predicate Name/Arity or Name//Arity. Either may be the input.

pi_head(Indicator, Head) :-
    (   ( subsumes_term(_:_, Indicator) ; subsumes_term(_:_, Head) )
    ->  Indicator = Module:PlainIndicator,
        Head = Module:PlainHead,
        pi_head(PlainIndicator, PlainHead)
    ;   subsumes_term(_//_, Indicator)
    ->  Indicator = Name//Visible,
        Arity is Visible + 2,
        functor(Head, Name, Arity)
    ;   Indicator = Name/Arity
    ->  functor(Head, Name, Arity)
    ;   type_error(predicate_indicator, Indicator)
    ).

%!  head_name_arity(?Head, ?Name, ?Arity) is det.
%
%   As functor/3, except that a module on Head goes with Name.

head_name_arity(Head, Name, Arity) :-
    (   ( subsumes_term(_:_, Head) ; subsumes_term(_:_, Name) )
    ->  Head = Module:PlainHead,
        Name = Module:PlainName,
        functor(PlainHead, PlainName, Arity)
    ;   functor(Head, Name, Arity)
    ).

%!  most_general_goal(+Goal, -General) is det.
%
%   General is Goal with a fresh variable for each argument.

most_general_goal(Goal, General) :-
    pi_head(Indicator, Goal),
    pi_head(Indicator, General).

%!  is_control_goal(@Goal) is semidet.
%
%   Goal is a conjunction, a disjunction, a condition or a negation.

is_control_goal(Goal) :-
    nonvar(Goal),
    \+ \+ memberchk(Goal, [(_, _), (_ ; _), (_ -> _), (_ *-> _), '|'(_, _), \+ _]).

%!  is_predicate_indicator(@Term) is semidet.
%
%   Term is Name/Arity or Name//Arity, perhaps with a module.

is_predicate_indicator(Term) :-
    ground(Term),
    strip_module(Term, _, Plain),
    (   Plain = Name/Arity
    ->  true
    ;   Plain = Name//Arity
    ),
    atom(Name),
    is_of_type(nonneg, Arity).
