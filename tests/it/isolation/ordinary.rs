//! What ordinary programs do works at both levels, and is no grade where a level does not give it.

use serde_json::Value;

use crate::setups::{
    CONFINED, EVERY_LEVEL, FULL, Setup, assert_verdict, for_each_level, for_each_level_and_user,
};
use crate::support::{assert_has, have};

/// The second of two cases, so that what the first left behind would show.
fn judge(setup: &Setup, name: &str, source: &str) -> Value {
    setup.dir.case("p/1", "", "42\n").case("p/2", "", "42\n").write(name, source);
    setup.judge(&format!("p {name} -j 1 --time-limit 20s"))["cases"][1].take()
}

fn in_c(body: &str) -> String {
    format!("#include <stdio.h>\n#include <sys/shm.h>\nint main(void) {{ {body} }}")
}

#[track_caller]
fn assert_doubted(case: &Value, sign: &str) {
    assert_verdict(case, "JE", "");
    assert_eq!(case["doubt"]["kind"], "isolation", "{case}");
    assert_has(case["doubt"]["cause"].as_str().unwrap(), sign);
}

const POOL_AND_MANAGER: &str = "import multiprocessing
context = multiprocessing.get_context('fork')
print(*context.Manager().list(context.Pool(1).map(abs, [NUMBER])))";

#[test]
fn temporary_files_pools_and_managers_work() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let writes = in_c(
        r#"fputs("x", tmpfile()); FILE *file = fopen("/tmp/ojudge-test", "wx");
        fputs("42\n", file); fclose(file);
        char line[9]; fputs(fgets(line, 9, fopen("/tmp/ojudge-test", "r")), stdout);"#,
    );
    for_each_level_and_user(CONFINED, |setup| {
        assert_verdict(&judge(setup, "a.c", &writes), "AC", "");
        assert!(!std::path::Path::new("/tmp/ojudge-test").exists());
        let pool = POOL_AND_MANAGER.replace("NUMBER", "42");
        assert_verdict(&judge(setup, "a.py", &pool), "AC", "");
    });
}

#[test]
fn a_command_may_compile_a_program_and_run_it() {
    for_each_level_and_user(if have("gcc") { CONFINED } else { &[] }, |setup| {
        let script =
            "#!/bin/sh\necho 'int main() { return 42; }' >a.c; gcc a.c && ./a.out; echo $?";
        assert_verdict(&judge(setup, "it", script), "AC", "");
    });
}

#[test]
fn a_program_finds_its_group_the_machines_facts_and_its_umask_in_tmp() {
    let source = "import grp, os
grp.getgrgid(os.getgid())
for name in 'uptime', 'loadavg', 'version':
    open('/proc/' + name)
os.umask(0o077)
open('/tmp/file', 'w')
os.mkdir('/tmp/folder')
assert [os.stat('/tmp/' + name).st_mode & 0o777 for name in ('file', 'folder')] == [0o600, 0o700]
assert os.access('/tmp/file', os.W_OK) and not os.access('/tmp/file', os.X_OK)
print(42)";
    for_each_level_and_user(if have("python3") { CONFINED } else { &[] }, |setup| {
        assert_verdict(&judge(setup, "a.py", source), "AC", "");
    });
}

#[test]
fn a_tool_may_do_without_a_setting_that_is_withheld() {
    let source = "try:\n    open('/etc/shells')\nexcept FileNotFoundError:\n    print(42)";
    for_each_level(if have("python3") { CONFINED } else { &[] }, |setup| {
        assert_verdict(&judge(setup, "a.py", source), "AC", "");
    });
}

#[test]
fn a_test_that_npm_starts_is_judged_by_its_own_result() {
    let prints = |number: u32| {
        let package = format!(r#"{{"scripts": {{"test": "sleep 1; echo {number}"}}}}"#);
        format!("#!/bin/sh\necho '{package}' >package.json; npm test | tail -n 1")
    };
    let is_installed = std::path::Path::new("/usr/bin/npm").exists();
    for_each_level(if is_installed { CONFINED } else { &[] }, |setup| {
        assert_verdict(&judge(setup, "it", &prints(42)), "AC", "");
        assert_verdict(&judge(setup, "it", &prints(7)), "WA", "");
    });
}

#[test]
fn a_program_that_gets_past_tmp_is_shown_its_own_mistake() {
    for_each_level(if have("python3") { CONFINED } else { &[] }, |setup| {
        setup.dir.case("p/1", "", "42\n").write("a.py", "open('/tmp/file', 'w')\n1 / 0");
        let case = &setup.judge("p a.py --time-limit 20s")["cases"][0];
        assert_verdict(case, "RE", "");
        assert_has(case["detail"]["stderr"]["text"].as_str().unwrap(), "ZeroDivisionError");
    });
}

#[test]
fn under_partial_listing_the_processes_is_no_grade() {
    for_each_level(if have("python3") { &["partial"] } else { &[] }, |setup| {
        let case = judge(setup, "a.py", "import os\nos.listdir('/proc')\nprint(42)");
        assert_doubted(&case, "the list of processes");
    });
}

#[test]
fn what_no_level_gives_is_no_grade() {
    let shares = in_c("if (shmget(IPC_PRIVATE, 64, 0600) >= 0) puts(\"42\");");
    let listens = "import socket\nsocket.socket().bind(('localhost', 0))\nprint(42)";
    let writes_beside_itself = "open(__file__ + '.txt', 'w')\nprint(42)";
    for_each_level(if have("gcc") && have("python3") { CONFINED } else { &[] }, |setup| {
        assert_doubted(&judge(setup, "a.c", &shares), "the system call shmget");
        assert_doubted(&judge(setup, "a.py", listens), "a socket");
        assert_doubted(&judge(setup, "a.py", writes_beside_itself), "permission to write");
    });
}

#[test]
fn an_ordinary_mistake_keeps_its_verdict_whatever_the_program_uses_or_says() {
    let pool = POOL_AND_MANAGER.replace("NUMBER", "7");
    let looks_up = "import getpass\nassert getpass.getuser() == 'sandbox'\nprint(7)";
    let complains = in_c("fputs(\"socket(): Permission denied\", stderr); return 1;");
    for_each_level(if have("gcc") && have("python3") { CONFINED } else { &[] }, |setup| {
        for (name, source, verdict) in [
            ("a.py", pool.as_str(), "WA"),
            ("a.py", looks_up, "WA"),
            ("a.c", &complains, "RE"),
            ("it", "#!/bin/bash\ntimeout 9 echo ~", "WA"),
        ] {
            let case = judge(setup, name, source);
            assert_verdict(&case, verdict, "");
            assert!(case["doubt"].is_null(), "{case}");
        }
    });
}

#[test]
fn a_run_that_reaches_the_cap_on_threads_or_processes_is_no_grade() {
    let starts = |count: usize, start: &str| {
        format!(
            "#include <pthread.h>\n#include <stdio.h>\n#include <unistd.h>\n\
             void *rest(void *none) {{ sleep(9); _exit(0); }}\n\
             int main(void) {{ pthread_t thread; int started = 0;\
             for (int i = 0; i < {count}; i++) started += {start};\
             printf(\"%d\\n\", started - 300 + 42); }}"
        )
    };
    let thread = "!pthread_create(&thread, 0, rest, 0)";
    let process = "({ int child = fork(); if (!child) rest(0); child > 0; })";
    for_each_level(if have("gcc") { FULL } else { &[] }, |setup| {
        for start in [thread, process] {
            assert_doubted(&judge(setup, "a.c", &starts(300, start)), "256 processes and threads");
        }
        assert_verdict(&judge(setup, "a.c", &starts(250, thread)), "WA", "");
    });
}

#[test]
fn a_leak_is_found_in_a_program_that_a_shell_starts() {
    let settings =
        "sanitize = true\n[cases.one]\ncommand = '{program} >out && cat out'\noutput = ''";
    let leaks = "#include <stdlib.h>\n\
        int main(void) { for (int i = 0; i < 9; i++) { char *volatile lost = malloc(99); } }";
    for_each_level_and_user(if have("gcc") { &["partial"] } else { &[] }, |setup| {
        setup.dir.write("p/problem.toml", settings).write("a.c", leaks);
        assert_verdict(&setup.judge("p a.c --time-limit 20s")["cases"][0], "RE", "leak");
    });
}

#[test]
fn a_file_that_is_kept_from_a_program_is_named_but_not_one_that_is_absent_or_readable() {
    for_each_level_and_user(CONFINED, |setup| {
        setup.dir.write("words", "42\n");
        let judge = |path: &str| judge(setup, "it", &format!("#!/bin/sh\ncat 2>&- \"{path}\""));
        assert_doubted(&judge(&setup.path("words")), &setup.path("words"));
        for path in ["/home/ana/no-such-input.txt", "/usr/bin/env"] {
            assert!(judge(path)["doubt"].is_null(), "{path}");
        }
    });
}

#[test]
fn a_program_that_waits_on_a_process_group_gets_no_grade_under_partial() {
    for_each_level(if have("gcc") { CONFINED } else { &[] }, |setup| {
        let source = "#include <signal.h>\n#include <sys/wait.h>\n#include <unistd.h>\n\
            int main(void) { int p = fork(); if (!p) return sleep(50);\
            setpgid(p, p); killpg(p, SIGKILL); wait(0); }";
        setup.dir.case("p/1", "", "").write("a.c", source);
        match &setup.judge("p a.c --time-limit 200ms")["cases"][0] {
            case if setup.level == "full" => assert_verdict(case, "AC", ""),
            case => assert_doubted(case, "a process group"),
        }
    });
}

#[test]
fn a_path_that_passes_through_tmp_leaves_a_program_its_own() {
    for_each_level(FULL, |setup| {
        setup.dir.case("p/1", "", "").script("it", "mkdir /tmp/mine");
        assert_verdict(&setup.judge("p it --allow-read /tmp/../usr"), "AC", "");
    });
}

#[test]
fn a_program_may_lift_its_stack_limit_but_not_its_memory_limit() {
    for_each_level_and_user(if have("python3") { EVERY_LEVEL } else { &[] }, |setup| {
        let lifts =
            "from resource import *\nsetrlimit(RLIMIT_STACK, (RLIM_INFINITY,) * 2)\nprint(42)";
        assert_verdict(&judge(setup, "a.py", lifts), "AC", "");
    });
    for_each_level(if crate::setups::have_fixtures() { FULL } else { &[] }, |setup| {
        let program = setup.program("uses_resources").path("uses_resources");
        setup.dir.case("p/1", "recurse 3000000", "done\n");
        setup.dir.script("it", &format!("ulimit -s unlimited && exec '{program}'"));
        let flags = "--allow-read uses_resources --memory-limit 32MiB --time-limit 20s";
        assert_verdict(&setup.judge(&format!("p it {flags}")), "MLE", "");
    });
}

#[test]
fn under_full_a_program_may_look_up_its_user_and_name_its_own_process() {
    for_each_level(if have("python3") { FULL } else { &[] }, |setup| {
        let source = "import os, pwd, resource\nme = os.getpid()\n\
            assert pwd.getpwall() == [pwd.getpwuid(os.getuid())]\n\
            os.sched_setaffinity(me, os.sched_getaffinity(me))\n\
            os.setpriority(os.PRIO_PROCESS, me, os.getpriority(os.PRIO_PROCESS, me))\n\
            resource.prlimit(me, resource.RLIMIT_STACK)\nprint(42)";
        assert_verdict(&judge(setup, "a.py", source), "AC", "");
    });
}

#[test]
fn what_is_readable_in_tmp_cannot_be_changed_although_tmp_can() {
    for_each_level_and_user(FULL, |setup| {
        let file = tempfile::NamedTempFile::new_in("/tmp").unwrap();
        std::fs::write(&file, "42\n").unwrap();
        std::fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o666))
            .unwrap();
        let link = tempfile::Builder::new()
            .prefix("ojudge-test-")
            .make_in("/tmp", |path| std::os::unix::fs::symlink(&file, path))
            .unwrap();
        let (link, folder) = (link.path().display(), setup.path(""));
        let script = format!(
            "mkdir /tmp/mine || exit; cat {link}; echo 7 > {link}
            mv {folder} /tmp/mine; touch {folder}/new && echo changed; rm {link}; :"
        );
        setup.dir.case("p/1", "", "42\n").case("p/2", "", "42\n").script("it", &script);
        assert_verdict(&setup.judge(&format!("p it -j 1 --allow-read {link}")), "AC", "");
    });
}
