//! Library Checker's problems, whose cases are generated.

use sha2::{Digest, Sha256};

use super::{dir_with, of_cases};
use crate::support::{TestDir, have};

const PROBLEM: &str = "repository/math/double";

/// With the `hash.json` of these cases.
fn repository() -> TestDir {
    let dir = dir_with(&["repository"]);
    let hex = |number: u32| -> String {
        Sha256::digest(format!("{number}\n").as_bytes())
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    };
    let files = [("example_00", 2), ("large_00", 1000), ("large_01", 999)].map(|(name, number)| {
        [(format!("{name}.in"), hex(number)), (format!("{name}.out"), hex(2 * number))]
    });
    let digests = serde_json::Value::from_iter(files.into_iter().flatten());
    dir.write(&format!("{PROBLEM}/hash.json"), digests.to_string());
    dir
}

#[test]
fn cases_are_generated_into_the_cache_and_judged_by_the_checker() {
    if !have("g++") {
        return;
    }
    let dir = repository();
    dir.write(&format!("{PROBLEM}/gen/example_00.in"), "2\r\n");
    let files = || walkdir::WalkDir::new(dir.path("repository")).into_iter().count();
    let before = files();
    let result = dir.judge(&format!("{PROBLEM} small"));
    assert_eq!(of_cases(&result, "name"), "example_00 large_00 large_01");
    assert_eq!(of_cases(&result, "verdict"), "AC WA WA");
    assert_eq!(of_cases(&result, "public"), "true false false");
    assert_eq!(dir.outcome(&format!("{PROBLEM} signed")), "AC 100/100");
    assert_eq!(files(), before);
}

#[test]
fn it_is_verified_in_place_and_after_an_import() {
    if !have("g++") {
        return;
    }
    let dir = repository();
    let run = dir.run("verify repository -v").exits(0).says("3 cases valid");
    run.says("generated as hash.json has them").says("wrong_answer/small.cpp");
    dir.run("import repository --out course").exits(0).says("3 cases, 1 submission");
    assert_eq!(dir.read("course/cases/double/large_01.out"), "1998\n");
    dir.run("verify course/problems/double").exits(0).says("3 cases valid");
    dir.change(&format!("{PROBLEM}/info.toml"), "\"WA\"", "\"RE\"");
    dir.run("verify repository").exits(1);
}

#[test]
fn a_file_that_does_not_match_its_digest_is_never_judged_on() {
    if !have("g++") {
        return;
    }
    let dir = repository();
    dir.run(&format!("test {PROBLEM} right")).exits(0);
    dir.write(&format!("{PROBLEM}/gen/example_00.in"), "3\n");
    for command in ["test repository right", "verify repository", "import repository --out course"]
    {
        dir.run(command).exits(3).says("example_00.in does not match hash.json");
    }
    assert!(!dir.path("course/cases/double").exists());
    dir.write(&format!("{PROBLEM}/gen/example_00.in"), "2\n");
    dir.change(&format!("{PROBLEM}/sol/correct.cpp"), "2 * n", "n * n");
    dir.run("test repository right").exits(3).says("large_00.out does not match hash.json");
}

#[test]
fn solvers_find_their_problems_by_name_and_one_that_is_broken_stops_no_other() {
    if !have("g++") {
        return;
    }
    let dir = repository();
    for (name, content) in super::files_of(PROBLEM) {
        dir.write(&name.replace("double", "broken"), content);
    }
    dir.write("repository/math/broken/hash.json", dir.read(&format!("{PROBLEM}/hash.json")));
    dir.write("repository/math/broken/gen/example_00.in", "3\n");
    dir.write("ojudge.toml", "[[solvers]]\nfiles = 'test/*'\nproblem = 'repository/*/{problem}'");
    for name in ["broken", "double"] {
        let comment =
            format!("# verification-helper: PROBLEM https://judge.example/problem/{name}");
        dir.script(&format!("test/{name}"), &format!("{comment}\nread n; echo $((2 * n))"));
    }
    dir.run("test").exits(3).says("does not match hash.json").says("1 of 2 programs accepted");
}

#[test]
fn a_description_that_disagrees_with_the_files_is_refused() {
    for (old, new, cause) in [
        ("number = 2", "number = 3", "has no digest for `large_02.in`"),
        ("number = 2", "number = 1", "`large_01.in`, which no test of info.toml makes"),
        ("\"large.cpp\"", "\"../../large.cpp\"", "which is not in its folder"),
        ("timelimit = 2.0", "timelimit = -1", "`timelimit` is out of range"),
        ("timelimit = 2.0", "timelimit = 'x'", "info.toml:2"),
    ] {
        let dir = repository();
        dir.change(&format!("{PROBLEM}/info.toml"), old, new);
        dir.run("test repository right").exits(2).says(cause);
    }
}
