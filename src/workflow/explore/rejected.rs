//! The inputs that the teacher has found to break the statement, in a file of the problem's.
//!
//! Only the inputs are kept. How each is unlike the cases is worked out anew, so that a case which
//! is added later narrows down what was wrong with it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::answers::in_memory;
use super::variety::{Part, Variety, given_digest};
use crate::model::{Oddity, Unlike};
use crate::problem::{Case, Problem};
use crate::support::error::{Error, Result};
use crate::support::files::user::UserFiles;
use crate::support::settings::toml_file::TomlFile;

const FILE_NAME: &str = "rejected-inputs.toml";
const HEADING: &str = "\
# Inputs that break the statement. `ojudge audit` and `ojudge stress` try nothing that is unlike the
# cases in the same ways. Delete an entry to take that back.
";

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct RejectedFile {
    rejected: Vec<RejectedInput>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
struct RejectedInput {
    input: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    args: Vec<String>,
    /// The case whose command and files it had.
    #[serde(skip_serializing_if = "Option::is_none")]
    like: Option<String>,
}

pub struct Rejected<'a> {
    variety: &'a Variety,
    inputs: Vec<(Case, Vec<Unlike>)>,
}

pub fn path(problem: &Problem) -> PathBuf {
    problem.folders.root.join(FILE_NAME)
}

impl<'a> Rejected<'a> {
    pub fn read(problem: &Problem, variety: &'a Variety) -> Result<Self> {
        let path = path(problem);
        let file: RejectedFile =
            if path.exists() { TomlFile::read(&path)?.parse()? } else { RejectedFile::default() };
        let plain = variety.origins.iter().find(|origin| is_plain(origin));
        let usual = &plain.unwrap_or(&variety.origins[0]).name;
        let mut inputs = Vec::new();
        for RejectedInput { input, args, like } in file.rejected {
            let model = problem.new_case(like.as_ref().unwrap_or(usual), None)?;
            let mut case = Part::Input.replaced(&model, input.into_bytes());
            case.given.args = args;
            let faults = likely_faults(variety, &case);
            inputs.push((case, faults));
        }
        Ok(Self { variety, inputs })
    }

    /// Whether `case` was rejected, or is unlike the problem's cases in all the ways that one was.
    pub fn is_like(&self, case: &Case) -> bool {
        if self.inputs.is_empty() {
            return false;
        }
        let unlike = self.variety.unlike_in(case, &Part::ALL);
        let has = |fault: &Unlike| unlike.iter().any(|own| is_or_exceeds(own, fault));
        self.inputs.iter().any(|(rejected, faults)| match faults[..] {
            [] => given_digest(rejected) == given_digest(case),
            _ => self.variety.are_of_one_family(rejected, case) && faults.iter().all(has),
        })
    }

    /// The rejected inputs that look just like the cases.
    pub fn unexplained(&self) -> Vec<Case> {
        let unexplained = self.inputs.iter().filter(|(_, faults)| faults.is_empty());
        unexplained.map(|(case, _)| case.clone()).collect()
    }

    /// Adds `case` to the problem's file, and gives what is likely to be wrong with it.
    pub fn add(&self, problem: &Problem, case: &Case, files: &UserFiles) -> Result<Vec<Unlike>> {
        let faults = likely_faults(self.variety, case);
        if self.inputs.iter().any(|(rejected, _)| given_digest(rejected) == given_digest(case)) {
            return Ok(faults);
        }
        let path = path(problem);
        let mut text = if path.exists() {
            TomlFile::read(&path)?.text().to_owned()
        } else {
            HEADING.to_owned()
        };
        text.push('\n');
        for fault in &faults {
            text += &format!("# unlike the cases: {fault}\n");
        }
        let rejected = vec![RejectedInput {
            input: String::from_utf8_lossy(in_memory(case.input())).into_owned(),
            args: case.given.args.clone(),
            like: (!is_plain(case)).then(|| case.name.clone()),
        }];
        text += &toml::to_string(&RejectedFile { rejected }).map_err(Error::judge)?;
        files.write(&path, |out| out.write_all(text.as_bytes()))?;
        Ok(faults)
    }
}

fn is_plain(case: &Case) -> bool {
    case.given.command.is_none() && case.given.files.is_empty()
}

/// A size that is only a little beyond the cases' is to blame only where nothing else can be.
fn likely_faults(variety: &Variety, case: &Case) -> Vec<Unlike> {
    let mut unlike = variety.unlike_in(case, &Part::ALL);
    if !unlike.iter().all(|one| one.oddity.is_slight()) {
        unlike.retain(|one| !one.oddity.is_slight());
    }
    unlike
}

fn is_or_exceeds(own: &Unlike, fault: &Unlike) -> bool {
    let exceeds = matches!(
        (own.oddity, fault.oddity),
        (Oddity::Huge, Oddity::Larger) | (Oddity::Empty, Oddity::Shorter)
    );
    own.area == fault.area && (own.oddity == fault.oddity || exceeds)
}
