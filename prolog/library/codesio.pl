% Reading from and writing to lists of character codes.

:- module(codesio,
          [ format_to_codes/3, format_to_codes/4, write_to_codes/2, write_to_codes/3,
            write_term_to_codes/3, write_term_to_codes/4, with_output_to_codes/2,
            with_output_to_codes/3, read_from_codes/2, read_term_from_codes/3, open_codes_stream/2
          ]).

:- meta_predicate with_output_to_codes(0, -), with_output_to_codes(0, -, ?).

%!  format_to_codes(+Format, +Args, -Codes) is det.
%!  format_to_codes(+Format, +Args, -Codes, ?Tail) is det.
%
%   Codes is what format/2 would write, followed by Tail.

format_to_codes(Format, Args, Codes) :- format(codes(Codes), Format, Args).
format_to_codes(Format, Args, Codes, Tail) :- format(codes(Codes, Tail), Format, Args).

%!  write_to_codes(@Term, -Codes) is det.
%!  write_to_codes(@Term, -Codes, ?Tail) is det.
%
%   Codes is what write/1 would write, followed by Tail.

write_to_codes(Term, Codes) :- format(codes(Codes), '~w', [Term]).
write_to_codes(Term, Codes, Tail) :- format(codes(Codes, Tail), '~w', [Term]).

%!  write_term_to_codes(@Term, -Codes, +Options) is det.
%!  write_term_to_codes(@Term, -Codes, ?Tail, +Options) is det.
%
%   Codes is what write_term/2 would write, followed by Tail.

write_term_to_codes(Term, Codes, Options) :- format(codes(Codes), '~W', [Term, Options]).
write_term_to_codes(Term, Codes, Tail, Options) :- format(codes(Codes, Tail), '~W', [Term, Options]).

%!  with_output_to_codes(:Goal, -Codes) is semidet.
%!  with_output_to_codes(:Goal, -Codes, ?Tail) is semidet.
%
%   Codes is what Goal writes, followed by Tail.

with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).
with_output_to_codes(Goal, Codes, Tail) :- with_output_to(codes(Codes, Tail), Goal).

%!  read_from_codes(+Codes, -Term) is det.
%!  read_term_from_codes(+Codes, -Term, +Options) is det.
%
%   Term is read from Codes, with the Options of read_term/2.

read_from_codes(Codes, Term) :-
    read_term_from_codes(Codes, Term, []).

read_term_from_codes(Codes, Term, Options) :-
    text_to_string(Codes, String),
    term_string(Term, String, Options).

%!  open_codes_stream(+Codes, -Stream) is det.
%
%   Stream reads Codes.

open_codes_stream(Codes, Stream) :- open_string(Codes, Stream).
