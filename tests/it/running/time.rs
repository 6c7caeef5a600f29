//! CPU time, wall time, and runs that are repeated.
//!
//! A busy machine makes every run longer, so these tests ask only that a time is at least what the
//! program spent by its own clock. Where the exact limits lie is left to the unit tests.

use serde_json::Value;

use super::{cases, with_uses_resources};
use crate::setups::{EVERY_LEVEL, assert_verdict, for_each_level, have_fixtures};

#[track_caller]
fn assert_at_least(case: &Value, measure: &str, least_ms: f64) {
    assert!(case[measure].as_f64().unwrap() >= least_ms, "{measure} < {least_ms}: {case}");
}

#[test]
fn a_program_that_sleeps_for_ever_is_stopped_as_idle() {
    with_uses_resources(|setup| {
        let [asleep] = cases(setup, ["sleep 50000"], "--time-limit 100ms");
        assert_verdict(&asleep, "TLE", "idle");
        assert_at_least(&asleep, "wall_ms", 1300.0);
    });
}

#[test]
fn work_is_cpu_time_and_sleep_is_not() {
    with_uses_resources(|setup| {
        let [working, napping] = cases(setup, ["spin 150", "sleep 150"], "--time-limit 60s");
        assert_verdict(&working, "AC", "");
        assert_verdict(&napping, "AC", "");
        assert_at_least(&working, "cpu_ms", 150.0);
        assert_at_least(&napping, "wall_ms", 150.0);
        assert_at_least(&working, "cpu_ms", 2.0 * napping["cpu_ms"].as_f64().unwrap());
    });
}

#[test]
fn a_program_that_works_just_past_the_limit_is_too_slow() {
    with_uses_resources(|setup| {
        let [past] = cases(setup, ["spin 51"], "--time-limit 50ms");
        assert_verdict(&past, "TLE", "the limit is 50 ms");
    });
}

#[test]
fn an_endless_loop_is_stopped_for_its_cpu_time() {
    with_uses_resources(|setup| {
        let [case] = cases(setup, ["spin 50000"], "--time-limit 50ms");
        assert_verdict(&case, "TLE", "stopped after");
        assert_verdict(&case, "TLE", "of CPU time");
        assert_at_least(&case, "cpu_ms", 50.0);
    });
}

#[test]
fn the_time_of_threads_children_and_orphans_counts() {
    let inputs = [
        "spin-in-threads 100",
        "spin-in-children 100",
        "spin-in-brief-children 100",
        "spin-in-orphan 100",
    ];
    with_uses_resources(|setup| {
        for case in cases(setup, inputs, "--time-limit 10s") {
            assert_verdict(&case, "AC", "");
            assert_at_least(&case, "cpu_ms", 100.0);
        }
    });
}

#[test]
fn time_spent_in_others_ends_a_run_even_if_nobody_waits_for_them() {
    let inputs = [
        "spin-in-threads 40000",
        "spin-in-children 40000",
        "spin-in-orphan 40000",
        "spin-in-ignored-children 40000",
    ];
    with_uses_resources(|setup| {
        for case in cases(setup, inputs, "--time-limit 60ms") {
            assert_verdict(&case, "TLE", "of CPU time; the limit is 60 ms");
        }
    });
}

#[test]
fn only_a_near_miss_beside_other_cases_is_run_again() {
    // A confined program could not count its runs.
    for_each_level(if have_fixtures() { &["none"] } else { &[] }, |setup| {
        let dir = &setup.program("uses_resources").dir;
        let script = "[ -s runs ] && exec < short; echo >> runs; exec ./uses_resources";
        dir.script("slow-at-first", script).write("short", "spin 0");
        let runs_of = |input: &str, flags: &str, exit_code: i32| {
            dir.case("p/1", input, "done\n").write("runs", "");
            dir.run(&format!("test p {flags} -- ./slow-at-first")).exits(exit_code);
            dir.read("runs").len()
        };
        // The program ends by its own CPU clock, half a second of work before it would be stopped.
        assert_eq!(runs_of("spin 1001", "--time-limit 1s --jobs 2", 0), 2);
        assert_eq!(runs_of("spin 1001", "--time-limit 1s --jobs 1", 1), 1);
        assert_eq!(runs_of("spin 50000", "--time-limit 50ms --jobs 2", 1), 1);
    });
}

#[test]
fn a_checker_runs_under_limits_and_breaking_one_is_the_judges_fault() {
    for_each_level(&EVERY_LEVEL[1..], |setup| {
        setup.dir.case("p/cases/1", "", "").script("quiet", "");
        for (body, limit, cause) in [
            ("timeout 50 sh -c 'while :; do :; done'", "10ms", "CPU time"),
            ("sleep 50", "200ms", "idle"),
        ] {
            setup.dir.write("p/problem.toml", format!("[check]\ntime_limit = '{limit}'"));
            setup.dir.script("p/checker.sh", body);
            let result = setup.judge("p quiet");
            assert_verdict(&result["cases"][0], "JE", cause);
            assert!(result["score"].is_null());
        }
    });
}
