//! What an audit of a class finds, says and writes.

use super::{MINDS_NO_TIES, RIGHT, all_of, audit, dir, proposals, solver};
use crate::support::{TestDir, assert_has, assert_lacks, have, zipped};

#[test]
fn wrong_programs_that_pass_are_stopped_and_right_ones_are_not() {
    let dir = dir();
    let run = dir.run("audit largest class --rounds 60 --report json=audit.json").exits(1);
    run.says("largest · 3 of 4 programs pass the 3 cases · 60 new inputs tried")
        .says("2 of those 3 fail on other inputs.")
        .says("unlike your cases: two numbers are equal")
        .says("ojudge audit largest --add audit/1.in");
    let found = dir.read_json("audit.json")["audit"].take();
    assert_eq!(all_of(&found, "stops"), ["bo", "chen"]);
    for (index, proposal) in proposals(&found).iter().enumerate() {
        let input = dir.read(&format!("audit/{}.in", index + 1));
        let largest = input.split_whitespace().map(|word| word.parse::<i64>().unwrap()).max();
        assert_eq!(proposal["input"], input);
        assert_eq!(
            dir.read(&format!("audit/{}.out", index + 1)),
            format!("{}\n", largest.unwrap())
        );
        assert_eq!(proposal["validated"], false);
    }
    let page = dir.read("audit/index.html");
    assert_has(&page, "<p>chen</p>");
    assert_lacks(&page, &["<p>ana", "<p>dev"]);
    dir.run("report audit.json").exits(1).says("2 of those 3 fail");
}

#[test]
fn the_same_seed_and_rounds_give_the_same_proposals_with_any_number_of_jobs() {
    let dir = dir();
    let alone = audit(&dir, "largest class --rounds 30 --seed 5 -j 1", 1);
    assert_eq!(audit(&dir, "largest class --rounds 30 --seed 5 -j 4", 1), alone);
}

#[test]
fn a_right_class_in_a_zip_gets_no_proposal_and_earlier_ones_are_removed() {
    let dir = dir();
    dir.run("audit largest class --rounds 30").exits(1);
    dir.write("right.zip", zipped(&[("ana.sh", dir.read("class/ana.sh").as_bytes())]));
    dir.run("audit largest right.zip --rounds 20").exits(0).says("No new input tells");
    assert!(!dir.path("audit/1.in").exists() && dir.path("audit/index.html").exists());
}

#[test]
fn a_validator_vouches_for_every_proposal_and_a_generator_reaches_further() {
    let dir = dir();
    dir.script(
        "largest/validator.sh",
        "read a b c rest\n[ -z \"$rest\" ] && [ $a -gt 0 -a $b -gt 0 -a $c -gt 0 ]",
    );
    dir.script("largest/generator.sh", "echo 1 4711 $2");
    solver(&dir, "class/eli.sh", &format!("{RIGHT}; [ $b = 4711 ] && m=0"));
    let found = audit(&dir, "largest class --rounds 80", 1);
    assert_eq!(all_of(&found, "stops"), ["bo", "eli"]);
    assert!(all_of(&found, "unlike").is_empty());
    assert!(proposals(&found).iter().all(|proposal| proposal["validated"] == true));
}

#[test]
fn where_most_of_the_class_agrees_the_reference_is_doubted() {
    let dir = dir();
    solver(&dir, "largest/solution.sh", MINDS_NO_TIES);
    solver(&dir, "class/chen.sh", RIGHT);
    dir.run("audit largest class --rounds 30").exits(1).says("the reference may be the wrong one");
}

#[test]
fn an_input_on_which_the_reference_is_undefined_is_no_proposal() {
    if !have("gcc") {
        return;
    }
    let dir = TestDir::new();
    dir.case("next/cases/1", "1\n", "2\n").case("next/cases/2", "2147483000\n", "2147483001\n");
    let source = "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n + 1); }\n\
                  long long limit = 2147483647;\n";
    dir.write("next/solution.c", source).write("next/problem.toml", "");
    dir.write(
        "class/ana.sh",
        "read n\n[ $n = 2147483647 ] && echo 0 && exit\necho $((10#$n + 1))\n",
    );
    dir.script("next/validator.sh", "read n\n[ $n -ge 0 -a $n -le 2147483647 ]");
    let found = audit(&dir, "next class --rounds 150", 0);
    assert_eq!(found["reference_failure"]["input"], "2147483647\n");
    assert_has(found["reference_failure"]["message"].as_str().unwrap(), "overflow");
}

#[test]
fn a_sign_that_the_reference_does_not_expect_is_told_of_but_not_proposed() {
    let dir = TestDir::new();
    let count = "seq $n | head -9 | grep -c . || true";
    dir.write("count/problem.toml", "").write("count/solution.sh", format!("read n\n{count}"));
    dir.case("count/cases/1", "1\n", "1\n").case("count/cases/2", "12\n", "9\n");
    dir.write("class/bo.sh", format!("read n\n[ $n -lt 0 ] && n=1\n{count}"));
    let found = audit(&dir, "count class --rounds 30", 0);
    assert_eq!(found["held_back"]["unlike"], serde_json::json!(["a negative number"]));

    // An answer of their own shows that the reference was written for negative numbers.
    let checks = format!("read n\n[ $n -lt 0 ] && echo invalid && exit\n{count}");
    dir.write("count/solution.sh", checks);
    let found = audit(&dir, "count class --rounds 30", 1);
    assert_eq!(proposals(&found)[0]["answer"], "invalid\n");
}

#[test]
fn a_functions_calls_are_varied() {
    if !have("python3") {
        return;
    }
    let dir = TestDir::new();
    let settings = "[function]\n[cases.a]\ninput = 'top([4, 9, 2])'\noutput = '9'\n";
    dir.write("top/problem.toml", settings)
        .write("top/solution.py", "def top(xs):\n    return max(xs)\n");
    dir.write("class/ana.py", "def top(xs):\n    return sorted(xs)[-1]\n");
    dir.write("class/bo.py", "def top(xs):\n    return max(xs[:3])\n");
    let found = audit(&dir, "top class --rounds 40", 1);
    assert_eq!(all_of(&found, "stops"), ["bo"]);
    assert_eq!(proposals(&found)[0]["input"].as_str().unwrap().matches(',').count(), 3);
    dir.run("audit top --add audit/1.in").exits(0);
    dir.run("test top class/bo.py").exits(1).says("audit-1");
    dir.run("test top class/ana.py").exits(0);
}

#[test]
fn proposals_inside_the_problem_or_the_class_are_no_cases_and_no_student() {
    let dir = dir();
    std::fs::rename(dir.path("largest/cases"), dir.path("largest/own")).unwrap();
    dir.run("audit largest class --rounds 30 --out largest/audit").exits(1);
    dir.run("audit largest class --rounds 30 --out class/audit").exits(1);
    dir.run("grade class --problem largest").exits(0).says("4 of 4 students graded; 12 cases run");
}

#[test]
fn a_folder_of_other_files_is_not_written_into() {
    let dir = dir();
    dir.write("audit/1.in", "mine");
    dir.run("audit largest class").exits(2).says("is not a folder of proposals");
    assert_eq!(dir.read("audit/1.in"), "mine");
}

#[test]
fn a_problem_that_cannot_be_varied_says_why() {
    let dir = dir();
    dir.write("hello/problem.toml", "[cases.only]\noutput = 'hi'\n")
        .write("hello/solution.sh", "echo hi");
    dir.run("audit hello").exits(2).says("has no case with an input or arguments to vary");
    dir.case("bare/1", "1\n", "1\n");
    dir.run("audit bare").exits(2).says("there is no reference solver");
    let suite = "[[groups]]\nname = 'all'\nsuite = { framework = 'pytest', tests = 'tests' }\n";
    dir.write("unit/problem.toml", suite).write("unit/solution.py", "");
    dir.write("unit/tests/test_it.py", "def test_it():\n    pass\n");
    dir.run("audit unit").exits(2).says("is judged only by unit tests");
}

#[test]
fn stress_without_a_generator_varies_the_cases() {
    let dir = dir();
    let run = dir.run("stress largest class/chen.sh --rounds 200 --add-case").exits(1);
    run.says("by varying the cases").says("a negative number");
    dir.run("test largest class/chen.sh").exits(1).says("stress-1");
    dir.run("stress largest class/ana.sh --rounds 20").exits(0).says("20 rounds");
}
