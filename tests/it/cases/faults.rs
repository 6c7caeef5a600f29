//! Settings of a case that are refused.

use super::problem;

#[test]
fn a_bad_key_is_an_error_with_its_line_and_a_fix() {
    for (keys, line, cause) in [
        ("input = '1'", 1, "every program would pass"),
        ("input = '1'\nexit_code = 'any'", 1, "every program would pass"),
        ("args = 'x'", 1, "names no case or folder `a`"),
        ("output = 3", 2, "not a text in quotes"),
        ("output = ''\nexit_code = 256", 3, "from 0 to 255"),
        ("output = ''\nexit_code = []", 3, "from 0 to 255"),
        ("output = ''\nargs = ['x{input}']", 3, "only a part of an argument"),
        ("output = ''\ncommand = 'true'", 3, "never starts the program"),
        ("output = ''\ncommand = ''", 3, "is empty"),
        ("output = ''\nfiles = 'absent'", 3, "is no folder"),
        ("output = ''\nfiles = '.'", 3, "holds the cases"),
        ("output = ''\nstderr = { file = 'absent' }", 3, "is no file"),
        ("input = ''\noutput_files = 'empty'", 3, "holds no file"),
        ("input = ''\nfiles = 'data/copy'\noutput_files = 'same'", 4, "by doing nothing"),
        ("output = ''\nfiles = 'data'\noutput_files = 'data/copy'", 4, "hand these answers"),
    ] {
        let dir = problem(&format!("[cases.a]\n{keys}"));
        dir.write("p/empty/.gitkeep", "").write("p/data/copy/x", "1").write("p/same/x", "1");
        let run = dir.run("test p -- true").exits(2);
        run.says(&format!("problem.toml:{line}: ")).says(cause).says("fix: ");
    }
}

#[test]
fn a_text_and_a_file_for_the_same_thing_are_an_error() {
    let dir = problem("[cases.1]\noutput = '2'");
    dir.write("p/1.in", "2").run("test p -- cat").exits(0);
    dir.write("p/1.out", "2").run("test p -- cat").exits(2).says("has its output in p/1.out too");
}

#[test]
fn a_folders_exit_code_does_not_excuse_a_forgotten_answer() {
    let dir = problem("[cases.errors]\nexit_code = 1");
    dir.write("p/errors/1.in", "").write("p/errors/2.in", "").run("test p -- false").exits(0);
    dir.run("test p --exit-code any -- false").exits(2).says("any would pass it");
    dir.write("p/errors/1.out", "").run("test p -- false").exits(2).says("2.in: this input has no");
}
