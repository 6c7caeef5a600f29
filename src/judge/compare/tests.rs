//! The verdict, message and diff for outputs that people really produce.

use std::io::Write;

use super::*;
use crate::model::{Diff, DiffSide};

pub const LINES: Comparison = Comparison {
    mode: CompareMode::Lines,
    ignore_case: false,
    folds_only_ascii: false,
    absolute_tolerance: None,
    relative_tolerance: None,
    space_sensitive: false,
    extract: None,
    trim: false,
};
pub const TOKENS: Comparison = Comparison { mode: CompareMode::Tokens, ..LINES };
pub const EXACT: Comparison = Comparison { mode: CompareMode::Exact, ..LINES };
pub const SPACED: Comparison = Comparison { space_sensitive: true, ..TOKENS };
const CLOSE: Comparison =
    Comparison { absolute_tolerance: Some(1e-6), relative_tolerance: Some(1e-6), ..TOKENS };

pub fn run(
    how: &Comparison,
    answer: impl AsRef<[u8]>,
    output: impl AsRef<[u8]>,
) -> Option<Mismatch> {
    let mut output_file = tempfile::tempfile().unwrap();
    output_file.write_all(output.as_ref()).unwrap();
    compare(how, &crate::problem::Data::Bytes(answer.as_ref().to_vec()), &output_file).unwrap()
}

pub fn worded(mismatch: &Mismatch) -> String {
    mismatch.cause(None).to_string()
}

pub fn message(how: &Comparison, answer: &str, output: &str) -> String {
    worded(&run(how, answer, output).unwrap())
}

pub fn hint(how: &Comparison, answer: &str, output: &str) -> Option<String> {
    let mismatch = run(how, answer, output).unwrap();
    let message = worded(&mismatch);
    assert!(!message.contains("--"), "students see this: {message}");
    let flags = mismatch.doubt.map(|doubt| format!(": `{}`", doubt.remedy)).unwrap_or_default();
    Some(message.lines().nth(1)?.to_owned() + &flags)
}

/// The diff's lines, with what is stressed in brackets, and `…` last if it is cut.
pub fn drawn(diff: &Diff) -> Vec<String> {
    let mut lines = Vec::new();
    for line in &diff.lines {
        let sign = match line.side {
            DiffSide::Both => ' ',
            DiffSide::Expected => '-',
            DiffSide::Actual => '+',
        };
        let mut text = format!("{}{sign}", line.number);
        for span in &line.spans {
            text += &if span.changed { format!("[{}]", span.text) } else { span.text.clone() };
        }
        lines.push(text);
    }
    if diff.cut {
        lines.push("…".to_owned());
    }
    lines
}

pub fn shown(how: &Comparison, answer: &str, output: &str) -> Vec<String> {
    drawn(&run(how, answer, output).unwrap().diff)
}

#[test]
fn trailing_space_and_line_ends_count_only_under_exact() {
    for output in ["3 \n", "3", "3\r\n", "3\n\n", "3\t\r\n \r\n"] {
        assert!(run(&LINES, "3\n", output).is_none(), "{output:?}");
        assert!(run(&TOKENS, "3\n", output).is_none(), "{output:?}");
        assert!(hint(&EXACT, "3\n", output).unwrap().contains("`--compare lines`"), "{output:?}");
    }
}

#[test]
fn an_answer_saved_on_windows_is_its_clean_twin_except_under_exact() {
    for answer in [&b"\xef\xbb\xbf3\r\n"[..], b"\xff\xfe3\0\r\0\n\0", b"3\r\n"] {
        for how in [LINES, TOKENS, SPACED] {
            assert!(run(&how, answer, "3\n").is_none());
        }
        assert!(run(&EXACT, answer, "3\n").is_some());
        assert!(run(&EXACT, answer, answer).is_none());
    }
}

#[test]
fn a_message_names_the_place_and_both_texts() {
    assert_eq!(message(&LINES, "a\n1 2\n", "a\n1 3 \n"), r#"line 2: expected "1 2", got "1 3""#);
    assert_eq!(message(&LINES, "a\nb\n", "a\n\nc\n"), r#"line 2: expected "b", got an empty line"#);
    assert_eq!(
        message(&TOKENS, "1 22\n", "1  23\n"),
        r#"line 1, token 2: expected "22", got "23""#
    );
    assert_eq!(
        message(&TOKENS, "1 2\n", "1\n3\n"),
        r#"line 2 (line 1 of the answer): expected "2", got "3""#
    );
    assert!(message(&EXACT, "3\n", "3").starts_with(r#"line 1: expected "3\n", got "3""#));
}

#[test]
fn a_message_says_when_the_output_is_empty_ends_early_or_goes_on() {
    for how in [LINES, TOKENS, EXACT] {
        assert_eq!(message(&how, "1\n", ""), r#"line 1: the output is empty: expected "1""#);
        assert_eq!(
            message(&how, "1\n2\n", "1\n"),
            r#"line 2: the output ends early: expected "2""#
        );
        assert_eq!(
            message(&how, "1\n", "1\n2\n"),
            r#"line 2: the output goes on after the answer ends: got "2""#
        );
    }
    for how in [LINES, TOKENS] {
        for output in ["1", "1 \n\n\n"] {
            let early = r#"line 2: the output ends early: expected "2""#;
            assert_eq!(message(&how, "1\n2\n", output), early);
        }
    }
    assert_eq!(
        message(&LINES, "1 2\n", "1\n"),
        r#"line 1: expected "1 2", got "1"; the output ends early"#
    );
    assert_eq!(message(&LINES, "12\n", "1\n"), r#"line 1: expected "12", got "1""#);
}

#[test]
fn a_flag_is_suggested_only_if_it_accepts_the_whole_output() {
    let layout = "only the layout differs: `--compare tokens`";
    assert_eq!(hint(&LINES, "1\n2\n", "1 2\n").unwrap(), layout);
    assert_eq!(hint(&LINES, "?\n?\n", "? ?\n").unwrap(), layout);
    assert_eq!(hint(&LINES, "1\n2\n3\n", "1 2 4\n"), None);
    assert!(hint(&LINES, "YES\nNO\n", "Yes\nNo\n").unwrap().contains("`--ignore-case`"));
    assert!(hint(&LINES, "YES\nNO\n", "Yes No").unwrap().contains("tokens --ignore-case`"));
    assert_eq!(hint(&LINES, "YES\nNO\n", "Yes\nYes\n"), None);
    assert!(hint(&LINES, "0.5\n", "0.500000\n").unwrap().contains("`--float-tolerance 1e-6`"));
    assert!(hint(&LINES, "0.33333\n", "0.3333\n").unwrap().contains("`--float-tolerance 1e-4`"));
    assert_eq!(hint(&LINES, "0.5\n", "0.6\n"), None);
}

#[test]
fn integers_never_go_through_a_float() {
    for how in [LINES, TOKENS] {
        assert_eq!(hint(&how, "100000000000000000\n", "100000000000000001\n"), None);
    }
}

#[test]
fn nan_and_inf_match_no_number() {
    for text in ["nan", "-nan", "NaN", "inf", "-inf", "Infinity", "1e999"] {
        assert!(run(&CLOSE, "1.5", text).is_some() && run(&CLOSE, text, "1.5").is_some(), "{text}");
        assert!(run(&CLOSE, text, text).is_none(), "{text}");
    }
    assert!(run(&CLOSE, "1e999", "2e999").is_some());
}

#[test]
fn a_prompt_is_named_and_stressed() {
    for how in [LINES, TOKENS] {
        assert!(hint(&how, "5\n", "n: 5\n").unwrap().starts_with(r#""n: " comes before"#));
        assert!(hint(&how, "5\n", "Enter n:\n5\n").unwrap().starts_with(r#""Enter n:" comes"#));
        assert_eq!(hint(&how, "5\n", "n: 56\n"), None);
    }
    assert_eq!(shown(&LINES, "5\n", "n: 5\n"), ["1-5", "1+[n: ]5"]);
}

#[test]
fn a_diff_has_context_and_stresses_the_changed_words() {
    assert_eq!(
        shown(&LINES, "a\nb\nc\n1 2 3\nd\ne\nf\n", "a\nb\nc\n1 5 3\nd\ne\nf\n"),
        ["2 b", "3 c", "4-1 [2] 3", "4+1 [5] 3", "5 d", "6 e", "…"]
    );
    assert_eq!(shown(&LINES, "a\nb\nc\n", "a\nc\n"), ["1 a", "2-[b]", "2 c"]);
    assert_eq!(shown(&LINES, "a\nb\n", "a"), ["1 a", "2-[b]"]);
}

#[test]
fn a_diff_does_not_show_what_the_comparison_ignores() {
    let any_case = Comparison { ignore_case: true, ..LINES };
    assert_eq!(shown(&any_case, "1 a\nb\n", "2 A \r\nB\r\n\r\n"), ["1-[1] a", "1+[2] A", "2 B"]);
    assert_eq!(shown(&CLOSE, "1.0 2 3.0\n", "1 5\n3\n"), ["1-1.0 [2] 3.0", "1+1 [5]", "…"]);
}

#[test]
fn under_tokens_another_layout_brings_no_false_changes() {
    let digits = |first, gap| format!("{first}{gap}{}", format!("0{gap}1{gap}").repeat(99));
    let diff = shown(&TOKENS, &digits(1, "\n"), &digits(0, " "));
    assert_eq!(diff[0], "1-[1]");
    assert!(diff[1].starts_with("1+[0] 0 1") && diff.concat().matches('[').count() == 2);
    assert_eq!(shown(&TOKENS, "a b\n", "\n\na\n"), ["1-a [b]", "3+a"]);
}

#[test]
fn space_that_is_the_difference_is_made_visible() {
    assert_eq!(shown(&EXACT, "3\n", "3 \n"), ["1-3", "1+3[·]"]);
    assert_eq!(shown(&EXACT, "3\n", "3\r\n"), ["1-3", r"1+3[\r]"]);
    assert_eq!(shown(&EXACT, "3\n", "3"), [r"1-3[\n]", "1+3"]);
    assert_eq!(shown(&EXACT, "3\n", "3\n\n"), ["1 3", r"2+[\n]"]);
    assert_eq!(shown(&LINES, "1 2\n", "1  2\n"), ["1-1[·]2", "1+1[··]2"]);
}

#[test]
fn any_bytes_are_shown_escaped() {
    let mismatch = run(&LINES, "ok\n", b"\x1b[2J\0\xff\n").unwrap();
    assert_eq!(worded(&mismatch), r#"line 1: expected "ok", got "\x1b[2J\x00\xff""#);
    assert_eq!(drawn(&mismatch.diff), ["1-[ok]", r"1+[\x1b[2J\x00\xff]"]);
}

#[test]
fn a_huge_line_is_shown_around_its_difference() {
    let line = |middle| format!("first\n{0}{middle} {0}\n", "10 ".repeat(100_000));
    for how in [LINES, TOKENS, EXACT] {
        let mismatch = run(&how, line("77"), line("78")).unwrap();
        assert!(worded(&mismatch).starts_with("line 2, token 100001: "), "{}", worded(&mismatch));
        let around = |word| format!("…{}[{word}]{} …", "10 ".repeat(10), " 10".repeat(19));
        let expected = format!("2-{}", around("77"));
        let actual = format!("2+{}", around("78"));
        assert_eq!(drawn(&mismatch.diff), [&expected, &actual, "…"]);
    }
}

#[test]
fn in_a_huge_token_only_the_differing_part_is_stressed() {
    let token = |middle| format!("{0}{middle}{0}\n", "1".repeat(200_000));
    for how in [LINES, CLOSE] {
        let around = |digit| format!("…{}[{digit}]{}…", "1".repeat(30), "1".repeat(59));
        let expected = format!("1-{}", around(2));
        let actual = format!("1+{}", around(3));
        assert_eq!(shown(&how, &token(2), &token(3)), [&expected, &actual, "…"]);
    }
}

#[test]
fn letter_case_is_ignored_in_any_script() {
    use CompareMode::*;
    for mode in [Lines, Tokens, Exact, Ending, Contains, Substring] {
        let how = Comparison { mode, ignore_case: true, ..LINES };
        for (answer, output) in [("é par", "É PAR"), ("Straße да", "STRASSE ДА"), ("οδος", "ΟΔΟΣ")]
        {
            assert!(run(&how, answer, output).is_none(), "{mode}: {output}");
            assert!(run(&how, output, answer).is_none(), "{mode}: {answer}");
        }
        for (answer, output) in [("é", "È"), ("é", "E"), ("aß", "as"), ("sık", "sik")] {
            assert!(run(&how, answer, output).is_some(), "{mode}: {output}");
        }
        assert!(run(&Comparison { folds_only_ascii: true, ..how }, "é", "É").is_some());
    }
}

#[test]
fn characters_that_look_alike_are_spelled_out() {
    let said = message(&LINES, "café", "cafe\u{301}");
    assert!(said.ends_with("expected é (U+00E9), got e\u{301} (U+0065 U+0301)"), "{said}");
    assert!(message(&TOKENS, "It’s odd", "It's odd").ends_with("(U+2019), got ' (U+0027)"));
    assert!(!message(&LINES, "café", "cafe").contains("U+"));
}
