//! All that goes into a build, gathered without compiling, and the key that stands for it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::stage::{Staged, StagedFile};
use super::{Artifact, Builder, NotBuilt, Role, rename};
use crate::model::BuildInfo;
use crate::program::access::Access;
use crate::program::language::toolchain::{Toolchain, Tools};
use crate::program::language::{Commands, Language, sanitizer};
use crate::program::submission::{Need, Source, SourceFile};
use crate::support::command::Template;
use crate::support::digest::{Digest, Hasher};
use crate::support::error::AtPath;
use crate::support::groups::distinct;
use crate::support::text::shell_words;

/// The file in a cache entry that holds its [`Record`].
pub const RECORD: &str = ".record";
/// The folder in a cache entry that holds a project's files.
pub const PROJECT_FILES: &str = "files";

#[derive(Clone)]
pub struct Recipe {
    /// Equal for two programs that build and run alike.
    pub key: Digest,
    pub language: Arc<Language>,
    pub staged: Staged,
    tools: Tools,
}

/// How a program was built in the end, which need not be as it was first tried.
#[derive(Serialize, Deserialize)]
pub struct Record {
    command: Vec<String>,
    left_out: Vec<String>,
    warnings: String,
    /// A project's, in the order in which they are copied.
    #[serde(default)]
    pub files: Vec<PathBuf>,
}

impl Builder {
    pub(super) fn recipe(&self, source: &Source) -> Result<Recipe, NotBuilt> {
        self.recipe_for(&source.language, Staged::read(source)?)
    }

    pub(super) fn empty_recipe(
        &self,
        language: &Arc<Language>,
    ) -> Option<Result<Recipe, NotBuilt>> {
        let name = Path::new("Main").with_extension(language.files.extensions.first()?);
        let file =
            (SourceFile::new(name, ""), language.building.empty_program.clone()?.into_bytes());
        Some(self.recipe_for(language, Staged::new(language, vec![file])))
    }

    pub(super) fn recipe_for(
        &self,
        language: &Arc<Language>,
        staged: Staged,
    ) -> Result<Recipe, NotBuilt> {
        let tools = match &language.project {
            Some(toolset) => self.toolchains.of_project(toolset),
            None => self.toolchains.of_language(language)?,
        };
        let mut hasher = Hasher::new();
        hasher.text(env!("CARGO_PKG_VERSION")).text(&self.sandbox.level().to_string());
        let Commands { build, run, flags, env, .. } = &language.commands;
        hasher.json(&(&build.0, &run.0, &flags.0, env, &self.access.env));
        hasher.json(&[
            language.building.may_need_cpp20,
            language.building.separate_compilation,
            language.syntax.preprocessor,
            language.syntax.class_based,
        ]);
        if language.is_sanitized {
            hasher.text(sanitizer::HEADER.1);
        }
        for toolchain in tools.iter() {
            hasher.digest(toolchain.stamp).text(&toolchain.version);
        }
        hasher
            .digest(self.library_digest(language))
            .json(&(&self.access.readable, staged.files.len()));
        for file in staged.files.iter().chain(&staged.data) {
            hasher
                .path(&file.name)
                .bytes(&file.content)
                .bytes(&[file.need as u8, file.is_supplied.into()]);
        }
        Ok(Recipe { key: hasher.finish(), language: language.clone(), staged, tools })
    }
}

impl Recipe {
    pub fn record(&self, warnings: String) -> Record {
        let Commands { build, run, .. } = &self.language.commands;
        let mut command = self.expand(
            if self.language.interpreted || build.is_empty() { run } else { build },
            "".as_ref(),
        );
        command.retain(|word| !word.contains("_mib}") && !word.contains("_kib}"));
        match (&self.language.project, &command[..]) {
            (Some(toolset), [.., binary]) if toolset.keeps_only_program => {
                let words = ["cargo", "build", "--release", "--offline", "--bin", binary];
                command = words.map(str::to_owned).into();
            }
            (Some(_), _) if self.language.is_sanitized => drop(command.drain(..4)),
            _ => {}
        }
        let left_out = self.staged.files.iter().filter(|file| file.need == Need::Unlikely);
        Record {
            command,
            left_out: left_out.map(|it| it.name.to_string_lossy().into()).collect(),
            warnings,
            files: Vec::new(),
        }
    }

    pub fn info(&self, Record { command, left_out, warnings, .. }: Record) -> BuildInfo {
        BuildInfo {
            language: self.language.name.clone(),
            command: shell_words(command.iter().map(|word| rename(word, &self.staged.aliases))),
            version: self.tools.iter().next().map(|tool| tool.version.clone()).unwrap_or_default(),
            left_out,
            warnings: rename(&warnings, &self.staged.aliases),
        }
    }

    pub fn compiler_command(&self, words: &[String]) -> Vec<OsString> {
        self.command(words, Path::new(""), self.tools.compiler.as_deref())
    }

    /// A command with its placeholders filled, for files that lie in `folder`, and its tool found.
    fn command(&self, words: &[String], folder: &Path, tool: Option<&Toolchain>) -> Vec<OsString> {
        let mut command: Vec<OsString> =
            self.expand(words, folder).into_iter().map(Into::into).collect();
        if let (Some(tool), Some(first)) = (tool, command.first_mut()) {
            *first = tool.program.clone().into();
        }
        command
    }

    fn expand(&self, words: &[String], folder: &Path) -> Vec<String> {
        let path = |name: &Path| match folder.join(name).to_string_lossy() {
            // A compiler would take these for an option, or for a file of options.
            text if text.starts_with(['-', '@']) => format!("./{text}"),
            text => text.into_owned(),
        };
        let value = |name: &str| match name {
            _ if self.language.runs_in_copy() => None,
            "entry" => self.staged.files.first().map(|file| path(&file.name)),
            "dir" if folder.as_os_str().is_empty() => Some(".".to_owned()),
            "dir" => Some(folder.to_string_lossy().into_owned()),
            "main_class" => Some(self.staged.main_class.clone()),
            _ => None,
        };
        let compiled = self.staged.files.iter().filter(|file| file.is_compiled());
        let expand = |word: &String| match word.as_str() {
            "{flags}" => self.language.commands.flags.to_vec(),
            "{sources}" => compiled.clone().map(|file| path(&file.name)).collect::<Vec<_>>(),
            word => vec![Template::new(word).fill(value)],
        };
        words.iter().flat_map(expand).collect::<Vec<_>>()
    }

    /// What the language's tools and settings need to read.
    pub fn readable(&self) -> Vec<PathBuf> {
        let of_tools = self.tools.iter().flat_map(|tool| tool.readable.clone());
        distinct(
            of_tools.chain(self.language.commands.paths.iter().map(|named| named.path.clone())),
        )
    }

    pub fn env(&self, role: Role, access: &Access) -> Vec<(OsString, OsString)> {
        let toolchains: Vec<_> = self.tools.iter().rev().map(|tool| &**tool).collect();
        access.environment(role == Role::Tool, &toolchains, &self.language.commands.env)
    }

    /// Where a data file lies in the cache entry. A program that is run from its sources or its
    /// classes may look for it beside itself; a compiler's products must not clash with it.
    pub fn place_of_data(&self, name: &Path) -> PathBuf {
        let is_beside = self.language.interpreted || self.language.syntax.class_based;
        Path::new(if is_beside { "" } else { ".data" }).join(name)
    }

    pub fn into_artifact(
        self,
        folder: PathBuf,
        role: Role,
        access: &Access,
    ) -> Result<Artifact, NotBuilt> {
        let path = folder.join(RECORD);
        let record: Record =
            fs::read(&path).and_then(|json| Ok(serde_json::from_slice(&json)?)).at(&path)?;
        let readable = self.readable().into_iter().chain([folder.clone()]);
        let in_cache = (format!("{}/", folder.display()), String::new());
        let place =
            |file: &StagedFile| (file.name.clone(), folder.join(self.place_of_data(&file.name)));
        let in_project = |name: &PathBuf| (name.clone(), folder.join(PROJECT_FILES).join(name));
        let data = self.staged.data.iter().map(place).chain(record.files.iter().map(in_project));
        Ok(Artifact {
            project_files: Vec::new(),
            data: data.collect(),
            typed: match self.language.runs_in_copy() {
                true => self.language.commands.run.iter().map(Into::into).collect::<Vec<_>>(),
                false => Vec::new(),
            },
            sources: Vec::new(),
            info: self.info(record),
            view: (role != Role::Tool).then(|| access.view(readable)),
            cwd: None,
            command: self.command(
                &self.language.commands.run,
                &folder,
                self.tools.runtime.as_deref(),
            ),
            env: self.env(role, access),
            folder: Some(folder),
            aliases: [in_cache].into_iter().chain(self.staged.aliases).collect(),
            language: self.language,
        })
    }
}
