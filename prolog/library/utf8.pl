% UTF-8 as a grammar on lists of bytes.

:- module(utf8, [utf8_codes//1]).

%!  utf8_codes(?Codes)// is det.
%
%   The bytes that encode Codes. Decodes if Codes is unbound.

utf8_codes([Code|Codes]) -->
    (   { nonvar(Code) }
    ->  encoded(Code)
    ;   decoded(Code)
    ),
    !,
    utf8_codes(Codes).
utf8_codes([]) --> [].

% form(ContinuationBytes, FirstByteMark, CodeLimit)
form(0, 0x00, 0x80).
form(1, 0xC0, 0x800).
form(2, 0xE0, 0x10000).
form(3, 0xF0, 0x200000).

encoded(Code) -->
    { form(More, Mark, Limit),
      Code < Limit,
      !,
      First is Mark \/ (Code >> (6 * More))
    },
    [First],
    low_bits(More, Code).

low_bits(0, _) --> !.
low_bits(More, Code) -->
    { Left is More - 1,
      Byte is 0x80 \/ ((Code >> (6 * Left)) /\ 0x3F)
    },
    [Byte],
    low_bits(Left, Code).

decoded(Code) -->
    [First],
    { form(More, Mark, Limit),
      High is First - Mark,
      High >= 0,
      High < Limit >> (6 * More)
    },
    continued(More, High, Code).

continued(0, Code, Code) --> !.
continued(More, High, Code) -->
    [Byte],
    { Byte >> 6 =:= 2,
      Higher is High << 6 \/ (Byte /\ 0x3F),
      Left is More - 1
    },
    continued(Left, Higher, Code).
