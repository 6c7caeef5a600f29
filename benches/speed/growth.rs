//! Work of two sizes, to show whether the time keeps in step with the size.

use std::time::Duration;

use crate::bench::{Bench, exits, passed_cases, row, time};
use crate::exercise::{self, Student};
use crate::ordinary::{python_with_pytest, suite_settings};

/// Times `work` at a size and at ten times that. `work` sets itself up, and gives its own time.
fn small_and_large(small: usize, what: &str, work: impl Fn(usize) -> Duration) {
    let of_small = work(small);
    row(&format!("{small} {what}"), of_small, 1.0);
    let of_large = work(10 * small);
    row(&format!("{} {what}", 10 * small), of_large, of_large.div_duration_f64(of_small));
}

pub fn failing_tests(bench: &Bench) {
    println!("one student who fails every test of a pytest suite, from a cold cache");
    if python_with_pytest(bench).is_none() {
        return;
    }
    bench.write("p/problem.toml", suite_settings("pytest"));
    bench.write("p/solution/summary.py", Student::REFERENCE.writes(exercise::PYTHON));
    bench.write("summary.py", "def summary(numbers):\n    return 0, 0, 0\n");
    small_and_large(bench.size(200), "tests", |tests| {
        bench.write("p/tests/test_summary.py", exercise::pytest_tests(tests));
        bench.remove("cache");
        let taken =
            time(|| exits(&mut bench.ojudge("test p summary.py --report json=all.json"), 1));
        let report = bench.read_json("all.json");
        let cases = report["results"][0]["cases"].as_array().unwrap();
        assert_eq!(cases.iter().filter(|case| case["verdict"] == "WA").count(), tests);
        taken
    });
}

pub fn solvers(bench: &Bench) {
    println!("shell scripts in one folder with their cases, two each, from a cold cache");
    small_and_large(bench.size(300), "solvers", |solvers| {
        let folder = format!("repository{solvers}");
        let table = "[[solvers]]\nfiles = 'days/*.sh'\ncase = '{stem}.*'";
        bench.write(&format!("{folder}/ojudge.toml"), table);
        for day in 1..=solvers {
            let stem = format!("{folder}/days/day{day}");
            bench.write(&format!("{stem}.sh"), format!("read n\necho $((n + {day}))\n"));
            for input in [1, 2] {
                bench.write(&format!("{stem}.{input}.in"), format!("{input}\n"));
                bench.write(&format!("{stem}.{input}.out"), format!("{}\n", input + day));
            }
        }
        bench.remove("cache");
        let mut command = bench.ojudge_by_default("test --report json=../all.json");
        let taken = time(|| exits(command.current_dir(bench.path(&folder)), 0));
        let passed = passed_cases(bench, "all.json", "submission");
        assert_eq!(passed.into_values().collect::<Vec<_>>(), vec![2; solvers]);
        taken
    });
}
