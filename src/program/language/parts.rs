//! The groups of facts that make up a [`Language`](super::Language).

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use super::{DriverFile, FunctionDriver, NamedPath, Pattern};
use crate::support::settings::values::{Factor, Time, Words};

/// Which files belong to a language.
#[derive(Clone, Debug, Default)]
pub struct FileKinds {
    pub extensions: Vec<String>,
    /// Extensions of files that are read along with the sources, such as headers.
    pub companions: Vec<String>,
    /// A rank. A submission's sources are its files in the languages of the lowest rank.
    pub fallback: u8,
}

/// What can be told by reading a source.
#[derive(Clone, Debug, Default)]
pub struct Syntax {
    /// Matches in a source that can start a program.
    pub main: Option<Pattern>,
    /// The first group names other files of the program.
    pub import: Option<Pattern>,
    /// Matches comments and literals.
    pub not_code: Option<Pattern>,
    /// The groups match the code inside a literal, such as an f-string.
    pub interpolation: Option<Pattern>,
    /// The toolchain reads UTF-8 only, so other sources are converted.
    pub utf8: bool,
    /// Matches a source that tells the toolchain its encoding, and so is not converted.
    pub names_encoding: Option<Pattern>,
    /// The compiler is given the sources beside the entry point, and finds the others itself.
    pub folder_is_package: bool,
    /// As in Java: a file is named after its public class, and any class may have a `main`.
    pub class_based: bool,
    /// Sources go through C's preprocessor, with its headers and macros.
    pub preprocessor: bool,
}

/// How a language's tool is found on this machine.
#[derive(Clone, Debug, Default)]
pub struct Installation {
    /// What to tell someone who lacks the toolchain.
    pub install: String,
    /// Arguments that make the tool print its version.
    pub version: Words,
    /// Arguments that make the tool print where it really is, behind any shim.
    pub locate: Words,
    /// Runs, in place of the usual interpreter, a source whose `#!` line names it.
    pub other_interpreter: String,
}

/// The commands that build and run a program, with their placeholders still in them.
#[derive(Clone, Debug, Default)]
pub struct Commands {
    pub build: Words,
    pub run: Words,
    pub flags: Words,
    /// By the extension of a program's entry point: the flags that go before `flags`.
    pub extension_flags: BTreeMap<String, Words>,
    pub env: BTreeMap<String, String>,
    /// The paths that the user's settings name. Nothing that a submission says adds to them.
    pub paths: Vec<NamedPath>,
}

/// How a build is carried out, apart from its command.
#[derive(Clone, Debug)]
pub struct Building {
    /// The CPU time at which the compiler is stopped.
    pub time_limit: Time,
    /// Finds the errors of `{entry}`, which need not be a whole program.
    pub check: Words,
    /// Built and run to tell a broken toolchain from a broken submission.
    pub empty_program: Option<String>,
    pub precompile: Precompile,
    /// Ask the compiler for warnings, and never decide whether a program compiles.
    pub warning_flags: Words,
    /// Sources can be compiled one by one, so the linker can be asked which are needed.
    pub separate_compilation: bool,
    /// The compiler takes GCC's `-fsanitize` and `-std` options.
    pub gcc_options: bool,
    /// The build is a problem's own script, which is not confined and may change any of its files.
    pub is_own_script: bool,
    /// A program that does not compile as C++17 is tried as C++20.
    pub may_need_cpp20: bool,
}

impl Default for Building {
    fn default() -> Self {
        Self {
            time_limit: Time(Duration::from_secs(30)),
            check: Words::default(),
            empty_program: None,
            precompile: Precompile::None,
            warning_flags: Words::default(),
            separate_compilation: false,
            gcc_options: false,
            is_own_script: false,
            may_need_cpp20: false,
        }
    }
}

/// What is built once to make every later build quicker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Precompile {
    None,
    /// `<bits/stdc++.h>`, precompiled.
    GccHeader,
    /// The common part of Go's standard library.
    GoCache,
    /// The classes that `javac` loads, as an archive that a JVM maps into its memory.
    ClassArchive,
}

/// Which kind of interpreter can start once, and be forked for each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum WarmStartKind {
    None,
    Cpython,
}

/// How a run is timed, and how its failures show.
#[derive(Clone, Debug)]
pub struct Running {
    /// Multiplies the time limit.
    pub time_factor: Factor,
    /// Matches standard error after a failed allocation.
    pub out_of_memory: Option<Pattern>,
    /// Matches standard error after an uncaught exception.
    pub crash: Option<Pattern>,
    /// A program that crashes ends by a signal, and prints no trace.
    pub crashes_by_signal: bool,
    pub warm_start: WarmStartKind,
    /// Without one, the language cannot be used under `[function]`.
    pub function_driver: Option<FunctionDriver>,
    /// Under `[function]`: the driver, and the problem's `setup`.
    pub driver_files: Vec<DriverFile>,
}

impl Default for Running {
    fn default() -> Self {
        Self {
            time_factor: Factor(1.0),
            out_of_memory: None,
            crash: None,
            crashes_by_signal: false,
            warm_start: WarmStartKind::None,
            function_driver: None,
            driver_files: Vec::new(),
        }
    }
}
