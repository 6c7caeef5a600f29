//! A failure that may not be the program's fault comes with its likely cause, and an ordinary one with none.

use super::{outcome, summary};
use crate::support::{Run, TestDir, have};

#[test]
fn a_choice_among_files_is_doubted_but_not_a_test_that_is_left_out() {
    if !have("python3") || !have("gcc") {
        return;
    }
    let (dir, wrong) = (TestDir::with_sum(), ("sum.py", "print(4)"));
    assert_eq!(outcome(&dir, &[wrong, ("final.py", "print(3)")]), "WA chosen");
    assert_eq!(outcome(&dir, &[wrong, ("test_sum.py", "import sum"), ("notes.txt", "")]), "WA");
    assert_eq!(outcome(&dir, &[("a.c", "int main() {}"), ("draft.c", "{")]), "WA left_out");
}

#[test]
fn a_name_in_another_letter_case_and_an_undefined_macro_are_named() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum();
    assert_eq!(
        outcome(&dir, &[("a.c", "#include \"Grid.h\"\nint main() {}"), ("grid.h", "")]),
        "CE include"
    );
    let local = "#include <stdio.h>\nint main() {\n#ifdef ONLINE_JUDGE\nputs(\"3\");\n#endif\n}";
    assert_eq!(outcome(&dir, &[("a.c", local)]), "WA macro");
    dir.write("sum/problem.toml", "online_judge = true");
    assert_eq!(outcome(&dir, &[("a.c", local)]), "AC");
}

#[test]
fn a_source_that_is_not_utf8_prints_what_its_author_sees() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::new();
    let source = "#include <stdio.h>\n// 这是我的第一次作业，请老师检查一下。\nint main() { puts(\"答案\"); }";
    dir.case("p/1", "", "答案\n").write("a.c", encoding_rs::GBK.encode(source).0);
    assert_eq!(summary(&dir.judge("p a.c")), "AC");
}

#[test]
fn a_file_in_another_folder_is_named_and_the_remedy_works() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.write("work/lib/n.h", "#include <stdio.h>\n#define N \"3\"");
    dir.write("work/src/a.c", "#include \"../lib/n.h\"\nint main() { puts(N); }");
    assert_eq!(summary(&dir.judge("sum work/src/a.c")), "CE include");
    assert_eq!(summary(&dir.judge("sum work")), "AC");
    dir.write("sum/checker.c", "#include \"../work/lib/n.h\"\nint main() {}");
    dir.run("test sum work").exits(3).says("names ../work/lib/n.h");
}

#[test]
fn a_project_that_needs_its_own_tool_is_no_compile_error() {
    if !have("go") {
        return;
    }
    let dir = TestDir::with_sum();
    let main = ("main.go", "package main\nimport \"example.test/n\"\nfunc main() { n.Print() }");
    assert_eq!(
        outcome(&dir, &[("go.mod", "module lab\nrequire example.test/n v1.0.0"), main]),
        "JE"
    );
    dir.run("test sum mine").exits(3).says("needs the Go modules that it requires");
}

#[test]
fn a_first_line_that_names_pypy_gets_it_or_a_doubt() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.write("a.py", "#!/usr/bin/env pypy3\nprint(4)");
    dir.script("bin/pypy3", r#"[ "$1" = -c ] && echo "$0" || echo 3"#);
    let path = format!("{}:{}", dir.path("bin").display(), std::env::var("PATH").unwrap());
    Run::of(dir.command("test sum a.py").env("PATH", path)).exits(0);
    dir.write("ojudge.toml", "[languages.python]\nother_interpreter = 'pypy0'");
    assert_eq!(summary(&dir.judge("sum a.py")), "WA interpreter");
}

#[test]
fn hash_seeds_are_fixed_except_under_repeat() {
    let dir = TestDir::new();
    dir.case("p/1", "", "0\n").script("seed", "echo $PYTHONHASHSEED");
    dir.run("test p seed").exits(0);
    dir.run("test p seed --env PYTHONHASHSEED=7").exits(1);
    dir.run("test p seed --repeat 2").exits(1);
}
