//! What ordinary programs do works under `full`, and is flagged where a level does not give it.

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
    format!("#include <stdio.h>\n#include <sys/socket.h>\nint main(void) {{ {body} }}")
}

#[track_caller]
fn assert_doubted(case: &Value, sign: &str) {
    assert_eq!(case["doubt"]["kind"], "isolation", "{case}");
    assert_has(case["doubt"]["cause"].as_str().unwrap(), sign);
}

#[test]
fn temporary_files_and_shared_memory_work_under_full_and_are_flagged_under_partial() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let writes = |opening| in_c(&format!("fputs(\"x\", {opening}); puts(\"42\");"));
    let pool = "import multiprocessing\nprint(*multiprocessing.get_context('fork').Pool(1).map(abs, [42]))";
    for_each_level_and_user(CONFINED, |setup| {
        for (name, source, sign) in [
            ("a.c", writes("tmpfile()"), "tmpfile"),
            ("b.c", writes("fopen(\"/tmp/ojudge-test\", \"wx\")"), "/tmp"),
            ("c.py", pool.to_owned(), "permission denied"),
        ] {
            match judge(setup, name, &source) {
                case if setup.level == "full" => assert_verdict(&case, "AC", ""),
                case => assert_doubted(&case, sign),
            }
        }
    });
}

#[test]
fn what_no_level_gives_is_flagged_and_an_ordinary_mistake_is_not() {
    for_each_level(if have("gcc") { CONFINED } else { &[] }, |setup| {
        let listens = in_c("if (socket(AF_UNIX, SOCK_STREAM, 0) >= 0) puts(\"42\");");
        assert_doubted(&judge(setup, "a.c", &listens), "socket");
        for (body, verdict) in [("puts(\"7\");", "WA"), ("perror(\"input\"); return 1;", "RE")] {
            let case = judge(setup, "b.c", &in_c(body));
            assert_verdict(&case, verdict, "");
            assert!(case["doubt"].is_null(), "{case}");
        }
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
fn a_program_that_waits_on_a_process_group_is_flagged_under_partial() {
    for_each_level(if have("gcc") { CONFINED } else { &[] }, |setup| {
        let source = "#include <signal.h>\n#include <sys/wait.h>\n#include <unistd.h>\n\
            int main(void) { int p = fork(); if (!p) return sleep(50);\
            setpgid(p, p); killpg(p, SIGKILL); wait(0); }";
        setup.dir.case("p/1", "", "").write("a.c", source);
        match &setup.judge("p a.c --time-limit 200ms")["cases"][0] {
            case if setup.level == "full" => assert_verdict(case, "AC", ""),
            case => assert_doubted(case, "setpgid"),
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
