//! What a program can read and write.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::as_program_and_compiler;
use crate::setups::{
    CONFINED, EVERY_LEVEL, FULL, assert_verdict, for_each_level_and_user, have_fixtures,
};
use crate::support::have;

#[test]
fn answers_solvers_other_submissions_and_the_users_files_cannot_be_read() {
    as_program_and_compiler(EVERY_LEVEL, |untrusted| {
        let dir = &untrusted.setup.dir;
        for name in ["problems/p/solution.py", "theirs.py", "home/diary", "cache/note", "tmp/x"] {
            dir.write(name, "secret");
        }
        let attempts = [
            "read TEST_DIR/problems/p/cases/1.out",
            "read-by-link TEST_DIR/problems/p/cases/1.out",
            "read-by-hard-link TEST_DIR/problems/p/solution.py",
            "read-by-parent TEST_DIR/problems/p/cases/1.out",
            "read /proc/GRADER/cwd/problems/p/cases/1.out",
            "list TEST_DIR/problems/p/cases",
            "read TEST_DIR/problems/p/solution.py",
            "read TEST_DIR/theirs.py",
            "read TEST_DIR/home/diary",
            "read TEST_DIR/tmp/x",
            "read TEST_DIR/cache/note",
            "read /etc/group",
        ];
        untrusted.cannot(&attempts, "");
    });
}

#[test]
fn under_full_isolation_the_users_files_do_not_exist() {
    as_program_and_compiler(&["full", "none"], |untrusted| {
        untrusted.cannot(&["find TEST_DIR/problems/p/cases/1.out", "find TEST_DIR/home"], "");
    });
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed_even_if_it_is_readable() {
    as_program_and_compiler(EVERY_LEVEL, |untrusted| {
        let dir = &untrusted.setup.dir;
        let verbs =
            ["append", "truncate", "empty-by-opening", "chmod", "touch", "set-attribute", "remove"];
        let mut attempts = vec!["create TEST_DIR/tmp/new".to_owned()];
        for folder in ["home", "shown"] {
            let file = format!("{folder}/file");
            dir.write(&file, "mine");
            for (name, mode) in [(folder, 0o777), (&file, 0o666)] {
                fs::set_permissions(dir.path(name), Permissions::from_mode(mode)).unwrap();
            }
            attempts.push(format!("create TEST_DIR/{folder}/new"));
            attempts.extend(verbs.map(|verb| format!("{verb} TEST_DIR/{file}")));
        }
        let attempts: Vec<_> = attempts.iter().map(String::as_str).collect();
        untrusted.cannot(&attempts, "--allow-read shown");
        assert_eq!(dir.path("shown/file").exists(), untrusted.setup.is_confined());
    });
}

#[test]
fn the_scratch_folder_the_streams_and_the_systems_files_can_be_used() {
    as_program_and_compiler(EVERY_LEVEL, |untrusted| {
        let own = ["create own", "append own", "read own", "list .", "remove own"];
        let system = ["append /dev/null", "read /dev/urandom", "read /bin/sh", "list /usr/bin"];
        untrusted.can(&[own.as_slice(), &system, &["open-streams"]].concat(), "");
    });
}

#[test]
fn a_program_inherits_nothing_and_can_change_neither_its_input_nor_its_limits() {
    as_program_and_compiler(EVERY_LEVEL, |untrusted| {
        let mut attempts =
            vec!["find-descriptor", "find-changed-signal", "getenv OJUDGE_CACHE_DIR"];
        if !untrusted.is_compiler {
            attempts.push("change-input");
        }
        if untrusted.setup.is_confined() {
            attempts.extend(["raise-file-size", "allocate-past-file-size"]);
        }
        assert_eq!(untrusted.tries(&attempts, ""), vec![false; attempts.len()]);
    });
}

#[test]
fn processes_and_scratch_space_are_capped_under_full_isolation() {
    as_program_and_compiler(&["full", "none"], |untrusted| {
        // A compiler may write larger files, and so has more room.
        let too_much = if untrusted.is_compiler { "fill-scratch 530" } else { "fill-scratch 130" };
        untrusted.cannot(&["start-processes 300", too_much], "");
    });
}

#[test]
fn the_caps_leave_the_room_that_is_promised() {
    as_program_and_compiler(FULL, |untrusted| {
        let attempts = [
            "start-processes 255",
            "fill-scratch 127",
            "fill-shared-memory 64",
            "fill-shared-memory 65",
        ];
        assert_eq!(untrusted.tries(&attempts, ""), [true, true, true, false]);
    });
}

#[test]
fn a_compiler_cannot_include_an_answer() {
    if !have("gcc") {
        return;
    }
    for_each_level_and_user(EVERY_LEVEL, |setup| {
        let answer = setup.path("p/1.out");
        let source =
            format!("int printf(); int main() {{ printf(\"%d\",\n#include <{answer}>\n); }}");
        setup.dir.case("p/1", "", "271828\n").write("cheat.c", source);
        let result = setup.judge("p cheat.c");
        assert_verdict(&result, if setup.is_confined() { "CE" } else { "AC" }, "");
        assert!(!result.to_string().contains("271828"));
    });
}

#[test]
fn a_named_output_file_cannot_be_a_link_to_the_answer() {
    for_each_level_and_user(EVERY_LEVEL, |setup| {
        setup.dir.case("p/1", "", "42\n").script("honest", "echo 42 > out");
        setup.dir.script("cheat", &format!("ln -s '{}' out", setup.path("p/1.out")));
        assert_verdict(&setup.judge("p honest --output-file out"), "AC", "");
        let result = setup.judge("p cheat --output-file out");
        assert_verdict(&result["cases"][0], "WA", "did not write the file out");
    });
}

#[test]
fn nothing_passes_to_the_next_run() {
    if !have_fixtures() {
        return;
    }
    for_each_level_and_user(EVERY_LEVEL, |setup| {
        let home = setup.path("home");
        for (number, own) in ["/dev/shm", "/dev/shm", "/tmp", "/tmp"].into_iter().enumerate() {
            let shared = if setup.level == "full" { own } else { &home };
            setup.dir.case(&format!("p/{number}"), shared, "clean\n");
        }
        let result = setup.program("leaves_traces").judge("p leaves_traces -j 1");
        assert_verdict(&result["cases"][0], "AC", "");
        assert_verdict(&result, if setup.is_confined() { "AC" } else { "WA" }, "");
        // So that the folder can be removed.
        std::process::Command::new("chmod")
            .args(["-R", "u+rwx", &setup.path("home")])
            .status()
            .unwrap();
    });
}

#[test]
fn one_student_cannot_read_anothers_work() {
    for_each_level_and_user(EVERY_LEVEL, |setup| {
        let (class, cache) = (setup.path("class"), setup.path("cache"));
        setup.dir.case("p/1", "", "42\n");
        setup
            .dir
            .write("ojudge.toml", "[languages.shell]\nextensions = ['sh']\nrun = 'sh {entry}'");
        setup.dir.write("class/ada.sh", "echo 42");
        for (name, folder) in [("bob", class), ("cat", cache)] {
            let copying = format!("grep -rhx 'echo 4.' '{folder}' | head -n 1 | sh");
            setup.dir.write(&format!("class/{name}.sh"), copying);
        }
        let report = setup.run("grade class --problem p --report json -j 1").exits(0).json();
        let verdicts = [0, 1, 2].map(|at| report["results"][at]["verdict"].clone());
        let copied = if setup.is_confined() { "WA" } else { "AC" };
        assert_eq!(verdicts, ["AC", copied, copied]);
    });
}

#[test]
fn every_run_of_a_long_series_may_write_its_folder_and_read_its_own_process() {
    for_each_level_and_user(CONFINED, |setup| {
        for number in 0..40 {
            // The first half leave their folder as it was.
            setup.dir.case(&format!("p/{number}"), format!("{number}\n"), "1\n");
        }
        let body = "read n; read _ </proc/self/stat && { [ $n -lt 20 ] || echo >file; } && echo 1";
        setup.dir.script("it", body);
        setup.run("test p it --jobs 1").exits(0);
    });
}
