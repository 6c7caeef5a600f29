//! The reports of `ojudge stress`.

use super::*;

#[test]
fn every_outcome_of_a_search_is_a_test_and_tells_how_it_was_reached() {
    let dir = workspace();
    dir.script("size.sh", "echo $(($2 + 2))").script("fails.sh", "exit 9");
    for (program, generator, code, tests, headline) in [
        ("right.sh", "size.sh", 0, "stress:ok", "✅ 1 of 1 case passed"),
        ("squares.sh", "size.sh", 1, "stress:failure", "❌ 0 of 1 case passed"),
        ("right.sh", "fails.sh", 3, "(program):error stress:skipped", "(JE)"),
    ] {
        let tools = format!("--generator {generator} --reference right.sh --rounds 2 --seed 5");
        let reports = "--report junit=a.xml --report markdown=a.md --report json=a.json";
        dir.run(&format!("stress double {program} {tools} {reports}")).exits(code);
        let (xml, markdown) = (dir.read("a.xml"), dir.read("a.md"));
        assert_eq!(junit::outcomes(&xml), tests);
        assert!(markdown.lines().next().unwrap().contains(headline), "{markdown}");
        assert!(xml.contains("of seed 5") && markdown.contains("of seed 5"), "{xml}{markdown}");
        assert_eq!(dir.run("report a.json --report junit").exits(code).stdout, xml);
    }
}

#[test]
fn a_failing_input_is_annotated_on_the_submission() {
    let dir = workspace();
    dir.script("three.sh", "echo 3");
    let mut command = dir.command("stress squares.sh --generator three.sh --reference right.sh");
    Run::of(command.env("GITHUB_ACTIONS", "true")).exits(1).says("::error file=squares.sh,");
}
