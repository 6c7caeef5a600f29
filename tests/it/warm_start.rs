//! A Python program that is forked from a waiting interpreter must not be able to tell.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::setups::{CONFINED, SYSTEM_PATH, Setup, for_each_level, for_each_level_and_user};
use crate::support::{Run, TestDir, have, note, repository};

const COLD: &str = "[languages.python]\nwarm_start = \"none\"\n";

/// Sets `start`. The kernel's copy of the environment still has the variable that loaded the hook.
const TELLS_START: &str =
    "start = 'warm' if b'PYTHONPATH' in open('/proc/self/environ', 'rb').read() else 'cold'\n";

/// Passes any output, and tells its digest. A failure would be repeated cold, and hide a difference.
const PASSES_ALL: &str =
    "import sys, zlib\nprint('digest', zlib.crc32(open(sys.argv[2], 'rb').read()))\n";

/// Whether confined programs can start warm here.
fn have_warm_start() -> bool {
    let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    let version: Vec<u32> = release.split('.').map_while(|part| part.parse().ok()).collect();
    if version < vec![6, 12] {
        // Not `skip`, since CI cannot install a kernel.
        note("skipped: a warm start needs Linux 6.12");
        return false;
    }
    have("python3")
}

/// The problem `p`, whose inputs are 1, 2 and 3.
fn write_cases(dir: &TestDir, answers: [&str; 3]) {
    for (number, answer) in (1..).zip(answers) {
        dir.case(&format!("p/{number}"), format!("{number}\n"), format!("{answer}\n"));
    }
}

/// The results of a class, with the system's Python, which starts quickest.
fn grade(setup: &Setup, arguments: &str) -> Vec<Value> {
    let mut command = setup.command(&format!("grade class --problem p --fresh {arguments}"));
    Run::of(command.env("PATH", SYSTEM_PATH)).exits(0);
    setup.dir.read_json("grades/results.json")["results"].as_array().unwrap().clone()
}

fn assert_all_pass(results: &[Value]) {
    for result in results {
        assert_eq!(result["verdict"], "AC", "{result:#}");
    }
}

fn outcomes(result: &Value) -> Value {
    let fields = ["name", "verdict", "message", "crash", "output_digest", "detail", "doubt"];
    let cases = result["cases"].as_array().unwrap().iter();
    let cases: Vec<_> = cases.map(|case| fields.map(|field| &case[field])).collect();
    json!([result["verdict"], result["message"], cases])
}

fn assert_alike_both_ways(setup: &Setup) {
    setup.dir.write("p/checker.py", PASSES_ALL);
    setup.dir.write("ojudge.toml", "");
    let warm = grade(setup, "--lenient");
    assert!(warm.iter().any(|result| outcomes(result).to_string().contains("digest ")));
    setup.dir.write("ojudge.toml", COLD);
    let cold = grade(setup, "--lenient");
    assert_eq!(warm.len(), fs::read_dir(setup.path("class")).unwrap().count());
    for (warm, cold) in warm.iter().zip(&cold) {
        assert_eq!(outcomes(warm), outcomes(cold), "{}", warm["submission"]);
    }
}

/// Puts each distinct Python file below these folders of the repository into the class.
fn enrol_all_below(dir: &TestDir, folders: &[&str]) {
    let mut sources = BTreeSet::new();
    for entry in folders.iter().flat_map(|folder| walkdir::WalkDir::new(repository(folder))) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "py")
            && !path.starts_with(repository("tests/fixtures/awkward-python"))
        {
            sources.insert(fs::read(path).unwrap());
        }
    }
    for (number, source) in sources.iter().enumerate() {
        dir.write(&format!("class/student{number}.py"), source);
    }
}

#[test]
fn awkward_programs_end_and_print_alike_warm_and_cold() {
    if !have_warm_start() {
        return;
    }
    for_each_level(CONFINED, |setup| {
        write_cases(&setup.dir, ["?"; 3]);
        let awkward = repository("tests/fixtures/awkward-python");
        for entry in walkdir::WalkDir::new(&awkward) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let name = path.strip_prefix(&awkward).unwrap().display();
                setup.dir.write(&format!("class/{name}"), fs::read(&path).unwrap());
            }
        }
        assert_alike_both_ways(setup);
    });
}

#[test]
fn the_repositorys_programs_are_judged_alike_warm_and_cold() {
    if !have_warm_start() {
        return;
    }
    for_each_level(&["full"], |setup| {
        for (number, input) in ["1 2\n", "3\n", "12 18\n"].iter().enumerate() {
            setup.dir.case(&format!("p/{number}"), input, "3\n");
        }
        enrol_all_below(&setup.dir, &["tests/fixtures"]);
        assert_alike_both_ways(setup);
    });
}

#[test]
fn a_run_can_neither_reach_the_waiting_interpreter_nor_learn_of_earlier_runs() {
    const REACHES: &str = r#"
import os, resource, sys
attempts = [
    lambda pid: os.kill(pid, 0),
    lambda pid: open(f"/proc/{pid}/mem", "rb"),
    lambda pid: os.readlink(f"/proc/{pid}/fd/2"),
    lambda pid: resource.prlimit(pid, resource.RLIMIT_CORE),
    lambda pid: os.setpriority(os.PRIO_PROCESS, pid, os.getpriority(os.PRIO_PROCESS, 0)),
    lambda pid: os.sched_setaffinity(pid, os.sched_getaffinity(0)),
]
def succeeds(attempt, pid):
    try:
        return attempt(pid) is not False
    except OSError:
        return False
# The helper and the interpreter are the older processes of the run's own session.
session = os.getsid(0)
older = range(session or 1, os.getpid())
others = [pid for pid in older if succeeds(lambda pid: os.getsid(pid) == session, pid)]
reached = sum(succeeds(attempt, pid) for pid in others for attempt in attempts)
escaped = succeeds(lambda path: open(path, "x"), os.getcwd() + "-beside")
print(start, reached, escaped, os.listdir(), hasattr(sys, "mark"))
sys.mark = open("mark", "w")
"#;
    if !have_warm_start() {
        return;
    }
    for_each_level_and_user(CONFINED, |setup| {
        write_cases(&setup.dir, ["warm 0 False [] False"; 3]);
        setup.dir.write("class/reaches.py", [TELLS_START, REACHES].concat());
        assert_all_pass(&grade(setup, "--jobs 1"));
    });
}

#[test]
fn a_cold_run_counts_near_a_limit_and_where_only_a_warm_one_fails() {
    if !have_warm_start() {
        return;
    }
    for_each_level(&["full"], |setup| {
        let program = |name: &str, body: &str| {
            setup.dir.write(&format!("class/{name}.py"), [TELLS_START, body].concat());
        };
        write_cases(&setup.dir, ["warm", "cold", "cold"]);
        // `large` passes either way, so only its limit can have the second case repeated.
        let marks = "import sys\nn = int(input())\nprint(start, file=sys.stderr)\n\
                     print('warm' if n == 1 else 'cold')\n";
        program("large", &format!("{marks}if n == 2: kept = b'x' * (40 << 20)\n"));
        program("tells", "print(start)\n");
        let results = grade(setup, "--jobs 1 --memory-limit 64MiB");
        assert_all_pass(&results);
        let starts = [0, 1, 2].map(|case| &results[0]["cases"][case]["detail"]["stderr"]["text"]);
        assert_eq!(starts.map(|text| text.as_str().unwrap().trim()), ["warm", "cold", "cold"]);
    });
}

#[test]
fn no_warm_failure_stands_beside_other_jobs_or_after_a_real_failure() {
    if !have_warm_start() {
        return;
    }
    for_each_level(&["full"], |setup| {
        write_cases(&setup.dir, ["?", "cold", "cold"]);
        setup.dir.write("class/tells.py", [TELLS_START, "print(start)\n"].concat());
        for jobs in ["--jobs 1", "--jobs 3"] {
            let results = grade(setup, jobs);
            let verdicts = [0, 1, 2].map(|case| &results[0]["cases"][case]["verdict"]);
            assert_eq!(verdicts, ["WA", "AC", "AC"], "{jobs}");
        }
    });
}

#[test]
fn a_program_that_fails_now_and_then_stays_warm_and_one_that_keeps_failing_does_not() {
    if !have_warm_start() {
        return;
    }
    for_each_level(CONFINED, |setup| {
        for number in 1..=4 {
            setup.dir.case(&format!("p/{number}"), format!("{number}\n"), "right\n");
        }
        let program = |name: &str, wrong_cases: &str| {
            let body = format!(
                "import sys\nprint(start, file=sys.stderr)\n\
                 print('wrong' if int(input()) in {wrong_cases} else 'right')\n"
            );
            setup.dir.write(&format!("class/{name}.py"), [TELLS_START, &body].concat());
        };
        program("once", "[2]");
        program("twice", "[1, 2]");
        let results = grade(setup, "--jobs 1");
        let starts = |result: &Value| {
            [0, 1, 2, 3].map(|case| {
                result["cases"][case]["detail"]["stderr"]["text"]
                    .as_str()
                    .unwrap()
                    .trim()
                    .to_owned()
            })
        };
        assert_eq!(starts(&results[0]), ["warm", "cold", "warm", "warm"]);
        assert_eq!(starts(&results[1]), ["cold"; 4]);
    });
}

#[test]
fn a_teachers_own_customization_starts_cold() {
    if !have_warm_start() {
        return;
    }
    for_each_level(&["full"], |setup| {
        // Only a warm run would pass, and so nothing is repeated.
        write_cases(&setup.dir, ["unseeded"; 3]);
        setup.dir.write("lib/sitecustomize.py", "import random\nrandom.seed(42)\n");
        let draws = "import random\nis_seeded = random.random() == random.Random(42).random()\n\
                     print('seeded' if is_seeded else 'unseeded')\n";
        setup.dir.write("class/draws.py", draws);
        let lib = setup.path("lib");
        let results = grade(setup, &format!("--allow-read {lib} --env PYTHONPATH={lib}"));
        let verdicts = [0, 1, 2].map(|case| &results[0]["cases"][case]["verdict"]);
        assert_eq!(verdicts, ["WA"; 3]);
    });
}

#[test]
fn a_setting_or_a_flag_that_ignores_the_hook_starts_cold() {
    if !have_warm_start() {
        return;
    }
    for_each_level(&["full"], |setup| {
        write_cases(&setup.dir, ["cold"; 3]);
        let body = "import sys\nprint(start, file=sys.stderr)\nprint('cold')\n";
        setup.dir.write("class/tells.py", [TELLS_START, body].concat());
        for settings in [COLD, "[languages.python]\nflags = \"-I\"\n"] {
            setup.dir.write("ojudge.toml", settings);
            let results = grade(setup, "");
            assert_eq!(results[0]["cases"][0]["detail"]["stderr"]["text"], "cold", "{settings}");
        }
    });
}

#[test]
fn a_checker_starts_warm_and_each_run_has_its_own_seed() {
    if !have_warm_start() {
        return;
    }
    for_each_level(&["full"], |setup| {
        write_cases(&setup.dir, ["?"; 3]);
        let checks = "import sys\nprint(start, open(sys.argv[2]).read())\n";
        setup.dir.write("p/checker.py", [TELLS_START, checks].concat());
        setup.dir.write("class/draws.py", "import random\nprint(random.random())\n");
        let results = grade(setup, "--jobs 1 --lenient");
        let cases = results[0]["cases"].as_array().unwrap();
        let said: BTreeSet<_> = cases.iter().map(|case| case["message"].to_string()).collect();
        assert_eq!(said.len(), 3, "{said:?}");
        assert!(said.iter().all(|message| message.contains("warm 0.")), "{said:?}");
    });
}
