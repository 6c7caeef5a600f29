//! The flags with which `ojudge test` guards a solver.

use std::path::PathBuf;
use std::time::Duration;

use crate::run::plan::shard::Part;
use crate::support::error::Result;
use crate::support::files::glob::PathGlob;
use crate::support::units::parse_duration;
use crate::workflow::test::gate::GateSettings;

#[derive(clap::Args)]
#[command(next_help_heading = "In CI")]
pub struct RegressionOptions {
    /// Compare with this JSON report, and fail only if something got worse
    #[arg(long, value_name = "FILE", group = "old")]
    pub baseline: Option<PathBuf>,
    /// Compare with this Git revision, checkout of the workspace or submission, and fail only if
    /// something got worse. A revision implies --reuse
    #[arg(long, value_name = "OLD", group = "old")]
    against: Option<PathBuf>,
    /// Stop timing a program against the old one after this long [default: 30s, or 20 rounds under
    /// --max-slowdown if they take longer]
    #[arg(long, value_name = "TIME", requires = "against", conflicts_with = "baseline")]
    #[arg(value_parser = parse_duration)]
    budget: Option<Duration>,
    /// Also fail if CPU time grew past this, such as 1.5x or 50%, and stays so when measured again
    #[arg(long, value_name = "FACTOR", requires = "old", value_parser = parse_slowdown)]
    max_slowdown: Option<f64>,
    /// Let an objective's total get worse by this much, such as 0.5% [default: 0]
    #[arg(long, value_name = "PERCENT", requires = "old", value_parser = parse_loss)]
    max_loss: Option<f64>,
    /// Let these solvers, problems or cases be gone, or be checked less than before; repeatable
    #[arg(long, value_name = "GLOB", requires = "old", value_parser = PathGlob::new)]
    allow_unchecked: Vec<PathGlob>,
    /// Run only the cases that did not pass in this JSON report
    #[arg(long, value_name = "FILE")]
    pub rerun_failed: Option<PathBuf>,
    /// Run each case N times; one whose verdict varies fails
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeat: Option<u16>,
    /// Run the K-th of N parts of the solvers, or of one program's cases; `ojudge report` merges them
    #[arg(long, value_name = "K/N")]
    shard: Option<Part>,
}

impl RegressionOptions {
    /// The flags that a command needs to show a failure again.
    pub fn typed_flags(&self) -> Vec<String> {
        match self.repeat {
            Some(times) => vec!["--repeat".to_owned(), times.to_string()],
            None => Vec::new(),
        }
    }

    pub fn gate_settings(&self) -> GateSettings<'_> {
        GateSettings {
            baseline: self.baseline.as_deref(),
            against: self.against.as_deref(),
            budget: self.budget,
            max_slowdown: self.max_slowdown,
            max_loss: self.max_loss,
            allow_unchecked: &self.allow_unchecked,
            repeat: self.repeat,
            shard: self.shard,
        }
    }
}

fn parse_slowdown(text: &str) -> Result<f64, String> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let factor = match text.strip_suffix('%') {
        Some(percent) => number(percent).map(|percent| 1.0 + percent / 100.0),
        None => number(text.trim_end_matches(['x', 'X', '×'])),
    };
    factor
        .filter(|&factor| factor > 1.0 && factor <= 1000.0)
        .ok_or_else(|| "write a factor above 1, as in 1.5x, or the growth, as in 50%".to_owned())
}

/// A bare number could be a share, a percentage or an amount, so only 0 is taken.
pub fn parse_loss(text: &str) -> Result<f64, String> {
    match text.trim_end_matches('%').trim().parse::<f64>() {
        Ok(0.0) => Ok(0.0),
        Ok(percent @ 0.0..=1e6) if text.ends_with('%') => Ok(percent / 100.0),
        _ => Err("write a percentage, as in 0.5%".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_is_a_percentage_or_zero() {
        assert_eq!(["0.5%", "0", "0%"].map(parse_loss), [Ok(0.005), Ok(0.0), Ok(0.0)]);
        for text in ["0.5", "-1%", "nan%", "%", "1.5x", ""] {
            assert!(parse_loss(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_slowdown_is_a_factor_above_one_or_a_growth() {
        for text in ["1.5", "1.5x", "50%"] {
            assert_eq!(parse_slowdown(text), Ok(1.5), "{text}");
        }
        for text in ["1", "0.5", "0%", "-5%", "nan", "inf", "1,5", ""] {
            assert!(parse_slowdown(text).is_err(), "{text}");
        }
    }
}
