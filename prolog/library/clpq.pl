% Linear equations and inequalities over the rationals. library(clpr) is the same solver for the floats.

:- module(clpq,
          [ {}/1, entailed/1, inf/2, inf/4, sup/2, sup/4, minimize/1, maximize/1,
            bb_inf/3, bb_inf/4, dump/3, ordering/1, clp_type/2
          ]).
:- autoload_only([]).

:- use_module(library(clpq/solver)).
:- use_module(library(clpq/projection)).

%!  {}(+Constraints) is nondet.
%
%   Posts comparisons by =, =:=, =\=, <, =<, > or >=, joined by commas or semicolons. Their sides have
%   + - * / ^ abs min max sin cos tan. One that is not linear waits until it is.
%
%       ?- {X + Y = 1, X - Y = 1/2}.
%       X = 3r4,
%       Y = 1r4.

{Constraints} :- post(q, Constraints).

%!  entailed(+Constraint) is semidet.
%
%   The constraints so far imply Constraint.

entailed(Constraint) :- is_entailed(q, Constraint).

%!  inf(+Expression, -Infimum) is semidet.
%!  inf(+Expression, -Infimum, +Others, -Vertex) is semidet.
%!  sup(+Expression, -Supremum) is semidet.
%!  sup(+Expression, -Supremum, +Others, -Vertex) is semidet.
%
%   Gives a bound of a linear Expression, and the values of the list Others there. Nothing is
%   constrained. It fails if there is no bound.

inf(Expression, Infimum) :- infimum(q, Expression, Infimum, [], []).
inf(Expression, Infimum, Others, Vertex) :- infimum(q, Expression, Infimum, Others, Vertex).
sup(Expression, Supremum) :- supremum(q, Expression, Supremum, [], []).
sup(Expression, Supremum, Others, Vertex) :- supremum(q, Expression, Supremum, Others, Vertex).

%!  minimize(+Expression) is semidet.
%!  maximize(+Expression) is semidet.
%
%   Constrains Expression to its least or its greatest value.

minimize(Expression) :- optimise(q, 1, Expression).
maximize(Expression) :- optimise(q, -1, Expression).

%!  bb_inf(+Integers, +Expression, -Infimum) is semidet.
%!  bb_inf(+Integers, +Expression, -Infimum, -Vertex) is semidet.
%
%   Infimum is the least value of Expression for which the list Integers are whole numbers, and Vertex
%   has those.

bb_inf(Integers, Expression, Infimum) :- integer_infimum(q, Integers, Expression, 0, Infimum, _).
bb_inf(Integers, Expression, Infimum, Vertex) :-
    integer_infimum(q, Integers, Expression, 0, Infimum, Vertex).

%!  dump(+Variables, +Names, -Constraints) is det.
%
%   Constraints is a list of what is known of Variables alone, with Names in their places.

dump(Variables, Names, Constraints) :- dumped(q, Variables, Names, Constraints).

%!  ordering(+Variables) is det.
%
%   Has dump/3 and answers solve equations for the earlier of Variables: a list, A < B or B > A.

ordering(Variables) :- note_order(Variables).

%!  clp_type(@Variable, -Library) is semidet.
%
%   Variable is constrained by Library, which is clpq or clpr.

clp_type(Variable, Library) :- library_of(Variable, Library).
