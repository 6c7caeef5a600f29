//! `--report junit`

use super::*;

/// `name:outcome` for each test, once the totals are seen to agree with them.
#[track_caller]
pub fn outcomes(xml: &str) -> String {
    let document = roxmltree::Document::parse(xml).unwrap();
    let all = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
    for (total, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")] {
        assert_eq!(document.root_element().attribute(total), Some(&*all(tag).count().to_string()));
    }
    let outcome = |test: roxmltree::Node| {
        let outcome = test.first_element_child().map_or("ok", |child| child.tag_name().name());
        format!("{}:{outcome}", test.attribute("name").unwrap())
    };
    all("testcase").map(outcome).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_wrong_answer_is_a_failure_with_its_evidence_and_a_case_not_run_is_skipped() {
    let run = workspace().run("test double squares.sh --fail-fast -j1 --report junit").exits(1);
    assert_eq!(outcomes(&run.stdout), "sample/1:failure secret/1:skipped secret/2:skipped");
    for part in [r#"type="WA""#, "+ 1 │ 9", "saw 3", "--case sample/1"] {
        assert!(run.stdout.contains(part), "{}", run.stdout);
    }
}

#[test]
fn spaces_at_the_end_of_a_programs_line_stay() {
    let dir = workspace();
    dir.write("spaces.sh", r"printf 'x  \ny\n' >&2");
    dir.run("test double spaces.sh --report junit").exits(1).says("│ x  \n");
}

#[test]
fn a_judge_error_is_an_error() {
    let run = with_failing_checker().run("test double right.sh --report junit").exits(3);
    assert_eq!(outcomes(&run.stdout), "sample/1:error secret/1:error secret/2:error");
}

#[test]
fn a_program_that_ran_no_case_still_fails() {
    let dir = workspace();
    let run = dir.run("test double broken.sh --case sample --report junit").exits(1);
    assert_eq!(outcomes(&run.stdout), "(build):failure sample/1:skipped");
    dir.write("ojudge.toml", "[languages.x]\nextensions = ['x']\nrun = 'not-installed {entry}'");
    let run = dir.write("a.x", "x").run("test double a.x --case sample --report junit").exits(3);
    assert_eq!(outcomes(&run.stdout), "(program):error sample/1:skipped");
}

#[test]
fn an_interrupted_run_is_an_error() {
    let outcomes = outcomes(&interrupted("junit"));
    assert!(outcomes.ends_with("secret/2:skipped (run):error"), "{outcomes}");
}

#[test]
fn any_bytes_and_any_name_give_valid_xml() {
    let dir = workspace();
    let bytes = r"printf '\000\001\033[2J\377\357\277\277\355\240\200]]></failure>&'";
    dir.write(ODD_NAME, format!("{bytes}; {bytes} >&2")).case("cases/double/secret/\x01<", "", "");
    let run = dir.run(&format!("test double '{ODD_NAME}' --report junit")).exits(1);
    assert!(outcomes(&run.stdout).contains(r"secret/\x01<:failure"));
    let document = roxmltree::Document::parse(&run.stdout).unwrap();
    let suite = document.root_element().first_element_child().unwrap();
    assert_eq!(suite.attribute("name").unwrap(), format!("double · {ODD_NAME}"));
    let failure = suite.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains(r"\x00\x01\x1b[2J\xff\u{ffff}\xed\xa0\x80]]>"));
}

#[test]
fn in_verify_only_the_findings_count() {
    let run = with_listed_submissions().run("verify --report junit").exits(1);
    let expected = "reference:ok wrong_answer/right.sh:failure wrong_answer/squares.sh:ok";
    assert!(outcomes(&run.stdout).ends_with(expected), "{}", run.stdout);
}

#[test]
fn a_class_has_a_suite_for_each_student_and_missing_work_is_no_pass() {
    let run = with_class().run(&format!("{GRADE} --report junit")).exits(0);
    assert!(outcomes(&run.stdout).ends_with("secret/2:failure (program):failure"));
    run.says(r#"name="double · cy @cy &lt;script&gt;""#).says(r#"type="MISSING""#);
}

#[test]
fn a_class_name_has_no_dot_to_be_split_at() {
    let run = workspace().run("test double ./right.sh --report junit").exits(0);
    run.says(r#"classname="double · _/right_sh""#).says(r#"<testsuite name="double · ./right.sh""#);
}
