% What the machine itself calls. Every start loads this file, so it stays small.

% Runs a body that was not compiled. Level is what a cut in it cuts to.
'$body'((A, B), M, Level) :- !, '$body'(A, M, Level), '$body'(B, M, Level).
'$body'((A ; B), M, Level) :- !, '$either'(A, B, M, Level).
'$body'((If -> Then), M, Level) :- !, '$either'((If -> Then), fail, M, Level).
'$body'((If *-> Then), M, Level) :- !, call(M:If), '$body'(Then, M, Level).
'$body'(!, _, Level) :- !, '$cut'(Level).
'$body'(M:Goal, _, Level) :- atom(M), !, '$body'(Goal, M, Level).
'$body'(Goal, M, _) :- call(M:Goal).

'$either'((If -> Then), Else, M, Level) :- !,
    (   '$cut_level'(Inner), '$body'(If, M, Inner)
    ->  '$body'(Then, M, Level)
    ;   '$body'(Else, M, Level)
    ).
'$either'((If *-> Then), Else, M, Level) :- !,
    ( call(M:If) *-> '$body'(Then, M, Level) ; '$body'(Else, M, Level) ).
'$either'(A, B, M, Level) :- ( '$body'(A, M, Level) ; '$body'(B, M, Level) ).

'$run_clause'((Head :- Body), Head, M, Level) :- !, '$body'(Body, M, Level).
'$run_clause'(Head, Head, _, _).

'$wake'([]).
'$wake'([Attributes-Value|More]) :-
    ( Attributes == [] -> call(Value) ; '$unify_hooks'(Attributes, Value) ),
    '$wake'(More).

'$wake'(Woken, Goal) :- '$wake'(Woken), call(Goal).

'$unify_hooks'([], _).
'$unify_hooks'(att(M, Attribute, More), Value) :-
    call(M:attr_unify_hook(Attribute, Value)),
    '$unify_hooks'(More, Value).

% Runs a cleanup handler, then goes on with whatever ended its goal.
'$cleanup'(exit, Catcher, Handler) :- ignore((Catcher = exit, call(Handler))).
'$cleanup'(!, Catcher, Handler) :- ignore((Catcher = !, call(Handler))).
'$cleanup'(fail, Catcher, Handler) :- ignore((Catcher = fail, call(Handler))), fail.
'$cleanup'(exception(Ball), Catcher, Handler) :-
    '$quietly'(exception(Ball), Catcher, Handler), '$rethrow'(Ball).
'$cleanup'(external_exception(Ball), Catcher, Handler) :-
    '$quietly'(external_exception(Ball), Catcher, Handler), '$rethrow'(Ball).
'$cleanup'('$stop', Catcher, Handler) :-
    '$quietly'(exception('$aborted'), Catcher, Handler), abort.

'$quietly'(Reason, Catcher, Handler) :- ignore((Catcher = Reason, catch(Handler, _, true))).
