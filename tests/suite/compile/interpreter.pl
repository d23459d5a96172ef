% A plain interpreter for the programs that compiler.rs makes up. It never backtracks: a state is
% a term, and a choice is a copy of one. So it shares no choice point or cut with the compiler.

% answers(+Goal, +Template, -Answers): ends in error(Kind) if the goal raises one.
answers(Goal, Template, Answers) :-
    copy_term(Template-[g(Goal, [])], State),
    step(State, [], Answers).

% A goal is g(Goal, Choices): a cut in it goes back to those choices, counted by their number.
step(Template-[], Choices, [Template|Answers]) :- !,
    retry(Choices, Answers).
step(Template-[g(Goal, Barrier)|Goals], Choices, Answers) :-
    run(Goal, Barrier, Template, Goals, Choices, Answers).

retry([], []).
retry([Choice|Choices], Answers) :-
    ( Choice == disabled -> retry(Choices, Answers) ; step(Choice, Choices, Answers) ).

depth(Choices, Depth) :- findall(x, member(_, Choices), Depth).

cut(Choices, Barrier, Left) :-
    same_length(Barrier, Left),
    once(append(_, Left, Choices)).

run((A, B), Bar, T, Gs, Cs, As) :- !, step(T-[g(A, Bar), g(B, Bar)|Gs], Cs, As).
run(!, Bar, T, Gs, Cs, As) :- !, cut(Cs, Bar, Left), step(T-Gs, Left, As).
run(disable, Bar, T, Gs, Cs, As) :- !,
    same_length(Bar, Older),
    once(append(Newer, [_|Older], Cs)),
    append(Newer, [disabled|Older], Left),
    step(T-Gs, Left, As).
run((If -> Then ; Else), Bar, T, Gs, Cs, As) :- !, condition(!, If, Then, Else, Bar, T, Gs, Cs, As).
run((If *-> Then ; Else), Bar, T, Gs, Cs, As) :- !,
    condition(disable, If, Then, Else, Bar, T, Gs, Cs, As).
run((A ; B), Bar, T, Gs, Cs, As) :- !,
    copy_term(T-[g(B, Bar)|Gs], Other),
    step(T-[g(A, Bar)|Gs], [Other|Cs], As).
run((If -> Then), Bar, T, Gs, Cs, As) :- !, run((If -> Then ; fail), Bar, T, Gs, Cs, As).
run(\+ G, Bar, T, Gs, Cs, As) :- !, run((G -> fail ; true), Bar, T, Gs, Cs, As).
run(once(G), Bar, T, Gs, Cs, As) :- !, run((G -> true ; fail), Bar, T, Gs, Cs, As).
run(forall(C, A), Bar, T, Gs, Cs, As) :- !, run(\+ (C, \+ A), Bar, T, Gs, Cs, As).
run(call(G), _, T, Gs, Cs, As) :- !, depth(Cs, Here), step(T-[g(G, Here)|Gs], Cs, As).
run(findall(X, G, List), Bar, T, Gs, Cs, As) :- !,
    answers(G, yes(X), Found),
    (   last(Found, error(Kind))
    ->  As = [error(Kind)]
    ;   maplist(arg(1), Found, Xs),
        run(List = Xs, Bar, T, Gs, Cs, As)
    ).
run(raise, _, _, _, _, [error(raised)]) :- !.
run(Goal, _, T, Gs, Cs, As) :-
    functor(Goal, Name, Arity),
    functor(Head, Name, Arity),
    findall(Head-Body, rule(Head, Body), Rules),
    Rules \== [],
    !,
    depth(Cs, Here),
    maplist(resolvent(Goal, Here, T, Gs), Rules, States),
    append(States, Cs, All),
    retry(All, As).
run(Goal, _, T, Gs, Cs, As) :-
    findall(State, catch((Goal, State = T-Gs), error(_, _), State = T-[g(raise, [])]), States),
    append(States, Cs, All),
    retry(All, As).

condition(Commit, If, Then, Else, Bar, T, Gs, Cs, As) :-
    copy_term(T-[g(Else, Bar)|Gs], Other),
    depth(Cs, Here),
    step(T-[g(If, [x|Here]), g(Commit, Here), g(Then, Bar)|Gs], [Other|Cs], As).

resolvent(Goal, Barrier, T, Gs, Head-Body, State) :-
    copy_term(T-[g(Goal = Head, Barrier), g(Body, Barrier)|Gs], State).

% The same list, from the machine.
compiled_answers(Goal, Template, Answers) :-
    findall(Answer, catch((Goal, Answer = Template), error(_, _), Answer = error(raised)), Answers).

agrees(Goal, Others, Template) :-
    answers(Goal, Template, Expected),
    forall(member(G, [Goal|Others]),
           (   compiled_answers(G, Template, Found),
               copy_term_nat(Expected-Found, A-B),
               ( A =@= B -> true ; throw(differs(G, Expected, Found)) )
           )).

% A coroutine: the variable may not become 1, and binding it binds its partners. Which of two
% variables is bound to the other is not defined, so that must not show.
watch(X, Partner) :- ( var(X) -> add_partners(X, [Partner]) ; true ).

add_partners(X, New) :-
    ( get_attr(X, user, Old) -> append(Old, New, All) ; All = New ),
    put_attr(X, user, All).

attr_unify_hook(Partners, Value) :-
    ( var(Value) -> add_partners(Value, Partners) ; Value \== 1, maplist(nudge, Partners) ).

nudge(Partner) :- ( var(Partner), \+ attvar(Partner) -> Partner = 2 ; true ).

% What the clauses with many variables call.
step.
step(_).
either(1).
either(2).
