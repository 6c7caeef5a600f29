//! Toolchains under the home folder work, and open no more of it than themselves.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::setups::{CONFINED, SYSTEM_PATH, Setup, for_each_level, for_each_level_and_user};
use crate::support::{Run, have, skip};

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

fn shell(setup: &Setup, script: &str) -> String {
    let run = Run::of(Command::new("sh").args(["-ec", script]).current_dir(setup.path("")));
    run.exits(0).stdout.trim().to_owned()
}

/// `program` must print 42, with `bin` first on `PATH` and a home folder that is closed to others.
#[track_caller]
fn is_accepted(setup: &Setup, program: &str, bin: &str) {
    setup.dir.case("p/1", "", "42\n").write("home/diary", "secret");
    fs::set_permissions(setup.path("home"), Permissions::from_mode(0o700)).unwrap();
    let mut command = setup.command(&format!("test p {program}"));
    command
        .env("HOME", setup.path("home"))
        .env("PATH", format!("{}:{SYSTEM_PATH}", setup.path(bin)));
    Run::of(&mut command).exits(0);
}

/// A virtual environment with the package `mine`, and `main.py`, which needs it.
fn environment(setup: &Setup, python: &str, folder: &str, flags: &str) {
    shell(setup, &format!("{python} -m venv --without-pip {flags} {folder}"));
    let packages = shell(setup, &format!("echo {folder}/lib/*/site-packages"));
    setup.dir.write(&format!("{packages}/mine.py"), "ANSWER = 42");
    setup.dir.write("main.py", USES_PACKAGE.replace("HOME", &setup.path("home")));
}

#[test]
fn a_virtual_environment_works_when_active_or_named_by_a_script() {
    if !have(SYSTEM_PYTHON) {
        return;
    }
    for_each_level_and_user(CONFINED, |setup| {
        environment(setup, SYSTEM_PYTHON, "home/work/.venv", "");
        is_accepted(setup, "main.py", "home/work/.venv/bin");
        let line = format!("#!{}\n", setup.path("home/work/.venv/bin/python"));
        setup.dir.write("script", line + &setup.dir.read("main.py"));
        is_accepted(setup, "script", "nowhere");
    });
}

#[test]
fn a_copied_environment_finds_the_python_that_it_was_made_from() {
    if !have("python3") {
        return;
    }
    for_each_level(CONFINED, |setup| {
        environment(setup, "python3", "home/.venv", "--copies");
        is_accepted(setup, "main.py", "home/.venv/bin");
        let line = format!("#!{}\n", setup.path("home/.venv/bin/python"));
        setup.dir.write("script", line + &setup.dir.read("main.py"));
        is_accepted(setup, "script", "nowhere");
    });
}

#[test]
fn a_package_installed_for_the_user_or_as_editable_is_found() {
    if !have(SYSTEM_PYTHON) {
        return;
    }
    for_each_level(CONFINED, |setup| {
        environment(setup, SYSTEM_PYTHON, "home/.venv", "");
        let packages = shell(setup, "echo home/.venv/lib/*/site-packages");
        shell(setup, "mkdir home/.local; cp -r home/.venv/lib home/.local");
        is_accepted(setup, "main.py", "nowhere");

        shell(setup, &format!("mkdir home/library; mv {packages}/mine.py home/library"));
        setup.dir.write(&format!("{packages}/mine.pth"), setup.path("home/library"));
        is_accepted(setup, "main.py --allow-read home/library", "home/.venv/bin");
    });
}

#[test]
fn python_behind_a_pyenv_shim_works() {
    if !have(SYSTEM_PYTHON) {
        return;
    }
    for_each_level_and_user(CONFINED, |setup| {
        environment(setup, SYSTEM_PYTHON, "home/.pyenv/versions/3", "--copies");
        setup.dir.write("home/.pyenv/version", "3").script(
            "home/.pyenv/shims/python3",
            r#"exec "$HOME/.pyenv/versions/$(cat "$HOME/.pyenv/version")/bin/python3" "$@""#,
        );
        is_accepted(setup, "main.py", "home/.pyenv/shims");
    });
}

#[test]
fn python_in_a_conda_environment_works() {
    if !have(SYSTEM_PYTHON) {
        return;
    }
    for_each_level_and_user(CONFINED, |setup| {
        // A whole installation, with a standard library of its own.
        let name = shell(setup, &format!("basename $(readlink -f {SYSTEM_PYTHON})"));
        let prefix = "home/miniconda3/envs/class";
        setup.dir.write(&format!("{prefix}/lib/{name}/mine.py"), "ANSWER = 42");
        shell(
            setup,
            &format!(
                "cd {prefix}; mkdir bin; cp {SYSTEM_PYTHON} bin/{name}; ln -s {name} bin/python3
                ln -s /usr/lib/{name}/* lib/{name}"
            ),
        );
        setup.dir.write("main.py", USES_PACKAGE.replace("HOME", &setup.path("home")));
        is_accepted(setup, "main.py", &format!("{prefix}/bin"));
    });
}

#[test]
fn node_from_nvm_works() {
    if !have("node") {
        return;
    }
    for_each_level(CONFINED, |setup| {
        let bin = "home/.nvm/versions/node/v20/bin";
        shell(setup, &format!("mkdir -p {bin}; cp \"$(node -p process.execPath)\" {bin}/node"));
        setup.dir.write("main.js", "console.log(process.execPath.includes('.nvm') ? 42 : 0)");
        is_accepted(setup, "main.js", bin);
    });
}

#[test]
fn rust_behind_a_rustup_proxy_works() {
    for_each_level(CONFINED, |setup| {
        let sysroot = shell(setup, "rustc --print sysroot");
        if sysroot == "/usr" {
            return skip("Rust is not installed in a folder of its own");
        }
        setup.dir.script("home/.cargo/bin/rustc", r#"exec "$HOME/.rustup/stable/bin/rustc" "$@""#);
        shell(setup, &format!("mkdir home/.rustup; ln -s '{sysroot}' home/.rustup/stable"));
        setup.dir.write("main.rs", "fn main() { println!(\"42\"); }");
        is_accepted(setup, "main.rs", "home/.cargo/bin");
    });
}

#[test]
fn a_script_cannot_open_other_files_by_naming_an_installation_of_links() {
    for_each_level(CONFINED, |setup| {
        setup.dir.case("p/1", "", "42\n").script("p/solution", "echo 42");
        for (name, commands) in [
            ("honest", "mkdir lib; cp /bin/sh bin/run"),
            ("by-library", "ln -s ../p lib; cp /bin/sh bin/run"),
            ("by-program", "mkdir lib; ln -s ../../p/solution bin/run"),
        ] {
            shell(setup, &format!("mkdir -p {name}/bin; cd {name}; {commands}"));
            let (interpreter, answer) =
                (setup.path(&format!("{name}/bin/run")), setup.path("p/1.out"));
            setup.dir.write("script", format!("#!{interpreter}\ncat '{answer}'"));
            match name {
                "honest" => setup.run("test p script").exits(1),
                _ => setup.run("test p script").exits(2).says("no installed interpreter"),
            };
        }
    });
}
