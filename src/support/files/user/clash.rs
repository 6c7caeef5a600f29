//! Refuses an output that would replace an input of the same command, or another of its outputs.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

use super::place::{FileId, in_resolved_folder, resolved};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::atomic::is_stream;
use crate::support::text::display_path;

/// What an input is to the command.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Problem,
    CaseInput,
    Answer,
    Program,
    ProgramData,
    Settings,
    Workspace,
    Class,
    Roster,
    Marks,
    Adjustments,
    /// A report that is rendered or merged.
    Results,
    /// A report that this run is compared with, or that chooses its cases.
    EarlierRun,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Problem => "the problem",
            Self::CaseInput => "a case's input",
            Self::Answer => "a case's answer",
            Self::Program => "the program",
            Self::ProgramData => "the programs' data",
            Self::Settings => "the settings",
            Self::Workspace => "the workspace",
            Self::Class => "the class's work",
            Self::Roster => "the roster",
            Self::Marks => "the marks",
            Self::Adjustments => "the adjustments",
            Self::Results => "the results",
            Self::EarlierRun => "the earlier run",
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Strictness {
    /// The command needs the file.
    Needed,
    /// The file was found among others, so an output of its own kind may replace it.
    Found,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Input {
    pub path: PathBuf,
    pub role: Role,
    pub strictness: Strictness,
}

/// A file that a command writes, or a folder that it fills.
pub struct Output {
    pub path: PathBuf,
    /// What the user typed to ask for it, such as `--report json`.
    pub writer: String,
    /// The inputs whose next version it is meant to be.
    pub updates: &'static [Role],
    /// What lies there now is of the kind that the writer writes, as after an earlier run.
    pub is_of_own_kind: bool,
}

/// All that one command has declared so far.
#[derive(Default)]
pub struct Declared {
    /// In the order of their declaration, so that an error names the first.
    inputs: Vec<Input>,
    outputs: Vec<PlacedOutput>,
    /// Under `--watch`, each run declares the same files again.
    seen_inputs: HashSet<Input>,
}

struct PlacedOutput {
    output: Output,
    /// Where the content goes.
    place: PathBuf,
    /// Differs from `place` if the path is a link.
    own_place: PathBuf,
    /// A file lies there that holds something, and that no earlier run wrote.
    holds_other_content: bool,
}

impl Declared {
    pub fn add_inputs(&mut self, mut inputs: Vec<Input>) -> Result<()> {
        inputs.retain(|input| !self.seen_inputs.contains(input));
        refuse_replaced_inputs(&self.outputs, &inputs)?;
        self.seen_inputs.extend(inputs.iter().cloned());
        self.inputs.extend(inputs);
        Ok(())
    }

    pub fn add_outputs(&mut self, outputs: Vec<Output>) -> Result<()> {
        let first_new = self.outputs.len();
        for output in outputs {
            self.outputs.push(PlacedOutput::of(output)?);
        }
        refuse_shared_places(&self.outputs)?;
        refuse_replaced_inputs(&self.outputs[first_new..], &self.inputs)
    }
}

impl PlacedOutput {
    fn of(output: Output) -> Result<Self> {
        let path = &output.path;
        if is_stream(path) && !path.is_dir() {
            let place = path.clone();
            let own_place = path.clone();
            return Ok(Self { output, place, own_place, holds_other_content: false });
        }
        let place = resolved(path).at(path)?;
        let own_place = in_resolved_folder(path).at(path)?;
        if place.metadata().is_ok_and(|found| found.is_file() && found.permissions().readonly()) {
            return Err(Error::file(
                path,
                format!("is read-only, and {} would replace it", output.writer),
            )
            .fix("make it writable, or write to another place; no file was changed"));
        }
        let has_content = place.metadata().is_ok_and(|found| found.is_file() && found.len() > 0);
        let holds_other_content = has_content && !output.is_of_own_kind;
        Ok(Self { output, place, own_place, holds_other_content })
    }

    fn lies_in(&self, folder: &Path) -> bool {
        self.place.starts_with(folder) || self.own_place.starts_with(folder)
    }

    /// `what` is the thing that would be replaced.
    fn refuse(&self, input: &Input, what: String) -> Result<()> {
        let Output { path, writer, updates, .. } = &self.output;
        if updates.contains(&input.role) {
            return Ok(());
        }
        Err(Error::file(path, format!("{writer} would replace {what}, which this command reads"))
            .fix("write to another place; no file was changed"))
    }
}

fn refuse_shared_places(outputs: &[PlacedOutput]) -> Result<()> {
    let mut sorted: Vec<_> = outputs.iter().collect();
    // What lies inside a folder then follows that folder.
    sorted.sort_by_key(|output| &output.place);
    for (first, second) in sorted.iter().zip(sorted.iter().skip(1)) {
        if second.place.starts_with(&first.place) {
            let cause =
                format!("{} and {} cannot share it", first.output.writer, second.output.writer);
            return Err(Error::file(&first.output.path, cause).fix("give each its own file"));
        }
    }
    Ok(())
}

fn refuse_replaced_inputs(outputs: &[PlacedOutput], inputs: &[Input]) -> Result<()> {
    let mut files = HashMap::new();
    let mut folders = Vec::new();
    for output in outputs {
        let Ok(found) = output.place.symlink_metadata() else { continue };
        if found.is_dir() {
            folders.push(output);
        } else if found.is_file() {
            files.insert(FileId::of(&found), output);
        }
    }
    // The usual run replaces nothing, and need not look at its inputs.
    if files.is_empty() && folders.is_empty() {
        return Ok(());
    }

    for input in inputs {
        let Ok(found) = input.path.metadata() else { continue };
        let named = || format!("{}, {}", input.role, display_path(&input.path));
        if let Some(output) = files.get(&FileId::of(&found))
            && (input.strictness == Strictness::Needed || output.holds_other_content)
        {
            output.refuse(input, named())?;
        }
        if folders.is_empty() && !found.is_dir() {
            continue;
        }
        let Ok(place) = input.path.canonicalize() else { continue };
        for output in folders.iter().filter(|output| place.starts_with(&output.place)) {
            output.refuse(input, named())?;
        }
        if found.is_dir() {
            for output in outputs {
                if output.holds_other_content && output.lies_in(&place) {
                    output.refuse(input, format!("a file of {}", named()))?;
                }
            }
        }
    }
    Ok(())
}
