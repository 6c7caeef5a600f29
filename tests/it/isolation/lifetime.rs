//! Nothing that a program starts outlives its run.

use std::fs;

use crate::setups::{
    EVERY_LEVEL, Seat, assert_verdict, count_processes, for_each_seat, have_fixtures, unique_name,
};
use crate::support::wait_until;

const LEAVING_COMPILER: &str = r#"[languages.uses]
extensions = ["uses"]
build = ["sh", "-c", "exec \"$0\" < \"$1\" > printed", "{workspace}/uses_resources", "{entry}"]
run = "cat {dir}/printed"
"#;

/// Gives `test` a submission that leaves a detached child, and one whose compiler does, with the
/// child's name. The parent stays for `milliseconds`.
fn for_each_leaver(milliseconds: u32, test: impl Fn(&Seat, &str, &str)) {
    for program in ["uses_resources", "mine.uses"].into_iter().filter(|_| have_fixtures()) {
        for_each_seat(EVERY_LEVEL, |seat| {
            let name = unique_name(seat);
            let order = format!("leave-child {milliseconds} {name}");
            seat.program("uses_resources").desk.write("ojudge.toml", LEAVING_COMPILER);
            seat.desk.write("mine.uses", &order);
            seat.desk.case("p/1", &order, "done\n");
            test(seat, program, &name);
        });
    }
}

fn scratch_folders(seat: &Seat) -> usize {
    let entries = fs::read_dir(seat.path("tmp")).unwrap().flatten();
    entries.filter(|entry| entry.file_name().to_string_lossy().contains("scratch")).count()
}

#[test]
fn a_detached_child_that_holds_the_output_open_ends_with_the_run() {
    for_each_leaver(0, |seat, program, name| {
        // Waiting for the child would run into the wall time.
        assert_verdict(&seat.judge(&format!("p {program} --time-limit 5s")), "AC", "");
        assert_eq!((count_processes(name), scratch_folders(seat)), (0, 0));
    });
}

#[test]
fn nothing_outlives_a_grader_that_is_killed() {
    for_each_leaver(50_000, |seat, program, name| {
        let mut grader = seat.start(&format!("p {program} --time-limit 20s"));
        drop(grader.stdin.take());
        wait_until("the child has detached", || count_processes(name) == 1);
        grader.kill().unwrap();
        grader.wait().unwrap();
        wait_until("the child has ended", || count_processes(name) == 0);
        wait_until("the scratch folder is gone", || scratch_folders(seat) == 0);
    });
}
