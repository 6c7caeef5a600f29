//! The words for what stands between a right result and its points.

use crate::model::NearMiss;

/// Students read these words too, so they name no flag.
pub(super) fn cause(causes: &[NearMiss]) -> String {
    let parts: Vec<_> = causes.iter().map(|&cause| part(cause)).collect();
    format!("the output is right but for {}", parts.join(", and "))
}

fn part(cause: NearMiss) -> &'static str {
    match cause {
        NearMiss::AnswersEncoding => "the answer's encoding, which is not UTF-8",
        NearMiss::AnswersLineEnds => "the answer's lines that end in CR alone",
        NearMiss::Colours => "its colour codes",
        NearMiss::Lookalikes => "characters that only look like the answer's",
        NearMiss::InputInAnswer => {
            "the typed input, which the answer shows as a terminal echoes it"
        }
        NearMiss::InputInOutput => "the input, which it echoes",
        NearMiss::FullStop => "the full stop or other mark at its end",
        NearMiss::TextAfter => "the text after its last result",
        NearMiss::Prompt => "the text before the answer",
    }
}

pub(super) fn remedy(cause: NearMiss) -> &'static str {
    match cause {
        NearMiss::AnswersEncoding | NearMiss::AnswersLineEnds => {
            "save the answer files as UTF-8, with LF or CRLF line ends"
        }
        NearMiss::Colours | NearMiss::Prompt => "if that is fair, use `--compare ending`",
        NearMiss::Lookalikes => "write the answers in plain characters, or set the points yourself",
        NearMiss::InputInAnswer => {
            "take the typed lines out of the answers, or have `ojudge gen` write them"
        }
        NearMiss::InputInOutput | NearMiss::FullStop | NearMiss::TextAfter => {
            "if that is fair, use `--compare contains`, with a line of the answer for each result"
        }
    }
}
