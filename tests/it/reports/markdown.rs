//! `--report markdown`, read as GitHub would.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;
use crate::support::assert_has;

/// The text that a reader sees, with `¦` before each cell. Nothing of it may be markup of a user's.
#[track_caller]
pub fn shown(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Text(part) => text += &part,
            Event::Start(Tag::TableCell) => text.push('¦'),
            Event::InlineHtml(tag) if matches!(&*tag, "<code>" | "</code>") => {}
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. }) => {
                panic!("{event:?} in:\n{markdown}")
            }
            _ => {}
        }
    }
    text
}

#[track_caller]
pub fn assert_shows(markdown: &str, parts: &[&str]) {
    let text = shown(markdown);
    for part in parts {
        assert_has(&text, part);
    }
}

#[test]
fn it_gives_the_outcome_and_then_the_evidence() {
    let dir = workspace();
    let run = dir.run("test double squares.sh --report markdown").exits(1);
    let row = "¦double¦squares.sh¦WA¦1 passed, 2 failed¦50 of 100¦";
    assert_shows(&run.stdout, &["❌ 1 of 3 cases passed", row, "WA secret/2", "+ 1 │ 60481729"]);
    let run = dir.run("test double right.sh --case sample --report markdown").exits(0);
    assert_shows(&run.stdout, &["✅ 1 of 1 case passed", "¦1 passed, 2 not run¦no score¦"]);
    let run = dir.run("test double broken.sh --report markdown").exits(1);
    assert_shows(&run.stdout, &["❌", "¦CE¦3 not run¦0 of 100¦", "yntax error"]);
}

#[test]
fn a_judge_error_or_an_interrupt_is_in_the_headline_and_has_no_score() {
    let run = with_failing_checker().run("test double right.sh --report markdown").exits(3);
    assert_shows(&run.stdout, &["ojudge: ⚠️ the judge's side failed", "¦3 not judged¦no score¦"]);
    assert_shows(&interrupted("markdown"), &["ojudge: ⚠️ interrupted", "¦no score¦"]);
}

#[test]
fn names_and_output_stay_text() {
    let dir = workspace();
    dir.write(ODD_NAME, "echo x");
    dir.script("problems/double/checker.sh", r"printf '```\n<img src=x>\n[a](b)' >&2; exit 1");
    let run = dir.run(&format!("test double '{ODD_NAME}' --report markdown")).exits(1);
    assert_shows(&run.stdout, &[&format!("¦{ODD_NAME}¦WA¦"), "```\n<img src=x>\n[a](b)"]);
    let run = with_class().run(&format!("{GRADE} --report markdown")).exits(0);
    assert_shows(&run.stdout, &["2 of 3 students graded", "¦cy¦@cy <script>¦no grade¦no grade"]);
    run.says("<code>@cy");
}

#[test]
fn many_long_failures_fit_a_comment_and_the_rest_are_counted() {
    let dir = TestDir::new();
    for number in 0..120 {
        dir.case(&format!("p/{number}{}", "&".repeat(100)), "", "1\n");
    }
    let run = dir.run("test p --report markdown -- seq 1000 9000").exits(1);
    assert!(run.stdout.len() <= 60_000);
    let text = shown(&run.stdout);
    let listed = text.matches("¦WA¦").count() - 1;
    assert!(text.contains(&format!("And {} more", 120 - 5 - listed)), "{text}");
}

#[test]
fn of_verify_it_shows_the_faults() {
    let run = with_listed_submissions().run("verify --report markdown").exits(1);
    assert_shows(&run.stdout, &["ojudge: ❌", "passed, 1 fault", "fault wrong_answer/right.sh"]);
    assert!(!run.stdout.contains("squares.sh"));
}
