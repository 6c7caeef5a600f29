//! The part of a wrong output that a comparison looks at, which tells one mistake from another.

use super::{absence, search};
use crate::judge::diff::trim_end;
use crate::model::{CompareMode, Comparison};

/// What ends a prompt.
const PROMPT_MARKS: &[u8] = b":?>=";

/// Equal for two outputs that differ only in their prompts, or in what else `how` ignores.
pub fn essence(how: &Comparison, answer: &[u8], output: &[u8]) -> Vec<u8> {
    let (answer, output) = (&how.extracted(answer)[..], &how.extracted(output)[..]);
    let in_place_of = |wanted: &[u8], from: usize| {
        let nearest = absence::nearest_line(wanted, output, from, true);
        without_prompt(wanted, nearest.map_or(&[][..], |line| &output[line.part]))
    };
    let compared = match how.mode {
        CompareMode::Lines | CompareMode::Tokens | CompareMode::Exact => output.to_vec(),
        CompareMode::Ending => without_prompt(answer, output),
        CompareMode::Contains => match search::contains(how, answer, output) {
            Ok(()) => Vec::new(),
            Err(missing) => {
                let wanted = &answer[missing.line];
                [wanted, b"\n", &in_place_of(wanted, missing.after)].concat()
            }
        },
        CompareMode::Regex | CompareMode::Substring => in_place_of(answer, 0),
    };
    if how.mode.compares_tokens() {
        return search::squeezed(how, &compared);
    }
    let mut all = Vec::with_capacity(compared.len() + 1);
    for line in trim_end(&compared).split(|&byte| byte == b'\n') {
        search::add_squeezed(how, line, &mut all);
        all.push(b'\n');
    }
    all.pop();
    all
}

/// As many of the last tokens as `wanted` has, less any prompt that they start with.
fn without_prompt(wanted: &[u8], text: &[u8]) -> Vec<u8> {
    let count = search::tokens_backwards(wanted).count();
    let first = search::tokens_backwards(text).take(count).last();
    let end = &text[first.map_or(0, |token| token.start)..];
    let ends_prompt = |byte: &u8| PROMPT_MARKS.contains(byte) && !wanted.contains(byte);
    end[end.iter().rposition(ends_prompt).map_or(0, |at| at + 1)..].to_vec()
}
