//! CPU time, wall time, and runs that are repeated.

use super::{assert_within, cases, with_resource_user};
use crate::setups::{EVERY_LEVEL, assert_verdict, for_each_level, have_fixtures};

#[test]
fn a_program_that_sleeps_for_ever_is_stopped_as_idle() {
    with_resource_user(|seat| {
        let [asleep, napping] = cases(seat, ["sleep 50000", "sleep 150"], "--time-limit 100ms");
        assert_verdict(&asleep, "TLE", "idle");
        assert_within(&asleep, "wall_ms", 1300.0..40_000.0);
        assert_verdict(&napping, "AC", "");
    });
}

#[test]
fn a_program_that_ends_just_past_the_limit_is_too_slow() {
    with_resource_user(|seat| {
        let [within, past] = cases(seat, ["spin 30", "spin 62"], "--time-limit 60ms");
        assert_verdict(&within, "AC", "");
        assert_within(&within, "cpu_ms", 30.0..60.0);
        assert_verdict(&past, "TLE", "took");
    });
}

#[test]
fn an_endless_loop_is_stopped_long_before_it_would_end() {
    with_resource_user(|seat| {
        let [case] = cases(seat, ["spin 50000"], "--time-limit 50ms");
        assert_verdict(&case, "TLE", "stopped after");
        assert_within(&case, "cpu_ms", 50.0..2000.0);
    });
}

#[test]
fn the_time_of_threads_children_and_orphans_counts() {
    let orders = [
        "spin-in-threads 100",
        "spin-in-children 100",
        "spin-in-brief-children 100",
        "spin-in-orphan 100",
    ];
    with_resource_user(|seat| {
        for case in cases(seat, orders, "--time-limit 10s") {
            assert_verdict(&case, "AC", "");
            assert_within(&case, "cpu_ms", 100.0..1000.0);
        }
    });
}

#[test]
fn time_spent_in_others_ends_a_run_even_if_nobody_waits_for_them() {
    let orders = [
        "spin-in-threads 40000",
        "spin-in-children 40000",
        "spin-in-orphan 40000",
        "spin-in-ignored-children 40000",
    ];
    with_resource_user(|seat| {
        for case in cases(seat, orders, "--time-limit 60ms") {
            assert_verdict(&case, "TLE", "of CPU time; the limit is 60 ms");
        }
    });
}

#[test]
fn only_a_near_miss_beside_other_cases_is_run_again() {
    // A confined program could not count its runs.
    for_each_level(if have_fixtures() { &["none"] } else { &[] }, |seat| {
        let desk = &seat.program("uses_resources").desk;
        let script = "[ -s runs ] && exec < short; echo >> runs; exec ./uses_resources";
        desk.script("slow-at-first", script).write("short", "spin 0");
        for (ms, jobs, exit, runs) in [(62, 2, 0, 2), (62, 1, 1, 1), (50_000, 2, 1, 1)] {
            desk.case("p/1", format!("spin {ms}"), "done\n");
            // A run that gets no core is repeated too, so a busy machine has several tries.
            let mut outcomes = (0..5).map(|_| {
                let line = format!("test p --time-limit 60ms -j {jobs} -- ./slow-at-first");
                (desk.write("runs", "").run(&line).code, desk.read("runs").len())
            });
            assert!(outcomes.any(|it| it == (Some(exit), runs)), "{ms} ms, {jobs} jobs");
        }
    });
}

#[test]
fn a_checker_runs_under_limits_and_breaking_one_is_the_judges_fault() {
    for_each_level(&EVERY_LEVEL[1..], |seat| {
        seat.desk.case("p/cases/1", "", "").script("quiet", "");
        seat.desk.write("p/problem.toml", "[check]\ntime_limit = '50ms'");
        for (body, cause) in
            [("timeout 50 sh -c 'while :; do :; done'", "CPU time"), ("sleep 50", "idle")]
        {
            seat.desk.script("p/checker.sh", body);
            let result = seat.judge("p quiet");
            assert_verdict(&result["cases"][0], "JE", cause);
            assert!(result["score"].is_null());
        }
    });
}
