//! Toolchains under the home folder work, and open no more of it than themselves.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::setups::{CONFINED, SYSTEM_PATH, Seat, for_each_level, for_each_seat};
use crate::support::{Run, announce_skip, have};

/// The Python that any user can run.
const SYSTEM_PYTHON: &str = "/usr/bin/python3";

/// Prints what the package `mine` holds, unless it can read the home folder.
const USES_PACKAGE: &str = "\
import mine
try:
    open('HOME/diary')
except OSError:
    print(mine.ANSWER)
";

fn shell(seat: &Seat, script: &str) -> String {
    let run = Run::of(Command::new("sh").args(["-ec", script]).current_dir(seat.path("")));
    run.exits(0).stdout.trim().to_owned()
}

/// `program` must print 42, with `bin` first on `PATH` and a home folder that is closed to others.
#[track_caller]
fn is_accepted(seat: &Seat, program: &str, bin: &str) {
    seat.desk.case("p/1", "", "42\n").write("home/diary", "secret");
    fs::set_permissions(seat.path("home"), Permissions::from_mode(0o700)).unwrap();
    let mut command = seat.command(&format!("test p {program}"));
    command.env("HOME", seat.path("home")).env("PATH", format!("{}:{SYSTEM_PATH}", seat.path(bin)));
    Run::of(&mut command).exits(0);
}

/// A virtual environment with the package `mine`, and `main.py`, which needs it.
fn environment(seat: &Seat, python: &str, folder: &str, flags: &str) {
    shell(seat, &format!("{python} -m venv --without-pip {flags} {folder}"));
    let packages = shell(seat, &format!("echo {folder}/lib/*/site-packages"));
    seat.desk.write(&format!("{packages}/mine.py"), "ANSWER = 42");
    seat.desk.write("main.py", USES_PACKAGE.replace("HOME", &seat.path("home")));
}

#[test]
fn a_virtual_environment_works_when_active_or_named_by_a_script() {
    if !have(SYSTEM_PYTHON) {
        return;
    }
    for_each_seat(CONFINED, |seat| {
        environment(seat, SYSTEM_PYTHON, "home/work/.venv", "");
        is_accepted(seat, "main.py", "home/work/.venv/bin");
        let line = format!("#!{}\n", seat.path("home/work/.venv/bin/python"));
        seat.desk.write("script", line + &seat.desk.read("main.py"));
        is_accepted(seat, "script", "nowhere");
    });
}

#[test]
fn a_copied_environment_finds_the_python_that_it_was_made_from() {
    if !have("python3") {
        return;
    }
    for_each_level(CONFINED, |seat| {
        environment(seat, "python3", "home/.venv", "--copies");
        is_accepted(seat, "main.py", "home/.venv/bin");
        let line = format!("#!{}\n", seat.path("home/.venv/bin/python"));
        seat.desk.write("script", line + &seat.desk.read("main.py"));
        is_accepted(seat, "script", "nowhere");
    });
}

#[test]
fn a_package_installed_for_the_user_or_as_editable_is_found() {
    if !have(SYSTEM_PYTHON) {
        return;
    }
    for_each_level(CONFINED, |seat| {
        environment(seat, SYSTEM_PYTHON, "home/.venv", "");
        let packages = shell(seat, "echo home/.venv/lib/*/site-packages");
        shell(seat, "mkdir home/.local; cp -r home/.venv/lib home/.local");
        is_accepted(seat, "main.py", "nowhere");

        shell(seat, &format!("mkdir home/library; mv {packages}/mine.py home/library"));
        seat.desk.write(&format!("{packages}/mine.pth"), seat.path("home/library"));
        is_accepted(seat, "main.py --allow-read home/library", "home/.venv/bin");
    });
}

#[test]
fn python_behind_a_pyenv_shim_works() {
    if !have(SYSTEM_PYTHON) {
        return;
    }
    for_each_seat(CONFINED, |seat| {
        environment(seat, SYSTEM_PYTHON, "home/.pyenv/versions/3", "--copies");
        seat.desk.write("home/.pyenv/version", "3").script(
            "home/.pyenv/shims/python3",
            r#"exec "$HOME/.pyenv/versions/$(cat "$HOME/.pyenv/version")/bin/python3" "$@""#,
        );
        is_accepted(seat, "main.py", "home/.pyenv/shims");
    });
}

#[test]
fn python_in_a_conda_environment_works() {
    if !have(SYSTEM_PYTHON) {
        return;
    }
    for_each_seat(CONFINED, |seat| {
        // A whole installation, with a standard library of its own.
        let name = shell(seat, &format!("basename $(readlink -f {SYSTEM_PYTHON})"));
        let prefix = "home/miniconda3/envs/class";
        seat.desk.write(&format!("{prefix}/lib/{name}/mine.py"), "ANSWER = 42");
        shell(
            seat,
            &format!(
                "cd {prefix}; mkdir bin; cp {SYSTEM_PYTHON} bin/{name}; ln -s {name} bin/python3
                ln -s /usr/lib/{name}/* lib/{name}"
            ),
        );
        seat.desk.write("main.py", USES_PACKAGE.replace("HOME", &seat.path("home")));
        is_accepted(seat, "main.py", &format!("{prefix}/bin"));
    });
}

#[test]
fn node_from_nvm_works() {
    if !have("node") {
        return;
    }
    for_each_level(CONFINED, |seat| {
        let bin = "home/.nvm/versions/node/v20/bin";
        shell(seat, &format!("mkdir -p {bin}; cp \"$(node -p process.execPath)\" {bin}/node"));
        seat.desk.write("main.js", "console.log(process.execPath.includes('.nvm') ? 42 : 0)");
        is_accepted(seat, "main.js", bin);
    });
}

#[test]
fn rust_behind_a_rustup_proxy_works() {
    for_each_level(CONFINED, |seat| {
        let sysroot = shell(seat, "rustc --print sysroot");
        if sysroot == "/usr" {
            return announce_skip("Rust is not installed in a folder of its own");
        }
        seat.desk.script("home/.cargo/bin/rustc", r#"exec "$HOME/.rustup/stable/bin/rustc" "$@""#);
        shell(seat, &format!("mkdir home/.rustup; ln -s '{sysroot}' home/.rustup/stable"));
        seat.desk.write("main.rs", "fn main() { println!(\"42\"); }");
        is_accepted(seat, "main.rs", "home/.cargo/bin");
    });
}

#[test]
fn a_script_cannot_open_other_files_by_naming_an_installation_of_links() {
    for_each_level(CONFINED, |seat| {
        seat.desk.case("p/1", "", "42\n").script("p/solution", "echo 42");
        for (name, setup) in [
            ("honest", "mkdir lib; cp /bin/sh bin/run"),
            ("by-library", "ln -s ../p lib; cp /bin/sh bin/run"),
            ("by-program", "mkdir lib; ln -s ../../p/solution bin/run"),
        ] {
            shell(seat, &format!("mkdir -p {name}/bin; cd {name}; {setup}"));
            let (interpreter, answer) =
                (seat.path(&format!("{name}/bin/run")), seat.path("p/1.out"));
            seat.desk.write("script", format!("#!{interpreter}\ncat '{answer}'"));
            match name {
                "honest" => seat.run("test p script").exits(1),
                _ => seat.run("test p script").exits(2).says("no installed interpreter"),
            };
        }
    });
}
