//! Reads `data/` as a tree of folders, each with its settings and cases.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::{Dialect, flags, has_allowed_name, warn_of_name};
use crate::problem::import::config::{self, List, OtherKeys, Scalar};
use crate::problem::import::draft::Draft;
use crate::problem::{Case, CaseSettings, ValidatorArgs, files_of};
use crate::support::error::{Error, Result};
use crate::support::files::walk::{DirEntry, Walk};
use crate::support::files::{children, name_of};

const SETTINGS_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const DESCRIPTIVE_KEYS: &str =
    "description input_visualizer_args output_visualizer_args static_validator_args";

/// A folder's `test_group.yaml` or `testdata.yaml`, or a case's own file.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Keys {
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<List>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
    args: Option<List>,
    hint: Option<Scalar>,
    full_feedback: Option<Scalar>,
    /// Drafts of 2025-09 kept the next three keys in here, by shorter names.
    scoring: Option<Box<Keys>>,
    #[serde(alias = "score")]
    pub max_score: Option<Scalar>,
    #[serde(alias = "aggregation")]
    pub score_aggregation: Option<String>,
    pub require_pass: List,
    pub on_reject: Option<String>,
    pub grading: Option<String>,
    pub grader_flags: Option<List>,
    pub accept_score: Option<Scalar>,
    pub reject_score: Option<Scalar>,
    pub range: Option<List>,
    #[serde(flatten)]
    other: OtherKeys,
}

/// `grading` in `problem.yaml`, whose keys are older than `testdata.yaml`, and replace those there.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Grading {
    pub objective: Option<String>,
    accept_score: Option<Scalar>,
    reject_score: Option<Scalar>,
    range: Option<List>,
    on_reject: Option<String>,
    #[serde(flatten)]
    pub other: OtherKeys,
}

impl Grading {
    fn apply(&self, keys: Keys) -> Keys {
        let on_reject = match self.on_reject.as_deref() {
            Some("first_error") => Some("break".to_owned()),
            Some("grade") => Some("continue".to_owned()),
            _ => keys.on_reject,
        };
        Keys {
            accept_score: self.accept_score.clone().or(keys.accept_score),
            reject_score: self.reject_score.clone().or(keys.reject_score),
            range: self.range.clone().or(keys.range),
            on_reject,
            ..keys
        }
    }
}

pub struct Folder {
    /// The path below `data/`.
    pub name: String,
    /// The settings file, or the folder itself if it has none.
    pub path: PathBuf,
    pub keys: Keys,
    /// Indices into the cases.
    pub cases: Vec<usize>,
    pub folders: Vec<Folder>,
}

impl Folder {
    pub fn all_cases(&self) -> Vec<usize> {
        let below = self.folders.iter().flat_map(Self::all_cases);
        self.cases.iter().copied().chain(below).collect()
    }

    pub fn has_settings(&self) -> bool {
        self.path.is_file()
    }
}

/// A case that is not yet in the draft, since its group is not known.
pub struct NewCase {
    pub case: Case,
    pub settings: CaseSettings,
}

/// What a folder passes on to the folders and cases in it, unless they say otherwise.
#[derive(Default)]
struct Inherited {
    public: bool,
    /// The submission's arguments.
    args: Vec<String>,
}

impl Inherited {
    fn changed_by(&self, keys: &Keys) -> Self {
        let public = match &keys.full_feedback {
            Some(Scalar(word)) => word == "true" || word == "yes",
            None => self.public,
        };
        let args = keys.args.as_ref().map_or(&self.args, |own| &own.0).clone();
        Self { public, args }
    }
}

/// `flags`, the output validator's, and `grading` are from `problem.yaml`.
pub fn read(
    draft: &mut Draft,
    dialect: Dialect,
    flags: &[String],
    grading: &Grading,
) -> Result<(Folder, Vec<NewCase>)> {
    let data = draft.root().join("data");
    draft.problem.folders.cases.clone_from(&data);
    let mut reader =
        Reader { draft, dialect, flags, grading, cases: Vec::new(), above: Vec::new() };
    let top = reader.folder(&data, String::new(), &Inherited::default())?;
    Ok((top, reader.cases))
}

struct Reader<'a, 'd> {
    draft: &'a mut Draft<'d>,
    dialect: Dialect,
    flags: &'a [String],
    grading: &'a Grading,
    /// In the order of their names' bytes, which is the order that the jury's verdicts go by.
    cases: Vec<NewCase>,
    /// The folders being read, free of links.
    above: Vec<PathBuf>,
}

impl Reader<'_, '_> {
    fn folder(&mut self, folder: &Path, name: String, outer: &Inherited) -> Result<Folder> {
        let real = self.draft.resolve(folder)?;
        if self.above.contains(&real) {
            return Err(
                Error::file(folder, "is a link to a folder above it").fix("remove the link")
            );
        }
        self.above.push(real);
        let file = SETTINGS_FILES.iter().map(|file| folder.join(file)).find(|file| file.is_file());
        let (keys, settings) = self.settings(file.as_deref())?;
        let inherited =
            Inherited { public: outer.public || name == "sample", args: outer.args.clone() }
                .changed_by(&keys);
        let mut read = Folder {
            name,
            path: file.unwrap_or(folder.to_owned()),
            keys: self.grading.apply(keys),
            cases: Vec::new(),
            folders: Vec::new(),
        };
        let mut entries = children(folder)?;
        entries.sort_by_cached_key(|path| {
            if path.is_dir() { name_of(path) } else { name_of(&path.with_extension("")) }
        });
        for entry in entries {
            self.entry(&mut read, &entry, &inherited)?;
        }
        if !read.all_cases().is_empty() {
            self.draft.set_for(&read.name, settings);
        }
        self.above.pop();
        Ok(read)
    }

    fn entry(&mut self, folder: &mut Folder, path: &Path, inherited: &Inherited) -> Result<()> {
        let own = name_of(path);
        let is_top = folder.name.is_empty();
        let name = if is_top { own.clone() } else { format!("{}/{own}", folder.name) };
        let has_input = || path.with_extension("in").symlink_metadata().is_ok();
        if !has_allowed_name(path) {
            if own.ends_with(".in") || path.is_dir() {
                warn_of_name(self.draft, path);
            }
            return Ok(());
        }
        // The files that a case gives are read with that case.
        if path.is_dir() && own.ends_with(".files") && has_input() {
            return Ok(());
        }
        if path.is_dir() && (!is_top || own == "sample" || own == "secret") {
            let below = self.folder(path, name, inherited)?;
            if !below.all_cases().is_empty() {
                folder.folders.push(below);
            }
        } else if is_top && (own.ends_with(".in") || is_stray_group(path)) {
            self.draft.warn(path, "is not judged: cases lie in data/sample and data/secret");
        } else if let Some(name) = name.strip_suffix(".in") {
            folder.cases.push(self.cases.len());
            self.case(path, name, inherited)?;
        } else if own.ends_with(".ans")
            && !has_input()
            && !path.with_extension("interaction").exists()
            && !path.with_extension("in.statement").exists()
        {
            self.draft.warn(path, "this answer has no input, so its case is not judged");
        }
        Ok(())
    }

    fn case(&mut self, input: &Path, name: &str, inherited: &Inherited) -> Result<()> {
        let answer = Some(input.with_extension("ans")).filter(|answer| answer.is_file());
        if !input.is_file() {
            return Err(
                Error::file(input, "is a broken link, or no ordinary file").fix("restore the case")
            );
        }
        self.draft.resolve(input)?;
        if let Some(answer) = &answer {
            self.draft.resolve(answer)?;
        }
        let file = Some(input.with_extension("yaml")).filter(|file| file.is_file());
        let (keys, settings) = self.settings(file.as_deref())?;
        let Inherited { public, args } = inherited.changed_by(&keys);
        let public = public && !self.is_withheld(input);
        let mut case = Case { public, ..Case::of_files(name.to_owned(), input.to_owned(), answer) };
        case.given.args = args;
        case.hint = keys.hint.map(|hint| hint.0).filter(|hint| !hint.trim().is_empty());
        let files = input.with_extension("files");
        if files.is_dir() {
            self.draft.confine(&files)?;
            case.given.files = files_of(&files)?;
        }
        self.cases.push(NewCase { case, settings });
        Ok(())
    }

    /// Whether the format shows solvers something else in place of this case's own files.
    fn is_withheld(&self, input: &Path) -> bool {
        let has = |extension: &str| input.with_extension(extension).exists();
        if has("interaction") || has("in.statement") || has("ans.statement") {
            return true;
        }
        if self.dialect.is_legacy { self.draft.problem.check.is_interactive() } else { has("out") }
    }

    fn settings(&mut self, file: Option<&Path>) -> Result<(Keys, CaseSettings)> {
        let Some(path) = file else { return Ok(Default::default()) };
        self.draft.resolve(path)?;
        let mut keys: Keys = config::read_yaml(path)?;
        if let Some(inner) = keys.scoring.take() {
            let Keys { max_score, score_aggregation, require_pass, other, .. } = *inner;
            keys = Keys { max_score, score_aggregation, require_pass, ..keys };
            keys.other.extend(other);
        }
        self.draft.warn_of_keys(path, &keys.other, DESCRIPTIVE_KEYS);
        let mut settings = match &keys.output_validator_args {
            Some(own) => flags::case_settings(
                &self.draft.problem.check,
                path,
                [self.flags, &own.0].concat(),
            )?,
            None => CaseSettings::default(),
        };
        let args = keys.input_validator_args.clone().map(|args| validator_args(path, args));
        settings.validator_args = args.transpose()?;
        Ok((keys, settings))
    }
}

/// A folder of cases that is neither judged nor a test of the validators.
fn is_stray_group(path: &Path) -> bool {
    let is_input = |entry: DirEntry| entry.path().extension() == Some("in".as_ref());
    !name_of(path).contains("valid_") && Walk::new(path).readable_entries().any(is_input)
}

fn validator_args(path: &Path, value: Value) -> Result<ValidatorArgs> {
    let words = |value| {
        List::try_from(value).map(|list| list.0).map_err(|cause| config::wrong_value(path, cause))
    };
    let Value::Object(mut table) = value else { return words(value).map(ValidatorArgs::All) };
    // The legacy form is one table of `name` and `flags`.
    if let (Some(Value::String(name)), Some(flags)) =
        (table.get("name").cloned(), table.remove("flags"))
    {
        table.clear();
        table.insert(name, flags);
    }
    let named = table.into_iter().map(|(name, value)| Ok((name, words(value)?)));
    Ok(ValidatorArgs::ByName(named.collect::<Result<_>>()?))
}
