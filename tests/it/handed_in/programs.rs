//! Plain programs, with all that lies around them.

use super::{SUM_SH, grade, hand_in, test};
use crate::support::{TestDir, have, zipped};

#[test]
fn a_program_finds_its_hidden_files_its_empty_folders_and_data_of_any_name() {
    let dir = TestDir::with_sum();
    let large = "3\n".repeat(1 << 20);
    hand_in(&dir, "hidden", &[("a.sh", "cat .three"), (".three", "3\n"), (".old/a.sh", "")]);
    hand_in(&dir, "folder", &[("a.sh", "echo 3 >logs/n && cat logs/n"), ("logs/", "")]);
    hand_in(&dir, "inner", &[("src/a.sh", "cat .three"), ("src/.three", "3\n")]);
    hand_in(&dir, "large", &[("a.sh", "n=words; head -n 1 $n.txt"), ("words.txt", &large)]);
    hand_in(&dir, "makes", &[("a.sh", "mkdir out && echo 3"), ("out/", "")]);
    hand_in(&dir, "model", &[("a.sh", "cat cube.obj"), ("cube.obj", "3\n")]);
    hand_in(&dir, "table", &[("a.sh", "cat 'table.in'"), ("table.in", "3\n")]);
    hand_in(&dir, "wrong", &[("a.sh", "echo 4"), ("report.txt", &large), (".env", ""), ("a/", "")]);
    let files: [(&str, &[u8]); 2] = [("lab/a.sh", b"cat .data/three"), ("lab/.data/three", b"3")];
    dir.write("class/zip/work.zip", zipped(&files));

    let right = ["folder", "hidden", "inner", "large", "makes", "model", "table"];
    let mut expected = right.map(|student| format!("{student} AC")).to_vec();
    expected.extend(["wrong WA".to_owned(), "zip AC".to_owned()]);
    assert_eq!(grade(&dir, "sum"), expected);
    for student in right {
        assert_eq!(test(&dir, "sum", student), "AC", "{student}");
    }
}

#[test]
fn a_script_finds_data_in_a_folder_beside_its_own() {
    let dir = TestDir::with_sum();
    let script = r#"cd "$(dirname "$0")" && cat "../data/three.txt""#;
    hand_in(&dir, "right", &[("src/a.sh", script), ("data/three.txt", "3\n")]);
    hand_in(&dir, "wrong", &[("src/a.sh", script), ("data/three.txt", "4\n")]);
    let lines = grade(&dir, "sum");
    assert_eq!(lines[0], "right AC");
    assert_eq!(test(&dir, "sum", "right"), "AC");
    assert!(["wrong WA", "wrong RE"].contains(&lines[1].as_str()), "{lines:?}");
}

#[test]
fn a_virtual_environment_of_any_name_is_no_part_of_the_work() {
    let dir = TestDir::with_sum();
    for (student, environment, program) in [("ana", "env", "a.sh"), ("bo", "venv", "venv/a.sh")] {
        let mark = format!("{environment}/pyvenv.cfg");
        let script = format!("{environment}/bin/activate_this.py");
        hand_in(&dir, student, &[(program, SUM_SH), (&mark, ""), (&script, "print(1)")]);
        let link = dir.path(&format!("class/{student}/{environment}/bin/python"));
        std::os::unix::fs::symlink("/bin/sh", link).unwrap();
    }
    let files: [(&str, &[u8]); 3] =
        [("a.sh", SUM_SH.as_bytes()), ("py/pyvenv.cfg", b""), ("py/Scripts/tool.py", b"print(1)")];
    dir.write("class/cy.zip", zipped(&files));
    assert_eq!(grade(&dir, "sum"), ["ana AC", "bo AC", "cy AC"]);
    assert_eq!(test(&dir, "sum", "ana"), "AC");
}

#[test]
fn a_script_gets_the_packages_that_were_handed_in_with_it() {
    if !have("node") {
        return;
    }
    let dir = TestDir::with_sum();
    let package = ("node_modules/three/index.js", "module.exports = 3");
    hand_in(&dir, "ana", &[("a.js", "console.log(require('three'))"), package]);
    assert_eq!(grade(&dir, "sum"), ["ana AC"]);
}
