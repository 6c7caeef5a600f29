//! The comparisons that leave out a part of the output: examples, then properties.

use proptest::prelude::*;
use proptest::sample::select;

use super::edges::is_inside_word;
use super::tests::{LINES, TOKENS, drawn, hint, message, run, shown, worded};
use crate::model::{CompareMode, Comparison};
use crate::support::testing::seeded;

const ENDING: Comparison = Comparison { mode: CompareMode::Ending, ..LINES };
const CONTAINS: Comparison = Comparison { mode: CompareMode::Contains, ..LINES };
const REGEX: Comparison = Comparison { mode: CompareMode::Regex, ..LINES };
const SUBSTRING: Comparison = Comparison { mode: CompareMode::Substring, ..LINES };

fn extract(pattern: &str, how: Comparison) -> Comparison {
    Comparison { extract: Some(pattern.parse().unwrap()), ..how }
}

#[track_caller]
fn check(how: &Comparison, answer: &str, passing: &[&str], failing: &[&str]) {
    for output in passing.iter().chain(failing) {
        assert_eq!(run(how, answer, output).is_none(), passing.contains(output), "{output:?}");
    }
}

#[test]
fn an_ending_does_not_start_inside_a_word_or_a_number() {
    let passing = ["3", "Number: 3\n", "n?3", "a\r\n3 \r\n\n", "1 2 3"];
    check(&ENDING, "3\n", &passing, &["13", "-3", "0.3", "3 4", "3.", "", "x3"]);
    check(&ENDING, "a b\nc\n", &[">a\nb c"], &["ab c", "a >b c", "b c", "a b\nmore? c"]);
}

#[test]
fn contained_lines_come_in_order_and_do_not_overlap() {
    let passing = ["n? sum  3!\nn? (4)", "sum\n3, 4", "sum 33 sum 3 4"];
    let failing = ["4 sum 3", "sum 3", "sum 3.5 4", "checksum 3 4", "sum 3 42", "sum is 3 4"];
    check(&CONTAINS, "sum 3\n\n4\n", &passing, &failing);
    check(&CONTAINS, "1\n1\n", &["1 1"], &["1", "11"]);
}

#[test]
fn a_large_answer_at_the_outputs_end_passes_only_where_a_small_one_would() {
    let small = "1\n 2\n";
    let large = format!("{small}{}\n", "3".repeat(70_000));
    for how in [ENDING, CONTAINS, SUBSTRING, extract("[0-9]+", LINES)] {
        for before in ["", "n? ", "n?\n", "\n", " ", "n?\n ", "n?  ", "0", "-", "0 "] {
            let passes = |answer: &str| run(&how, answer, format!("{before}{answer}")).is_none();
            assert_eq!(passes(&large), passes(small), "{before:?} under {how:?}");
        }
    }
}

#[test]
fn an_indented_answer_keeps_its_layout() {
    for how in [ENDING, CONTAINS] {
        let passing = ["  o\n o o\nooo", "Steps?   o \n o o\r\nooo\n\n", "Steps?\n  o\n o o\nooo"];
        let failing = [
            "o\no o\nooo",
            "Steps? o o o ooo",
            "   o\n o o\nooo",
            "  o\n o  o\nooo",
            "  o\n o o\n ooo",
        ];
        check(&how, "  o\n o o\nooo\n", &passing, &failing);
        let spaced = Comparison { space_sensitive: true, ..how };
        check(&spaced, "o\noo\n", &["n? o\noo"], &["n? o oo"]);
    }
}

#[test]
fn colour_codes_are_ignored_unless_a_pattern_looks_for_them() {
    let output = "\x1b[2J\x1b[0;32mSum: \x1b[1m7\x1b[0m\n";
    for how in [ENDING, CONTAINS, REGEX, SUBSTRING, extract(r"\d+", LINES)] {
        check(&how, "Sum: 7", &[output], &[]);
        check(&how, "0", &[], &[output]);
    }
    check(&ENDING, output, &["Sum: 7"], &[]);
    check(&REGEX, r"\x1b\[1m7", &[output], &["7"]);
}

#[test]
fn case_and_tolerance_hold_beside_a_prompt() {
    for how in [ENDING, CONTAINS] {
        let how = Comparison { ignore_case: true, ..how }.with_tolerance(1e-3);
        let failing = ["13.14 cm 2", "-3.14 cm 2", "3.15 cm 2", "3.14 cm 2.1", "3.14cm 2"];
        check(&how, "3.14 cm 2\n", &["r=3.1401 CM 2.000", "314e-2 cm +2"], &failing);
    }
    check(&CONTAINS.with_tolerance(1e-3), "0.5\n", &["it is 0.5001.", "(.5)"], &["0.5x", "0.51"]);
}

#[test]
fn a_pattern_matches_anywhere_and_is_anchored_by_lines() {
    check(&REGEX, "^sum: \\d+$\r\n", &["n?\nsum: 12\r\nbye", "sum: 1 \n"], &["a sum: 1", "SUM: 1"]);
    check(&Comparison { ignore_case: true, ..REGEX }, "é\\d\n", &["É1"], &["e1"]);
    check(&SUBSTRING, " 3 x\n", &["13 xy"], &["3  x", "3 X"]);
}

#[test]
fn extracted_matches_are_compared_by_the_mode() {
    let median = extract(r"(-?\d+) is the median", LINES);
    let failing = ["-5 is the median", "5", "5 is the median 5 is the median", "5 IS THE MEDIAN"];
    check(&median, "Enter > 5 is the median\n", &["3 numbers: 5 is the median!"], &failing);
    check(&Comparison { ignore_case: true, ..median }, "5 is the median", &[failing[3]], &[]);
    check(&extract(r"[\d.]+", TOKENS.with_tolerance(0.01)), "a=1.0", &["b 1.001"], &["1.1"]);
    check(&extract(r"\d+", ENDING), "7 8", &["Give 2 numbers: 7, 8."], &["8 7"]);
    check(&extract(r"x=(\d)|(\d)!", LINES), "x=1", &["1!"], &["2!"]);
}

#[test]
fn a_mismatch_is_shown_in_the_programs_own_lines() {
    let output = "Hello\nNumber: 13\n";
    let said = r#"line 2: the output should end with "3", but ends with "Number: 13""#;
    assert_eq!(message(&ENDING, "3\n", output), said);
    assert_eq!(shown(&ENDING, "3\n", output), ["1 Hello", "1-[3]", "2+Number: [13]"]);
    let answer = "min 1\nmax 9\n";
    let output = "min 1\nmax 8\nbye\n";
    assert_eq!(
        message(&CONTAINS, answer, output),
        r#"the output does not contain "max 9" after line 1"#
    );
    assert_eq!(shown(&CONTAINS, answer, output), ["1 min 1", "2-[max 9]", "2+[max 8]", "3 bye"]);
    for how in [LINES, TOKENS] {
        let how = extract(r"\d+", how);
        let output = "n?\n1 and 8\n";
        assert_eq!(message(&how, answer, output), r#"line 2: expected "9", got "8""#);
        assert_eq!(shown(&how, answer, output), ["1 n?", "2-max [9]", "2+1 and [8]"]);
        assert!(message(&how, answer, "1").starts_with(r#"the output lacks "9", as in "max 9""#));
        assert!(message(&how, answer, "1 9 4").ends_with(r#"the answer ends: got "4""#));
    }
}

#[test]
fn ending_is_suggested_for_prompts_and_not_for_more_results() {
    let suggests = |answer, output| {
        hint(&LINES, answer, output).is_some_and(|hint| hint.contains("--compare ending"))
    };
    for output in ["n? 3", "Enter a number\n3", "The sum is 3", "a: b: 3\n"] {
        assert!(suggests("3\n", output), "{output}");
    }
    for (answer, output) in [
        ("3", "1 2 3"),
        ("YES", "NO\nYES"),
        ("prime", "7 is not prime"),
        ("3", "n: 13"),
        ("sum is 3", "sum is 1\nsum is 3"),
        ("", "n: "),
    ] {
        assert!(!suggests(answer, output), "{output}");
    }
    assert!(hint(&ENDING, "Yes", "n: YES").unwrap().ends_with("`--ignore-case`"));
    assert!(hint(&CONTAINS, "0.5", "x=0.50").unwrap().ends_with("`--float-tolerance 1e-6`"));
    assert_eq!(hint(&ENDING, "100000", "n: 100001"), None);
}

fn text(pieces: std::ops::Range<usize>) -> impl Strategy<Value = String> {
    let piece =
        select(&[" ", " ", "\n", "\r\n", "a", "A", "1", "1", "-", ".", ":", "é", "\x1b"][..]);
    prop::collection::vec(piece, pieces).prop_map(|pieces| pieces.concat())
}

/// An answer, and an output that often holds it.
fn texts() -> impl Strategy<Value = (String, String)> {
    // The layout of an indented answer counts.
    let unindented = |text: String| {
        text.split('\n').map(|line| line.trim_start_matches(' ')).collect::<Vec<_>>().join("\n")
    };
    let answer = text(1..5)
        .prop_map(unindented)
        .prop_filter("an empty answer", |answer| !answer.trim().is_empty());
    (answer, text(0..6), any::<bool>(), text(0..3)).prop_map(|(answer, before, holds, after)| {
        let output = [before.as_str(), if holds { &answer } else { "" }, &after].concat();
        (answer, output)
    })
}

/// Tries every part of the output, from `from` on, for each of the lines in turn.
fn holds(lines: &[&str], output: &str, from: usize, mode: CompareMode) -> bool {
    let Some((line, rest)) = lines.split_first() else { return true };
    let edges = |from| (from..=output.len()).filter(|&at| !is_inside_word(output.as_bytes(), at));
    edges(from).any(|start| {
        edges(start).filter(|&end| mode != CompareMode::Ending || end == output.len()).any(|end| {
            output[start..end].split_whitespace().eq(line.split_whitespace())
                && holds(rest, output, end, mode)
        })
    })
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_verdict_is_that_of_trying_every_part((answer, output) in texts()) {
        let lines: Vec<_> = answer.lines().filter(|line| !line.trim().is_empty()).collect();
        let ends_with_answer = holds(&[&answer], &output, 0, CompareMode::Ending);
        prop_assert_eq!(run(&ENDING, &answer, &output).is_none(), ends_with_answer);
        let contains_lines = holds(&lines, &output, 0, CompareMode::Contains);
        prop_assert_eq!(run(&CONTAINS, &answer, &output).is_none(), contains_lines);
    }

    #[test]
    fn each_comparison_passes_all_that_a_stricter_one_does((answer, output) in texts()) {
        let kinder = Comparison { ignore_case: true, ..CONTAINS };
        let modes = [TOKENS, ENDING, CONTAINS, kinder.clone(), kinder.with_tolerance(1e-9)];
        prop_assert!(modes.map(|how| run(&how, &answer, &output).is_none()).is_sorted());
    }

    #[test]
    fn any_prompt_may_stand_before_the_answer((answer, prompt) in texts()) {
        for how in [ENDING, CONTAINS, SUBSTRING] {
            prop_assert!(run(&how, &answer, [&prompt, "?", &answer].concat()).is_none());
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_mismatch_is_explained_briefly_and_safely((answer, output) in texts(), long in 1..300usize) {
        let words = extract("[^ ]+", TOKENS);
        let lines = extract("(?s)[^:]+", LINES);
        for how in [ENDING, CONTAINS, SUBSTRING, words, lines] {
            let Some(mismatch) = run(&how, format!("1{answer}"), output.repeat(long)) else { continue };
            let lines = drawn(&mismatch.diff).concat();
            prop_assert!(!lines.is_empty() && lines.len() < 2000 && worded(&mismatch).len() < 500);
            prop_assert!(!(lines + &worded(&mismatch).replace('\n', "")).contains(char::is_control));
        }
    }
}
