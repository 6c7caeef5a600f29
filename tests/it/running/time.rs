//! CPU time, wall time, and runs that are repeated.

use super::{assert_within, cases, with_uses_resources};
use crate::setups::{EVERY_LEVEL, assert_verdict, for_each_level, have_fixtures};

#[test]
fn a_program_that_sleeps_for_ever_is_stopped_as_idle() {
    with_uses_resources(|setup| {
        let [asleep, napping] = cases(setup, ["sleep 50000", "sleep 150"], "--time-limit 100ms");
        assert_verdict(&asleep, "TLE", "idle");
        assert_within(&asleep, "wall_ms", 1300.0..40_000.0);
        assert_verdict(&napping, "AC", "");
    });
}

#[test]
fn a_program_that_ends_just_past_the_limit_is_too_slow() {
    with_uses_resources(|setup| {
        let [within, past] = cases(setup, ["spin 100", "spin 230"], "--time-limit 200ms");
        assert_verdict(&within, "AC", "");
        assert_within(&within, "cpu_ms", 100.0..200.0);
        assert_verdict(&past, "TLE", "took");
    });
}

#[test]
fn an_endless_loop_is_stopped_long_before_it_would_end() {
    with_uses_resources(|setup| {
        let [case] = cases(setup, ["spin 50000"], "--time-limit 50ms");
        assert_verdict(&case, "TLE", "stopped after");
        assert_within(&case, "cpu_ms", 50.0..2000.0);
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
            assert_within(&case, "cpu_ms", 100.0..1000.0);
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
        for (ms, jobs, exit, runs) in [(230, 2, 0, 2), (230, 1, 1, 1), (50_000, 2, 1, 1)] {
            dir.case("p/1", format!("spin {ms}"), "done\n").write("runs", "");
            dir.run(&format!("test p --time-limit 200ms -j {jobs} -- ./slow-at-first")).exits(exit);
            assert_eq!(dir.read("runs").len(), runs, "{ms} ms, {jobs} jobs");
        }
    });
}

#[test]
fn a_checker_runs_under_limits_and_breaking_one_is_the_judges_fault() {
    for_each_level(&EVERY_LEVEL[1..], |setup| {
        setup.dir.case("p/cases/1", "", "").script("quiet", "");
        setup.dir.write("p/problem.toml", "[check]\ntime_limit = '50ms'");
        for (body, cause) in
            [("timeout 50 sh -c 'while :; do :; done'", "CPU time"), ("sleep 50", "idle")]
        {
            setup.dir.script("p/checker.sh", body);
            let result = setup.judge("p quiet");
            assert_verdict(&result["cases"][0], "JE", cause);
            assert!(result["score"].is_null());
        }
    });
}
