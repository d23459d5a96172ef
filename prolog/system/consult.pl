% Loading source files. Rust reads the text and stores the clauses; it hands
% over, as tasks, whatever has to be run.

:- module('$consult',
          [ consult/1,
            ensure_loaded/1,
            use_module/1,
            use_module/2,
            reexport/1,
            reexport/2,
            autoload/1,
            autoload/2,
            load_files/1,
            load_files/2,
            unload_file/1,
            exists_source/1,
            exists_source/2,
            source_file_property/2,
            expand_file_search_path/2,
            make/0,
            '$consult_offered'/1
          ]).

:- meta_predicate
    consult(:), ensure_loaded(:), use_module(:), use_module(:, +),
    reexport(:), reexport(:, +), autoload(:), autoload(:, +),
    load_files(:), load_files(:, +).

%!  consult(:Files) is det.
%
%   Loads a file or a list of files, replacing what they defined before.
%   The extension .pl is optional, a relative name starts from the file that
%   is being loaded, and `user` reads clauses from the input. Loading goes
%   on after an error. A list, as in [family], is short for this.

consult(M:Files) :-
    load(Files, true, import(M, all, false)).

%!  ensure_loaded(:Files) is det.
%
%   Like consult/1, but skips a file that has been loaded.

ensure_loaded(Files) :-
    use_module(Files).

%!  use_module(:Files) is det.
%!  use_module(:File, +Imports) is det.
%
%   Loads a module file or library(Name) once, and imports its exports.
%   Imports is a list of Name/Arity, Name/Arity as NewName and op(P, T, Name),
%   or except(List).

use_module(Files) :-
    use_module(Files, all).

use_module(M:Files, Imports) :-
    load(Files, not_loaded, import(M, Imports, false)).

%!  reexport(:Files) is det.
%!  reexport(:File, +Imports) is det.
%
%   Like use_module/1,2, and exports again what is imported.

reexport(Files) :-
    reexport(Files, all).

reexport(M:Files, Imports) :-
    load(Files, not_loaded, import(M, Imports, true)).

%!  autoload(:File) is det.
%!  autoload(:File, +Imports) is det.
%
%   The same as use_module/1,2.

autoload(File) :-
    use_module(File).

autoload(File, Imports) :-
    use_module(File, Imports).

%!  load_files(:Files) is det.
%!  load_files(:Files, +Options) is det.
%
%   Loads files. The options are if(true), if(changed), if(not_loaded),
%   imports(Imports), reexport(Bool), module(Into), encoding(Name), must_be_module(Bool),
%   and stream(Stream), which reads the text from Stream and makes Files only its name.
%   Hints such as silent(Bool) are accepted. What would need a sandbox, compiled files
%   or another dialect is refused.

load_files(Files) :-
    load_files(Files, []).

load_files(Caller:Files, Options) :-
    option(if(If), Options, true),
    option(imports(Imports), Options, all),
    option(reexport(Reexport), Options, false),
    option(module(M), Options, Caller),
    Import = import(M, Imports, Reexport),
    forall(( unsupported(Option), option(Option, Options) ),
           throw(error(domain_error(load_option, Option), context(load_files/2, 'not supported')))),
    forall(option(dialect(Dialect), Options), expects_dialect(Dialect)),
    (   option(stream(Stream), Options)
    ->  forall(option(encoding(Encoding), Options), set_stream(Stream, encoding(Encoding))),
        '$run_load'('$begin_stream'(Files, Stream, Import))
    ;   If == exists, \+ exists_source(Files)
    ->  true
    ;   ( option(must_be_module(true), Options) -> must_be_modules(Files) ; true ),
        ( option(encoding(Encoding), Options) -> How = If-Encoding ; How = If ),
        load(Files, How, Import)
    ).

unsupported(sandboxed(true)).
unsupported(format(qlf)).
unsupported(redefine_module(true)).
unsupported(expand(true)).

%!  unload_file(+File) is det.
%
%   Removes the clauses that were loaded from File.

unload_file(Spec) :-
    (   source_file(Spec)
    ->  '$unload'(Spec)
    ;   find(Spec, true, File, _)
    ->  '$unload'(File)
    ;   true
    ).

%!  exists_source(+Spec) is semidet.
%
%   Spec names a file or a library that could be loaded.

exists_source(Spec) :-
    (   is_bundled(Spec)
    ->  true
    ;   find(Spec, true, _, _)
    ).

%!  exists_source(+Spec, -File) is semidet.
%
%   File is the file that loading Spec would read, or Spec itself for a bundled library.

exists_source(Spec, File) :-
    (   is_bundled(Spec)
    ->  File = Spec
    ;   find(Spec, true, Found, _),
        File = Found
    ).

%!  source_file_property(?File, ?Property) is nondet.
%
%   File has been loaded, and Property is module(Module) if it declares one, or modified(Time).

source_file_property(File, Property) :-
    source_file(File),
    (   var(Property)
    ->  true
    ;   functor(Property, Name, _),
        must_be(oneof([module, modified]), Name)
    ),
    file_property(Property, File).

file_property(module(Module), File) :-
    module_property(Module, file(File)).
file_property(modified(Time), File) :-
    exists_file(File),
    time_file(File, Time).

%!  expand_file_search_path(+Spec, -Path) is nondet.
%
%   Path is a name that Alias(Name) can stand for, by file_search_path/2. It need not exist.

expand_file_search_path(Spec, Path) :-
    path(Spec, 0, Segments),
    joined(Segments, Path).

joined(Segments, Path) :-
    (   Segments = Folder/Name
    ->  joined(Folder, Start),
        atomic_list_concat([Start, Name], /, Path)
    ;   atom_string(Path, Segments)
    ).

%!  make is det.
%
%   Loads again the files that have changed, then warns of calls to predicates
%   that are not defined.

make :-
    '$changed_files'(Files),
    forall(member(M:File, Files),
           (   load(File, changed, import(M, all, false)),
               print_message(informational, format('~w reloaded', [File]))
           )),
    list_undefined.

'$consult_offered'(Ticket) :-
    '$run_load'('$begin_offered'(Ticket)).

load(Spec, _, _) :-
    var(Spec),
    throw(error(instantiation_error, _)).
load(Spec, _, _) :-
    \+ acyclic_term(Spec),
    throw(error(type_error(acyclic_term, Spec), _)).
load([], _, _) :-
    !.
load([Spec|Specs], If, Import) :-
    !,
    must_be(list, Specs),
    forall(member(One, [Spec|Specs]), load(One, If, Import)).
load(M:Spec, If, import(_, Imports, Reexport)) :-
    !,
    load(Spec, If, import(M, Imports, Reexport)).
load(user, _, Import) :-
    !,
    '$run_load'('$begin_stream'(user, user_input, Import)).
load(library(Name), _, Import) :-
    '$bundled_library'(Name),
    !,
    '$import_library'(Name, Import).
load(Spec, If, Import) :-
    ( ( If == true ; subsumes_term(true-_, If) ) -> MayBeLoaded = false ; MayBeLoaded = true ),
    must_find(Spec, MayBeLoaded, File, Medium),
    (   Medium == memory
    ->  '$run_load'('$begin_text'(File, If, Import))
    ;   '$run_load'('$begin_file'(File, If, Import))
    ).

must_be_modules(Specs) :-
    forall(( ( is_list(Specs) -> member(Spec, Specs) ; Spec = Specs ),
             \+ is_bundled(Spec),
             must_find(Spec, false, File, _),
             \+ starts_as_module(File)
           ),
           throw(error(domain_error(module_file, File), _))).

starts_as_module(File) :-
    setup_call_cleanup(open_source(File, Stream), first_term(Stream, Term), close(Stream)),
    ( subsumes_term((:- module(_, _)), Term) -> true ; subsumes_term((:- module(_, _, _)), Term) ).

open_source(File, Stream) :-
    ( '$source_text'(File, Text) -> open_string(Text, Stream) ; open(File, read, Stream) ).

first_term(Stream, Term) :-
    read_term(Stream, First, [syntax_errors(quiet)]),
    ( subsumes_term((:- encoding(_)), First) -> first_term(Stream, Term) ; Term = First ).

is_bundled(Spec) :-
    nonvar(Spec),
    Spec = library(Name),
    '$bundled_library'(Name).

must_find(Spec, MayBeLoaded, File, Medium) :-
    (   find(Spec, MayBeLoaded, File, Medium)
    ->  true
    ;   throw(error(existence_error(source_sink, Spec), _))
    ).

% The host's texts come first. One that it has consulted is not kept, so it
% counts only where a file that is loaded needs no reading.
find(Spec, MayBeLoaded, File, memory) :-
    (   nonvar(Spec),
        Spec = library(Name),
        below(Name, library, Path),
        '$find_text'(Path, false, MayBeLoaded, File)
    ;   path(Spec, 0, Path),
        '$find_text'(Path, true, MayBeLoaded, File)
    ),
    !.
find(Spec, _, File, disk) :-
    path(Spec, 0, Path),
    '$find_source'(Path, File),
    !.

% Alias(Name) stands for Name in each folder of the alias.
path(Spec, Depth, Path) :-
    (   compound(Spec),
        Spec =.. [Alias, Name]
    ->  Depth < 32,
        folder(Alias, Folder),
        Deeper is Depth + 1,
        path(Folder, Deeper, Base),
        below(Name, Base, Path)
    ;   Path = Spec
    ).

folder(Alias, Folder) :-
    user:file_search_path(Alias, Folder).
folder(library, Folder) :-
    user:library_directory(Folder).

below(Name, Base, Path) :-
    (   nonvar(Name),
        Name = Folder/Last
    ->  Path = Start/Last,
        below(Folder, Base, Start)
    ;   Path = Base/Name
    ).

% Names that start with $ keep the tracer out of the loader, but not out of
% the directives. Begin fails if there is nothing to read.
'$run_load'(Begin) :-
    ignore(setup_call_cleanup(Begin, '$run_tasks', '$end_load')).

'$run_tasks' :-
    forall('$reloading'(File), forall(system:'$on_reload'(File), true)),
    repeat,
    '$next_task'(Task),
    (   Task == end
    ->  !
    ;   '$attempt'(Task),
        fail
    ).

'$attempt'(Task) :-
    catch('$perform'(Task), Ball, '$load_error'(Ball)).

'$perform'(pause).
'$perform'(directive(Goal, M, Bindings)) :-
    b_setval('$source_term', (:- Goal)-Bindings),
    (   nonvar(Goal),
        Goal = include(Spec)
    ->  must_find(Spec, false, File, Medium),
        ( Medium == memory -> '$include_text'(File) ; '$include'(File) )
    ;   call(M:Goal)
    ->  true
    ;   print_message(warning, goal_failed(Goal, directive))
    ).
'$perform'(initialization(M:Goal)) :-
    (   call(M:Goal)
    ->  true
    ;   print_message(warning, goal_failed(Goal, initialization))
    ).
'$perform'(if(Condition, M)) :-
    (   call(M:Condition)
    ->  '$take_branch'
    ).
'$perform'(after(Goal, Task)) :-
    call(Goal),
    '$perform'(Task).
'$perform'(expand(Term, Layout, M, Bindings)) :-
    b_setval('$source_term', Term-Bindings),
    '$expand_source'(Term, Layout, M, Terms),
    '$store_all'(Terms, Bindings).
'$perform'(message(Topic, Kind, Text)) :-
    (   user:message_hook(Topic, Kind, ['~w'-[Text]])
    ->  true
    ;   '$report_held'
    ).

'$store_all'([], _).
'$store_all'([Term|Terms], Bindings) :-
    \+ ( catch('$store_expanded'(Term, Bindings, Task), Ball,
               ( '$load_error'(Ball), fail )),
         once('$attempt'(Task)),
         fail
       ),
    '$store_all'(Terms, Bindings).

% A limit that the caller of consult/1 has set ends the whole load.
'$load_error'(Ball) :-
    (   ends_load(Ball)
    ->  throw(Ball)
    ;   '$describe_thrown'(Ball, Text),
        '$print_exception'(Ball, Text)
    ).

ends_load(time_limit_exceeded).
ends_load(inference_limit_exceeded).
ends_load(unwind(_)).
