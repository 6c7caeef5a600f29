use super::{dir_with, of_cases};
use crate::support::TestDir;

const FILE: &str = "fps/double.xml";

/// With a second problem, whose one answer is `same`.
fn with_two() -> TestDir {
    let dir = dir_with(&["fps"]);
    let second = "<item><title>Same</title><time_limit>2</time_limit>\
        <test_input>1</test_input><test_output>same</test_output></item></fps>";
    dir.change(FILE, "</fps>", second);
    dir
}

#[test]
fn the_tests_share_the_points_and_go_together_by_name() {
    let dir = dir_with(&["fps"]);
    assert_eq!(dir.outcome("fps/double.xml signed"), "AC 100/100");
    assert_eq!(dir.outcome("fps/double.xml small"), "WA 50/100");
    assert_eq!(of_cases(&dir.judge(FILE), "name"), "sample/1 test/b test/a");
    dir.run("verify fps/double.xml").exits(0).says("accepted/1.sh");
}

#[test]
fn a_testlib_checker_in_spj_gets_testlibs_arguments() {
    let dir = dir_with(&["fps"]);
    dir.change(
        FILE,
        "read answer <\"$2\"; read output <\"$3\";",
        "# registerTestlibCmd\nread output <\"$2\"; read answer <\"$3\";",
    );
    assert_eq!(dir.outcome("fps/double.xml signed"), "AC 100/100");
}

#[test]
fn one_of_several_problems_must_be_picked_by_number_or_title() {
    let dir = with_two();
    let asked = dir.run("test fps/double.xml right").exits(2);
    asked.says("1: 加倍").says("fps/double.xml#1").says("ojudge import");
    assert_eq!(dir.outcome("'fps/double.xml#1' right"), "AC 100/100");
    assert_eq!(dir.outcome("'fps/double.xml#Same' -- echo same"), "AC 100/100");
    dir.run("test 'fps/double.xml#3' right").exits(2).says("no problem `3`");
}

#[test]
fn a_faulty_problem_is_reported_and_the_others_are_verified_and_imported() {
    let dir = with_two();
    dir.change(FILE, "<test_output>same</test_output>", "");
    dir.run("verify fps/double.xml")
        .exits(2)
        .says("double.xml#2: the <test_input> `1` has no")
        .says("accepted/1.sh");
    dir.run("import fps/double.xml --out w").exits(2).says("double.xml#2");
    assert_eq!(dir.outcome("w/problems/double-1 right"), "AC 100/100");
}

#[test]
fn the_file_may_be_saved_in_utf_16() {
    let dir = dir_with(&["fps"]);
    let text = format!("\u{feff}{}", dir.read(FILE).replace('\n', "\r\n"));
    dir.write(FILE, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(dir.outcome("fps/double.xml small"), "WA 50/100");
}

#[test]
fn a_missing_limit_gets_a_warning() {
    with_two().run("test 'fps/double.xml#2' -- echo same").exits(0).says("no <memory_limit>");
}

#[test]
fn code_to_put_around_a_submission_is_refused() {
    let dir = dir_with(&["fps"]);
    dir.change(FILE, "</item>", "<append language='Java'>}</append></item>");
    dir.run("test fps/double.xml right").exits(2).says("`Java` programs must be whole");
}

/// Its tests have these names. The last is large.
fn with_tests(names: [&str; 3]) -> TestDir {
    let test = |(name, n): (&&str, u32)| {
        let answer = format!("<test_output name='{name}'>{}</test_output>", 2 * n);
        format!("<test_input name='{name}'>{n}\n</test_input>{answer}")
    };
    let tests: String = names.iter().zip([1, 2, 50]).map(test).collect();
    let dir = dir_with(&[]);
    dir.write("p.xml", format!("<fps><item>{tests}</item></fps>"));
    dir
}

#[test]
fn marks_in_the_tests_names_give_their_points_and_subtasks() {
    for (names, outcome) in [
        (["a[10]", "b[20]", "c[70]"], "WA 30/100"),
        (["a", "b[40]", "c[150]"], "WA 25/100"),
        (["a[10]", "b.1[20]", "b.2[70]"], "WA 10/100"),
        (["a[1]", "b[2]", "c[3]"], "WA 3/6"),
    ] {
        let dir = with_tests(names);
        dir.run("import p.xml --out w").exits(0);
        assert_eq!([dir.outcome("p.xml small"), dir.outcome("w/problems/p small")], [outcome; 2]);
    }
    with_tests(["a[1]", "b[2]", "c[3]"]).run("test p.xml right").says("6 marks, not 100");
}
