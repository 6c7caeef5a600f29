//! The folder of proposals: `1.in` and `1.out` for each, and a page.
//!
//! A proposal that is more than an input also has a `1.toml`, with its arguments and the case that it
//! is run like.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::Report;
use crate::problem::{Case, Data, Problem};
use crate::report::Format;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::user::{Output, UserFiles};
use crate::support::files::{AUDIT_MARK, check_writable, children, is_audit_folder, stem_of};
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::visible;
use crate::workflow::explore::answers::in_memory;
use crate::workflow::explore::variety::{LARGEST_INPUT, Part};

const PAGE: &str = "index.html";
const EXTENSIONS: [&str; 3] = ["in", "out", "toml"];
const MARK_TEXT: &str = "This folder holds the proposals of `ojudge audit`. They are no cases, and no student's work.\n";

pub struct AuditFolder<'a> {
    root: &'a Path,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct ProposalSettings {
    /// The case whose command, files, limits and exit code it has.
    like: String,
    #[serde(default)]
    args: Vec<String>,
}

impl<'a> AuditFolder<'a> {
    /// Refuses now what would fail later.
    pub fn declare(root: &'a Path, files: &UserFiles) -> Result<Self> {
        let is_free = !root.exists() || (root.is_dir() && children(root)?.is_empty());
        if !is_free && !is_audit_folder(root) {
            return Err(Error::file(root, "exists, and is not a folder of proposals")
                .fix("name another folder with --out"));
        }
        check_writable(&root.join(PAGE))?;
        let writer = "--out".to_owned();
        files.will_write([Output {
            path: root.to_owned(),
            writer,
            updates: &[],
            is_of_own_kind: true,
        }])?;
        Ok(Self { root })
    }

    /// `index` counts from 0.
    pub fn input_path(&self, index: usize) -> PathBuf {
        self.root.join(format!("{}.in", index + 1))
    }

    pub fn write(
        &self,
        problem: &Problem,
        cases: &[&Case],
        report: &Report,
        files: &UserFiles,
    ) -> Result<()> {
        let mut contents = vec![(self.root.join(AUDIT_MARK), MARK_TEXT.as_bytes().to_vec())];
        for (index, case) in cases.iter().enumerate() {
            let input = self.input_path(index);
            contents.push((input.with_extension("out"), in_memory(case.answer()).to_vec()));
            if problem.case_setup.tables.has_settings(case)? {
                let settings =
                    ProposalSettings { like: case.name.clone(), args: case.given.args.clone() };
                let text = toml::to_string(&settings).map_err(Error::judge)?;
                contents.push((input.with_extension("toml"), text.into_bytes()));
            }
            contents.push((input, in_memory(case.input()).to_vec()));
        }
        for (path, content) in &contents {
            files.write(path, |out| out.write_all(content))?;
        }
        // An earlier audit's proposal must not pass for one of these.
        for path in children(self.root)? {
            if is_of_proposal(&path) && contents.iter().all(|(written, _)| *written != path) {
                files.remove(&path)?;
            }
        }
        files.write(&self.root.join(PAGE), |out| Format::Html.render(report, out))
    }
}

fn is_of_proposal(path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    stem_of(path).parse::<usize>().is_ok() && extension.is_some_and(|end| EXTENSIONS.contains(&end))
}

/// The proposal whose input is at `path`, without its answers. Unless it has settings of its own, it
/// is run as the case called `usual` would be.
pub fn read_proposal(problem: &Problem, path: &Path, usual: &str) -> Result<Case> {
    if path.extension().is_some_and(|end| end == "out" || end == "toml" || end == "html") {
        return Err(
            Error::file(path, "is no proposal's input").fix("name the files that end in .in")
        );
    }
    if path.metadata().at(path)?.len() > LARGEST_INPUT.0 {
        let cause = format!("is larger than {LARGEST_INPUT}, the limit for a proposal");
        return Err(Error::file(path, cause).fix("put it among the cases, and run `ojudge gen`"));
    }
    let input = Data::File(path.to_owned()).read(problem.reads_inputs_as())?;
    let settings_path = path.with_extension("toml");
    if !settings_path.exists() {
        return Ok(Part::Input.replaced(&problem.new_case(usual, None)?, input));
    }
    let ProposalSettings { like, args } = TomlFile::read(&settings_path)?.parse()?;
    let Some(model) = problem.cases.iter().find(|case| case.name == like) else {
        let cause =
            format!("`like` names {}, which is no case of this problem", visible(like.as_bytes()));
        return Err(Error::file(settings_path, cause).fix("run `ojudge audit` again"));
    };
    let mut case = Part::Input.replaced(model, input);
    case.given.args = args;
    Ok(case)
}
