//! Nothing that a program starts outlives its run.

use std::fs;

use crate::setups::{
    EVERY_LEVEL, Setup, assert_verdict, count_processes, for_each_level_and_user, have_fixtures,
    unique_name,
};
use crate::support::wait_until;

const LEAVING_COMPILER: &str = r#"[languages.uses]
extensions = ["uses"]
build = ["sh", "-c", "exec \"$0\" < \"$1\" > printed", "{workspace}/uses_resources", "{entry}"]
run = "cat {dir}/printed"
"#;

/// Gives `test` a submission that leaves a detached child, and one whose compiler does, with the
/// child's name. The parent stays for `milliseconds`.
fn for_each_that_leaves_a_child(milliseconds: u32, test: impl Fn(&Setup, &str, &str)) {
    for program in ["uses_resources", "mine.uses"].into_iter().filter(|_| have_fixtures()) {
        for_each_level_and_user(EVERY_LEVEL, |setup| {
            let name = unique_name(setup);
            let input = format!("leave-child {milliseconds} {name}");
            setup.program("uses_resources").dir.write("ojudge.toml", LEAVING_COMPILER);
            setup.dir.write("mine.uses", &input);
            setup.dir.case("p/1", &input, "done\n");
            test(setup, program, &name);
        });
    }
}

fn scratch_folders(setup: &Setup) -> usize {
    let entries = fs::read_dir(setup.path("tmp")).unwrap().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().contains("scratch")).count()
}

#[test]
fn a_detached_child_that_holds_the_output_open_ends_with_the_run() {
    for_each_that_leaves_a_child(0, |setup, program, name| {
        // Waiting for the child would run into the wall time.
        assert_verdict(&setup.judge(&format!("p {program} --time-limit 5s")), "AC", "");
        assert_eq!((count_processes(name), scratch_folders(setup)), (0, 0));
    });
}

#[test]
fn nothing_outlives_a_grader_that_is_killed() {
    for_each_that_leaves_a_child(50_000, |setup, program, name| {
        let mut grader = setup.start(&format!("p {program} --time-limit 20s"));
        drop(grader.stdin.take());
        wait_until("the child has detached", || count_processes(name) == 1);
        grader.kill().unwrap();
        grader.wait().unwrap();
        wait_until("the child has ended", || count_processes(name) == 0);
        wait_until("the scratch folder is gone", || scratch_folders(setup) == 0);
    });
}
