% Showing lists of character codes as text, in print/1.

:- module(portray_text, [portray_text/1]).

:- dynamic is_on/0.

%!  portray_text(+IsOn) is det.
%
%   With true, print/1 and the ~p of format/2 write a list of three or more printable character
%   codes between back quotes.

portray_text(IsOn) :-
    must_be(boolean, IsOn),
    retractall(is_on),
    (   IsOn == true
    ->  assertz(is_on)
    ;   true
    ).

user:portray(Term) :-
    portray_text:portray_codes(Term).

portray_codes(Codes) :-
    is_on,
    is_of_type(codes, Codes),
    Codes = [_, _, _|_],
    forall(member(Code, Codes), ( code_type(Code, print) ; code_type(Code, space) )),
    format('`~s`', [Codes]).
