//! `ojudge.toml`: a workspace's solvers and languages, and the limits of problems that set none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;
use toml::Value;

use super::solvers::table::SolverTable;
pub use super::solvers::table::Unanswered;
use crate::model::ProblemLimits;
use crate::problem::load::discover::InputGlob;
use crate::program::framework::Framework;
use crate::program::language::{LanguageDefinition, Languages};
use crate::support::command::Template;
use crate::support::error::{Error, Result};
use crate::support::settings::toml_file::TomlFile;
use crate::support::settings::values;
use crate::support::settings::values::{Size, Time};
use crate::support::units::ByteSize;

pub const FILE_NAME: &str = "ojudge.toml";

pub const ADVICE_ON_LANGUAGES: &str = "change a built-in language (c, cpp, rust, java, python, \
    python2, javascript, go, csharp), or add one, as in extensions = [\"pl\"] and run = \"perl {entry}\"";

pub struct Settings {
    /// The file that the settings were read from.
    pub file: Option<PathBuf>,
    pub languages: Languages,
    pub frameworks: BTreeMap<String, Framework>,
    pub limits: ProblemLimits,
    pub solvers: Vec<SolverTable>,
    /// The caller's, not the file's.
    pub inputs: Inputs,
}

/// What the caller says about how a problem's files are read.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// In place of the problem's own.
    pub glob: Option<InputGlob>,
    /// `None` leaves it to a solver's table.
    pub unanswered: Option<Unanswered>,
    /// A part of a package that ojudge cannot carry out is no error.
    pub ignores_unsupported: bool,
    /// The folder of cases, in place of the problem's own.
    pub fetched_cases: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct SettingsFile<L> {
    #[serde(default)]
    defaults: Defaults,
    #[serde(default = "BTreeMap::<String, L>::new")]
    languages: BTreeMap<String, L>,
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, Framework>"))]
    frameworks: BTreeMap<String, toml::Table>,
    #[serde(default)]
    solvers: Vec<SolverTable>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
struct Defaults {
    time_limit: Option<Time>,
    memory_limit: Option<Size>,
    output_limit: Option<Size>,
}

impl Settings {
    /// The settings in the file at `path`, or the built-in ones.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        let SettingsFile { defaults, languages, frameworks, solvers } =
            path.map(read).transpose()?.unwrap_or_default();
        let languages = Languages::new(languages).map_err(|cause| {
            Error::file(path.unwrap_or(Path::new(FILE_NAME)), cause).fix(ADVICE_ON_LANGUAGES)
        })?;
        let frameworks = Framework::all(frameworks).map_err(|cause| {
            Error::file(path.unwrap_or(Path::new(FILE_NAME)), cause)
                .fix("change pytest or junit5, or add one, as in run = \"sh test.sh {report}\"")
        })?;
        let limits = ProblemLimits {
            time: defaults.time_limit.map_or(Duration::from_secs(2), |time| time.0),
            memory: defaults.memory_limit.map_or(ByteSize::mib(256), |size| size.0),
            output: defaults.output_limit.map(|size| size.0),
        };
        Ok(Self {
            file: path.map(Path::to_owned),
            languages,
            frameworks,
            limits,
            solvers,
            inputs: Inputs::default(),
        })
    }
}

fn read(path: &Path) -> Result<SettingsFile<toml::Table>> {
    let file = TomlFile::read(path)?;
    // Read once with types, while the lines are still known, and once as tables to merge.
    check_languages(path, &file.parse::<SettingsFile<LanguageDefinition>>()?.languages)?;
    let mut settings: SettingsFile<toml::Table> = file.parse()?;
    let root = path.parent().unwrap_or(path);
    settings.languages.values_mut().for_each(|table| fill_workspace(table, root));
    Ok(settings)
}

/// `languages` are those that the file at `path` changes.
pub fn check_languages(
    path: &Path,
    languages: &BTreeMap<String, LanguageDefinition>,
) -> Result<()> {
    languages.iter().try_for_each(|(id, language)| {
        language.validate_patterns().map_err(|cause| {
            Error::file(path, format!("[languages.{id}] {cause}")).fix("correct the expression")
        })
    })
}

pub fn fill_workspace(language: &mut toml::Table, root: &Path) {
    let root = root.to_string_lossy();
    for key in ["flags", "build", "run"] {
        if let Some(value) = language.get_mut(key)
            && let Ok(words) = values::Words::try_from(value.clone())
        {
            let filled =
                words.iter().map(|word| Template::new(word).fill_with(&[("workspace", &root)]));
            *value = Value::Array(filled.map(Value::String).collect());
        }
    }
}
