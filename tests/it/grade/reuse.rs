//! Nothing runs twice, and nothing stale is reused.

use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use super::*;
use crate::support::wait_until;

fn graded() -> Course {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", SQUARES), ("cy.sh", BROKEN)]);
    course.grade("");
    assert_eq!(course.ran().len(), 6);
    course
}

impl Course {
    /// `student case` for each case that the last run did not reuse.
    fn ran(&self) -> Vec<String> {
        let mut ran = Vec::new();
        for result in self.results() {
            for case in result["cases"].as_array().unwrap() {
                if !case["reused"].as_bool().unwrap()
                    && !["CE", "SKIPPED"].contains(&text(&case["verdict"]))
                {
                    ran.push(format!("{} {}", text(&result["student"]), text(&case["name"])));
                }
            }
        }
        ran
    }

    fn start(&self, arguments: &str) -> Child {
        self.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    }
}

#[test]
fn an_unchanged_class_builds_and_runs_nothing_even_without_the_cache() {
    let course = graded();
    let grades = course.read("grades/grades.csv");
    fs::remove_dir_all(course.path("cache")).unwrap();
    course.grade("");
    assert_eq!(course.ran(), [""; 0]);
    assert!(!course.path("cache/builds").exists());
    assert_eq!(course.read("grades/grades.csv"), grades);
}

#[test]
fn only_a_resubmission_or_a_corrected_case_runs_again() {
    let course = graded();
    course.write("class/bo.sh", RIGHT);
    course.grade("");
    assert_eq!(course.ran(), ["bo sample/1", "bo secret/1", "bo secret/2"]);
    for (file, content, total) in [("1.out", "10\n", "50"), ("1.in", "5\n", "100")] {
        course.write(&format!("cases/double/secret/{file}"), content);
        course.grade("");
        assert_eq!(course.ran(), ["ana secret/1", "bo secret/1"]);
        assert_eq!(course.cell("ana", "total"), total);
    }
}

#[test]
fn cases_with_equal_content_are_each_run_and_keep_their_own_visibility() {
    let course = graded();
    course.case("cases/double/secret/3", "3\n", "6\n");
    course.grade("");
    assert_eq!(course.ran(), ["ana secret/3", "bo secret/3"]);
    course.grade("");
    assert_eq!(course.ran(), [""; 0]);
    let cases = &course.results()[1]["cases"];
    assert_eq!([&cases[0]["name"], &cases[3]["name"]], ["sample/1", "secret/3"]);
    assert_eq!(cases[0]["public"], true);
    assert_ne!(cases[3]["public"], true);
}

#[test]
fn new_points_publicity_or_penalties_run_nothing() {
    let course = graded();
    course.write("problems/double/problem.toml", GROUPS.replace("100", "40\npublic = true"));
    course.write("grades/adjustments.toml", "students.ana.penalty = '50%'");
    course.grade("");
    assert_eq!(course.ran(), [""; 0]);
    assert_eq!([course.cell("ana", "total"), course.cell("bo", "total")], ["20", "20"]);
    assert_eq!(course.results()[1]["cases"][2]["public"], true);
}

#[test]
fn a_secret_run_is_never_shown_while_other_cases_stay_secret() {
    let course = graded();
    let settings = format!("cases.'secret/1'.public = true\n{GROUPS}");
    course.write("problems/double/problem.toml", settings);
    course.grade("");
    assert_eq!(course.ran(), ["ana secret/1", "bo secret/1"]);
    course.grade("");
    assert_eq!(course.ran(), [""; 0]);
}

#[test]
fn a_failure_that_the_machine_may_have_caused_is_no_grade_and_runs_again() {
    let lacks = "echo 'sh: 1: Cannot fork' >&2; exit 2";
    for (program, checker, who) in [(lacks, "exit 1", "program"), (RIGHT, lacks, "checker")] {
        let course = Course::with(&[("ana.sh", program)]);
        course.write("problems/double/checker.sh", checker);
        course.run("class --problem double", 3);
        assert_has(&course.cell("ana", "notes"), &format!("the {who} could not get a process"));
        course.run("class --problem double", 3);
        assert_eq!(course.ran().len(), 3);
    }
}

#[test]
fn a_changed_limit_comparison_variable_or_sandbox_runs_everything() {
    let course = graded();
    for flags in [
        "--time-limit 3s",
        "--memory-limit 100MiB",
        "--output-limit 1MiB",
        "--compare tokens",
        "--env LEVEL=1",
        "--env LEVEL=2",
        "--allow-read ojudge.toml",
        "--sandbox off",
    ] {
        course.grade(flags);
        assert_eq!(course.ran().len(), 6, "{flags}");
    }
}

#[test]
fn an_edited_header_flag_or_checker_runs_everything() {
    let course = graded();
    for (file, content) in [
        ("problems/double/supplied/shared.inc", "a=1\n"),
        ("problems/double/supplied/shared.inc", "a=2\n"),
        ("ojudge.toml", &SHELL.replace("sh {entry}", "sh -u {entry}")),
        ("problems/double/checker.sh", "cmp -s \"$2\" \"$3\"\n"),
        ("problems/double/checker.sh", "exit 1\n"),
    ] {
        course.write(file, content);
        course.grade("");
        assert_eq!(course.ran().len(), 6, "{file}");
    }
    assert_eq!(course.verdicts(), "ana:WA bo:WA cy:CE");
}

#[test]
fn a_replaced_compiler_runs_everything() {
    let course = Course::with(&[("ana.sh", RIGHT)]);
    let compiler = course.path("tools/bin/shc");
    course.write("ojudge.toml", SHELL.replace("sh -n", compiler.to_str().unwrap()));
    for (script, verdict) in
        [("exit 0", "ana:AC"), ("[ \"$1\" = --version ]", "ana:CE"), ("true", "ana:AC")]
    {
        course.script("tools/bin/shc", script);
        course.grade("");
        assert_eq!(course.verdicts(), verdict);
    }
    assert_eq!(course.ran().len(), 3);
}

#[test]
fn fresh_runs_one_student_or_everyone() {
    let course = graded();
    course.grade("--fresh bo");
    assert_eq!(course.ran(), ["bo sample/1", "bo secret/1", "bo secret/2"]);
    course.grade("--fresh");
    assert_eq!(course.ran().len(), 6);
    assert_has(&course.run("class --problem double --fresh bob", 2), "`bo`");
}

#[test]
fn a_judge_error_leaves_the_grade_empty_and_is_never_reused() {
    let course = Course::with(&[("ana.sh", RIGHT)]);
    course.write(
        "problems/double/checker.sh",
        "read n < \"$1\"; [ $n != 2 ] || exit 3; cmp -s \"$2\" \"$3\"\n",
    );
    course.run("class --problem double --missing-zero", 3);
    let printed = course.run("class --problem double --missing-zero", 3);
    assert_eq!(course.ran(), ["ana secret/1"]);
    assert_eq!([course.cell("ana", "double"), course.cell("ana", "total")], ["", ""]);
    assert_has(&printed, "JE: secret/1");
}

#[test]
fn after_a_kill_or_an_interrupt_the_same_command_goes_on() {
    for signal in [Signal::KILL, Signal::INT] {
        let course = Course::with(&[("ana.sh", RIGHT)]);
        let (hold, flags) = (course.path("hold"), "--sandbox off --time-limit 20s");
        let waits = format!("while [ -e '{}' ]; do sleep 0.1; done; {RIGHT}", hold.display());
        course.write("class/bo.sh", waits).write("hold", "");
        let mut grader = course.start(&format!("class --problem double -j1 {flags}"));
        let saved =
            || fs::read_to_string(course.path("grades/.ojudge/journal")).unwrap_or_default();
        wait_until("the first result is saved", || saved().matches("verdict").count() >= 1);
        kill_process(Pid::from_child(&grader), signal).unwrap();
        assert_eq!(grader.wait().unwrap().code(), (signal == Signal::INT).then_some(130));
        assert!(!course.path("grades/grades.csv").exists());
        fs::remove_file(hold).unwrap();
        course.grade(flags);
        assert_eq!(course.verdicts(), "ana:AC bo:AC");
        assert_eq!(course.ran().len(), 5, "{:?}", course.ran());
    }
}

#[test]
fn of_two_graders_on_one_folder_the_second_reuses_the_firsts_work() {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", SQUARES)]);
    for mut grader in [(); 2].map(|()| course.start("class --problem double")) {
        assert!(grader.wait().unwrap().success());
    }
    assert_eq!(course.verdicts(), "ana:AC bo:WA");
    assert_eq!(course.ran(), [""; 0]);
}

#[test]
fn two_graders_share_one_cache() {
    let course = Course::with(&[("ana.sh", RIGHT), ("bo.sh", SQUARES), ("cy.sh", BROKEN)]);
    for mut grader in
        ["grades", "other"].map(|out| course.start(&format!("class --problem double --out {out}")))
    {
        assert!(grader.wait().unwrap().success());
    }
    assert_eq!(course.verdicts(), "ana:AC bo:WA cy:CE");
    assert_eq!(course.read("grades/grades.csv"), course.read("other/grades.csv"));
}
