//! `ojudge grade`, on a course of two tiny problems whose students write shell scripts.

mod adjustments;
mod archives;
mod choices;
mod explaining;
mod feedback;
mod flags;
mod groups;
mod layouts;
mod leniency;
mod marks;
mod notebooks;
mod outputs;
mod overview;
mod platforms;
mod regrade;
mod reuse;
mod shards;
mod sheets;
mod source_rules;
mod teams;
mod trust;
mod uploads;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Run, SHELL, TestDir, assert_has, assert_lacks, have, zipped};

/// Solves `double`.
const RIGHT: &str = "read n; echo $((n * 2))\n";
/// Earns half of `double`'s points, and all of `square`'s.
const SQUARES: &str = "read n; echo $((n * n))\n";
const BROKEN: &str = "if then (\n";

const GROUPS: &str = r#"
[[groups]]
name = "sample"
points = 0
public = true

[[groups]]
name = "secret"
points = 100
"#;

struct Course(TestDir);

impl std::ops::Deref for Course {
    type Target = TestDir;

    fn deref(&self) -> &TestDir {
        &self.0
    }
}

impl Course {
    fn new() -> Self {
        let course = Self(TestDir::new().cold());
        course.write("ojudge.toml", SHELL);
        for (problem, answers) in [("double", [6, 4, 15554]), ("square", [9, 4, 60481729])] {
            course.write(&format!("problems/{problem}/problem.toml"), GROUPS);
            let cases = [("sample/1", 3), ("secret/1", 2), ("secret/2", 7777)];
            for ((case, input), answer) in cases.into_iter().zip(answers) {
                course.case(
                    &format!("cases/{problem}/{case}"),
                    format!("{input}\n"),
                    format!("{answer}\n"),
                );
            }
        }
        course
    }

    /// With these files below `class/`.
    fn with(files: &[(&str, &str)]) -> Self {
        let course = Self::new();
        for (name, text) in files {
            course.write(&format!("class/{name}"), text);
        }
        course
    }

    /// `ojudge grade` with these arguments.
    fn command(&self, arguments: &str) -> Command {
        let mut command = self.0.command(&format!("grade {arguments}"));
        if !cfg!(target_os = "linux") && !arguments.contains("--sandbox") {
            command.args(["--sandbox", "off"]);
        }
        command
    }

    /// All that it printed.
    #[track_caller]
    fn run(&self, arguments: &str, exit_code: i32) -> String {
        let run = Run::of(&mut self.command(arguments)).exits(exit_code);
        run.stdout + &run.stderr
    }

    /// Grades `double` in `class/`.
    #[track_caller]
    fn grade(&self, flags: &str) -> String {
        self.run(&format!("class --problem double {flags}"), 0)
    }

    fn results(&self) -> Vec<Value> {
        let mut report = self.read_json("grades/results.json");
        serde_json::from_value(report["results"].take()).unwrap()
    }

    /// `student:verdict` for every result.
    fn verdicts(&self) -> String {
        let pair =
            |result: &Value| format!("{}:{}", text(&result["student"]), text(&result["verdict"]));
        self.results().iter().map(pair).collect::<Vec<_>>().join(" ")
    }

    /// A cell of grades.csv.
    #[track_caller]
    fn cell(&self, student: &str, column: &str) -> String {
        let mut sheet = csv::Reader::from_path(self.path("grades/grades.csv")).unwrap();
        let column = sheet.headers().unwrap().iter().position(|heading| heading == column).unwrap();
        sheet.records().map(Result::unwrap).find(|row| &row[0] == student).unwrap()[column]
            .to_owned()
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Puts other bytes of the same length in place of `old`, as no zip writer would.
fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = memchr::memmem::find(&bytes, old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}
