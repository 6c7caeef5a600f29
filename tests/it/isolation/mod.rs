//! Each promise of docs/security.md, tried by programs that say whether they succeeded.

mod files;
mod grants;
mod levels;
mod lifetime;
mod reach;
mod toolchains;

use crate::setups::{Seat, for_each_seat, have_fixtures};
use crate::support::{Run, announce_skip};

/// A language whose compiler makes the attempts, and whose program prints what came of them.
const TRYING_COMPILER: &str = r#"[languages.attempts]
extensions = ["attempts"]
build = ["{workspace}/attempts", "{entry}", "outcomes"]
run = "cat {dir}/outcomes"
"#;

/// What some kernels and containers refuse to every program.
const NOT_EVERYWHERE: [&str; 5] =
    ["trace", "set-attribute", "add-key", "become-root", "call-as-32-bit"];

/// A submission, or its compiler, in a seat.
struct Stranger<'a> {
    seat: &'a Seat,
    is_compiler: bool,
}

fn for_each_stranger(levels: &[&'static str], test: impl Fn(&Stranger)) {
    for is_compiler in [false, true].into_iter().filter(|_| have_fixtures()) {
        println!("as {}", if is_compiler { "a compiler" } else { "a submission" });
        for_each_seat(levels, |seat| {
            seat.program("attempts").desk.write("ojudge.toml", TRYING_COMPILER);
            seat.desk.case("problems/p/cases/1", "", "answer\n");
            seat.desk.script("keep", &format!("cat \"$2\" > '{}'", seat.path("outcomes")));
            test(&Stranger { seat, is_compiler });
        });
    }
}

impl Stranger<'_> {
    /// Whether each line of `attempts.c`'s input succeeds. `DESK` and `GRADER` stand for the
    /// desk's path and the grader's process id.
    fn tries(&self, attempts: &[&str], flags: &str) -> Vec<bool> {
        let (seat, desk) = (self.seat, &self.seat.desk);
        let program = if self.is_compiler { "mine.attempts" } else { "attempts" };
        let grader = seat.start(&format!("p {program} --checker keep --time-limit 20s {flags}"));
        let lines = attempts.join("\n").replace("GRADER", &grader.id().to_string());
        let lines = lines.replace("DESK/", &seat.path("")) + "\n";
        desk.write("mine.attempts", &lines).write("problems/p/cases/1.in", &lines);
        seat.hand_over();
        Run::from(grader.wait_with_output().unwrap()).exits(0);
        let outcomes: Vec<_> = desk.read("outcomes").lines().map(|line| line == "done").collect();
        assert_eq!(outcomes.len(), attempts.len());
        outcomes
    }

    #[track_caller]
    fn can(&self, attempts: &[&str], flags: &str) {
        for (attempt, is_done) in attempts.iter().zip(self.tries(attempts, flags)) {
            assert!(is_done, "refused: {attempt}");
        }
    }

    /// Unless it is not confined: then it can, which shows that the attempts are real.
    #[track_caller]
    fn cannot(&self, attempts: &[&str], flags: &str) {
        for (attempt, is_done) in attempts.iter().zip(self.tries(attempts, flags)) {
            let may_fail = NOT_EVERYWHERE.iter().any(|verb| attempt.starts_with(verb));
            if !is_done && !self.seat.is_confined() && may_fail {
                announce_skip(&format!("`{attempt}` fails here without a sandbox too"));
            } else {
                assert_eq!(is_done, !self.seat.is_confined(), "{attempt}");
            }
        }
    }
}
