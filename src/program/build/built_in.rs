//! The bundled problems' own programs, compiled into ojudge for machines that have no Rust.
//!
//! Where the compiler is missing or fails, a source that equals one of them needs no build. Its
//! command is the `ojudge` executable, with a variable that says which program to be.

use std::env;
use std::process::ExitCode;
use std::sync::Arc;

use super::context::Context;
use super::stage::Staged;
use crate::program::language::toolchain::{LanguageTools, Toolchain};
use crate::program::language::{Commands, Language};
use crate::support::files::stamp::Stamp;
use crate::support::settings::values::Words;

/// Names the program. An argument could not, since each program reads all arguments as its own.
const VARIABLE: &str = "OJUDGE_BUILT_IN";

struct BuiltIn {
    name: &'static str,
    source: &'static str,
    main: fn() -> ExitCode,
}

// `build.rs` writes a module for each program, and the list `PROGRAMS`.
include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// If this process was started as a built-in program, runs that and gives its exit code.
pub fn run_if_built_in() -> Option<ExitCode> {
    let name = env::var(VARIABLE).ok()?;
    let program = PROGRAMS.iter().find(|program| program.name == name)?;
    Some((program.main)())
}

/// The language and the tools that run `staged` without its compiler, if it is built in.
pub fn without_compiler(
    context: &Context,
    language: &Language,
    staged: &Staged,
) -> Option<(Arc<Language>, LanguageTools)> {
    let [file] = staged.files.as_slice() else { return None };
    let program = PROGRAMS.iter().find(|program| program.source.as_bytes() == file.content)?;
    let executable = context.sandbox.executable()?.to_owned();

    let commands = Commands {
        run: Words(vec!["ojudge".to_owned()]),
        env: [(VARIABLE.to_owned(), program.name.to_owned())].into(),
        ..Commands::default()
    };
    let ojudge = Toolchain {
        version: format!("built into ojudge {}", env!("CARGO_PKG_VERSION")),
        stamp: Stamp::of_installed([&executable]).digest(),
        readable: vec![executable.clone()],
        program: executable,
        env: Vec::new(),
    };
    let tools =
        LanguageTools { compiler: None, runtime: Some(Arc::new(ojudge)), others: Vec::new() };
    Some((Arc::new(Language { commands, ..language.clone() }), tools))
}
