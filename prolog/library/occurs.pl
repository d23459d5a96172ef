% Finding and counting subterms.

:- module(occurs,
          [ sub_term/2, sub_var/2, contains_term/2, contains_var/2, free_of_term/2, free_of_var/2,
            occurrences_of_term/3, occurrences_of_var/3, sub_term_shared_variables/3
          ]).

%!  sub_term(?Sub, +Term) is nondet.
%
%   Sub unifies with Term or a term inside it. Goes from left to right, parents first.
%
%       ?- findall(Sub, sub_term(Sub, f(a, g(b))), Subs).
%       Subs = [f(a, g(b)), a, g(b), b].

sub_term(Term, Term).
sub_term(Sub, Term) :-
    compound(Term),
    compound_name_arity(Term, _, Arity),
    in_arguments(1, Arity, Term, Sub).

in_arguments(At, Arity, Term, Sub) :-
    arg(At, Term, Arg),
    (   At =:= Arity
    ->  sub_term(Sub, Arg)
    ;   (   sub_term(Sub, Arg)
        ;   Next is At + 1,
            in_arguments(Next, Arity, Term, Sub)
        )
    ).

%!  sub_var(@Sub, +Term) is nondet.
%
%   Succeeds once for each subterm of Term that is identical to Sub.

sub_var(Sub, Term) :-
    sub_term(Found, Term),
    Found == Sub.

%!  contains_term(?Sub, +Term) is semidet.
%
%   Sub unifies with a subterm of Term.

contains_term(Sub, Term) :-
    once(sub_term(Sub, Term)).

%!  contains_var(@Sub, +Term) is semidet.
%
%   Sub is identical to a subterm of Term.

contains_var(Sub, Term) :-
    once(sub_var(Sub, Term)).

%!  free_of_term(@Sub, +Term) is semidet.
%
%   Sub unifies with no subterm of Term.

free_of_term(Sub, Term) :-
    \+ sub_term(Sub, Term).

%!  free_of_var(@Sub, +Term) is semidet.
%
%   Sub is identical to no subterm of Term.

free_of_var(Sub, Term) :-
    \+ sub_var(Sub, Term).

%!  occurrences_of_term(@Sub, +Term, ?Count) is semidet.
%
%   Count subterms of Term unify with Sub.

occurrences_of_term(Sub, Term, Count) :-
    aggregate_all(count, sub_term(Sub, Term), Count).

%!  occurrences_of_var(@Sub, +Term, ?Count) is semidet.
%
%   Count subterms of Term are identical to Sub.

occurrences_of_var(Sub, Term, Count) :-
    aggregate_all(count, sub_var(Sub, Term), Count).

%!  sub_term_shared_variables(+Sub, +Term, -Variables) is det.
%
%   Variables has the variables of Sub, a subterm of Term, that occur elsewhere in Term too.

sub_term_shared_variables(Sub, Term, Variables) :-
    term_variables(Sub, Candidates),
    include(occurs_outside(Sub, Term), Candidates, Variables).

occurs_outside(Sub, Term, Variable) :-
    occurrences_of_var(Variable, Sub, Inside),
    occurrences_of_var(Variable, Term, Everywhere),
    Everywhere > Inside.
