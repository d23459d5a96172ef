:- module(modules, [in_temporary_module/3, current_temporary_module/1]).

/** <module> Modules that last for one goal
*/

:- meta_predicate in_temporary_module(?, 0, 0).

:- dynamic temporary/1.

%!  in_temporary_module(?Module, :Setup, :Goal) is nondet.
%
%   Runs Setup once and then Goal, in the context of a new module, which is dropped when Goal
%   is over. Terms are read and operators declared in it meanwhile. An unbound Module gets a name.
%
%       ?- in_temporary_module(_M, assertz(size(9)), _M:size(N)).
%       N = 9.

in_temporary_module(Module, Setup, Goal) :-
    '$current_source_module'(Outer),
    setup_call_cleanup(begin(Module), run(Module, Outer, Setup, Goal), end(Module, Outer)).

begin(Module) :-
    (   var(Module)
    ->  once(( between(1, inf, Number), atom_concat('tmp-', Number, Module), is_free(Module) ))
    ;   must_be(atom, Module),
        ( is_free(Module) -> true ; permission_error(make_temporary, module, Module) )
    ),
    '$set_import_modules'(Module, [user]),
    asserta(temporary(Module)).

is_free(Module) :-
    \+ temporary(Module),
    \+ current_module(Module).

run(Module, Outer, Setup, Goal) :-
    '$set_source_module'(Module),
    once(@(Setup, Module)),
    '$cut_level'(Before),
    @(Goal, Module),
    '$cut_level'(After),
    (   Before == After
    ->  true
    ;   ( '$set_source_module'(Outer) ; '$set_source_module'(Module), fail )
    ).

end(Module, Outer) :-
    '$set_source_module'(Outer),
    retract(temporary(Module)),
    % The name is used again, so nothing may go on inheriting from it.
    forall(( '$may_have_heirs'(Module), import_module(Heir, Module) ),
           delete_import_module(Heir, Module)),
    '$drop_module'(Module).

%!  current_temporary_module(?Module) is nondet.
%
%   Module is one of in_temporary_module/3 that has not been dropped yet.

current_temporary_module(Module) :-
    temporary(Module).
