% Paths and trees of files.
%
% copy_file/2, make_directory_path/1 and delete_directory_and_contents/1 are built in.

:- module(filesex,
          [ directory_file_path/3, directory_member/3, relative_file_name/3, ensure_directory/1,
            copy_directory/2, delete_directory_contents/1, set_time_file/3
          ]).

%!  directory_file_path(?Directory, ?File, ?Path) is semidet.
%
%   Path is File in Directory, or File itself if that is absolute.
%
%       ?- directory_file_path(maps, 'den.map', Path).
%       Path = 'maps/den.map'.

directory_file_path(Directory, File, Path) :-
    nonvar(Directory),
    nonvar(File),
    !,
    atom_string(Place, Directory),
    (   ( is_absolute_file_name(File) ; Place == '.' ; Place == '' )
    ->  Path = File
    ;   with_slash(Place, Prefix),
        atom_concat(Prefix, File, Path)
    ).
directory_file_path(Directory, File, Path) :-
    must_be(nonvar, Path),
    (   nonvar(Directory)
    ->  with_slash(Directory, Prefix),
        atom_concat(Prefix, File, Path)
    ;   nonvar(File)
    ->  atom_concat(/, File, Suffix),
        atom_concat(Directory, Suffix, Path)
    ;   file_directory_name(Path, Directory),
        file_base_name(Path, File)
    ).

with_slash(Directory, Prefix) :-
    (   sub_atom(Directory, _, 1, 0, /) -> Prefix = Directory ; atom_concat(Directory, /, Prefix) ).

%!  directory_member(+Directory, -Path, +Options) is nondet.
%
%   Path is an entry of Directory. The options are recursive(true), extensions(List),
%   matches(Pattern), exclude(Pattern), exclude_directory(Pattern), file_type(directory),
%   access(Mode), hidden(false), follow_links(false) and file_errors(Action). Action is
%   `error`, `warning` or `fail`, for a directory that cannot be read; by default that is an
%   error for Directory itself and a warning below it. A directory is entered once, however
%   many links lead to it.

directory_member(Directory, Path, Options) :-
    must_be(list, Options),
    merge_options(Options, [], Given),
    option(file_errors(Action), Given, error),
    must_be(oneof([error, warning, fail]), Action),
    empty_nb_set(Entered),
    member_below(Directory, Action, Given, Entered, Path).

member_below(Directory, Action, Options, Entered, Path) :-
    catch(( '$real_path'(Directory, Real), directory_files(Directory, ['.', '..'|Names]) ),
          error(Formal, Context),
          unreadable(Action, error(Formal, Context))),
    add_nb_set(Real, Entered, true),
    member(Name, Names),
    directory_file_path(Directory, Name, Entry),
    \+ ( option(hidden(false), Options), sub_atom(Name, 0, 1, _, '.') ),
    (   \+ ( member(Option, Options), rejects(Option, Name, Entry) ),
        Path = Entry
    ;   option(recursive(true), Options),
        exists_directory(Entry),
        \+ ( option(exclude_directory(Pattern), Options), wildcard_match(Pattern, Name) ),
        \+ ( option(follow_links(false), Options), read_link(Entry, _, _) ),
        option(file_errors(Below), Options, warning),
        member_below(Entry, Below, Options, Entered, Path)
    ).

unreadable(Action, Error) :-
    Error = error(Formal, _),
    (   Action \== error,
        ( Formal = existence_error(_, _) ; Formal = permission_error(read, _, _) )
    ->  Action == warning,
        print_message(warning, Error),
        fail
    ;   throw(Error)
    ).

entry(Directory, Path) :-
    directory_files(Directory, ['.', '..'|Names]),
    member(Name, Names),
    directory_file_path(Directory, Name, Path).

rejects(extensions(Extensions), Name, _) :-
    \+ ( member(Extension, Extensions), file_name_extension(_, Extension, Name) ).
rejects(matches(Pattern), Name, _) :- \+ wildcard_match(Pattern, Name).
rejects(exclude(Pattern), Name, _) :- wildcard_match(Pattern, Name).
rejects(access(Mode), _, Path) :- \+ access_file(Path, Mode).
rejects(file_type(Type), Name, Path) :-
    (   Type == directory -> \+ exists_directory(Path)
    ;   Type == regular -> \+ exists_file(Path)
    ;   '$type_extensions'(Type, Extensions),
        Extensions \== [],
        rejects(extensions(Extensions), Name, Path)
    ).

%!  relative_file_name(+Path, +From, -Relative) is det.
%!  relative_file_name(-Path, +From, +Relative) is det.
%
%   Relative leads to Path from the directory that holds the file From.

relative_file_name(Path, From, Relative) :-
    absolute_file_name(From, Anchor),
    atomic_list_concat(AnchorParts, /, Anchor),
    once(append(Here, [_], AnchorParts)),
    (   nonvar(Path)
    ->  absolute_file_name(Path, Target),
        atomic_list_concat(There, /, Target),
        route(Here, There, Steps),
        (   Steps == [] -> Relative = '.' ; atomic_list_concat(Steps, /, Relative) )
    ;   append(Here, [Relative], Parts),
        atomic_list_concat(Parts, /, Joined),
        absolute_file_name(Joined, Path)
    ).

route([Same|Here], [Same|There], Steps) :-
    !,
    route(Here, There, Steps).
route(Here, There, Steps) :-
    findall('..', member(_, Here), Steps, There).

%!  ensure_directory(+Directory) is det.
%
%   Creates Directory unless it exists.

ensure_directory(Directory) :-
    (   exists_directory(Directory) -> true ; make_directory(Directory) ).

%!  copy_directory(+From, +To) is det.
%
%   Copies all that is in the directory From into To, which is created if need be.

copy_directory(From, To) :-
    absolute_file_name(From, Source),
    findall(Path, directory_member(Source, Path, [recursive(true), file_errors(error)]), Paths),
    ensure_directory(To),
    forall(member(Path, Paths), copy_entry(Source, To, Path)).

copy_entry(From, To, Path) :-
    directory_file_path(From, Name, Path),
    directory_file_path(To, Name, Copy),
    (   exists_directory(Path) -> ensure_directory(Copy) ; copy_file(Path, Copy) ).

%!  delete_directory_contents(+Directory) is det.
%
%   Empties Directory. Links are removed, not followed.

delete_directory_contents(Directory) :-
    forall(entry(Directory, Path),
           (   exists_directory(Path)
           ->  delete_directory_and_contents(Path)
           ;   delete_file(Path)
           )).

%!  set_time_file(+File, ?Old, +New) is det.
%
%   Old and New are lists of File's times before and after the call: access(Stamp) and
%   modified(Stamp), and in Old also changed(Stamp). A new Stamp may be `now`.

set_time_file(File, Old, New) :-
    must_be(list, New),
    '$file_times'(File, [Read, Written|Changed]),
    findall(changed(Stamp), member(Stamp, Changed), Others),
    (   var(Old) -> Old = [modified(Written)]
    ;   must_be(list, Old),
        maplist(time_among([access(Read), modified(Written)|Others]), Old)
    ),
    maplist(new_time([access(NewRead), modified(NewWritten)]), New),
    (   New == [] -> true ; '$set_file_times'(File, NewRead, NewWritten) ).

new_time(Times, Given) :-
    named_time(Given, Name, Time),
    (   Time == now -> get_time(Stamp) ; must_be(number, Time), Stamp = Time ),
    time_among(Times, Name = Stamp).

time_among(Times, Given) :-
    named_time(Given, Name, Stamp),
    Known =.. [Name, Value],
    (   memberchk(Known, Times) -> Stamp = Value
    ;   throw(error(domain_error(file_time, Known),
                    context(set_time_file/3, 'this option is not supported')))
    ).

named_time(Given, Name, Time) :-
    must_be(compound, Given),
    (   Given = (Name = Time) -> true
    ;   Given =.. [Name, Time] -> true
    ;   domain_error(file_time, Given)
    ).
