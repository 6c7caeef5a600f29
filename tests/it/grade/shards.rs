//! A class graded in shards, and merged.

use std::collections::BTreeMap;
use std::process::Stdio;

use super::*;
use crate::support::{unmeasured, wait_until};

fn course() -> Course {
    let files = [
        ("ana/double.sh", RIGHT),
        ("ana/square.sh", SQUARES),
        ("bob/double.sh", SQUARES),
        ("cy/square.sh", BROKEN),
        ("eve/double.sh", "exit 1\n"),
    ];
    let course = Course::with(&files);
    course.write("roster.csv", "student,name\ncy,Cy\ndee,Dee\nbob,Bob\nana,Ana\n");
    course.write("problems/double/submissions/wrong_answer/squares.sh", SQUARES);
    course.write("problems/double/submissions/run_time_error/fails.sh", "exit 1\n");
    course
}

/// Starts all shards at once, and waits for them.
fn run_shards(course: &Course, count: usize, flags: impl Fn(usize) -> String) {
    let start = |index| {
        let arguments =
            format!("class --roster roster.csv --shard {index}/{count} {}", flags(index));
        course.command(&arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for shard in (1..=count).map(start).collect::<Vec<_>>() {
        Run::from(shard.wait_with_output().unwrap()).exits(0);
    }
}

/// The files of a grades folder, each with its text unless that holds measurements.
fn contents(course: &Course, folder: &str) -> BTreeMap<String, String> {
    let root = course.path(folder);
    let entries = walkdir::WalkDir::new(&root).into_iter();
    let entries = entries
        .filter_entry(|entry| ![".ojudge", "shards"].iter().any(|name| entry.file_name() == *name));
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    let file = |entry: walkdir::DirEntry| {
        let name = entry.path().strip_prefix(&root).unwrap().display().to_string();
        let text = || fs::read_to_string(entry.path()).unwrap();
        let text = match name.rsplit('.').next() {
            Some("json") => unmeasured(serde_json::from_str(&text()).unwrap()).to_string(),
            Some("html" | "zip") => String::new(),
            _ => text(),
        };
        (name, text)
    };
    files.map(file).collect()
}

#[test]
fn shards_that_share_a_folder_merge_into_the_whole_runs_folder() {
    let course = course();
    course.run("class --roster roster.csv --out whole", 0);
    run_shards(&course, 6, |_| String::new());
    assert!(contents(&course, "grades").is_empty());
    let shards: Vec<_> = (1..=6).map(|index| format!("grades/shards/{index}-of-6.json")).collect();
    course.0.run(&format!("report {} --out grades", shards.join(" "))).exits(0);
    assert_eq!(contents(&course, "grades"), contents(&course, "whole"));
    assert_eq!(course.cell("bob", "double"), "50");

    assert_has(&course.run("class --roster roster.csv", 0), "0 cases run, 12 reused");
    assert_has(&course.run("class --roster roster.csv --shard 1/2", 0), "0 cases run, 6 reused");
    assert_eq!(course.results().len(), 10, "a shard leaves the whole class's files alone");
}

#[test]
fn shards_with_a_folder_each_merge_too() {
    let course = course();
    course.run("class --roster roster.csv --out whole", 0);
    run_shards(&course, 2, |index| format!("--out part-{index}"));
    course.0.run("report part-2/results.json part-1 --out grades").exits(0);
    assert_eq!(contents(&course, "grades"), contents(&course, "whole"));
}

#[test]
fn a_shard_of_other_submissions_or_adjustments_is_an_error() {
    let course = course();
    run_shards(&course, 2, |index| format!("--out part-{index}"));
    let merge = || course.0.run("report part-1 part-2 --out grades").exits(2);
    course.write("grades/adjustments.toml", "[students.bob]\npenalty = 5\n");
    merge().says("the shards were not graded with these adjustments");

    let second = "class --roster roster.csv --shard 2/2 --out part-2";
    course.write("class/bob/double.sh", RIGHT);
    course.run(second, 0);
    merge().says("they differ in the submissions\n");
    course.run(&format!("{second} --adjustments grades/adjustments.toml"), 0);
    merge().says("they differ in the adjustments; the submissions\n");
    assert!(!course.path("grades/grades.csv").exists());
}

#[test]
fn a_killed_shard_goes_on_from_where_it_was() {
    let waits = "read n; [ $n = 2 ] && [ ! -e $TEST_DIR/go ] && : >$TEST_DIR/waiting && sleep 20\n";
    let course = Course::with(&[("ana.sh", &format!("{waits}echo $((n * 2))\n"))]);
    let dir = course.path("").display().to_string();
    let shard = format!(
        "class --problem double --shard 1/1 -j 1 --time-limit 60s --sandbox off --env TEST_DIR={dir}"
    );
    let mut first =
        course.0.command(&format!("grade {shard}")).stderr(Stdio::null()).spawn().unwrap();
    wait_until("the second case runs", || course.path("waiting").exists());
    first.kill().unwrap();
    first.wait().unwrap();
    course.write("go", "");
    course.0.run(&format!("grade {shard}")).exits(0).says("2 cases run, 1 reused");
    course.0.run("report grades/shards/1-of-1.json --out grades").exits(0);
    assert_eq!(course.cell("ana", "total"), "100");
}
