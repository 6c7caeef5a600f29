//! The values that flags choose among, with their lines in `--help`.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::model::{CompareMode, Layout};
use crate::problem::Protocol;
use crate::problem::workspace::settings::Unanswered;

impl ValueEnum for CompareMode {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Lines,
            Self::Tokens,
            Self::Exact,
            Self::Ending,
            Self::Contains,
            Self::Regex,
            Self::Substring,
            Self::Value,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = match self {
            Self::Lines => {
                "Line by line; line-end style, spaces at the end of a line and blank lines at the \
                 end are ignored"
            }
            Self::Tokens => "Word by word; all layout is ignored",
            Self::Exact => "Byte by byte",
            Self::Ending => {
                "The output ends with the answer's words; prompts before them are ignored"
            }
            Self::Contains => {
                "Each line of the answer occurs in the output, in order, as whole words"
            }
            Self::Regex => {
                "The answer is a regular expression that matches somewhere in the output"
            }
            Self::Substring => {
                "The answer occurs anywhere in the output, even inside a word or a number"
            }
            Self::Value => "Both are Python literals, and are equal as values",
        };
        Some(PossibleValue::new(self.name()).help(help))
    }
}

impl ValueEnum for Protocol {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = match self {
            Self::Testlib => {
                "checker INPUT OUTPUT ANSWER; exit 0 accepts, 1 or 2 rejects, 7 gives points"
            }
            Self::Kattis => {
                "validator INPUT ANSWER FEEDBACK_DIR/ < OUTPUT; exit 42 accepts, 43 rejects"
            }
            Self::Hustoj => "spj INPUT ANSWER OUTPUT; exit 0 accepts, any other rejects",
            Self::Lemon => "checker INPUT OUTPUT ANSWER FULL_SCORE SCORE_FILE MESSAGE_FILE",
            Self::Cms => {
                "checker INPUT ANSWER OUTPUT; prints a share from 0 to 1, and the message on \
                 standard error"
            }
            Self::Hydro => {
                "as testlib, but the start of standard error decides: ok, wrong answer, points N"
            }
        };
        Some(PossibleValue::new(self.name()).help(help))
    }
}

impl ValueEnum for Unanswered {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Error, Self::Skip, Self::Run]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Error => ("error", "Nothing is judged"),
            Self::Skip => ("skip", "It is left out, and counted"),
            Self::Run => ("run", "Its output is shown, and only a crash or a limit fails it"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl ValueEnum for Layout {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Canvas,
            Self::Moodle,
            Self::Blackboard,
            Self::Brightspace,
            Self::Folders,
            Self::Files,
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}
