% Opens a part of the program in the user's editor.

:- module(edit, [edit/1]).

:- meta_predicate edit(:).

%!  edit(:Spec) is semidet.
%
%   Runs the editor on Spec, and then make/0. Spec is Name, Name/Arity, a module, a file,
%   module(Name) or file(Name); the last need not exist. If it has several meanings in different
%   files, they are listed and the goal fails.
%
%   The editor is the command in the flag editor, or else in VISUAL or EDITOR. It is given `+Line`
%   and the file.

edit(Module:Spec) :-
    must_be(nonvar, Spec),
    findall(File-(Line-What), meaning(Spec, Module, What, File, Line), Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Files),
    (   Files = [File-[Line-_|_]]
    ->  run_editor(File, Line),
        make
    ;   Files == []
    ->  existence_error(source, Spec)
    ;   forall(( member(File-(Line-What), Sorted), '$shown_path'(File, Path) ),
               format('~q is at ~w:~d~n', [What, Path, Line])),
        fail
    ).

meaning(Spec, Context, Module:Name/Arity, File, Line) :-
    '$own_predicate'(Context:Spec, Module:Head),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, file(File)),
    predicate_property(Module:Head, line_count(Line)).
meaning(Spec, _, module(Name), File, 1) :-
    (   Spec = module(Name) -> true ; Name = Spec ),
    atom(Name),
    current_module(Name),
    \+ '$library_module'(Name),
    module_property(Name, file(File)).
meaning(Spec, _, file(Name), File, 1) :-
    (   Spec = file(Name)
    ->  (   existing(Name, File) -> true ; absolute_file_name(Name, File) )
    ;   ( atom(Spec) ; string(Spec) )
    ->  Name = Spec,
        existing(Name, File)
    ).

existing(Name, File) :-
    absolute_file_name(Name, File, [file_type(prolog), access(read), file_errors(fail)]).

% The command may have options of its own, but no shell reads it or the file's name.
run_editor(File, Line) :-
    (   editor(Command),
        split_string(Command, " ", " ", Words),
        exclude(==(""), Words, [Program|Options])
    ->  (   sub_string(Program, _, _, _, "/") -> Executable = Program ; Executable = path(Program) ),
        format(atom(Start), '+~d', [Line]),
        append(Options, [Start, File], Arguments),
        process_create(Executable, Arguments, [process(Child)]),
        process_wait(Child, _)
    ;   throw(error(existence_error(editor, default), context(edit/1, 'set the variable EDITOR')))
    ).

editor(Command) :-
    (   current_prolog_flag(editor, Given),
        Given \== default
    ->  Command = Given
    ;   member(Variable, ['VISUAL', 'EDITOR']),
        getenv(Variable, Command)
    ).
