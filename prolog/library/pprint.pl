% Writing a large term over several lines.

:- module(prolog_pretty_print, [print_term/2]).

%!  print_term(@Term, +Options) is det.
%
%   Writes Term, with one argument or element a line wherever it does not fit. The options are
%   right_margin(Column), 72 by default, output(Stream), write_options(List), fullstop(Bool) and
%   nl(Bool).

print_term(Term, Options) :-
    current_output(Current),
    option(output(Out), Options, Current),
    option(right_margin(Margin), Options, 72),
    option(write_options(Write), Options, [quoted(true), numbervars(true), portray(true)]),
    \+ \+ ( copy_term_nat(Term, Copy),
            numbervars(Copy, 0, _, [singletons(true)]),
            (   acyclic_term(Copy)
            ->  lay_out(page(Out, Margin, Write), 1200, Copy)
            ;   write_term(Out, Copy, Write)
            )
          ),
    ( option(fullstop(true), Options) -> put_char(Out, '.') ; true ),
    ( option(nl(true), Options) -> nl(Out) ; true ).

lay_out(Page, Priority, Term) :-
    Page = page(Out, Margin, Write),
    line_position(Out, Column),
    Room is Margin - Column,
    (   ( \+ compound(Term) ; Term = '$VAR'(_) ; Room =< 0 ; fits(Term, Room, Write) )
    ->  write_term(Out, Term, [priority(Priority)|Write])
    ;   is_list(Term)
    ->  write(Out, '[ '),
        one_a_line(Term, Page),
        format(Out, '~n~*c]', [Column, 0'\s])
    ;   Term =.. [Name, Left, Right],
        current_op(Own, Type, Name),
        operand_priorities(Type, Own, LeftPriority, RightPriority),
        Own =< Priority,
        Name \== (',')
    ->  lay_out(Page, LeftPriority, Left),
        format(Out, ' ~q ', [Name]),
        lay_out(Page, RightPriority, Right)
    ;   Term = [_|_]
    ->  write_term(Out, Term, Write)
    ;   compound_name_arguments(Term, Name, Args),
        format(Out, '~q(', [Name]),
        one_a_line(Args, Page),
        put_char(Out, ')')
    ).

% A term with more parts than there are columns cannot fit, however large it is.
fits(Term, Room, Write) :-
    Most is 2 * Room,
    \+ call_nth(sub_term(_, Term), Most),
    format(string(Text), '~W', [Term, Write]),
    string_length(Text, Length),
    Length =< Room.

operand_priorities(xfx, Own, Below, Below) :- Below is Own - 1.
operand_priorities(xfy, Own, Below, Own) :- Below is Own - 1.
operand_priorities(yfx, Own, Own, Below) :- Below is Own - 1.

one_a_line([], _).
one_a_line([First|Rest], Page) :-
    arg(1, Page, Out),
    line_position(Out, Column),
    lay_out(Page, 999, First),
    forall(member(Next, Rest),
           ( format(Out, ',~n~*c', [Column, 0'\s]), lay_out(Page, 999, Next) )).
