% File names, directories, the environment and dates.

% Runs Goal in a new directory that holds d/a.pl, d/b.txt, d/.hidden and d/sub/c.pl.
in_tree(Goal) :-
    tmp_file(tree, Root),
    make_directory(Root),
    setup_call_cleanup(working_directory(Old, Root),
                       ( plant, once(Goal) ),
                       ( working_directory(_, Old), delete_directory_and_contents(Root) )).

plant :-
    make_directory_path('d/sub'),
    forall(member(File, ['d/a.pl', 'd/b.txt', 'd/.hidden', 'd/sub/c.pl']),
           ( open(File, write, Out), write(Out, abc), close(Out) )).

:- begin_tests(file_names).

parts('', '.', '').
parts(/, /, /).
parts('a/', '.', a).
parts('/a', /, a).
parts('a//b/', a, b).

test(parts, [forall(parts(Path, Directory, Base)), Found == Directory-Base]) :-
    file_directory_name(Path, D), file_base_name(Path, B), Found = D-B.
test(split_extension, Parts == ['a.b'-c, ''-a, 'a.b/c'-'']) :-
    findall(B-E, ( member(F, ['a.b.c', '.a', 'a.b/c']), file_name_extension(B, E, F) ), Parts).
test(add_extension, Names == ['a.pl', 'a.pl', 'a.b.pl', a]) :-
    findall(F, ( member(B-E, [a-'.pl', 'a.pl'-pl, 'a.b'-pl, a-'']), file_name_extension(B, E, F) ), Names).
test(join, Paths == ['a/b', 'a/b', '/b', b]) :-
    findall(P, ( member(D-F, [a-b, 'a/'-b, a-'/b', '.'-b]), directory_file_path(D, F, P) ), Paths).
test(wildcards) :-
    wildcard_match("a*{b,c}[x-z]?", accyé),
    \+ wildcard_match("a*{b,c}", acd).

fits('a\\*b', 'a*b', axb).
fits('what\\?', 'what?', whats).
fits('\\[a]', '[a]', a).
fits('\\{a,b}', '{a,b}', a).
fits('{a\\,b,c}', 'a,b', a).
fits('[x\\]]', ']', '\\').
fits('[a\\-z]', -, b).
fits('[\\!a]', !, b).
fits('[{,}]', ',', '').
fits('a\\\\*', 'a\\b', 'a*').

test(escapes, forall(fits(Pattern, Yes, No))) :-
    wildcard_match(Pattern, Yes),
    \+ wildcard_match(Pattern, No).
test(any_case) :-
    wildcard_match('É*.csv', 'été.CSV', [case_sensitive(false)]).

:- end_tests(file_names).

:- begin_tests(files).

test(copy_rename_and_delete) :-
    in_tree(( copy_file('d/a.pl', '.'), rename_file('a.pl', e), size_file(e, 3),
              same_file(e, 'd/../e'), delete_file(e), \+ exists_file(e), \+ exists_file(d)
            )).
test(expansion, Found == [['d/a.pl', 'd/b.txt', 'd/sub'], ['./d/a.pl'], ['d/sub/c.pl'], [], [none]]) :-
    in_tree(maplist(expand_file_name, ['d/*', './d/{a,z}.??', '*/*/c.pl', 'z*', none], Found)).
test(members, Sorted == ['d/a.pl', 'd/sub/c.pl']) :-
    in_tree(findall(P, directory_member(d, P, [recursive(true), extensions([pl])]), Paths)),
    msort(Paths, Sorted).
test(copy_tree, Sorted == ['.', '..', '.hidden', 'a.pl', 'b.txt', sub]) :-
    in_tree(( copy_directory(d, e), exists_file('e/sub/c.pl'), directory_files(e, Names) )),
    msort(Names, Sorted).
test(search, Relative == 'd/a.pl') :-
    in_tree(( absolute_file_name(a, Path, [extensions([txt, pl]), access(read), relative_to(d)]),
              relative_file_name(Path, here, Relative)
            )).
test(a_directory_is_no_readable_file, fail) :-
    in_tree(absolute_file_name(d, _, [access(read), file_errors(fail)])).
test(access) :-
    in_tree(( access_file(new, write), \+ access_file(new, read), \+ access_file('no/new', write) )).
test(times, Stamp =:= 1.0e9) :-
    in_tree(( set_time_file('d/a.pl', _, [modified(1.0e9)]), time_file('d/a.pl', Stamp) )).
test(time_of_reading, Read-Written == 5.0e8-1.0e9) :-
    in_tree(( set_time_file('d/a.pl', [], [access(5.0e8), modified(1.0e9)]),
              set_time_file('d/a.pl', [access(Read), modified(Written)], [])
            )).
test(escaped_expansion, Found == [['d/[1].csv'], ['d/[1].csv'], ['$x']]) :-
    in_tree(( copy_file('d/a.pl', 'd/[1].csv'),
              maplist(expand_file_name, ['d/\\[1\\].*', 'd/\\[1].csv', '\\$x'], Found)
            )).
test(a_directory_that_cannot_be_read, fail) :-
    in_tree(directory_member(z, _, [file_errors(fail)])).
test(hard_links, [condition(exists_file('/bin/sh')), Size == 3]) :-
    in_tree(( shell('ln d/a.pl e && mkfifo p'), same_file(e, 'd/a.pl'),
              \+ same_file(e, 'd/b.txt'), \+ same_file(e, p),
              catch(copy_file(e, 'd/a.pl'), error(permission_error(_, _, _), _), true),
              size_file(e, Size)
            )).
test(temporary_files_are_private, [condition(exists_file('/bin/sh'))]) :-
    tmp_file_stream(text, One, First), close(First),
    tmp_file(private, Two), open(Two, write, Second), close(Second),
    tmp_file(private, Copy), in_tree(copy_file('d/a.pl', Copy)), size_file(Copy, 3),
    tmp_file(private, Folder), make_directory(Folder),
    forall(member(File, [One, Two, Copy, Folder]),
           ( format(atom(Test), 'ls -ld "~w" | grep -q ^.rw.------', [File]), shell(Test) )).
test(a_name_that_is_not_utf8, [condition(exists_directory('/proc/self')), Found == yes]) :-
    in_tree(( shell('d=$(printf "caf\\351"); mkdir $d; echo ":- include(b)." >$d/a.pl; echo "found(yes)." >$d/b.pl'),
              expand_file_name('caf*', [Folder]),
              working_directory(_, Folder),
              absolute_file_name('a.pl', File),
              consult(latin:File),
              latin:found(Found)
            )).

fails_with(absolute_file_name(a, _, [file_type(image)]), domain_error(file_type, image)).
fails_with(absolute_file_name(d, _, [file_type(regular)]), existence_error(source_sink, d)).
fails_with(delete_file(z), existence_error(file, z)).
fails_with(size_file(z, _), existence_error(file, z)).
fails_with(delete_directory(d), permission_error(delete, directory, d)).
fails_with(make_directory('z/y'), existence_error(directory, 'z/y')).
fails_with(working_directory(_, z), existence_error(directory, z)).
fails_with(exists_file(f(x)), type_error(text, f(x))).

test(errors, [forall(fails_with(Goal, Expected)), Error == Expected]) :-
    in_tree(catch(Goal, error(Error, _), true)).
test(commands_see_the_directory_and_variables, [condition(exists_file('/bin/sh')), Status == 7]) :-
    setenv('CAPROLOG_TEST', 7),
    getenv('CAPROLOG_TEST', '7'),
    in_tree(shell('test -d d/sub && exit $CAPROLOG_TEST', Status)),
    unsetenv('CAPROLOG_TEST'),
    \+ getenv('CAPROLOG_TEST', _).
test(sleep_heeds_a_time_limit, throws(time_limit_exceeded)) :-
    call_with_time_limit(0.02, sleep(1000)).

:- end_tests(files).

:- begin_tests(dates).

in_zone(Zone, Goal) :-
    setup_call_cleanup(setenv('TZ', Zone), once(Goal), unsetenv('TZ')).

date_of(253402300799, 'UTC', date(9999, 12, 31, 23, 59, 59.0, 0, 'UTC', -)).
date_of(0, 'UTC', date(1970, 1, 1, 0, 0, 0.0, 0, 'UTC', -)).
date_of(0, -3600, date(1970, 1, 1, 1, 0, 0.0, -3600, -, -)).
date_of(-0.25, 0, date(1969, 12, 31, 23, 59, 59.75, 0, -, -)).

test(both_ways, [forall(date_of(Stamp, Zone, Expected)), Date == Expected]) :-
    stamp_date_time(Stamp, Date, Zone),
    date_time_stamp(Date, Back),
    Back =:= Stamp.
test(fields_carry_over, Stamp == 980737261.5) :-
    date_time_stamp(date(2000, 14, -3, 25, 61, 1.5, 3600, -, -), Stamp).
test(formatting, Text == 'Sun Sep  9 01:46:40 2001|09/09/01|01:46:40 AM|252|250000|250|+01:00 CET|%') :-
    format_time(atom(Text), '%c|%D|%r|%j|%f|%3f|%:z %Z|%%',
                date(2001, 9, 9, 1, 46, 40.25, -3600, 'CET', false)).
test(calendar, Weekday-Day == 5-61) :-
    day_of_the_week(date(2024, 3, 1), Weekday), day_of_the_year(date(2024, 3, 1), Day).

parses('2020-01-02', iso_8601, 1577923200.0).
parses('2020-01-02T03:04:05.5+01:00', iso_8601, 1577930645.5).
parses('20200102T030405Z', iso_8601, 1577934245.0).
parses('2020-W10-3', iso_8601, 1583280000.0).
parses('2020-045', iso_8601, 1581638400.0).
parses('2024-03-05T10:00', iso_8601, 1709632800.0).
parses('2024-W10-2T10:00:00Z', iso_8601, 1709632800.0).
parses('2024W102T1100+01', iso_8601, 1709632800.0).
parses('2024W10', iso_8601, 1709510400.0).
parses('2024-W10', iso_8601, 1709510400.0).
parses('2024-065T10:00Z', iso_8601, 1709632800.0).
parses('2024-03-05T23:59:60Z', iso_8601, 1709683200.0).
parses('20240305T235960Z', iso_8601, 1709683200.0).
parses('2024-03-06T05:29:60+05:30', iso_8601, 1709683200.0).
parses('5 Mar 2024 23:59:60 GMT', rfc_1123, 1709683200.0).
parses('-0001-01-01', iso_8601, -62198755200.0).
parses('9999-12-31T23:59:59', iso_8601, 253402300799.0).
parses('Fri, 31 Dec 9999 23:59:59 GMT', rfc_1123, 253402300799.0).
parses('Tue, 05 Mar 2024 11:00:00 CET', rfc_1123, 1709632800.0).
parses('5 Mar 2024 05:00 -0500 (EST)', rfc_1123, 1709632800.0).
parses('Tue, 05 Mar 2024 10:00:00', rfc_1123, 1709632800.0).
parses('Fri, 08 Dec 2006 15:29:44 GMT', rfc_1123, 1165591784.0).

test(parsing, [forall(parses(Text, Format, Stamp)), Found == Format-Stamp]) :-
    in_zone('JST-9', parse_time(Text, F, S)), Found = F-S.
test(no_such_date, fail) :-
    parse_time('2020-13-45', _).
test(no_such_zone, [forall(member(Zone, ['IST', 'XYZ', 'A', '(CET)', '(noon) EST'])), fail]) :-
    atom_concat('Tue, 05 Mar 2024 10:00:00 ', Zone, Text), parse_time(Text, _).
test(a_named_zone, Stamp-Offset == 1709632800.0 - -3600) :-
    in_zone('JST-9', date_time_stamp(date(2024, 3, 5, 11, 0, 0, Offset, 'CET', _), Stamp)).
test(an_unknown_zone, error(domain_error(timezone, 'XYZ'))) :-
    date_time_stamp(date(2024, 3, 5, 11, 0, 0, _, 'XYZ', _), _).
test(the_local_zone_follows_tz, Text == '09:00 +0900 JST 0') :-
    in_zone('JST-9', format_time(atom(Text), '%R %z %Z %s', 0)).
test(a_wrong_tz, error(domain_error(timezone, 'Mars/Olympus'))) :-
    in_zone('Mars/Olympus', stamp_date_time(0, _, local)).
test(the_hour_that_comes_twice, Stamps == [1730611800.0, 1730615400.0]) :-
    in_zone('EST5EDT,M3.2.0,M11.1.0',
            findall(Stamp, ( member(Summer, [true, false]),
                             date_time_stamp(date(2024, 11, 3, 1, 30, 0, _, _, Summer), Stamp) ),
                    Stamps)).
test(the_last_day, Text == '9999-12-31 Fri 52') :-
    in_zone('EST5EDT,M3.2.0,M11.1.0', format_time(atom(Text), '%F %a %V', date(9999, 12, 31))).

:- end_tests(dates).
