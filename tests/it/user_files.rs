//! No output replaces an input of its command, and what is replaced is kept.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Run, SHELL, TestDir, repository};

const SUM: &str = "read a b; echo $((a + b))";

fn with_sum() -> TestDir {
    let dir = TestDir::with_sum().cold();
    dir.script("s", SUM);
    dir
}

/// The contents of all copies that were kept, sorted.
fn kept(dir: &TestDir) -> Vec<String> {
    let entries = walkdir::WalkDir::new(dir.path("state/ojudge/replaced")).into_iter().flatten();
    let mut contents: Vec<_> = entries.flat_map(|entry| fs::read_to_string(entry.path())).collect();
    contents.sort();
    contents
}

fn accept(dir: &TestDir, arguments: &str) -> Run {
    Run::of(dir.command(&format!("test {arguments} --accept")).env_remove("CI"))
}

#[test]
fn a_report_replaces_no_input_by_any_of_its_names() {
    let dir = with_sum();
    dir.write("sum/statement.md", "Add.").write("ojudge.toml", "# mine");
    symlink("s", dir.path("link")).unwrap();
    fs::hard_link(dir.path("s"), dir.path("twin")).unwrap();
    for name in ["s", "./s", "new/../s", "link", "twin", "sum/1.in", "sum/1.out", "ojudge.toml"] {
        dir.run(&format!("test sum s --report json={name}")).exits(2).says("would replace");
    }
    dir.run("test sum s --report markdown=sum/statement.md").exits(2).says("of the problem");
    dir.run("test sum --report json=s -- sh s").exits(2).says("would replace the program");
    dir.write("words.txt", "a");
    dir.run("test sum s --allow-read words.txt --report json=words.txt").exits(2).says("data");
    dir.run("verify sum --report csv=sum/1.out").exits(2).says("a case's answer");
    assert_eq!([dir.read("sum/1.out"), dir.read("sum/statement.md")], ["3\n", "Add."]);
    dir.run("test sum s").exits(0);
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let dir = with_sum();
    symlink(".", dir.path("here")).unwrap();
    dir.run("test sum s --report json=r --report csv=here/r").exits(2).says("cannot share it");
    dir.run("stress sum s --save r --report json=./r").exits(2).says("cannot share it");
    assert!(!dir.path("r").exists());
}

#[test]
fn a_report_of_any_format_replaces_the_last_one_inside_the_problem() {
    let dir = with_sum();
    let formats = ["json", "junit", "markdown", "html", "csv", "gradescope"];
    let reports = formats.map(|format| format!("--report {format}=sum/report.{format}")).join(" ");
    dir.script("class/ana", SUM);
    for command in ["test sum s", "verify sum", "grade class --problem sum", "test sum s"] {
        dir.run(&format!("{command} {reports}")).exits(0);
    }
}

#[test]
fn only_a_json_report_follows_the_earlier_run_and_none_replaces_what_is_rendered() {
    let dir = with_sum();
    dir.run("test sum s --report json=r").exits(0);
    dir.run("test sum s --baseline r --report json=r").exits(0);
    dir.run("test sum s --baseline r --report junit=r").exits(2).says("the earlier run");
    dir.run("report r --report html=r").exits(2).says("the results");
}

#[test]
fn a_replaced_file_is_kept_where_the_note_says_and_outlasts_the_cache() {
    let dir = with_sum();
    dir.write("notes.txt", "mine");
    let run = dir.run("test sum s --report csv=notes.txt").exits(0);
    fs::remove_dir_all(dir.path("cache")).unwrap();
    let (_, copy) = run.stderr.split_once("the old file is kept as ").unwrap();
    assert_eq!(dir.read(copy.trim()), "mine");
}

#[test]
fn a_replaced_file_keeps_its_mode_and_a_read_only_one_stays() {
    let dir = with_sum();
    dir.write("r", "mine");
    fs::set_permissions(dir.path("r"), fs::Permissions::from_mode(0o444)).unwrap();
    dir.run("test sum s --report csv=r").exits(2).says("is read-only");
    fs::set_permissions(dir.path("r"), fs::Permissions::from_mode(0o666)).unwrap();
    dir.run("test sum s --report csv=r").exits(0);
    assert_eq!(fs::metadata(dir.path("r")).unwrap().permissions().mode() & 0o777, 0o666);
}

#[test]
fn grading_replaces_none_of_the_teachers_files_and_keeps_the_last_grades() {
    let dir = with_sum();
    dir.script("class/ana", SUM).write("roster.csv", "student,name\nana,Ana\n");
    dir.write("marks.csv", "student,comment\nana,well done\n");
    let grade = |flags: &str| dir.run(&format!("grade class --problem sum {flags}"));
    grade("--roster roster.csv --report csv=roster.csv").exits(2).says("the roster");
    grade("--report csv=class/ana").exits(2).says("the class's work");
    grade("--report json=grades/grades.csv").exits(2).says("cannot share it");
    grade("--marks marks.csv").exits(0);
    // The folder remembers the marks.
    grade("--report csv=marks.csv").exits(2).says("the marks");
    dir.write("grades/adjustments.toml", "# mine");
    for file in ["marks.csv", "grades/adjustments.toml"] {
        dir.run(&format!("report grades/results.json --report csv={file}"))
            .exits(2)
            .says("would replace");
    }
    grade("--roster grades/grades.csv").exits(2).says("the roster");
    dir.run("grade grades/sources/sum --problem sum").exits(2).says("the class's work");

    let before = dir.read("grades/grades.csv");
    dir.script("class/ana", "echo 0");
    grade("").exits(0).says("copies of 2 old files are in state/ojudge/replaced/");
    assert!(kept(&dir).contains(&before));
}

#[test]
fn a_saved_input_replaces_no_case_and_no_program() {
    let dir = with_sum();
    dir.script("make", "echo 2 2").script("wrong", "echo 3");
    let stress = |file: &str| {
        dir.run(&format!("stress sum wrong --generator make --reference s --save {file}"))
    };
    for file in ["sum/1.in", "wrong", "make", "s"] {
        stress(file).exits(2).says("--save would replace");
    }
    dir.write("small.in", "earlier");
    stress("small.in").exits(1);
    assert_eq!(kept(&dir), ["earlier"]);
}

#[test]
fn gen_keeps_what_it_replaces_and_removes() {
    let dir = TestDir::new().cold();
    let settings = |list: &str| format!("[[groups]]\nname = \"a\"\ngenerate = [{list}]\n");
    dir.script("p/generator.sh", "echo $1 1").script("p/solution.sh", SUM);
    dir.write("ojudge.toml", SHELL).write("p/problem.toml", settings("\"1\", \"5\""));
    dir.run("gen p").exits(0);
    let answers = walkdir::WalkDir::new(dir.path("p")).sort_by_file_name().into_iter().flatten();
    let mut answers = answers.filter(|entry| entry.path().extension() == Some("out".as_ref()));
    fs::write(answers.next().unwrap().path(), "checked by hand").unwrap();
    dir.write("p/problem.toml", settings("\"1\""));
    dir.run("gen p --force").exits(0).says("copies of 3 old files");
    assert_eq!(kept(&dir), ["5 1\n", "6\n", "checked by hand"]);
}

#[test]
fn accept_leaves_a_neighbours_answers_and_keeps_the_old_ones() {
    let dir = TestDir::new().cold();
    dir.write("ojudge.toml", SHELL).write("w/day1.sh", SUM).write("w/day10.sh", "");
    dir.case("w/day1", "3 4\n", "8\n").case("w/Day010", "5 6\n", "30\n");
    accept(&dir, "w w/day1.sh").says("Day010.out: not accepted");
    accept(&dir, "w w/day1.sh --case day1").exits(0);
    assert_eq!([dir.read("w/day1.out"), dir.read("w/Day010.out")], ["7\n", "30\n"]);
    assert_eq!(kept(&dir), ["8\n"]);
}

#[test]
fn an_absent_answer_is_written_whatever_its_name() {
    let dir = TestDir::new().cold();
    dir.write("ojudge.toml", SHELL).write("sol.sh", SUM).write("big.sh", "echo 9 9");
    dir.write("big.in", "9 9\n");
    accept(&dir, "sol.sh").exits(0);
    assert_eq!(dir.read("big.out"), "18\n");
}

#[test]
fn only_the_reference_answers_a_problem_that_has_one() {
    let dir = with_sum();
    dir.write("ojudge.toml", SHELL).write("sum/problem.toml", "");
    dir.write("sum/solution.sh", "echo 4").script("student", "echo 0");
    accept(&dir, "sum student").exits(2).says("the answers come from the reference");
    assert_eq!(dir.read("sum/1.out"), "3\n");
    accept(&dir, "sum").exits(0).says("replaced sum/1.out");
    dir.write("sum/solution.sh", "echo 5");
    Run::of(dir.command("test sum --accept -- sh sum/solution.sh").env_remove("CI")).exits(0);
    assert_eq!(dir.read("sum/1.out"), "5\n");
}

#[test]
fn accept_follows_no_link_to_another_solvers_answer() {
    let dir = TestDir::new().cold();
    let settings = format!("[[solvers]]\nfiles = \"*/sol.sh\"\n{}", SHELL);
    dir.write("ojudge.toml", settings).write("a/sol.sh", SUM).write("b/sol.sh", "echo 9");
    dir.case("a/1", "1 2\n", "3\n").write("b/1.in", "1 2\n");
    symlink("../a/1.out", dir.path("b/1.out")).unwrap();
    accept(&dir, "").says("disagree");
    accept(&dir, "b/sol.sh").says("it is a link to a/1.out");
    assert_eq!(dir.read("a/1.out"), "3\n");
}

#[test]
fn a_stub_replaces_no_answer() {
    let dir = with_sum();
    dir.case("sum/2", "2 2\n", "4\n").script("blank", "echo").script("todo", "echo TODO");
    accept(&dir, "sum blank").exits(1).says("gives nothing for it");
    accept(&dir, "sum todo").exits(1).says("it may be right, and todo wrong");
    assert_eq!([dir.read("sum/1.out"), dir.read("sum/2.out")], ["3\n", "4\n"]);
}

/// The folders below these write only into the cache and into scratch folders.
#[test]
fn no_command_writes_or_removes_a_file_in_a_way_of_its_own() {
    let calls = regex::Regex::new(
        r"fs::(write|rename|copy|remove_file|remove_dir_all)\(|File::(create|options)|OpenOptions|write_atomically",
    )
    .unwrap();
    let exceptions = [
        // Drafts a new problem or a handout in a temporary folder.
        "problem/export/",
        // The ledger is ojudge's own file.
        "problem/workspace/ledger.rs",
        // Write into a temporary folder.
        "workflow/generate/stage.rs",
        "workflow/test/against/revision.rs",
        // Takes back the half of a case that it has just made.
        "workflow/explore/keep.rs",
        // Replaces only what its own list names, and has the report kept.
        "workflow/grade/folder/",
        // Tests.
        "workflow/grade/intake/properties.rs",
        "report/schemas.rs",
    ];
    let root = repository("src");
    for folder in ["cli", "workflow", "report", "problem"] {
        for entry in walkdir::WalkDir::new(root.join(folder)).into_iter().flatten() {
            let name = entry.path().strip_prefix(&root).unwrap().to_str().unwrap();
            let is_code = name.ends_with(".rs") && !name.ends_with("tests.rs");
            if !is_code || exceptions.iter().any(|exception| name.starts_with(exception)) {
                continue;
            }
            let text = fs::read_to_string(entry.path()).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
            assert!(!calls.is_match(code), "{name} should write through support/files/user");
        }
    }
}
