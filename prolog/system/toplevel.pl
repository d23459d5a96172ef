% What the command line and the toplevel do in Prolog.

:- module('$toplevel',
          [at_halt/1, module/1, '$run_halt_hooks'/0, '$constrained_answer'/2, '$undefined_answer'/2]).

:- meta_predicate at_halt(0).
:- dynamic system:'$halt_hook'/1.

%!  at_halt(:Goal) is det.
%
%   Runs Goal once when the caprolog command ends, the latest goal first. An embedded engine
%   never runs it.

at_halt(Goal) :-
    strip_module(Goal, _, Plain),
    must_be(callable, Plain),
    '$guard_exit',
    asserta(system:'$halt_hook'(Goal)).

'$run_halt_hooks' :-
    forall(retract(system:'$halt_hook'(Goal)),
           catch(ignore(Goal), Error, print_message(warning, unhandled_exception(Error)))).

%!  module(+Name) is det.
%
%   Makes the prompt read and run its queries in that module, so that they see its private
%   predicates. module(user) goes back.

module(Name) :-
    must_be(atom, Name),
    (   current_module(Name)
    ->  true
    ;   print_message(warning, format('~q was not a module, and is now an empty one', [Name]))
    ),
    '$set_source_module'(Name).

% The answer to print when some of Values have attributes: a plain copy, and the constraints on it.
'$constrained_answer'(Values, Copy-Goals) :-
    once('$projected_copy'(Values, Copy, Goals)).

'$undefined_answer'(Values, Copy-Goals) :-
    '$constrained_answer'(Values, Copy-Constraints),
    append(Constraints, [undefined], Goals).
