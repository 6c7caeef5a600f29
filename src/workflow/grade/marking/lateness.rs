//! How late a hand-in is, as far as a platform tells.

use jiff::civil::DateTime;

use crate::workflow::grade::intake::dates::read_time;

const SECONDS_PER_DAY: u64 = 24 * 3600;

/// Ordered from the best for the student to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lateness {
    InTime,
    /// Each day begun counts.
    Days(u32),
    /// Late by an unknown time, which is all that Canvas says.
    Late,
}

impl Lateness {
    pub fn of_days(days: u32) -> Self {
        if days == 0 { Self::InTime } else { Self::Days(days) }
    }

    /// The lateness of an upload with this date in its name. `None` if the date cannot be read.
    pub fn of_upload(date: &str, due: DateTime) -> Option<Self> {
        let seconds_late = read_time(date)?.duration_since(due).as_secs();
        Some(Self::of_seconds(seconds_late.try_into().unwrap_or(0)))
    }

    /// Reads a Moodle status in English, such as `Submitted for grading - 2 days 3 hours late`.
    pub fn of_status(status: &str) -> Self {
        let mut remarks = status.split(" - ").skip(1);
        let Some(duration) = remarks.find_map(|remark| remark.strip_suffix(" late")) else {
            return Self::InTime;
        };
        match seconds_in(duration) {
            None | Some(0) => Self::Late,
            // Moodle's deadlines have no seconds, and work is in time for all of their minute.
            Some(..60) => Self::InTime,
            Some(seconds) => Self::of_seconds(seconds),
        }
    }

    fn of_seconds(seconds: u64) -> Self {
        Self::of_days(seconds.div_ceil(SECONDS_PER_DAY).try_into().unwrap_or(u32::MAX))
    }
}

/// Reads a duration in Moodle's words, such as `2 days 3 hours`.
fn seconds_in(duration: &str) -> Option<u64> {
    let mut seconds = 0;
    let mut words = duration.split_whitespace();
    while let Some(count) = words.next() {
        let count: u16 = count.parse().ok()?;
        let unit = match words.next()?.trim_end_matches('s') {
            "year" => 365 * SECONDS_PER_DAY,
            "day" => SECONDS_PER_DAY,
            "hour" => 3600,
            "min" | "minute" => 60,
            "sec" | "second" => 1,
            _ => return None,
        };
        seconds += u64::from(count) * unit;
    }
    Some(seconds)
}

#[cfg(test)]
mod tests {
    use super::Lateness::{Days, InTime, Late};
    use super::*;

    #[test]
    fn each_day_begun_counts() {
        for (rest, lateness) in [
            ("59 secs late", InTime),
            ("1 min late", Days(1)),
            ("23 hours 59 mins late", Days(1)),
            ("1 day late", Days(1)),
            ("2 days 3 hours late - Graded", Days(3)),
            ("Graded - 1 year 1 day late", Days(366)),
            ("a while late", Late),
            ("2 days early", InTime),
        ] {
            assert_eq!(Lateness::of_status(&format!("Submitted - {rest}")), lateness, "{rest}");
        }
        let due = jiff::civil::datetime(2028, 2, 28, 23, 59, 0, 0);
        for (date, lateness) in [
            ("Feb 28, 2028 1159 PM", Some(InTime)),
            ("Feb 29, 2028 1200 AM", Some(Days(1))),
            ("2028-03-01-00-00-00", Some(Days(2))),
            ("1-3-2028 0900", None),
        ] {
            assert_eq!(Lateness::of_upload(date, due), lateness, "{date}");
        }
    }
}
