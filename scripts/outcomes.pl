% Runs each goal of a file and prints its outcome on one line, for compare-with-swipl.
% It runs unchanged on both systems.

outcomes(File) :-
    set_stream(user_output, encoding(utf8)),
    open(File, read, In, [encoding(utf8)]),
    repeat,
    read_line_to_string(In, Line),
    (   Line == end_of_file
    ->  !
    ;   catch(outcome(Line), Ball, (write('throws '), show_ball(Ball))),
        nl,
        flush_output,
        fail
    ).

outcome(Line) :-
    term_string(Goal, Line, [variable_names(Names)]),
    with_output_to(string(Output), findall(Names-End, limit(6, answer(Goal, End)), Answers)),
    (   Answers == []
    ->  write(false)
    ;   forall(member(Answer-End, Answers), (show(Answer), write(End)))
    ),
    (   Output == ""
    ->  true
    ;   write(' prints '),
        show(Output)
    ).

% End tells whether the answer left a choice point.
answer(Goal, End) :-
    call_with_inference_limit(Goal, 200000, Result),
    (   Result == !
    ->  End = '.'
    ;   Result == true
    ->  End = ' ;'
    ;   throw(error(resource_error(inferences), _))
    ).

show_ball(error(resource_error(_), _)) :- !, write(resource_error).
show_ball(error(Formal, _)) :- !, show(Formal).
show_ball(Ball) :- show(Ball).

show(Term) :-
    (   cyclic_term(Term)
    ->  write(cyclic)
    ;   copy_term_nat(Term, Copy),
        numbervars(Copy, 0, _),
        writeq(Copy)
    ).
