//! The gate for secrets: no public run, feedback page or handout receives what only secret cases,
//! secret suites and the reference use. Every secret here holds the word `classified`.

use std::os::unix::fs::symlink;

use crate::support::{SHELL, TestDir, assert_has, assert_lacks, have_pytest, zipped};

/// Prints every file in its working folder.
const PRYING: &str = "find . -type f -exec cat {} +\n";

fn course(settings: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("ojudge.toml", SHELL).write("p/problem.toml", settings);
    dir
}

fn texts_below(dir: &TestDir, folder: &str) -> String {
    let entries = walkdir::WalkDir::new(dir.path(folder)).into_iter().map(Result::unwrap);
    entries.filter_map(|entry| std::fs::read_to_string(entry.path()).ok()).collect()
}

/// All that the students in `class/` get back, and the handout.
fn seen_by_students(dir: &TestDir) -> String {
    dir.run("grade class --problem p --out graded").exits(0);
    dir.run("handout p --out given").exits(0);
    texts_below(dir, "graded/feedback") + &texts_below(dir, "given")
}

const SHARED_DATA: &str = r#"
    [cases.""]
    files = "data"
    [cases."sample/poem"]
    args = ["poem.txt"]
    output = "2\n"
"#;

fn with_shared_data(secret_case: &str) -> TestDir {
    let dir = course(&format!("{SHARED_DATA}\n[cases.\"secret/a\"]\noutput = '1'\n{secret_case}"));
    dir.write("p/data/poem.txt", "public poem\n").write("p/data/common.txt", "for everyone\n");
    dir.write("class/ana.sh", PRYING);
    dir
}

#[test]
fn a_file_that_only_a_secret_case_points_to_is_withheld() {
    for (secret_case, file) in [
        ("args = ['hidden.txt']", "hidden.txt"),
        ("args = ['--from=./hidden.txt']", "hidden.txt"),
        ("args = ['hidden']", "hidden/a b.txt"),
        ("command = '{program} < hidden.txt'", "hidden.txt"),
        ("command = '{program} *.log'", "day.log"),
        ("input = 'open hidden.txt'", "hidden.txt"),
        ("input = { file = 'data/hidden.txt' }", "hidden.txt"),
        ("args = ['2']", "level2.txt"),
        ("input = 'castle'", "castle/map.txt"),
        ("files = 'data/own'", "own/hidden.txt"),
    ] {
        let dir = with_shared_data(secret_case);
        dir.write(&format!("p/data/{file}"), "classified\n");
        dir.write("p/data/copy.dat", "classified\r\n");
        let seen = seen_by_students(&dir);
        assert!(!seen.contains("classified"), "{secret_case}");
        assert_has(&seen, "public poem");
        assert_has(&seen, "for everyone");
    }
}

#[test]
fn a_secret_case_still_gets_its_file() {
    let dir = with_shared_data("args = ['hidden.txt']");
    dir.write("p/data/hidden.txt", "classified\n").write("words.sh", "wc -w < $1\n");
    dir.run("test p words.sh").exits(0).says("p/data/hidden.txt: taken for secret");
}

#[test]
fn the_reference_shows_which_file_a_public_case_needs_unnamed() {
    let dir = with_shared_data("args = ['hidden.txt', 'common.txt']");
    dir.write("p/data/hidden.txt", "classified\n");
    dir.write("p/solution.sh", "test -f common.txt && wc -w < $1\n");
    dir.run("test p").exits(0).never_says("taken for secret");
    let seen = seen_by_students(&dir);
    assert_has(&seen, "for everyone");
    assert_lacks(&seen, &["classified"]);
}

#[test]
fn with_a_reference_a_public_case_gets_only_what_it_names_or_needs() {
    let dir = with_shared_data("");
    dir.write("p/problem.toml", dir.read("p/problem.toml").replace("txt\"]", "txt\", '.', '*']"));
    dir.write("p/data/unnamed.txt", "classified\n").write("p/solution.sh", "wc -w < $1\n");
    let seen = seen_by_students(&dir);
    assert_has(&seen, "public poem");
    assert_lacks(&seen, &["classified"]);
}

#[test]
fn what_the_reference_needed_under_another_comparison_is_not_remembered() {
    let dir = with_shared_data("args = ['hidden.txt']");
    dir.write("p/data/hidden.txt", "classified\n");
    dir.write("p/solution.sh", "test -f hidden.txt && echo 2 || echo '2 '\n");
    dir.run("grade class --problem p --out strict --compare exact").exits(0);
    assert_lacks(&seen_by_students(&dir), &["classified"]);
}

#[test]
fn a_reference_that_fails_a_public_case_anyway_is_named() {
    let dir = with_shared_data("args = ['hidden.txt']");
    dir.write("p/data/hidden.txt", "classified\n").write("p/solution.sh", "echo 1\n");
    for out in ["first", "second"] {
        let run = dir.run(&format!("handout p --out {out}"));
        run.exits(0).says("have the reference always pass sample/poem");
    }
}

#[test]
fn a_reference_that_fails_once_by_chance_gives_no_file_away() {
    let dir = with_shared_data("args = ['poem.txt']");
    // Without the file, the reference fails until the control run has been made.
    let runs = dir.path("runs").display().to_string();
    let reference = format!(
        "test -f common.txt && echo >> {runs}\n\
         test -f common.txt -o $(wc -l < {runs}) -gt 1 && echo 2\n"
    );
    dir.write("p/solution.sh", reference);
    dir.run("grade class --problem p --out graded --sandbox off").exits(0);
    assert_lacks(&texts_below(&dir, "graded/feedback"), &["for everyone"]);
}

#[test]
fn a_program_that_needs_a_withheld_file_passes_and_shows_nothing_of_it() {
    let dir = with_shared_data("args = ['hidden.txt']");
    dir.write("p/data/hidden.txt", "classified\n");
    dir.write("class/ana.sh", "cat hidden.txt >&2 && wc -w < $1\n");
    assert_lacks(&seen_by_students(&dir), &["classified"]);
    assert_has(&dir.read("graded/grades.csv"), "ana,,100,100");
}

#[test]
fn a_starter_may_have_a_public_answer_that_a_secret_case_has_too() {
    let dir = course("");
    dir.case("p/cases/sample/1", "1\n", "equal\n").case("p/cases/secret/1", "2\n", "equal\n");
    dir.write("p/starter/tests/1.out", "equal\n");
    dir.run("handout p --out given").exits(0);
}

#[test]
fn links_and_copies_of_answers_settings_and_programs_are_withheld() {
    let dir = with_shared_data("args = ['poem.txt'] # classified");
    dir.write("p/solution.sh", "# classified\nwc -w < $1\n");
    dir.write("p/data/notes.txt", dir.read("p/solution.sh"));
    dir.case("p/secret/b", "", "classified answer\n").write("p/data/b.txt", "classified answer");
    symlink("../problem.toml", dir.path("p/data/settings")).unwrap();
    symlink("../secret/b.out", dir.path("p/data/expected")).unwrap();
    assert_lacks(&seen_by_students(&dir), &["classified"]);
}

#[test]
fn files_must_not_name_a_folder_of_cases() {
    let dir = course("cases.sample.files = 'cases/secret'");
    dir.case("p/cases/sample/1", "1\n", "1\n").case("p/cases/secret/1", "2\n", "2\n");
    dir.write("one.sh", "echo 1\n");
    dir.run("test p one.sh").exits(2).says("holds the cases themselves");
}

#[test]
fn a_shell_test_gets_no_data_of_a_secret_one() {
    let dir = course("cases.1.public = true");
    for (number, file) in [(1, "open.txt"), (2, "big.txt")] {
        dir.write(&format!("p/tests/{number}.run"), format!("./show tests/{file}\n"));
        for (extension, text) in [("out", "-\n"), ("err", ""), ("rc", "0\n")] {
            dir.write(&format!("p/tests/{number}.{extension}"), text);
        }
    }
    dir.write("p/tests/open.txt", "for everyone\n").write("p/tests/big.txt", "classified\n");
    dir.write("class/ana.sh", PRYING);
    let seen = seen_by_students(&dir);
    assert_has(&seen, "for everyone");
    assert_lacks(&seen, &["classified"]);
}

#[test]
fn a_published_secret_is_an_error() {
    let reference = "# classified\nread n; echo $n$n\n";
    for (file, text, what) in [
        ("starter/answer.sh", reference, "the reference's code"),
        ("supplied/main.sh.bak", reference, "the reference's code"),
        ("supplied/old/1.out", "classified\n", "an answer of the secret case secret/1"),
        ("starter/expected.txt", "classified\n", "an answer of the secret case secret/1"),
        ("starter/a.sh", "# mine\nread n; echo $n$n\n", "the reference's code"),
        ("statement.md", reference, "the reference's code"),
    ] {
        let dir = course("");
        dir.case("p/cases/sample/1", "1\n", "11\n").case("p/cases/secret/1", "2\n", "classified\n");
        dir.write("p/solution.sh", reference).write(&format!("p/{file}"), text);
        dir.run("handout p --out given").exits(2).says(&format!("p/{file}: holds {what}"));
        assert!(!dir.path("given").exists());
    }
}

const TWO_SUITES: &str = r#"
    [[groups]]
    name = "open"
    public = true
    points = 40
    suite = { framework = "pytest", tests = "tests" }
    [[groups]]
    name = "closed"
    points = 60
    suite = { framework = "pytest", tests = "tests/test_closed.py" }
"#;
const REFERENCE: &str = "def twice(n):\n    return n + n  # classified\n";
const SECRET_TEST: &str =
    "from lab import twice\ndef test_classified_value():\n    assert twice(21) == 42\n";

fn with_suites(public_test: &str) -> TestDir {
    let dir = course(TWO_SUITES);
    dir.write("p/solution/lab.py", REFERENCE).write("p/tests/test_closed.py", SECRET_TEST);
    dir.write("p/tests/test_open.py", format!("from lab import twice\n{public_test}"));
    dir
}

#[test]
fn copies_below_a_public_suite_are_withheld_and_its_helpers_stay() {
    if !have_pytest() {
        return;
    }
    let dir = with_suites("def test_one():\n    assert twice(1) == int(open('two.old').read())\n");
    dir.write("p/tests/two.old", "2\n").write("p/tests/README.txt", "for everyone\n");
    dir.write("p/tests/test_closed.py.orig", "classified, and long ago\n");
    dir.write("p/tests/notes.txt", format!("To do:\n{SECRET_TEST}"));
    dir.write("p/tests/model_answer.py", REFERENCE).write("p/tests/all", "PK\0classified");
    dir.write("p/tests/old/checks.txt", "assert twice(21) == 42\nthe rest is classified\n");
    dir.run("handout p --out given").exits(0);
    let given = texts_below(&dir, "given");
    assert_lacks(&given, &["classified"]);
    assert_has(&given, "for everyone");
    dir.run("test given p/solution").exits(0).says("1 of 1 case");
}

#[test]
fn a_public_suite_that_needs_a_certain_secret_is_an_error() {
    if !have_pytest() {
        return;
    }
    let dir =
        with_suites("import oracle\ndef test_one():\n    assert twice(1) == oracle.twice(1)\n");
    dir.write("p/tests/oracle.py", REFERENCE);
    dir.run("handout p --out given").exits(2).says("oracle.py: holds the reference's code");

    let dir = with_suites("def test_one():\n    assert twice(1) == 2\n");
    dir.write("p/tests/old/test_v1.py", SECRET_TEST);
    dir.run("handout p --out given").exits(2).says("holds tests of the secret suite closed");

    let dir = with_suites("def test_one():\n    assert twice(1) == 2\n");
    dir.write("p/solution/other.py", "UNUSED = 1\n").write("p/tests/lab.py", REFERENCE);
    dir.run("handout p --out given").exits(2).says("would replace each student's own");

    let dir = with_suites("def test_one():\n    assert twice(1) == 2\n");
    dir.write("p/solution/fastest.py", "BEST = 1\n").write("p/tests/fastest.py", "BEST = 1\n");
    dir.run("handout p --out given").exits(2).says("would replace each student's own");
}

#[test]
fn a_secret_test_file_may_be_a_public_one_with_more_tests() {
    if !have_pytest() {
        return;
    }
    let dir = with_suites("def test_one():\n    assert twice(1) == 2\n");
    let public = dir.read("p/tests/test_open.py");
    std::fs::rename(dir.path("p/tests/test_open.py"), dir.path("p/tests/test_closed_few.py"))
        .unwrap();
    dir.write("p/tests/test_closed.py", public + "def test_0(): assert twice(0) == 0\n");
    dir.run("handout p --out given").exits(0).says("1 public case");
}

#[test]
fn a_submission_is_not_reached_through_a_link_to_other_files() {
    let dir = course("");
    dir.case("p/secret/1", "1\n", "1\n").write("p/solution/main.sh", "cat\n");
    dir.write("p/clone/README", "").write("bo/main.sh", "cat\n").write("ana/src/real.sh", "cat\n");
    for (link, target, named) in [
        ("ana/reference.sh", "../p/solution/main.sh", "ana/reference.sh"),
        ("ana/neighbour.sh", "../bo/main.sh", "ana/neighbour.sh"),
        ("ana/folder", "../bo", "ana/folder/"),
        ("p/clone/main.sh", "../solution/main.sh", "p/clone/main.sh"),
        ("ana/lib", "../p/solution", "ana/lib/main.sh"),
    ] {
        symlink(target, dir.path(link)).unwrap();
        dir.run(&format!("test p {named}")).exits(2).says("which is not followed");
    }
    symlink("src/real.sh", dir.path("ana/main.sh")).unwrap();
    dir.run("test p ana/main.sh").exits(0);
}

#[test]
fn a_secret_in_a_zip_among_the_starter_files_is_an_error() {
    let dir = course("");
    dir.case("p/sample/1", "1\n", "11\n").case("p/secret/1", "2\n", "classified\n");
    // The first entry cannot be unpacked.
    dir.write("p/starter/all.zip", zipped(&[("../up", b""), ("secret/1.out", b"classified\n")]));
    dir.run("handout p --out given").exits(2).says("all.zip/secret/1.out: holds an answer");
}

#[test]
fn a_zip_with_a_secret_is_withheld_from_a_public_case() {
    let dir = with_shared_data("input = 'classified'");
    dir.write("p/data/old.zip", zipped(&[("x.in", b"classified\n")]));
    dir.write("p/data/maps.zip", zipped(&[("x.in", b"for everyone\n")]));
    dir.run("handout p --out given").exits(0).says("old.zip: taken for secret");
    let entries = walkdir::WalkDir::new(dir.path("given")).into_iter().map(Result::unwrap);
    let names: Vec<_> = entries.map(|entry| entry.file_name().to_owned()).collect();
    assert!(names.contains(&"maps.zip".into()) && !names.contains(&"old.zip".into()));
}

#[test]
fn a_log_that_quotes_a_secret_test_is_withheld_from_a_public_suite() {
    if !have_pytest() {
        return;
    }
    let dir = course(
        "[[groups]]\nname = 'a'\npublic = true\nsuite = { framework = 'pytest', tests = 'open' }\n\
         [[groups]]\nname = 'b'\nsuite = { framework = 'pytest', tests = 'hidden' }",
    );
    let secret = "def test_b(): assert lab.f('classified')";
    dir.write("p/solution/lab.py", "def f(text): return text\n");
    dir.write("p/open/test_a.py", "import lab\ndef test_a(): assert lab.f(1)\n");
    dir.write("p/hidden/test_b.py", format!("import lab\n{secret}\n"));
    dir.write("p/open/run.log", format!(">   {secret}\n"));
    dir.run("handout p --out given").exits(0);
    assert_lacks(&texts_below(&dir, "given"), &["classified"]);
}
