% A few commands of a shell, for use at the prompt.

:- module(shell, [cd/0, cd/1, pwd/0, ls/0, ls/1]).

%!  cd is det.
%!  cd(+Directory) is det.
%
%   Makes Directory, or else the home directory, the working directory.

cd :-
    cd(~).

cd(Directory) :-
    format(atom(Pattern), '~w', [Directory]),
    (   expand_file_name(Pattern, [Path]) -> true ; Path = Pattern ),
    working_directory(_, Path).

%!  pwd is det.
%
%   Prints the working directory.

pwd :-
    working_directory(Directory, Directory),
    format('% ~w~n', [Directory]).

%!  ls is det.
%!  ls(+Pattern) is det.
%
%   Prints the files that match Pattern, or are in the directory that it names, one a line.

ls :-
    ls('.').

ls(Given) :-
    format(atom(Pattern), '~w', [Given]),
    (   exists_directory(Pattern)
    ->  directory_files(Pattern, All),
        exclude(is_hidden, All, Names),
        msort(Names, Files)
    ;   expand_file_name(Pattern, Matches),
        include(exists, Matches, Files),
        (   Files == [] -> existence_error(file, Given) ; true )
    ),
    forall(member(File, Files), format('% ~w~n', [File])).

is_hidden(Name) :- sub_atom(Name, 0, 1, _, '.').

exists(Path) :- access_file(Path, exist).
