//! The words for a submission that does not do what its problem expects of it.

use std::fmt::{self, Display, Formatter};

use crate::judge::verdict::expectation::{Breach, BreachKind, Points};
use crate::model::{CaseResult, Verdict};
use crate::support::text::visible;
use crate::support::units::decimal;

const DECIMALS: usize = 4;

/// Completes a sentence that starts with the submission's name.
impl Display for Breach<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let scope = match &self.rule.cases {
            Some(cases) => format!(" of {}", visible(cases.as_bytes())),
            None => String::new(),
        };
        match self.kind {
            BreachKind::NoCases => write!(f, "something is expected{scope}, which names no case"),
            BreachKind::Verdict { wanted } => {
                let wanted = alternatives(wanted);
                match self.case {
                    Some(case) => write!(f, "{}, but should get {wanted}", verdict_on(case)),
                    None => write!(
                        f,
                        "passes every case{scope}, but should get {wanted}: the cases are too weak"
                    ),
                }
            }
            BreachKind::Message { wanted } => {
                write!(f, "no case{scope} has `{}` in its message", visible(wanted.as_bytes()))
            }
            BreachKind::Score { points, least, most } => {
                write!(f, "{}{scope}, but should earn {}", earns(points), range(least, most))
            }
            BreachKind::NotPartial { points } => {
                write!(f, "{}{scope}, but should earn some but not all", earns(points))
            }
        }
    }
}

/// `WA on sample/1`
pub fn verdict_on(case: &CaseResult) -> String {
    format!("{} on {}", case.verdict, visible(case.name.as_bytes()))
}

/// `WA or TLE`
fn alternatives(verdicts: &[Verdict]) -> String {
    let codes: Vec<_> = verdicts.iter().map(|verdict| verdict.code()).collect();
    codes.join(" or ")
}

fn earns(points: Points) -> String {
    let earned = decimal(points.earned, DECIMALS);
    let full = decimal(points.full, DECIMALS);
    format!("earns {earned} of the {full} points")
}

fn range(least: f64, most: f64) -> String {
    let least = decimal(least, DECIMALS);
    let most = decimal(most, DECIMALS);
    if least == most { least } else { format!("{least} to {most}") }
}
