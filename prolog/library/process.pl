% Starting other programs, talking to them and waiting for them.

:- module(process,
          [ process_create/3, process_wait/2, process_wait/3, process_kill/1, process_kill/2,
            process_group_kill/1, process_group_kill/2, process_which/2, process_release/1,
            process_id/1, process_id/2, is_process/1, process_set_method/1
          ]).

%!  process_create(+Program, +Arguments, +Options) is det.
%
%   Starts Program, a file or path(Name), without a shell. An argument is atomic, file(Spec), or a
%   list of those to join. Without process/1, the program is waited for here, or when its last
%   pipe is closed.
%
%     - stdin(Spec), stdout(Spec), stderr(Spec): `std`, `null`, stream(Stream), pipe(Stream), or
%       pipe(Stream, Options) with type/1 and encoding/1. Both outputs may name one pipe.
%     - process(Id): for process_wait/2 and process_kill/2.
%     - cwd(Directory), and priority(Niceness) from -20 to 19.
%     - environment(List) adds each Name=Value to the environment, and env(List) replaces that.
%     - detached(true): it leads its own process group, and is not waited for.
%
%   @error process_error(File, Status) if it is waited for, and its status is not exit(0).

process_create(Program, Arguments, Options) :-
    must_be(list, Arguments),
    must_be(list, Options),
    (   process_which(Program, File) -> true ; existence_error(source_sink, Program) ),
    maplist(argument_text, Arguments, Texts),
    maplist(plain_option, Options, Plain),
    (   include(is_environment, Plain, [_, Second|_])
    ->  permission_error(redefine, environment, Second)
    ;   '$process_create'(File, Texts, Plain)
    ).

argument_text(Argument, Text) :-
    (   is_list(Argument)
    ->  maplist(part_text, Argument, Parts),
        atomics_to_string(Parts, Text)
    ;   part_text(Argument, Text)
    ).

part_text(file(Spec), Text) => file_text(Spec, Text).
part_text(Part, Text) => must_be(atomic, Part), Text = Part.

file_text(Spec, File) :-
    (   compound(Spec) -> absolute_file_name(Spec, File, []) ; must_be(atomic, Spec), File = Spec ).

plain_option(Name=Value, Plain), atom(Name) => Option =.. [Name, Value], plain_option(Option, Plain).
plain_option(cwd(Spec), Plain) => file_text(Spec, Directory), Plain = cwd(Directory).
plain_option(env(List), Plain) => variables(List, Pairs), Plain = env(Pairs).
plain_option(environment(List), Plain) => variables(List, Pairs), Plain = environment(Pairs).
plain_option(Option, Plain) => Plain = Option.

is_environment(env(_)) => true.
is_environment(environment(_)) => true.
is_environment(_) => fail.

variables(List, Pairs) :-
    must_be(list, List),
    maplist(variable, List, Pairs).

variable(Name=Value, Pair) => argument_text(Value, Text), Pair = (Name=Text).
variable(Other, _) => must_be(nonvar, Other), type_error(env_variable, Other).

%!  process_which(+Program, -File) is semidet.
%
%   File is what process_create/3 would run.

process_which(path(Name), File), atomic(Name), \+ user:file_search_path(path, _) =>
    '$process_which'(Name, File).
process_which(Program, File), atomic(Program), is_absolute_file_name(Program) =>
    '$process_which'(Program, File).
process_which(Program, File) =>
    absolute_file_name(Program, File, [access(execute), file_errors(fail)]).

%!  process_wait(+Id, -Status) is det.
%!  process_wait(+Id, -Status, +Options) is det.
%
%   Waits for a process of process_create/3. Status is exit(Code) or killed(Signal). With
%   timeout(Seconds) it may be `timeout`, and then the process can be waited for again.

process_wait(Id, Status) :-
    process_wait(Id, Status, []).

process_wait(Id, Status, Options) :-
    (   option(release(false), Options) -> domain_error(process_wait_option, release(false)) ; true ),
    option(timeout(Timeout), Options, infinite),
    (   Timeout == infinite -> Seconds is inf ; must_be(number, Timeout), Seconds = Timeout ),
    get_time(Start),
    wait(Id, Start, Seconds, Found),
    Status = Found.

% A wait also ends when a timer or a signal is due, so that its handler runs.
wait(Id, Start, Seconds, Status) :-
    (   '$process_wait'(Id, Seconds, Status)
    ->  true
    ;   get_time(Now),
        Left is Seconds - (Now - Start),
        (   Left > 0 -> wait(Id, Now, Left, Status) ; Status = timeout )
    ).

%!  process_release(+Id) is det.
%
%   Waits for a process, whatever its status.

process_release(Id) :-
    process_wait(Id, _).

%!  process_kill(+Id) is det.
%!  process_kill(+Id, +Signal) is det.
%!  process_group_kill(+Id) is det.
%!  process_group_kill(+Id, +Signal) is det.
%
%   Sends a signal to a process, or to the group that it leads. Signal is a number or a name such
%   as `int` or 'SIGINT'. The default is `term`.

process_kill(Id) :- process_kill(Id, term).
process_kill(Id, Signal) :- '$process_kill'(Id, Signal, false).
process_group_kill(Id) :- process_group_kill(Id, term).
process_group_kill(Id, Signal) :- '$process_kill'(Id, Signal, true).

%!  process_id(-Id) is det.
%!  process_id(+Process, -Id) is det.
%
%   The system's number for this process, or for one of process_create/3.

process_id(Id) :- current_prolog_flag(pid, Id).
process_id(Id, Id).

%!  is_process(@Term) is semidet.
%
%   Term could be the number of a process.

is_process(Term) :-
    integer(Term),
    Term > 0.

%!  process_set_method(+Method) is det.
%
%   A hint, `spawn`, `fork` or `vfork`, that changes nothing.

process_set_method(Method) :-
    must_be(oneof([spawn, fork, vfork]), Method).
