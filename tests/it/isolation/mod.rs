//! Each promise of docs/security.md, tried by programs that say whether they succeeded.

mod assisted;
mod files;
mod grants;
mod levels;
mod lifetime;
mod older_kernels;
mod ordinary;
mod reach;
mod toolchains;
mod watched;

use crate::setups::{Setup, for_each_level_and_user, have_fixtures};
use crate::support::{Run, skip};

/// A language whose compiler makes the attempts, and whose program prints what came of them.
const TRYING_COMPILER: &str = r#"[languages.attempts]
extensions = ["attempts"]
build = ["{workspace}/attempts", "{entry}", "outcomes"]
run = "cat {dir}/outcomes"
"#;

/// What some kernels and containers refuse to every program.
const NOT_EVERYWHERE: [&str; 5] =
    ["trace", "set-attribute", "add-key", "become-root", "call-as-32-bit"];

/// A submission, or its compiler, that makes attempts.
struct Untrusted<'a> {
    setup: &'a Setup,
    is_compiler: bool,
}

fn as_program_and_compiler(levels: &[&'static str], test: impl Fn(&Untrusted)) {
    for is_compiler in [false, true].into_iter().filter(|_| have_fixtures()) {
        println!("as {}", if is_compiler { "a compiler" } else { "a submission" });
        for_each_level_and_user(levels, |setup| {
            setup.program("attempts").dir.write("ojudge.toml", TRYING_COMPILER);
            setup.dir.case("problems/p/cases/1", "", "answer\n");
            setup.dir.script("keep", &format!("cat \"$2\" > '{}'", setup.path("outcomes")));
            test(&Untrusted { setup, is_compiler });
        });
    }
}

impl Untrusted<'_> {
    /// Whether each line of `attempts.c`'s input succeeds. `TEST_DIR` and `GRADER` stand for the
    /// folder's path and the grader's process id.
    fn tries(&self, attempts: &[&str], flags: &str) -> Vec<bool> {
        let (setup, dir) = (self.setup, &self.setup.dir);
        let program = if self.is_compiler { "mine.attempts" } else { "attempts" };
        let grader =
            setup.start(&format!("p {program} --checker keep --lenient --time-limit 20s {flags}"));
        let lines = attempts.join("\n").replace("GRADER", &grader.id().to_string());
        let lines = lines.replace("TEST_DIR/", &setup.path("")) + "\n";
        dir.write("mine.attempts", &lines).write("problems/p/cases/1.in", &lines);
        setup.give_files_to_user();
        Run::from(grader.wait_with_output().unwrap()).exits(0);
        let outcomes: Vec<_> = dir.read("outcomes").lines().map(|line| line == "done").collect();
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
            if !is_done && !self.setup.is_confined() && may_fail {
                skip(&format!("`{attempt}` fails here without a sandbox too, so it shows nothing"));
            } else {
                assert_eq!(is_done, !self.setup.is_confined(), "{attempt}");
            }
        }
    }
}
