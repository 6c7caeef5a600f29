use std::collections::BTreeSet;

use fastrand::Rng;
use proptest::prelude::*;

use super::*;
use crate::workflow::explore::shrink::{OracleAnswer, shrink_within};
use crate::workflow::explore::vary::{self, Constants};

fn learn(syntax: Syntax, cases: &[&str]) -> Format {
    Format::learn(syntax, &cases.iter().map(|case| case.as_bytes()).collect::<Vec<_>>())
}

/// What some hundred walks of three careful changes make of the cases.
fn variations(syntax: Syntax, cases: &[&str]) -> BTreeSet<String> {
    let format = learn(syntax, cases);
    let mut rng = Rng::with_seed(1);
    let mut made = BTreeSet::new();
    for case in cases.iter().cycle().take(300) {
        let mut input = case.as_bytes().to_vec();
        for _ in 0..3 {
            input =
                vary::carefully(&input, &format, &Constants::default(), &mut rng).unwrap_or(input);
            made.insert(String::from_utf8(input.clone()).unwrap());
        }
    }
    assert!(made.len() > 100, "{made:?}");
    made
}

fn numbers(line: &str) -> Vec<i64> {
    line.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn unlike(syntax: Syntax, cases: &[&str], input: &str) -> Vec<String> {
    learn(syntax, cases).unlike(input.as_bytes()).iter().map(ToString::to_string).collect()
}

#[test]
fn three_numbers_stay_three_even_where_the_first_could_count_the_others() {
    let made = variations(Syntax::Lines, &["2 6 8\n", "2 8 6\n", "6 2 8\n"]);
    assert!(made.iter().all(|input| numbers(input).len() == 3 && input.ends_with('\n')));
    assert!(made.contains("6 6 2\n") && made.contains("-2 -6 -8\n"));
}

#[test]
fn a_count_still_counts_in_its_own_line_or_above_its_list() {
    for cases in [["3 1 2 3", "4 9 5 4 3"], ["3\n1 2 3\n", "1\n7\n"], ["2\n5\n6\n", "3\n9\n8\n7\n"]]
    {
        let made = variations(Syntax::Lines, &cases);
        let lengths: BTreeSet<_> = made.iter().map(|input| numbers(input).len()).collect();
        assert!(lengths.len() > 4, "{cases:?}");
        for input in made {
            assert_eq!(numbers(&input)[0], numbers(&input).len() as i64 - 1, "{input:?}");
        }
    }
}

#[test]
fn each_test_case_keeps_its_own_count() {
    for input in
        variations(Syntax::Lines, &["2\n3\n7 8 9\n2\n5 6\n", "3\n2\n4 9\n3\n9 8 7\n4\n5 6 7 8\n"])
    {
        let lines: Vec<_> = input.lines().map(numbers).collect();
        assert_eq!(lines[0][0] as usize * 2 + 1, lines.len(), "{input:?}");
        assert!(lines[1..].chunks(2).all(|test| test[0] == [test[1].len() as i64]), "{input:?}");
    }
}

#[test]
fn a_maze_stays_rectangular_and_keeps_its_start_and_its_closing_line() {
    let made = variations(Syntax::Lines, &["4 4\n.@##\n#...\n#.#.\n..#*\n0 0\n"]);
    for input in &made {
        let lines: Vec<_> = input.lines().collect();
        let [header, rows @ .., "0 0"] = &lines[..] else { panic!("{input:?}") };
        assert!(
            rows.iter().all(|row| numbers(header) == [rows.len() as i64, row.len() as i64]),
            "{input:?}"
        );
        assert_eq!((input.matches('@').count(), input.matches('*').count()), (1, 1), "{input:?}");
    }
    assert!(made.iter().any(|input| input.starts_with("3 4\n")));
}

#[test]
fn commands_dates_and_a_closing_mark_keep_their_form() {
    for input in variations(
        Syntax::Lines,
        &["add 5\nadd 7\npop\nend\n", "add 1\npop\npop\nadd 2\nadd 9\nend\n"],
    ) {
        let is_command = |line: &str| {
            line == "pop" || line.strip_prefix("add ").is_some_and(|n| numbers(n).len() == 1)
        };
        assert!(input.strip_suffix("end\n").unwrap().lines().all(is_command), "{input:?}");
    }
    for input in variations(Syntax::Lines, &["12:30\n", "07:05\n"]) {
        let (hours, minutes) = input.trim_end().split_once(':').unwrap();
        assert!(hours.parse::<u128>().is_ok() && minutes.parse::<u128>().is_ok(), "{input:?}");
    }
    for input in variations(Syntax::Lines, &["4 7 0\n", "3 9 2 5 0\n"]) {
        assert_eq!(numbers(&input).iter().position(|&n| n == 0), Some(numbers(&input).len() - 1));
    }
}

#[test]
fn a_call_keeps_its_types() {
    let cases = [
        r#"f(1.5, (3, 4), [("F", 18), ("M", 23)])"#,
        r#"f(2.0, (7,), [("M", 9), ("F", 5), ("M", 1), ("M", 2)])"#,
    ];
    let person = r#"\("[FM]", -?\d+\)"#;
    let tuple = r"\((-?\d+,|-?\d+(, -?\d+)+)?\)";
    let shape =
        regex::Regex::new(&format!(r"^f\(-?\d+\.\d, {tuple}, \[({person}(, {person})*)?\]\)$"))
            .unwrap();
    let made = variations(Syntax::Call, &cases);
    for input in &made {
        assert!(shape.is_match(input), "{input}");
    }
    assert!(
        made.iter().any(|input| input.contains("[]"))
            && made.iter().any(|input| input.contains("()"))
    );
}

#[test]
fn options_and_file_names_stay_among_the_arguments() {
    for input in variations(
        Syntax::Arguments,
        &["-n\x003\x00--width=20\x00a.txt", "-n\x009\x00--width=5\x00b.txt"],
    ) {
        let ["-n", count, width, "a.txt" | "b.txt"] = input.split('\0').collect::<Vec<_>>()[..]
        else {
            panic!("{input:?}")
        };
        assert_eq!(
            numbers(count).len() + numbers(width.strip_prefix("--width=").unwrap()).len(),
            2
        );
    }
}

#[test]
fn an_input_says_how_it_is_unlike_the_cases() {
    let three = ["1 2 3", "6 2 1", "4 6 5"];
    assert_eq!(unlike(Syntax::Lines, &three, "2 3 1"), [""; 0]);
    assert_eq!(
        unlike(Syntax::Lines, &three, "-1 -1 3"),
        ["a negative number", "two numbers are equal"]
    );
    let grades = ["80 70 60 50\n85\n", "90 70 60 40\n50\n"];
    assert_eq!(unlike(Syntax::Lines, &grades, "70 80 60 50\n85\n"), ["line 1 is not in order"]);
    assert_eq!(unlike(Syntax::Lines, &grades, "80 70 60 50\n101\n"), ["a larger number in line 2"]);
    assert_eq!(
        unlike(Syntax::Lines, &["here and there\n", "cat\n"], "Cat 1\n"),
        ["a capital letter", "a digit"]
    );
    assert_eq!(
        unlike(Syntax::Call, &["f(3, [1, 5, 7])", "f(4, [2, 3, 9])"], "f(3, [])"),
        ["an empty list or text in argument 2"]
    );
    assert_eq!(
        unlike(Syntax::Call, &["f([('a', 9), ('b', 7)])"], "f([('a', 7), ('b', 7)])"),
        ["two entries share a number"]
    );
    let long_numbers = ["1 0", "00000000000000000000 99988877766655544433"];
    assert_eq!(unlike(Syntax::Lines, &long_numbers, "01 70"), ["a leading zero"]);
    let graphs = ["3 2\n1 2\n2 3\n", "4 3\n1 2\n3 4\n4 2\n"];
    assert_eq!(
        unlike(Syntax::Lines, &graphs, "3 2\n1 4\n2 3\n"),
        ["a number above the input's first in the listed lines"]
    );
}

#[test]
fn shrinking_keeps_the_count_and_the_values_that_the_cases_have() {
    let format = learn(Syntax::Lines, &["3\n10 20 30\n", "2\n7 9\n"]);
    let fails = |input: &[u8]| {
        let list = &numbers(str::from_utf8(input).unwrap())[1..];
        list.contains(&20) && list.iter().any(|&number| number > 500)
    };
    let small = shrink_within(&format, &|_| true, b"4\n9 20 7 8123\n".to_vec(), |candidates| {
        match candidates.enumerate().find(|(_, input)| fails(input)) {
            Some((index, input)) => OracleAnswer::Accepted { index, input },
            None => OracleAnswer::NoneAccepted,
        }
    });
    assert_eq!(str::from_utf8(&small).unwrap(), "2\n20 501\n");
}

proptest! {
    #![proptest_config(crate::support::testing::seeded(200))]

    #[test]
    fn any_text_can_be_learnt_varied_and_shrunk(
        cases in prop::collection::vec("([0-3] |[0-9]{1,20}|-|\\.|\n|\n|\r\n| |[a-c#é]|[()\\[\\]{},:'\"\\\\]|\0){0,30}", 1..4),
        seed: u64,
    ) {
        let cases: Vec<&str> = cases.iter().map(String::as_str).collect();
        let mut rng = Rng::with_seed(seed);
        for syntax in [Syntax::Lines, Syntax::Call, Syntax::Arguments] {
            let format = learn(syntax, &cases);
            prop_assert_eq!(format.unlike(cases[0].as_bytes()), []);
            let mut input = cases[0].as_bytes().to_vec();
            for change in [vary::carefully, vary::roughly].repeat(3) {
                input = change(&input, &format, &Constants::default(), &mut rng).unwrap_or(input);
                prop_assert!(str::from_utf8(&input).is_ok());
                vary::outlines(&input, &format);
            }
            shrink_within(&format, &|_| true, input, |candidates| {
                candidates.take(50).for_each(drop);
                OracleAnswer::NoneAccepted
            });
        }
    }
}

#[test]
fn a_format_that_counts_explain_only_in_part_keeps_its_lengths() {
    let two_matrices = ["2 2\n1 2\n3 4\n5 6\n7 8\n", "3 2\n9 2\n3 4\n5 6\n7 8\n4 4\n6 5\n"];
    for input in variations(Syntax::Lines, &two_matrices) {
        let lines: Vec<_> = input.lines().map(numbers).collect();
        assert_eq!(lines[0][0] as usize * 2 + 1, lines.len(), "{input:?}");
        assert!(lines[1..].iter().all(|row| row.len() as i64 == lines[0][1]), "{input:?}");
    }
    for input in variations(Syntax::Lines, &["1 50\n2 30\n3\n0\n", "1 7\n3\n1 9\n2 4\n3\n0\n"]) {
        let is_choice = |line: &str| matches!(numbers(line)[..], [1 | 2, _] | [3]);
        assert!(input.strip_suffix("0\n").unwrap().lines().all(is_choice), "{input:?}");
    }
}

#[test]
fn a_position_a_pair_of_lists_and_a_first_command_have_habits_too() {
    assert_eq!(
        unlike(Syntax::Lines, &["25 12", "4 7", "30 1"], "4 15"),
        ["a larger number in place 2 of line 1"]
    );
    let products = ["dot([1, 2], [4, 3])", "dot([2], [3])"];
    assert_eq!(
        unlike(Syntax::Call, &products, "dot([1, 2], [4])"),
        ["two counts or lengths differ"]
    );
    let stacks = ["2\npush 1\npop\n", "4\npush 2\npush 1\npop\npop\n"];
    assert_eq!(unlike(Syntax::Lines, &stacks, "2\npop\npush 2\n"), ["another first command"]);
}

#[test]
fn a_text_with_a_syntax_says_when_it_breaks_that() {
    let misplaced = ["other punctuation or spacing"];
    let sums = ["8 + 1", "1 + 10 + 100", "9 - 3 + 2 - 5"];
    assert_eq!(unlike(Syntax::Lines, &sums, "10 - 2 - 3"), [""; 0]);
    for broken in ["5- 2-", "5 + + 2", "5 + 2 -", "5 2 + 1", "1 -  2"] {
        assert_eq!(unlike(Syntax::Lines, &sums, broken), misplaced, "{broken}");
    }
    let strings = [r#""foo""#, r#""foo bar""#, r#""say \"hi" "baz" "zap""#];
    assert_eq!(unlike(Syntax::Lines, &strings, r#""a \"b" "c""#), [""; 0]);
    assert_eq!(unlike(Syntax::Lines, &strings, r#""foo" "a"#), ["an unpaired quote or bracket"]);
    assert_eq!(unlike(Syntax::Lines, &["a, b", "c d e", "f g."], ", a b"), [""; 0]);
}
