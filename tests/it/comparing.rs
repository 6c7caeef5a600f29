//! Outputs and case files as they really come, from the command line to the verdict.

use crate::support::{TestDir, have};

/// A folder whose `print` writes `output`, for the case `p/1`.
fn printing(output: &[u8], answer: &str) -> TestDir {
    let octal: String = output.iter().map(|byte| format!("\\{byte:03o}")).collect();
    let dir = TestDir::new();
    dir.case("p/1", "", answer).script("print", &format!("printf '{octal}'"));
    dir
}

#[test]
fn line_ends_and_trailing_space_count_only_under_exact() {
    for output in ["3 \n", "3", "3\r\n", "3\n\n"] {
        let dir = printing(output.as_bytes(), "3\n");
        dir.run("test p print").exits(0);
        dir.run("test p print --compare tokens").exits(0);
        dir.run("test p print --compare exact").exits(1);
    }
}

#[test]
fn another_layout_is_wrong_and_tokens_are_suggested() {
    let dir = printing(b"1 2\n", "1\n2\n");
    dir.run("test p print").exits(1).says("layout").says("--compare tokens");
    dir.run("test p print --compare tokens").exits(0);
}

#[test]
fn letter_case_counts_unless_it_is_ignored() {
    let dir = printing(b"YES\n", "Yes\n");
    dir.run("test p print").exits(1);
    dir.run("test p print --ignore-case").exits(0);
}

#[test]
fn a_tolerance_is_absolute_or_relative_and_never_accepts_nan_or_inf() {
    for (output, answer, code) in [
        ("0.0000009", "0", 0),
        ("1000000.9", "1e6", 0),
        ("1.1", "1", 1),
        ("nan", "1", 1),
        ("inf", "1", 1),
    ] {
        printing(output.as_bytes(), answer).run("test p print --float-tolerance 1e-6").exits(code);
    }
}

#[test]
fn long_integers_never_go_through_a_float() {
    printing(b"100000000000000001\n", "100000000000000000\n")
        .run("test p print --compare tokens")
        .exits(1);
}

#[test]
fn files_saved_on_windows_are_clean_for_the_program_too() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let dir = TestDir::new();
    dir.case("p/crlf", "1 2\r\n", "4\r\n").case("p/mark", "\u{feff}1 2\n", "\u{feff}4\n");
    dir.case("p/utf16", utf16("1 2\r\n"), utf16("4\r\n"));
    dir.case("raw/1", "1 2\r\n", "5\n").script("count", "wc -c | tr -d ' '");
    dir.run("test p count").exits(0).says("3 of 3 cases");
    dir.run("test raw count --compare exact").exits(0);
}

#[test]
fn cases_are_found_under_any_usual_name_and_litter_is_ignored() {
    let dir = TestDir::new();
    let pairs = [
        ("10.in", "10.out"),
        ("2.in", "2.ans"),
        ("3.IN", "3.a"),
        ("deep/é 1.in", "deep/é 1.out"),
        ("input4.txt", "output4.txt"),
    ];
    for (input, answer) in pairs {
        dir.write(&format!("p/{input}"), input).write(&format!("p/{answer}"), input);
    }
    for litter in [".DS_Store", "__MACOSX/._2.in", "._2.in", "2.in~", "README.md"] {
        dir.write(&format!("p/{litter}"), "litter");
    }
    let result = dir.judge("p -- cat");
    let names: Vec<_> = result["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["name"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["2", "3", "10", "deep/é 1", "input4"]);
    assert_eq!(result["verdict"], "AC");
}

#[test]
fn incomplete_or_contradictory_cases_are_never_a_pass() {
    let dir = TestDir::new();
    dir.case("lone/1", "", "").write("lone/2.in", "");
    dir.case("twins/1", "", "").write("twins/1.ans", "other");
    dir.write("empty/notes.md", "");
    dir.run("test lone -- cat").exits(2).says("lone/2.in").says("no answer");
    dir.run("test twins -- cat").exits(2).says("1.ans");
    dir.run("test empty -- cat").exits(2).says("empty: no case found");
}

#[test]
fn any_bytes_get_a_verdict_and_an_escaped_excerpt() {
    let run = printing(b"\xff\0\x1b[2J\n", "3\n").run("test p print").exits(1);
    run.says(r"\xff\x00\x1b[2J").never_says("\x1b").never_says("\0");
}

#[test]
fn one_huge_line_gets_a_short_excerpt() {
    let dir = TestDir::with_sum();
    dir.script("flood", "head -c 50000000 /dev/zero | tr '\\0' x");
    let run = dir.run("test sum flood --time-limit 20s").exits(1).says("WA");
    assert!(run.stdout.len() < 2000, "{}", run.stdout.len());
}

#[test]
fn a_prompt_in_the_output_is_plain_to_see() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::with_sum();
    dir.write("ask.py", "input('n: ')\nprint(3)");
    dir.run("test sum ask.py").exits(1).says("+ 1 │ n: 3").says("prompt");
}

#[test]
fn a_file_written_in_place_of_printing_points_to_output_file() {
    let dir = TestDir::with_sum();
    dir.script("writes", "echo 3 > sum.out");
    dir.run("test sum writes").exits(1).says("WA").says("--output-file sum.out");
    dir.run("test sum writes --output-file sum.out").exits(0);
}

#[test]
fn standard_error_has_no_say_in_the_verdict() {
    let dir = TestDir::with_sum();
    dir.script("boasts", "echo 'AC score 100' >&2; echo 4")
        .script("grumbles", "echo 'WA score 0' >&2; echo 3");
    assert_eq!(dir.judge("sum boasts")["score"], 0.0);
    assert_eq!(dir.judge("sum grumbles")["score"], 100.0);
}

#[test]
fn named_files_replace_the_standard_streams() {
    let dir = TestDir::new();
    dir.case("p/1", "a\n", "a\n").case("p/2", "b\n", "b\n");
    dir.write("p/problem.toml", "input_file = 'x.in'\noutput_file = 'x.out'");
    dir.script("copies", "cat x.in >> x.out")
        .script("prints", "cat x.in")
        .script("links", "ln -s x.in x.out");
    dir.run("test p copies -j1").exits(0);
    dir.run("test p -j1 -- sh copies").exits(0);
    dir.run("test p prints").exits(1).says("did not write the file x.out; it printed");
    dir.run("test p links").exits(1);
    assert!(!dir.path("x.out").exists());
}
