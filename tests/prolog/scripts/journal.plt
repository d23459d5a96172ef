% herd.journal is data that SWI-Prolog 9.2.9 wrote. It must always open, so it is never made again.

:- use_module(library(persistency)).
:- persistent note(key:atom, value:any).

:- prolog_load_context(directory, Here), directory_file_path(Here, 'herd.journal', File), assertz(sample(File)).

bytes(File, Bytes) :- read_file_to_string(File, Bytes, [encoding(octet)]).

saved(Bytes, File) :-
    tmp_file_stream(octet, File, Out), write(Out, Bytes), close(Out).

notes(File, Notes) :-
    setup_call_cleanup(db_attach(File, []), findall(Key-Value, note(Key, Value), Notes), db_detach).

add(File, Key, Value) :-
    setup_call_cleanup(db_attach(File, []), assert_note(Key, Value), db_detach).

% The lines that a cut leaves whole, though the last may have lost its line end.
whole_lines(All, Length, Whole) :-
    aggregate_all(max(End), ( End = 0 ; sub_string(All, End, 1, _, "\n"), End =< Length ), Last),
    sub_string(All, 0, Last, _, Whole).

:- begin_tests(journal).

test(sample, Notes =@= [first-_{a:1}, '\u017c\u00f3\u0142w'-"two\nlines. ", bo-[1.5, -2, a-b, {x}, _, -(1)], last-'\u00e9.']) :-
    sample(File), notes(File, Notes).
% The last line has a character of two bytes, and a full stop inside quotes.
test(cut_short, Wrong == []) :-
    sample(Sample), bytes(Sample, All), string_length(All, Size),
    findall(Length,
            ( between(0, Size, Length), once(( Length mod 19 =:= 0 ; Length > Size - 10 )),
              \+ ( sub_string(All, 0, Length, _, Start), saved(Start, Cut),
                   whole_lines(All, Length, Whole), saved(Whole, Clean), notes(Clean, Expected),
                   notes(Cut, Found), Found =@= Expected, bytes(Cut, Start),
                   add(Cut, new, 1), notes(Cut, More), append(Expected, [new-1], Longer), More =@= Longer
                 )
            ),
            Wrong).
test(zeros_at_the_end, Notes == [a-1, b-2]) :-
    saved("created(0).\r\nassert(note(a,1)).\r\n\0\\0\", File), add(File, b, 2), notes(File, Notes).
test(damage_is_refused, [forall(member(Bytes, ["created(0).\nassert(note(a,.\nassert(note(b,1)).", "created(0).\nfact(1).\n",
                                               "created(0).\nassert(note(a,\n", "some other text"])), After == Bytes]) :-
    saved(Bytes, File),
    catch(( add(File, c, 1), fail ), error(_, _), true),
    \+ db_attached(user:_), \+ note(_, _),
    bytes(File, After).
test(format, Lines == ["assert(note(a,\"b\\n\")).", "asserta(note(c,-(1,2))).", "retract(note(a,\"b\\n\")).",
                       "retractall(note(c,_),1).", ""]) :-
    tmp_file(journal, File), db_attach(user:File, []),
    assert_note(a, "b\n"), asserta_note(c, 1-2), once(retract_note(a, _)), retractall_note(c, _), user:db_detach,
    bytes(File, Bytes), split_string(Bytes, "\n", "", [_|Lines]).
test(detach_is_for_one_module, Left == [user]) :-
    tmp_file(one, One), tmp_file(other, Other), db_attach(user:One, []), db_attach(other:Other, []),
    other:db_detach, findall(Module, ( member(Module, [user, other]), db_attached(Module:_) ), Left), user:db_detach.

:- end_tests(journal).
