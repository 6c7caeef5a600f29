//! The assignment in examples/c-tool.

use crate::support::{TestDir, assert_has, assert_lacks, have, repository};

#[test]
fn the_c_tools_class_gets_the_grades_that_its_readme_shows() {
    if !have("gcc") || !have("make") {
        return;
    }
    let dir = TestDir::new();
    std::os::unix::fs::symlink(repository("examples/c-tool"), dir.path("it")).unwrap();
    dir.run("verify it/pick").exits(0);
    let report = dir.run("grade it/submissions --problem it/pick --out grades --report json");
    let report = report.exits(0).json();
    let row = |result: &serde_json::Value| {
        let [student, verdict] = ["student", "verdict"].map(|key| result[key].as_str().unwrap());
        format!("| {student} | `{verdict}` | {} |", result["score"].as_f64().unwrap())
    };
    let rows: Vec<_> = report["results"].as_array().unwrap().iter().map(row).collect();
    let pinned = [
        "ana | `AC` | 20",
        "ben | `WA` | 10",
        "chen | `RE` | 12",
        "dara | `CE` | 0",
        "emil | `RE` | 16",
    ];
    assert_eq!(rows, pinned.map(|row| format!("| {row} |")));
    rows.iter().for_each(|row| assert_has(&dir.read("it/README.md"), row));
    let page = dir.read("grades/feedback/ben.html");
    assert_has(&page, "./pick 2 3 planets.txt");
    assert_has(&page, "Both FROM and TO are included.");
    // `Mars` is a secret answer, and also a line of the file that the public case names.
    assert_has(&page, "Earth\nMars\nJupiter");
    assert_eq!(page.matches("Mars").count(), 1);
    assert_lacks(&page, &["giants.txt"]);
}
