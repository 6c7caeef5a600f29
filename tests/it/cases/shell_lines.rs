//! A program's own end counts wherever it stands in a shell's line.

use crate::support::{SHELL, TestDir, have};

const RIGHT: &str = "echo b; echo a";

fn verdict(dir: &TestDir, arguments: &str) -> String {
    dir.judge(arguments)["verdict"].as_str().unwrap().to_owned()
}

#[test]
fn a_crash_or_an_exit_code_is_not_hidden_by_what_follows_it() {
    for settings in [
        "command = '{program} | sort'",
        "command = '{program} > o.txt; sort o.txt'",
        "command = \"bash -c 'timeout 9 {program} | sort'\"",
        "command = 'sh work.sh | sort'\n[project]",
        "[project]\nrun = 'sh work.sh | sort'",
    ] {
        let dir = TestDir::new();
        dir.write("ojudge.toml", SHELL);
        dir.write("p/problem.toml", format!("[cases.1]\noutput = \"a\\nb\\n\"\n{settings}"));
        for (end, wanted) in [("", "AC"), ("exit 3", "RE"), ("kill -SEGV $$", "RE")] {
            dir.write("ana/work.sh", format!("{RIGHT}; {end}"));
            assert_eq!(verdict(&dir, "p ana"), wanted, "{settings}: {end}");
        }
        dir.run("test p ana --exit-code any").exits(1).says("SIGSEGV").never_says("ojudge_");
    }
}

#[test]
fn a_line_may_stop_reading_or_test_the_exit_code() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::new();
    dir.write("endless.py", "while True: print('a')").write("fails.py", "print('a'); exit(3)");
    for (command, program, wanted) in [
        ("{program} | head -1", "endless.py", "AC"),
        ("{program} | grep -v b | head -1", "endless.py", "AC"),
        ("{program} | head -1", "fails.py", "RE"),
        ("{program} || true", "fails.py", "AC"),
        ("{program}; test $? = 3", "fails.py", "AC"),
    ] {
        dir.write("p/problem.toml", format!("[cases.1]\noutput = 'a'\ncommand = '{command}'"));
        assert_eq!(verdict(&dir, &format!("p {program}")), wanted, "{command}");
    }
}

#[test]
fn a_build_fails_if_any_of_its_steps_does() {
    for build in ["sh -n a.sh 2>&1 | tee log", "sh -n a.sh; echo built"] {
        let dir = TestDir::with_sum();
        dir.write("sum/problem.toml", format!("[project]\nbuild = '{build}'\nrun = 'echo 3'"));
        assert_eq!(verdict(dir.write("ana/a.sh", "echo"), "sum ana"), "AC");
        assert_eq!(verdict(dir.write("ana/a.sh", "if"), "sum ana"), "CE");

        let dir = TestDir::new();
        let solvers = format!("[[solvers]]\nfiles = 'a.sh'\nbuild = '{build}'\nrun = 'echo 3'");
        dir.case("1", "", "3").write("ojudge.toml", solvers);
        assert_eq!(verdict(dir.write("a.sh", "echo"), ""), "AC");
        assert_eq!(verdict(dir.write("a.sh", "if"), ""), "CE");
    }
}

#[test]
fn a_solvers_placeholders_are_quoted_in_any_shells_line() {
    let dir = TestDir::new();
    dir.case("a b/1", "", "3").write("a b/it's.sh", "echo 3");
    let solvers = "[[solvers]]\nfiles = '*/*.sh'\nbuild = ['bash', '-ec', 'test -d {dir}']\n\
                   run = ['bash', '-c', 'sh \"{dir}\"/{stem}.sh | sort']";
    assert_eq!(verdict(dir.write("ojudge.toml", solvers), ""), "AC");
    assert_eq!(verdict(dir.write("a b/it's.sh", "echo 3; exit 1"), ""), "RE");
}
