% The older names of library(codesio). In them, "chars" means character codes.

:- module(charsio,
          [ format_to_chars/3, format_to_chars/4, write_to_chars/2, write_to_chars/3,
            atom_to_chars/2, atom_to_chars/3, number_to_chars/2, number_to_chars/3,
            with_output_to_chars/2, with_output_to_chars/3, read_from_chars/2,
            read_term_from_chars/3, open_chars_stream/2
          ]).

:- meta_predicate with_output_to_chars(0, -), with_output_to_chars(0, -, ?).

%!  format_to_chars(+Format, +Args, -Codes) is det.
%!  format_to_chars(+Format, +Args, -Codes, ?Tail) is det.
%
%   Older names for format_to_codes/3,4.

format_to_chars(Format, Args, Codes) :- format_to_codes(Format, Args, Codes).
format_to_chars(Format, Args, Codes, Tail) :- format_to_codes(Format, Args, Codes, Tail).

%!  write_to_chars(@Term, -Codes) is det.
%!  write_to_chars(@Term, -Codes, ?Tail) is det.
%!  atom_to_chars(+Atom, -Codes) is det.
%!  atom_to_chars(+Atom, -Codes, ?Tail) is det.
%!  number_to_chars(+Number, -Codes) is det.
%!  number_to_chars(+Number, -Codes, ?Tail) is det.
%
%   Older names for write_to_codes/2,3.

write_to_chars(Term, Codes) :- write_to_codes(Term, Codes).
write_to_chars(Term, Codes, Tail) :- write_to_codes(Term, Codes, Tail).
atom_to_chars(Atom, Codes) :- write_to_codes(Atom, Codes).
atom_to_chars(Atom, Codes, Tail) :- write_to_codes(Atom, Codes, Tail).
number_to_chars(Number, Codes) :- write_to_codes(Number, Codes).
number_to_chars(Number, Codes, Tail) :- write_to_codes(Number, Codes, Tail).

%!  with_output_to_chars(:Goal, -Codes) is semidet.
%!  with_output_to_chars(:Goal, -Codes, ?Tail) is semidet.
%
%   Older names for with_output_to_codes/2,3.

with_output_to_chars(Goal, Codes) :- with_output_to_codes(Goal, Codes).
with_output_to_chars(Goal, Codes, Tail) :- with_output_to_codes(Goal, Codes, Tail).

%!  read_from_chars(+Codes, -Term) is det.
%!  read_term_from_chars(+Codes, -Term, +Options) is det.
%
%   Older names for read_from_codes/2 and read_term_from_codes/3.

read_from_chars(Codes, Term) :- read_from_codes(Codes, Term).
read_term_from_chars(Codes, Term, Options) :- read_term_from_codes(Codes, Term, Options).

%!  open_chars_stream(+Codes, -Stream) is det.
%
%   An older name for open_codes_stream/2.

open_chars_stream(Codes, Stream) :- open_codes_stream(Codes, Stream).
