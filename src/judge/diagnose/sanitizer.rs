//! Reads a sanitizer's report from a run's standard error.

use std::sync::LazyLock;

use regex::Regex;

use crate::judge::verdict::ruling::Ruling;
use crate::model::{BrokenLimit, Crash, JudgeFault, Sanitizer, Verdict};
use crate::program::build::Artifact;
use crate::sandbox::{Execution, Termination};
use crate::support::text::clip;

const COLUMNS: usize = 160;

static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let finding = concat!(
        r"(?m)==ERROR: AddressSanitizer: (?:attempting )?(?<address>[\w-]+)",
        r"|==ERROR: LeakSanitizer: (?<leak>detected memory leaks)",
        r"|(?<place>[^\s:][^:\n]*:\d+)(?::\d+)?: runtime error: (?<undefined>.+)",
    );
    let frame = r"(?m)^ +#\d+ 0x\w+ in .*? (/[^:\n]+:\d+)";
    let failure = concat!(
        r"(?m)^==\d+== ?(.*(?:Shadow memory range interleaves|ReserveShadowMemoryRange failed",
        r"|runtime does not come first|LeakSanitizer has encountered a fatal error).*)",
    );
    [finding, frame, failure].map(|pattern| Regex::new(pattern).expect("a fixed expression"))
});

/// `RE` for a finding, and `JE` if the sanitizer itself could not work. It counts however the run
/// ended: the finding may be a child's, and writing it takes time and memory.
pub fn ruling_on(program: &Artifact, execution: &Execution) -> Option<Ruling> {
    let counts = program.language.is_sanitized && execution.termination != Termination::Cancelled;
    ruling(&program.in_authors_terms(&counts.then(|| execution.stderr.text())?))
}

fn ruling(stderr: &str) -> Option<Ruling> {
    let [finding, frame, failure] = &*PATTERNS;
    let Some(found) = finding.captures(stderr) else {
        let said = clip(failure.captures(stderr)?[1].as_bytes(), COLUMNS);
        return Some(Ruling::judge_error(JudgeFault::BrokenSanitizer { said }));
    };
    let (sanitizer, fault) = if let Some(fault) = found.name("address") {
        if matches!(fault.as_str(), "requested" | "allocator" | "out") {
            return Some(Ruling::new(Verdict::MemoryLimit, BrokenLimit::HugeAllocation));
        }
        (Sanitizer::Address, fault.as_str().to_owned())
    } else if let Some(fault) = found.name("undefined") {
        (Sanitizer::UndefinedBehavior, clip(fault.as_str().as_bytes(), COLUMNS))
    } else {
        (Sanitizer::Leak, found["leak"].to_owned())
    };
    let mut frames = frame.captures_iter(&stderr[found.get_match().end()..]);
    let own = frames.find_map(|it| in_program(it.get(1)?.as_str()));
    let place = own.or(found.name("place").map(|it| it.as_str()));
    let place = place.map(|place| clip(place.as_bytes(), COLUMNS));
    Some(Ruling::new(Verdict::RuntimeError, Crash::Sanitizer { sanitizer, fault, place }))
}

/// A place as the program's author knows it. `None` for one in a library.
fn in_program(place: &str) -> Option<&str> {
    match place.split_once("/ojudge-scratch") {
        Some((_, below)) => Some(below.split_once('/')?.1),
        None if place.starts_with("/usr/") || place.contains("/libsanitizer/") => None,
        // A solver is built where it lies.
        None => place.rsplit('/').next(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_finding_is_placed_at_the_programs_own_line() {
        let stderr = "n? ==2==ERROR: AddressSanitizer: attempting double-free on 0x60 in thread T0:
    #0 0x7f in __interceptor_free ../../src/asan_malloc_linux.cpp:52
    #1 0x55 in std::f<a, b>(int) /usr/include/c++/12/bits/vector.h:9
    #2 0x55 in main /tmp/ojudge-scratch-9q/src/my list.c:14:3";
        let message = ruling(stderr).unwrap().cause.to_string();
        assert_eq!(message, "AddressSanitizer: double-free at src/my list.c:14");
        assert_eq!(ruling("error: no such key\n"), None);
    }

    #[test]
    fn a_sanitizer_that_cannot_start_is_not_the_programs_fault() {
        let stderr = "==7==ReserveShadowMemoryRange failed while trying to map 0xdfff0001000 bytes";
        assert_eq!(ruling(stderr).unwrap().verdict, Verdict::JudgeError);
    }
}
