//! The words for a submission that holds no one program to judge.

use std::fmt::{self, Display, Formatter};

use super::doubt::{names, paths};
use crate::model::{OnlyStarter, ProgramKind, UnclearCause};
use crate::support::text::{display_path, first_few, visible};

impl Display for UnclearCause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::BadFile(error) => f.write_str(error),
            Self::UnorderedUploads(dates) => {
                let dates = first_few(dates.iter().map(|date| upload_date(date)));
                write!(f, "the dates do not tell which upload is the latest: {dates}")
            }
            Self::OwnAndGroupWork => f.write_str("there is work of their own, and their group's"),
            Self::SeveralSolutions(candidates) => {
                write!(f, "several could be the solution: {}", names(candidates))
            }
            Self::NoneNamedForProblem(sources) => {
                write!(f, "no file is named for the problem, but there is {}", names(sources))
            }
            Self::NoSource(files) => {
                write!(f, "no source file in a known language, only {}", names(files))
            }
            Self::DisguisedDocument(name) => {
                write!(f, "{} is a document or an archive, not source", visible(name.as_bytes()))
            }
            Self::TeamDisagrees { team, members } => write!(
                f,
                "members of the team {} handed in different work: {}",
                visible(team.as_bytes()),
                names(members)
            ),

            Self::NoKnownExtension { files, known_extensions } => {
                f.write_str("no source file")?;
                if !files.is_empty() {
                    write!(f, " among {}", paths(files))?;
                }
                write!(f, "; the known kinds are {}", known_extensions.join(", "))
            }
            Self::TooManySources { most } => {
                write!(f, "more than {most} source files are too many for one program")
            }
            Self::NoSourceBesideStarter { others } => write!(
                f,
                "the starter's sources came back unchanged, and no other is among {}",
                paths(others)
            ),
            Self::AllReplacedBySupplied { files } => write!(
                f,
                "nothing is left to judge: the supplied files go in place of {}",
                paths(files)
            ),
            Self::NoEntryPoint { sources, problem } => {
                write!(f, "no file has a main: {}; {}", paths(sources), which_would_count(problem))
            }
            Self::SeveralEntryPoints { sources, problem } => write!(
                f,
                "several files could be the solution: {}; {}",
                paths(sources),
                which_would_count(problem)
            ),
            Self::NoInterpreter { file } => write!(
                f,
                "the #! line of {} names no installed interpreter that is on PATH",
                display_path(file)
            ),
            Self::NoFunctionDriver { language, driven } => write!(
                f,
                "this problem calls functions, which it can do in {} but not in {language}",
                driven.join(" or ")
            ),
            Self::ForbiddenLanguage { file, kind, allowed } => write!(
                f,
                "{} is {kind}, but this problem allows only {}",
                display_path(file),
                allowed.join(" or ")
            ),
            Self::TooMuchCode { size, limit } => {
                write!(f, "its code has {} bytes, but this problem allows only {limit}", size.0)
            }

            Self::EmptyProject => {
                f.write_str("no source file was handed in; a built program does not count")
            }
            Self::ProjectWithoutCode { files } => {
                write!(f, "no source file or build file among {}", paths(files))
            }
            Self::SeveralProjects { folders, problem } => write!(
                f,
                "several folders could be the project: {}; {}",
                paths(folders),
                which_would_count(problem)
            ),
        }
    }
}

/// Completes a sentence such as "a.py is ...".
impl Display for ProgramKind {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Executable => f.write_str("an executable"),
            Self::Script => f.write_str("a script"),
            Self::Source { language } => write!(f, "in {language}"),
        }
    }
}

impl Display for OnlyStarter {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "only the starter came back, unchanged: {}", paths(&self.files))
    }
}

fn upload_date(date: &str) -> String {
    if date.is_empty() { "no date".to_owned() } else { visible(date.as_bytes()) }
}

fn which_would_count(problem: &str) -> String {
    format!("the one named after the problem, {problem}, would count")
}
