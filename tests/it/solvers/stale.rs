//! A stored result is reused only if a run would give it again.

use std::fs;

use super::reuse::{fresh, passed, run};
use crate::support::{Run, TestDir, have, on_linux};

/// A shell solver that has passed, with the file `data/x`, which holds `1`.
fn passed_script(body: &str) -> TestDir {
    passed("p/a.sh", "", |dir| dir.write("p/a.sh", body).write("data/x", "1\n"))
}

#[test]
fn a_file_that_the_solver_would_make_if_it_were_absent_counts() {
    if !on_linux() || !have("python3") {
        return;
    }
    let source =
        "try: open('table', 'x').write('1')\nexcept OSError: pass\nprint(open('table').read())";
    let dir = passed("p/a.py", "", |dir| dir.write("p/a.py", source).write("p/table", "1"));
    assert_eq!(run(dir.write("p/table", "2")), ["p/a.py 1 WA"]);
}

#[test]
fn the_place_that_a_solver_writes_to_counts() {
    if !on_linux() {
        return;
    }
    for write in
        ["echo >../data/log", "echo >>../data/log", "mkdir ../data/work && rmdir ../data/work"]
    {
        let dir = passed_script(&format!("{write} && echo 1; true"));
        fs::remove_dir_all(dir.path("data")).unwrap();
        assert_eq!(run(&dir), ["p/a.sh 1 WA"], "{write}");
    }
    let dir = passed_script("echo >../data/log && echo 1; true");
    fs::remove_file(dir.path("data/log")).unwrap();
    assert_eq!(run(dir.write("data/log/in-the-way", "")), ["p/a.sh 1 WA"]);
}

#[test]
fn a_solver_that_reads_what_it_has_appended_to_runs_again() {
    if !on_linux() {
        return;
    }
    let dir = passed_script("echo 1");
    dir.write("p/a.sh", "echo >>../data/log; wc -l <../data/log");
    dir.run("test --reuse").exits(0).says("cannot be reused");
    dir.run("test --reuse").exits(1);
}

#[test]
fn every_name_in_a_listed_folder_counts() {
    if !on_linux() {
        return;
    }
    for added in [".gitkeep", "x~", "venv/file"] {
        let dir = passed_script("ls -A ../data | wc -l");
        assert_eq!(run(dir.write(&format!("data/{added}"), "")), ["p/a.sh 1 WA"], "{added}");
    }
}

#[test]
fn a_solver_that_counts_its_cases_runs_again_when_there_is_one_more() {
    if !on_linux() {
        return;
    }
    let dir = passed_script("ls *.in | wc -l");
    assert_eq!(run(dir.case("p/2", "", "2\n")), ["p/a.sh 1 WA", "p/a.sh 2 AC"]);
}

#[test]
fn a_variable_counts_though_no_file_names_it_unless_it_only_describes_the_job() {
    if !on_linux() {
        return;
    }
    let dir = passed_script("printenv \"SOLVER_$(echo MODE)\" || echo 1");
    let run_with =
        |name| fresh(&Run::of(dir.command("test --reuse --report json").env(name, "2")).json());
    assert_eq!(run_with("GITHUB_SHA"), [""; 0]);
    assert_eq!(run_with("SOLVER_MODE"), ["p/a.sh 1 WA"]);
}

#[test]
fn a_regrade_runs_again_after_an_installed_library_has_changed() {
    if !have("python3") || !on_linux() {
        return;
    }
    let dir = TestDir::with_sum();
    let mut make_venv = std::process::Command::new("python3");
    assert!(
        make_venv
            .args(["-m", "venv", "--without-pip"])
            .arg(dir.path("v"))
            .status()
            .unwrap()
            .success()
    );
    let python = fs::read_dir(dir.path("v/lib")).unwrap().next().unwrap().unwrap().file_name();
    let library = format!("v/lib/{}/site-packages/course/__init__.py", python.display());
    dir.write("class/ana.py", "import course\nprint(course.SUM)");
    let grade = || {
        let path = format!("{}:{}", dir.path("v/bin").display(), std::env::var("PATH").unwrap());
        Run::of(dir.command("grade class --problem sum").env("PATH", path)).exits(0);
        let case = dir.read_json("grades/results.json")["results"][0]["cases"][0].take();
        format!("{} {}", case["verdict"], case["reused"])
    };
    dir.write(&library, "SUM = -1");
    assert_eq!([grade(), grade()], ["\"WA\" false", "\"WA\" true"]);
    dir.write(&library, "SUM = 3");
    assert_eq!(grade(), "\"AC\" false");
    assert!(dir.read_json("grades/results.json")["results"][0]["doubts"].is_null());
}
