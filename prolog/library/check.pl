% Finds the mistakes in a loaded program that show without running it.

:- module(check, [check/0, list_format_errors/0, list_trivial_fails/0]).

%!  check is det.
%
%   Warns as list_undefined/0, list_format_errors/0 and list_trivial_fails/0 do.

check :-
    list_undefined,
    list_format_errors,
    list_trivial_fails.

%!  list_format_errors is det.
%
%   Warns of each call of format/1,2,3 or debug/3 whose text is written out and does not fit its
%   arguments.

list_format_errors :-
    forall(( '$own_call'(Caller, Place, Module:Goal, _),
             \+ is_test(Caller),
             formats(Goal, Format, Arguments),
             \+ ( predicate_property(Module:Goal, implementation_module(Home)),
                  '$own_predicate'(Home:Goal)
                ),
             format_fault(Format, Arguments, Fault)
           ),
           warn('the format ~q ~w~ncalled by ~w', [Format, Fault, Place])).

formats(format(Format), Format, []).
formats(format(Format, Arguments), Format, Arguments).
formats(format(_, Format, Arguments), Format, Arguments).
formats(debug(_, Format, Arguments), Format, Arguments).

format_fault(Format, Given, Fault) :-
    ground(Format),
    is_of_type(text, Format),
    '$format_arguments'(Format, Letters),
    (   Letters = unknown(Letter)
    ->  format(string(Fault), 'has the unknown directive ~~~w', [Letter])
    ;   argument_list(Given, Arguments),
        length(Letters, Wanted),
        length(Arguments, Count),
        (   Wanted =\= Count
        ->  ( Wanted =:= 1 -> Noun = argument ; Noun = arguments ),
            format(string(Fault), 'takes ~d ~w, but is given ~d', [Wanted, Noun, Count])
        ;   pairs_keys_values(Pairs, Letters, Arguments),
            member(Letter-Argument, Pairs),
            misfits(Letter, Argument)
        ->  format(string(Fault), 'cannot write ~q with ~~~w', [Argument, Letter])
        )
    ).

% It fails if the length is not known yet.
argument_list(Given, Arguments) :-
    strip_module(Given, _, Plain),
    (   is_list(Plain)
    ->  Arguments = Plain
    ;   \+ is_of_type(list_or_partial_list, Plain),
        Arguments = [Given]
    ).

% The formatter itself is asked, about the directives that run nothing of the program's.
misfits(Letter, Argument) :-
    memberchk(Letter, [a, c, d, 'D', e, f, g, s]),
    atomic(Argument),
    atom_concat(~, Letter, Directive),
    \+ catch(format(string(_), Directive, [Argument]), error(_, _), fail).

%!  list_trivial_fails is det.
%
%   Warns of each call of a static predicate of the program that matches none of its clauses. Calls
%   in tests and under `\+` are meant to.

list_trivial_fails :-
    forall(( '$own_call'(Caller, Place, Module:Goal, false),
             compound(Goal),
             \+ is_test(Caller),
             is_closed(Module:Goal, Home),
             \+ clause(Home:Goal, _)
           ),
           (   '$show_term'(Goal, Text),
               warn('no clause matches ~w~ncalled by ~w', [Text, Place])
           )).

is_test(Module:_) :-
    sub_atom(Module, 0, _, _, plunit_).

% A meta-predicate gets its arguments with their module, and a table with modes gets others.
is_closed(Goal, Home) :-
    predicate_property(Goal, implementation_module(Home)),
    strip_module(Goal, _, Plain),
    '$own_predicate'(Home:Plain),
    predicate_property(Goal, interpreted),
    \+ ( member(Property, [dynamic, multifile, transparent, tabled]),
         predicate_property(Goal, Property)
       ).

warn(Format, Arguments) :-
    print_message(warning, format(Format, Arguments)).
