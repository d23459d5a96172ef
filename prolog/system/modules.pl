% The context module of a call, and the modules that a module inherits from.

:- module('$modules',
          [ (@)/2, '$transparent'/2,
            import_module/2, default_module/2, add_import_module/3, delete_import_module/2,
            set_module/1, module/1
          ]).

:- meta_predicate @(0, +), set_module(:).

%!  @(:Goal, +Module) is nondet.
%
%   Calls Goal as if Module had called it: what Goal takes from its caller's module comes
%   from Module.

@(Qualified, Context) :-
    must_be(atom, Context),
    strip_module(Qualified, M, Goal),
    must_be(callable, Goal),
    in_context(Goal, M, Context, Body),
    call(Body).

% What the machine runs for a module_transparent predicate that another module calls.
'$transparent'(Home:Head, Context) :-
    '$cut_level'(Level),
    '$clause'(Home:Head, Body),
    in_context(Body, Home, Context, Goals),
    '$body'(Goals, Home, Level).

in_context(Goal, M, Context, Body) :-
    (   \+ callable(Goal)
    ->  Body = Context:call(Goal)
    ;   ( Goal == ! ; Goal == ($) ; Goal = _:_ )
    ->  Body = Goal
    ;   control(Goal, Parts, Body, Results)
    ->  all_in_context(Parts, M, Context, Results)
    ;   Body = '$in_context'(M:Goal, Context)
    ).

all_in_context([], _, _, []).
all_in_context([Goal|Goals], M, Context, [Body|Bodies]) :-
    in_context(Goal, M, Context, Body),
    all_in_context(Goals, M, Context, Bodies).

control((A, B), [A, B], (C, D), [C, D]).
control((A ; B), [A, B], (C ; D), [C, D]).
control((A -> B), [A, B], (C -> D), [C, D]).
control((A *-> B), [A, B], (C *-> D), [C, D]).
control(\+ A, [A], \+ C, [C]).

%!  import_module(+Module, -Import) is nondet.
%
%   Module inherits the predicates, operators and flags of Import. At first that is user,
%   or system for user and the libraries.

import_module(Module, Import) :-
    ( var(Module) -> current_module(Module) ; true ),
    '$import_modules'(Module, Imports),
    member(Import, Imports).

%!  default_module(+Module, -Default) is multi.
%
%   Default is Module, or one that it inherits from, directly or not.

default_module(Module, Default) :-
    '$default_modules'(Module, Defaults),
    member(Default, Defaults).

%!  add_import_module(+Module, +Import, +Where) is det.
%
%   Makes Module inherit from Import, at the start or the end of its import modules.

add_import_module(Module, Import, Where) :-
    must_be(oneof([start, end]), Where),
    must_be(atom, Import),
    '$import_modules'(Module, Old),
    (   memberchk(Import, Old)
    ->  true
    ;   Where == start
    ->  '$set_import_modules'(Module, [Import|Old])
    ;   append(Old, [Import], New),
        '$set_import_modules'(Module, New)
    ).

%!  delete_import_module(+Module, +Import) is semidet.
%
%   Ends that. Fails if Import is no import module of Module. The built-ins stay visible.

delete_import_module(Module, Import) :-
    must_be(atom, Import),
    '$import_modules'(Module, Old),
    selectchk(Import, Old, New),
    '$set_import_modules'(Module, New).

%!  set_module(:Property) is det.
%
%   base(Import) makes Import the only import module. class(Class) sets what module_property/2 gives.

set_module(M:Property) :-
    must_be(compound, Property),
    (   Property = base(Import)
    ->  '$set_import_modules'(M, [Import])
    ;   Property = class(Class)
    ->  must_be(oneof([user, system, library, debug, test, temporary, development]), Class),
        '$set_class'(M, Class)
    ;   throw(error(domain_error(module_property, Property),
                    context(set_module/1, 'base/1 and class/1 are supported')))
    ).

%!  module(+Module) is det.
%
%   Makes the prompt read and run its queries in Module.

module(Module) :-
    must_be(atom, Module),
    '$set_source_module'(Module).
