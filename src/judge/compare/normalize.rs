//! Reduces a wrong output to the part that a comparison looks at, which tells one mistake from
//! another.

use super::hint::PROMPT_MARKS;
use super::{absence, search};
use crate::judge::diff::trim_end;
use crate::model::{CompareMode, Comparison};

/// Equal for two outputs that differ only in their prompts, or in what else `how` ignores.
pub fn normalize_output(how: &Comparison, answer: &[u8], output: &[u8]) -> Vec<u8> {
    let compared = compared_part(how, &how.extracted(answer), &how.extracted(output));
    if how.mode.compares_tokens() {
        return search::squeezed(how, &compared);
    }
    let mut normalized = Vec::with_capacity(compared.len() + 1);
    for line in trim_end(&compared).split(|&byte| byte == b'\n') {
        search::add_squeezed(how, line, &mut normalized);
        normalized.push(b'\n');
    }
    normalized.pop();
    normalized
}

fn compared_part(how: &Comparison, answer: &[u8], output: &[u8]) -> Vec<u8> {
    match how.mode {
        CompareMode::Lines | CompareMode::Tokens | CompareMode::Exact | CompareMode::Value => {
            output.to_vec()
        }
        CompareMode::Ending => without_prompt(answer, output),
        CompareMode::Contains => match search::contains(how, answer, output) {
            Ok(()) => Vec::new(),
            Err(missing) => {
                let wanted = &answer[missing.line];
                [wanted, b"\n", &printed_in_place_of(wanted, output, missing.after)].concat()
            }
        },
        CompareMode::Regex | CompareMode::Substring => printed_in_place_of(answer, output, 0),
    }
}

/// What the output most likely has in place of `wanted`, from the offset `from` on.
fn printed_in_place_of(wanted: &[u8], output: &[u8], from: usize) -> Vec<u8> {
    match absence::nearest_line(wanted, output, from) {
        Some(line) => without_prompt(wanted, &output[line.part]),
        None => Vec::new(),
    }
}

/// As many of the last tokens of `text` as `wanted` has, less any prompt that they start with.
fn without_prompt(wanted: &[u8], text: &[u8]) -> Vec<u8> {
    let count = search::tokens_backwards(wanted).count();
    let first = search::tokens_backwards(text).take(count).last();
    let end = &text[first.map_or(0, |token| token.start)..];
    let ends_prompt = |byte: &u8| PROMPT_MARKS.contains(byte) && !wanted.contains(byte);
    let after_prompt = end.iter().rposition(ends_prompt).map_or(0, |at| at + 1);
    end[after_prompt..].to_vec()
}
