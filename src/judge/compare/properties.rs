//! The streaming comparisons against plain ones in memory, with buffers so small that every
//! border between chunks is hit.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::tests::{EXACT, LINES, SPACED, TOKENS, drawn, worded};
use super::*;
use crate::judge::diff::{is_space, trim_end};
use crate::support::testing::{Trickle, seeded};

const PIECES: &[&[u8]] = &[
    b" ",
    b" ",
    b"\n",
    b"\n",
    b"\r\n",
    b"\t",
    b"a",
    b"A",
    b"1",
    b"2 ",
    b"0.5 ",
    b".0",
    b":",
    b"\xff",
    b"\xc3\xa9",
    b"\x1b",
];
/// No difference between numbers made of the pieces is near it, so plain floats are a fair oracle.
const TOLERANCE: f64 = 0.654_321;

fn oracle(how: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    let parts = |bytes: &[u8]| -> Vec<Vec<u8>> {
        let bytes = if how.ignore_case { bytes.to_ascii_lowercase() } else { bytes.to_vec() };
        let words = bytes.chunk_by(|&a, &b| is_space(a) == is_space(b));
        match how.mode {
            CompareMode::Exact => vec![bytes],
            CompareMode::Lines => {
                trim_end(&bytes).split(|&b| b == b'\n').map(|line| trim_end(line).into()).collect()
            }
            _ => words.filter(|w| how.space_sensitive || !is_space(w[0])).map(Vec::from).collect(),
        }
    };
    let number = |word: &[u8]| str::from_utf8(word).ok()?.parse::<f64>().ok();
    let close = |a: &[u8], b: &[u8]| {
        how.has_tolerance()
            && number(a).zip(number(b)).is_some_and(|(a, b)| (a - b).abs() <= TOLERANCE)
    };
    let expected = parts(answer);
    let actual = parts(output);
    expected.len() == actual.len()
        && expected.iter().zip(&actual).all(|(a, b)| a == b || close(a, b))
}

fn comparisons() -> impl Strategy<Value = Comparison> {
    let modes = select(vec![LINES, LINES, TOKENS, TOKENS, EXACT, SPACED]);
    (modes, any::<bool>(), any::<bool>()).prop_map(|(how, ignore_case, tolerant)| Comparison {
        ignore_case,
        absolute_tolerance: (tolerant && how.mode == CompareMode::Tokens).then_some(TOLERANCE),
        ..how
    })
}

#[derive(Debug)]
struct Texts {
    answer: Vec<u8>,
    output: Vec<u8>,
}

/// How many bytes each stream gives at one read.
#[derive(Clone, Copy, Debug)]
struct Steps {
    answer: usize,
    output: usize,
}

const AT_ONCE: Steps = Steps { answer: usize::MAX, output: usize::MAX };

/// An answer, and an output a few edits away from it; both may start with the same long stretch.
fn texts() -> impl Strategy<Value = Texts> {
    let edit = (any::<Index>(), 0..2usize, prop::option::of(select(PIECES)));
    let pieces = prop::collection::vec(select(PIECES), 0..30);
    let start = (select(vec![&b"x\n"[..], b"x ", b"  "]), prop_oneof![Just(0), 0..700usize]);
    (start, pieces, prop::collection::vec(edit, 0..4)).prop_map(
        |((start, repeats), answer, edits)| {
            let mut output = answer.clone();
            for (place, removed, added) in edits {
                let at = place.index(output.len() + 1);
                output.splice(at..output.len().min(at + removed), added);
            }
            let text = |pieces: Vec<&[u8]>| [start.repeat(repeats), pieces.concat()].concat();
            Texts { answer: text(answer), output: text(output) }
        },
    )
}

fn streamed(
    how: &Comparison,
    Texts { answer, output }: &Texts,
    steps: Steps,
    reach: usize,
) -> Option<Mismatch> {
    let open_answer: Open = &|| Ok(Box::new(Trickle { bytes: answer, step: steps.answer }));
    let open_output: Open = &|| Ok(Box::new(Trickle { bytes: output, step: steps.output }));
    let cursor = |open| Cursor::with_reach(open, reach).unwrap();
    compare_streams(how, &mut cursor(open_answer), &mut cursor(open_output)).unwrap()
}

fn steps() -> impl Strategy<Value = Steps> {
    let step = || prop_oneof![1..9usize, Just(usize::MAX)];
    (step(), step()).prop_map(|(answer, output)| Steps { answer, output })
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_verdict_is_that_of_a_plain_comparison(
        how in comparisons(), texts in texts(), steps in steps(), reach in 16..40usize,
    ) {
        let accepted = streamed(&how, &texts, steps, reach).is_none();
        prop_assert_eq!(accepted, oracle(&how, &texts.answer, &texts.output));
    }

    #[test]
    fn the_explanation_does_not_depend_on_chunk_borders(
        how in comparisons(), texts in texts(), steps in steps(),
    ) {
        let explained = |steps| streamed(&how, &texts, steps, 16);
        prop_assert_eq!(explained(steps), explained(AT_ONCE));
    }

    #[test]
    fn a_mismatch_is_explained_briefly_safely_and_truly(how in comparisons(), texts in texts()) {
        let steps = Steps { answer: 999, output: 999 };
        let Some(mismatch) = streamed(&how, &texts, steps, 4096) else { return Ok(()) };
        let lines = drawn(&mismatch.diff).concat();
        prop_assert!(lines.contains('['), "nothing is stressed: {mismatch:?}");
        prop_assert!(lines.len() < 2000 && worded(&mismatch).len() < 400);
        prop_assert!(!lines.contains(char::is_control));
        prop_assert!(!worded(&mismatch).replacen('\n', "", 1).contains(char::is_control));

        let tokens = Comparison { mode: CompareMode::Tokens, space_sensitive: false, ..how.clone() };
        let accepts = |kinder| oracle(&kinder, &texts.answer, &texts.output);
        let remedy = mismatch.doubt.map(|doubt| doubt.remedy).unwrap_or_default();
        prop_assert_eq!(["--compare lines", "--compare tokens"].contains(&&*remedy), accepts(tokens));
        if remedy == "--ignore-case" {
            let any_case = Comparison { ignore_case: true, ..how };
            prop_assert!(accepts(any_case));
        }
    }

    #[test]
    fn the_place_is_counted_rightly_past_the_buffer(
        lines in 0..400usize, tokens in 1..400usize, steps in steps(),
    ) {
        let text = |last| format!("{}{}{last}\n", "a b\n".repeat(lines), "cd ".repeat(tokens));
        let texts = Texts { answer: text("x1").into(), output: text("x2").into() };
        let message = worded(&streamed(&TOKENS, &texts, steps, 16).unwrap());
        let place = format!("line {}, token {}:", lines + 1, tokens + 1);
        prop_assert!(message.starts_with(&place), "{message}");
    }
}
