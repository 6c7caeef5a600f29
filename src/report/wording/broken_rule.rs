//! Words for a rule on the source that a program breaks.

use std::fmt;

use crate::model::BrokenRule;
use crate::support::text::visible;

/// `main.py:4 breaks a rule (penalty of 100%): Write the sorting yourself.`
impl fmt::Display for BrokenRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = visible(self.message.as_bytes());
        write!(f, "{} breaks a rule (penalty of {}): {message}", place_of_rule(self), self.penalty)
    }
}

/// `main.py:4`, escaped.
pub fn place_of_rule(rule: &BrokenRule) -> String {
    let file = visible(rule.file.as_bytes());
    match rule.line {
        Some(line) => format!("{file}:{line}"),
        None => file,
    }
}
