//! `--allow-read` and `--env`.

use super::as_program_and_compiler;
use crate::setups::{CONFINED, assert_verdict, for_each_level};
use crate::support::Run;

#[test]
fn allow_read_opens_a_file_or_a_folder_and_nothing_beside_it() {
    as_program_and_compiler(CONFINED, |untrusted| {
        for name in ["home/words", "home/diary", "data/deep/table"] {
            untrusted.setup.dir.write(name, "text");
        }
        let attempts = [
            "read TEST_DIR/home/words",
            "read TEST_DIR/data/deep/table",
            "read TEST_DIR/home/diary",
        ];
        let outcomes = untrusted.tries(&attempts, "--allow-read home/words --allow-read data");
        assert_eq!(outcomes, [true, true, false]);
    });
}

#[test]
fn the_cache_stays_hidden_inside_a_readable_folder() {
    as_program_and_compiler(CONFINED, |untrusted| {
        untrusted.setup.dir.write("home/words", "text").write("cache/note", "text");
        let attempts = ["read TEST_DIR/home/words", "read TEST_DIR/cache/note"];
        assert_eq!(untrusted.tries(&attempts, "--allow-read ."), [true, false]);
    });
}

#[test]
fn allowing_the_answers_works_and_is_warned_of() {
    for_each_level(CONFINED, |setup| {
        setup
            .dir
            .case("p/1", "", "42\n")
            .script("cheat", &format!("cat '{}'", setup.path("p/1.out")));
        for path in ["p", "p/1.out", "."] {
            let run = setup.run(&format!("test p cheat --allow-read {path}"));
            run.exits(0).says(&format!("warning: --allow-read {path} lets programs read"));
        }
        setup.run("test p cheat --allow-read home").exits(1).never_says("warning: --allow-read");
        setup.run("test p cheat --allow-read absent").exits(2).says("absent");
    });
}

#[test]
fn env_passes_a_variable_on_or_sets_it() {
    for_each_level(CONFINED, |setup| {
        setup.dir.case("p/1", "", "mine a=b -\n").script("show", "echo $PASSED $SET ${KEPT:--}");
        let mut command = setup.command("test p show --env PASSED --env SET=a=b --env UNSET");
        let run = Run::of(command.env("PASSED", "mine").env("KEPT", "secret"));
        run.exits(0).says("--env UNSET: no such variable");
        assert_verdict(&setup.judge("p show"), "WA", "");
    });
}

#[test]
fn env_reaches_the_compiler_too() {
    as_program_and_compiler(CONFINED, |untrusted| {
        assert_eq!(
            untrusted.tries(&["getenv GIVEN", "getenv OTHER"], "--env GIVEN=1"),
            [true, false]
        );
    });
}
