//! The report formats, on a problem with one public case and two secret ones.

mod actions;
mod baseline;
mod csv;
mod gradescope;
mod junit;
mod markdown;
mod schemas;
mod stress;

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Run, SHELL, TestDir, wait_until};

const FORMATS: [&str; 6] = ["json", "junit", "markdown", "html", "csv", "gradescope"];
/// The input of the case that `squares.sh` fails.
const SECRET: &str = "7777";
/// A file's name that a spreadsheet, a browser and Markdown would each act on.
const ODD_NAME: &str = "=1+1 <script>|[a](b)`@all&.sh";

/// The problem is `double`. `squares.sh` passes only `secret/1`, and `broken.sh` does not compile.
fn workspace() -> TestDir {
    let dir = TestDir::new();
    dir.write("ojudge.toml", SHELL);
    let sample = "{ name = 'sample', points = 0, public = true }";
    let groups = format!("groups = [{sample}, {{ name = 'secret', points = 100 }}]");
    dir.write("problems/double/problem.toml", groups);
    dir.case("cases/double/sample/1", "3\n", "6\n").case("cases/double/secret/1", "2\n", "4\n");
    dir.case("cases/double/secret/2", SECRET, "15554\n");
    dir.write("right.sh", "read n; echo $((n * 2))\n").write("broken.sh", "if then (\n");
    dir.write("squares.sh", "read n; echo $((n * n)); echo \"saw $n\" >&2\n");
    dir
}

/// Its checker fails on every case, and quotes the input as it does.
fn with_failing_checker() -> TestDir {
    let dir = workspace();
    dir.script("problems/double/checker.sh", "cat \"$1\" >&2; exit 3");
    dir
}

/// With a class in `class/`: one student is right, one half right, and one has an odd name and no work.
fn with_class() -> TestDir {
    let dir = workspace();
    dir.write("class/ana.sh", dir.read("right.sh")).write("class/bo.sh", dir.read("squares.sh"));
    dir.write("roster.csv", "student,name\nana,Zoë 张\nbo,Bo\ncy,@cy <script>\n");
    dir
}

const GRADE: &str = "grade class --roster roster.csv --sandbox off";

/// Of its listed submissions, one is as wrong as it should be, and one is not wrong at all.
fn with_listed_submissions() -> TestDir {
    let dir = workspace();
    dir.write("problems/double/solution.sh", dir.read("right.sh"));
    for name in ["right.sh", "squares.sh"] {
        dir.write(&format!("problems/double/submissions/wrong_answer/{name}"), dir.read(name));
    }
    dir
}

/// The report of a run that is interrupted in its first case.
fn interrupted(format: &str) -> String {
    let dir = workspace();
    let line =
        format!("test double --time-limit 60s --report {format} -- sh -c '>began; sleep 60'");
    let judge = dir.command(&line).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until("the first case runs", || dir.path("began").exists());
    kill_process(Pid::from_child(&judge), Signal::INT).unwrap();
    Run::from(judge.wait_with_output().unwrap()).exits(130).stdout
}

#[test]
fn a_reader_that_stops_early_as_head_does_changes_no_exit_code_and_gets_no_complaint() {
    let dir = workspace();
    let reports = FORMATS.map(|format| format!("--report {format}"));
    for flags in reports.iter().map(String::as_str).chain(["-v"]) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = dir.command(&format!("test double right.sh {flags}"));
        Run::of(command.stdout(writer)).exits(0).never_says("error").never_says("pipe");
    }
}

#[test]
fn every_format_can_go_to_its_own_file_in_one_run() {
    let dir = workspace();
    let flags = FORMATS.map(|format| format!("--report {format}=out.{format}")).join(" ");
    dir.run(&format!("test double squares.sh {flags}")).exits(1).says("1 of 3 cases");
    for format in FORMATS {
        assert!(dir.read(&format!("out.{format}")).contains("secret/2"), "{format}");
    }
}
