//! On a kernel that lacks something, a right program passes, or ojudge says why it cannot.

use std::process::{Command, Stdio};

use crate::setups::{FULL, Setup, for_each_level, have_fixtures};
use crate::support::Run;

fn run_on(kernel: &str, setup: &Setup, line: &str) -> Run {
    let plain = setup.command(line);
    let mut command = Command::new(setup.program("older_kernel").path("older_kernel"));
    command.arg(kernel).arg(plain.get_program()).args(plain.get_args());
    command.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Run::of(command.current_dir(setup.path("")).stdin(Stdio::null()))
}

#[test]
fn under_landlocks_first_version_a_file_can_be_linked_into_another_folder() {
    // `mv` would copy the file where it cannot rename it.
    let links = "mkdir done && echo 42 > a && ln a done/a && cat done/a";
    for_each_level(if have_fixtures() { FULL } else { &[] }, |setup| {
        setup.dir.case("p/1", "", "42\n").script("it", links);
        run_on("landlock-1", setup, "test p it").exits(0);
    });
}

#[test]
fn a_kernel_on_which_folders_cannot_be_listed_is_named() {
    for_each_level(if have_fixtures() { &["none"] } else { &[] }, |setup| {
        setup.dir.case("p/1", "", "42\n").script("it", "echo 42");
        run_on("gvisor", setup, "test p it").exits(3).says("as the gVisor of 2022 does");
    });
}
