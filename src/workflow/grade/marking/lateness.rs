//! How late a hand-in is, as far as a platform tells.

use std::time::Duration;

use jiff::civil::DateTime;

const SECONDS_PER_DAY: u64 = 24 * 3600;
const SECONDS_PER_YEAR: u64 = 365 * SECONDS_PER_DAY;

/// When a hand-in came, as far as its platform tells. Of two of one kind, the earlier is less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Arrival {
    /// Nothing says that it is late.
    InTime,
    /// Before the platform's own deadline, and when, if that is known.
    Early(Option<DateTime>),
    At(DateTime),
    /// By at least so many seconds after the platform's own deadline, and when, if that is known.
    Overdue(u64, Option<DateTime>),
    /// After the platform's own deadline, which is all that Canvas says.
    Late,
}

/// Ordered from the best for the student to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lateness {
    InTime,
    /// The platform says too little to tell, under the grace or the student's own `due`.
    Perhaps,
    /// Each day begun counts.
    Days(u32),
    /// Late by an unknown time.
    Late,
}

/// What one student is held to.
#[derive(Clone, Copy, Default)]
pub struct Deadline {
    /// The class's, which the platform is taken to have too.
    pub due: Option<DateTime>,
    pub own_due: Option<DateTime>,
    pub grace: Duration,
}

impl Arrival {
    /// Reads a Moodle status in English, such as `Submitted for grading - 2 days 3 hours late`.
    pub fn of_status(status: &str, time: Option<DateTime>) -> Self {
        let mut remarks = status.split(" - ").skip(1);
        let Some(duration) = remarks.find_map(|remark| remark.strip_suffix(" late")) else {
            return Self::Early(time);
        };
        match seconds_in(duration) {
            None | Some(0) => Self::Late,
            Some(seconds) => Self::Overdue(seconds, time),
        }
    }
}

impl Deadline {
    /// Days count from the end of the grace.
    pub fn lateness(self, arrival: Arrival) -> Lateness {
        let grace = self.grace.as_secs();
        match arrival {
            Arrival::InTime => Lateness::InTime,
            Arrival::At(time) => {
                let overdue = self.own_due.or(self.due).map_or(0, |due| seconds_from(due, time));
                Lateness::of_seconds(overdue.saturating_sub(grace))
            }
            // Without an own `due` the status decides, since it knows of extensions within Moodle.
            Arrival::Early(Some(time)) | Arrival::Overdue(_, Some(time))
                if self.own_due.is_some() =>
            {
                self.lateness(Arrival::At(time))
            }
            Arrival::Early(_) => match self.extension() {
                Some(extension) if extension.saturating_add_unsigned(grace) < 0 => {
                    Lateness::Perhaps
                }
                _ => Lateness::InTime,
            },
            Arrival::Overdue(seconds, _) => self.lateness_by_status(seconds),
            Arrival::Late if grace > 0 || self.own_due.is_some() => Lateness::Perhaps,
            Arrival::Late => Lateness::Late,
        }
    }

    /// `seconds` are those that Moodle's status states.
    fn lateness_by_status(self, seconds: u64) -> Lateness {
        let allowed = self.extension().unwrap_or(0).saturating_add_unsigned(self.grace.as_secs());
        let least = seconds.saturating_add_signed(-allowed);
        let most = (seconds + most_left_out(seconds)).saturating_add_signed(-allowed);
        // Moodle's deadlines have no seconds, and work is in time for all of their minute.
        if most < 60 {
            Lateness::InTime
        } else if least < 60 || self.extension().is_none() {
            Lateness::Perhaps
        } else {
            Lateness::of_seconds(least)
        }
    }

    /// By how many seconds the student's deadline is after the class's, if that is known.
    fn extension(self) -> Option<i64> {
        match self.own_due {
            Some(own_due) => Some(own_due.duration_since(self.due?).as_secs()),
            None => Some(0),
        }
    }
}

impl Lateness {
    pub fn of_days(days: u32) -> Self {
        if days == 0 { Self::InTime } else { Self::Days(days) }
    }

    fn of_seconds(seconds: u64) -> Self {
        Self::of_days(seconds.div_ceil(SECONDS_PER_DAY).try_into().unwrap_or(u32::MAX))
    }
}

/// 0 if `end` is not the later one.
fn seconds_from(start: DateTime, end: DateTime) -> u64 {
    end.duration_since(start).as_secs().try_into().unwrap_or(0)
}

/// The most seconds that a duration in Moodle's words leaves out, since it has only two units.
fn most_left_out(seconds: u64) -> u64 {
    match seconds {
        ..3600 => 0,
        3600..SECONDS_PER_DAY => 59,
        SECONDS_PER_DAY..SECONDS_PER_YEAR => 3599,
        SECONDS_PER_YEAR.. => SECONDS_PER_DAY - 1,
    }
}

/// Reads a duration in Moodle's words, such as `2 days 3 hours`.
fn seconds_in(duration: &str) -> Option<u64> {
    let mut seconds = 0;
    let mut words = duration.split_whitespace();
    while let Some(count) = words.next() {
        let count: u16 = count.parse().ok()?;
        let unit = match words.next()?.trim_end_matches('s') {
            "year" => SECONDS_PER_YEAR,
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
    use jiff::civil::datetime;

    use super::Lateness::{Days, InTime, Late, Perhaps};
    use super::*;
    use crate::workflow::grade::intake::dates::read_time;

    const USUAL: Deadline = Deadline {
        due: Some(datetime(2028, 2, 28, 23, 59, 59, 0)),
        own_due: None,
        grace: Duration::ZERO,
    };

    fn status(rest: &str) -> Arrival {
        Arrival::of_status(&format!("Submitted - {rest}"), None)
    }

    fn upload(date: &str) -> Arrival {
        Arrival::At(read_time(date).unwrap())
    }

    #[test]
    fn each_day_begun_counts() {
        for (arrival, lateness) in [
            (status("59 secs late"), InTime),
            (status("1 min late"), Days(1)),
            (status("23 hours 59 mins late"), Days(1)),
            (status("1 day late"), Days(1)),
            (status("2 days 3 hours late - Graded"), Days(3)),
            (status("Graded - 1 year 1 day late"), Days(366)),
            (status("a while late"), Late),
            (status("2 days early"), InTime),
            (upload("Feb 28, 2028 1159 PM"), InTime),
            (upload("Feb 29, 2028 1200 AM"), Days(1)),
            (upload("2028-03-01-00-00-00"), Days(2)),
        ] {
            assert_eq!(USUAL.lateness(arrival), lateness, "{arrival:?}");
        }
    }

    #[test]
    fn grace_and_an_own_due_move_the_deadline_where_the_time_is_known() {
        let graced = Deadline { grace: Duration::from_secs(15 * 60), ..USUAL };
        let extended = Deadline { own_due: Some(datetime(2028, 3, 1, 23, 59, 59, 0)), ..USUAL };
        for (deadline, arrival, lateness) in [
            (graced, upload("2028-02-29-00-14-59"), InTime),
            (graced, upload("2028-02-29-00-15-00"), Days(1)),
            (graced, upload("2028-03-01-00-10-00"), Days(1)),
            (graced, status("15 mins 59 secs late"), InTime),
            (graced, status("16 mins late"), Days(1)),
            (graced, Arrival::Late, Perhaps),
            (extended, upload("2028-03-01-23-59-59"), InTime),
            (extended, upload("2028-03-02-00-00-00"), Days(1)),
            (extended, status("1 day 23 hours late"), InTime),
            (extended, status("2 days late"), Perhaps),
            (extended, status("2 days 3 hours late"), Days(1)),
            (Deadline { due: None, ..extended }, status("2 days late"), Perhaps),
            (extended, Arrival::Late, Perhaps),
        ] {
            assert_eq!(deadline.lateness(arrival), lateness, "{arrival:?}");
        }
    }
}
