% What the machine itself calls. Every start loads this file, so it stays small.

% Runs a body that was not compiled. Level is what a cut in it cuts to.
'$body'((A, B), M, Level) :- !, '$holds_level'(Level),
    ( A == ($) -> '$cut'(Level), $(M:B) ; '$body'(A, M, Level), '$body'(B, M, Level) ).
'$body'((A ; B), M, Level) :- !, '$either'(A, B, M, Level).
'$body'((If -> Then), M, Level) :- !, '$either'((If -> Then), fail, M, Level).
'$body'((If *-> Then), M, Level) :- !, '$either'((If *-> Then), fail, M, Level).
'$body'(true, _, _) :- !.
'$body'(!, _, Level) :- !, '$cut'(Level).
'$body'($, _, Level) :- !, '$cut'(Level).
'$body'(M:Goal, _, Level) :- atom(M), !, '$body'(Goal, M, Level).
'$body'(Goal, M, _) :- call(M:Goal).

'$either'((If -> Then), Else, M, Level) :- !, '$holds_level'(Level),
    (   '$cut_level'(Inner), '$body'(If, M, Inner)
    ->  '$body'(Then, M, Level)
    ;   '$body'(Else, M, Level)
    ).
'$either'((If *-> Then), Else, M, Level) :- !, '$holds_level'(Level),
    ( call(M:If) *-> '$body'(Then, M, Level) ; '$body'(Else, M, Level) ).
'$either'(A, B, M, Level) :- ( '$body'(A, M, Level) ; '$body'(B, M, Level) ).

% The head is matched before any cut of ours, as the goals that it wakes may leave choices.
'$run_rule'((Head :- Body), Head, M, Level) :- '$body'(Body, M, Level).

'$wake'([]).
'$wake'([Attributes-Value|More]) :-
    ( Attributes == [] -> call(Value) ; '$unify_hooks'(Attributes, Value) ),
    '$wake'(More).

'$wake'(Woken, Goal) :- '$wake'(Woken), call(Goal).

'$unify_hooks'([], _).
'$unify_hooks'(att(M, Attribute, More), Value) :-
    call(M:attr_unify_hook(Attribute, Value)),
    '$unify_hooks'(More, Value).

% Runs a cleanup handler behind a shield, then goes on with whatever ended its goal.
'$cleanup'(exit, Catcher, Handler, Shield) :-
    ignore((Catcher = exit, call(Handler))), '$disarm'(Shield).
'$cleanup'(fail, Catcher, Handler, Shield) :-
    ignore((Catcher = fail, call(Handler))), '$disarm'(Shield), fail.
'$cleanup'(exception(Ball), Catcher, Handler, _) :-
    '$quietly'(exception(Ball), Catcher, Handler), '$rethrow'(Ball).
'$cleanup'(external_exception(Ball), Catcher, Handler, _) :-
    '$quietly'(external_exception(Ball), Catcher, Handler), '$rethrow'(Ball).
'$cleanup'('$stop', Catcher, Handler, _) :-
    '$quietly'(exception('$aborted'), Catcher, Handler), abort.

% Each handler guards the one before it, so that all run whatever happens in one.
'$cleanup_after_cut'([Catcher-Handler|More], Shield) :-
    (   More == []
    ->  ignore((Catcher = !, call(Handler)))
    ;   '$with_cleanup'(ignore((Catcher = !, call(Handler))), _, '$cleanup_after_cut'(More, []), [])
    ),
    '$disarm'(Shield).

'$quietly'(Reason, Catcher, Handler) :- ignore((Catcher = Reason, catch(Handler, _, true))).
