//! Builds C and C++ with AddressSanitizer and UBSan.

use super::{Commands, Language, Precompile};
use crate::support::units::ByteSize;

/// A higher level of optimisation would remove faulty code whose result is unused. What
/// `object-size` finds, AddressSanitizer explains better.
const FLAGS: [&str; 6] = [
    "-fsanitize=address,undefined",
    "-fno-sanitize=object-size",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-g",
    "-Og",
];

/// A makefile sets its own flags, so a project's compilers are replaced by scripts that add these.
const WRAP_COMPILERS: &str = r#"for name in COMPILERS; do
    real=$(command -v $name) || continue
    printf '#!/bin/sh\nexec "%s" "$@" FLAGS -include "%s/HEADER"\n' "$real" "$PWD" >.sanitizer/$name
    chmod +x .sanitizer/$name
done
PATH=$PWD/.sanitizer:$PATH exec "$@""#;
const COMPILERS: [&str; 6] = ["cc", "gcc", "c++", "g++", "clang", "clang++"];

/// About how much slower the checks make a program.
const SLOWDOWN: f64 = 3.0;
/// The runtime itself, and the freed memory that it holds back.
const RUNTIME_MEMORY: ByteSize = ByteSize::mib(48);

/// How many words `sh -c SCRIPT sh` puts before a project's own build command.
pub const WRAPPER_LENGTH: usize = 4;

/// A header in the compiler's folder that is included before every source.
pub const HEADER_NAME: &str = ".sanitizer/options.h";
pub const HEADER_TEXT: &str = include_str!("sanitizer.h");

/// Makes `language` build with the sanitizers. Changes nothing where no C or C++ is built.
pub(super) fn enable(language: &mut Language) {
    if !language.commands.build.is_empty() {
        enable_in_first_command(language);
    }
}

/// As [`enable`], for a suite's tests. If they have no build, the command that runs them compiles.
pub fn enable_in_first_command(language: &mut Language) {
    if !has_gcc(language) || language.is_sanitized {
        return;
    }
    language.is_sanitized = true;
    // GCC uses a precompiled header only if no code comes before it.
    language.building.precompile = Precompile::None;
    language.running.time_factor.0 *= SLOWDOWN;
    let Commands { build, run, .. } = &mut language.commands;
    let command = if build.is_empty() { &mut run.0 } else { &mut build.0 };
    if language.project.is_some() {
        let script = WRAP_COMPILERS
            .replace("COMPILERS", &COMPILERS.join(" "))
            .replace("FLAGS", &FLAGS.join(" "))
            .replace("HEADER", HEADER_NAME);
        let wrapper: [&str; WRAPPER_LENGTH] = ["sh", "-c", &script, "sh"];
        command.splice(..0, wrapper.map(String::from));
    } else {
        command.extend(FLAGS.map(String::from));
    }
}

fn has_gcc(language: &Language) -> bool {
    let mut in_project = language.project.iter().flat_map(|toolset| &toolset.languages);
    language.building.gcc_options || in_project.any(|used| used.building.gcc_options)
}

/// The limit for a sanitized program that may use `own` memory. Each 8 bytes have a shadow byte.
pub(super) fn memory_limit(own: ByteSize) -> ByteSize {
    ByteSize(own.0.saturating_add(own.0 / 8 + RUNTIME_MEMORY.0))
}
