% Lambda expressions: Params>>Body, Free/Params>>Body, Free/Goal and \X^Body.
%
% A lambda is copied before each call, so it binds none of its own variables, except those
% named in Free. Variables that are bound by then keep their values.

:- module(yall,
          [ (>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9,
            (/)/2, (/)/3, (/)/4, (/)/5, (/)/6, (/)/7, (/)/8, (/)/9,
            (\)/2, (\)/3, (\)/4, (\)/5, (\)/6, (\)/7, (\)/8,
            is_lambda/1, lambda_calls/2, lambda_calls/3
          ]).

:- meta_predicate
    '>>'(?, 0), '>>'(?, :, ?), '>>'(?, :, ?, ?), '>>'(?, :, ?, ?, ?), '>>'(?, :, ?, ?, ?, ?),
    '>>'(?, :, ?, ?, ?, ?, ?), '>>'(?, :, ?, ?, ?, ?, ?, ?), '>>'(?, :, ?, ?, ?, ?, ?, ?, ?),
    '/'(?, 0), '/'(?, 1, ?), '/'(?, 2, ?, ?), '/'(?, 3, ?, ?, ?), '/'(?, 4, ?, ?, ?, ?),
    '/'(?, 5, ?, ?, ?, ?, ?), '/'(?, 6, ?, ?, ?, ?, ?, ?), '/'(?, 7, ?, ?, ?, ?, ?, ?, ?),
    \(:, ?), \(:, ?, ?), \(:, ?, ?, ?), \(:, ?, ?, ?, ?), \(:, ?, ?, ?, ?, ?),
    \(:, ?, ?, ?, ?, ?, ?), \(:, ?, ?, ?, ?, ?, ?, ?).

%!  >>(+Params, :Body) is nondet.
%!  >>(+Params, :Body, ?A1) is nondet.
%!  >>(+Params, :Body, ?A1, ?A2) is nondet.
%!  >>(+Params, :Body, ?A1, ?A2, ?A3) is nondet.
%!  >>(+Params, :Body, ?A1, ?A2, ?A3, ?A4) is nondet.
%!  >>(+Params, :Body, ?A1, ?A2, ?A3, ?A4, ?A5) is nondet.
%!  >>(+Params, :Body, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6) is nondet.
%!  >>(+Params, :Body, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6, ?A7) is nondet.
%
%   Unifies the arguments with a copy of the list Params and calls the copy of Body, with any
%   arguments that are left over. Params may be {X, ...}/List, to share X and the rest with the
%   caller.
%
%       ?- maplist([X, Y]>>(Y is X * X), [1, 2, 3], Squares).
%       Squares = [1, 4, 9].
%
%   @error domain_error(lambda_parameters, Lambda) if there are more parameters than arguments.

'>>'(Params, Body) :-
    copy_lambda(Params, Body, List, Goal),
    call_lambda(List, [], Goal, Params>>Body).

'>>'(Params, Body, A1) :-
    copy_lambda(Params, Body, List, Goal),
    (   List = [P1]
    ->  P1 = A1,
        call(Goal)
    ;   call_lambda(List, [A1], Goal, Params>>Body)
    ).

'>>'(Params, Body, A1, A2) :-
    copy_lambda(Params, Body, List, Goal),
    (   List = [P1, P2]
    ->  P1 = A1, P2 = A2,
        call(Goal)
    ;   call_lambda(List, [A1, A2], Goal, Params>>Body)
    ).

'>>'(Params, Body, A1, A2, A3) :-
    copy_lambda(Params, Body, List, Goal),
    (   List = [P1, P2, P3]
    ->  P1 = A1, P2 = A2, P3 = A3,
        call(Goal)
    ;   call_lambda(List, [A1, A2, A3], Goal, Params>>Body)
    ).

'>>'(Params, Body, A1, A2, A3, A4) :-
    copy_lambda(Params, Body, List, Goal),
    (   List = [P1, P2, P3, P4]
    ->  P1 = A1, P2 = A2, P3 = A3, P4 = A4,
        call(Goal)
    ;   call_lambda(List, [A1, A2, A3, A4], Goal, Params>>Body)
    ).

'>>'(Params, Body, A1, A2, A3, A4, A5) :-
    copy_lambda(Params, Body, List, Goal),
    call_lambda(List, [A1, A2, A3, A4, A5], Goal, Params>>Body).

'>>'(Params, Body, A1, A2, A3, A4, A5, A6) :-
    copy_lambda(Params, Body, List, Goal),
    call_lambda(List, [A1, A2, A3, A4, A5, A6], Goal, Params>>Body).

'>>'(Params, Body, A1, A2, A3, A4, A5, A6, A7) :-
    copy_lambda(Params, Body, List, Goal),
    call_lambda(List, [A1, A2, A3, A4, A5, A6, A7], Goal, Params>>Body).

copy_lambda(Params, Body, List, Goal) :-
    (   is_list(Params)
    ->  renamed({}, Params-Body, List-Goal)
    ;   nonvar(Params),
        Params = Free/Params1
    ->  must_be(list, Params1),
        copy_sharing(Free, Params1-Body, List-Goal)
    ;   must_be(list, Params)
    ).

copy_sharing(Free, Term, Copy) :-
    (   is_free(Free)
    ->  renamed(Free, Term, Copy)
    ;   must_be(nonvar, Free),
        type_error(lambda_free, Free)
    ).

renamed(Free, Term, Copy) :-
    (   '$copy_lambda'(Free, Term, Copy)
    ->  true
    ;   term_variables(Free, Shared),
        copy_term_nat(Shared-Term, Shared-Copy)
    ).

is_free(Free) :-
    nonvar(Free),
    (   Free = {_}
    ->  true
    ;   Free == {}
    ).

call_lambda(List, Args, Goal, Lambda) :-
    bind_parameters(List, Args, Extra, Lambda),
    Call =.. [call, Goal|Extra],
    call(Call).

bind_parameters([], Extra, Extra, _).
bind_parameters([Param|Params], Args, Extra, Lambda) :-
    (   Args = [Arg|Rest]
    ->  Param = Arg,
        bind_parameters(Params, Rest, Extra, Lambda)
    ;   domain_error(lambda_parameters, Lambda)
    ).

%!  /(+Free, :Goal) is nondet.
%!  /(+Free, :Goal, ?A1) is nondet.
%!  /(+Free, :Goal, ?A1, ?A2) is nondet.
%!  /(+Free, :Goal, ?A1, ?A2, ?A3) is nondet.
%!  /(+Free, :Goal, ?A1, ?A2, ?A3, ?A4) is nondet.
%!  /(+Free, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5) is nondet.
%!  /(+Free, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6) is nondet.
%!  /(+Free, :Goal, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6, ?A7) is nondet.
%
%   Calls a copy of Goal that shares only the variables of Free, which is {X, ...} or {}.

'/'(Free, Goal) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy).

'/'(Free, Goal, A1) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy, A1).

'/'(Free, Goal, A1, A2) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy, A1, A2).

'/'(Free, Goal, A1, A2, A3) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy, A1, A2, A3).

'/'(Free, Goal, A1, A2, A3, A4) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy, A1, A2, A3, A4).

'/'(Free, Goal, A1, A2, A3, A4, A5) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy, A1, A2, A3, A4, A5).

'/'(Free, Goal, A1, A2, A3, A4, A5, A6) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy, A1, A2, A3, A4, A5, A6).

'/'(Free, Goal, A1, A2, A3, A4, A5, A6, A7) :-
    copy_sharing(Free, Goal, Copy),
    call(Copy, A1, A2, A3, A4, A5, A6, A7).

%!  \(:Lambda, ?A1) is nondet.
%!  \(:Lambda, ?A1, ?A2) is nondet.
%!  \(:Lambda, ?A1, ?A2, ?A3) is nondet.
%!  \(:Lambda, ?A1, ?A2, ?A3, ?A4) is nondet.
%!  \(:Lambda, ?A1, ?A2, ?A3, ?A4, ?A5) is nondet.
%!  \(:Lambda, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6) is nondet.
%!  \(:Lambda, ?A1, ?A2, ?A3, ?A4, ?A5, ?A6, ?A7) is nondet.
%
%   Another way to write a lambda: \X^Y^Body means [X, Y]>>Body.
%
%       ?- maplist(\X^Y^succ(X, Y), [1, 2], Next).
%       Next = [2, 3].

\(Lambda, A1) :- call_hats(Lambda, [A1]).
\(Lambda, A1, A2) :- call_hats(Lambda, [A1, A2]).
\(Lambda, A1, A2, A3) :- call_hats(Lambda, [A1, A2, A3]).
\(Lambda, A1, A2, A3, A4) :- call_hats(Lambda, [A1, A2, A3, A4]).
\(Lambda, A1, A2, A3, A4, A5) :- call_hats(Lambda, [A1, A2, A3, A4, A5]).
\(Lambda, A1, A2, A3, A4, A5, A6) :- call_hats(Lambda, [A1, A2, A3, A4, A5, A6]).
\(Lambda, A1, A2, A3, A4, A5, A6, A7) :- call_hats(Lambda, [A1, A2, A3, A4, A5, A6, A7]).

call_hats(Module:Lambda, Args) :-
    hats(Lambda, Params, Body),
    renamed({}, Params-Body, List-Goal),
    call_lambda(List, Args, Module:Goal, \Lambda).

hats(Lambda, Params, Body) :-
    (   nonvar(Lambda),
        Lambda = Param^Rest
    ->  Params = [Param|Params1],
        hats(Rest, Params1, Body)
    ;   Params = [],
        Body = Lambda
    ).

%!  is_lambda(@Term) is semidet.
%
%   Term is a well-formed Params>>Body or Free/Goal, perhaps with arguments added.

is_lambda(Term) :-
    lambda_parts(Term, _, Body, _),
    callable(Body).

lambda_parts(Term, List, Body, Args) :-
    compound(Term),
    compound_name_arguments(Term, Name, [Head, Body|Args]),
    (   Name == (/)
    ->  is_free(Head),
        List = []
    ;   Name == (>>),
        nonvar(Head),
        (   Head = Free/List
        ->  is_free(Free)
        ;   List = Head
        ),
        is_list(List)
    ).

%!  lambda_calls(+Lambda, -Goal) is semidet.
%!  lambda_calls(+Lambda, +Args, -Goal) is semidet.
%
%   Goal is what Lambda runs when it is called with Args, which is a list or a count.

lambda_calls(Lambda, Goal) :-
    lambda_calls(Lambda, [], Goal).

lambda_calls(Lambda, Args, Goal) :-
    (   integer(Args)
    ->  length(Added, Args)
    ;   Added = Args
    ),
    lambda_parts(Lambda, List0, Body0, Given),
    copy_term_nat(List0-Body0, List-Body),
    append(Given, Added, All),
    bind_parameters(List, All, Extra, Lambda),
    extend_goal(Body, Extra, Goal).
