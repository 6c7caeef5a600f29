//! Where the helper stands in for the kernel, a right program passes or gets no grade.

use serde_json::Value;

use crate::setups::{
    CONFINED, SYSTEM_PATH, Setup, assert_verdict, for_each_level, for_each_level_and_user,
};
use crate::support::{Run, assert_has, have};

/// Grades the folder `class` on one case whose answer is 42.
fn grade(setup: &Setup, time_limit: &str) -> Value {
    setup.dir.case("p/1", "", "42\n");
    // Another Python may need the helper as it starts, to read a setting.
    let mut command = setup.command(&format!("grade class --problem p --time-limit {time_limit}"));
    Run::of(command.env("PATH", SYSTEM_PATH));
    setup.dir.read_json("grades/results.json")
}

fn hand_in(setup: &Setup, student: &str, source: &str) {
    let source = format!("import os, signal, socket\n{source}\nprint(42)");
    setup.dir.write(&format!("class/{student}/src/main.py"), source);
}

fn case_of<'a>(report: &'a Value, student: &str) -> &'a Value {
    let mut results = report["results"].as_array().unwrap().iter();
    &results.find(|result| result["student"] == student).unwrap()["cases"][0]
}

#[test]
fn a_socket_is_one_and_the_same_before_and_after_it_is_bound_and_connected() {
    let source = "
import select
in_tmp = socket.socket(socket.AF_UNIX)
in_tmp.bind('/tmp/server')
assert in_tmp.getsockname() == '/tmp/server'

os.mkdir('folder')
os.chdir('folder')
server = socket.socket(socket.AF_UNIX)
copy = server.dup()
server.bind('server')
copy.listen(0)
assert server.getsockname() == 'server' and os.listdir() == ['server']

client = socket.socket(socket.AF_UNIX)
client.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
events = select.epoll()
events.register(client, select.EPOLLIN)
client.bind('client')
client.connect('server')
assert client.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)

# The queue is full now, and the helper does not wait for room.
try:
    socket.socket(socket.AF_UNIX).connect('server')
    exit(1)
except PermissionError:
    pass

connection, name = server.accept()
connection.send(b'hi')
assert name == 'client' and events.poll(9) and client.recv(2) == b'hi'
client.close()
assert connection.recv(1) == b''
server.close()
copy.close()
assert socket.socket(socket.AF_UNIX).connect_ex('server') == 111";
    for_each_level_and_user(if have("python3") { CONFINED } else { &[] }, |setup| {
        hand_in(setup, "ana", source);
        assert_verdict(case_of(&grade(setup, "20s"), "ana"), "AC", "");
    });
}

#[test]
fn what_needs_a_real_tmp_is_no_grade_under_partial() {
    let programs = [
        ("space", "open('/tmp/f', 'w')\nos.statvfs('/tmp/f')"),
        ("link", "open('/tmp/f', 'w')\nos.symlink('/tmp/f', 'link')\nopen('link')"),
        ("folder", "os.symlink('/tmp', 'link')\nopen('link/ojudge-test', 'w')"),
    ];
    for_each_level(if have("python3") { CONFINED } else { &[] }, |setup| {
        for (student, source) in programs {
            hand_in(setup, student, source);
        }
        let report = grade(setup, "20s");
        for (student, _) in programs {
            match setup.level {
                "full" => assert_verdict(case_of(&report, student), "AC", ""),
                _ => assert_verdict(case_of(&report, student), "JE", "a real /tmp, for /tmp"),
            }
        }
    });
}

#[test]
fn a_students_own_file_above_the_working_folder_is_no_grade() {
    for_each_level(if have("python3") { CONFINED } else { &[] }, |setup| {
        hand_in(setup, "reads", "open('../data/words.txt')");
        setup.dir.write("class/reads/data/words.txt", "word");
        hand_in(setup, "resolves", "open(os.path.abspath('../data/words.txt'))");
        setup.dir.write("class/resolves/data/words.txt", "word");
        hand_in(setup, "writes", "open('../log.txt', 'w')");
        hand_in(setup, "lacks", "open('../absent.txt')");
        hand_in(setup, "astray", "open('../given.txt')");
        setup.dir.write("p/problem.toml", "[cases.1]\nfiles = 'data'");
        setup.dir.write("p/data/given.txt", "given");
        let report = grade(setup, "20s");
        for student in ["reads", "resolves"] {
            assert_verdict(case_of(&report, student), "JE", "its file data/words.txt by a path");
        }
        // Under `partial`, the folder above may be the stand-in for `/tmp`.
        let writes = case_of(&report, "writes");
        if writes["verdict"] != "AC" {
            assert_verdict(writes, "JE", "permission to write ../log.txt");
        }
        for student in ["lacks", "astray"] {
            assert_verdict(case_of(&report, student), "RE", "");
            assert!(case_of(&report, student)["doubt"].is_null(), "{student}");
        }
    });
}

#[test]
fn a_failure_is_no_grade_if_a_rapid_timer_may_have_interrupted_a_call() {
    let sets_timer = |interval: f64| {
        format!(
            "signal.signal(signal.SIGALRM, lambda *_: None)\n\
             signal.setitimer(signal.ITIMER_REAL, 60, {interval})\n\
             os.stat('.')\nprint(7)"
        )
    };
    for_each_level(if have("python3") { &["partial"] } else { &[] }, |setup| {
        // A program that uses `/tmp` cannot be repeated unwatched.
        let with_tmp = |interval| format!("open('/tmp/a', 'w')\n{}", sets_timer(interval));
        hand_in(setup, "rapid", &with_tmp(0.001));
        hand_in(setup, "slow", &with_tmp(1.0));
        hand_in(setup, "unassisted", &sets_timer(0.001));
        let report = grade(setup, "20s");
        assert_verdict(case_of(&report, "rapid"), "JE", "no signal interrupts");
        assert_verdict(case_of(&report, "slow"), "WA", "");
        assert_verdict(case_of(&report, "unassisted"), "WA", "");
    });
}

#[test]
fn a_programs_own_signals_do_not_make_its_calls_on_files_fail() {
    let source = r#"#include <signal.h>
#include <stdio.h>
#include <unistd.h>
volatile int signals;
void count(int number) { signals++; }
int main(void) {
    struct sigaction action = {.sa_handler = count};
    sigaction(SIGUSR1, &action, 0);
    if (!fork()) for (;;) kill(getppid(), SIGUSR1), usleep(10);
    while (signals < 300) if (access(".", F_OK)) return 1;
    puts("42");
}"#;
    for_each_level(if have("gcc") { &["full"] } else { &[] }, |setup| {
        // A run with so little memory is always watched.
        setup.dir.write("p/problem.toml", "memory_limit = '15MiB'").write("class/ana.c", source);
        assert_verdict(case_of(&grade(setup, "20s"), "ana"), "AC", "");
    });
}

#[test]
fn a_path_into_the_builds_folder_leads_to_the_working_folder() {
    let makefile = "all:\n\tclear\n\tcc -shared -fPIC -o liba.so a.c\n\
        \tcc -o a -L. -la -Wl,-rpath,$(CURDIR)\n";
    for_each_level(if have("gcc") && have("make") { CONFINED } else { &[] }, |setup| {
        setup.dir.write("p/problem.toml", "[project]\nbuild = 'make'\nrun = './a'");
        setup.dir.write("class/ana/Makefile", makefile);
        setup.dir.write("class/ana/a.c", "#include <stdio.h>\nint main() { puts(\"42\"); }");
        assert_verdict(case_of(&grade(setup, "20s"), "ana"), "AC", "");
    });
}

#[test]
fn a_run_that_is_too_slow_when_watched_and_fails_unwatched_is_no_grade() {
    let source = "#include <stdio.h>\n#include <unistd.h>\n\
        int main(void) { if (!fopen(\"/tmp/f\", \"w\")) return 1; for (;;) access(\"/tmp/f\", 0); }";
    for_each_level(if have("gcc") { &["partial"] } else { &[] }, |setup| {
        setup.dir.write("class/ana.c", source);
        assert_verdict(case_of(&grade(setup, "100ms"), "ana"), "JE", "");
    });
}

#[test]
fn a_file_is_taken_for_the_output_only_if_the_program_ended_well() {
    for_each_level(&["full"], |setup| {
        setup.dir.write("class/crashes.sh", "echo started > log; exit 1");
        setup.dir.write("class/ends.sh", "echo 42 > out");
        let report = grade(setup, "20s");
        assert!(case_of(&report, "crashes")["doubt"].is_null());
        assert_eq!(case_of(&report, "ends")["doubt"]["kind"], "output_file");
    });
}

#[test]
fn an_ordinary_wrong_program_in_ruby_keeps_its_zero() {
    for_each_level(if have("ruby") { CONFINED } else { &[] }, |setup| {
        setup.dir.write("class/ana/a.rb", "puts 7").write("class/ana/data.json", "{}");
        assert_eq!(grade(setup, "20s")["results"][0]["verdict"], "WA");
    });
}

#[test]
fn a_file_that_a_command_names_counts_as_opened() {
    let tests = r#"{"tests": [{"name": "a", "run": "grep -q 42 t.rb", "points": 1}]}"#;
    for_each_level(&["partial"], |setup| {
        setup.dir.write("hw/.github/classroom/autograding.json", tests);
        setup.dir.write("class/ana/t.rb", "puts 7").write("class/ana/a.c", "int main() {}");
        setup.run("grade class --problem hw").never_says("not opened");
        assert_has(&setup.dir.read("grades/grades.csv"), "ana,,0,0,");
    });
}

#[test]
fn a_shared_folder_keeps_its_path_its_modes_and_times_and_its_tmp() {
    let commands = [
        "pwd >where; mkdir /tmp/made; echo a >/tmp/made/a; touch -d @7 key; chmod 640 key",
        // Its handler has the run repeated unwatched.
        "bash -c 'trap : USR1'",
        "test $PWD = $(cat where) && grep a /tmp/made/a && stat -c %a,%Y key | grep -x 640,7",
    ];
    for_each_level(CONFINED, |setup| {
        let tests = commands.map(|run| serde_json::json!({ "run": run }));
        let config = serde_json::json!({ "tests": tests }).to_string();
        setup.dir.write("p/.github/classroom/autograding.json", config);
        setup.dir.write("class/ana/a.sh", "true");
        setup.run("grade class --problem p");
        let report = setup.dir.read_json("grades/results.json");
        for index in 0..commands.len() {
            assert_verdict(&report["results"][0]["cases"][index], "AC", "");
        }
    });
}
