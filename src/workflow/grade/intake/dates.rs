//! The time of an upload, as a platform writes it into a name in its user's language.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime, Time};

/// The numbers that are taken for a year.
const YEARS: RangeInclusive<i16> = 2000..=2999;

/// How each month starts in English, Dutch, French, German, Portuguese and Spanish.
const MONTHS: [&str; 12] = [
    "jan ene",
    "feb fév fev",
    "mar maa mrt mär",
    "apr avr abr",
    "may mei mai",
    "jun juin",
    "jul juil",
    "aug aoû ago",
    "sep set",
    "oct okt out",
    "nov",
    "dec déc dez dic",
];

/// `None` unless there is just one reading, as there is not for `1-3-2026`.
pub fn read_time(text: &str) -> Option<DateTime> {
    let text = text.to_lowercase();
    let numbers: Vec<i16> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .map(|digits| digits.parse().ok())
        .collect::<Option<_>>()?;
    let (date, clock) = match (&named_months(&text)[..], &numbers[..]) {
        // 1 March 2026, or March 1, 2026
        (&[month], &[day, year, ref clock @ ..]) if YEARS.contains(&year) => {
            (date_of(year, month, day)?, clock)
        }
        // 2026 March 1
        (&[month], &[year, day, ref clock @ ..]) if YEARS.contains(&year) => {
            (date_of(year, month, day)?, clock)
        }
        // 2026-03-01
        (&[], &[year, month, day, ref clock @ ..]) if YEARS.contains(&year) => {
            (date_of(year, month, day)?, clock)
        }
        _ => return None,
    };
    Some(date.to_datetime(time_of_day(clock, &text)?))
}

fn date_of(year: i16, month: i16, day: i16) -> Option<Date> {
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

/// The number of each month that a word of the text names.
fn named_months(text: &str) -> Vec<i16> {
    let words: Vec<_> = text.split(|c: char| !c.is_alphabetic()).collect();
    let mut months = Vec::new();
    for (month, starts) in (1..).zip(MONTHS) {
        if starts.split(' ').any(|start| words.iter().any(|word| word.starts_with(start))) {
            months.push(month);
        }
    }
    months
}

/// `numbers` are those that follow the date in `text`.
fn time_of_day(numbers: &[i16], text: &str) -> Option<Time> {
    let (mut hour, minute, second) = match *numbers {
        // A file's name cannot hold a colon, so 9:05 may have become 905.
        [joined] => (joined / 100, joined % 100, 0),
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    // Latin letters follow the time. The words of Chinese, Japanese and Korean come before it.
    let text = text.replace(['.', ' '], "");
    if text.ends_with("am") || ["上午", "午前", "오전"].iter().any(|word| text.contains(word))
    {
        hour %= 12;
    } else if text.ends_with("pm")
        || ["下午", "午後", "오후"].iter().any(|word| text.contains(word))
    {
        hour = hour % 12 + 12;
    }
    Time::new(hour.try_into().ok()?, minute.try_into().ok()?, second.try_into().ok()?, 0).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_however_it_is_spelled() {
        let parts = |text| {
            let time = read_time(text).unwrap();
            (time.year(), time.month(), time.day(), time.hour(), time.minute(), time.second())
        };
        for text in [
            "Mar 1, 2026 905 PM",
            "March 1, 2026 9_05 p.m.",
            "01 March, 2026 21:05",
            "1 mrt. 2026 2105",
            "1 mars 2026 21 h 05",
            "1 de marzo de 2026 21.05",
            "2026-03-01-21-05-00",
            "2026年3月1日 下午905",
        ] {
            assert_eq!(parts(text), (2026, 3, 1, 21, 5, 0), "{text}");
        }
        assert_eq!(parts("Dec 31, 2025 1201 AM"), (2025, 12, 31, 0, 1, 0));
    }

    #[test]
    fn a_date_with_two_readings_or_none_is_not_read() {
        for text in ["1-3-2026 0900", "1 syyskuuta 2026 0900", "Mar 1, 2026", "Mar 1, 26 900"] {
            assert_eq!(read_time(text), None, "{text}");
        }
    }

    #[test]
    fn a_day_or_a_time_that_does_not_exist_is_not_read() {
        assert!(read_time("2028-02-29 23:59:59").is_some());
        for day in ["2026-02-29", "2026-04-31", "2026-00-01", "2026-01-00"] {
            assert_eq!(read_time(&format!("{day} 12:00")), None, "{day}");
        }
        for time in ["24:00", "12:60", "12:00:60", "268:00"] {
            assert_eq!(read_time(&format!("2026-03-01 {time}")), None, "{time}");
        }
    }
}
