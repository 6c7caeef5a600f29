//! Which files make the program.

use super::*;
use crate::program::submission::{Need, Supplied};

const MAIN: &str = "int main() { }";

/// Writes each text into `folder`, under a name that says nothing of the name that it is given.
fn write(folder: &Path, owner: &str, files: &[(&str, &str)]) -> Vec<SourceFile> {
    let mut written = Vec::new();
    for (index, (name, text)) in files.iter().enumerate() {
        let path = folder.join(format!("{owner}{index}"));
        std::fs::write(&path, text).unwrap();
        written.push(SourceFile::new(name, path));
    }
    written
}

/// The names of the chosen files, the entry point first. Brackets mark included ones, and `?` unlikely ones.
fn chosen(handed_in: &[(&str, &str)], supplied: &[(&str, &str)]) -> Result<String, UnclearCause> {
    let folder = tempfile::tempdir().unwrap();
    let assignment = Assignment {
        id: "the-maze",
        supplied: &Supplied {
            default: write(folder.path(), "teacher", supplied),
            ..Default::default()
        },
        case_files: [None; 2],
        private: &[],
        online_judge: false,
        rules: &Default::default(),
        project: None,
        for_suites: None,
    };
    let handed_in = write(folder.path(), "student", handed_in);
    let source =
        choose(&handed_in, assignment, &Languages::new(Default::default()).unwrap())?.source;
    let show = |file: &SourceFile| match file.need {
        Need::Included => format!("[{}]", file.name.display()),
        Need::Unlikely => format!("{}?", file.name.display()),
        _ => file.name.display().to_string(),
    };
    Ok(source.files.iter().map(show).collect::<Vec<_>>().join(" "))
}

#[test]
fn the_file_named_for_the_problem_is_built_without_the_other_mains() {
    let files = [("brute.cpp", MAIN), ("gen.py", ""), ("TheMaze.cpp", "int brute(); int main(){}")];
    assert_eq!(chosen(&files, &[]).unwrap(), "TheMaze.cpp");
}

#[test]
fn several_mains_are_unclear_and_named() {
    let cause = chosen(&[("a.cpp", MAIN), ("b.py", "print(1)")], &[]).unwrap_err().to_string();
    assert!(cause.contains("a.cpp, b.py"), "{cause}");
}

#[test]
fn parts_are_compiled_unless_they_are_included() {
    let files = [
        ("grid.cpp", "// int main() {}"),
        ("run.cpp", "#include \"grid.h\"\n#include \"queue.cpp\"\nint main() {}"),
        ("grid.h", ""),
        ("queue.cpp", ""),
        ("notes.pdf", ""),
    ];
    assert_eq!(chosen(&files, &[]).unwrap(), "run.cpp grid.cpp [grid.h] [queue.cpp]");
}

#[test]
fn a_part_named_for_the_problem_leaves_the_start_to_main() {
    assert_eq!(
        chosen(&[("the_maze.cpp", ""), ("run.cpp", MAIN)], &[]).unwrap(),
        "run.cpp the_maze.cpp"
    );
    let files = [("the_maze.py", ""), ("main.py", "import the_maze")];
    assert_eq!(chosen(&files, &[]).unwrap(), "main.py the_maze.py");
    let files = [("the_maze.py", ""), ("stress.py", "import the_maze")];
    assert_eq!(chosen(&files, &[]).unwrap(), "the_maze.py");
}

#[test]
fn a_script_that_no_other_imports_is_the_start() {
    let files =
        [("grid.py", ""), ("solve.py", "from grid import *"), ("test_solve.py", "import solve")];
    assert_eq!(chosen(&files, &[]).unwrap(), "solve.py grid.py");
}

#[test]
fn a_supplied_driver_starts_the_program_and_replaces_the_students_copy() {
    let supplied = [("driver.cpp", MAIN), ("api.h", ""), ("main.py", "import solution")];
    let files = [("driver.cpp", MAIN), ("mine.cpp", ""), ("api.h", "")];
    assert_eq!(chosen(&files, &supplied).unwrap(), "driver.cpp mine.cpp api.h");
    assert_eq!(chosen(&[("week1/ada.py", "")], &supplied).unwrap(), "main.py solution.py");
}

#[test]
fn a_document_is_no_source() {
    let cause = chosen(&[("essay.pdf", "%PDF")], &[]).unwrap_err().to_string();
    assert!(cause.starts_with("no source file among essay.pdf"), "{cause}");
}

#[test]
fn unit_tests_are_not_built_into_the_program() {
    let files = [
        ("src/main/java/App.java", "class App { static void main(String[] a) {} }"),
        ("src/main/java/GridTest.java", "class GridTest {}"),
        ("src/test/java/Fixtures.java", "class Fixtures {}"),
    ];
    assert_eq!(chosen(&files, &[]).unwrap(), "App.java");
    assert_eq!(
        chosen(&[("a.cpp", MAIN), ("tests/unit.cpp", "")], &[]).unwrap(),
        "a.cpp tests/unit.cpp?"
    );
    assert_eq!(chosen(&[("test/a.cpp", MAIN), ("test/b.cpp", "")], &[]).unwrap(), "a.cpp b.cpp");
}

#[test]
fn a_script_that_tries_out_the_solution_is_never_taken_for_it() {
    for (name, text) in [("test.py", "import solve"), ("try.py", "import unittest, solve")] {
        let cause = chosen(&[("solve.py", ""), (name, text)], &[]).unwrap_err().to_string();
        assert!(cause.contains(&format!("solve.py, {name}")), "{cause}");
    }
}

#[test]
fn beside_a_driver_the_file_that_it_asks_for_counts() {
    let supplied = [("driver.cpp", MAIN), ("stack.h", ""), ("main.py", "import solution")];
    let with = |files: &[(&str, &str)]| chosen(files, &supplied).unwrap();
    assert_eq!(
        with(&[("stack.cpp", ""), ("try.cpp", MAIN)]),
        "driver.cpp stack.cpp stack.h try.cpp?"
    );
    assert_eq!(
        with(&[("the-maze.cpp", ""), ("try.cpp", MAIN)]),
        "driver.cpp the-maze.cpp stack.h try.cpp?"
    );
    assert_eq!(with(&[("scratch.py", ""), ("solution.py", "")]), "main.py solution.py");
    assert_eq!(with(&[("ada.py", "import grid"), ("grid.py", "")]), "main.py solution.py grid.py");
}

#[test]
fn work_that_supplied_files_would_replace_whole_is_unclear() {
    let cause =
        chosen(&[("main.py", "def solve(): pass")], &[("main.py", "")]).unwrap_err().to_string();
    assert!(cause.ends_with("in place of main.py"), "{cause}");
}

#[test]
fn a_name_imported_from_a_module_is_not_a_file() {
    let supplied = [("main.py", "from solution import the_maze")];
    assert_eq!(chosen(&[("the_maze.py", "")], &supplied).unwrap(), "main.py solution.py");
    let files = [("run.py", "from parts import grid"), ("parts/grid.py", "")];
    assert_eq!(chosen(&files, &[]).unwrap(), "run.py parts/grid.py");
    let files = [("brute.py", "from lib import the_maze"), ("the_maze.py", "")];
    assert_eq!(chosen(&files, &[]).unwrap(), "the_maze.py");
    let files = [("run.py", "from the_maze import solve"), ("the_maze.py", "")];
    assert_eq!(chosen(&files, &[]).unwrap(), "run.py the_maze.py");
}
