% Searching for files, and temporary files.

:- module('$files', [absolute_file_name/3, tmp_file_stream/3, '$type_extensions'/2]).

%!  absolute_file_name(+Spec, -Path, +Options) is nondet.
%
%   Path is the absolute name of the first file that fits Spec and Options. Spec
%   is a name, or Alias(Name) for a directory that user:file_search_path/2 gives.
%   The alias `path` also stands for the directories of PATH.
%
%     - extensions(List): the extensions to try, '' for none.
%     - file_type(Type): `prolog` or `source` try `.pl`; `directory` asks for one, and
%       `regular` for anything else.
%     - access(Mode): as for access_file/2, or a list of such modes.
%     - relative_to(FileOrDirectory): where a relative name starts. By default that
%       is the file being loaded, if any, and then the working directory.
%     - expand(true): applies expand_file_name/2 first.
%     - solutions(all): gives every file that fits.
%     - file_errors(fail): fails if none does.
%
%   @error existence_error(source_sink, Spec) if no file fits.

absolute_file_name(Spec, Options, Path) :-
    is_list(Options),
    Options \== [],
    \+ is_list(Path),
    !,
    absolute_file_name(Spec, Path, Options).
absolute_file_name(Spec, Path, Options) :-
    must_be(list, Options),
    must_be(acyclic, Spec),
    choice(solutions(Solutions), Options, [first, all]),
    choice(file_errors(Errors), Options, [error, fail]),
    choice(expand(_), Options, [false, true]),
    (   Solutions == all
    ->  findall(Fit, fitting_file(Spec, Options, Fit), Repeated),
        list_to_set(Repeated, Fits)
    ;   findall(Fit, once(fitting_file(Spec, Options, Fit)), Fits)
    ),
    (   Fits \== [] -> member(Path, Fits)
    ;   Errors == error,
        existence_error(source_sink, Spec)
    ).

choice(Option, Options, [Default|Others]) :-
    option(Option, Options, Default),
    arg(1, Option, Value),
    must_be(oneof([Default|Others]), Value).

fitting_file(Spec, Options, Path) :-
    option(file_type(Type), Options, txt),
    option(access(Access), Options, none),
    extensions(Options, Type, Extensions),
    name_for(Spec, 0, Pattern),
    (   option(expand(true), Options)
    ->  expand_file_name(Pattern, Names),
        member(Name, Names)
    ;   Name = Pattern
    ),
    placed(Name, Options, Placed),
    member(Extension, Extensions),
    file_name_extension(Placed, Extension, Full),
    absolute_file_name(Full, Path),
    (   Type == directory -> exists_directory(Path)
    ;   Access == none, Type \== regular -> true
    ;   \+ exists_directory(Path)
    ),
    (   is_list(Access) -> maplist(access_file(Path), Access) ; access_file(Path, Access) ).

extensions(Options, _, Extensions) :-
    option(extensions(Extensions), Options),
    Extensions \== [],
    !,
    must_be(list, Extensions).
extensions(_, Type, Extensions) :-
    '$type_extensions'(Type, Own),
    append(Own, [''], Extensions).

'$type_extensions'(Type, Extensions) :-
    must_be(atom, Type),
    (   memberchk(Type, [prolog, source]) -> Extensions = [pl, prolog]
    ;   memberchk(Type, [txt, regular, directory]) -> Extensions = []
    ;   Type == executable -> Extensions = [so]
    ;   Type == qlf -> Extensions = [qlf]
    ;   domain_error(file_type, Type)
    ).

% The depth ends the search when aliases are defined in terms of each other.
name_for(Spec, Depth, Name) :-
    compound(Spec),
    compound_name_arguments(Spec, Alias, [Inner]),
    !,
    Depth < 16,
    Deeper is Depth + 1,
    place_of(Alias, Place),
    name_for(Place, Deeper, Directory),
    joined(Inner, File),
    directory_file_path(Directory, File, Name).
name_for(Spec, _, Name) :-
    joined(Spec, Name).

place_of(Alias, Place) :-
    user:file_search_path(Alias, Place).
place_of(path, Place) :-
    getenv('PATH', Path),
    (   current_prolog_flag(windows, true) -> Separator = (;) ; Separator = (:) ),
    atomic_list_concat(Places, Separator, Path),
    member(Place, Places).

joined(Segments, Name) :-
    segments(Segments, [], Parts),
    atomic_list_concat(Parts, /, Name).

segments(Spec, Later, Parts) :-
    (   nonvar(Spec), Spec = Directory/Last
    ->  segments(Directory, [Last|Later], Parts)
    ;   text_to_string(Spec, First),
        Parts = [First|Later]
    ).

placed(Name, _, Name) :-
    is_absolute_file_name(Name),
    !.
placed(Name, Options, Placed) :-
    option(relative_to(Anchor), Options),
    !,
    (   exists_directory(Anchor) -> Directory = Anchor ; file_directory_name(Anchor, Directory) ),
    directory_file_path(Directory, Name, Placed).
placed(Name, _, Placed) :-
    prolog_load_context(directory, Directory),
    directory_file_path(Directory, Name, Placed).
placed(Name, _, Name).

%!  tmp_file_stream(+Encoding, -File, -Stream) is det.
%!  tmp_file_stream(-File, -Stream, +Options) is det.
%
%   Creates a temporary File that only its owner can read, and opens it for writing.
%   Encoding may also be `text` or `binary`. The options are encoding/1 and extension/1.

tmp_file_stream(Encoding, File, Stream) :-
    nonvar(Encoding),
    !,
    new_file(Encoding, '', File, Stream).
tmp_file_stream(File, Stream, Options) :-
    option(encoding(Encoding), Options, default),
    option(extension(Extension), Options, ''),
    new_file(Encoding, Extension, File, Stream).

new_file(Encoding, Extension, File, Stream) :-
    file_name_extension('', Extension, Suffix),
    (   Encoding == binary -> Option = type(binary) ; Option = encoding(Encoding) ),
    '$create_tmp_file'(Suffix, File),
    open(File, write, Stream, [Option]).
