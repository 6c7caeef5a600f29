//! Annotations, and the log, on GitHub Actions.

use super::*;
use crate::support::have;

pub fn on_actions(dir: &TestDir, line: &str) -> Run {
    Run::of(dir.command(line).env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", dir.path("")))
}

/// The lines that the runner would obey.
pub fn commands(log: &str) -> Vec<&str> {
    let is_command = |line: &&str| line.trim_start().starts_with("::") || line.contains("##[");
    log.split(['\n', '\r']).filter(is_command).collect()
}

#[test]
fn each_failure_is_annotated_on_the_submissions_file_and_only_on_actions() {
    let dir = workspace();
    dir.write("src/50%,a:b.sh", dir.read("squares.sh"));
    let mut command = dir.command("test double 50%,a:b.sh");
    command.current_dir(dir.path("src")).env("GITHUB_WORKSPACE", dir.path(""));
    assert_eq!(commands(&Run::of(&mut command).exits(1).stdout), [""; 0]);
    let run = Run::of(command.env("GITHUB_ACTIONS", "true")).exits(1);
    let [first, second] = commands(&run.stdout)[..] else { panic!("{}", run.stdout) };
    let start =
        "::error file=src/50%25%2Ca%3Ab.sh,title=WA sample/1 in double · 50%25%2Ca%3Ab.sh::";
    assert!(first.starts_with(start) && first.contains("%0Ainput:%0A"), "{first}");
    assert!(second.contains("title=WA secret/2"));
    assert_eq!(commands(&on_actions(&dir, "test double right.sh").exits(0).stdout), [""; 0]);
}

#[test]
fn a_compile_error_is_annotated_on_its_line() {
    if have("gcc") {
        let dir = workspace();
        dir.write("app/main.c", "#warning harmless\nint main(void) {\n  return x;\n}\n");
        on_actions(&dir, "test double app").exits(1).says("::error file=app/main.c,line=3,");
    }
}

#[test]
fn annotations_are_capped_and_the_rest_counted() {
    let dir = TestDir::new();
    for number in 0..25 {
        dir.case(&format!("p/{number}"), "", "1\n");
    }
    let run = on_actions(&dir, "test p -- true").exits(1);
    assert_eq!(commands(&run.stdout).len(), 10);
    run.says("::error title=ojudge::and 16 more");
}

#[test]
fn no_quoted_output_acts_as_a_command_and_a_report_stays_whole() {
    let dir = workspace();
    let noise = r"printf '::add-mask::a\n ::warning::b\r::notice::c\nx ##[group]d\n'";
    dir.write("noisy.sh", format!("{noise}; {noise} >&2"));
    dir.script("problems/double/checker.sh", "cat \"$2\" >&2; exit 1");
    for flags in ["-v --color always".to_owned()]
        .into_iter()
        .chain(FORMATS.map(|format| format!("--report {format}")))
    {
        let run = on_actions(&dir, &format!("test double noisy.sh --case sample {flags}")).exits(1);
        let log = format!("{}{}", run.stdout, run.stderr);
        let [own] = commands(&log)[..] else { panic!("{flags}:\n{log}") };
        assert!(own.starts_with("::error file=noisy.sh,"), "{own}");
    }
    let report = on_actions(&dir, "test double noisy.sh --report json").json();
    assert!(report["results"][0]["cases"][0]["message"].as_str().unwrap().ends_with("##[group]d"));
    let xml = on_actions(&dir, "test double noisy.sh --report junit").stdout;
    let xml = roxmltree::Document::parse(&xml).unwrap();
    assert!(
        xml.descendants().any(|node| node.text().is_some_and(|text| text.contains("##[group]")))
    );
}

#[test]
fn only_what_fails_the_run_is_an_error_in_grade_and_verify() {
    assert_eq!(commands(&on_actions(&with_class(), GRADE).exits(0).stdout), [""; 0]);
    let run = on_actions(&with_listed_submissions(), "verify").exits(1);
    let [fault] = commands(&run.stdout)[..] else { panic!("{}", run.stdout) };
    assert!(fault.starts_with("::error file=problems/double/submissions/wrong_answer/right.sh,"));
}
