//! Ctrl-C.

use std::process::Child;

use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use serde_json::Value;

use super::with_uses_resources;
use crate::setups::{Setup, count_processes, for_each_level, unique_name};
use crate::support::{Run, wait_until};

/// Interrupts `ojudge test` once `count` processes have the test's unique name. Gives the report's result.
fn interrupted(setup: &Setup, arguments: &str, count: usize, interrupt: fn(Pid)) -> Value {
    let name = unique_name(setup);
    let mut grader: Child = setup.start(&format!("{arguments} --report json=report.json"));
    drop(grader.stdin.take());
    wait_until("the programs run", || count_processes(&name) == count);
    interrupt(Pid::from_child(&grader));
    wait_until("the programs have ended", || count_processes(&name) == 0);
    Run::from(grader.wait_with_output().unwrap()).exits(130).says("interrupted");
    setup.dir.read_json("report.json")["results"][0].take()
}

fn as_a_terminal(grader: Pid) {
    kill_process_group(grader, Signal::INT).unwrap();
}

fn as_a_ci_service(grader: Pid) {
    kill_process(grader, Signal::TERM).unwrap();
}

fn verdicts(result: &Value) -> Vec<&str> {
    let cases = result["cases"].as_array().unwrap();
    cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect()
}

#[test]
fn an_interrupt_ends_all_programs_and_the_rest_is_reported_as_skipped() {
    with_uses_resources(|setup| {
        let staying = format!("leave-child 50000 {}", unique_name(setup));
        for (number, input) in
            ["nothing 0", "exit 1", &staying, &staying, "nothing 0"].iter().enumerate()
        {
            setup.dir.case(&format!("p/{number}"), input, "done\n");
        }
        for interrupt in [as_a_terminal, as_a_ci_service] {
            let result = interrupted(setup, "p uses_resources -j 2 --time-limit 20s", 2, interrupt);
            assert_eq!(verdicts(&result), ["AC", "RE", "SKIPPED", "SKIPPED", "SKIPPED"]);
            assert!(result["score"].is_null());
        }
    });
}

#[test]
fn an_interrupted_compiler_checker_or_search_for_a_toolchain_is_no_ones_fault() {
    for_each_level(&["partial"], |setup| {
        // A script's process has the script's name.
        let waits = setup.path(&unique_name(setup));
        setup
            .dir
            .script(&unique_name(setup), "sleep 50; :")
            .case("p/1", "", "")
            .script("quiet", "");
        setup.dir.write("a.built", "").write("a.found", "").write(
            "ojudge.toml",
            format!(
                "[languages.built]\nextensions = ['built']\nbuild = '{waits}'\nrun = 'true'\nversion = []\n\
                 [languages.found]\nextensions = ['found']\nrun = '{waits}'\nlocate = ['where']"
            ),
        );
        for arguments in ["p a.built", "p a.found"] {
            let result = interrupted(setup, arguments, 1, as_a_terminal);
            assert_eq!(
                (result["verdict"].as_str(), verdicts(&result)),
                (Some("SKIPPED"), vec!["SKIPPED"])
            );
        }
        setup.dir.write("checker", format!("#!/bin/sh\nexec '{waits}'"));
        let result = interrupted(setup, "p quiet --checker checker", 1, as_a_terminal);
        assert_eq!(verdicts(&result), ["SKIPPED"]);
    });
}
