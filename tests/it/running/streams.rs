//! Input, output, and how a program ends.

use super::{cases, with_uses_resources};
use crate::setups::{EVERY_LEVEL, assert_verdict, for_each_level};

#[test]
fn ignoring_a_large_input_or_writing_before_reading_is_no_deadlock() {
    let large = "0123456789\n".repeat(200_000);
    for_each_level(EVERY_LEVEL, |setup| {
        setup.dir.case("p/1", &large, &large);
        let writing = "yes 0123456789 | head -n 200000";
        setup.dir.script("deaf", writing).script("late", &format!("{writing}; cat >&2"));
        for program in ["deaf", "late"] {
            assert_verdict(&setup.judge(&format!("p {program} --time-limit 10s")), "AC", "");
        }
    });
}

#[test]
fn endless_output_is_ole_even_if_the_program_ignores_the_errors() {
    with_uses_resources(|setup| {
        let inputs = ["print 400", "print-ignoring-errors 400", "write-ignoring-errors 400"];
        for case in cases(setup, inputs, "--output-limit 2MiB --time-limit 10s") {
            assert_verdict(&case, "OLE", "2 MiB");
        }
    });
}

#[test]
fn output_may_reach_its_limit_but_not_pass_it() {
    for_each_level(EVERY_LEVEL, |setup| {
        let text = "x".repeat(1024);
        setup.dir.case("p/1", &text, &text).case("p/2", format!("{text}\n"), &text);
        setup.dir.script("copy", "cat");
        let result = setup.judge("p copy --output-limit 1KiB");
        assert_verdict(&result["cases"][0], "AC", "");
        assert_verdict(&result["cases"][1], "OLE", "");
    });
}

#[test]
fn much_standard_error_is_cut_short_and_fails_nothing() {
    with_uses_resources(|setup| {
        let [chatty] = cases(setup, ["print-errors 20"], "--output-limit 1MiB --time-limit 10s");
        assert_verdict(&chatty, "AC", "");
        let [endless] = cases(setup, ["print-errors 1000000"], "--time-limit 50ms");
        assert_verdict(&endless, "TLE", "");
        assert!(
            (100..40_000).contains(&endless["detail"]["stderr"].to_string().len()),
            "{endless}"
        );
    });
}

#[test]
fn the_right_output_does_not_excuse_a_crash() {
    with_uses_resources(|setup| {
        let [code, fault, abort] = cases(setup, ["exit 3", "raise 11", "raise 6"], "");
        assert_verdict(&code, "RE", "exited with code 3");
        assert_verdict(&fault, "RE", "segmentation fault");
        assert_verdict(&abort, "RE", "aborted");
    });
}

#[test]
fn a_script_runs_without_its_run_bit_and_with_crlf() {
    for_each_level(EVERY_LEVEL, |setup| {
        setup.dir.case("p/1", "", "42\n").write("plain", "#!/bin/sh\necho 42\n");
        setup.dir.write("windows", "#!/usr/bin/env sh\r\nif true; then\r\necho 42\r\nfi\r\n");
        for program in ["plain", "windows"] {
            assert_verdict(&setup.judge(&format!("p {program}")), "AC", "");
        }
        setup.dir.write("lost", "#!/usr/bin/no-such-shell\n");
        assert_verdict(&setup.judge("p lost"), "JE", "no-such-shell");
    });
}
