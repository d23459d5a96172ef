% Grammar rules for white space, numbers and runs of text, on lists of character codes.

:- module(dcg_basics,
          [ string//1, string_without//2, remainder//1, eos//0, eol//0,
            blank//0, blanks//0, blanks_to_nl//0, white//0, whites//0, nonblank//1, nonblanks//1,
            digit//1, digits//1, integer//1, float//1, number//1, xdigit//1, xdigits//1, xinteger//1,
            alpha_to_lower//1, csym//1, prolog_var_name//1, atom//1
          ]).

:- autoload_only([]).

%!  string(?Codes)// is nondet.
%
%   Any codes: none at first, and one more on each retry.

string([]) --> [].
string([Code|Codes]) --> [Code], string(Codes).

%!  string_without(+Stops, ?Codes)// is det.
%
%   All codes up to the first one in Stops, a string or a list of codes, or up to the end.

string_without(Stops, Codes) -->
    (   { string(Stops) }
    ->  { string_codes(Stops, StopCodes) },
        codes_without(StopCodes, Codes)
    ;   codes_without(Stops, Codes)
    ).

codes_without(Stops, [Code|Codes]) -->
    [Code],
    { \+ memberchk(Code, Stops) },
    !,
    codes_without(Stops, Codes).
codes_without(_, []) --> [].

%!  remainder(?Codes)// is det.
%
%   All the rest of the input.

remainder(Codes, Codes, []).

%!  eos// is semidet.
%
%   The end of the input.

eos([], []).

%!  eol// is semidet.
%
%   A line end, LF or CR LF, or the end of the input.

eol --> [0'\n], !.
eol --> [0'\r, 0'\n], !.
eol --> eos.

%!  blank// is semidet.
%
%   One white-space character, which may be a line end.

blank --> [Code], { nonvar(Code), code_type(Code, space) }.

%!  blanks// is det.
%
%   All the white space here, if any.

blanks --> ( blank -> blanks ; [] ).

%!  blanks_to_nl// is semidet.
%
%   White space up to and including a newline, or up to the end of the input.

blanks_to_nl --> ( [0'\n] -> [] ; blank -> blanks_to_nl ; eos ).

%!  white// is semidet.
%
%   One space or tab.

white --> [Code], { nonvar(Code), code_type(Code, white) }.

%!  whites// is det.
%
%   All the spaces and tabs here, if any.

whites --> ( white -> whites ; [] ).

%!  nonblank(?Code)// is semidet.
%
%   One visible character.

nonblank(Code) --> [Code], { code_type(Code, graph) }.

%!  nonblanks(?Codes)// is det.
%
%   All the visible characters here, if any.

nonblanks(Codes) --> run_of(graph, Codes).

run_of(Type, [Code|Codes]) --> [Code], { code_type(Code, Type) }, !, run_of(Type, Codes).
run_of(_, []) --> [].

%!  digit(?Code)// is semidet.
%
%   One decimal digit.

digit(Code) -->
    [Code],
    {   integer(Code)
    ->  Code >= 0'0,
        Code =< 0'9
    ;   code_type(Code, digit)
    }.

%!  digits(?Codes)// is det.
%
%   All the decimal digits here, if any.

digits([Code|Codes]) --> digit(Code), !, digits(Codes).
digits([]) --> [].

%!  integer(?Integer)// is semidet.
%
%   An optional sign and one or more digits. Generates them if Integer is known.

integer(Integer) -->
    (   { nonvar(Integer) }
    ->  formatted('~d', Integer)
    ;   signed_digits(Codes, []),
        { number_codes(Integer, Codes) }
    ).

formatted(Format, Term, Codes, Rest) :-
    format(codes(Text), Format, [Term]),
    append(Text, Rest, Codes).

signed_digits(Codes, Tail) -->
    (   [0'-]
    ->  { Codes = [0'-|Digits] }
    ;   ( [0'+] -> [] ; [] ),
        { Codes = Digits }
    ),
    some_digits(Digits, Tail).

some_digits([Code|Codes], Tail) --> digit(Code), more_digits(Codes, Tail).

more_digits(Codes, Tail) -->
    (   digit(Code)
    ->  { Codes = [Code|Codes1] },
        more_digits(Codes1, Tail)
    ;   { Codes = Tail }
    ).

%!  float(?Float)// is semidet.
%
%   As number//1, for a number that has a fraction or an exponent.

float(Float) --> number(Float), { float(Float) }.

%!  number(?Number)// is semidet.
%
%   An integer, then perhaps a fraction, then perhaps an exponent. Generates if Number is known.

number(Number) -->
    (   { nonvar(Number) }
    ->  formatted('~w', Number)
    ;   signed_digits(Codes, Fraction),
        (   [0'.],
            some_digits(Digits, Exponent)
        ->  { Fraction = [0'.|Digits] }
        ;   { Fraction = Exponent }
        ),
        (   ( [0'e] ; [0'E] )
        ->  { Exponent = [0'e|Power] },
            signed_digits(Power, [])
        ;   { Exponent = [] }
        ),
        { number_codes(Number, Codes) }
    ).

%!  xdigit(?Weight)// is semidet.
%
%   One hexadecimal digit, worth Weight.

xdigit(Weight) --> [Code], { code_type(Code, xdigit(Weight)) -> true }.

%!  xdigits(?Weights)// is det.
%
%   All the hexadecimal digits here, if any.

xdigits([Weight|Weights]) --> xdigit(Weight), !, xdigits(Weights).
xdigits([]) --> [].

%!  xinteger(?Integer)// is semidet.
%
%   An optional sign and one or more hexadecimal digits. Generates them if Integer is known.

xinteger(Integer) -->
    (   { nonvar(Integer) }
    ->  formatted('~16r', Integer)
    ;   ( [0'-] -> { Sign = -1 } ; ( [0'+] -> [] ; [] ), { Sign = 1 } ),
        run_of_xdigits([Code|Codes]),
        { number_codes(Magnitude, [0'0, 0'x, Code|Codes]),
          Integer is Sign * Magnitude
        }
    ).

run_of_xdigits(Codes) -->
    (   [Code],
        { code_type(Code, xdigit(_)) }
    ->  { Codes = [Code|Codes1] },
        run_of_xdigits(Codes1)
    ;   { Codes = [] }
    ).

%!  alpha_to_lower(?Lower)// is semidet.
%
%   One letter, whose lower-case form is Lower.

alpha_to_lower(Lower) -->
    [Code],
    {   var(Code)
    ->  Code = Lower
    ;   code_type(Code, upper(Small))
    ->  Lower = Small
    ;   code_type(Code, csymf),
        Code \== 0'_,
        Lower = Code
    }.

%!  csym(?Name)// is semidet.
%
%   A C identifier, as an atom. Generates it if Name is known.

csym(Name) -->
    (   { nonvar(Name) }
    ->  formatted('~w', Name)
    ;   word(csymf, csym, Name)
    ).

%!  prolog_var_name(-Name)// is semidet.
%
%   The name of a Prolog variable, as an atom.

prolog_var_name(Name) --> word(prolog_var_start, prolog_identifier_continue, Name).

word(FirstType, RestType, Name) -->
    [Code],
    { code_type(Code, FirstType) },
    run_of(RestType, Codes),
    { atom_codes(Name, [Code|Codes]) }.

%!  atom(+Term)// is semidet.
%
%   The text that write/1 gives for the ground Term.

atom(Term) --> { must_be(ground, Term) }, formatted('~w', Term).
