//! `--report gradescope`, and the example autograder.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use super::*;
use crate::support::{OJUDGE, have, repository};

fn column(results: &Value, field: &str) -> Value {
    results["tests"].as_array().unwrap().iter().map(|test| test[field].clone()).collect()
}

#[test]
fn students_get_every_score_but_only_a_public_cases_details() {
    let run = workspace().run("test double squares.sh --report gradescope").exits(1);
    let results = run.json();
    assert_eq!(
        (&results["score"], &results["stdout_visibility"]),
        (&json!(50.0), &json!("hidden"))
    );
    assert_eq!(column(&results, "score"), json!([0.0, 50.0, 0.0]));
    assert_eq!(column(&results, "status"), json!(["failed", "passed", "failed"]));
    assert!(results["tests"][0]["output"].as_str().unwrap().contains("saw 3"));
    for secret in [SECRET, "15554", "60481729"] {
        assert!(!run.stdout.contains(secret), "{}", run.stdout);
    }
}

#[test]
fn the_execution_time_tells_nothing_of_secret_cases() {
    let dir = TestDir::new();
    dir.case("p/secret/1", "", "");
    assert_eq!(dir.run("test p --report gradescope -- true").json()["execution_time"], 0);
}

#[test]
fn only_a_case_that_lost_its_points_to_another_is_said_to() {
    let dir = TestDir::new();
    dir.script("p/checker", "echo 0 > $3/score.txt; [ $(cat) = 0 ] || rm $3/score.txt; exit 42");
    dir.write(
        "p/problem.toml",
        "check.protocol = 'kattis'\ngroups = [{ name = 'a', scoring = 'all' }]",
    );
    dir.case("p/a/1", "0", "").case("p/a/2", "1", "");
    let outputs = column(&dir.run("test p --lenient --report gradescope -- cat").json(), "output");
    let blames_another = |at: usize| outputs[at].as_str().unwrap().contains("another case");
    assert_eq!([blames_another(0), blames_another(1)], [false, true], "{outputs}");
}

#[test]
fn a_compile_error_scores_zero_and_says_why() {
    let results = workspace().run("test double broken.sh --report gradescope").exits(1).json();
    assert_eq!(results["score"], 0.0);
    assert!(results["output"].as_str().unwrap().contains("yntax error"));
}

#[test]
fn work_in_which_no_program_is_found_has_no_score_and_says_what_to_hand_in() {
    let dir = workspace();
    dir.write("two/a.sh", "").write("two/b.sh", "").write("one/ana/essay.pdf", "%PDF");
    for line in ["test double two", "test double one/ana", "grade one --sandbox off"] {
        let results = dir.run(&format!("{line} --report gradescope")).json();
        assert!(!results.to_string().contains(r#""score""#), "{line}: {results}");
        assert!(results["output"].as_str().unwrap().contains("main file named double"), "{line}");
    }
}

#[test]
fn a_judge_error_or_a_partial_run_has_no_score_at_all() {
    let failed = with_failing_checker().run("test double right.sh --report gradescope").exits(3);
    assert!(failed.stdout.contains("The judge failed") && !failed.stdout.contains(SECRET));
    let partial = workspace().run("test double right.sh --case secret --report gradescope");
    for results in [failed.stdout, partial.stdout, interrupted("gradescope")] {
        assert!(results.contains("no score") && !results.contains(r#""score""#), "{results}");
    }
}

#[test]
fn a_class_gets_a_warning_and_no_score_but_one_student_gets_their_total() {
    let dir = with_class();
    let run = dir.run(&format!("{GRADE} --report gradescope")).exits(0);
    assert!(run.stderr.contains("this run has 3 students"));
    assert_eq!((run.json().get("score"), &run.json()["tests"]), (None, &json!([])));

    dir.write("one/ana.sh", dir.read("right.sh"))
        .write("late.toml", "[students.ana]\npenalty = 10");
    let line = "grade one --sandbox off --adjustments late.toml --report gradescope";
    assert_eq!(
        dir.run(line).exits(0).says("Total: 100, less a penalty of 10 = 90").json()["score"],
        90.0
    );
}

/// Runs one of the example's scripts in `dir`, which is laid out as Gradescope's /autograder.
fn autograder(dir: &TestDir, script: &str) -> Run {
    let path = format!("{}:{}", dir.path("bin").display(), std::env::var("PATH").unwrap());
    let mut command = Command::new("bash");
    command.arg(script).current_dir(dir.path("")).env("PATH", path).env_remove("GITHUB_ACTIONS");
    Run::of(command.env("AUTOGRADER_DIR", dir.path("")).env("OJUDGE_CACHE_DIR", dir.path("cache")))
}

#[test]
fn the_example_autograder_grades_an_upload_and_fails_aloud_on_a_judge_error() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::new();
    let example = |name: &str| fs::read(repository("examples").join(name)).unwrap();
    dir.write("source/setup.sh", example("gradescope/setup.sh"));
    dir.write("run_autograder", example("gradescope/run_autograder"));
    dir.script("ojudge-any-v0/ojudge", &format!("exec '{OJUDGE}' \"$@\""));
    let pack = ["-czf", "source/ojudge-any-v0.tgz", "ojudge-any-v0"];
    Run::of(Command::new("tar").args(pack).current_dir(dir.path(""))).exits(0);
    dir.script("bin/apt-get", "echo \"apt-get $*\"").write("results/stdout", "");
    autograder(&dir, "source/setup.sh").exits(0).says("apt-get install").says("ojudge 0.");

    let score = || {
        let results = dir.read_json("results/results.json");
        results["score"].as_f64().unwrap()
    };
    dir.write("submission/maze.py", example("class/submissions/limaana_103_9001_maze.py"));
    autograder(&dir, "run_autograder").exits(0).says("isolation: ");
    assert_eq!(score(), 100.0);

    // The teacher's own problem takes the bundled one's place.
    dir.write("source/problems/elixir-maze/problem.toml", "");
    dir.case("source/cases/elixir-maze/1", "", "1\n").case("source/cases/elixir-maze/2", "", "2\n");
    dir.write("submission/maze.py", "print(1)");
    autograder(&dir, "run_autograder").exits(0);
    assert_eq!(score(), 50.0);

    dir.write("submission/maze.c", "int main() {}");
    autograder(&dir, "run_autograder").exits(1).says("UNCLEAR");
    assert!(!dir.path("results/results.json").exists());
    fs::remove_file(dir.path("submission/maze.c")).unwrap();

    dir.script("source/problems/elixir-maze/checker.sh", "echo out of order >&2; exit 3");
    autograder(&dir, "run_autograder").exits(3).says("out of order");
    assert!(!dir.path("results/results.json").exists());
}
