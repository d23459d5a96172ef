% Small built-ins of SWI-Prolog that follow from others, and declarations that need no action here.

:- module('$portability',
          [ nth_clause/3, write_length/3, prolog_current_choice/1, prolog_cut_to/1,
            license/1, license/2, compile_predicates/1, redefine_system_predicate/1, require/1,
            predicate_options/3, ($)/1, string_bytes/3
          ]).

:- meta_predicate nth_clause(:, ?, ?), $(0).

%!  nth_clause(:Head, ?Number, ?Reference) is nondet.
%
%   Reference refers to the clause with this Number, from 1, in the predicate of Head.

nth_clause(Module:Head, Number, Reference) :-
    (   var(Head)
    ->  must_be(nonvar, Reference),
        clause(Module:Instance, _, Reference),
        same_functor(Instance, Head)
    ;   true
    ),
    same_functor(Head, General),
    call_nth(clause(Module:General, _, Found), Number),
    (   Found == Reference
    ->  !
    ;   Found = Reference
    ).

%!  write_length(@Term, -Length, +Options) is semidet.
%
%   write_term/2 writes Length characters for Term. Fails if that passes the option max_length(Most).

write_length(Term, Length, Options) :-
    select_option(max_length(Most), Options, WriteOptions, inf),
    format(string(Text), '~W', [Term, WriteOptions]),
    string_length(Text, Length),
    Length =< Most.

%!  string_bytes(?String, ?Bytes, +Encoding) is semidet.
%
%   Bytes is String in Encoding, which is utf8, octet, iso_latin_1 or ascii.

string_bytes(String, Bytes, Encoding) :-
    must_be(oneof([utf8, octet, iso_latin_1, ascii]), Encoding),
    (   nonvar(String)
    ->  string_codes(String, Codes),
        encoded(Encoding, Codes, Bytes)
    ;   must_be(list(between(0, 255)), Bytes),
        encoded(Encoding, Codes, Bytes),
        string_codes(String, Codes)
    ).

encoded(utf8, Codes, Bytes) :- phrase(utf8_codes(Codes), Bytes).
encoded(octet, Codes, Codes) :- must_be(list(between(0, 255)), Codes).
encoded(iso_latin_1, Codes, Codes) :- must_be(list(between(0, 255)), Codes).
encoded(ascii, Codes, Codes) :- must_be(list(between(0, 127)), Codes).

%!  $(:Goal) is det.
%
%   Calls Goal, and throws a determinism_error if it fails or leaves a choice point.

$(Goal) :-
    (   call_cleanup(Goal, Done = true),
        ( Done == true -> Found = det ; Found = nondet )
    ->  true
    ;   Found = fail
    ),
    (   Found == det
    ->  true
    ;   throw(error(determinism_error(Goal, det, Found, guard_in_caller), _))
    ).

%!  prolog_current_choice(-Choice) is det.
%
%   Choice stands for the newest choice point, for prolog_cut_to/1.

prolog_current_choice(Choice) :-
    '$cut_level'(Choice).

%!  prolog_cut_to(+Choice) is det.
%
%   Removes the choice points that are newer than Choice. An interpreter can run a cut with it.

prolog_cut_to(Choice) :-
    must_be(nonneg, Choice),
    '$cut'(Choice).

%!  license(+Licence) is det.
%!  license(+Licence, +Component) is det.
%
%   States the licence of a file, for its readers. Has no effect.

license(Licence) :- must_be(atom, Licence).
license(Licence, _) :- license(Licence).

%!  compile_predicates(+Indicators) is det.
%
%   Accepted for SWI-Prolog's sake, but the predicates stay dynamic.

compile_predicates(Indicators) :- must_be(list, Indicators).

%!  redefine_system_predicate(+Head) is det.
%
%   Has no effect: a program may define any predicate that the standard does not.

redefine_system_predicate(Head) :- must_be(callable, Head).

%!  require(+Indicators) is det.
%
%   Has no effect: libraries load when they are first used.

require(_).

%!  predicate_options(+Indicator, +Position, +Options) is det.
%
%   States which options a predicate takes, for its readers. Has no effect.

predicate_options(_, _, Options) :- must_be(list, Options).
