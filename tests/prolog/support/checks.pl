% Table-style checks. Written in ISO syntax, so that both dialects can use them.
%
%   Goal                      succeeds
%   Goal raises Formal        throws error(Formal, _), or an instance of it
%   Goal gives Term-Answers   the instances of Term, in order, are a variant of Answers
%   Goal writes Text          succeeds, and its output is the atom Text

:- op(950, xfx, [raises, gives, writes]).

% Reports every row that does not hold.
all_hold(Checks) :-
    findall(x, ( member(Check, Checks), \+ reported(Check) ), []).

reported(Check) :-
    observed(Check, Outcome),
    (   expected(Check, Outcome)
    ->  true
    ;   writeq(Check), write('\n    but found '), writeq(Outcome), nl, fail
    ).

observed(Check, Outcome) :-
    catch(outcome(Check, Outcome), Ball, Outcome = thrown(Ball)).

outcome(Goal raises _, Outcome) :- !, outcome(Goal, Outcome).
outcome(Goal gives Term-_, answers(Answers)) :- !, findall(Term, Goal, Answers).
outcome(Goal writes _, text(Text)) :- !, output_of(Goal, Text).
outcome(Goal, Outcome) :- ( \+ Goal -> Outcome = failure ; Outcome = success ).

expected(_, thrown(error(Formal, _))) :-
    subsumes_term(permission_error(access, capability, _), Formal),
    \+ has_files, !.
expected(_ raises Formal, Outcome) :- !, subsumes_term(thrown(error(Formal, _)), Outcome).
expected(_ gives _-Answers, Outcome) :- !,
    copy_term(answers(Answers), Wanted),
    subsumes_term(Wanted, Outcome), subsumes_term(Outcome, Wanted).
expected(_ writes Text, Outcome) :- !, Outcome == text(Text).
expected(_, success).

% WebAssembly has none. There a row that asks for one is let off, and streams are in memory.
has_files :- catch(exists_directory('.'), error(permission_error(_, _, _), _), fail).

output_of(Goal, Text) :-
    \+ has_files, !,
    with_output_to(atom(Text), ( \+ Goal -> write('<failed>') ; true )).
output_of(Goal, Text) :-
    tmp_file(checks, File),
    open(File, write, Out),
    current_output(Old),
    set_output(Out),
    catch(( \+ Goal -> write('<failed>') ; true ), Ball, true),
    set_output(Old),
    close(Out),
    ( nonvar(Ball) -> throw(Ball) ; file_text(File, Text) ).

file_text(File, Text) :-
    open(File, read, In), rest_of(In, Chars), close(In), atom_chars(Text, Chars).

rest_of(In, Chars) :-
    get_char(In, Char),
    ( Char == end_of_file -> Chars = [] ; Chars = [Char|More], rest_of(In, More) ).

% A new stream that reads Text.
input(Text, In) :- input(Text, [], In).

input(Text, [], In) :-
    \+ has_files, !,
    format(string(String), '~w', [Text]),
    open_string(String, In).
input(Text, Options, In) :-
    tmp_file(checks, File),
    open(File, write, Out), write(Out, Text), close(Out),
    open(File, read, In, Options).

output(Options, Out) :- tmp_file(checks, File), open(File, write, Out, Options).

closed(Stream) :- output([], Stream), close(Stream).

reads(Text, Term) :- atom_concat(Text, ' .', Clause), input(Clause, In), read(In, Term), close(In).

% Runs Goal once with an operator that is removed afterwards.
with_op(op(Priority, Type, Name), Goal) :-
    op(Priority, Type, Name),
    catch(( Goal -> Then = true ; Then = fail ), Ball, Then = throw(Ball)),
    op(0, Type, Name),
    Then.
