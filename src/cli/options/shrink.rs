//! The flags that `stress` and `test --shrink` share.

use std::path::PathBuf;
use std::time::Duration;

use crate::support::units::parse_duration;
use crate::workflow::explore::ExploreSettings;

#[derive(clap::Args)]
#[command(next_help_heading = "Shrinking")]
pub struct ShrinkOptions {
    /// The solver that gives the answers [default: the problem's solution.*]
    #[arg(long, value_name = "FILE")]
    pub reference: Option<PathBuf>,
    /// A program that reads an input and exits 0 if it is valid [default: the problem's validator.*]
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Stop shrinking after this long
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "30s")]
    shrink_time: Duration,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Add the failing input to the problem's cases, with the reference's answer
    #[arg(long)]
    add_case: bool,
    /// The group that --add-case adds to [default: the shrunk case's own, or the last secret one]
    #[arg(long, value_name = "NAME", requires = "add_case")]
    group: Option<String>,
}

impl ShrinkOptions {
    pub fn settings(&self) -> ExploreSettings<'_> {
        ExploreSettings {
            reference: self.reference.as_deref(),
            validator: self.validator.as_deref(),
            generator: None,
            shrink_time: self.shrink_time,
            save: self.save.as_deref(),
            add_case: self.add_case,
            group: self.group.as_deref(),
        }
    }
}
