% Terms and counters kept under keys. A record is a clause, so erase/1 removes it.

:- module('$records',
          [ recorda/2, recorda/3, recordz/2, recordz/3, recorded/2, recorded/3, instance/2,
            current_key/1, flag/3, get_flag/2, set_flag/2, current_flag/1
          ]).

:- dynamic record/2 as incremental.
:- dynamic flag_value/2.

%!  recorda(+Key, +Term) is det.
%!  recorda(+Key, +Term, -Reference) is det.
%
%   Keeps a copy of Term as the first record under Key. Key is an atom, an integer or a compound,
%   of which only the name and arity count.

recorda(Key, Term) :-
    general_key(Key, General),
    asserta(record(General, Term)).

recorda(Key, Term, Reference) :-
    general_key(Key, General),
    asserta(record(General, Term), Reference).

%!  recordz(+Key, +Term) is det.
%!  recordz(+Key, +Term, -Reference) is det.
%
%   Keeps a copy of Term as the last record under Key.

recordz(Key, Term) :-
    general_key(Key, General),
    assertz(record(General, Term)).

recordz(Key, Term, Reference) :-
    general_key(Key, General),
    assertz(record(General, Term), Reference).

general_key(Key, General) :-
    (   ( atom(Key) ; integer(Key) )
    ->  General = Key
    ;   compound(Key)
    ->  same_functor(Key, General)
    ;   must_be(nonvar, Key),
        type_error(key, Key)
    ).

%!  recorded(?Key, ?Term) is nondet.
%!  recorded(?Key, ?Term, ?Reference) is nondet.
%
%   Term is recorded under Key. erase(Reference) removes the record.

recorded(Key, Term) :-
    wanted_key(Key),
    record(Key, Term).

recorded(Key, Term, Reference) :-
    wanted_key(Key),
    clause(record(Key, Term), true, Reference).

wanted_key(Key) :-
    (   var(Key)
    ->  true
    ;   general_key(Key, _)
    ).

%!  instance(+Reference, -Term) is semidet.
%
%   Term is the record, or the clause Head :- Body, that Reference refers to.

instance(Reference, Term) :-
    must_be(nonvar, Reference),
    (   clause(record(_, Record), true, Reference)
    ->  Term = Record
    ;   clause(user:Head, Body, Reference),
        (   predicate_property(user:Head, ssu)
        ->  rule(user:Head, Term, Reference)
        ;   Term = (Head :- Body)
        )
    ).

%!  current_key(?Key) is nondet.
%
%   There are records under Key.

current_key(Key) :-
    (   var(Key)
    ->  distinct(Key, record(Key, _))
    ;   once(record(Key, _))
    ).

%!  flag(+Key, -Old, +New) is semidet.
%
%   Old is the value kept under Key, 0 at first. The new value is New, an atom or an expression.
%   Backtracking does not undo this.
%
%       ?- flag(visits, Old, Old + 1), flag(visits, Now, 0).
%       Old = 0,
%       Now = 1.

flag(Key, Old, New) :-
    '$unbroken',
    get_flag(Key, Old),
    (   atom(New)
    ->  Value = New
    ;   Value is New
    ),
    change_flag(Key, Value).

%!  get_flag(+Key, -Value) is semidet.
%
%   Value is what flag/3 keeps under Key.

get_flag(Key, Value) :-
    general_key(Key, General),
    (   flag_value(General, Found)
    ->  Value = Found
    ;   Value = 0
    ).

%!  set_flag(+Key, +Value) is det.
%
%   Keeps the atom or number Value under Key, for flag/3.

set_flag(Key, Value) :-
    '$unbroken',
    change_flag(Key, Value).

change_flag(Key, Value) :-
    general_key(Key, General),
    (   ( number(Value) ; atom(Value) )
    ->  retractall(flag_value(General, _)),
        assertz(flag_value(General, Value))
    ;   must_be(nonvar, Value),
        type_error(flag_value, Value)
    ).

%!  current_flag(?Key) is nondet.
%
%   flag/3 keeps a value under Key.

current_flag(Key) :-
    flag_value(Key, _).
