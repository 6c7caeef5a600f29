//! `[[rules]]`: what a student's source must, or must not, hold.

use super::*;
use crate::support::on_linux;

const RULES: &str = r#"
[[rules]]
forbid = '\bexpr\b'
message = "Do <without> expr."
penalty = "50%"

[[rules]]
require = '^read\b'
message = "Start with read."
penalty = 10
"#;
const WITH_EXPR: &str = "read n\n\nexpr $n + $n\n";

fn with_rules(files: &[(&str, &str)]) -> Course {
    let course = Course::with(files);
    // The built-in shell knows its comments and strings.
    course.write("ojudge.toml", "");
    course.write("problems/double/problem.toml", format!("{GROUPS}{RULES}"));
    course
}

#[test]
fn a_broken_rule_costs_its_penalty_and_is_named_with_its_place() {
    let course = with_rules(&[
        ("ana/a.sh", "read n # no expr\n: 'expr'\necho $((n * 2))\n"),
        ("bo/b.sh", WITH_EXPR),
        ("cy/c.sh", "n=$(cat)\necho \"$(expr $n + $n)\"\n"),
        ("di/d.sh", WITH_EXPR),
    ]);
    course.write("grades/adjustments.toml", "[students.di]\npoints = 90");
    course.grade("");
    let totals = || ["ana", "bo", "cy", "di"].map(|student| course.cell(student, "total"));
    assert_eq!(totals(), ["100", "50", "40", "90"]);
    assert_has(&course.cell("bo", "notes"), "b.sh:3 breaks a rule (penalty of 50%): Do <without>");
    assert_has(&course.cell("cy", "notes"), "c.sh breaks a rule (penalty of 10 points): Start");
    assert_has(&course.read("grades/feedback/bo.html"), "b.sh:3 breaks a rule");
    assert_has(&course.read("grades/index.html"), "Breaks a rule: Do &lt;without&gt; expr.");

    let milder = RULES.replace("50%", "20%");
    course.write("problems/double/problem.toml", format!("{GROUPS}{milder}"));
    assert_has(&course.grade(""), "0 cases run");
    assert_eq!(totals(), ["100", "80", "70", "90"]);
}

#[test]
fn only_the_students_own_judged_code_is_searched() {
    if !have("python3") {
        return;
    }
    let program = "import given, kit\nprint(int(input()) * 2)\n";
    let uses_helper = format!("import helper\n{program}");
    let course = Course::with(&[
        ("ana/double.py", program),
        ("ana/kit.py", "sorted([1])\n"),
        ("ana/draft.py", "import old\nsorted([])\n"),
        ("ana/old.py", "sorted([])\n"),
        ("bo/double.py", &uses_helper),
        ("bo/kit.py", "sorted([1])\n"),
        ("bo/helper.py", "'sorted('\nf'{sorted([])}'\n"),
    ]);
    course.write("problems/double/supplied/given.py", "sorted([2])\n");
    course.write("problems/double/starter/kit.py", "sorted([1])\n");
    let rule = "[[rules]]\nforbid = 'sorted\\('\nmessage = 'No.'";
    course.write("problems/double/problem.toml", format!("{GROUPS}{rule}"));
    course.grade("");
    assert_eq!(["ana", "bo"].map(|student| course.cell(student, "total")), ["100", "0"]);
    assert_has(&course.cell("bo", "notes"), "helper.py:2 breaks a rule (penalty of 100%): No.");
}

#[test]
fn a_handout_keeps_the_rules_and_a_broken_one_fails_the_test() {
    if !on_linux() {
        return;
    }
    let course = with_rules(&[("bo/b.sh", WITH_EXPR)]);
    course.0.run("handout double --out handout").exits(0);
    let reports = "--report junit=r.xml --report csv=r.csv --report gradescope=r.json";
    let run = course.0.run(&format!("test handout class/bo/b.sh {reports}")).exits(1);
    run.says("b.sh:3 breaks a rule (penalty of 50%)").says("1 rule broken");
    for report in ["r.xml", "r.csv", "r.json"] {
        assert_has(&course.read(report), "b.sh:3");
    }

    course.write("problems/double/solution.sh", WITH_EXPR);
    let output = course.run("class --problem double", 2);
    assert_has(&output, "the reference's solution.sh:3 breaks a rule");
    course.0.run("verify double").exits(1).says("solution.sh:3 breaks a rule");
}

#[test]
fn a_rule_that_cannot_be_meant_is_refused() {
    let course = Course::with(&[("ana/a.sh", RIGHT)]);
    for (keys, error) in [
        ("", "either `forbid` or `require`"),
        ("forbid = 'sort('", "unclosed group"),
        ("forbid = 'sort|'", "matches any source"),
        ("forbid = \"\\bsort\"", "single quotes"),
        ("forbid = 'a'\npenalty = '120%'", "a share up to 100%"),
    ] {
        course.write("problems/double/problem.toml", format!("[[rules]]\nmessage = 'm'\n{keys}"));
        assert_has(&course.run("class --problem double", 2), error);
    }
}

#[test]
fn the_starters_lines_and_unused_files_break_no_rule() {
    if !have("cc") {
        return;
    }
    let given = "#include <stdio.h>\n#include <stdlib.h>\nint check(void) { return abs(1); }\n";
    let main = |value: &str| {
        format!(
            "{given}int twice(int);\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", {value}); }}\n"
        )
    };
    let helper = "#include <stdlib.h>\nint twice(int n) { return n * abs(2); }\n";
    let unused = helper.replace("twice", "old");
    let course = Course::with(&[
        ("ana/main.c", &main("n * 2")),
        ("ana/old.c", &unused),
        ("ana/old.h", &unused),
        ("bo/main.c", &main("twice(n)")),
        ("bo/helper.c", helper),
    ]);
    course.write("problems/double/starter/main.c", given);
    let rule = "[[rules]]\nforbid = 'abs'\nmessage = 'No.'";
    course.write("problems/double/problem.toml", format!("{GROUPS}{rule}"));
    course.grade("");
    assert_eq!(["ana", "bo"].map(|student| course.cell(student, "total")), ["100", "0"]);
    assert_has(&course.cell("bo", "notes"), "helper.c:2 breaks a rule");
}

#[test]
fn a_rules_comment_reaches_all_who_break_it_and_never_follows_a_student_to_another_mistake() {
    let course = with_rules(&[("ana/a.sh", WITH_EXPR), ("bo/b.sh", "read n\nexpr $n + 1\n")]);
    course.write("grades/adjustments.toml", "[[mistakes]]\nlike = 'ana'\ncomment = 'Use $(( )).'");
    course.grade("");
    assert_has(&course.cell("bo", "notes"), "Use $(( )).");
    assert_has(&course.read("grades/feedback/ana.html"), "100, less 50% for a rule = 50");
    assert_lacks(&course.grade(""), &["earlier mistake"]);

    course.write("class/ana/a.sh", "read n\necho 0\n");
    for _ in 0..2 {
        assert_has(&course.grade(""), "like ana went to no one");
        assert_lacks(&course.cell("ana", "notes"), &["Use $(( ))."]);
    }
    course.write("class/bo/b.sh", WITH_EXPR);
    assert_has(&course.grade(""), "name bo, who still makes it");
    assert_has(&course.cell("bo", "notes"), "Use $(( )).");
    assert_lacks(&course.cell("ana", "notes"), &["Use $(( ))."]);
}
