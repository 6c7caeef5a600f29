//! Why what was handed in holds no one program to judge.

use std::path::PathBuf;

use crate::support::units::ByteSize;

/// Why it cannot be told what is meant to be judged. The verdict is then `UNCLEAR`.
///
/// The names of files are as they were handed in: their wording escapes control characters.
#[derive(Clone, Debug, PartialEq)]
pub enum UnclearCause {
    // Which of a student's files are for the problem.
    /// The text of the error with which a file could not be unpacked or read.
    BadFile(String),
    /// The dates of the uploads, of which some cannot be read or are equal.
    UnorderedUploads(Vec<String>),
    OwnAndGroupWork,
    /// The files and folders that are all named for the problem.
    SeveralSolutions(Vec<String>),
    /// The sources, none of which is named for any of the problems.
    NoneNamedForProblem(Vec<String>),
    /// The files, none of which is a source.
    NoSource(Vec<String>),
    /// The only source is one in name alone.
    DisguisedDocument(String),
    TeamDisagrees {
        team: String,
        members: Vec<String>,
    },

    // Which of those files make the program.
    NoKnownExtension {
        files: Vec<PathBuf>,
        known_extensions: Vec<String>,
    },
    TooManySources {
        most: usize,
    },
    /// The starter's sources are unchanged, and none of the `others` is a source.
    NoSourceBesideStarter {
        others: Vec<PathBuf>,
    },
    /// Supplied files go in place of all the `files`.
    AllReplacedBySupplied {
        files: Vec<PathBuf>,
    },
    NoEntryPoint {
        sources: Vec<PathBuf>,
        problem: String,
    },
    SeveralEntryPoints {
        sources: Vec<PathBuf>,
        problem: String,
    },
    /// The `#!` line of the file names nothing that is on `PATH`.
    NoInterpreter {
        file: PathBuf,
    },
    /// `allowed` are the names of the problem's languages.
    ForbiddenLanguage {
        file: PathBuf,
        kind: ProgramKind,
        allowed: Vec<String>,
    },
    /// Under `[function]`. `driven` are the languages that have a driver.
    NoFunctionDriver {
        language: String,
        driven: Vec<String>,
    },
    TooMuchCode {
        size: ByteSize,
        limit: ByteSize,
    },

    // Which folder is the project.
    /// No file is left, once the products of a build are set aside.
    EmptyProject,
    ProjectWithoutCode {
        files: Vec<PathBuf>,
    },
    SeveralProjects {
        folders: Vec<PathBuf>,
        problem: String,
    },
}

/// What a file is to a problem that does not allow it.
#[derive(Clone, Debug, PartialEq)]
pub enum ProgramKind {
    Executable,
    Script,
    Source { language: String },
}

/// Why what was handed in is no work. The verdict is then `MISSING`.
#[derive(Clone, Debug, PartialEq)]
pub struct OnlyStarter {
    pub files: Vec<PathBuf>,
}
