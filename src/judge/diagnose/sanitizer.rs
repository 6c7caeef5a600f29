//! Reads a sanitizer's report from a run's standard error.

use crate::judge::verdict::ruling::Ruling;
use crate::model::{BrokenLimit, Crash, JudgeFault, Sanitizer, Verdict};
use crate::program::build::Artifact;
use crate::sandbox::{Execution, Termination};
use crate::support::signs::Sign;
use crate::support::text::clip;

/// How much of each part of a report is quoted.
const COLUMNS: usize = 160;

/// The first words of AddressSanitizer's errors about an allocation that is too large.
const HUGE_ALLOCATION_ERRORS: [&str; 3] = ["requested", "allocator", "out"];

/// `RE` for a finding, and `JE` if the sanitizer itself could not work. A report counts however the
/// run ended: the finding may be a child's, and writing it takes time and memory.
pub fn ruling_on(program: &Artifact, execution: &Execution) -> Option<Ruling> {
    if !program.language.is_sanitized || execution.termination == Termination::Cancelled {
        return None;
    }
    ruling(&program.in_authors_terms(&execution.stderr.text()))
}

fn ruling(stderr: &str) -> Option<Ruling> {
    let Some(found) = Sign::SanitizerFinding.captures(stderr) else {
        let said = clip(Sign::SanitizerFailure.find(stderr)?.as_bytes(), COLUMNS);
        return Some(Ruling::judge_error(JudgeFault::BrokenSanitizer { said }));
    };
    let (sanitizer, fault) = if let Some(fault) = found.name("address") {
        if HUGE_ALLOCATION_ERRORS.contains(&fault.as_str()) {
            return Some(Ruling::new(Verdict::MemoryLimit, BrokenLimit::HugeAllocation));
        }
        (Sanitizer::Address, fault.as_str().to_owned())
    } else if let Some(fault) = found.name("undefined") {
        (Sanitizer::UndefinedBehavior, clip(fault.as_str().as_bytes(), COLUMNS))
    } else {
        (Sanitizer::Leak, found["leak"].to_owned())
    };
    let frames = Sign::SanitizerFrame.find_all(&stderr[found.get_match().end()..]);
    let own_frame = frames.into_iter().find_map(place_in_program);
    let place = own_frame.or(found.name("place").map(|place| place.as_str()));
    let place = place.map(|place| clip(place.as_bytes(), COLUMNS));
    Some(Ruling::new(Verdict::RuntimeError, Crash::Sanitizer { sanitizer, fault, place }))
}

/// A place as the program's author knows it. `None` for one in a library.
fn place_in_program(place: &str) -> Option<&str> {
    if let Some((_, rest)) = place.split_once("/ojudge-scratch") {
        let (_random_suffix, below_scratch) = rest.split_once('/')?;
        return Some(below_scratch);
    }
    if place.starts_with("/usr/") || place.contains("/libsanitizer/") {
        return None;
    }
    // A solver is built where it lies, and its file's name is enough.
    place.rsplit('/').next()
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
