//! Time stamps, which are seconds since 1970, and `date(Y,M,D,H,Mn,S,Offset,Zone,DST)` terms.
//!
//! Offsets in terms are seconds west of Greenwich, so their sign is the opposite of jiff's.

use std::time::SystemTime;

use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use crate::arith::to_float;
use crate::builtins::args::unify_atom;
use crate::builtins::io::Sink;
use crate::machine::{Builtin, Machine};
use crate::os::clock;
use crate::term::{Cell, Result, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "get_time",
        &["-Stamp"],
        "Stamp is the time now, in seconds since 1970.",
        |m, a| {
            let now = m.float(clock::now().as_duration().as_secs_f64());
            Ok(m.unify(a[0], now))
        },
    ),
    Builtin::det(
        "stamp_date_time",
        &["+Stamp", "-DateTime", "?Zone"],
        "DateTime is the date/9 term for Stamp in Zone: `local`, 'UTC' or seconds west of it.",
        stamp_date_time,
    ),
    Builtin::det(
        "date_time_stamp",
        &["+DateTime", "-Stamp"],
        "Stamp is the time of a date/9 or date/3 term. Fields out of range carry over.",
        |m, a| {
            let (moment, _) = moment_of_date(m, a[0])?;
            let stamp = m.float(moment.as_duration().as_secs_f64());
            Ok(m.unify(a[1], stamp))
        },
    ),
    Builtin::det(
        "format_time",
        &["+Output", "+Template", "+Time"],
        "Writes a stamp or a date as strftime would, to what format/3 takes. \
         `%f` is microseconds, and `%3f` milliseconds.",
        format_time,
    ),
    Builtin::det(
        "format_time",
        &["+Output", "+Template", "+Time", "+Locale"],
        "The same as format_time/3; Locale is `posix`.",
        |m, a| match m.expect_atom(a[3])? {
            locale if m.name(locale) == "posix" => format_time(m, a),
            _ => Err(m.domain_error("locale", a[3])),
        },
    ),
    Builtin::det(
        "parse_time",
        &["+Text", "?Format", "-Stamp"],
        "Stamp is the time that Text gives in Format, `iso_8601` or `rfc_1123`.",
        parse_time,
    ),
];

pub(super) fn seconds_since_epoch(time: SystemTime) -> f64 {
    match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(since) => since.as_secs_f64(),
        Err(earlier) => -earlier.duration().as_secs_f64(),
    }
}

impl Machine {
    pub(super) fn expect_seconds(&mut self, term: Cell) -> Result<f64> {
        let number = self.number(term).ok_or_else(|| self.expected("float", term))?;
        to_float(self, &number)
    }
}

/// Years run from -9999 to 9999.
fn in_range<T>(m: &mut Machine, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| m.representation_error("time"))
}

/// A float holds a stamp of today to about a quarter of a microsecond.
fn duration(seconds: f64) -> Option<SignedDuration> {
    let whole = SignedDuration::try_from_secs_f64(seconds.floor()).ok()?;
    whole.checked_add(SignedDuration::from_micros(
        ((seconds - seconds.floor()) * 1e6).round() as i64
    ))
}

fn moment_of_stamp(m: &mut Machine, stamp: Cell) -> Result<Timestamp> {
    let since = duration(m.expect_seconds(stamp)?);
    in_range(m, since.and_then(|since| Timestamp::from_duration(since).ok()))
}

fn fixed_zone(m: &mut Machine, seconds_west: Cell) -> Result<TimeZone> {
    let east = m.expect_int(seconds_west)?.saturating_neg();
    let offset = i32::try_from(east).ok().and_then(|east| Offset::from_seconds(east).ok());
    offset.map(TimeZone::fixed).ok_or_else(|| m.domain_error("timezone", seconds_west))
}

/// The last three fields of a date.
fn zone_fields(m: &mut Machine, zone: &TimeZone, moment: Timestamp) -> [Cell; 3] {
    let info = zone.to_offset_info(moment);
    let summer = if info.dst().is_dst() { known::TRUE } else { known::FALSE };
    [Cell::small((-info.offset().seconds()).into()), m.atom(info.abbreviation()), summer.cell()]
}

fn stamp_date_time(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let moment = moment_of_stamp(m, a[0])?;
    let unknown = known::MINUS.cell();
    let (zone, [offset, name, summer]) = match a[2].as_atom().map(|atom| m.name(atom)) {
        Some("UTC") => (TimeZone::UTC, [Cell::small(0), a[2], unknown]),
        None if !a[2].is_var() => (fixed_zone(m, a[2])?, [a[2], unknown, unknown]),
        None | Some("local") => {
            unify_atom(m, a[2], "local");
            let zone = clock::local_zone();
            let fields = zone_fields(m, &zone, moment);
            (zone, fields)
        }
        Some(_) => return Err(m.domain_error("timezone", a[2])),
    };
    let time = zone.to_datetime(moment);
    let second = m.float(f64::from(time.second()) + f64::from(time.subsec_nanosecond()) / 1e9);
    let [month, day, hour, minute] =
        [time.month(), time.day(), time.hour(), time.minute()].map(|it| Cell::small(it.into()));
    let year = Cell::small(time.year().into());
    let date = m.compound("date", &[year, month, day, hour, minute, second, offset, name, summer]);
    Ok(m.unify(a[1], date))
}

/// Fills in the offset, zone and summer time if the offset is unbound.
fn moment_of_date(m: &mut Machine, term: Cell) -> Result<(Timestamp, TimeZone)> {
    let date = m.atoms.intern("date");
    let fields: [Cell; 9] = match m.unpack(term, date) {
        Some([year, month, day]) => {
            let mut fields = std::array::from_fn(|_| m.new_var());
            fields[..3].copy_from_slice(&[year, month, day]);
            fields
        }
        None => m.unpack(term, date).ok_or_else(|| m.expected("time", term))?,
    };
    let [year, month, day, hour, minute, second, offset, name, summer] = fields;
    let year = m.expect_int(year)?;
    let mut or =
        |field, default| m.var_or(field, |s, it| s.expect_int(it)).map(|it| it.unwrap_or(default));
    let whole = [year, or(month, 1)?, or(day, 1)?, or(hour, 0)?, or(minute, 0)?];
    let second = if second.is_var() { 0.0 } else { m.expect_seconds(second)? };
    let time = in_range(m, civil_time(whole, second))?;
    let zone = match m.atom_or_string(name) {
        _ if !offset.is_var() => fixed_zone(m, offset)?,
        Some("UTC") => TimeZone::UTC,
        _ => clock::local_zone(),
    };
    let moment = in_range(m, zone.to_timestamp(time).ok())?;
    if offset.is_var() {
        for (field, value) in [offset, name, summer].into_iter().zip(zone_fields(m, &zone, moment))
        {
            // A field that is given stays as it is.
            m.unify(field, value);
        }
    }
    Ok((moment, zone))
}

fn civil_time(whole: [i64; 5], second: f64) -> Option<DateTime> {
    let [year, month, day, hour, minute] = whole.map(i128::from);
    let months = year * 12 + month - 1;
    let (year, month) = (months.div_euclid(12).try_into().ok()?, months.rem_euclid(12) as i8 + 1);
    let seconds = (((day - 1) * 24 + hour) * 60 + minute) * 60;
    let later =
        SignedDuration::from_secs(seconds.try_into().ok()?).checked_add(duration(second)?)?;
    DateTime::from(Date::new(year, month, 1).ok()?).checked_add(later).ok()
}

fn format_time(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (sink, template) = (Sink::new(m, a[0])?, m.text(a[1])?);
    let (moment, zone) = match a[2].is_number() {
        true => (moment_of_stamp(m, a[2])?, clock::local_zone()),
        false => moment_of_date(m, a[2])?,
    };
    let zone_name = m.args(a[2]).get(7).and_then(|&name| m.atom_or_string(name));
    let zone_name = zone_name.filter(|&name| name != "-").map(str::to_owned);
    let year_in_century = zone.to_datetime(moment).year().rem_euclid(100);
    let time = BrokenDownTime::from(&moment.to_zoned_datetime(zone));
    let config = Config::new().custom(PosixCustom::new());
    let (mut text, mut rest) = (String::new(), &*template);
    while let Some(percent) = rest.find('%') {
        text.push_str(&rest[..percent]);
        let is_flag = |it: char| it.is_ascii_digit() || "-_^#:.".contains(it);
        let mut after = rest[percent + 1..].trim_start_matches(is_flag).chars();
        after.next();
        let directive = &rest[percent..rest.len() - after.as_str().len()];
        let expand = |directive| time.to_string_with_config(&config, directive).ok();
        let piece = match directive {
            "%f" => expand("%6f"),
            "%+" => expand("%c"),
            "%r" => expand("%I:%M:%S %p"),
            "%y" => Some(format!("{year_in_century:02}")),
            "%Z" if zone_name.is_some() => zone_name.clone(),
            _ => expand(directive),
        };
        text += &piece.ok_or_else(|| {
            let directive = m.atom(directive);
            m.existence_error("format", directive)
        })?;
        m.ensure_room(text.len())?;
        rest = after.as_str();
    }
    sink.deliver(m, &(text + rest))
}

fn parse_time(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = m.text(a[0])?;
    let internet = || jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(&*text).ok();
    let (format, moment) = match parse_iso_8601(&text) {
        Some(moment) => ("iso_8601", Some(moment)),
        None => ("rfc_1123", internet()),
    };
    let Some(moment) = moment else { return Ok(false) };
    let stamp = m.float(moment.as_duration().as_secs_f64());
    Ok(unify_atom(m, a[1], format) && m.unify(a[2], stamp))
}

/// A date alone is midnight in UTC; a time without an offset is local.
fn parse_iso_8601(text: &str) -> Option<Timestamp> {
    let Ok(pieces) = Pieces::parse(text) else {
        let mut dates = ["%G-W%V-%u", "%Y-%j"].iter().map(|form| Date::strptime(form, text));
        let has_three_digit_day = text.rsplit('-').next().is_some_and(|day| day.len() != 2);
        let date = dates.find_map(|date| date.ok()).filter(|_| has_three_digit_day);
        let date = date.or_else(|| format!("{text}-01").parse().ok())?;
        return TimeZone::UTC.to_timestamp(date.into()).ok();
    };
    let zone = match (pieces.to_numeric_offset(), pieces.time()) {
        (Some(offset), _) => TimeZone::fixed(offset),
        (None, Some(_)) => clock::local_zone(),
        (None, None) => TimeZone::UTC,
    };
    zone.to_timestamp(pieces.date().to_datetime(pieces.time().unwrap_or_default())).ok()
}
