//! The words for why `--reuse` ran a program again.

use std::fmt;

use crate::model::RerunCause;
use crate::support::text::{first_few, visible};

impl fmt::Display for RerunCause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Files { names } => write!(f, "{} changed", listed(names)),
            Self::Folders { names } => write!(f, "the names in {} changed", listed(names)),
            Self::Variables { names } => write!(f, "{} changed", named("the variable", names)),
            Self::Commands => f.write_str("its commands, flags or tools changed"),
            Self::Rules => f.write_str("its limits, comparison or checker changed"),
            Self::Version => f.write_str("the version of ojudge changed"),
            Self::Cases { names } => {
                let verb = if names.len() == 1 { "is" } else { "are" };
                write!(f, "{} {verb} new or edited", named("case", names))
            }
            Self::Failures { names } => {
                write!(f, "{} did not pass last time", named("case", names))
            }
            Self::NotKept => f.write_str("no result was kept"),
        }
    }
}

fn named(noun: &str, names: &[String]) -> String {
    let ending = if names.len() == 1 { "" } else { "s" };
    format!("{noun}{ending} {}", listed(names))
}

fn listed(names: &[String]) -> String {
    first_few(names.iter().map(|name| visible(name.as_bytes())))
}
