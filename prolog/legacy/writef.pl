% Formatted output in the Edinburgh style.
%
% New programs are better served by format/2.

:- module(writef, [writef/1, writef/2, swritef/2, swritef/3]).

%!  writef(+Template) is det.
%
%   writef/2 with no arguments.

writef(Template) :-
    writef(Template, []).

%!  writef(+Template, +Arguments) is det.
%
%   Writes Template. In it `%w`, `%d` and `%q` write the next argument as write/1,
%   write_canonical/1 and writeq/1 do, and `%p` and `%t` as print/1; `%s` writes it as text and
%   `%n` as a character code; `%r` writes it as often as the argument after it says; `%Nl`, `%Nr`
%   and `%Nc` align it in N columns; and `%f` flushes. A backslash escapes `n`, `l`, `r`, `t`, `%`,
%   itself, or a decimal character code of up to three digits.

writef(Template, Arguments) :-
    text_to_string(Template, Text),
    string_chars(Text, Chars),
    emit(Chars, Arguments).

%!  swritef(-String, +Template) is det.
%
%   swritef/3 with no arguments.

swritef(String, Template) :-
    swritef(String, Template, []).

%!  swritef(-String, +Template, +Arguments) is det.
%
%   String is what writef/2 would write.
%
%       ?- swritef(S, '%w has %3r legs', [desk, 4]).
%       S = "desk has   4 legs".

swritef(String, Template, Arguments) :-
    with_output_to(string(String), writef(Template, Arguments)).

emit([], _).
emit([Char|Chars], Arguments0) :-
    (   special(Char, Arguments0, Arguments, Goal, Chars, Rest)
    ->  call(Goal),
        emit(Rest, Arguments)
    ;   put_char(Char),
        emit(Chars, Arguments0)
    ).

special('%', Arguments, Arguments, flush_output) --> [f].
special('%', [Term|Arguments], Arguments, Goal) --> [Letter], { writer(Letter, Term, Goal) }.
special('%', [Term, Count|Arguments], Arguments, forall(between(1, Count, _), write(Term))) -->
    [r], { integer(Count) }.
special('%', [Term|Arguments], Arguments, aligned(Side, Width, Term)) -->
    decimal(Width), [Letter],
    { downcase_atom(Letter, Side), memberchk(Side, [l, r, c]) }.
special(\, Arguments, Arguments, put_char(Char)) --> [Letter], { escape(Letter, Char) }.
special(\, Arguments, Arguments, put_code(Code)) -->
    { member(Digits, [[_, _, _], [_, _], [_]]) },
    next(Digits),
    { phrase(decimal(Code), Digits) }.

next(Chars, Text, Rest) :- append(Chars, Rest, Text).

writer(w, Term, write(Term)).
writer(d, Term, write_canonical(Term)).
writer(p, Term, print(Term)).
writer(t, Term, print(Term)).
writer(q, Term, writeq(Term)).
writer(s, Text, format('~s', [Text])).
writer(n, Code, put_code(Code)).

escape(n, '\n').
escape(l, '\n').
escape(r, '\n').
escape(t, '\t').
escape('%', '%').
escape(\, \).

decimal(Number) --> digits([Digit|Digits]), { number_chars(Number, [Digit|Digits]) }.

digits([Digit|Digits]) --> [Digit], { Digit @>= '0', Digit @=< '9' }, !, digits(Digits).
digits([]) --> [].

% Text that is too wide is still set off from its neighbour by a space.
aligned(Side, Width, Term) :-
    format(string(Text), '~w', [Term]),
    string_length(Text, Length),
    (   Length > Width -> Spare = 1 ; Spare is Width - Length ),
    (   Side == r -> Before = Spare
    ;   Side == c -> Before is (Spare + 1) // 2
    ;   Before = 0
    ),
    tab(Before),
    write(Text),
    (   Side == c, Length > Width -> tab(1) ; tab(Spare - Before) ).
