% Messages that can be switched on by topic, and assertions.

:- module(prolog_debug,
          [ debug/1, nodebug/1, debug/3, debugging/1, debugging/2,
            list_debug_topics/0, list_debug_topics/1, debug_message_context/1, assertion/1
          ]).

:- meta_predicate debug(+, +, :), assertion(0).

% topic(Topic, IsOn, Streams)
:- dynamic topic/3.
:- dynamic context/1.

%!  debug(+Topic) is det.
%
%   Switches on the messages of debug/3 whose topic unifies with Topic. With Topic > Output they
%   go to that stream or file, and not to user_error.

debug(Spec) :-
    topic_and_stream(Spec, Topic, Stream),
    (   topic(Known, true, Streams0),
        Known =@= Topic
    ->  union(Streams0, [Stream], Streams)
    ;   Streams = [Stream]
    ),
    retractall(topic(Topic, _, _)),
    assertz(topic(Topic, true, Streams)).

topic_and_stream(Spec, Topic, Stream) :-
    (   nonvar(Spec),
        Spec = (Topic > Output)
    ->  (   is_stream(Output)
        ->  Stream = Output
        ;   open(Output, append, Stream)
        )
    ;   Topic = Spec,
        Stream = user_error
    ).

%!  nodebug(+Topic) is det.
%
%   Switches off the topics that unify with Topic.

nodebug(Topic) :-
    forall(retract(topic(Topic, true, _)), assertz(topic(Topic, false, []))).

%!  debugging(?Topic) is nondet.
%
%   Topic is switched on.

debugging(Topic) :-
    topic(Topic, true, _).

%!  debugging(?Topic, ?IsOn) is nondet.
%
%   Topic has been named to debug/1, and IsOn is true or false.

debugging(Topic, IsOn) :-
    topic(Topic, IsOn, _).

%!  debug(+Topic, +Format, :Args) is det.
%
%   If Topic is switched on, prints a line as format/2 would, unless
%   prolog:debug_print_hook(Topic, Format, Args) succeeds.

debug(Topic, Format, Module:Args) :-
    (   topic(Topic, true, Streams)
    ->  (   current_predicate(prolog:debug_print_hook/3),
            prolog:debug_print_hook(Topic, Format, Args)
        ->  true
        ;   Module:format(string(Text), Format, Args),
            forall(member(Stream, Streams), print_line(Stream, Text))
        )
    ;   true
    ).

print_line(Stream, Text) :-
    format(Stream, '~N% ', []),
    forall(context(time(Format)),
           ( get_time(Now), format_time(Stream, Format, Now), put_char(Stream, ' ') )),
    format(Stream, '~w~n', [Text]),
    flush_output(Stream).

%!  debug_message_context(+Change) is det.
%
%   With +time or +time(Format), debug/3 starts each line with the time. -time ends that.

debug_message_context(+time) =>
    debug_message_context(+time('%T')).
debug_message_context(+Context) =>
    debug_message_context(-Context),
    assertz(context(Context)).
debug_message_context(-Context) =>
    functor(Context, Name, _),
    functor(Any, Name, 1),
    retractall(context(Any)).

%!  list_debug_topics is det.
%!  list_debug_topics(+Options) is det.
%
%   Prints the known topics. Options is a text to search for, or a list of search(Text),
%   active(IsOn) and output(Stream).

list_debug_topics :-
    list_debug_topics([]).

list_debug_topics(Options) :-
    (   is_list(Options)
    ->  forall(listed_topic(Options, Topic, IsOn, Streams),
               format('~q~t~40| ~w~t~48| ~q~n', [Topic, IsOn, Streams]))
    ;   list_debug_topics([search(Options)])
    ).

listed_topic(Options, Topic, IsOn, Streams) :-
    option(active(IsOn), Options, _),
    option(search(Search), Options, ''),
    topic(Topic, IsOn, Streams),
    forall(option(output(Stream), Options), memberchk(Stream, Streams)),
    term_to_atom(Topic, Text),
    downcase_atom(Text, Lower),
    downcase_atom(Search, Piece),
    once(sub_atom(Lower, _, _, _, Piece)).

%!  assertion(:Goal) is det.
%
%   Checks that Goal succeeds, and keeps none of its bindings. The hook
%   prolog:assertion_failed(Reason, Goal) may take over the report.
%
%   @error assertion_error(Reason, Goal), where Reason is fail or what Goal threw.

assertion(Goal) :-
    (   catch(\+ \+ Goal, Ball, true)
    ->  (   var(Ball)
        ->  true
        ;   is_request_to_stop(Ball)
        ->  throw(Ball)
        ;   assertion_failed(Ball, Goal)
        )
    ;   assertion_failed(fail, Goal)
    ).

is_request_to_stop('$aborted').
is_request_to_stop(unwind(_)).
is_request_to_stop(time_limit_exceeded).
is_request_to_stop(time_limit_exceeded(_)).
is_request_to_stop(inference_limit_exceeded).

assertion_failed(Reason, Goal) :-
    (   current_predicate(prolog:assertion_failed/2),
        prolog:assertion_failed(Reason, Goal)
    ->  true
    ;   throw(error(assertion_error(Reason, Goal), _))
    ).
