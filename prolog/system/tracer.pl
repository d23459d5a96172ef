% The four-port tracer.
%
% While the tracer is on, the machine hands each call to '$trace'/1, which
% interprets it. When it is off, nothing here is even loaded.

:- module('$tracer',
          [ trace/0,
            trace/1,
            trace/2,
            notrace/0,
            notrace/1,
            tracing/0,
            spy/1,
            nospy/1,
            nospyall/0,
            debug/0,
            nodebug/0,
            debugging/0,
            leash/1,
            '$trace'/1
          ]).

:- meta_predicate notrace(0), spy(:), nospy(:), trace(:), trace(:, +).

:- dynamic spied/2, traced/3, unleashed/1.

%!  trace is det.
%
%   Shows each goal from here on, at its ports: Call, Exit, Redo, Fail and
%   Exception. On a terminal it waits for a key: Enter, space or c creeps to the
%   next port, s skips to the end of this goal, l leaps to the next spy point,
%   r retries the goal, f fails it, n stops tracing and a aborts.

trace :-
    nb_setval('$skip_below', none),
    '$enter_mode'(creep).

%!  trace(:Spec) is det.
%!  trace(:Spec, +Ports) is det.
%
%   Prints the ports of the predicates that Spec names, as for spy/1, and lets the
%   program run on, interpreted. Ports is as for leash/1; trace(Spec, -all) stops it.

trace(Spec) :-
    trace(Spec, +all).

trace(M:Spec, Ports) :-
    forall(named(Spec, M, Name, Arity), trace_ports(Ports, Name, Arity)),
    watch.

trace_ports(Ports, Name, Arity), is_list(Ports) =>
    forall(member(Port, Ports), trace_ports(Port, Name, Arity)).
trace_ports(-Which, Name, Arity) =>
    forall(port(Which, Port), retractall(traced(Name, Arity, Port))).
trace_ports(+Which, Name, Arity) =>
    trace_ports(-Which, Name, Arity),
    forall(port(Which, Port), assertz(traced(Name, Arity, Port))).
trace_ports(Which, Name, Arity) =>
    trace_ports(+Which, Name, Arity).

%!  notrace is det.
%
%   Stops showing goals, until the next spy point.

notrace :-
    (   ( spied(_, _) ; traced(_, _, _) )
    ->  '$enter_mode'(leap)
    ;   '$enter_mode'(off)
    ).

%!  notrace(:Goal) is semidet.
%
%   Runs Goal once, unseen.

notrace(Goal) :-
    once(Goal).

%!  tracing is semidet.
%
%   The tracer is showing goals.

tracing :-
    mode(creep).

%!  debug is det.
%!  nodebug is det.
%
%   Starts and stops debug mode, in which the program's calls are kept with their
%   arguments for a backtrace, last calls too, and spy points are watched.
%   nodebug/0 also stops tracing.

debug :-
    set_prolog_flag(debug, true),
    watch.

watch :-
    (   mode(creep)
    ->  '$resume_tracing'
    ;   notrace
    ).

nodebug :-
    '$set_tracing'(false),
    set_prolog_flag(debug, false),
    '$enter_mode'(off).

%!  debugging is det.
%
%   Lists the spy points and the traced predicates.

debugging :-
    forall(spied(Name, Arity), tell_of('Spy point on', Name, Arity)),
    forall(distinct(Name/Arity, traced(Name, Arity, _)), tell_of('Tracing', Name, Arity)).

%!  spy(:Spec) is det.
%!  nospy(:Spec) is det.
%!  nospyall is det.
%
%   Sets and removes spy points, at which tracing starts. Spec is a name,
%   Name/Arity or a list of these. With spy points, a program runs interpreted.

spy(M:Spec) :-
    forall(named(Spec, M, Name, Arity),
           (   retractall(spied(Name, Arity)),
               assertz(spied(Name, Arity)),
               tell_of('Spy point on', Name, Arity)
           )),
    watch.

nospy(M:Spec) :-
    forall(( named(Spec, M, Name, Arity), retract(spied(Name, Arity)) ),
           tell_of('Spy point removed from', Name, Arity)),
    stop_if_idle.

nospyall :-
    retractall(spied(_, _)),
    stop_if_idle.

stop_if_idle :-
    (   mode(leap)
    ->  notrace
    ;   true
    ).

tell_of(Event, Name, Arity) :-
    print_message(informational, format('~w ~q', [Event, Name/Arity])).

named(Spec, M, Name, Arity) :-
    must_be(nonvar, Spec),
    must_be(acyclic, Spec),
    (   is_list(Spec)
    ->  member(One, Spec),
        named(One, M, Name, Arity)
    ;   Spec = Other:Inner
    ->  named(Inner, Other, Name, Arity)
    ;   Spec = Nonterminal//Visible
    ->  Full is Visible + 2,
        named(Nonterminal/Full, M, Name, Arity)
    ;   (   Spec = Name/Arity
        ->  true
        ;   Name = Spec
        ),
        must_be(atom, Name),
        (   between(0, 32, Arity),
            functor(Head, Name, Arity),
            predicate_property(M:Head, defined)
        *-> true
        ;   '$own_predicate'(M:Name/Arity, _:Private)
        *-> functor(Private, _, Arity)
        ;   throw(error(existence_error(procedure, Spec), _))
        )
    ).

%!  leash(+Ports) is det.
%
%   Chooses the ports at which the tracer waits for a key: +Port adds one, -Port
%   removes one, and a list does each. A port is call, exit, redo, fail,
%   exception or all. none stands for -all.

leash(Ports), is_list(Ports) => forall(member(Port, Ports), leash(Port)).
leash(none) => leash(-all).
leash(-Name) => forall(port(Name, Port), ( leash(+Port), assertz(unleashed(Port)) )).
leash(+Name) => forall(port(Name, Port), retractall(unleashed(Port))).
leash(Name) => leash(+Name).

port(Name, Port) :-
    must_be(oneof([all, full, call, exit, redo, fail, exception, unify]), Name),
    label(Port, _),
    memberchk(Name, [all, full, Port]).

label(call, 'Call').
label(exit, 'Exit').
label(redo, 'Redo').
label(fail, 'Fail').
label(exception, 'Exception').

% The mode is off, creep, or leap to the next spy point.
mode(Mode) :-
    (   nb_current('$trace_mode', Current)
    ->  Mode = Current
    ;   Mode = off
    ).

% Once the machine diverts calls, only names that start with $ get past it.
'$enter_mode'(Mode) :-
    nb_setval('$trace_mode', Mode),
    '$resume_tracing'.

'$resume_tracing' :-
    '$set_tracing'(false),
    (   mode(off)
    ->  true
    ;   '$set_tracing'(true)
    ).

% The machine's own diversion is off in here, and on again at every way out.
'$trace'(Goal) :-
    catch(call_cleanup('$solve'(Goal, '$tracer':1), Finished = true),
          Ball,
          '$rethrow'(Ball)),
    (   Finished == true
    ->  !,
        '$resume_tracing'
    ;   (   '$resume_tracing'
        ;   '$set_tracing'(false),
            fail
        )
    ).
'$trace'(_) :-
    '$resume_tracing',
    fail.

'$rethrow'(Ball) :-
    '$resume_tracing',
    throw(Ball).

observe(Depth, Goal, M) :-
    (   ( is_command(Goal) ; mode(off) ; is_skipped(Depth) )
    ->  '$unseen'(call(M:Goal))
    ;   is_internal(Goal, M)
    ->  '$unseen'('$expand_call'(Goal, M, [program], '$tracer':Depth))
    ;   box(Goal, M, Depth)
    ).

% The goal may turn the tracer on, which must not divert the interpreter.
'$unseen'(Goal) :-
    call(Goal),
    '$set_tracing'(false).

is_command(trace).
is_command(notrace).
is_command(notrace(_)).
is_command(tracing).
is_command(nodebug).

is_internal(Goal, M) :-
    (   '$library_module'(M)
    ->  true
    ;   functor(Goal, Name, _),
        sub_atom(Name, 0, _, _, $)
    ).

is_skipped(Depth) :-
    nb_current('$skip_below', Level),
    integer(Level),
    Depth > Level.

box(Goal, M, Depth) :-
    catch(ports(Goal, M, Depth), '$leave_box'(Depth, Action),
          ( Action == retry, box(Goal, M, Depth) )).

ports(Goal, M, Depth) :-
    show(call, Goal, M, Depth),
    Deeper is Depth + 1,
    catch(call_cleanup(run(Goal, M, Deeper), Finished = true), Ball,
          ( show(exception, Goal, M, Depth), throw(Ball) )),
    (   Finished == true
    ->  show(exit, Goal, M, Depth),
        !
    ;   (   show(exit, Goal, M, Depth)
        ;   show(redo, Goal, M, Depth),
            fail
        )
    ).
ports(Goal, M, Depth) :-
    show(fail, Goal, M, Depth),
    fail.

run(Goal, M, Depth) :-
    '$unseen'('$expand_call'(Goal, M, [program], '$tracer':Depth)).

show(Port, Goal, M, Depth) :-
    (   is_shown(Goal, Depth)
    ->  nb_setval('$skip_below', none),
        nb_setval('$trace_mode', creep),
        write_port(Port, Goal, M, Depth),
        (   \+ unleashed(Port),
            stream_property(user_input, tty(true))
        ->  ask(Action)
        ;   nl(user_error),
            Action = creep
        ),
        act(Action, Port, Depth)
    ;   functor(Goal, Name, Arity),
        traced(Name, Arity, Port),
        \+ mode(off)
    ->  write_port(Port, Goal, M, Depth),
        nl(user_error)
    ;   true
    ).

write_port(Port, Goal, M, Depth) :-
    label(Port, Label),
    (   M == user
    ->  Shown = Goal
    ;   Shown = M:Goal
    ),
    Options = [quoted(true), portray(true), max_depth(10), spacing(next_argument)],
    format(user_error, '~N   ~w: (~d) ~W', [Label, Depth, Shown, Options]).

is_shown(Goal, Depth) :-
    \+ is_skipped(Depth),
    (   mode(leap)
    ->  functor(Goal, Name, Arity),
        spied(Name, Arity)
    ;   mode(creep)
    ).

ask(Action) :-
    format(user_error, ' ? ', []),
    flush_output(user_error),
    get_single_char(Code),
    (   key(Code, Action)
    ->  format(user_error, '~w~n', [Action])
    ;   Keys = 'Enter: creep, s: skip, l: leap, r: retry, f: fail, n: nodebug, a: abort',
        format(user_error, '~n   ~w', [Keys]),
        ask(Action)
    ).

key(0'c, creep).
key(0'\s, creep).
key(0'\r, creep).
key(0'\n, creep).
key(0's, skip).
key(0'l, leap).
key(0'r, retry).
key(0'f, fail).
key(0'n, nodebug).
key(0'a, abort).
key(3, abort).
key(4, abort).
key(-1, abort).

act(creep, _, _).
act(skip, Port, Depth) :-
    (   ( Port == call ; Port == redo )
    ->  nb_setval('$skip_below', Depth)
    ;   true
    ).
act(leap, _, _) :-
    '$unseen'(notrace).
act(retry, _, Depth) :-
    throw('$leave_box'(Depth, retry)).
act(fail, _, Depth) :-
    throw('$leave_box'(Depth, fail)).
act(nodebug, _, _) :-
    nodebug.
act(abort, _, _) :-
    nodebug,
    abort.
