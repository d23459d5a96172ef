% Dynamic facts that are kept in a file.
%
% The file is a journal in SWI-Prolog's format: created(Time), and then assert(Fact), asserta(Fact),
% retract(Fact) and retractall(Pattern, Count) in the order in which they happened, one a line.
% A last line that a crash has cut short is passed over, and removed before the next is added.

:- module(persistency,
          [ (persistent)/1, current_persistent_predicate/1, db_attach/2, db_attached/1, db_detach/0,
            db_sync/1, db_sync_all/1, op(1150, fx, persistent)
          ]).

:- meta_predicate
    persistent(:), current_persistent_predicate(:), db_attach(:, +), db_attached(:), db_sync(:).
:- module_transparent db_detach/0.

% declared(Module, Name, Arity)
:- dynamic declared/3.
% attached(Module, File, Sync), journal(Module, Stream) and known_size(Module, Bytes)
:- dynamic attached/3, journal/2, known_size/2.

%!  persistent(:Specs) is det.
%
%   A directive. :- persistent stock(item:atom, count:nonneg) makes stock/2 dynamic, and defines
%   assert_stock/2, asserta_stock/2, retract_stock/2 and retractall_stock/2. These check the types,
%   and record each change in the file of db_attach/2.

persistent(Module:Specs) :-
    comma_list(Specs, List),
    maplist(declare(Module), List).

declare(Module, Spec) :-
    must_be(callable, Spec),
    Spec =.. [Name|Fields],
    maplist(field_type, Fields, Types),
    length(Fields, Arity),
    dynamic(Module:Name/Arity),
    retractall(declared(Module, Name, Arity)),
    assertz(declared(Module, Name, Arity)),
    length(Arguments, Arity),
    Fact =.. [Name|Arguments],
    findall(Module:(Head :- persistency:change(Action, Module, Fact, Types)),
            ( accessor(Name, Action, Accessor), Head =.. [Accessor|Arguments] ),
            Clauses),
    compile_aux_clauses(Clauses).

field_type(Field, Type) :-
    (   nonvar(Field), Field = _:Type
    ->  true
    ;   type_error(name:type, Field)
    ).

accessor(Name, Action, Accessor) :-
    member(Action, [assert, asserta, retract, retractall]),
    atomic_list_concat([Action, Name], '_', Accessor).

change(retract, Module, Fact, _) =>
    must_be_attached(Module),
    retract(Module:Fact),
    record(Module, retract(Fact)).
change(retractall, Module, Fact, _) =>
    must_be_attached(Module),
    aggregate_all(count, Module:Fact, Count),
    (   Count > 0
    ->  record(Module, retractall(Fact, Count)),
        retractall(Module:Fact)
    ;   true
    ).
change(Action, Module, Fact, Types) =>
    Fact =.. [_|Arguments],
    maplist(must_be, Types, Arguments),
    must_be_attached(Module),
    Entry =.. [Action, Fact],
    record(Module, Entry),
    replay(Entry, Module).

must_be_attached(Module) :-
    (   attached(Module, _, _)
    ->  true
    ;   existence_error(db_file, Module)
    ).

record(Module, Entry) :-
    once(attached(Module, File, Sync)),
    (   journal(Module, Out)
    ->  true
    ;   finish_last_line(File),
        file_size(File, Size),
        open(File, append, Out, [encoding(utf8)]),
        assertz(journal(Module, Out)),
        (   Size =:= 0 -> write_heading(Out) ; true )
    ),
    catch(( write_entry(Out, Entry), sync_entry(Sync, Module, Out) ),
          Error,
          ( abandon_journal(Module), throw(Error) )).

sync_entry(close, Module, _) :- close_journal(Module).
sync_entry(flush, Module, Out) :- flush_output(Out), note_size(Module).
sync_entry(none, _, _).

% Part of an entry may have reached the file, so the next one must look at its end again.
abandon_journal(Module) :-
    forall(retract(journal(Module, Out)), close(Out, [force(true)])).

finish_last_line(File) :-
    file_size(File, Size),
    Last is Size - 1,
    (   Size > 0, bytes_from(File, Last, Byte), Byte \== "\n"
    ->  read_journal(File, _, End),
        setup_call_cleanup(open(File, update, Out),
                           ( seek(Out, End, bof, _), set_end_of_stream(Out), ( End > 0 -> nl(Out) ; true ) ),
                           close(Out))
    ;   true
    ).

bytes_from(File, Offset, Bytes) :-
    setup_call_cleanup(open(File, read, In, [encoding(octet)]),
                       ( seek(In, Offset, bof, _), read_string(In, _, Bytes) ),
                       close(In)).

write_heading(Out) :-
    get_time(Now),
    write_entry(Out, created(Now)).

write_entry(Out, Entry) :-
    must_be(acyclic, Entry),
    format(string(Line), '~k.~n', [Entry]),
    write(Out, Line).

close_journal(Module) :-
    forall(retract(journal(Module, Out)), ( close(Out), note_size(Module) )).

file_size(File, Size) :-
    (   exists_file(File) -> size_file(File, Size) ; Size = 0 ).

note_size(Module) :-
    once(attached(Module, File, _)),
    file_size(File, Size),
    retractall(known_size(Module, _)),
    assertz(known_size(Module, Size)).

replay(created(_), _) => true.
replay(assert(Fact), Module) => assertz(Module:Fact).
replay(asserta(Fact), Module) => asserta(Module:Fact).
replay(retract(Fact), Module) => ignore(retract(Module:Fact)).
replay(retractall(Fact, _), Module) => retractall(Module:Fact).

entries(Module, Entries) :-
    once(attached(Module, File, _)),
    (   exists_file(File)
    ->  read_journal(File, Entries, _)
    ;   Entries = []
    ).

% End is the number of bytes that are whole.
read_journal(File, Entries, End) :-
    setup_call_cleanup(open(File, read, In, [encoding(utf8)]),
                       read_entries(In, File, Entries, End),
                       close(In)).

read_entries(In, File, Entries, End) :-
    byte_count(In, Start),
    catch(read_term(In, Entry, [module(user), double_quotes(string)]), error(Formal, Place), true),
    (   nonvar(Formal)
    ->  (   is_cut_short(File, Start, Formal) -> Entries = [], End = Start ; throw(error(Formal, Place)) )
    ;   Entry == end_of_file
    ->  Entries = [],
        size_file(File, End)
    ;   is_entry(Entry)
    ->  Entries = [Entry|Later],
        read_entries(In, File, Later, End)
    ;   line_count(In, Line),
        throw(error(domain_error(journal_entry, Entry), file(File, Line, 0, _)))
    ).

% The file may end inside a character. A file that does not start as a journal is never cut.
is_cut_short(File, Start, Formal) :-
    memberchk(Formal, [syntax_error(_), representation_error(character)]),
    bytes_from(File, Start, Rest),
    \+ sub_string(Rest, _, 1, 0, "\n"),
    split_string(Rest, "", " \t\r\n\0\", [Line]),
    \+ sub_string(Line, _, _, _, "\n"),
    (   Start > 0 -> true ; once(( string_concat("created(", _, Line) ; string_concat(Line, _, "created(") )) ).

is_entry(created(_)) => true.
is_entry(retractall(Fact, _)) => callable(Fact).
is_entry(Entry) =>
    compound(Entry),
    compound_name_arguments(Entry, Action, [Fact]),
    memberchk(Action, [assert, asserta, retract]),
    callable(Fact).

load(Module) :-
    entries(Module, Entries),
    forget_facts(Module),
    forall(member(Entry, Entries), replay(Entry, Module)),
    note_size(Module).

general_fact(Module, Fact) :-
    declared(Module, Name, Arity),
    functor(Fact, Name, Arity).

forget_facts(Module) :-
    forall(general_fact(Module, Fact), retractall(Module:Fact)).

%!  current_persistent_predicate(:Indicator) is nondet.
%
%   Indicator is a persistent predicate, or one that changes it.

current_persistent_predicate(Module:Name/Arity) :-
    declared(Module, Fact, Arity),
    (   Name = Fact ; accessor(Fact, _, Name) ).

%!  db_attach(:File, +Options) is det.
%
%   Loads the calling module's persistent facts from File, which need not exist, and records later
%   changes there. The option sync(When) says what follows each change: flush, the default, close
%   or none.

db_attach(Module:File, Options) :-
    option(sync(Sync), Options, flush),
    must_be(oneof([close, flush, none]), Sync),
    absolute_file_name(File, Path),
    (   retract(attached(Module, Path, _))
    ->  assertz(attached(Module, Path, Sync))
    ;   attached(Module, _, _)
    ->  permission_error(attach, db, File)
    ;   assertz(attached(Module, Path, Sync)),
        catch(load(Module), Error, ( retractall(attached(Module, _, _)), throw(Error) ))
    ).

%!  db_attached(:File) is semidet.
%
%   The calling module's facts are kept in File.

db_attached(Module:File) :-
    attached(Module, File, _).

%!  db_detach is det.
%
%   Closes the calling module's file, and removes its facts from memory.

db_detach :-
    context_module(Module),
    db_sync(Module:detach).

%!  db_sync(:What) is det.
%!  db_sync_all(+What) is det.
%
%   Acts on the calling module's file, or on all. What is reload or update, which read the file if
%   another program has changed its size; gc(Percentage), which rewrites it if more than that share
%   of the entries is out of date; gc, for gc(50); gc(always); close; detach; or nop.

db_sync(Module:What) :-
    (   var(What)
    ->  maplist(sync(Module), [reload, gc, close]),
        What = nop
    ;   sync(Module, What)
    ).

db_sync_all(What) :-
    forall(attached(Module, _, _), db_sync(Module:What)).

sync(Module, _), \+ attached(Module, _, _) => true.
sync(_, nop) => true.
sync(Module, close) => close_journal(Module).
sync(Module, update) => sync(Module, reload).
sync(Module, gc) => sync(Module, gc(50)).
sync(Module, detach) =>
    close_journal(Module),
    retractall(attached(Module, _, _)),
    forget_facts(Module).
sync(Module, reload) =>
    once(known_size(Module, Known)),
    close_journal(Module),
    note_size(Module),
    (   known_size(Module, Known) -> true ; load(Module) ).
sync(Module, gc(Percentage)) =>
    close_journal(Module),
    findall(assert(Fact), ( general_fact(Module, Fact), Module:Fact ), Live),
    (   ( Percentage == always ; is_wasteful(Module, Live, Percentage) )
    ->  rewrite(Module, Live)
    ;   true
    ).
sync(_, What) => domain_error(db_sync, What).

is_wasteful(Module, Live, Percentage) :-
    entries(Module, [_|Entries]),
    length(Entries, All),
    length(Live, Needed),
    100 * (All - Needed) > Percentage * All.

% The old file stays whole until the new one is.
rewrite(Module, Entries) :-
    once(attached(Module, File, _)),
    atom_concat(File, '.new', New),
    setup_call_cleanup(open(New, write, Out, [encoding(utf8)]),
                       ( write_heading(Out), maplist(write_entry(Out), Entries) ),
                       close(Out)),
    rename_file(New, File),
    note_size(Module).
