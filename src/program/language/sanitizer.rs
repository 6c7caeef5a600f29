//! Builds C and C++ with AddressSanitizer and UBSan.

use std::ffi::OsString;

use super::{Language, Precompile};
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
/// The scripts are there beforehand, since under partial isolation a build cannot make one executable.
const WRAP_COMPILERS: &str = r#"for name in COMPILERS; do
    real=$(command -v $name) || { rm .sanitizer/$name; continue; }
    printf '#!/bin/sh\nexec "%s" "$@" FLAGS -include "%s/HEADER"\n' "$real" "$PWD" >.sanitizer/$name
done
PATH=$PWD/.sanitizer:$PATH exec "$@""#;
const COMPILERS: &str = "cc gcc c++ g++ clang clang++";

/// About how much slower the checks make a program.
const SLOWDOWN: f64 = 3.0;
/// The runtime itself, and the freed memory that it holds back.
const RUNTIME_MEMORY: ByteSize = ByteSize::mib(48);

/// A name in the compiler's folder, and the content. It is included before every source.
pub const HEADER: (&str, &str) = (".sanitizer/options.h", include_str!("sanitizer.h"));

impl Language {
    /// Changes nothing where no C or C++ is built.
    pub fn sanitize(&mut self) {
        let mut in_project = self.project.iter().flat_map(|it| &it.languages);
        let builds_c = self.building.gcc_options || in_project.any(|it| it.building.gcc_options);
        if !builds_c || self.commands.build.is_empty() || self.is_sanitized {
            return;
        }
        self.is_sanitized = true;
        // GCC uses a precompiled header only if no code comes before it.
        self.building.precompile = Precompile::None;
        self.running.time_factor.0 *= SLOWDOWN;
        match self.project {
            Some(_) => {
                let script = WRAP_COMPILERS
                    .replace("COMPILERS", COMPILERS)
                    .replace("FLAGS", &FLAGS.join(" "))
                    .replace("HEADER", HEADER.0);
                self.commands
                    .build
                    .0
                    .splice(..0, ["sh".to_owned(), "-c".to_owned(), script, "sh".to_owned()]);
            }
            None => self.commands.build.0.extend(FLAGS.map(String::from)),
        }
    }

    /// The limit for a program that may use `own` memory. Each 8 bytes have one in the shadow.
    pub fn memory_limit(&self, own: ByteSize) -> ByteSize {
        let extra = if self.is_sanitized { own.0 / 8 + RUNTIME_MEMORY.0 } else { 0 };
        ByteSize(own.0.saturating_add(extra))
    }
}

/// The names and the content of what a sanitized language's compiler finds in its folder.
pub fn files(language: &Language) -> impl Iterator<Item = (String, &'static str)> {
    let scripts = COMPILERS.split(' ').filter(|_| language.project.is_some());
    scripts.map(|name| (format!(".sanitizer/{name}"), "")).chain([(HEADER.0.to_owned(), HEADER.1)])
}

/// A sanitized language's build command, for a folder that holds its [`files`].
pub fn with_header(language: &Language, command: Vec<OsString>) -> Vec<OsString> {
    if language.project.is_some() {
        return command;
    }
    command.into_iter().chain(["-include", HEADER.0].map(Into::into)).collect::<Vec<_>>()
}
