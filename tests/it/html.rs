//! `--report html` for runs without a class.

use crate::support::{TestDir, assert_has, assert_lacks};

/// What a reader sees of some markup, with one space wherever a tag or any layout was.
pub fn words(markup: &str) -> String {
    let body = markup.split_once("<body>").map_or(markup, |(_, body)| body);
    let texts = body.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_reads(page: &str, part: &str) {
    assert_has(&words(page), part);
}

#[test]
fn a_diff_stresses_the_changed_words_and_shows_what_is_invisible() {
    let dir = TestDir::new();
    dir.case("p/1", "go\n", "one two three\nend\n");
    dir.script("a.sh", r"printf 'one\302\240<b> three\nend \n'");
    let page = dir.run("test p a.sh --compare exact --report html").exits(1).stdout;
    assert!(page.starts_with("<!DOCTYPE html>"));
    for marked in [r"<mark>one\u{a0}&lt;b&gt;</mark> three", "end<mark>·</mark>"] {
        assert_has(&page, marked);
    }
    assert_reads(&page, "0 / 100 WA wrong answer · 0 of 1 case passed");
    assert_reads(&page, "Input go Run it again ojudge test p a.sh");
}

#[test]
fn the_page_may_run_and_load_nothing() {
    let dir = TestDir::with_sum();
    dir.script("a.sh", "echo 3");
    let page = dir.run("test sum a.sh --report html").exits(0).stdout;
    assert!(page.contains("content=\"default-src 'none'; style-src 'sha256-"));
    assert_lacks(&page, &["<script", "unsafe-", "src=", "href=", "url("]);
}

#[test]
fn a_part_of_the_cases_is_shown_without_a_score() {
    let dir = TestDir::with_sum();
    dir.case("sum/2", "2 2\n", "4\n").script("a.sh", "echo 3");
    let page = dir.run("test sum a.sh --case 1 --report html").exits(0).stdout;
    assert_reads(&page, "sum – / 100 AC");
}

#[test]
fn a_baselines_changes_come_before_the_programs() {
    let dir = TestDir::with_sum();
    dir.script("a.sh", "echo 3").run("test sum a.sh --report json=old.json").exits(0);
    dir.script("a.sh", "echo 4");
    let page = dir.run("test sum a.sh --baseline old.json --report html").exits(1).stdout;
    assert_reads(&page, "0 / 1 Against old.json worse: 1 newly failing newly fails sum · a.sh · 1");
}

#[test]
fn verify_shows_its_findings() {
    let dir = TestDir::new();
    dir.write("problems/sum/problem.toml", "").case("cases/sum/1", "1 2\n", "3\n");
    dir.script("problems/sum/solution.sh", "echo 3");
    dir.script("problems/sum/submissions/wrong_answer/right.sh", "echo 3");
    let page = dir.run("verify --report html").exits(1).stdout;
    assert_reads(&page, "Faults 1");
    assert_reads(&page, "fault wrong_answer/right.sh");
}
