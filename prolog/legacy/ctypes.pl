% Classes of character codes, one predicate a class.

:- module(ctypes,
          [ is_alnum/1, is_alpha/1, is_ascii/1, is_cntrl/1, is_csym/1, is_csymf/1, is_digit/1,
            is_graph/1, is_lower/1, is_upper/1, is_period/1, is_print/1, is_punct/1, is_quote/1,
            is_space/1, is_white/1, is_endfile/1, is_endline/1, is_newline/1, is_newpage/1,
            is_paren/2, is_digit/3, to_lower/2, to_upper/2, upper_lower/2
          ]).

%!  is_alnum(?Code) is nondet.
%!  is_ascii(?Code) is nondet.
%!  is_cntrl(?Code) is nondet.
%!  is_csym(?Code) is nondet.
%!  is_csymf(?Code) is nondet.
%!  is_digit(?Code) is nondet.
%!  is_graph(?Code) is nondet.
%!  is_lower(?Code) is nondet.
%!  is_upper(?Code) is nondet.
%!  is_period(?Code) is nondet.
%!  is_print(?Code) is nondet.
%!  is_punct(?Code) is nondet.
%!  is_quote(?Code) is nondet.
%!  is_space(?Code) is nondet.
%!  is_white(?Code) is nondet.
%
%   Code has the code_type/2 that the name ends in.

is_alnum(Code) :- code_type(Code, alnum).
is_ascii(Code) :- code_type(Code, ascii).
is_cntrl(Code) :- code_type(Code, cntrl).
is_csym(Code) :- code_type(Code, csym).
is_csymf(Code) :- code_type(Code, csymf).
is_digit(Code) :- code_type(Code, digit).
is_graph(Code) :- code_type(Code, graph).
is_lower(Code) :- code_type(Code, lower).
is_upper(Code) :- code_type(Code, upper).
is_period(Code) :- code_type(Code, period).
is_print(Code) :- code_type(Code, print).
is_punct(Code) :- code_type(Code, punct).
is_quote(Code) :- code_type(Code, quote).
is_space(Code) :- code_type(Code, space).
is_white(Code) :- code_type(Code, white).

%!  is_alpha(?Code) is nondet.
%
%   Code is a letter.

is_alpha(Code) :- code_type(Code, csymf), Code \== 0'_.

%!  is_endfile(?Code) is semidet.
%
%   Code is -1, which get_code/1 gives at the end of the input.

is_endfile(-1).

%!  is_endline(?Code) is nondet.
%
%   Code is a line feed, a vertical tab, a form feed or a carriage return.

is_endline(Code) :- between(10, 13, Code).

%!  is_newline(?Code) is semidet.
%
%   Code is a line feed.

is_newline(10).

%!  is_newpage(?Code) is semidet.
%
%   Code is a form feed.

is_newpage(12).

%!  is_paren(?Open, ?Close) is nondet.
%
%   Open and Close are matching brackets.

is_paren(0'(, 0')).
is_paren(0'[, 0']).
is_paren(0'{, 0'}).

%!  is_digit(?Code, +Base, ?Weight) is nondet.
%
%   Code is the digit or letter that is worth Weight in Base.

is_digit(Code, Base, Weight) :-
    member(First-Last-Offset, [0'0-0'9-0, 0'a-0'z-10, 0'A-0'Z-10]),
    between(First, Last, Code),
    Weight is Code - First + Offset,
    Weight < Base.

%!  to_lower(?Code, ?Lower) is semidet.
%
%   Lower is Code in lower case. Given only Lower, Code is its upper case.

to_lower(Code, Lower) :-
    (   nonvar(Code)
    ->  ( upper_lower(Code, Other) -> Lower = Other ; Lower = Code )
    ;   must_be(code, Lower),
        to_upper(Lower, Code)
    ).

%!  to_upper(?Code, ?Upper) is semidet.
%
%   Upper is Code in upper case. Given only Upper, Code is its lower case.

to_upper(Code, Upper) :-
    (   nonvar(Code)
    ->  ( upper_lower(Other, Code) -> Upper = Other ; Upper = Code )
    ;   must_be(code, Upper),
        to_lower(Upper, Code)
    ).

%!  upper_lower(?Upper, ?Lower) is nondet.
%
%   Upper and Lower are the two cases of one letter.

upper_lower(Upper, Lower) :-
    (   nonvar(Lower)
    ->  code_type(Lower, lower(Upper))
    ;   code_type(Upper, upper(Lower))
    ).
