//! Projects, and what their builds leave.

use super::{SUM_SH, grade, hand_in, test};
use crate::setups::{CONFINED, for_each_level_and_user};
use crate::support::{TestDir, have};

const MAKE: &str = "[project]\nbuild = 'make'\nrun = './sum'\n";
const SUM_C: &str = "#include <stdio.h>\nint main() { puts(\"3\"); }";
/// Starts as an executable does.
const OLD_PROGRAM: &str = "\x7fELF";

fn problem(settings: &str) -> TestDir {
    let dir = TestDir::with_sum();
    dir.write("sum/problem.toml", settings);
    dir
}

#[test]
fn a_makefile_that_builds_by_hand_builds_here() {
    if !have("make") {
        return;
    }
    let dir = problem(MAKE);
    let students = [
        ("cleans", "all:\n\trm sum\n\tcp a.sh sum\n", ("sum", OLD_PROGRAM)),
        ("hidden", "include .config.mk\nsum:\n\tcp $(A) sum\n", (".config.mk", "A = a.sh")),
        ("keeps", "sum:\n\tcp a.sh .obj/a\n\tcp .obj/a sum\n", (".obj/.keep", "")),
        ("makes", "sum:\n\tmkdir obj\n\tcp a.sh sum\n", ("obj/", "")),
        ("rule", "sum: | obj\n\tcp a.sh sum\nobj:\n\tmkdir obj\n", ("obj/README", "")),
    ];
    for (student, makefile, other) in students {
        hand_in(&dir, student, &[("a.sh", SUM_SH), ("Makefile", makefile), other]);
    }
    assert_eq!(grade(&dir, "sum"), ["cleans AC", "hidden AC", "keeps AC", "makes AC", "rule AC"]);
    assert_eq!(test(&dir, "sum", "hidden"), "AC");
}

#[test]
fn the_name_that_keeps_a_project_from_building_is_flagged() {
    if !have("make") {
        return;
    }
    let dir = problem(MAKE);
    let exe = "all:\n\tcp /bin/true sum.exe\n";
    hand_in(&dir, "exe", &[("a.sh", ""), ("Makefile", exe)]);
    hand_in(&dir, "make", &[("a.sh", ""), ("MakeFile", "sum:\n\tcp a.sh sum\n")]);
    hand_in(&dir, "plain", &[("a.sh", ""), ("Makefile", "sum:\n\tfalse\n")]);
    hand_in(&dir, "source", &[("A.sh", ""), ("Makefile", "sum: a.sh\n\tcp a.sh sum\n")]);
    hand_in(
        &dir,
        "unbuilt",
        &[("a.sh", ""), ("lib.o", "x"), ("Makefile", "sum:\n\tcp lib.o sum\n")],
    );
    let graded = grade(&dir, "sum");
    let expected = [
        "exe CE sum is needed, but the file is called sum.exe",
        "make CE Makefile is needed, but the file is called MakeFile",
        "plain CE",
        "source CE a.sh is needed, but the file is called A.sh",
        "unbuilt UNCLEAR the program needs lib.o, of which no source was handed in",
    ];
    assert_eq!(graded, expected);
}

#[test]
fn folders_links_and_many_files_reach_the_run() {
    for_each_level_and_user(CONFINED, |setup| {
        let dir = &setup.dir;
        let settings = "time_limit = '20s'\n[project]\nbuild = 'sh build'\nrun = 'bin/sum'";
        let build =
            "mkdir logs out && cp a.sh out/sum && ln -s out bin && ln -s \"$PWD/logs\" out/logs";
        dir.case("sum/1", "", "3\n").write("sum/problem.toml", settings).write("work/build", build);
        dir.script("work/a.sh", "echo 3 >bin/logs/n && cat logs/n");
        setup.run("test sum work").exits(0);
    });
    let dir = problem("[project]\nbuild = 'seq 6000 | xargs touch'\nrun = 'sh a.sh'");
    hand_in(&dir, "ana", &[("a.sh", "echo $(($(ls | wc -l) / 2000))")]);
    assert_eq!(test(&dir, "sum", "ana"), "AC");
}

#[test]
fn a_project_whose_work_is_in_another_language_gets_no_grade() {
    if !have("make") || !have("gcc") || !have("python3") {
        return;
    }
    let dir = problem(&format!("allowed_languages = ['c']\n{MAKE}"));
    let script = ("s.py", "#!/usr/bin/env python3\nprint(3)");
    let calls = "#include <stdlib.h>\nint main() { return system(\"python3 s.py\") != 0; }";
    let generates = "sum:\n\tpython3 s.py >/dev/null\n\tcc -o sum sum.c\n";
    hand_in(&dir, "calls", &[("sum.c", calls), script, ("Makefile", "sum:\n")]);
    hand_in(&dir, "copies", &[("sum.c", ""), script, ("Makefile", "sum:\n\tcp s.py sum\n")]);
    hand_in(&dir, "generates", &[("sum.c", SUM_C), script, ("Makefile", generates)]);
    let links = ("Makefile", "sum:\n\tln -s tool sum\n");
    hand_in(&dir, "links", &[("sum.c", ""), ("tool", script.1), links]);
    hand_in(&dir, "wrong", &[("sum.c", "int main() {}"), script, ("Makefile", "sum:\n")]);
    dir.run("grade class --problem sum --time-limit 20s");
    let report = dir.read_json("grades/results.json");
    let is_graded = |result: &serde_json::Value| result["score"].as_f64();
    let scores: Vec<_> = report["results"].as_array().unwrap().iter().map(is_graded).collect();
    assert_eq!(scores, [None, None, Some(100.0), None, Some(0.0)]);
}

#[test]
fn cargo_builds_a_package_with_its_features() {
    if !have("cargo") {
        return;
    }
    let dir = TestDir::with_sum();
    let manifest = "[package]\nname = 'a'\nedition = '2021'\n[features]\ndefault = ['on']\non = []";
    let main =
        "fn main() { println!(\"{}\", if cfg!(feature = \"on\") { env!(\"N\") } else { \"4\" }); }";
    let settings = (".cargo/config.toml", "[env]\nN = '3'");
    hand_in(&dir, "ana", &[("Cargo.toml", manifest), ("src/main.rs", main), settings]);
    assert_eq!(grade(&dir, "sum"), ["ana AC"]);
}
