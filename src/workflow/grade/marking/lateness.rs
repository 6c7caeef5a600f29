//! How late a hand-in is, as far as a platform tells.

use jiff::civil::DateTime;

use crate::workflow::grade::intake::dates::read_time;

/// From the best for the student to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lateness {
    #[default]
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

    /// Of an upload with this date in its name. `None` if that cannot be read.
    pub fn of_upload(date: &str, due: DateTime) -> Option<Self> {
        let seconds_late = read_time(date)?.duration_since(due).as_secs();
        Some(Self::of_seconds(seconds_late.try_into().unwrap_or(0)))
    }

    /// Of a Moodle status in English, such as `Submitted for grading - 2 days 3 hours late`.
    pub fn of_status(status: &str) -> Self {
        let Some(time) = status.split(" - ").skip(1).find_map(|it| it.strip_suffix(" late")) else {
            return Self::InTime;
        };
        let seconds = |pair: &[&str]| {
            let unit = match pair.get(1)?.trim_end_matches('s') {
                "year" => 365 * DAY,
                "day" => DAY,
                "hour" => 3600,
                "min" | "minute" => 60,
                "sec" | "second" => 1,
                _ => return None,
            };
            Some(u64::from(pair[0].parse::<u16>().ok()?) * unit)
        };
        let words: Vec<_> = time.split_whitespace().collect();
        let seconds: Option<u64> = words.chunks(2).map(seconds).sum();
        seconds.filter(|&seconds| seconds > 0).map_or(Self::Late, Self::of_seconds)
    }

    fn of_seconds(seconds: u64) -> Self {
        Self::of_days(seconds.div_ceil(DAY).try_into().unwrap_or(u32::MAX))
    }
}

const DAY: u64 = 24 * 3600;

#[cfg(test)]
mod tests {
    use super::Lateness::{Days, InTime, Late};
    use super::*;

    #[test]
    fn each_day_begun_counts() {
        for (rest, lateness) in [
            ("3 secs late", Days(1)),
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
