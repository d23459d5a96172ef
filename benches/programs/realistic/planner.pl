% A planner for the blocks world, breadth first over ordered sets of facts.
:- use_module(library(ordsets)).
:- use_module(library(rbtrees)).

block(a). block(b). block(c). block(d). block(e).

action(State, move(B, From, To), Adds, [clear(To), on(B, From)]) :-
    member(clear(B), State), block(B),
    memberchk(on(B, From), State),
    member(clear(To), State), To \== B,
    ( From == floor -> Adds = [on(B, To)] ; Adds = [clear(From), on(B, To)] ).
action(State, drop(B), [clear(From), on(B, floor)], [on(B, From)]) :-
    member(clear(B), State),
    memberchk(on(B, From), State),
    From \== floor.

next(State-Plan, Next-[Action|Plan]) :-
    action(State, Action, Adds, Deletes),
    subtract(State, Deletes, Kept),
    list_to_ord_set(Adds, Added),
    ord_union(Kept, Added, Next).

unseen([], Seen, Seen, []).
unseen([State-Plan|Nodes], Seen0, Seen, Fresh) :-
    (   rb_insert_new(Seen0, State, true, Seen1)
    ->  Fresh = [State-Plan|More]
    ;   Seen1 = Seen0, Fresh = More
    ),
    unseen(Nodes, Seen1, Seen, More).

plan(Nodes, _, Goal, Plan) :- member(State-Back, Nodes), ord_subset(Goal, State), !, reverse(Back, Plan).
plan(Nodes, Seen0, Goal, Plan) :-
    findall(Next, ( member(Node, Nodes), next(Node, Next) ), Found),
    unseen(Found, Seen0, Seen, Fresh),
    plan(Fresh, Seen, Goal, Plan).

run(Plan) :-
    sort([clear(a), on(a, b), on(b, c), on(c, d), on(d, e), on(e, floor)], Start),
    sort([on(a, b), on(b, c), on(c, e), on(e, d)], Goal),
    rb_new(Seen),
    plan([Start-[]], Seen, Goal, Plan).
