//! Sizes and durations as people write and read them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A number of bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ByteSize(pub u64);

impl ByteSize {
    pub const fn kib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 10))
    }

    pub const fn mib(count: u64) -> Self {
        Self(count.saturating_mul(1 << 20))
    }

    pub const fn as_kib(self) -> u64 {
        self.0 / 1024
    }
}

const LARGEST_SIZE: ByteSize = ByteSize::mib(1 << 20);
pub const LONGEST_DURATION: Duration = Duration::from_secs(24 * 3600);

impl FromStr for ByteSize {
    type Err = String;

    /// `MB` is read as `MiB`, as judges mean it.
    fn from_str(text: &str) -> Result<Self, String> {
        let not_a_size =
            || format!("`{text}` is not a size: write a number and a unit, as in 256MiB");
        let (number, unit) = split_unit(text).ok_or_else(not_a_size)?;
        let shift = match unit.as_str() {
            "b" => 0,
            "k" | "kb" | "kib" => 10,
            "m" | "mb" | "mib" => 20,
            "g" | "gb" | "gib" => 30,
            _ => return Err(not_a_size()),
        };
        let size = Self((number * (1u64 << shift) as f64) as u64);
        if size.0 == 0 || size > LARGEST_SIZE {
            return Err(format!("`{text}` is out of range: a size is from 1B to 1024GiB"));
        }
        Ok(size)
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, shift) = [("GiB", 30), ("MiB", 20), ("KiB", 10)]
            .into_iter()
            .find(|(_, shift)| self.0 >> shift > 0)
            .unwrap_or(("B", 0));
        let number = self.0 as f64 / (1u64 << shift) as f64;
        f.pad(&format!("{} {unit}", decimal(number, 1)))
    }
}

pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let not_a_time =
        || format!("`{text}` is not a time: write a number and a unit, as in 1.5s or 500ms");
    let (number, unit) = split_unit(text).ok_or_else(not_a_time)?;
    let seconds = match unit.as_str() {
        "ms" => number / 1000.0,
        "s" | "sec" => number,
        "m" | "min" => number * 60.0,
        "h" => number * 3600.0,
        _ => return Err(not_a_time()),
    };
    Duration::try_from_secs_f64(seconds)
        .ok()
        .filter(|time| (Duration::from_millis(1)..=LONGEST_DURATION).contains(time))
        .ok_or_else(|| format!("`{text}` is out of range: a time is from 1ms to 24h"))
}

/// The number at the start of `text`, and the unit after it in lower case.
fn split_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    Some((number.parse().ok()?, unit.trim().to_ascii_lowercase()))
}

/// `0.4 ms`, `12 ms`, `1.5 s`.
pub fn display_duration(time: Duration) -> String {
    display_ms(millis(time))
}

/// As [`display_duration`], for a report's milliseconds.
pub fn display_ms(ms: f64) -> String {
    if ms >= 999.5 {
        format!("{} s", decimal(ms / 1000.0, 2))
    } else if ms >= 10.0 {
        format!("{} ms", decimal(ms, 0))
    } else {
        format!("{} ms", decimal(ms, 1))
    }
}

/// Milliseconds, to the microsecond.
pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

/// At most `places` decimals, and no trailing zeros.
pub fn decimal(value: f64, places: usize) -> String {
    // Adding zero turns -0 into 0.
    let text = format!("{:.places$}", value + 0.0);
    if places == 0 { text } else { text.trim_end_matches('0').trim_end_matches('.').to_owned() }
}

/// `1 case`, `2 cases`.
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Drops the rounding error that sums of fractions leave.
pub fn tidy(points: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (points * 1e9).round() / 1e9 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_with_any_common_unit() {
        for text in ["256MiB", "256 MB", "256m", "0.25GiB", "262144KiB"] {
            assert_eq!(text.parse(), Ok(ByteSize::mib(256)), "{text}");
        }
    }

    #[test]
    fn a_bare_zero_negative_or_huge_quantity_is_refused() {
        for text in ["256", "0MiB", "-1MiB", "MiB", "1e99GiB", "99999999999GiB", ""] {
            assert!(text.parse::<ByteSize>().is_err(), "{text}");
        }
        for text in ["2", "0s", "-1s", "nans", "99999999999999999999999s", "1,5s", ""] {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }

    #[test]
    fn quantities_are_shown_short() {
        assert_eq!(display_duration(parse_duration("1.5s").unwrap()), "1.5 s");
        assert_eq!(display_duration(parse_duration("120 ms").unwrap()), "120 ms");
        assert_eq!(display_ms(0.43), "0.4 ms");
        assert_eq!(ByteSize::kib(9100).to_string(), "8.9 MiB");
        assert_eq!(ByteSize(100).to_string(), "100 B");
        let shown = [100.0, -0.0, -3.0, 2.5, 2.999, 3e10].map(|value| decimal(value, 2));
        assert_eq!(shown, ["100", "0", "-3", "2.5", "3", "30000000000"]);
    }
}
