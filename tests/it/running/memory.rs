//! Resident memory over the process tree, and how it is laid out.

use super::{assert_within, cases, with_uses_resources};
use crate::setups::{EVERY_LEVEL, assert_verdict, for_each_level, for_each_level_and_user};
use crate::support::{have, skip};

const KIB_IN_MIB: f64 = 1024.0;

#[test]
fn touching_more_than_the_limit_is_mle_however_briefly_or_widely() {
    with_uses_resources(|setup| {
        // Linux hides a peak below that of the helper, whose debug build is large.
        let inputs = ["touch 65", "touch 500", "touch-in-children 96", "recurse 2000000"];
        for case in cases(setup, inputs, "--memory-limit 64MiB --time-limit 10s") {
            assert_verdict(&case, "MLE", "64 MiB");
        }
    });
}

#[test]
fn shared_pages_count_once_and_reserved_addresses_not_at_all() {
    with_uses_resources(|setup| {
        let inputs = ["touch 40", "share-with-children 40", "share-by-vfork 40"];
        for case in cases(setup, inputs, "--memory-limit 64MiB --time-limit 10s") {
            assert_verdict(&case, "AC", "");
            assert_within(&case, "memory_kib", 40.0 * KIB_IN_MIB..64.0 * KIB_IN_MIB);
        }
        let [reserving] = cases(setup, ["reserve 2000"], "--memory-limit 64MiB");
        assert_verdict(&reserving, "AC", "");
    });
}

#[test]
fn a_tiny_program_has_its_own_small_peak() {
    with_uses_resources(|setup| {
        let large_input = format!("read-input 0\n{}", "x".repeat(60 << 20));
        // So that the grader has held that much too.
        let mut padded = std::fs::read(setup.path("uses_resources")).unwrap();
        padded.resize(60 << 20, 0);
        setup.dir.write("uses_resources", padded);
        let [large, after, reading] = cases(setup, ["touch 60", "nothing 0", &large_input], "-j 1");
        assert_within(&large, "memory_kib", 60.0 * KIB_IN_MIB..84.0 * KIB_IN_MIB);
        for case in [after, reading] {
            assert_verdict(&case, "AC", "");
            assert_within(&case, "memory_kib", 100.0..56.0 * KIB_IN_MIB);
        }
        let [tiny] = cases(setup, ["nothing 0"], "--memory-limit 3MiB");
        assert_verdict(&tiny, "AC", "");
        if setup.is_confined() {
            let [brief] = cases(setup, ["touch 3"], "--memory-limit 3MiB");
            assert_verdict(&brief, "MLE", "");
        }
    });
}

#[test]
fn the_stack_may_use_the_memory_limit() {
    with_uses_resources(|setup| {
        let [deep] = cases(setup, ["recurse 1000000"], "--time-limit 10s");
        assert_verdict(&deep, "AC", "");
        assert_within(&deep, "memory_kib", 90.0 * KIB_IN_MIB..256.0 * KIB_IN_MIB);
    });
}

#[test]
fn addresses_are_the_same_in_every_run_except_under_repeat() {
    let allowed = std::process::Command::new("setarch").args(["-R", "true"]).output();
    if !allowed.is_ok_and(|output| output.status.success()) || !have("gcc") {
        return skip("addresses cannot be fixed here");
    }
    for_each_level_and_user(EVERY_LEVEL, |setup| {
        let source = "#include <stdio.h>\n#include <stdlib.h>\n\
            int main(void) { int local; printf(\"%p %p %p\", &local, malloc(1), main); }";
        setup.dir.case("p/1", "", "").write("main.c", source);
        let printed =
            |flags| setup.judge(&format!("p main.c {flags}"))["cases"][0]["output_digest"].take();
        assert!(printed("").is_string());
        assert_eq!(printed(""), printed(""));
        assert_ne!(printed("--repeat 2"), printed("--repeat 2"));
    });
}

#[test]
fn pythons_hashes_are_the_same_in_every_run_except_under_repeat() {
    for_each_level(if have("python3") { &["partial"] } else { &[] }, |setup| {
        setup.dir.case("p/1", "", "").write("main.py", "print(hash('text'))");
        let printed =
            |flags| setup.judge(&format!("p main.py {flags}"))["cases"][0]["output_digest"].take();
        assert_eq!(printed(""), printed(""));
        assert_ne!(printed("--repeat 2"), printed("--repeat 2"));
    });
}
