% Constraint Handling Rules, in their refined operational semantics. See docs/solvers.md.
%
%       :- chr_constraint before/2.
%       same  @ before(X, X) <=> true.
%       cycle @ before(X, Y), before(Y, X) <=> X = Y.
%       twice @ before(X, Y) \ before(X, Y) <=> true.
%       chain @ before(X, Y), before(Y, Z) ==> before(X, Z).

:- module(chr,
          [ op(1200, xfx, @), op(1190, xfx, pragma), op(1180, xfx, ==>), op(1180, xfx, <=>),
            op(1150, fx, chr_constraint), op(1150, fx, constraints), op(1150, fx, chr_type),
            op(1150, fx, handler), op(1150, fx, rules), op(1150, fx, ?), op(1130, xfx, --->),
            op(1100, xfx, \), op(500, yfx, #),
            find_chr_constraint/1, current_chr_constraint/1, chr_show_store/1,
            chr_trace/0, chr_notrace/0, chr_leash/1
          ]).
:- autoload_only([]).

:- use_module(library(chr/store)).
:- use_module(library(chr/source)).

:- meta_predicate current_chr_constraint(:).

system:term_expansion(Term, Clauses) :-
    chr_source:is_of_chr(Term),
    '$current_source_module'(Module),
    '$imports_from'(Module, chr),
    chr_source:expansion(Term, Module, Clauses).

prolog:residual_goals(Goals, Tail) :-
    \+ current_prolog_flag(chr_toplevel_show_store, false),
    chr_store:unshown_goals(Goals, Tail).

%!  find_chr_constraint(?Constraint) is nondet.
%!  current_chr_constraint(:Constraint) is nondet.
%
%   Constraint is in the store: that of any module, or of the one given. The newest comes first.

find_chr_constraint(Constraint) :-
    stored(_, Constraint).

current_chr_constraint(Qualified) :-
    strip_module(Qualified, Context, Plain),
    (   subsumes_term(_:_, Plain) -> Plain = Module:Constraint ; Module:Constraint = Context:Plain ),
    stored(Module, Constraint).

%!  chr_show_store(+Module) is det.
%
%   Prints the constraints in the store of Module, one a line.

chr_show_store(Module) :-
    must_be(atom, Module),
    forall(stored(Module, Constraint), ( print(Constraint), nl )).

%!  chr_trace is det.
%!  chr_notrace is det.
%
%   Starts and stops printing on user_error each constraint that is called, stored, woken or
%   removed, and each rule that is applied. A file with `:- chr_option(debug, off).` is not traced.

chr_trace :-
    set_tracing(true).

chr_notrace :-
    set_tracing(false).

%!  chr_leash(+Ports) is det.
%
%   The trace never waits for a key, so Ports must be none, off or [].

chr_leash(Ports) :-
    must_be(oneof([none, off, []]), Ports).
