//! The keys of `[[solvers]]`, and the repositories that they fit.

use super::{SUM, report, rows, two_folders};
use crate::support::{Run, SHELL, TestDir, assert_has, have, repository};

#[test]
fn the_example_repository_passes_and_is_then_reused() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let dir = TestDir::new().cold();
    let run = || Run::of(dir.command("test --reuse").current_dir(repository("examples/solvers")));
    run().exits(0).says("4 of 4 programs accepted").never_says("reused");
    assert_eq!(run().exits(0).stdout.matches(" reused").count(), 4);
}

#[test]
fn solvers_are_chosen_by_glob_or_by_file_from_any_folder() {
    let dir = two_folders();
    dir.write("a/slow.sh", "echo 3").write("a/notes.txt", "no solver");
    assert_eq!(rows(&report(&dir, "")), ["a/slow.sh a WA 2", "a/sol.sh a AC 2", "b/sol.sh b AC 2"]);
    assert_eq!(
        rows(&report(&dir, "--only b --only '*/slow.*'")),
        ["a/slow.sh a WA 2", "b/sol.sh b AC 2"]
    );
    let inside = Run::of(dir.command("test slow.sh --report json").current_dir(dir.path("a")));
    assert_eq!(
        rows(&inside.says("again: ojudge test slow.sh --case 2").json()),
        ["a/slow.sh a WA 2"]
    );
    dir.run("test --only c").exits(2).says("no solver matches --only c");
}

#[test]
fn a_lone_file_is_judged_on_the_cases_in_its_folder_under_their_settings() {
    let dir = TestDir::new();
    dir.script("sol", "cat table").write("table", "0.3333\n").case("test/1", "", "0.333333\n");
    dir.run("test sol").exits(1);
    dir.write("problem.toml", "[check]\nfloat_tolerance = 1e-3\n").run("test sol").exits(0);
}

#[test]
fn a_solver_that_cannot_be_judged_is_one_row_and_the_others_run() {
    let dir = two_folders();
    dir.write("a/3.in", "5 5\n").write("empty/sol.sh", SUM);
    let run = dir.run("test --report json").exits(3).says("a/3.in: this input has no answer");
    assert_eq!(
        rows(&run.json()),
        ["b/sol.sh b AC 2", "a/sol.sh a JE 0", "empty/sol.sh empty JE 0"]
    );
    dir.write("ojudge.toml", dir.read("ojudge.toml") + "unanswered = 'skip'\nexclude = 'empty'\n");
    assert_eq!(rows(&report(&dir, "")), ["a/sol.sh a AC 2", "b/sol.sh b AC 2"]);
    assert_eq!(rows(&report(&dir, "--unanswered run"))[0], "a/sol.sh a AC 3");
}

#[test]
fn one_build_serves_all_solvers_and_its_failure_is_theirs() {
    let dir = TestDir::new();
    let settings = |build: &str| {
        let keys =
            "files = 'src/*.txt'\nproblem = 'data'\ncase = '{stem}.*'\nrun = 'out/{stem} {input}'";
        dir.write("ojudge.toml", format!("[[solvers]]\n{keys}\nbuild = '{build}'\n"));
    };
    settings("echo built >>log && mkdir -p out && for s in one two; do cp src/$s.txt out/$s; done");
    dir.script("src/one.txt", "cat $1").script("src/two.txt", "cat $1 $1");
    dir.case("data/one.1", "x\n", "x\n")
        .case("data/one.2", "y\n", "y\n")
        .case("data/two", "x\n", "x\nx\n");
    assert_eq!(rows(&report(&dir, "")), ["src/one.txt data AC 2", "src/two.txt data AC 1"]);
    assert_eq!(dir.read("log"), "built\n");
    settings("echo does not compile; false");
    dir.run("test").exits(1).says("does not compile").never_says("AC ");
    settings("no-such-tool");
    dir.run("test").exits(3).says("no-such-tool");
}

#[test]
fn a_build_line_gets_the_solvers_folder_as_it_is_named() {
    for (folder, build) in
        [("a\tb", "cp {dir}/sum.txt built"), ("übung,1", r#"cp "{dir}/sum.txt" built"#)]
    {
        let dir = TestDir::new();
        let keys = "files = '*/sum.txt'\nproblem = 'data'\nrun = 'sh built'";
        dir.write("ojudge.toml", format!("[[solvers]]\n{keys}\nbuild = '{build}'\n"));
        dir.write(&format!("{folder}/sum.txt"), SUM).case("data/1", "1 2\n", "3\n");
        dir.run("test").exits(0);
        assert_eq!(dir.read("built"), SUM, "{folder}");
    }
}

#[test]
fn a_test_program_names_its_problem_and_references_run_too() {
    let dir = TestDir::new();
    let table = "[[solvers]]\nfiles = '**/*.test.sh'\nproblem = 'judge/*/{problem}'\n";
    dir.write("ojudge.toml", format!("{SHELL}{table}")).case("judge/math/sum/1", "1 2\n", "3\n");
    let comment = "# verification-helper: PROBLEM https://example.org/problem/sum";
    dir.write("x/y/a.test.sh", format!("{comment}\n{SUM}")).write("b.test.sh", SUM);
    dir.write("problems/own/solution.sh", SUM).case("cases/own/1", "1 1\n", "2\n");
    let run = dir.run("test --report json").says("b.test.sh: names no problem");
    let wanted =
        ["solution.sh own AC 1", "x/y/a.test.sh judge/math/sum AC 1", "b.test.sh b.test.sh JE 0"];
    assert_eq!(rows(&run.json()), wanted);
}

#[test]
fn cases_may_lie_in_a_file_of_cargo_compete() {
    let dir = TestDir::new();
    let table = "[[solvers]]\nfiles = '*.sh'\nproblem = 'testcases/{stem}.yml'\n";
    dir.write("ojudge.toml", format!("{SHELL}{table}")).write("a.sh", SUM);
    let suite = "---\ntype: Batch\ntimelimit: 2s\nmatch:\n  Float:\n    absolute_error: 0.1\n\
        cases:\n  - name: near\n    in: |\n      1 2\n    out: |\n      3.05\n\
        extend:\n  - {type: Text, path: ./a, in: /in/*.txt, out: /out/*.txt}\n";
    dir.write("testcases/a.yml", suite);
    dir.write("testcases/a/in/far.txt", "1 1\n").write("testcases/a/out/far.txt", "2.5\n");
    dir.run("test").exits(1).says("1 of 2 cases").says("far");
}

#[test]
fn wrong_settings_name_the_line_and_the_cause() {
    let dir = two_folders();
    for (keys, cause) in [
        ("files = '*.rb'", "no file matches `*.rb`"),
        ("files = '*/{a'", "ojudge.toml:2: `*/{a` is not a glob"),
        ("files = '*/*.sh'\nproblem = '{name}'", "ojudge.toml:3: unknown placeholder {name}"),
        ("files = '*/*.sh'\nrun = 'cat | sh'", "starts no shell"),
        ("file = '*/*.sh'", "did you mean `files`?"),
    ] {
        dir.write("ojudge.toml", format!("[[solvers]]\n{keys}\n")).run("test").exits(2).says(cause);
    }
}

#[test]
fn the_lines_that_are_suggested_work() {
    if !have("python3") {
        return;
    }
    for (solver, case, key) in [
        ("NAME/sol.py", "NAME/1", "files = \"*/sol.py\""),
        ("2024/NAME/NAME.py", "2024/NAME/test/1", "files = \"*/*/*.py\""),
        ("NAME.py", "NAME.1", "case = \"{stem}.*\""),
        ("src/NAME.py", "tests/NAME/1", "problem = \"tests/{stem}\""),
    ] {
        let dir = TestDir::new();
        for name in ["a", "b"] {
            dir.write(&solver.replace("NAME", name), format!("print('{name}')"));
            dir.case(&case.replace("NAME", name), "", name);
        }
        let said = dir.run("test").exits(2).stderr;
        assert_has(&said, key);
        dir.write("ojudge.toml", &said[said.find("[[solvers]]").unwrap()..]);
        dir.run("test").exits(0).says("2 of 2 programs accepted");
    }
}
