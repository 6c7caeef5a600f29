//! In `grade`, a submission sees no more than the others, and its sources are those that were judged.

use std::fs;

use crate::setups::{CONFINED, SYSTEM_PATH, for_each_level};
use crate::support::{Run, SHELL, TestDir, assert_has, assert_lacks};

#[test]
fn a_first_line_cannot_open_a_classmates_folder() {
    for_each_level(CONFINED, |setup| {
        let dir = &setup.dir;
        dir.case("p/sample/1", "", "1\n").write("class/amy/lib/work.txt", "amy wrote this");
        let shows = format!("cat {}", setup.path("class/amy/lib/work.txt"));
        dir.script("class/amy/bin/run", r#"exec /bin/sh "$@""#);
        fs::copy("/bin/sh", dir.path("class/amy/bin/sh")).unwrap();
        for (student, line) in [
            ("eve", setup.path("class/amy/bin/run")),
            ("ian", setup.path("class/amy/bin/sh")),
            ("joe", "/usr/bin/env run".to_owned()),
        ] {
            dir.write(&format!("class/{student}/p"), format!("#!{line}\n{shows}"));
        }
        let path = format!("{SYSTEM_PATH}:class/amy/bin");
        Run::of(setup.command("grade class --problem p").env("PATH", path)).exits(0);
        assert_lacks(&dir.read("grades/results.json"), &["amy wrote this"]);
        let results = dir.read_json("grades/results.json")["results"].take();
        assert_eq!([1, 2, 3].map(|at| &results[at]["verdict"]), ["UNCLEAR", "RE", "UNCLEAR"]);
    });
}

#[test]
fn a_file_that_changes_during_the_run_gets_no_grade() {
    let dir = TestDir::with_sum().cold();
    dir.write("ojudge.toml", SHELL).write("class/bo.sh", "echo 3");
    let edits = format!("echo 3; echo 'echo 4' > '{}'", dir.path("class/ada.sh").display());
    dir.write("class/ada.sh", edits);
    dir.run("grade class --problem sum --sandbox off").exits(3);
    let results = dir.read_json("grades/results.json")["results"].take();
    assert_eq!([&results[0]["verdict"], &results[1]["verdict"]], ["JE", "AC"]);
    assert!(results[0]["score"].is_null());
    assert_has(results[0]["message"].as_str().unwrap(), "ada.sh changed during the run");
    dir.run("grade class --problem sum --sandbox off").exits(0);
    assert_eq!(dir.read_json("grades/results.json")["results"][0]["verdict"], "WA");
}

#[test]
fn data_above_the_sources_folder_goes_along() {
    let dir = TestDir::with_sum().cold();
    dir.write("ojudge.toml", SHELL).write("class/ada/src/a.sh", "cat n.txt");
    dir.write("class/ada/n.txt", "3\n").write("class/bo/a.sh", "echo 3");
    dir.run("grade class --problem sum --sandbox off").exits(0);
    assert_eq!(dir.read_json("grades/results.json")["results"][0]["verdict"], "AC");
}
