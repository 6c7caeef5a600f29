//! Every kind of submission is built, once, and run.

use std::fs;

use crate::support::{Run, TestDir, have};

/// The file from `fixtures/sum` is right on one case, and wrong on another.
fn judges_both_ways(tool: &str, file: &str, language: &str) {
    if !have(tool) {
        return;
    }
    let dir = TestDir::with_sum();
    dir.case("sum/2", "2 2\n", "5\n").fixture(&format!("sum/{file}"), file);
    let result = dir.judge(&format!("sum {file}"));
    assert_eq!(result["cases"][0]["verdict"], "AC", "{result}");
    assert_eq!(result["cases"][1]["verdict"], "WA", "{result}");
    assert_eq!(result["score"], 50.0);
    assert_eq!(result["build"]["language"], language);
    assert_ne!(result["build"]["version"], "");
}

#[test]
fn c_is_judged() {
    judges_both_ways("gcc", "sum.c", "C");
}

#[test]
fn cpp_is_judged() {
    judges_both_ways("g++", "sum.cpp", "C++");
}

#[test]
fn rust_is_judged() {
    judges_both_ways("rustc", "sum.rs", "Rust");
}

#[test]
fn java_is_judged() {
    judges_both_ways("javac", "Sum.java", "Java");
}

#[test]
fn python_is_judged() {
    judges_both_ways("python3", "sum.py", "Python");
}

#[test]
fn javascript_is_judged() {
    judges_both_ways("node", "sum.js", "JavaScript");
}

#[test]
fn go_is_judged() {
    judges_both_ways("go", "sum.go", "Go");
}

#[test]
fn csharp_is_judged() {
    judges_both_ways("mcs", "Sum.cs", "C#");
}

#[test]
fn the_report_records_the_build_command() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.fixture("sum/sum.c", "my sum.c");
    let result = dir.judge("sum 'my sum.c'");
    assert_eq!(result["build"]["command"], "gcc -O2 -std=gnu17 -o program 'my sum.c' -lm");
}

#[test]
fn an_executable_a_script_and_a_command_are_judged() {
    let dir = TestDir::new();
    dir.case("echo/1", "hi\n", "hi\n").script("copy", "exec cat");
    fs::copy("/bin/cat", dir.path("cat")).unwrap();
    for program in ["cat", "copy", "-- cat", "-- sh copy"] {
        assert_eq!(dir.judge(&format!("echo {program}"))["verdict"], "AC", "{program}");
    }
}

#[test]
fn a_command_runs_as_by_hand_with_no_shell_and_no_warning() {
    let dir = TestDir::new();
    dir.case("p/1", "", "$HOME; mine here\n").write("beside", "here\n");
    dir.script("show", r#"echo "$1 $MINE $(cat beside)""#);
    let run = Run::of(dir.command("test p --report json -- ./show '$HOME;'").env("MINE", "mine"));
    assert_eq!(run.exits(0).never_says("warning").json()["isolation"], "none");
}

#[test]
fn a_folder_of_sources_is_one_program() {
    let dir = TestDir::with_sum();
    dir.write("rust/src/main.rs", "mod add; fn main() { println!(\"{}\", add::add(1, 2)); }");
    dir.write("rust/src/add/mod.rs", "pub fn add(a: u8, b: u8) -> u8 { a + b }");
    dir.write(
        "c/main.c",
        "#include <stdio.h>\n#include \"add.h\"\nint main() { printf(\"%d\", add(1, 2)); }",
    );
    dir.write("c/add.h", "int add(int, int);")
        .write("c/add.c", "int add(int a, int b) { return a + b; }");
    dir.write("py/run.py", "from maths.add import add\nprint(add(1, 2))");
    dir.write("py/maths/add.py", "def add(a, b): return a + b").write("py/maths/__init__.py", "");
    dir.write("js/app.js", "console.log(require('./lib/add')(1, 2))");
    dir.write("js/lib/add.js", "module.exports = (a, b) => a + b");
    dir.write("java/App.java", "import m.Add; class App { public static void main(String[] a) { System.out.println(Add.add(1, 2)); } }");
    dir.write(
        "java/m/Add.java",
        "package m; public class Add { public static int add(int a, int b) { return a + b; } }",
    );
    dir.write(
        "go/main.go",
        "package main\nimport (\"fmt\"; \"mine/add\")\nfunc main() { fmt.Println(add.Add(1, 2)) }",
    );
    dir.write("go/add/add.go", "package add\nfunc Add(a, b int) int { return a + b }")
        .write("go/go.mod", "module mine\n");
    let tools = [
        ("rust", "rustc"),
        ("c", "gcc"),
        ("py", "python3"),
        ("js", "node"),
        ("java", "javac"),
        ("go", "go"),
    ];
    for (folder, _) in tools.into_iter().filter(|(_, tool)| have(tool)) {
        dir.run(&format!("test sum {folder}")).exits(0);
    }
}

const CALLS_ADD: &str =
    "#include <stdio.h>\nint add(int, int);\nint main() { printf(\"%d\", add(1, 2)); }";
const ADDS: &str = "int add(int a, int b) { return a + b; }";

#[test]
fn the_linker_decides_which_c_files_a_program_needs() {
    if !have("gcc") {
        return;
    }
    let built = |others: &[(&str, &str)]| {
        let dir = TestDir::with_sum();
        dir.write("mine/main.c", CALLS_ADD);
        for (name, text) in others {
            dir.write(&format!("mine/{name}"), text);
        }
        let result = dir.judge("sum mine");
        let command = result["build"]["command"].as_str().unwrap();
        format!("{} {}", result["verdict"], command.split_once("main.c ").unwrap().1)
    };
    assert_eq!(built(&[("setup.c", ADDS)]), r#""AC" setup.c -lm"#);
    assert_eq!(built(&[("test_add.c", ADDS)]), r#""AC" test_add.c -lm"#);
    assert_eq!(built(&[("add.c", ADDS), ("draft.c", "#error not yet")]), r#""AC" add.c -lm"#);
    let (mock, broken) = (("tests/mock.c", "int add() { return 0; }"), ("draft.c", "{"));
    assert_eq!(built(&[("add.c", ADDS), mock, broken]), r#""AC" add.c -lm"#);
    // Either could be meant.
    assert_eq!(built(&[("add.c", ADDS), ("old.c", ADDS)]), r#""CE" add.c old.c -lm"#);
    assert_eq!(built(&[("add.c", "int add(")]), r#""CE" add.c -lm"#);
}

#[test]
fn a_cpp_file_that_only_registers_itself_is_linked() {
    if !have("g++") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.write("mine/main.cpp", "#include <cstdio>\nint n; int main() { printf(\"%d\", n); }");
    dir.write("mine/plugin.cpp", "extern int n; static int once = n += 3;");
    dir.run("test sum mine").exits(0);
}

#[test]
fn only_a_problems_own_program_is_tried_as_cpp20_or_python_2() {
    if !have("g++") || !have("python3") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.write("ojudge.toml", "[languages.python2]\nbuild = []\nlocate = []\nrun = 'echo 3'");
    let cpp20 =
        "#include <cstdio>\nconsteval int f() { return 3; } int main() { printf(\"%d\", f()); }";
    for (name, text) in [("solution.cpp", cpp20), ("solution.py", "print 3")] {
        dir.write(&format!("sum/{name}"), text).write(name, text);
        assert_eq!(dir.judge("sum")["verdict"], "AC", "{name}");
        assert_eq!(dir.judge(&format!("sum {name}"))["verdict"], "CE", "{name}");
        fs::remove_file(dir.path(&format!("sum/{name}"))).unwrap();
    }
}

#[test]
fn sources_work_in_the_encodings_of_windows() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let gbk = |text: &str| encoding_rs::GBK.encode(text).0.into_owned();
    let python = "# 这是我的第一次作业，请老师检查一下。\nprint(len('两个数'))";
    let sources: [(&str, Vec<u8>); 8] = [
        ("a.py", gbk(python)),
        ("a.py", gbk(&format!("# coding: gbk\n{python}"))),
        ("a.py", gbk(&format!("# coding: utf-8\n{python}"))),
        ("a.py", b"# -*- coding: cp1252 -*-\nprint(ord('\xa3') - 160)".into()),
        ("a.py", utf16(python)),
        ("a.c", utf16(&format!("{CALLS_ADD}{ADDS}"))),
        ("a.c", b"#include <stdio.h>\nint main() { printf(\"%zu\", sizeof \"\xe9\xe9\"); }".into()),
        ("script", "\u{feff}#!/bin/sh\r\necho 3\r\n".into()),
    ];
    for (at, (name, content)) in sources.iter().enumerate() {
        let dir = TestDir::with_sum();
        assert_eq!(dir.write(name, content).judge(&format!("sum {name}"))["verdict"], "AC", "{at}");
    }
}

#[test]
fn a_file_that_lacks_its_neighbour_is_told_to_give_the_folder() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.write("work/main.py", "import helper").write("work/helper.py", "print(3)");
    dir.run("test sum work/main.py").exits(1).says("work/main.py names helper.py");
    dir.run("test sum work").exits(0).never_says("warning");
}

#[test]
fn several_mains_in_a_folder_are_unclear() {
    let dir = TestDir::with_sum();
    dir.write("mine/a.rs", "fn main() {}").write("mine/b.rs", "fn main() {}");
    let result =
        &dir.run("test sum mine --report json").exits(1).says("a.rs, b.rs").json()["results"][0];
    assert_eq!((result["verdict"].as_str(), result["score"].as_f64()), (Some("UNCLEAR"), None));
}

#[test]
fn a_compile_error_scores_zero_and_names_the_authors_file() {
    let dir = TestDir::with_sum();
    dir.write("broken.rs", "fn main() { nope }");
    let run = dir.run("test sum broken.rs --report json").exits(1).says("broken.rs:1");
    let result = &run.json()["results"][0];
    assert_eq!((result["verdict"].as_str(), result["score"].as_f64()), (Some("CE"), Some(0.0)));
}

#[test]
fn a_toolchain_that_can_build_or_run_nothing_is_the_judges_fault() {
    let dir = TestDir::with_sum();
    dir.fixture("sum/sum.rs", "sum.rs").write("sum.toy", "echo 3");
    dir.write(
        "ojudge.toml",
        "[languages.rust]\nflags = '--no-such-flag'\n\
         [languages.toy]\nextensions = ['toy']\nrun = 'sh --no-such-flag {entry}'\nempty_program = ':'",
    );
    for file in ["sum.rs", "sum.toy"] {
        let run = dir
            .run(&format!("test sum {file} --report json"))
            .exits(3)
            .says("even an empty program");
        assert!(run.json()["results"][0]["score"].is_null());
    }
}

/// A language whose every build prints another number.
const STAMPING: &str = r#"[languages.stamp]
extensions = ["stamp"]
build = ["sh", "-c", "echo echo $(od -An -N8 -tx8 /dev/urandom) > program", "{flags}"]
run = "sh {dir}/program"
"#;

#[test]
fn a_source_is_built_once_until_it_or_a_flag_changes() {
    let dir = TestDir::with_sum().cold();
    dir.write("ojudge.toml", STAMPING).write("a.stamp", "1").write("twin.stamp", "1");
    let build_of = |file: &str| dir.judge(&format!("sum {file}"))["cases"][0]["message"].take();
    let first = build_of("a.stamp");
    assert_eq!([&first, &first], [&build_of("a.stamp"), &build_of("twin.stamp")]);
    dir.write("a.stamp", "2");
    assert_ne!(first, build_of("a.stamp"));
    dir.write("ojudge.toml", format!("{STAMPING}flags = 'other'"));
    let flagged = build_of("twin.stamp");
    assert_ne!(first, flagged);
    fs::remove_dir_all(dir.path("cache")).unwrap();
    assert_ne!(flagged, build_of("twin.stamp"));
}

#[test]
fn an_edited_header_is_noticed_in_the_folder_and_in_a_library() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.write("ojudge.toml", "[languages.c]\nflags = '-I{workspace}/library'");
    dir.write("mine/main.c", "#include <stdio.h>\n#include <b.h>\n#include \"a.h\"\nint main() { printf(\"%d\", A + B); }");
    for (a, b, verdict) in [("1", "2", "AC"), ("5", "2", "WA"), ("5", "-2", "AC")] {
        dir.write("mine/a.h", format!("#define A {a}"));
        if a == "1" || b != "2" {
            dir.write("library/b.h", format!("#define B {b}"));
        }
        assert_eq!(dir.judge("sum mine")["verdict"], verdict, "{a} + {b}");
    }
}

#[test]
fn a_time_factor_scales_the_limit() {
    let dir = TestDir::with_sum();
    dir.write(
        "ojudge.toml",
        "[languages.shell]\nextensions = ['.sh']\nrun = 'sh {entry}'\ntime_factor = 2.5",
    );
    dir.write("loop.sh", "while :; do :; done");
    dir.run("test sum loop.sh --time-limit 40ms").exits(1).says("the limit is 100 ms");
}

#[test]
fn a_supplied_driver_calls_the_submission() {
    let dir = TestDir::with_sum();
    dir.write(
        "sum/supplied/main.rs",
        "mod solution; fn main() { println!(\"{}\", solution::add(1, 2)); }",
    );
    dir.write("ada.rs", "pub fn add(a: u8, b: u8) -> u8 { a + b }");
    dir.run("test sum ada.rs").exits(0);
}

#[test]
fn a_precompiled_header_changes_no_verdict() {
    if !have("g++") {
        return;
    }
    let dir = TestDir::with_sum().cold();
    let header = "#include <bits/stdc++.h>\n";
    for number in 0..6 {
        dir.write(
            &format!("sum/submissions/accepted/{number}.cpp"),
            format!("{header}int main() {{ std::puts(\"3\"); }} // {}", number % 2),
        );
    }
    let checked =
        format!("#define NDEBUG\n{header}int main() {{ assert(false); std::puts(\"3\"); }}");
    dir.write("sum/submissions/accepted/macro_first.cpp", checked);
    dir.write(
        "sum/submissions/run_time_error/asserts.cpp",
        format!("{header}int main() {{ assert(false); }}"),
    );
    dir.run("verify sum").exits(0);
    let made = fs::read_dir(dir.path("cache/precompiled")).unwrap().flatten();
    assert_eq!(made.filter(|entry| entry.path().join("bits/stdc++.h.gch").is_file()).count(), 1);
}

#[test]
fn python_2_without_its_interpreter_is_a_judge_error_that_says_what_to_install() {
    let dir = TestDir::with_sum();
    dir.write(
        "ojudge.toml",
        "[languages.python2]\nbuild = 'absent2 {entry}'\nrun = 'absent2 {entry}'",
    );
    dir.write("old.py", "#!/usr/bin/env python2\nprint 3\n");
    dir.run("test sum old.py").exits(3).says("install Python 2.7");
}

#[test]
fn pascal_ruby_php_and_shell_are_judged() {
    judges_both_ways("fpc", "sum.pas", "Pascal");
    judges_both_ways("ruby", "sum.rb", "Ruby");
    judges_both_ways("php", "sum.php", "PHP");
    judges_both_ways("bash", "sum.sh", "Shell");
}

#[test]
#[ignore = "the toolchains are too large for CI"]
fn haskell_and_kotlin_are_judged() {
    judges_both_ways("ghc", "sum.hs", "Haskell");
    judges_both_ways("kotlinc", "sum.kt", "Kotlin");
}

#[test]
fn a_fallback_language_counts_only_where_no_other_does() {
    if !have("python3") || !have("ruby") {
        return;
    }
    let dir = TestDir::with_sum();
    for (student, programs) in [("ana", &["py", "rb"][..]), ("bo", &["rb"]), ("cy", &[])] {
        dir.fixture("sum/sum.sh", &format!("class/{student}/sum.sh"));
        for end in programs {
            dir.fixture(&format!("sum/sum.{end}"), &format!("class/{student}/main.{end}"));
        }
    }
    let graded = dir.run("grade class --problem sum --report json").exits(0).json();
    for (at, (student, language)) in
        [("ana", "Python"), ("bo", "Ruby"), ("cy", "Shell")].into_iter().enumerate()
    {
        for result in [&graded["results"][at], &dir.judge(&format!("sum class/{student}"))] {
            assert_eq!([&result["verdict"], &result["build"]["language"]], ["AC", language]);
        }
    }
}
