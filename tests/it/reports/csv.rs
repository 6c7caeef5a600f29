//! `--report csv`

use super::*;

/// These columns of each row.
#[track_caller]
pub fn rows(sheet: &str, columns: &[&str]) -> Vec<String> {
    let sheet = sheet.strip_prefix('\u{feff}').expect("Excel needs a byte-order mark");
    let mut reader = ::csv::Reader::from_reader(sheet.as_bytes());
    let row = |row: Result<std::collections::HashMap<String, String>, _>| {
        let row = row.unwrap();
        columns.iter().map(|column| row[*column].as_str()).collect::<Vec<_>>().join(",")
    };
    reader.deserialize().map(row).collect()
}

const SCORES: [&str; 4] = ["case", "verdict", "score", "max_score"];

#[test]
fn each_case_has_a_row() {
    let run = workspace().run("test double squares.sh --report csv").exits(1);
    let expected = ["sample/1,WA,0,0", "secret/1,AC,50,50", "secret/2,WA,0,50"];
    assert_eq!(rows(&run.stdout, &SCORES), expected);
}

#[test]
fn a_compile_error_has_a_row_of_its_own() {
    let run = workspace().run("test double broken.sh --case secret/1 --report csv").exits(1);
    assert_eq!(rows(&run.stdout, &["case", "verdict", "cpu_ms"]), [",CE,", "secret/1,SKIPPED,"]);
}

#[test]
fn a_judge_error_or_an_interrupt_leaves_the_scores_empty() {
    let run = with_failing_checker().run("test double right.sh --report csv").exits(3);
    assert_eq!(rows(&run.stdout, &["verdict", "score"]), ["JE,"; 3]);
    assert_eq!(rows(&interrupted("csv"), &["verdict", "score"]), ["SKIPPED,"; 3]);
}

#[test]
fn names_and_messages_are_never_formulas() {
    let dir = TestDir::new();
    dir.case("p/+1", "", "").script("checker", "echo '@SUM(1)' >&2; exit 1").script(ODD_NAME, "");
    let run = dir.run(&format!("test p './{ODD_NAME}' --checker checker --report csv")).exits(1);
    assert_eq!(rows(&run.stdout, &["case", "message"]), ["'+1,'@SUM(1)"]);
    let run = dir.run(&format!("test p '{ODD_NAME}' --report csv")).exits(0);
    assert_eq!(rows(&run.stdout, &["submission"]), [format!("'{ODD_NAME}")]);
}

#[test]
fn of_a_class_it_is_the_grades_sheet() {
    let dir = with_class();
    let run = dir.run(&format!("{GRADE} --report csv")).exits(0);
    assert_eq!(run.stdout, dir.read("grades/grades.csv"));
    assert_eq!(rows(&run.stdout, &["name", "total"]), ["Zoë 张,100", "Bo,50", "'@cy <script>,"]);
}

#[test]
fn of_verify_it_lists_the_findings() {
    let run = with_listed_submissions().run("verify --report csv").exits(1);
    let expected = ["wrong_answer/right.sh,fault", "wrong_answer/squares.sh,passed"];
    assert!(rows(&run.stdout, &["subject", "status"]).ends_with(&expected.map(str::to_owned)));
}
