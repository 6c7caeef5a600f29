//! The attributes of a library's test programs, and the settings that are suggested for them.

use super::{SUM, report, rows};
use crate::support::{SHELL, TestDir, assert_lacks, have};

const PROBLEM: &str = "PROBLEM https://example.org/problem/half";

/// A test program with these attributes.
fn program(attributes: &[&str], body: &str) -> String {
    let comments = attributes.iter().map(|line| format!("# competitive-verifier: {line}\n"));
    comments.collect::<String>() + body
}

#[test]
fn each_attribute_counts_for_its_own_program() {
    let dir = TestDir::new();
    let table = "[[solvers]]\nfiles = 'v/*.sh'\nproblem = 'judge/{problem}'";
    dir.write("ojudge.toml", format!("{SHELL}{table}"));
    dir.case("judge/half/1", "", "0.5\n").case("v/own/1", "1 2\n", "3\n");
    dir.write("v/1.sh", program(&[PROBLEM], "echo 0.5000001"));
    dir.write("v/2.sh", program(&[PROBLEM, "ERROR 1e-6"], "echo 0.5000001"));
    dir.write("v/3.sh", program(&[PROBLEM, "IGNORE"], "exit 1"));
    dir.write("v/4.sh", program(&["STANDALONE"], "echo anything"));
    dir.write("v/5.sh", program(&["STANDALONE"], "exit 1"));
    dir.write("v/6.sh", program(&["LOCALCASE ./own"], SUM));
    dir.write("v/7.sh", program(&["STANDALONE", "TLE 0.05"], "while :; do :; done"));
    let wanted = [
        "v/1.sh judge/half WA 1",
        "v/2.sh ./judge/half AC 1",
        "v/4.sh v/4.sh AC 1",
        "v/5.sh v/5.sh RE 1",
        "v/6.sh v/own AC 1",
        "v/7.sh v/7.sh TLE 1",
    ];
    assert_eq!(rows(&report(&dir, "")), wanted);
    dir.write("v/2.sh", program(&[PROBLEM, "ERROR 1e6"], ""));
    dir.run("test v/2.sh").exits(2).says("its ERROR is `1e6`");
}

#[test]
fn a_shells_variable_in_a_table_is_no_placeholder() {
    let dir = TestDir::new();
    let keys = "build = 'dir=x; echo ${dir} {dir} >built'\nrun = \"sh -c 'stem=y; echo $(cat built) ${stem}'\"";
    dir.write("ojudge.toml", format!("[[solvers]]\nfiles = 'a/s.txt'\n{keys}"));
    dir.write("a/s.txt", "").case("a/1", "", "x a y\n").run("test").exits(0);
}

#[test]
fn only_what_can_be_judged_is_suggested() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::new();
    for day in ["day1", "day2"] {
        dir.write(&format!("{day}/__init__.py"), "").write(&format!("{day}/input.txt"), "1 2\n");
        dir.write(&format!("{day}/part1.py"), "print(3)");
        dir.write(&format!("{day}/util.c"), "int twice(int n) { return 2 * n; }");
    }
    dir.write("day3/part1.py", "print('has no input yet')");
    let said = dir.run("test").exits(2).says("they fit the 2 solvers").stderr;
    assert_lacks(&said, &["__init__", "util"]);
    dir.write("ojudge.toml", &said[said.find("[[solvers]]").unwrap()..]);
    dir.run("test").exits(0).says("2 of 2 programs accepted");

    let library = TestDir::new();
    library.write("a.test.py", program(&[PROBLEM], "print(0.5)"));
    library.run("test").exits(2).says("library-checker-problems").never_says("[[solvers]]");
}
