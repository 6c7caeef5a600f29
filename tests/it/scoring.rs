//! Points, and the settings of single cases.

use crate::support::TestDir;

/// Each case's input is the credit that `cat` earns on it.
fn score(groups: &str, credits: &[(&str, f64)]) -> f64 {
    let dir = TestDir::new();
    dir.script("p/checker", "echo points $(cat $2); exit 7").write("p/problem.toml", groups);
    for (name, credit) in credits {
        dir.case(&format!("p/{name}"), credit.to_string(), "");
    }
    dir.judge("p -- cat")["score"].as_f64().unwrap()
}

#[test]
fn a_group_earns_the_mean_the_least_or_the_most_of_its_cases() {
    for (scoring, expected) in [("each", 30.0), ("all", 20.0), ("min", 20.0), ("max", 40.0)] {
        let groups = format!("groups = [{{ name = 'a', points = 40, scoring = '{scoring}' }}]");
        assert_eq!(score(&groups, &[("a/1", 0.5), ("a/2", 1.0)]), expected, "{scoring}");
    }
}

#[test]
fn a_group_earns_nothing_unless_all_that_it_requires_pass() {
    let groups = "groups = [{ name = 'c', points = 4, requires = ['b'] },
        { name = 'b', points = 2, requires = ['a'] }, { name = 'a', points = 1 }]";
    let with = |a, b| score(groups, &[("a/1", a), ("b/1", b), ("c/1", 1.0)]);
    assert_eq!([with(1.0, 1.0), with(1.0, 0.0), with(0.5, 1.0)], [7.0, 1.0, 0.5]);
}

#[test]
fn cases_without_points_of_their_own_share_what_is_left() {
    let credits = [("1", 1.0), ("2", 1.0), ("3", 0.0)];
    assert_eq!(score("cases.1.points = 60", &credits), 80.0);
    assert_eq!(score("cases = { 1.points = 1, 2.points = 2, 3.points = 4 }", &credits), 3.0);
}

#[test]
fn a_case_may_have_its_own_comparison_and_limits_which_a_flag_beats() {
    let dir = TestDir::new();
    dir.case("p/near/1", "100.5", "100")
        .case("p/near/2", "100.5", "100")
        .case("p/3", "a  b", "a b");
    let settings = "check.space_sensitive = true\n[cases.near]\ncheck.relative_tolerance = 0.01\n\
        [cases.'near/2']\ncheck.absolute_tolerance = 0.01\n[cases.'near/1']\nmemory_limit = '24MiB'";
    dir.write("p/problem.toml", settings);
    dir.script("hog", "held=$(head -c 30000000 /dev/zero | tr '\\0' x); cat");
    let verdicts = |flags: &str| {
        let result = dir.judge(&format!("p hog {flags}"));
        [0, 1, 2].map(|at| result["cases"][at]["verdict"].clone())
    };
    assert_eq!(verdicts(""), ["WA", "MLE", "WA"]);
    assert_eq!(verdicts("--memory-limit 256MiB"), ["WA", "AC", "WA"]);
    assert_eq!(verdicts("--memory-limit 256MiB --float-tolerance 0.01 --compare tokens")[2], "AC");
    dir.write("p/problem.toml", "cases.3.time_limit = '50ms'")
        .script("spin", "while :; do :; done");
    dir.run("test p spin --case 3").exits(1).says("the limit is 50 ms");
}

#[test]
fn settings_that_cannot_hold_are_refused() {
    let dir = TestDir::new();
    dir.case("p/a/1", "", "");
    for (settings, cause) in [
        ("cases.'a/2'.points = 1", "names no case or folder `a/2`"),
        ("groups = [{ name = 'a', requires = ['b'] }]", "`requires` names no group"),
        ("groups = [{ name = 'a', points = 5 }]\ncases.a.points = 4", "4 points, out of 5"),
        ("groups = [{ name = 'a', scoring = 'all' }]\ncases.a.points = 4", "scored as a whole"),
        ("cases.a.check.args = 'x'", "no checker is used"),
        ("cases.a.time_limt = '1s'", "did you mean `time_limit`?"),
        ("check = { compare = 'lines', space_sensitive = true }", "only when tokens"),
    ] {
        dir.write("p/problem.toml", settings).run("test p -- cat").exits(2).says(cause);
    }
}
