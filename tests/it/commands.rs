//! The commands' arguments, output and exit codes.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{OJUDGE, Run, TestDir, on_linux, repository};

/// `p` has `count` cases, whose answer is their number; `one` prints 1.
fn numbered(count: usize) -> TestDir {
    let dir = TestDir::new();
    for number in 1..=count {
        dir.case(&format!("p/{number}"), format!("{number}\n"), format!("{number}\n"));
    }
    dir.script("one", "echo 1");
    dir
}

#[test]
fn every_bundled_reference_passes_in_a_new_workspace() {
    let dir = TestDir::new();
    dir.run("init course").exits(0);
    Run::of(dir.command("test").current_dir(dir.path("course/cases")))
        .exits(0)
        .says("3 of 3 programs accepted")
        .never_says("bundled");
}

#[test]
fn a_bundled_problem_works_anywhere_and_its_checker_explains_a_losing_move() {
    let dir = TestDir::new();
    dir.script("other", "echo 001; echo 20-").script("loses", "echo 001; echo 00-");
    dir.run("test matchsticks other --case sample/1").exits(0).says("(bundled problem)");
    dir.run("test matchsticks loses --case sample/1").exits(1).says("board 2: 00-");
}

#[test]
fn a_bundled_program_needs_no_rust_until_it_is_changed() {
    let dir = TestDir::new();
    let without_rust = |line: &str| Run::of(dir.command(line).env("PATH", ""));
    dir.script("loses", "echo 001; echo 00-");
    without_rust("test matchsticks loses --case sample/1").exits(1).says("board 2: 00-");

    dir.script("old/rustc", r#"[ "$1" = --version ] && echo rustc 1.63.0"#);
    let mut with_old_rust = dir.command("test matchsticks loses --case sample/1");
    Run::of(with_old_rust.env("PATH", dir.path("old"))).exits(1).says("board 2: 00-");

    dir.run("init .").exits(0);
    without_rust("test --case sample").exits(0).says("3 of 3 programs accepted");
    let checker = "problems/matchsticks/checker.rs";
    dir.write(checker, dir.read(checker) + "// Changed.\n");
    without_rust("test matchsticks loses").exits(3).says("`rustc` is not installed");
}

#[test]
fn a_program_cannot_use_the_ojudge_that_lies_among_its_tools() {
    if !on_linux() {
        return;
    }
    let dir = TestDir::with_sum();
    let installed = dir.write("bin/three", "3\n").path("bin/ojudge");
    Run::of(Command::new("cp").arg(OJUDGE).arg(&installed)).exits(0);
    let bin = dir.path("bin").display().to_string();
    dir.script("peeks", &format!("head -c 4 {bin}/ojudge | grep ELF || cat {bin}/three"));
    for level in ["full", "partial"] {
        let mut command = Command::new(&installed);
        command.args(["test", "sum", "peeks", "--allow-read", &bin]).current_dir(dir.path(""));
        command.env("OJUDGE_CACHE_DIR", dir.path("cache")).env("OJUDGE_MAX_ISOLATION", level);
        Run::of(&mut command).exits(0);
    }
}

#[test]
fn the_environment_that_uvx_makes_for_ojudge_alone_hides_no_python() {
    let dir = TestDir::with_sum();
    dir.script("own/python3", "echo 3").script("uvx/bin/python3", "echo 4");
    let install = |name: &str| {
        dir.write(&format!("uvx/lib/python3.12/site-packages/{name}-1.0.dist-info/RECORD"), "");
    };
    let under_uv = |active_environment: &str| {
        let path = std::env::join_paths([dir.path("uvx/bin"), dir.path("own")]).unwrap();
        let mut command = dir.command("test sum -- python3");
        command.env("PATH", path).env("UV", "uv").env("VIRTUAL_ENV", dir.path(active_environment));
        Run::of(&mut command)
    };
    install("ojudge");
    under_uv("other").exits(0);
    under_uv("uvx").exits(1).says("got \"4\"");
    install("numpy");
    under_uv("other").exits(1).says("got \"4\"");
}

#[test]
fn a_path_among_a_workspaces_cases_means_the_problem() {
    let dir = TestDir::new();
    dir.script("other", "echo 001; echo 20-");
    let path = repository("cases/matchsticks/sample");
    let result = dir.judge(&format!("'{}' other --case sample/1", path.display()));
    assert_eq!((&result["problem"], &result["verdict"]), (&json!("matchsticks"), &json!("AC")));
}

#[test]
fn a_new_problem_is_listed_answered_and_verified() {
    let dir = TestDir::new();
    dir.run("new two-sum").exits(2).says("ojudge init");
    dir.write("ojudge.toml", "").run("new two-sum").exits(0);
    dir.run("new two-sum").exits(2).says("exists already");
    dir.run("new ../up").exits(2);
    dir.write("cases/two-sum/more/1.in", "4 5 6\n").run("gen").exits(0);
    assert_eq!(dir.read("cases/two-sum/more/1.out"), "15\n");
    dir.run("verify").exits(0);
    dir.run("list").exits(0).says("two-sum").says("Matchsticks (bundled)");
}

#[test]
fn init_replaces_nothing() {
    let dir = TestDir::new();
    dir.write("problems/matchsticks/solution.rs", "mine");
    dir.run("init").exits(2).says("solution.rs: exists already");
    assert_eq!(dir.read("problems/matchsticks/solution.rs"), "mine");
    assert!(!dir.path("cases").exists());
}

#[test]
fn completions_and_the_manual_page_know_the_flags() {
    TestDir::new().run("man").exits(0).says(".SH OJUDGE TEST").says(r"\-\-fail\-fast");
    TestDir::new().run("completions bash").exits(0).says("--fail-fast");
}

#[test]
fn a_wrong_call_exits_2_and_says_what_to_do() {
    let dir = numbered(1);
    dir.write("notes.txt", "hello");
    for (line, advice) in [
        ("test", "ojudge init"),
        ("verify", "ojudge init"),
        ("test matchstick one", "did you mean matchsticks?"),
        ("test one p", "name the problem"),
        ("test p", "name a submission"),
        ("test p absent.py", "absent.py"),
        ("test p notes.txt", "add the language to ojudge.toml"),
        ("test p -- no-such-command", "no such command"),
        ("test p one --case 7", "no case matches"),
        ("test p one --time-limit 2", "as in 1.5s"),
        ("test p one --jobs 0", "--jobs"),
        ("test p one --float-tolerance nan", "number"),
        ("test p one --float-tolerance 1e-6 --compare exact", "tokens"),
        ("test p one --output-file ../x", "plain file name"),
        ("test p one --checker-protocol kattis", "--checker FILE"),
        ("test p one --report json --report json", "its own file"),
        ("test p one --report json=p", "is a folder"),
        ("gen matchsticks", "ojudge init"),
    ] {
        dir.run(line).exits(2).says(advice);
    }
}

#[test]
fn the_json_report_has_the_documented_fields_in_natural_order() {
    let dir = numbered(10);
    dir.run("test p one -j4 --report json=out/report.json")
        .exits(1)
        .says("WA  1 of 10 cases, 10 of 100 points");
    let report = dir.read_json("out/report.json");
    let result = &report["results"][0];
    assert_eq!(report["format_version"], 1);
    for (field, value) in [
        ("problem", json!("p")),
        ("submission", json!("one")),
        ("verdict", json!("WA")),
        ("score", json!(10.0)),
        ("max_score", json!(100.0)),
    ] {
        assert_eq!(result[field], value);
    }
    for (case, number) in result["cases"].as_array().unwrap().iter().zip(1..) {
        assert_eq!(case["name"], number.to_string());
        assert_eq!(case["message"] == "", number == 1);
        assert!(
            case["cpu_ms"].is_f64()
                && case["wall_ms"].as_f64() > Some(0.0)
                && case["memory_kib"].as_u64() > Some(0)
        );
    }
}

#[test]
fn chosen_cases_give_no_score() {
    let dir = numbered(12);
    let result = dir.judge("p --case '1?' --case 2 -- cat");
    assert_eq!((result["cases"].as_array().unwrap().len(), &result["verdict"]), (4, &json!("AC")));
    assert!(result["score"].is_null());
}

#[test]
fn fail_fast_skips_the_rest() {
    let result = numbered(5).judge("p one --fail-fast -j1");
    let verdicts: Vec<_> =
        result["cases"].as_array().unwrap().iter().map(|case| &case["verdict"]).collect();
    assert_eq!(verdicts, ["AC", "WA", "SKIPPED", "SKIPPED", "SKIPPED"]);
    assert_eq!((&result["verdict"], &result["score"]), (&json!("WA"), &json!(null)));
}

#[test]
fn a_failure_shows_its_input_difference_standard_error_and_command() {
    let dir = TestDir::new();
    dir.case("p/it's [1]", "go\n", "a\nb c d\ne\n").case("p/2", "", "");
    dir.script(
        "my prog",
        "[ -n \"$(cat)\" ] || exit 0; echo a; echo b x d; echo e; echo thinking >&2",
    );
    let run = dir.run("test p 'my prog' --time-limit 3s -j2").exits(1);
    let run = run
        .says("│ go")
        .says("- 2 │ b c d")
        .says("+ 2 │ b x d")
        .says("│ thinking")
        .never_says("\x1b");
    let again =
        run.stdout.lines().find_map(|line| line.trim().strip_prefix("again: ojudge ")).unwrap();
    assert!(again.contains("--time-limit 3s") && !again.contains("jobs"), "{again}");
    dir.run(again).exits(1).says("0 of 1 case,");
    dir.run("test p 'my prog' --color always").says("\x1b[7m\x1b[31mx\x1b[0m");
}

#[test]
fn many_failures_are_shown_in_full_only_at_first() {
    let dir = numbered(20);
    let count = |line: &str, text: &str| dir.run(line).exits(1).stdout.matches(text).count();
    assert_eq!((count("test p one", "again:"), count("test p one", "  WA  ")), (3, 19));
    assert_eq!((count("test p one -v", "again:"), count("test p one -v", "  AC  ")), (19, 1));
    assert_eq!(count("test p one -q", "\n"), 1);
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let dir = numbered(3);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run =
        Run::of(dir.command("test p --report json=r.json -- cat").stdout(Stdio::from(writer)));
    assert_eq!(run.exits(0).stderr, "");
    assert!(dir.read("r.json").contains("\"AC\""));
}

#[test]
fn a_full_disk_is_an_error_not_a_pass() {
    if !crate::support::on_linux() {
        return;
    }
    numbered(1).run("test p one --report json=/dev/full").exits(2).says("free some disk space");
}
