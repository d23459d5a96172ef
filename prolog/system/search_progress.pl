/*  The line that a long search shows on standard error while it runs.

    Its state is progress(Due, Shown): when the line is next drawn, and whether it is on screen.
*/

:- module(search_progress, ['$with_progress'/2, '$show_progress'/3]).

:- meta_predicate '$with_progress'(-, 0).

% Runs a search, and clears its line at each answer and however it ends.
'$with_progress'(Progress, Search) :-
    Progress = progress(unset, false),
    call_cleanup((Search, clear(Progress)), clear(Progress)).

'$show_progress'(Progress, Expanded, Bound) :-
    Progress = progress(Due, _),
    get_time(Now),
    (   Due == unset
    ->  redraw_at(Now + 1, Progress)
    ;   Now >= Due
    ->  redraw_at(Now + 0.1, Progress),
        nb_setarg(2, Progress, true),
        (   integer(Bound)
        ->  draw("searching: ~D states expanded, bound ~D", [Expanded, Bound])
        ;   draw("searching: ~D states expanded, bound ~2f", [Expanded, Bound])
        )
    ;   true
    ).

redraw_at(Expression, Progress) :-
    Due is Expression,
    nb_setarg(1, Progress, Due).

clear(Progress) :-
    (   Progress = progress(_, true)
    ->  draw("", [])
    ;   true
    ),
    nb_setarg(1, Progress, unset),
    nb_setarg(2, Progress, false).

draw(Format, Arguments) :-
    format(user_error, "\r\e[K", []),
    format(user_error, Format, Arguments),
    flush_output(user_error).
