//! `ojudge stress` and `ojudge test --shrink`, on a problem that asks for the sum of an array.

use crate::support::{TestDir, have, repository};

const LOOSE: &str = "--generator sum/generator.c --reference sum/solution.sh";

/// A program that runs `step` for each `$x`, and prints `$sum`.
fn solver(dir: &TestDir, name: &str, step: &str) {
    dir.script(
        name,
        &format!("read n; read row; sum=0\nfor x in $row; do {step}; done\necho $sum"),
    );
}

/// With the problem `sum`, and `wrong.sh`, which leaves out numbers from 95 up.
fn dir() -> Option<TestDir> {
    let dir = TestDir::new();
    dir.write("sum/problem.toml", "").case("sum/cases/1", "2\n1 2\n", "3\n");
    dir.fixture("stress/generator.c", "sum/generator.c");
    dir.fixture("stress/validator.c", "sum/validator.c");
    solver(&dir, "sum/solution.sh", "sum=$((sum + x))");
    solver(&dir, "wrong.sh", "[ $x -lt 95 ] && sum=$((sum + x))");
    have("gcc").then_some(dir)
}

#[test]
fn a_failing_input_is_shrunk_shown_with_its_diff_and_saved() {
    let Some(dir) = dir() else { return };
    let run = dir.run("stress sum wrong.sh --rounds 100 --save out/small.in").exits(1);
    run.says("- 1 │ 95").says("+ 1 │ 0").says("saved as out/small.in");
    assert_eq!(dir.read("out/small.in"), "1\n95\n");
}

#[test]
fn a_right_program_passes_until_the_rounds_or_the_time_run_out() {
    let Some(dir) = dir() else { return };
    let run = dir.run("stress sum sum/solution.sh --rounds 7 --save small.in").exits(0);
    run.says("7 rounds").says("no failing input found");
    dir.run("stress sum --time 1ms -- sh sum/solution.sh").exits(0);
    assert!(!dir.path("small.in").exists());
}

#[test]
fn a_seed_gives_the_same_search_and_the_same_input_with_any_number_of_jobs() {
    let Some(dir) = dir() else { return };
    solver(&dir, "wraps.sh", "sum=$(((sum + x) % 300))");
    let found = |flags: &str| {
        let line = format!("stress sum wraps.sh --rounds 100 --report json {flags}");
        let result = dir.run(&line).exits(1).json()["results"][0].take();
        (result["message"].to_string(), result["cases"][0]["detail"].to_string())
    };
    let alone = found("--seed 7 -j 1");
    assert_eq!(found("--seed 7 -j 5"), alone);
    assert_ne!(found("--seed 8 -j 1").0, alone.0);
}

#[test]
fn a_smaller_input_must_fail_in_the_same_way() {
    let Some(dir) = dir() else { return };
    dir.script("mixed.sh", "read n\n[ $n -lt 3 ] && exit 4\n[ $n -lt 5 ] && exit 5\necho -1");
    for (size, smallest) in [(9, "5\n0 0 0 0 0\n"), (4, "3\n0 0 0\n")] {
        dir.run(&format!("stress sum mixed.sh --generator-args '1 {size}' --save small.in"))
            .exits(1);
        assert_eq!(dir.read("small.in"), smallest);
    }
}

#[test]
fn an_input_that_only_gets_plainer_is_not_said_to_have_shrunk() {
    let Some(dir) = dir() else { return };
    dir.script("fixed.sh", "echo 1; echo 99");
    let run = dir.run("stress sum wrong.sh --generator fixed.sh").exits(1);
    run.says("simplified, still 2 lines (5 B)").never_says("shrunk");
}

#[test]
fn an_interactive_problem_is_searched_and_shrunk_with_its_transcript() {
    let dir = TestDir::new();
    dir.write("echo/problem.toml", "").write("echo/cases/1.in", "1\n");
    dir.script("echo/interactor.sh", "cat $1; read reply; [ \"$reply\" = $(cat $1) ]");
    dir.script("echo/solution.sh", "read n; echo $n");
    dir.script("echo/generator.sh", "echo $1");
    dir.script("echo/validator.sh", "grep -qx '[0-9][0-9]*'");
    dir.script("digit.sh", "read n; echo $((n % 10))");
    dir.run("stress echo echo/solution.sh --rounds 3").exits(0);
    dir.run("stress echo digit.sh --add-case").exits(1).says("< 10").says("> 0");
    dir.run("test echo digit.sh").exits(1).says("stress-1");
    dir.run("test echo").exits(0).says("2 of 2 cases");
}

#[test]
fn a_smaller_input_that_the_reference_cannot_solve_is_passed_over_aloud() {
    let Some(dir) = dir() else { return };
    solver(&dir, "picky.sh", "[ $n -lt 3 ] && exit 1; sum=$((sum + x))");
    dir.script("always.sh", "echo -1");
    let line = "stress sum always.sh --reference picky.sh --generator-args '1 9' --save small.in";
    dir.run(line).exits(1).says("a smaller input was passed over").says("the reference failed");
    assert_eq!(dir.read("small.in"), "3\n0 0 0\n");
}

#[test]
fn loose_files_need_no_problem_and_without_a_validator_only_the_size_is_lowered() {
    let Some(dir) = dir() else { return };
    dir.run(&format!(
        "stress {LOOSE} --validator sum/validator.c --rounds 100 --save small.in -- sh wrong.sh"
    ))
    .exits(1);
    assert_eq!(dir.read("small.in"), "1\n95\n");

    dir.script("count.sh", "echo $2; seq -s ' ' $2");
    solver(&dir, "long.sh", "[ $x -lt 30 ] && sum=$((sum + x))");
    let line = "stress long.sh --generator count.sh --reference sum/solution.sh --max-size 100000000000000000";
    dir.run(&format!("{line} --rounds 100 --save small.in")).exits(1).says("size lowered to 30");
    assert!(dir.read("small.in").starts_with("30\n1 2 3 "));
}

#[test]
fn a_failing_tool_is_a_judge_error_whether_the_program_is_right_or_wrong() {
    let Some(dir) = dir() else { return };
    dir.script("broken.sh", "echo oops >&2; exit 9").write("broken.c", "int main( {");
    for (flag, said) in [
        ("--generator broken.sh", "the generator failed"),
        ("--validator broken.sh", "the validator refuses"),
        ("--reference broken.sh", "the reference failed"),
        ("--checker broken.sh", "checker"),
        ("--generator broken.c", "the generator does not compile"),
    ] {
        for program in ["wrong.sh", "sum/solution.sh"] {
            let run = dir.run(&format!("stress sum {program} {flag} --save small.in"));
            run.exits(3).says(said).never_says("failing input");
        }
    }
    dir.script("refuses.sh", "exit 1");
    dir.run("stress sum wrong.sh --checker refuses.sh").exits(3).says("reference's own answer");
    assert!(!dir.path("small.in").exists());
    dir.run("stress sum broken.c").exits(1).says("CE");
}

#[test]
fn what_is_lacking_is_named_with_the_flag_that_supplies_it() {
    let dir = TestDir::with_sum();
    dir.script("a.sh", "echo 0");
    for (line, said) in [
        ("stress sum", "needs a problem and a program"),
        ("stress sum a.sh", "--reference FILE"),
        ("stress sum a.sh --generator a.sh", "--reference FILE"),
        ("stress sum a.sh --generator absent.py", "absent.py"),
        ("stress a.sh --generator a.sh --reference a.sh --add-case", "needs a problem to add to"),
        ("stress matchsticks a.sh --add-case", "ojudge init"),
        ("stress matchsticks a.sh --save sum", "is a folder"),
        ("test sum a.sh --shrink --reference a.sh", "--validator FILE"),
        ("test sum a.sh --save small.in", "--shrink"),
        ("test matchsticks --shrink", "needs a program"),
    ] {
        dir.run(line).exits(2).says(said);
    }
}

#[test]
fn a_generator_that_ignores_its_arguments_gets_a_warning() {
    let Some(dir) = dir() else { return };
    dir.script("fixed.sh", "echo 1; echo 1");
    dir.run("stress sum wrong.sh --generator fixed.sh --rounds 3")
        .exits(0)
        .says("same input every time");
}

#[test]
fn an_added_case_joins_a_group_replaces_nothing_and_leaves_the_problem_sound() {
    let Some(dir) = dir() else { return };
    for file in ["sum/cases/1.in", "sum/cases/1.out"] {
        std::fs::remove_file(dir.path(file)).unwrap();
    }
    let group = |name| format!("[[groups]]\nname = '{name}'\ngenerate = ['1 2']\n");
    dir.write("sum/problem.toml", ["small", "large", "sample"].map(group).concat());
    dir.run("gen sum").exits(0);
    dir.case("sum/cases/large/stress-1", "1\n4\n", "4\n");
    dir.run("test sum wrong.sh").exits(0);

    let add = "stress sum wrong.sh --rounds 100 --add-case";
    dir.run(&format!("{add} --group lage")).exits(2).says("small, large, sample");
    dir.run(add).exits(1).says("large/stress-2.in");
    dir.run(add).exits(1).says("already the case");
    dir.run("gen sum").exits(0).says("0 files written").says("0 removed");
    dir.run("verify sum").exits(0);
    dir.run("test sum wrong.sh").exits(1).says("large/stress-2");
    let files =
        ["1.in", "2.in", "2.out"].map(|end| dir.read(&format!("sum/cases/large/stress-{end}")));
    assert_eq!(files, ["1\n4\n", "1\n95\n", "95\n"]);
}

#[test]
fn the_submission_cannot_read_the_reference() {
    let Some(dir) = dir() else { return };
    dir.script("cheat.sh", &format!("sh {}", dir.path("sum/solution.sh").display()));
    let line = format!("stress cheat.sh {LOOSE} --rounds 2 --report json");
    dir.run(&format!("{line} --sandbox off")).exits(0);
    let confined = dir.run(&line);
    if confined.json()["isolation"] == "none" {
        return crate::support::skip("this machine offers no isolation");
    }
    confined.exits(1);
}

#[test]
fn another_reference_does_not_move_an_inferred_time_limit() {
    let Some(dir) = dir() else { return };
    dir.write("sum/problem.toml", "time_limit = 'auto'");
    solver(&dir, "brute.sh", "sum=$((sum + x))");
    for line in ["test sum wrong.sh --shrink", "stress sum wrong.sh --rounds 1"] {
        let run = dir.run(&format!("{line} --reference brute.sh"));
        run.says("of solution.sh, rounded up").never_says("of brute.sh");
    }
}

#[test]
fn the_report_holds_the_answer_that_is_shown() {
    let Some(dir) = dir() else { return };
    let line = "stress sum crash.sh --rounds 1 --report json=r.json";
    dir.script("crash.sh", "exit 1").run(line).exits(1).says("expected:");
    let detail = &dir.read_json("r.json")["results"][0]["cases"][0]["detail"];
    assert_eq!(
        detail["answer"]["text"].as_str(),
        detail["input"]["text"].as_str().unwrap().lines().last()
    );
}

#[test]
fn test_offers_a_command_that_shrinks_its_failing_case_where_that_can_work() {
    let Some(dir) = dir() else { return };
    dir.case("sum/cases/2", "\u{feff}4\r\n10 98 20 30\r\n", "158\r\n");
    let stdout = dir.run("test sum wrong.sh").exits(1).stdout;
    let offer =
        stdout.lines().find_map(|line| line.trim().strip_prefix("shrink: ojudge ")).unwrap();
    let run = dir.run(&format!("{offer} --save small.in --report json")).exits(1);
    assert_eq!(run.json()["results"][0]["cases"][0]["name"], "2");
    run.says("- 1 │ 95").never_says("shrink: ");
    assert_eq!(dir.read("small.in"), "1\n95\n");

    dir.run("test sum sum/solution.sh --shrink").exits(0);
    dir.case("sum/cases/2", "1\n1\n", "2\n");
    dir.run("test sum wrong.sh --shrink").exits(1).says("the stored answer is not the reference's");
    std::fs::remove_file(dir.path("sum/validator.c")).unwrap();
    dir.run("test sum wrong.sh").exits(1).never_says("--shrink");
}

#[test]
fn many_boards_come_down_to_one_and_many_mazes_to_one_of_a_few_cells() {
    if !have("rustc") || !have("g++") || !have("python3") {
        return;
    }
    let dir = TestDir::new();
    let shrunk = |problem: &str, wrong: &str, arguments: &str| {
        let wrong = repository(&format!("problems/{problem}/submissions/wrong_answer/{wrong}"));
        let flags = format!("--generator-args '{arguments}' --shrink-time 600s --save small.in");
        dir.run(&format!("stress {problem} '{}' {flags}", wrong.display())).exits(1);
        dir.read("small.in")
    };
    let boards = shrunk("matchsticks", "no_blocking.c", "blocked 99 4 6 {seed}");
    assert!(boards.starts_with("1\n") && boards.lines().count() == 4, "{boards}");
    let mazes = shrunk("elixir-maze", "diagonal_moves.py", "far 100 20 20 10 {seed}");
    assert!(mazes.starts_with("2 2\n") && mazes.lines().count() == 4, "{mazes}");
}
