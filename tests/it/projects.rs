//! Submissions that are whole folders, built by their problem's command or by Cargo.

use crate::setups::for_each_level_and_user;
use crate::support::{TestDir, assert_has, have, zipped};

const MAKE: &str = "time_limit = '10s'\n[project]\nbuild = 'make'\nrun = './sum'\n";
/// Builds a script, which costs no compiler.
const MAKEFILE: &str = "sum: src/sum.sh\n\tcp src/sum.sh sum\n";
const RIGHT: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";
const WRONG: &str = "#!/bin/sh\necho 0\n";
const SUM_C: &str = "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }";

fn problem(settings: &str) -> TestDir {
    let dir = TestDir::with_sum();
    dir.write("sum/problem.toml", settings);
    dir
}

fn verdicts(dir: &TestDir, line: &str) -> Vec<String> {
    dir.run(line);
    let report = dir.read_json("grades/results.json");
    let results = report["results"].as_array().unwrap().iter();
    results
        .map(|result| format!("{} {}", result["student"], result["verdict"]).replace('"', ""))
        .collect()
}

#[test]
fn an_old_product_never_stands_in_for_its_source() {
    if !have("make") {
        return;
    }
    let dir = problem(MAKE);
    dir.write("work/Makefile", MAKEFILE).write("work/src/sum.sh", WRONG).write("work/sum", RIGHT);
    assert_eq!(dir.judge("sum work")["verdict"], "WA");
    dir.write("work/src/sum.sh", RIGHT.replace('\n', "\r\n"));
    assert_eq!(dir.judge("sum work")["verdict"], "AC");

    std::fs::copy("/bin/true", dir.path("work/sum")).unwrap();
    dir.write("work/Makefile", "all:\n");
    dir.run("test sum work").exits(1).says("the build left no file sum to run");
}

#[test]
fn a_failing_build_is_the_students_and_a_missing_tool_the_judges() {
    if !have("make") {
        return;
    }
    let dir = problem(MAKE);
    dir.write("work/Makefile", "sum:\n\t./absent.sh\n");
    let result = dir.judge("sum work");
    assert_eq!(result["verdict"], "CE");
    assert_has(result["message"].as_str().unwrap(), "absent.sh");
    dir.write("work/Makefile", "sum:\n\tno-such-compiler sum.c\n");
    dir.run("test sum work").exits(3).says("`no-such-compiler` is not installed");
    dir.write("sum/problem.toml", MAKE.replace("make", "no-such-make"));
    dir.run("test sum work").exits(3).says("`no-such-make` is not installed");
    dir.write("sum/problem.toml", "[project]\nbuild = 'make'");
    dir.run("test sum work").exits(2).says("has no `run`");
}

#[test]
fn a_makefile_cannot_read_an_answer_and_each_case_gets_a_fresh_copy() {
    if !have("make") {
        return;
    }
    for_each_level_and_user(&["full", "partial"], |setup| {
        let dir = &setup.dir;
        dir.write("sum/problem.toml", MAKE).case("sum/1", "", "3\n").case("sum/2", "", "3\n");
        let makefile = |source: &str| format!("sum:\n\tcat {source} >answer\n\tcp run.sh sum\n");
        dir.script("work/run.sh", "cat answer; echo 4 >answer").write("work/three", "3\n");
        dir.write("work/Makefile", makefile("three"));
        assert_eq!(setup.judge("sum work --jobs 1")["verdict"], "AC");
        dir.write("work/Makefile", makefile(&setup.path("sum/1.out")));
        assert_eq!(setup.judge("sum work")["verdict"], "CE");
        dir.write("sum/Makefile", makefile("1.out"));
        setup.run("test sum sum").exits(2).says("its build could read the answers");
    });
}

#[test]
fn a_class_is_graded_whatever_its_projects_are_wrapped_in() {
    if !have("make") {
        return;
    }
    let dir = problem(MAKE);
    dir.write("sum/supplied/Makefile", MAKEFILE).write("sum/solution/src/sum.sh", RIGHT);
    dir.write("class/ana/src/sum.sh", RIGHT);
    dir.write("class/bo/report.pdf", "%PDF-");
    let files = [("lab 1/src/sum.sh", RIGHT.as_bytes()), ("lab 1/Makefile", b"broken")];
    dir.write("class/bo/work.zip", zipped(&files));
    dir.write("class/cy/src/sum.sh", WRONG).write("class/cy/right.sh", RIGHT);
    dir.write("class/cy/GNUmakefile", "sum:\n\tcp right.sh sum\n");
    dir.write("class/di/old/src/sum.sh", WRONG).write("class/di/new/src/sum.sh", RIGHT);
    let graded = verdicts(&dir, "grade class --problem sum");
    assert_eq!(graded, ["ana AC", "bo AC", "cy WA", "di UNCLEAR"]);
    dir.run("verify sum").exits(0);

    dir.write("sum/problem.toml", MAKE.replace("'make'", "'make && false'"));
    assert_eq!(verdicts(&dir, "grade class --problem sum")[0], "ana CE");
}

#[test]
fn cmake_builds_afresh_beside_a_build_folder_from_another_machine() {
    if !have("cmake") || !have("gcc") {
        return;
    }
    let dir =
        problem("[project]\nbuild = 'cmake -B build && cmake --build build'\nrun = 'build/sum'");
    let lists = "cmake_minimum_required(VERSION 3.10)\nproject(sum C)\nadd_executable(sum sum.c)";
    dir.write("work/CMakeLists.txt", lists).write("work/sum.c", SUM_C);
    dir.write("work/build/CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=/home/ana/sum\n");
    dir.run("test sum work").exits(0);
}

#[test]
fn cargo_builds_a_folder_that_rustc_cannot_with_the_crates_at_hand() {
    if !have("cargo") {
        return;
    }
    let dir = TestDir::with_sum();
    let manifest = "[package]\nname = 'lab'\nedition = '2021'\n[dependencies]\n";
    let main = "fn main() { println!(\"{}\", lab::n()); }";
    // ojudge's own build has downloaded this crate.
    dir.write("class/ana/lab/Cargo.toml", format!("{manifest}cfg-if = '1'"));
    dir.write(
        "class/ana/lab/src/lib.rs",
        "cfg_if::cfg_if! { if #[cfg(unix)] { pub fn n() -> u8 { 3 } } }",
    );
    dir.write("class/bo/Cargo.toml", format!("{manifest}no-such-crate = '1'"));
    dir.write("class/cy/Cargo.toml", manifest).write("class/cy/src/lib.rs", "");
    for folder in ["ana/lab", "bo", "cy"] {
        dir.write(&format!("class/{folder}/src/main.rs"), main);
    }
    dir.write("class/di/Cargo.toml", format!("{manifest}no-such-crate = '1'"));
    dir.write("class/di/src/main.rs", "fn main() { println!(\"3\"); }");
    assert_eq!(verdicts(&dir, "grade class --problem sum"), ["ana AC", "bo JE", "cy CE", "di AC"]);
    dir.run("test sum class/ana").exits(0);
}

#[test]
fn sanitize_holds_whatever_flags_the_makefile_has() {
    if !have("make") || !have("gcc") {
        return;
    }
    let dir = problem(MAKE);
    dir.write("work/Makefile", "sum: sum.c\n\tgcc -O0 -c sum.c\n\tgcc -o sum sum.o\n");
    dir.write(
        "work/sum.c",
        SUM_C.replace("printf(", "int n[2] = {0}; volatile int x = n[a + 1]; printf("),
    );
    dir.run("test sum work").exits(0);
    dir.run("test sum work --sanitize").exits(1).says("sum.c:2");
}

#[test]
fn sanitize_reaches_a_project_at_each_level_or_says_that_it_does_not() {
    if !have("make") || !have("gcc") {
        return;
    }
    for_each_level_and_user(&["full", "partial"], |setup| {
        let dir = &setup.dir;
        dir.case("sum/1", "1 2\n", "3\n")
            .write("sum/problem.toml", format!("sanitize = true\n{MAKE}"));
        let overflows =
            "#include <stdlib.h>\nint main() { int *volatile a = malloc(4); a[1] = 1; }";
        dir.write("work/sum.c", overflows).write("work/Makefile", "sum:\n");
        setup.run("test sum work").exits(1).says("heap-buffer-overflow");
        dir.write("work/Makefile", "CC = /usr/bin/cc\nsum:\n");
        setup.run("test sum work").exits(3).says("`sanitize` did not reach sum");
    });
}

#[test]
fn under_partial_isolation_a_build_runs_what_it_made_and_a_refusal_is_no_compile_error() {
    if !have("cmake") || !have("gcc") {
        return;
    }
    for_each_level_and_user(&["partial"], |setup| {
        let settings =
            "[project]\nbuild = 'cmake -B b && cmake --build b && sh more'\nrun = 'b/sum'";
        let lists =
            "cmake_minimum_required(VERSION 3.10)\nproject(sum C)\nadd_executable(sum sum.c)";
        setup.dir.case("sum/1", "1 2\n", "3\n").write("sum/problem.toml", settings);
        setup.dir.write("work/CMakeLists.txt", lists).write("work/sum.c", SUM_C);
        setup.dir.write("work/more", "touch b/sum && echo 1 2 | b/sum");
        setup.run("test sum work").exits(0);
        setup.dir.write("work/more", format!("cat {}", setup.path("notes"))).write("notes", "");
        setup.run("test sum work").exits(3).says("refused it permission to read");
    });
}

#[test]
fn a_makefile_finds_its_folder_for_products_or_makes_it() {
    if !have("make") {
        return;
    }
    let dir = problem(MAKE);
    let steps = "\n\tcp sum.sh obj/sum.o\n\tcp obj/sum.o sum\n";
    dir.write("work/sum.sh", RIGHT)
        .write("work/obj/sum.o", "")
        .write("work/obj/sum.d", "obj/sum.o: a");
    dir.write("work/Makefile", format!("sum:{steps}")).run("test sum work").exits(0);
    dir.write("work/Makefile", format!("sum: | obj{steps}obj:\n\tmkdir obj\n"));
    dir.run("test sum work").exits(0);
}

#[test]
fn settings_that_reach_less_than_they_seem_to_get_a_warning() {
    let dir = problem("[project]\nrun = 'sh a.sh'\n[languages.c]\nflags = '-ansi'");
    dir.script("work/a.sh", "echo 3").run("test sum work").exits(0).says("do not reach a project");
}
