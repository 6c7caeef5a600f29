//! `due`: the deadline, in the time zone of the platform's dates, which do not state theirs.

use jiff::civil::{DateTime, Time};
use jiff::fmt::temporal::Pieces;
use serde::Deserialize;
use toml::Value;

/// What a date without a time stands for.
const END_OF_DAY: Time = Time::constant(23, 59, 59, 0);
/// An earlier year is a slip of the finger, which would make everyone late.
const FIRST_YEAR: i16 = 2000;

#[derive(Debug, PartialEq)]
enum Refusal {
    NotADate,
    HasZone,
}

/// The last second that is in time.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct Due(pub DateTime);

impl TryFrom<Value> for Due {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        parse(&value).map(Self).map_err(|refusal| {
            let cause = match refusal {
                Refusal::NotADate => {
                    "`due` is not a valid date in the form YEAR-MONTH-DAY HOUR:MINUTE"
                }
                Refusal::HasZone => "`due` is a time without a zone, as in \"2026-03-01 23:59\"",
            };
            format!(
                "{cause}: write due = \"2026-03-01 23:59\", or due = \"2026-03-01\" for the end of \
                 that day"
            )
        })
    }
}

/// Takes a date with or without a time, as text or as TOML's own date.
fn parse(due: &Value) -> Result<DateTime, Refusal> {
    let text = match due {
        Value::String(text) => text.trim().to_owned(),
        Value::Datetime(time) => time.to_string(),
        _ => return Err(Refusal::NotADate),
    };
    let pieces = Pieces::parse(&text).map_err(|_| Refusal::NotADate)?;
    if pieces.offset().is_some() || pieces.time_zone_annotation().is_some() {
        return Err(Refusal::HasZone);
    }
    if pieces.date().year() < FIRST_YEAR || has_bare_hour(&text) {
        return Err(Refusal::NotADate);
    }
    let has_seconds = text.matches(':').count() == 2;
    let time = match pieces.time() {
        None => END_OF_DAY,
        Some(time) if has_seconds => time,
        // Work that is due at 23:59 is in time for as long as the clock shows that.
        Some(time) => Time::constant(time.hour(), time.minute(), 59, 0),
    };
    Ok(pieces.date().to_datetime(time))
}

/// ISO 8601 allows an hour without minutes, but `2026-03-01 23` may well be a time that was cut off.
fn has_bare_hour(text: &str) -> bool {
    text.split_once([' ', 'T', 't']).is_some_and(|(_, time)| time.len() == "23".len())
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn parse_toml(value: &str) -> Result<DateTime, Refusal> {
        parse(&value.parse().unwrap())
    }

    #[test]
    fn a_deadline_is_a_date_and_a_time_or_the_end_of_a_day() {
        let day = date(2026, 3, 1);
        for value in ["'2026-03-01T21:05:00'", "2026-03-01 21:05:00"] {
            assert_eq!(parse_toml(value), Ok(day.at(21, 5, 0, 0)), "{value}");
        }
        for value in ["'2026-03-01 21:05'", "2026-03-01 21:05"] {
            assert_eq!(parse_toml(value), Ok(day.at(21, 5, 59, 0)), "{value}");
        }
        for value in ["'2026-03-01'", "2026-03-01"] {
            assert_eq!(parse_toml(value), Ok(day.at(23, 59, 59, 0)), "{value}");
        }
    }

    #[test]
    fn spaces_around_a_deadline_are_ignored() {
        let day = date(2026, 3, 1);
        assert_eq!(parse_toml("' 2026-03-01 21:05 '"), Ok(day.at(21, 5, 59, 0)));
        assert_eq!(parse_toml("'2026-03-01 '"), Ok(day.at(23, 59, 59, 0)));
    }

    #[test]
    fn an_hour_without_minutes_is_refused() {
        for value in ["'2026-03-01 23'", "'2026-03-01T23'", "' 2026-03-01 09 '", "'2026-03-01 9'"] {
            assert_eq!(parse_toml(value), Err(Refusal::NotADate), "{value}");
        }
    }

    #[test]
    fn no_other_form_is_guessed_at() {
        for value in [
            "'Mar 1, 2026 9:05 PM'",
            "'2026-03-01 9:05 pm'",
            "'2026/03/01'",
            "'01-03-2026'",
            "'0026-03-01'",
            "'2026-02-29'",
            "'2026-03-01 24:00'",
            "23:59:00",
            "20260301",
        ] {
            assert_eq!(parse_toml(value), Err(Refusal::NotADate), "{value}");
        }
        for value in ["2026-03-01T23:59:00Z", "'2026-03-01 23:59+01'", "'2026-03-01 23:59[UTC]'"] {
            assert_eq!(parse_toml(value), Err(Refusal::HasZone), "{value}");
        }
    }
}
