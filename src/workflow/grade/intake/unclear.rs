//! Why it cannot be told what a student means to be judged. The verdict is then `UNCLEAR`.

use std::fmt;

use super::names::listed;
use crate::support::text::visible;

#[derive(Clone, Debug, PartialEq)]
pub enum Unclear {
    /// A file cannot be unpacked or read. The text names the file and the cause.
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
}

impl fmt::Display for Unclear {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadFile(fault) => f.write_str(fault),
            Self::UnorderedUploads(dates) => {
                let dates = dates.iter().map(|date| if date.is_empty() { "no date" } else { date });
                write!(f, "the dates do not tell which upload is the latest: {}", listed(dates))
            }
            Self::OwnAndGroupWork => f.write_str("there is work of their own, and their group's"),
            Self::SeveralSolutions(names) => {
                write!(f, "several could be the solution: {}", listed(names))
            }
            Self::NoneNamedForProblem(sources) => {
                write!(f, "no file is named for the problem, but there is {}", listed(sources))
            }
            Self::NoSource(files) => {
                write!(f, "no source file in a known language, only {}", listed(files))
            }
            Self::DisguisedDocument(name) => {
                write!(f, "{} is a document or an archive, not source", listed([name]))
            }
            Self::TeamDisagrees { team, members } => write!(
                f,
                "members of the team {} handed in different work: {}",
                visible(team.as_bytes()),
                listed(members)
            ),
        }
    }
}
