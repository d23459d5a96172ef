//! Moments in time, and the texts that name them.
//!
//! jiff's `Timestamp` stops a day short of the year 10000, so a moment is kept as a time since
//! 1970, or as what a clock shows and its offset.

use jiff::civil::{Date, DateTime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// Hours east of Greenwich: the names of RFC 822, and those of Europe that mean one thing only.
#[rustfmt::skip]
const ZONE_NAMES: &[(&str, i8)] = &[
    ("UTC", 0), ("UT", 0), ("GMT", 0), ("Z", 0),
    ("EST", -5), ("EDT", -4), ("CST", -6), ("CDT", -5), ("MST", -7), ("MDT", -6), ("PST", -8), ("PDT", -7),
    ("WET", 0), ("WEST", 1), ("CET", 1), ("CEST", 2), ("EET", 2), ("EEST", 3),
];

pub(super) fn offset_named(name: &str) -> Option<Offset> {
    let (_, hours) = ZONE_NAMES.iter().find(|it| it.0.eq_ignore_ascii_case(name))?;
    Offset::from_hours(*hours).ok()
}

pub(super) struct Moment {
    pub(super) clock: DateTime,
    pub(super) offset: Offset,
    pub(super) zone_name: String,
    pub(super) is_summer: bool,
}

impl Moment {
    pub(super) fn new(since_epoch: SignedDuration, zone: &TimeZone) -> Option<Moment> {
        let nearest = if since_epoch.is_negative() { Timestamp::MIN } else { Timestamp::MAX };
        let info = zone.to_offset_info(Timestamp::from_duration(since_epoch).unwrap_or(nearest));
        let shown = since_epoch.checked_add(info.offset().duration_since(Offset::UTC))?;
        Some(Moment {
            clock: EPOCH.checked_add(shown).ok()?,
            offset: info.offset(),
            zone_name: info.abbreviation().into(),
            is_summer: info.dst().is_dst(),
        })
    }

    /// When the zone's clocks show this: twice, the earlier first, if they are put back over it.
    pub(super) fn showing(clock: DateTime, zone: &TimeZone) -> impl Iterator<Item = Moment> {
        let (first, second) = match zone.to_ambiguous_timestamp(clock).offset() {
            AmbiguousOffset::Unambiguous { offset } => (offset, None),
            AmbiguousOffset::Gap { before, .. } => (before, None),
            AmbiguousOffset::Fold { before, after } => (before, Some(after)),
        };
        let offsets = [first].into_iter().chain(second);
        offsets.filter_map(move |offset| Moment::new(since_epoch(clock, offset), zone))
    }

    pub(super) fn since_epoch(&self) -> SignedDuration {
        since_epoch(self.clock, self.offset)
    }
}

fn since_epoch(clock: DateTime, offset: Offset) -> SignedDuration {
    clock.duration_since(EPOCH) - offset.duration_since(Offset::UTC)
}

/// The time since 1970. A text without an offset or a zone is in UTC.
pub(super) fn parse_iso_8601(text: &str) -> Option<SignedDuration> {
    let (date, rest) = text.split_at(text.find(['T', 't', ' ', '[']).unwrap_or(text.len()));
    // jiff reads a time only after a calendar date.
    let text = format!("{}{rest}", iso_date(date)?);
    let pieces = Pieces::parse(&text).ok()?;
    let clock = pieces.date().to_datetime(pieces.time().unwrap_or_default());
    let since = match pieces.to_numeric_offset() {
        Some(offset) => since_epoch(clock, offset),
        None => {
            let zone = pieces.to_time_zone().ok()?.unwrap_or(TimeZone::UTC);
            Moment::showing(clock, &zone).next()?.since_epoch()
        }
    };
    Some(since + leap_second(rest.get(1..).unwrap_or_default()))
}

/// jiff reads second 60 as 59.
fn leap_second(time: &str) -> SignedDuration {
    let digits = time.bytes().filter(|&it| it != b':').take_while(u8::is_ascii_digit);
    SignedDuration::from_secs(digits.skip(4).eq(*b"60").into())
}

fn iso_date(text: &str) -> Option<Date> {
    let shape = text.strip_prefix('-').unwrap_or(text).replace(|it: char| it.is_ascii_digit(), "9");
    let (form, first_day) = match shape.as_str() {
        "9999-99-99" => ("%Y-%m-%d", ""),
        "9999-99" => ("%Y-%m-%d", "-01"),
        "9999-999" => ("%Y-%j", ""),
        "9999999" => ("%Y%j", ""),
        "9999-W99-9" => ("%G-W%V-%u", ""),
        "9999-W99" => ("%G-W%V-%u", "-1"),
        "9999W999" => ("%GW%V%u", ""),
        "9999W99" => ("%GW%V%u", "1"),
        _ => return text.parse().ok(),
    };
    Date::strptime(form, format!("{text}{first_day}")).ok()
}

/// The time since 1970. A text without a zone is in UTC, and an unknown zone is refused.
pub(super) fn parse_rfc_1123(text: &str) -> Option<SignedDuration> {
    /// After this the calendar repeats, weekdays and all.
    const FOUR_CENTURIES: SignedDuration = SignedDuration::from_hours(146_097 * 24);
    let mut words: Vec<&str> = text.split('(').next()?.split_whitespace().take(8).collect();
    let mut later = leap_second(words.iter().find(|it| it.contains(':'))?);
    // jiff takes every name that it does not know for UTC, so it is given none.
    match *words.last()? {
        offset if offset.starts_with(['+', '-']) => {}
        // A comment in the place of the zone may name it, or come before it.
        time if time.contains(':') && !text.contains('(') => words.push("+0000"),
        name => {
            later -= offset_named(name)?.duration_since(Offset::UTC);
            *words.last_mut()? = "+0000";
        }
    }
    if let Some(year) = words.iter_mut().find(|it| **it == "9999") {
        (*year, later) = ("9599", later + FOUR_CENTURIES);
    }
    let moment = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(words.join(" ")).ok()?;
    Some(moment.as_duration() + later)
}
