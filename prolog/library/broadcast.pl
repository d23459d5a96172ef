% Events, and the goals that listen for them.

:- module(broadcast,
          [ listen/2, listen/3, unlisten/1, unlisten/2, unlisten/3, listening/3, broadcast/1,
            broadcast_request/1
          ]).

:- meta_predicate listen(?, 0), listen(?, ?, 0), unlisten(?, ?, 0).

% listener(Event, Owner, Goal)
:- dynamic listener/3.

%!  listen(?Event, :Goal) is det.
%!  listen(+Owner, ?Event, :Goal) is det.
%
%   Goal is to be called for each event that unifies with Event. The default Owner is the module of
%   Goal.

listen(Event, Module:Goal) :-
    listen(Module, Event, Module:Goal).

listen(Owner, Event, Goal) :-
    (   listener(KnownEvent, KnownOwner, KnownGoal),
        listener(KnownEvent, KnownOwner, KnownGoal) =@= listener(Event, Owner, Goal)
    ->  true
    ;   assertz(listener(Event, Owner, Goal))
    ).

%!  unlisten(?Owner) is det.
%!  unlisten(?Owner, ?Event) is det.
%!  unlisten(?Owner, ?Event, :Goal) is det.
%
%   Removes the listeners that unify with these.

unlisten(Owner) :- retractall(listener(_, Owner, _)).
unlisten(Owner, Event) :- retractall(listener(Event, Owner, _)).
unlisten(Owner, Event, Goal) :- retractall(listener(Event, Owner, Goal)).

%!  listening(?Owner, ?Event, ?Goal) is nondet.
%
%   Goal, which is Module:Plain, listens for Event.

listening(Owner, Event, Goal) :-
    listener(Event, Owner, Goal).

%!  broadcast(+Event) is det.
%
%   Runs each listener for Event once, and keeps no bindings.

broadcast(Event) :-
    forall(listener(Event, _, Goal), ignore(Goal)).

%!  broadcast_request(?Event) is nondet.
%
%   A listener for Event succeeds.

broadcast_request(Event) :-
    listener(Event, _, Goal),
    call(Goal).
