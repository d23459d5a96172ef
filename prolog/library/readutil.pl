% Reading whole files.
%
% read_line_to_string/2, read_line_to_codes/2,3 and read_stream_to_codes/2,3 are built in.
%
% Each predicate here finds its file as absolute_file_name/3 does, and passes its options to
% that and to open/4.

:- module(readutil, [read_file_to_string/3, read_file_to_codes/3, read_file_to_terms/3]).

%!  read_file_to_string(+File, -String, +Options) is det.
%
%   String is the text of File.

read_file_to_string(File, String, Options) :-
    reading(File, Options, In, read_string(In, _, Text)),
    String = Text.

%!  read_file_to_codes(+File, -Codes, +Options) is det.
%
%   Codes is the text of File, or with type(binary) its bytes. With tail(Tail), the
%   list ends in Tail.

read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    reading(File, Options, In, read_stream_to_codes(In, Codes, Tail)).

%!  read_file_to_terms(+File, -Terms, +Options) is det.
%
%   Terms are the terms in File. With tail(Tail), the list ends in Tail. The options
%   of read_term/3 that say how to read apply too; those that give a result are refused.

read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    '$open_options'(Options, HowToOpen),
    exclude(is_not_for_reading(HowToOpen), Options, HowToRead),
    (   member(Option, HowToRead), \+ ground(Option)
    ->  throw(error(domain_error(read_option, Option),
                    context(read_file_to_terms/3, 'this option is not supported')))
    ;   true
    ),
    reading(File, Options, In, read_terms(In, HowToRead, Read, Tail)),
    Terms = Read.

read_terms(In, Options, Terms, Tail) :-
    read_term(In, Term, Options),
    (   Term == end_of_file -> Terms = Tail
    ;   Terms = [Term|More],
        read_terms(In, Options, More, Tail)
    ).

reading(File, Options, In, Goal) :-
    absolute_file_name(File, Path, [access(read)|Options]),
    '$open_options'(Options, HowToOpen),
    setup_call_cleanup(open(Path, read, In, HowToOpen), Goal, close(In)).

is_not_for_reading(HowToOpen, Option) :-
    (   memberchk(Option, HowToOpen) -> true
    ;   (   Option = (Name = _) -> true ; functor(Option, Name, _) ),
        memberchk(Name, [tail, access, expand, extensions, file_errors, file_type, relative_to,
                         solutions])
    ).
