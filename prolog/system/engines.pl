% Goals that give their answers one at a time, on request.

:- module('$engines',
          [ engine_create/3, engine_create/4, engine_next/2, engine_next_reified/2, engine_post/2,
            engine_post/3, engine_yield/1, engine_fetch/1, engine_self/1, engine_destroy/1,
            is_engine/1, current_engine/1
          ]).

:- meta_predicate engine_create(?, 0, -), engine_create(?, 0, -, +).

%!  engine_create(+Template, :Goal, ?Engine) is det.
%!  engine_create(+Template, :Goal, -Engine, +Options) is det.
%
%   Engine will give a copy of Template for each answer of a copy of Goal. It is collected once
%   nothing refers to it, unless it has a name: the atom Engine, or the option alias(Name).
%
%       ?- engine_create(X, member(X, [a,b]), _E), engine_next(_E, First), engine_next(_E, Second).
%       First = a,
%       Second = b.

engine_create(Template, Goal, Engine) :-
    '$engine_create'(Template, Goal, Engine).

engine_create(Template, Goal, Engine, Options) :-
    must_be(list, Options),
    (   option(alias(Alias), Options) -> must_be(atom, Alias), Engine = Alias ; true ),
    '$engine_create'(Template, Goal, Engine).

%!  engine_next(+Engine, -Term) is semidet.
%
%   Term is the next answer of Engine, or what it yields. Fails if there is none, and throws what
%   the goal throws.
%
%   @error existence_error(engine, Engine) if it has already failed or thrown.

engine_next(Engine, Term) :-
    '$engine_next'(Engine, Term).

%!  engine_next_reified(+Engine, -Result) is det.
%
%   Result is the(Answer), no or throw(Ball).

engine_next_reified(Engine, Result) :-
    (   catch('$engine_next'(Engine, Answer), Ball, true)
    ->  (   var(Ball) -> Result = the(Answer) ; Result = throw(Ball) )
    ;   Result = no
    ).

%!  engine_post(+Engine, +Term) is det.
%!  engine_post(+Engine, +Term, -Reply) is semidet.
%
%   Leaves a copy of Term for engine_fetch/1. Reply is then what engine_next/2 gives.
%
%   @error permission_error(post_to, engine, Engine) if the last term has not been fetched.

engine_post(Engine, Term) :-
    '$engine_post'(Engine, Term).

engine_post(Engine, Term, Reply) :-
    '$engine_post'(Engine, Term),
    '$engine_next'(Engine, Reply).

%!  engine_yield(+Term) is det.
%
%   Makes engine_next/2 give Term. The engine goes on from here when it is next asked.

engine_yield(Term) :-
    '$engine_yield'(Term).

%!  engine_fetch(-Term) is semidet.
%
%   Takes the term that has been posted to the running engine.

engine_fetch(Term) :-
    '$engine_fetch'(Term).

%!  engine_self(-Engine) is semidet.
%
%   Engine is the running engine. Fails outside one.

engine_self(Engine) :-
    '$engine_self'(Engine).

%!  engine_destroy(+Engine) is det.
%
%   Cuts the goal of Engine, so that its cleanup handlers run, and frees it.

engine_destroy(Engine) :-
    '$engine_destroy'(Engine).

% The collector has found that nothing refers to these.
destroy_orphans(Engines) :-
    forall(member(Engine, Engines),
           sig_atomic(catch('$engine_destroy'(Engine), Ball, print_message(warning, Ball)))).

%!  is_engine(@Term) is semidet.
%
%   Term is an engine that has not been destroyed.

is_engine(Term) :-
    '$is_engine'(Term).

%!  current_engine(?Engine) is nondet.
%
%   Enumerates the engines.

current_engine(Engine) :-
    (   nonvar(Engine)
    ->  '$is_engine'(Engine)
    ;   '$engines'(Unordered),
        sort(Unordered, Engines),
        member(Engine, Engines)
    ).
