% Messages: from a term to lines, through the user's hooks, to user_error.

:- module('$messages',
          [ print_message/2,
            print_message_lines/3,
            message_to_string/2,
            '$print_exception'/2
          ]).

%!  print_message(+Kind, +Term) is det.
%
%   Prints Term in words on user_error. Kind is error, warning, informational,
%   help, debug or silent. Term is an exception, format(Format, Arguments), or
%   whatever prolog:message//1 translates to lines. If
%   user:thread_message_hook/3 or user:message_hook(Term, Kind, Lines) succeeds,
%   nothing is printed. user:message_property(Kind, Property) may give a kind
%   a stream(Stream), prefix(Format), tag(Text), color(Styles), wait(Seconds)
%   or location_prefix(File:Line, First, Later).

print_message(Kind, Term) :-
    (   var(Kind)
    ->  throw(error(instantiation_error, context(system:print_message/2, _)))
    ;   \+ \+ ( translate(Term, Lines),
                deliver(Kind, Term, Lines)
              )
    ).

% Text has the places of the clauses that were running, which only the
% catcher can know.
'$print_exception'(Ball, Text) :-
    (   own_lines(Ball, Lines)
    ->  true
    ;   Lines = ['~w'-[Text]]
    ),
    deliver(error, Ball, Lines).

%!  message_to_string(+Term, -String) is det.
%
%   String is the text that print_message/2 has for Term.

message_to_string(Term, String) :-
    translate(Term, Lines),
    text(Lines, '', String).

translate(Term, Lines) :-
    (   own_lines(Term, Lines)
    ->  true
    ;   standard_lines(Term, Lines)
    ).

own_lines(Term, Lines) :-
    nonvar(Term),
    (   prolog:message(Term, Lines, [])
    ->  true
    ;   Term = error(Formal, _),
        nonvar(Formal),
        prolog:error_message(Formal, Lines, [])
    ).

standard_lines(format(Format, Arguments), Lines) =>
    Lines = [Format-Arguments].
standard_lines(goal_failed(Goal, Where), Lines) =>
    '$show_term'(Goal, Text),
    Lines = ['the ~w goal failed: ~w'-[Where, Text]].
standard_lines(unhandled_exception(Ball), Lines) =>
    '$error_words'(Ball, Text),
    Lines = ['~w'-[Text]].
standard_lines(Term, Lines), is_exception(Term) =>
    '$error_words'(Term, Text),
    Lines = ['~w'-[Text]].
standard_lines(Term, Lines) =>
    Lines = ['unknown message: ~p'-[Term]].

is_exception(Term) :-
    nonvar(Term),
    (   Term = error(_, _)
    ;   Term == time_limit_exceeded
    ).

deliver(Kind, Term, Lines) :-
    (   is_hooked(Term, Kind, Lines)
    ->  true
    ;   is_muted(Kind)
    ->  true
    ;   property(Kind, _)
    ->  print_as_asked(Kind, Lines)
    ;   ( Kind == error ; Kind == warning )
    ->  text(Lines, '', Text),
        '$report'(Kind, Text)
    ;   print_message_lines(user_error, kind(Kind), Lines)
    ).

% A hook that prints a message itself is not asked about that one.
is_hooked(Term, Kind, Lines) :-
    \+ nb_current('$in_message_hook', true),
    \+ \+ ( b_setval('$in_message_hook', true),
            (   optional_hook(user:thread_message_hook(Term, Kind, Lines))
            ;   user:message_hook(Term, Kind, Lines)
            )
          ).

optional_hook(Module:Goal) :-
    functor(Goal, Name, Arity),
    current_predicate(Module:Name/Arity),
    Module:Goal.

property(Kind, Property) :-
    current_predicate(user:message_property/2),
    member(Property, [stream(_), prefix(_), tag(_), color(_), wait(_), location_prefix(_, _, _)]),
    (   Property = location_prefix(File:Line, _, _)
    ->  source_location(File, Line)
    ;   true
    ),
    optional_hook(user:message_property(Kind, Property)),
    !.

print_as_asked(Kind, Lines) :-
    (   property(Kind, stream(Stream)) -> true ; Stream = user_error ),
    (   property(Kind, location_prefix(_, First, Prefix))
    ->  print_message_lines(Stream, First, [''])
    ;   property(Kind, prefix(Prefix))
    ->  true
    ;   memberchk(Kind, [error, warning]), property(Kind, tag(Tag))
    ->  Prefix = '~w: '-[Tag]
    ;   Prefix = kind(Kind)
    ),
    (   property(Kind, color(Styles))
    ->  with_output_to(string(Text),
                       ( current_output(Out), print_message_lines(Out, Prefix, Lines) )),
        ansi_format(Stream, Styles, '~N~w', [Text])
    ;   print_message_lines(Stream, Prefix, Lines)
    ),
    (   property(Kind, wait(Seconds)) -> sleep(Seconds) ; true ).

is_muted(silent).
is_muted(informational) :-
    current_prolog_flag(verbose, silent).
is_muted(banner) :-
    current_prolog_flag(verbose, silent).

%!  print_message_lines(+Stream, +Prefix, +Lines) is det.
%
%   Writes the lines of a message, each after Prefix, which is a format or
%   kind(Kind). An element of Lines is Format-Arguments, a format, nl,
%   ansi(Style, Format, Arguments) or url(Place); a last element flush leaves
%   the line open.

print_message_lines(Stream, Prefix, Lines) :-
    must_be(list, Lines),
    prefix(Prefix, Start),
    text(Lines, Start, Text),
    (   Lines == []
    ->  true
    ;   Lines = [First|_],
        First == at_same_line
    ->  format(Stream, '~w', [Text])
    ;   format(Stream, '~N~w~w', [Start, Text])
    ),
    (   ( Lines == [] ; last(Lines, Last), Last == flush )
    ->  flush_output(Stream)
    ;   nl(Stream)
    ).

prefix(kind(error), Start) => Start = 'error: '.
prefix(kind(warning), Start) => Start = 'warning: '.
prefix(kind(help), Start) => Start = ''.
prefix(kind(_), Start) => Start = '% '.
prefix(Format-Arguments, Start) => format(atom(Start), Format, Arguments).
prefix(Format, Start) => format(atom(Start), Format, []).

text(Lines, Prefix, Text) :-
    with_output_to(string(Text), write_lines(Lines, Prefix)).

write_lines([], _).
write_lines([Element|Elements], Prefix) :-
    (   current_output(Out),
        optional_hook(prolog:message_line_element(Out, Element))
    ->  true
    ;   element(Element, Prefix)
    ),
    write_lines(Elements, Prefix).

element(nl, Prefix) => nl, write(Prefix).
element(Format-Arguments, _) => formatted(Format, Arguments).
element(ansi(_, Format, Arguments), _) => formatted(Format, Arguments).
element(url(Place), _) => write(Place).
element(url(_, Label), _) => write(Label).
element(full_stop, _) => write('.').
element(Element, _), is_layout(Element) => true.
element(Format, _) => formatted(Format, []).

is_layout(flush).
is_layout(at_same_line).
is_layout(eol).
is_layout(begin(_, _)).
is_layout(end(_)).

% A faulty format must not hide the message that it was meant for.
formatted(Format, Arguments) :-
    catch(format(Format, Arguments), error(_, _),
          format('~q with ~q', [Format, Arguments])).
