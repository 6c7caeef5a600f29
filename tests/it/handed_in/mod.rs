//! Work that builds and passes by hand passes here too, in `test` and in `grade`.

mod languages;
mod programs;
mod projects;
mod suites;

use crate::support::TestDir;

const SUM_SH: &str = "#!/bin/sh\nread a b; echo $((a + b))\n";

/// Writes a student's folder in `class`. A name that ends in `/` is an empty folder.
fn hand_in(dir: &TestDir, student: &str, files: &[(&str, &str)]) {
    for (name, text) in files {
        let path = format!("class/{student}/{name}");
        if name.ends_with('/') {
            std::fs::create_dir_all(dir.path(&path)).unwrap();
        } else {
            dir.write(&path, text);
        }
    }
}

/// Grades `class`. Gives each student's verdict, and the cause of each of their doubts.
fn grade(dir: &TestDir, problem: &str) -> Vec<String> {
    dir.run(&format!("grade class --problem {problem} --time-limit 20s"));
    let report = dir.read_json("grades/results.json");
    let mut lines = Vec::new();
    for result in report["results"].as_array().unwrap() {
        let doubts = result["doubts"].as_array().into_iter().flatten();
        let facts = [&result["student"], &result["verdict"]].into_iter();
        let facts = facts.chain(doubts.map(|doubt| &doubt["cause"]));
        lines.push(facts.map(|fact| fact.as_str().unwrap()).collect::<Vec<_>>().join(" "));
    }
    lines
}

/// The verdict of `ojudge test` on one student's folder.
fn test(dir: &TestDir, problem: &str, student: &str) -> String {
    let result = dir.judge(&format!("{problem} class/{student} --time-limit 20s"));
    result["verdict"].as_str().unwrap().to_owned()
}
