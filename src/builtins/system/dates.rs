//! Time stamps, which are seconds since 1970, and `date(Y,M,D,H,Mn,S,Offset,Zone,DST)` terms.
//!
//! Offsets in terms are seconds west of Greenwich, so their sign is the opposite of jiff's.

use std::time::SystemTime;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use jiff::fmt::strtime::{BrokenDownTime, Config, PosixCustom};
use jiff::tz::{Offset, TimeZone};

use super::moments::{Moment, offset_named, parse_iso_8601, parse_rfc_1123};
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
            let moment = moment_of_date(m, a[0])?;
            let stamp = m.float(moment.since_epoch().as_secs_f64());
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
        "Stamp is the time that Text gives in Format, `iso_8601` or `rfc_1123`. \
         A text without a zone is in UTC.",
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
    pub(crate) fn expect_seconds(&mut self, term: Cell) -> Result<f64> {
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

fn moment_of_stamp(m: &mut Machine, stamp: Cell, zone: &TimeZone) -> Result<Moment> {
    let since = duration(m.expect_seconds(stamp)?);
    in_range(m, since.and_then(|since| Moment::new(since, zone)))
}

fn local_zone(m: &mut Machine) -> Result<TimeZone> {
    m.world.os.environment.time_zone().map_err(|name| {
        let name = m.atom(&name);
        let error = m.domain_error("timezone", name);
        m.explained(error, "TZ must be a name such as 'Europe/Paris', or a rule such as 'JST-9'")
    })
}

fn fixed_zone(m: &mut Machine, seconds_west: Cell) -> Result<TimeZone> {
    let east = m.expect_int(seconds_west)?.saturating_neg();
    let offset = i32::try_from(east).ok().and_then(|east| Offset::from_seconds(east).ok());
    offset.map(TimeZone::fixed).ok_or_else(|| m.domain_error("timezone", seconds_west))
}

/// The last three fields of a date.
fn zone_fields(m: &mut Machine, moment: &Moment) -> [Cell; 3] {
    let summer = if moment.is_summer { known::TRUE } else { known::FALSE };
    [Cell::small((-moment.offset.seconds()).into()), m.atom(&moment.zone_name), summer.cell()]
}

fn stamp_date_time(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let unknown = known::MINUS.cell();
    let (zone, fields) = match a[2].as_atom().map(|atom| m.name(atom)) {
        Some("UTC") => (TimeZone::UTC, Some([Cell::small(0), a[2], unknown])),
        None if !a[2].is_var() => (fixed_zone(m, a[2])?, Some([a[2], unknown, unknown])),
        None | Some("local") => {
            unify_atom(m, a[2], "local");
            (local_zone(m)?, None)
        }
        Some(_) => return Err(m.domain_error("timezone", a[2])),
    };
    let moment = moment_of_stamp(m, a[0], &zone)?;
    let [offset, name, summer] = fields.unwrap_or_else(|| zone_fields(m, &moment));
    let time = moment.clock;
    let second = m.float(f64::from(time.second()) + f64::from(time.subsec_nanosecond()) / 1e9);
    let [month, day, hour, minute] =
        [time.month(), time.day(), time.hour(), time.minute()].map(|it| Cell::small(it.into()));
    let year = Cell::small(time.year().into());
    let date = m.compound("date", &[year, month, day, hour, minute, second, offset, name, summer]);
    Ok(m.unify(a[1], date))
}

/// Fills in the offset, zone and summer time if the offset is unbound.
fn moment_of_date(m: &mut Machine, term: Cell) -> Result<Moment> {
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
    if !offset.is_var() {
        let zone = fixed_zone(m, offset)?;
        return in_range(m, Moment::showing(time, &zone).next());
    }
    let text = m.atom_or_string(name).filter(|&it| it != "-" && it != "local");
    let moment = match text.map(str::to_owned) {
        Some(text) => moment_in_named_zone(m, time, &text, name)?,
        None => {
            // Of an hour that comes twice, the field for summer time picks one.
            let is_winter = summer == known::FALSE.cell();
            let zone = local_zone(m)?;
            let moments = Moment::showing(time, &zone);
            in_range(m, moments.min_by_key(|it| is_winter && it.is_summer))?
        }
    };
    for (field, value) in [offset, name, summer].into_iter().zip(zone_fields(m, &moment)) {
        // A field that is given stays as it is.
        m.unify(field, value);
    }
    Ok(moment)
}

/// The local zone has the first claim to a name, since `CST` is not the same in China.
fn moment_in_named_zone(m: &mut Machine, time: DateTime, name: &str, term: Cell) -> Result<Moment> {
    let local = m.world.os.environment.time_zone().unwrap_or(TimeZone::UTC);
    if let Some(moment) = Moment::showing(time, &local).find(|it| it.zone_name == name) {
        return Ok(moment);
    }
    let Some(offset) = offset_named(name) else {
        let error = m.domain_error("timezone", term);
        return Err(m.explained(error, "give its offset, in seconds west of Greenwich"));
    };
    let moment = in_range(m, Moment::showing(time, &TimeZone::fixed(offset)).next())?;
    let is_summer = ["DT", "EST"].iter().any(|end| name.ends_with(end)) && name != "EST";
    Ok(Moment { zone_name: name.into(), is_summer, ..moment })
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
    let moment = match a[2].is_number() {
        true => local_zone(m).and_then(|zone| moment_of_stamp(m, a[2], &zone))?,
        false => moment_of_date(m, a[2])?,
    };
    let zone_name = m.args(a[2]).get(7).and_then(|&name| m.atom_or_string(name));
    let zone_name = zone_name.filter(|&name| name != "-").unwrap_or(&moment.zone_name).to_owned();
    let year_in_century = moment.clock.year().rem_euclid(100);
    let mut time = BrokenDownTime::from(moment.clock);
    time.set_offset(Some(moment.offset));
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
            "%s" => Some(moment.since_epoch().as_nanos().div_euclid(1_000_000_000).to_string()),
            "%Z" => Some(zone_name.clone()),
            "%^Z" => Some(zone_name.to_uppercase()),
            "%#Z" => Some(zone_name.to_lowercase()),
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
    let (format, since) = match parse_iso_8601(&text) {
        Some(since) => ("iso_8601", Some(since)),
        None => ("rfc_1123", parse_rfc_1123(&text)),
    };
    let Some(since) = since else { return Ok(false) };
    let stamp = m.float(since.as_secs_f64());
    Ok(unify_atom(m, a[1], format) && m.unify(a[2], stamp))
}
