//! What only makes a build quicker changes no result, and a project reaches the files around it.

use crate::setups::for_each_level;
use crate::support::{TestDir, assert_has, assert_lacks, have};

#[test]
fn an_unset_variable_or_field_is_flagged_without_optimisation_and_under_werror() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::new();
    dir.case("p/cases/secret/1", "3\n", "3\n");
    dir.write("p/problem.toml", "[languages.c]\nflags = '-Wall -Werror'");
    let counting = |declaration: &str, counter: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n; {declaration}; scanf(\"%d\", &n);
            while (n--) {counter}++;\nprintf(\"%d\\n\", {counter}); }}"
        )
    };
    dir.write("class/variable.c", counting("int total", "total"));
    dir.write("class/field.c", counting("struct tally { int total; } all", "all.total"));
    dir.write("class/right.c", counting("int total = 0", "total"));
    dir.run("grade class --problem p");
    for id in ["variable", "field"] {
        assert_has(&dir.read(&format!("grades/feedback/{id}.html")), "passes or fails by luck");
    }
    assert_lacks(&dir.read("grades/feedback/right.html"), &["uninitialized", "by luck"]);
}

#[test]
fn javac_gets_an_archive_for_a_class_and_a_useless_one_changes_nothing() {
    if !have("javac") {
        return;
    }
    let dir = TestDir::new();
    dir.case("p/1", "", "3\n");
    let source = "class Main { public static void main(String[] all) { System.out.println(3); } }";
    for number in 0..10 {
        dir.write(&format!("class/s{number}/Main.java"), source);
    }
    // This compiler makes a useless archive, and fails unless it is given that.
    let real = which::which("javac").unwrap();
    let script = format!(
        r#"case $* in
            *ArchiveClassesAtExit*) echo junk >classes.jsa ;;
            *SharedArchiveFile*) exec {} "$@" ;;
            *) exit 1 ;;
        esac"#,
        real.display()
    );
    dir.script("bin/javac", &script);
    let build = format!("['{}', '-d', '.', '{{sources}}']", dir.path("bin/javac").display());
    dir.write("ojudge.toml", format!("[languages.java]\nbuild = {build}"));
    dir.run("grade class --problem p").exits(0);
    let result = &dir.read_json("grades/results.json")["results"][0];
    assert_eq!(result["verdict"], "AC");
    assert_lacks(&result["build"].to_string(), &["warning:", "[warning]", "classes.jsa"]);
}

#[test]
fn a_project_that_uses_files_outside_its_folder_gets_its_points_at_each_level() {
    if !have("gcc") || !have("make") {
        return;
    }
    for_each_level(&["full", "partial"], |setup| {
        let dir = &setup.dir;
        dir.case("p/cases/secret/1", "", "3\n");
        dir.write("p/problem.toml", "[project]\nbuild = 'make'\nrun = './add'");
        let script = |line: &str| {
            format!("add:\n\techo '#!/bin/sh' >add; echo '{line}' >>add; chmod +x add")
        };
        dir.write("class/built/app/Makefile", "add:\n\tgcc -o add ../lib/main.c");
        dir.write("class/built/lib/main.c", "#include <stdio.h>\nint main() { puts(\"3\"); }");
        dir.write("class/run/app/Makefile", script("sh ../lib/three.sh"));
        dir.write("class/run/app/a.c", "").write("class/run/lib/three.sh", "echo 3");
        dir.write("class/wrong/app/Makefile", script("sh ../lib/four.sh"));
        dir.write("class/wrong/app/a.c", "").write("class/wrong/lib/four.sh", "echo 4");
        dir.write("class/twice/p/Makefile", script("echo 4")).write("class/twice/p/a.c", "");
        dir.write("class/twice/final/Makefile", script("echo 3"));
        dir.write("class/twice/final/a.c", "");
        setup.run("grade class --problem p");
        let grades = dir.read("grades/grades.csv");
        for row in ["built,,100,100,", "run,,100,100,", "wrong,,0,0,", "twice,,,,"] {
            assert_has(&grades, row);
        }
    });
}

#[test]
fn each_case_that_a_trial_decides_has_its_own_control() {
    let dir = TestDir::new();
    dir.case("p/1", "1\n2\n", "3\n").case("p/2", "5\n6\n", "11\n");
    // The first case needs a keyboard. The second is right from its second run on, whatever its input.
    dir.script(
        "a.sh",
        r#"a=$(dd bs=99 count=1 | head -n 1); b=$(dd bs=99 count=1)
        if [ "$a" = 1 ]; then echo $((a + b)); elif [ -e seen ]; then echo 11; else touch seen; fi"#,
    );
    let result = dir.judge("p --jobs 1 -- ./a.sh");
    assert_eq!(result["cases"][0]["doubt"]["kind"], "keyboard");
    assert!(result["cases"][1]["doubt"].is_null());
}
