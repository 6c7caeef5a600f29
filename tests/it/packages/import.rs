//! `ojudge import`

use super::{PROGRAMS, dir_with, of_cases};
use crate::support::{TestDir, have};

fn judges_the_same(dir: &TestDir, package: &str, id: &str) {
    dir.run(&format!("import {package} --out w")).exits(0);
    for (program, _) in PROGRAMS {
        let [before, after] = [package, &format!("w/problems/{id}")]
            .map(|problem| dir.judge(&format!("{problem} {program}")));
        for key in ["name", "verdict", "group", "public", "score", "max_score"] {
            assert_eq!(of_cases(&after, key), of_cases(&before, key), "{package} {program} {key}");
        }
    }
}

#[test]
fn every_format_judges_and_verifies_the_same_once_imported() {
    for package in ["legacy", "current", "polygon", "hydro", "luogu", "fps"] {
        let dir = dir_with(&[package]);
        let id = if package == "fps" { "double" } else { package };
        judges_the_same(&dir, package, id);
        let findings = |problem: &str| {
            let report = dir.run(&format!("verify {problem} --report json")).exits(0).json();
            let all = report["findings"].as_array().unwrap().iter();
            let passed = all.filter(|finding| {
                finding["status"] == "passed" && finding["subject"] != "reference"
            });
            let mut subjects: Vec<_> =
                passed.map(|finding| finding["subject"].to_string()).collect();
            subjects.sort();
            subjects
        };
        let before = findings(package);
        std::fs::remove_dir_all(dir.path(package)).unwrap();
        assert_eq!(findings(&format!("w/problems/{id}")), before, "{package}");
    }
}

#[test]
fn limits_are_written_as_the_package_has_them() {
    let dir = dir_with(&["legacy", "current", "polygon", "hydro", "luogu", "fps"]);
    dir.run("import . --out w").exits(0);
    for (id, time, memory) in [
        ("legacy", "auto", "512MiB"),
        ("current", "2.5s", "2048MiB"),
        ("polygon", "2.5s", "64MiB"),
        ("hydro", "2.5s", "64MiB"),
        ("luogu", "1s", "128MiB"),
        ("double", "2.5s", "64MiB"),
    ] {
        let manifest = dir.read(&format!("w/problems/{id}/problem.toml"));
        let limits = format!("time_limit = \"{time}\"\nmemory_limit = \"{memory}\"");
        assert!(manifest.contains(&limits), "{manifest}");
    }
}

#[test]
fn a_checker_keeps_its_header() {
    if !have("gcc") {
        return;
    }
    let dir = dir_with(&["polygon"]);
    dir.write("polygon/files/check.c", "#include \"testlib.h\"\nint main() { return WRONG; }");
    dir.change("polygon/problem.xml", "check.sh", "check.c");
    dir.write("polygon/files/testlib.h", "#define WRONG 1\n");
    judges_the_same(&dir, "polygon", "polygon");
    assert_eq!(dir.outcome("w/problems/polygon right"), "WA 0/100");
}

#[test]
fn online_judge_is_defined_for_a_package_and_its_import_but_not_for_bare_cases() {
    if !have("gcc") {
        return;
    }
    let dir = dir_with(&["luogu"]);
    dir.write("judged.c", "#ifdef ONLINE_JUDGE\nint main() {}\n#endif\n");
    dir.run("import luogu --out w").exits(0);
    let verdict = |problem: &str| dir.judge(&format!("{problem} judged.c"))["verdict"].take();
    assert_eq!([verdict("luogu"), verdict("w/problems/luogu")], ["WA", "WA"]);
    std::fs::remove_file(dir.path("luogu/config.yml")).unwrap();
    assert_eq!(verdict("luogu"), "CE");
}

#[test]
fn nothing_is_overwritten() {
    let dir = dir_with(&["luogu", "polygon"]);
    dir.write("w/cases/polygon/mine.in", "mine");
    dir.run("import . --out w").exits(2).says("w/cases/polygon: exists already");
    assert_eq!(dir.read("w/cases/polygon/mine.in"), "mine");
    assert!(!dir.path("w/problems").exists());
}
