% Writing a large term over several lines.

:- module(prolog_pretty_print, [print_term/2]).

%!  print_term(@Term, +Options) is det.
%
%   Writes Term, with one argument or element a line wherever it does not fit. The options are:
%
%   - right_margin(Column): 72 by default.
%   - left_margin(Column): where Term starts, by default the column that the output is in.
%   - tab_width(Width): indents with tabs of this width, 8 by default, or with spaces if it is 0.
%   - indent_arguments(How): with auto, the default, what does not fit is broken; with true, every
%     compound inside it too; with a number, arguments also start on a new line, indented by so
%     much; with false, arguments stay on one line.
%   - operators(false): writes operators as other compounds.
%   - output(Stream), write_options(List), fullstop(Bool) and nl(Bool).

print_term(Term, Options) :-
    current_output(Current),
    option(output(Out), Options, Current),
    line_position(Out, Column),
    option(left_margin(Left), Options, Column),
    option(tab_width(Tab), Options, 8),
    maplist(must_be(nonneg), [Left, Tab]),
    page(Options, Page),
    with_output_to(string(Text), ( tab(Left), \+ \+ lay_out_copy(Page, Term) )),
    sub_string(Text, Left, _, 0, Own),
    split_string(Own, "\n", "", [First|Later]),
    write(Out, First),
    forall(member(Line, Later), ( nl(Out), write_line(Out, Tab, Line) )),
    ( option(fullstop(true), Options) -> put_char(Out, '.') ; true ),
    ( option(nl(true), Options) -> nl(Out) ; true ).

page(Options, page(Indent, Margin, Write)) :-
    option(right_margin(Margin), Options, 72),
    must_be(integer, Margin),
    option(indent_arguments(Indent), Options, auto),
    (   integer(Indent) -> true ; must_be(oneof([auto, true, false]), Indent) ),
    (   option(auto_indent_arguments(Width), Options)
    ->  throw(error(domain_error(supported_option, auto_indent_arguments(Width)),
                    context(print_term/2, 'it is not supported; use indent_arguments/1')))
    ;   true
    ),
    option(write_options(Given), Options, []),
    (   option(operators(false), Options) -> Plain = [ignore_ops(true)] ; Plain = [] ),
    append(Plain, [quoted(true), numbervars(true), portray(true)], Defaults),
    merge_options(Given, Defaults, Write).

write_line(Out, Tab, Line) :-
    (   Tab > 0,
        sub_string(Line, 0, Tab, After, Start),
        split_string(Start, "", " ", [""])
    ->  put_char(Out, '\t'),
        sub_string(Line, Tab, After, 0, Rest),
        write_line(Out, Tab, Rest)
    ;   write(Out, Line)
    ).

lay_out_copy(Page, Term) :-
    copy_term_nat(Term, Copy),
    numbervars(Copy, 0, _, [singletons(true)]),
    Page = page(_, Margin, Write),
    column(Column),
    Room is Margin - Column,
    (   acyclic_term(Copy), \+ fits(Copy, Room, Write)
    ->  lay_out(Page, 1200, Copy)
    ;   write_term(Copy, Write)
    ).

column(Column) :-
    current_output(Out),
    line_position(Out, Column).

lay_out(Page, Priority, Term) :-
    Page = page(Indent, _, Write),
    column(Column),
    (   stays_whole(Page, Column, Term)
    ->  write_term(Term, [priority(Priority)|Write])
    ;   is_list(Term)
    ->  write('[ '),
        one_a_line(Term, Page),
        format('~n~*c]', [Column, 0'\s])
    ;   is_dict(Term)
    ->  lay_out_dict(Page, Term)
    ;   infix(Term, Write, Own, LeftPriority, RightPriority),
        Own =< Priority
    ->  Term =.. [Name, Left, Right],
        lay_out(Page, LeftPriority, Left),
        format(' ~q ', [Name]),
        lay_out(Page, RightPriority, Right)
    ;   ( Term = [_|_] ; Indent == false )
    ->  write_term(Term, [priority(Priority)|Write])
    ;   compound_name_arguments(Term, Name, Args),
        format('~q(', [Name]),
        (   integer(Indent) -> nl, tab(Column + Indent) ; true ),
        one_a_line(Args, Page),
        put_char(')')
    ).

lay_out_dict(Page, Dict) :-
    Page = page(_, _, Write),
    dict_pairs(Dict, Tag, Pairs),
    write_term(Tag, Write),
    column(Column),
    foldl(lay_out_entry(Page, Column), Pairs, '{ ', Before),
    ( Before == '{ ' -> write({}) ; format('~n~*c}', [Column, 0'\s]) ).

lay_out_entry(Page, Column, Key-Value, Before, Next) :-
    format('~w~q: ', [Before, Key]),
    lay_out(Page, 999, Value),
    format(atom(Next), ',~n~*c  ', [Column, 0'\s]).

stays_whole(page(Indent, Margin, Write), Column, Term) :-
    Room is Margin - Column,
    (   ( \+ compound(Term) ; Term = '$VAR'(_) ; Room =< 0 )
    ->  true
    ;   ( memberchk(Indent, [auto, false]) -> true ; infix(Term, Write, _, _, _) ),
        fits(Term, Room, Write)
    ).

infix(Term, Write, Own, LeftPriority, RightPriority) :-
    \+ memberchk(ignore_ops(true), Write),
    compound_name_arity(Term, Name, 2),
    Name \== (','),
    current_op(Own, Type, Name),
    operand_priorities(Type, Own, LeftPriority, RightPriority).

% A term with more parts than there are columns cannot fit, however large it is.
fits(Term, Room, Write) :-
    Room > 0,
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
    column(Column),
    lay_out(Page, 999, First),
    forall(member(Next, Rest),
           ( format(',~n~*c', [Column, 0'\s]), lay_out(Page, 999, Next) )).
