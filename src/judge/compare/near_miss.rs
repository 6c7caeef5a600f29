//! Finds what stands between a right result and its points, such as a full stop. Each cause is
//! taken out of the texts, and counts only if the output then passes the case's own comparison.

use std::ops::Range;

use memchr::memmem;

use super::edges::is_inside_word;
use super::hint::{self, PROMPT_MARKS};
use super::lookalikes::skeleton;
use super::{in_memory, search};
use crate::judge::diff::{is_space, trim_end, trim_start};
use crate::model::{Comparison, NearMiss};
use crate::support::text::{decode, without_colours};

const FULL_STOPS: [&str; 3] = [".", "!", "。"];

#[derive(Clone, PartialEq)]
pub struct Texts {
    pub answer: Vec<u8>,
    pub output: Vec<u8>,
}

/// The one cause, or else the two, without which the output is accepted.
pub fn find(how: &Comparison, input: &[u8], texts: &Texts) -> Option<Vec<NearMiss>> {
    let passes = |texts: &Texts| in_memory::accepts(how, &texts.answer, &texts.output);
    let mut applicable = Vec::new();
    for (index, &cause) in NearMiss::ALL.iter().enumerate() {
        let Some(changed) = without(cause, how, input, texts) else { continue };
        if passes(&changed) {
            return Some(vec![cause]);
        }
        applicable.push((index, changed));
    }
    for (index, changed) in applicable {
        for &second in &NearMiss::ALL[index + 1..] {
            if without(second, how, input, &changed).is_some_and(|texts| passes(&texts)) {
                return Some(vec![NearMiss::ALL[index], second]);
            }
        }
    }
    None
}

/// `None` if the texts do not have this cause.
fn without(cause: NearMiss, how: &Comparison, input: &[u8], texts: &Texts) -> Option<Texts> {
    let mut changed = texts.clone();
    let Texts { answer, output } = &mut changed;
    match cause {
        NearMiss::AnswersEncoding => *answer = decode(answer).into_bytes(),
        NearMiss::AnswersLineEnds => {
            answer.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        NearMiss::Colours if *without_colours(answer) == **answer => {
            *output = without_colours(output).into_owned();
        }
        // The answer has colours, so they are asked for.
        NearMiss::Colours => {}
        NearMiss::Lookalikes if answer.is_ascii() && output.is_ascii() => {}
        NearMiss::Lookalikes => {
            *answer = skeleton(str::from_utf8(answer).ok()?).into_bytes();
            *output = skeleton(str::from_utf8(output).ok()?).into_bytes();
        }
        NearMiss::InputInAnswer => *answer = without_typed_lines(answer, input)?,
        NearMiss::InputInOutput => *output = without_typed_lines(output, input)?,
        NearMiss::FullStop => {
            let rest = FULL_STOPS
                .iter()
                .find_map(|stop| trim_end(output).strip_suffix(stop.as_bytes()))?;
            *output = [rest, b"\n"].concat();
        }
        NearMiss::TextAfter => {
            output.truncate(start_of_farewell(answer, output)?);
            output.push(b'\n');
        }
        NearMiss::Prompt if how.is_in_memory() => {}
        NearMiss::Prompt => {
            hint::only_prompts(how, answer, output).filter(|kinder| !kinder.ignore_case)?;
            output.clone_from(answer);
        }
    }
    (changed != *texts).then_some(changed)
}

/// `text` without the input's lines, if each stands after a prompt, and results follow the last.
fn without_typed_lines(text: &[u8], input: &[u8]) -> Option<Vec<u8>> {
    let mut kept = Vec::new();
    let mut from = 0;
    let typed_lines = input.split(|&byte| byte == b'\n').map(trim_end);
    for typed in typed_lines.filter(|line| !line.is_empty()) {
        let place = place_of_typed(text, from, typed)?;
        kept.extend_from_slice(&text[from..place.start]);
        from = place.end;
    }
    let results = &text[from..];
    (!trim_end(results).is_empty()).then(|| [&kept, results].concat())
}

/// Where `typed` and its line end stand, from the offset `from` on. A prompt that ends in a mark
/// such as `:` is preferred to one that ends in a word.
fn place_of_typed(text: &[u8], from: usize, typed: &[u8]) -> Option<Range<usize>> {
    let line = [typed, b"\n"].concat();
    let starts = || memmem::find_iter(&text[from..], &line).map(|offset| from + offset);
    let follows_mark = |&start: &usize| {
        let mut before = trim_end(&text[from..start]);
        // One prompt may ask for several lines.
        if before.is_empty() && from > 0 {
            before = b":";
        }
        before.last().is_some_and(|last| PROMPT_MARKS.contains(last))
    };
    let follows_word = |&start: &usize| matches!(text[from..start], [.., letter, b' '] if letter.is_ascii_alphabetic());
    let start = starts().find(follows_mark).or_else(|| starts().find(follows_word))?;
    Some(start..start + line.len())
}

/// Where the output has the answer's last token, if all after that is words and no further result.
fn start_of_farewell(answer: &[u8], output: &[u8]) -> Option<usize> {
    let last = &answer[search::tokens_backwards(answer).next()?];
    let is_whole = |&start: &usize| {
        !is_inside_word(output, start) && !is_inside_word(output, start + last.len())
    };
    let end = memmem::rfind_iter(output, last).find(is_whole)? + last.len();
    let after = trim_end(&output[end..]);
    if after.iter().any(u8::is_ascii_digit) || words(after).next().is_none() {
        return None;
    }
    let own_line = trim_end(after.split(|&byte| byte == b'\n').next()?);
    let later_lines = trim_start(&after[own_line.len()..]);
    // As after the `2` of "Enter 2 numbers:".
    if own_line.last().is_some_and(|mark| PROMPT_MARKS.contains(mark)) {
        return None;
    }
    // `odd` after `even`, and "It is odd" after "It is even", are further results.
    let is_sentence = later_lines.iter().any(|&byte| is_space(byte) || b".!".contains(&byte));
    let repeats_answer = words(after).any(|word| words(answer).any(|known| known == word));
    let is_farewell = if last.iter().any(u8::is_ascii_digit) {
        !own_line.is_empty() || is_sentence
    } else {
        words(own_line).next().is_none() && is_sentence
    };
    (is_farewell && !repeats_answer).then_some(end)
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    text.split(move |byte| !is_letter(byte)).filter(|word| !word.is_empty())
}
