% The fields of dates.
%
% stamp_date_time/3, date_time_stamp/2, format_time/3 and parse_time/3 are built in.

:- module(date,
          [date/1, date_time_value/3, day_of_the_week/2, day_of_the_year/2, parse_time/2]).

%!  date(-Today) is det.
%
%   Today is date(Year, Month, Day) in the local time zone.

date(Today) :-
    get_time(Now),
    stamp_date_time(Now, DateTime, local),
    date_time_value(date, DateTime, Today).

%!  date_time_value(?Key, +DateTime, ?Value) is nondet.
%
%   Value is a part of a date/9 term. Key is `year`, `month`, `day`, `hour`, `minute`,
%   `second`, `utc_offset`, `time_zone`, `daylight_saving`, `date` or `time`.

date_time_value(year, date(Year, _, _, _, _, _, _, _, _), Year).
date_time_value(month, date(_, Month, _, _, _, _, _, _, _), Month).
date_time_value(day, date(_, _, Day, _, _, _, _, _, _), Day).
date_time_value(hour, date(_, _, _, Hour, _, _, _, _, _), Hour).
date_time_value(minute, date(_, _, _, _, Minute, _, _, _, _), Minute).
date_time_value(second, date(_, _, _, _, _, Second, _, _, _), Second).
date_time_value(utc_offset, date(_, _, _, _, _, _, Offset, _, _), Offset).
date_time_value(time_zone, date(_, _, _, _, _, _, _, Zone, _), Zone) :- Zone \== (-).
date_time_value(daylight_saving, date(_, _, _, _, _, _, _, _, Summer), Summer) :- Summer \== (-).
date_time_value(date, date(Year, Month, Day, _, _, _, _, _, _), date(Year, Month, Day)).
date_time_value(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

%!  day_of_the_week(+Date, -Day) is det.
%
%   Day is the weekday of date(Year, Month, Day), from 1 for Monday to 7 for Sunday.
%
%       ?- day_of_the_week(date(2024, 2, 29), Day).
%       Day = 4.

day_of_the_week(Date, Day) :-
    counted('%u', Date, Day).

%!  day_of_the_year(+Date, -Day) is det.
%
%   Day counts date(Year, Month, Day) from 1 for the first of January.

day_of_the_year(Date, Day) :-
    counted('%j', Date, Day).

counted(Directive, date(Year, Month, Day), Count) :-
    format_time(codes(Digits), Directive, date(Year, Month, Day, 0, 0, 0, 0, -, -)),
    number_codes(Count, Digits).

%!  parse_time(+Text, -Stamp) is semidet.
%
%   Stamp is the time that Text gives, in any format that parse_time/3 knows.

parse_time(Text, Stamp) :-
    parse_time(Text, _, Stamp).
