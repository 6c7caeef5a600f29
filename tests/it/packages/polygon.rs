use super::{dir_with, of_cases};

const XML: &str = "polygon/problem.xml";

#[test]
fn points_follow_each_groups_policy_and_its_dependencies() {
    let dir = dir_with(&["polygon"]);
    assert_eq!(dir.outcome("polygon signed"), "AC 100/100");
    assert_eq!(dir.outcome("polygon small"), "WA 55/100");
    assert_eq!(dir.outcome("polygon not_two"), "WA 0/100");
    let result = dir.judge("polygon");
    assert_eq!(result["submission"], "right.sh");
    assert_eq!(of_cases(&result, "name"), "01 02 03 04 05");
    assert_eq!(of_cases(&result, "public"), "true false false false false");
}

#[test]
fn without_points_it_is_all_or_nothing() {
    let dir = dir_with(&["polygon"]);
    dir.change(XML, " points=", " unused=");
    assert_eq!(dir.outcome("polygon right"), "AC 100/100");
    assert_eq!(dir.outcome("polygon small"), "WA 0/100");
}

#[test]
fn verify_tells_the_validator_the_group_and_holds_solutions_to_their_tags() {
    let dir = dir_with(&["polygon"]);
    dir.run("verify polygon").exits(0).says("5 cases valid");
    dir.change(XML, "wrong-answer", "time-limit-exceeded");
    dir.run("verify polygon").exits(1).says("should get TLE");
}

#[test]
fn the_checker_reads_what_the_interactor_wrote() {
    let dir = dir_with(&["polygon"]);
    dir.script("polygon/files/ask.sh", "cat \"$1\"; read reply; echo \"$reply\" >\"$2\"");
    dir.change(XML, "<assets>", "<assets><interactor><source path='files/ask.sh'/></interactor>");
    assert_eq!(dir.outcome("polygon small"), "WA 55/100");
}

#[test]
fn a_checkers_points_are_a_percentage_if_the_package_says_so() {
    let dir = dir_with(&["polygon"]);
    dir.script("polygon/files/check.sh", "echo points 10 >&2; exit 7");
    assert_eq!(dir.outcome("polygon right --lenient"), "WA 10/100");
    dir.change(XML, "<judging ", "<judging treat-points-from-checker-as-percent='true' ");
    dir.run("import polygon --out w").exits(2).says("depends on is partly right");
    dir.run("import polygon --out w --ignore-unsupported").exits(0);
    for problem in ["polygon", "w/problems/polygon"] {
        assert_eq!(dir.outcome(&format!("{problem} right --ignore-unsupported")), "WA 3/100");
    }
}

#[test]
fn named_files_are_used() {
    let dir = dir_with(&["polygon"]);
    dir.change(
        XML,
        "input-file=\"\" output-file=\"stdout\"",
        "input-file='a.in' output-file='a.out'",
    );
    dir.script("filed", "read n <a.in; echo $((2 * n)) >a.out");
    assert_eq!(dir.outcome("polygon filed"), "AC 100/100");
}

#[test]
fn a_standard_checker_that_is_absent_is_replaced_aloud() {
    let dir = dir_with(&["polygon"]);
    dir.change(XML, "<checker ", "<checker name='std::rcmp4.cpp' ").change(
        XML,
        "check.sh",
        "check.cpp",
    );
    dir.run("test polygon signed").exits(0).says("`rcmp4` is not in the package");
    dir.run("test polygon nearly").exits(1);
}

#[test]
fn a_faulty_package_is_refused_with_the_cause() {
    for (old, new, word) in [
        ("tests/%02d.a", "tests/%03d.a", "full package"),
        ("tests/%02d.a", "../right%d", "outside the package"),
        ("files/check.sh", "/bin/true", "outside the package"),
        ("<judging ", "<judging run-count='2' ", "run-count"),
        ("<test-count>5", "<test-count>4", "<test-count>"),
        ("</problem>", "", "XML"),
        ("<assets>", &"<a>".repeat(100_000), "more than 64 deep"),
    ] {
        let dir = dir_with(&["polygon"]);
        dir.change(XML, old, new).run("test polygon right").exits(2).says(XML).says(word);
    }
}
