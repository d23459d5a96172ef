% Showing lists of character codes as text, in print/1.

:- module(portray_text, [portray_text/1, set_portray_text/2, set_portray_text/3]).

:- multifile is_text_code/1.
:- dynamic is_text_code/1, setting/2.

setting(enabled, false).
setting(min_length, 3).
setting(ellipsis, 30).

%!  portray_text(+IsOn) is det.
%
%   With true, print/1 and the ~p of format/2 write a list of three or more printable character
%   codes between back quotes. portray_text:is_text_code(Code) may accept further codes.

portray_text(IsOn) :-
    set_portray_text(enabled, IsOn).

%!  set_portray_text(+Key, +Value) is det.
%!  set_portray_text(+Key, ?Old, +New) is semidet.
%
%   Key is enabled, min_length, or ellipsis: the length, at first 30, beyond which only the start
%   and the end of a text are shown.

set_portray_text(Key, Value) :-
    set_portray_text(Key, _, Value).

set_portray_text(Key, Old, New) :-
    must_be(oneof([enabled, min_length, ellipsis]), Key),
    once(setting(Key, Old)),
    (   Key == enabled -> must_be(boolean, New) ; must_be(nonneg, New) ),
    retractall(setting(Key, _)),
    assertz(setting(Key, New)).

user:portray(Term) :-
    portray_text:portray_codes(Term).

portray_codes(Codes) :-
    setting(enabled, true),
    is_of_type(codes, Codes),
    length(Codes, Length),
    setting(min_length, Least),
    Length >= max(1, Least),
    forall(member(Code, Codes),
           ( code_type(Code, print) ; code_type(Code, space) ; is_text_code(Code) )),
    setting(ellipsis, Most),
    (   Length > max(Most, 5)
    ->  string_codes(Text, Codes),
        Kept is max(0, Most - 5),
        sub_string(Text, 0, Kept, _, Start),
        sub_string(Text, _, 5, 0, End),
        format('`~w...~w`', [Start, End])
    ;   format('`~s`', [Codes])
    ).
