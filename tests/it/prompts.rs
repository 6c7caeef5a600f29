//! The comparisons that tolerate prompts, from their settings to a class's grades.

use crate::support::{SHELL, TestDir, assert_has, assert_lacks};

fn dir_with(check: &str, answer: &str) -> TestDir {
    let dir = TestDir::new();
    dir.case("p/1", "1 2\n", answer).write("p/problem.toml", format!("[check]\n{check}\n"));
    dir.script("right", "printf 'Two numbers? Sum: 3\\n'").script("wrong", "echo 'Sum: 13'");
    dir
}

#[test]
fn each_comparison_is_a_key_and_a_flag() {
    for (key, flag, answer) in [
        ("compare = 'ending'", "--compare ending", "3\n"),
        ("compare = 'contains'", "--compare contains", "\u{feff}Sum:\r\n3\r\n"),
        ("compare = 'regex'", "--compare regex", "\u{feff}Sum: 3$\r\n"),
        ("compare = 'substring'", "--compare substring", ": 3"),
        (r"extract = '-?\d+'", r"--extract '-?\d+'", "The sum is 3.\n"),
        (
            "compare = 'ending'\nfloat_tolerance = 0.1",
            "--compare ending --float-tolerance 0.1",
            "3.1",
        ),
    ] {
        for (dir, flag) in [(dir_with(key, answer), ""), (dir_with("", answer), flag)] {
            dir.run(&format!("test p right {flag}")).exits(0);
            dir.run(&format!("test p wrong {flag}")).exits(1).says("+ 1 │ Sum: 13");
        }
    }
}

#[test]
fn a_flag_keeps_what_it_does_not_replace() {
    dir_with("compare = 'ending'", "3.01").run("test p right --float-tolerance 0.1").exits(0);
    dir_with("float_tolerance = 0.1", "3.01").run("test p right --compare contains").exits(0);
    dir_with(r"extract = '\d+'", "x=3").run("test p right --compare tokens").exits(0);
}

#[test]
fn what_would_pass_every_program_is_an_error() {
    for (check, answer, said) in [
        ("compare = 'ending'", " \n", "1.out:1: the answer is empty"),
        ("compare = 'contains'", "", "1.out:1: the answer is empty"),
        ("compare = 'regex'", "\n", "1.out:1: the answer is empty"),
        ("compare = 'regex'", "3|\n", "1.out:1: the pattern matches the empty string"),
        ("compare = 'regex'", "(3\n", "1.out:1: the pattern is not valid: unclosed group"),
        (r"extract = '\d*'", "3", "problem.toml:2: the pattern matches the empty string"),
        (r"extract = 'x=(\d)'", "3", "1.out:1: `extract` takes nothing"),
        (r"extract = 'x=(\d*)'", "x=", "1.out:1: `extract` takes nothing"),
        ("compare = 'regex'\nfloat_tolerance = 1e-6", "3", "problem.toml:2: a float tolerance"),
    ] {
        dir_with(check, answer).run("test p right").exits(2).says(said).says("fix: ");
    }
    dir_with("", "").run("test p right --compare ending").exits(2).says("the answer is empty");
    let dir = dir_with("compare = 'ending'\n[cases.a]\noutput = ''", "3");
    dir.run("test p right").exits(2).says("problem.toml:4: the answer is empty");
}

#[test]
fn an_answer_past_the_limit_is_refused() {
    let dir = dir_with("compare = 'contains'", "");
    std::fs::File::create(dir.path("p/1.out")).unwrap().set_len((64 << 20) + 1).unwrap();
    dir.run("test p right").exits(2).says("larger than 64 MiB, the limit for `contains`");
}

#[test]
fn a_references_output_is_never_taken_for_a_pattern() {
    let dir = dir_with("compare = 'regex'", "3");
    dir.write("ojudge.toml", SHELL).write("p/solution.sh", "echo '2+1'").write("p/2.in", "");
    dir.run("gen p").exits(2).says("its answers are patterns");
    assert!(!dir.path("p/2.out").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_class_is_told_of_ending_and_then_grouped_whatever_its_prompts() {
    let dir = TestDir::with_sum();
    dir.case("sum/2", "2 2\n", "4\n").write("ojudge.toml", SHELL);
    for (student, program) in [
        ("ana", "echo \"Numbers? $((a + b))\""),
        ("bo", "echo \"Give two: $((a - b))\""),
        ("cy", "echo \"a b>$((a - b))\""),
        ("di", "[ $a = 1 ] || echo 'so that is:'; echo $((a + b))"),
    ] {
        dir.write(&format!("class/{student}.sh"), format!("read a b; {program}"));
    }
    let said = dir.run("grade class --problem sum").exits(0).stdout;
    assert_has(&said, "1 of 4 would pass with `--compare ending`:");
    assert_lacks(&dir.read("grades/feedback/ana.html"), &["--compare"]);

    let digest = |student: usize| {
        dir.read_json("grades/results.json")["results"][student]["cases"][0]["output_digest"].take()
    };
    assert_ne!(digest(1), digest(2));
    for flag in ["--compare ending", r"--extract '-?\d+'"] {
        dir.run(&format!("grade class --problem sum {flag}")).exits(0);
        assert!(digest(0).is_null() && digest(1).is_string() && digest(1) == digest(2));
    }
}

#[test]
fn a_right_result_that_fails_by_a_small_thing_is_flagged_with_that_cause() {
    for (mode, answer, printed, cause) in [
        ("ending", "7", "The sum is 7.", "the full stop"),
        ("lines", "7", "The sum is 7.", "at its end, and the text before the answer"),
        ("ending", "7", r"a? b? 7\nThanks for playing", "the text after its last result"),
        ("lines", "7", r"\033[32m7\033[0m", "its colour codes"),
        ("lines", "a? 3\nb? 4\nSum: 7", "a? b? Sum: 7", "the typed input"),
        ("tokens", "a? b? Sum: 7", r"a? 3\nb? 4\nSum: 7", "the input, which it echoes"),
        ("contains", "“odd”", r#"It is "odd""#, "only look like"),
        ("ending", "7", "7 8 9", ""),
        ("ending", "It is even", r"It is even\nIt is odd", ""),
        ("ending", "2", "Enter 2 numbers:", ""),
        ("lines", "3\n4\n5", "5", ""),
    ] {
        let dir = TestDir::new();
        dir.case("p/sample/1", "3\n4\n", answer);
        let result = dir.judge(&format!("p --compare {mode} -- printf '{printed}'"));
        let case = &result["cases"][0];
        assert_eq!(case["verdict"], "WA");
        assert_eq!(case["doubt"]["kind"] == "near_miss", !cause.is_empty(), "{printed}: {case}");
        assert_has(case["message"].as_str().unwrap(), cause);
    }
}

#[test]
fn a_last_pause_is_told_from_a_wrong_exit_code() {
    let dir = TestDir::with_sum();
    for (end, kind) in
        [("read key", "pause"), ("echo Press Enter; read key", "pause"), ("exit 1", "exit_code")]
    {
        dir.script("work", &format!("read a b; echo 3; {end}"));
        let result = dir.judge("sum work --compare ending");
        assert_eq!(result["verdict"], "RE");
        assert_eq!(result["cases"][0]["doubt"]["kind"], kind, "{end}");
    }
}
