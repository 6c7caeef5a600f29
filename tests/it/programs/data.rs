//! Data files lie in the working folder, and never stand in for a case's own.

use super::{outcome, supplying};
use crate::support::{TestDir, have};

const READS: &str = "print(open('words/three.txt').read())";

#[test]
fn a_data_file_is_in_the_working_folder_and_beside_a_script() {
    if !have("python3") {
        return;
    }
    let (dir, data) = (TestDir::with_sum(), ("words/three.txt", "3"));
    assert_eq!(outcome(&dir, &[("a.py", READS), data]), "AC");
    assert_eq!(outcome(&dir, &[("a.py", READS), (data.0, "4")]), "WA");
    assert_eq!(outcome(&dir, &[("src/a.py", READS), data]), "AC");
    let beside = "import os\nprint(open(os.path.dirname(__file__) + '/n.json').read())";
    assert_eq!(outcome(&dir, &[("a.py", beside), ("n.json", "3")]), "AC");
    assert_eq!(outcome(&supplying(&[data]), &[("a.py", READS), (data.0, "4")]), "AC");
}

#[test]
fn a_compiler_may_embed_a_data_file_and_takes_no_old_product() {
    if !have("gcc") {
        return;
    }
    let source = "#include <stdio.h>\nint main() { printf(\"%d\",\n#include \"n.def\"\n); }";
    let files = [("a.c", source), ("n.def", "3"), ("program", "#!/bin/sh\necho 4")];
    assert_eq!(outcome(&TestDir::with_sum(), &files), "AC");
}

#[test]
fn a_cases_own_files_win_and_every_run_gets_a_fresh_copy() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.case("sum/2", "1 2\n", "3\n");
    let appends = "open('n.txt', 'a').write('3'); print(open('n.txt').read())";
    assert_eq!(outcome(&dir, &[("a.py", appends), ("n.txt", "")]), "AC");
    dir.write("sum/problem.toml", "input_file = 'a.txt'\noutput_file = 'b.txt'");
    let adds = "print(sum(map(int, open('a.txt').read().split())), file=open('b.txt', 'w'))";
    assert_eq!(outcome(&dir, &[("a.py", adds), ("a.txt", "5 5")]), "AC");
    assert_eq!(outcome(&dir, &[("a.py", "pass"), ("b.txt", "3\n")]), "WA");
}

#[test]
fn a_trial_input_and_a_very_large_file_are_given_only_to_a_program_that_fails_without() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::with_sum();
    let prefers = "import os\nprint(4 if os.path.exists('input.txt') else 3)";
    assert_eq!(outcome(&dir, &[("a.py", prefers), ("input.txt", "")]), "AC left_out");
    assert_eq!(
        outcome(&dir, &[("a.py", "print(open('in.txt').read())"), ("in.txt", "3")]),
        "AC left_out"
    );
    let reads_start = "print(open('three.txt').read(1))";
    assert_eq!(outcome(&dir, &[("a.py", reads_start), ("three.txt", &"3".repeat(33 << 20))]), "AC");
}

#[test]
fn a_commands_argument_means_the_cases_file_and_not_a_leftover() {
    let dir = TestDir::new();
    dir.case("p/1", "real\n", "real\n").write("in.txt", "stray\n").write("out.txt", "stray\n");
    dir.run("test p --input-file in.txt --output-file out.txt -- cp ./in.txt out.txt").exits(0);
    assert_eq!(dir.read("out.txt"), "stray\n");
}

#[test]
fn a_checker_that_is_a_folder_runs_among_its_data() {
    let dir = TestDir::with_sum();
    dir.script("sum/checker/run", r#"cmp -s "$2" right.txt"#).write("sum/checker/right.txt", "7\n");
    dir.run("test sum -- echo 7").exits(0);
    dir.run("test sum -- echo 3").exits(1);
}
