//! Packages in zips, in folders of several, and in a class's grading.

use super::{dir_with, files_of, of_cases};
use crate::support::zipped;

fn zip_of(packages: &[&str], rename: impl Fn(&str) -> String) -> Vec<u8> {
    let files = packages.iter().flat_map(|package| files_of(package));
    let files: Vec<_> = files.map(|(name, content)| (rename(&name), content)).collect();
    zipped(&files.iter().map(|(name, content)| (name.as_str(), &content[..])).collect::<Vec<_>>())
}

#[test]
fn a_zip_judges_as_its_folder_does_with_or_without_enclosing_folders() {
    for package in ["current", "polygon", "hydro", "luogu", "fps"] {
        let dir = dir_with(&[package]);
        dir.write("flat.zip", zip_of(&[package], |name| name[package.len() + 1..].to_owned()));
        dir.write("deep.kpp", zip_of(&[package], |name| format!("a/b/c/{name}")));
        let expected = dir.outcome(&format!("{package} small"));
        assert_eq!(dir.outcome("flat.zip small"), expected);
        assert_eq!(dir.outcome("deep.kpp small"), expected);
    }
}

#[test]
fn a_zip_of_plain_cases_is_a_bare_folder() {
    let dir = dir_with(&[]);
    dir.write("hw.zip", zipped(&[("t/1.in", b"1"), ("t/1.out", b"2"), ("__MACOSX/t/._1.in", b"")]));
    let result = dir.judge("hw.zip right");
    assert_eq!((&result["problem"], &result["verdict"]), (&"hw".into(), &"AC".into()));
    assert_eq!(of_cases(&result, "name"), "1");
}

#[test]
fn a_bad_zip_is_refused_under_its_own_name() {
    let dir = dir_with(&[]).cold();
    dir.write("out.zip", zipped(&[("1.in", b"1"), ("../../../../1.out", b"2")]));
    dir.run("test out.zip right").exits(2).says("out.zip").says("points outside");
    assert!(!dir.path("1.out").exists());
    dir.write("cut.zip", &zipped(&[("1.in", b"1")])[..30]);
    dir.run("verify cut.zip").exits(2).says("cut.zip: it is damaged");
    dir.write("lone.zip", zipped(&[("1.in", b"1")]));
    dir.run("test lone.zip right").exits(2).says("lone.zip/1.in: this input has no answer");
}

#[test]
fn a_contest_is_verified_whole_but_judged_one_problem_at_a_time() {
    let dir = dir_with(&[]);
    dir.write("round.zip", zip_of(&["current", "polygon"], |name| format!("problems/{name}")));
    let report = dir.run("verify round.zip --report json").exits(0).json();
    assert_eq!(
        [&report["problems"][0]["id"], &report["problems"][1]["id"]],
        ["current", "polygon"]
    );
    dir.run("test round.zip right").exits(2).says("holds 2 problems");
    assert_eq!(dir.outcome("'round.zip#polygon' small"), "WA 55/100");
}

#[test]
fn a_class_is_graded_on_a_package() {
    let dir = dir_with(&[]);
    dir.write("double.zip", zip_of(&["polygon"], str::to_owned));
    dir.write("ojudge.toml", "[languages.sh]\nextensions = ['sh']\nrun = 'sh {entry}'");
    dir.write("class/ana.sh", dir.read("right")).write("class/bo.sh", dir.read("small"));
    dir.run("grade class --problem double.zip --sandbox off").exits(0);
    let grades = dir.read("grades/grades.csv");
    assert!(grades.contains(",100,100,") && grades.contains(",55,55,"), "{grades}");
}

#[test]
fn a_packages_cases_alone_are_a_bare_folder_only_on_request() {
    let dir = dir_with(&["legacy"]);
    dir.run("test legacy/data/sample nearly").exits(2).says("name legacy");
    dir.run("test legacy/data/sample nearly --ignore-unsupported").exits(1).says("name legacy");
    dir.run("test legacy --case 'sample/*' nearly").exits(0).never_says("bare folder");
}

#[test]
fn gen_leaves_a_package_alone() {
    dir_with(&["luogu"]).run("gen luogu").exits(2).says("ojudge import");
}
