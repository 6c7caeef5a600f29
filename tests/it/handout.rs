//! `ojudge handout`: students get what they need to test their work, and nothing secret.

use crate::support::{SHELL, TestDir, assert_has, assert_lacks};

const RIGHT: &str = "read n; echo $((n * 2))\n";

/// The name and the text of every file.
fn everything(dir: &TestDir, folder: &str) -> String {
    let root = dir.path(folder);
    let files = walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().map(Result::unwrap);
    let show = |path: &std::path::Path| {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        format!("{}\n{text}\n", path.strip_prefix(&root).unwrap().display())
    };
    files.map(|entry| show(entry.path())).collect()
}

/// Every secret of it holds the word `classified`.
fn course(settings: &str) -> TestDir {
    let dir = TestDir::new();
    dir.write("course/ojudge.toml", format!("# classified\n{SHELL}"));
    for name in
        ["solution.sh", "generator.sh", "validator.sh", "submissions/accepted/a.sh", "notes.md"]
    {
        dir.write(&format!("course/problems/twice/{name}"), format!("# classified\n{RIGHT}"));
    }
    dir.write("course/problems/twice/problem.toml", settings);
    dir.case("course/cases/twice/sample/1", "3\n", "6\n");
    dir.case("course/cases/twice/classified/1", "4 classified\n", "8\n");
    dir.write("right.sh", RIGHT).write("wrong.sh", "echo 5\n");
    dir
}

const HAND_OUT: &str = "handout course/problems/twice --out given";

#[test]
fn samples_that_are_worth_nothing_show_no_points() {
    let dir = course(
        "groups = [{ name = 'sample', points = 0, public = true }, { name = 'classified' }]",
    );
    dir.run(HAND_OUT).exits(0);
    dir.run("test given right.sh").exits(0).says("1 of 1 case").never_says("points");
}

#[test]
fn it_holds_all_that_is_public_and_nothing_else() {
    let dir = course(
        r#"
        time_limit = "auto" # classified
        allowed_languages = ["shell"]
        stress.generate = "classified {seed}"
        validate.args = "classified"
        [[groups]]
        name = "classified"
        points = 70
        generate = ["classified"]
        [[groups]]
        name = "sample"
        points = 30
        public = true
        requires = ["classified"]
        [cases.classified]
        time_limit = "3s"
        hint = "classified"
        [cases."sample/inline"]
        command = "sh -c 'cat n.txt | {program}'"
        files = "data/open"
        output = "10\n"
        hint = "Twice."
        [cases."sample/classified"]
        public = false
        input = "6\n"
        args = ["classified"]
        files = "data/classified"
        output = "12\n"
        "#,
    );
    dir.case("course/cases/twice/classified/1", "4\n", "8\n");
    for (name, text) in [
        ("data/open/n.txt", "5\n"),
        ("data/classified/n.txt", "classified"),
        ("statement.md", "![](pictures/tree.png)"),
        ("pictures/tree.png", "a tree"),
        ("pictures/answer.png", "classified"),
        ("statement-solved.md", "classified"),
        ("starter/twice.sh", "# Write it here.\n"),
        ("supplied/table.txt", "1 2\n"),
    ] {
        dir.write(&format!("course/problems/twice/{name}"), text);
    }
    let run = dir.run(HAND_OUT).exits(0).says("2 public cases").says("2 secret left out");
    let given = everything(&dir, "given");
    assert_lacks(&given, &["classified", "auto"]);
    for part in ["statement.md", "pictures/tree.png", "starter/twice.sh", "supplied/table.txt"] {
        assert_has(&run.stdout, part);
        assert_has(&given, part);
    }
    assert_has(&given, "allowed_languages");
    std::fs::remove_dir_all(dir.path("course")).unwrap();
    dir.run("test given right.sh").exits(0).says("2 of 2");
    dir.run("test given wrong.sh").exits(1).says("Twice.");
}

#[test]
fn a_checker_goes_along_only_if_asked_and_students_are_told_of_its_absence() {
    let dir = course("");
    dir.write("course/problems/twice/checker.sh", "# the checker\ngrep -q '^[56]$' \"$2\"\n");
    dir.run(HAND_OUT).exits(0).says("--with-checker");
    assert_lacks(&everything(&dir, "given"), &["classified", "the checker"]);
    dir.run("test given right.sh").exits(0);
    dir.run("test given wrong.sh").exits(1).says("The real grading uses a checker");

    dir.run(&format!("{HAND_OUT}2 --with-checker")).exits(0).says("checker.sh");
    assert_lacks(&everything(&dir, "given2"), &["classified"]);
    dir.run("test given2 wrong.sh").exits(0);
}

#[test]
fn what_could_not_be_tested_or_would_replace_something_is_refused() {
    let dir = course("");
    dir.write("taken/mine.txt", "mine");
    dir.run("handout course/problems/twice --out taken").exits(2).says("exists already");
    dir.run("handout course/problems/twice --out course/cases/twice/x").exits(2).says("is inside");
    dir.write("course/problems/twice/interactor.sh", "exit 1\n");
    dir.run(HAND_OUT).exits(2).says("without its interactor");
    dir.write("course/problems/twice/problem.toml", "cases.sample.public = false");
    dir.run(HAND_OUT).exits(2).says("no public case");
    assert!(!dir.path("given").exists());
}

#[test]
fn a_package_gives_its_samples_and_its_statement_but_not_its_solution_slides() {
    let dir = TestDir::new();
    dir.write("ojudge.toml", SHELL).write("right.sh", RIGHT);
    for (name, text) in [
        ("problem.yaml", "name: Twice\n"),
        ("data/sample/1.in", "3\n"),
        ("data/sample/1.ans", "6\n"),
        ("data/secret/classified.in", "4\n"),
        ("data/secret/classified.ans", "8\n"),
        ("problem_statement/problem.en.tex", "\\includegraphics{tree}"),
        ("problem_statement/tree.png", ""),
        ("problem_statement/solution.en.tex", "classified"),
        ("problem_statement/classified.png", ""),
        ("attachments/tool.txt", ""),
        ("submissions/accepted/classified.sh", RIGHT),
    ] {
        dir.write(&format!("p/{name}"), text);
    }
    dir.run("handout p --out given")
        .exits(0)
        .says("problem.en.tex")
        .says("tree.png")
        .says("tool.txt");
    assert_lacks(&everything(&dir, "given"), &["classified"]);
    dir.run("test given right.sh").exits(0).says("1 of 1");
}

#[test]
fn a_project_and_its_public_suite_need_no_reference() {
    let dir = TestDir::new();
    let suite = |name: &str, public: bool| {
        let test = format!(
            "[ \"$(sh built 3)\" = 6 ] || fault='<failure message=\"not 6\"/>'\n\
             echo \"<testsuite><testcase name='{name}'>$fault</testcase></testsuite>\" > \"$1\"\n"
        );
        dir.write(&format!("p/tests/{name}/run"), test);
        let suite = format!("{{ command = 'sh run {{report}}', tests = 'tests/{name}' }}");
        format!("[[groups]]\nname = '{name}'\npublic = {public}\nsuite = {suite}\n")
    };
    let groups = suite("classified", false) + &suite("open", true);
    let project = "[project]\nbuild = 'cp twice.sh built'\n";
    dir.write("p/problem.toml", format!("{project}{groups}[cases.open]\nhint = 'Twice.'"));
    dir.write("p/solution/twice.sh", "echo $(($1 * 2)) # classified\n").write("ojudge.toml", SHELL);
    dir.write("right/twice.sh", "echo 6\n").write("wrong/twice.sh", "echo 5\n");
    dir.run("handout p --out given").exits(0).says("tests/open/run");
    assert_lacks(&everything(&dir, "given"), &["classified"]);
    dir.run("test given right").exits(0).says("1 of 1");
    dir.run("test given wrong").exits(1).says("not 6").says("Twice.");
}
