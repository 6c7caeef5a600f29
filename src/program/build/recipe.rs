//! All that goes into a build, gathered without compiling, and the key that stands for it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::stage::Staged;
use super::{Artifact, Builder, NotBuilt, Role, rename};
use crate::model::BuildInfo;
use crate::program::access::Access;
use crate::program::language::toolchain::{Toolchain, Tools};
use crate::program::language::{Language, template};
use crate::program::submission::{Need, Source, SourceFile};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::AtPath;
use crate::support::text::shell_words;

/// Changes to a granted folder are noticed among its first so many files.
const STAMPED_FILES: usize = 50_000;

/// The file in a cache entry that holds its [`Record`].
pub const RECORD: &str = ".record";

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
}

impl Builder {
    pub(super) fn recipe(&self, source: &Source) -> Result<Recipe, NotBuilt> {
        self.recipe_for(&source.language, Staged::read(source)?)
    }

    pub(super) fn empty_recipe(
        &self,
        language: &Arc<Language>,
    ) -> Option<Result<Recipe, NotBuilt>> {
        let name = Path::new("Main").with_extension(language.extensions.first()?);
        let file = (SourceFile::new(name, ""), language.empty_program.clone()?.into_bytes());
        Some(self.recipe_for(language, Staged::new(language, vec![file])))
    }

    pub(super) fn recipe_for(
        &self,
        language: &Arc<Language>,
        staged: Staged,
    ) -> Result<Recipe, NotBuilt> {
        let tools = self.toolchains.of_language(language)?;
        let mut hasher = Hasher::new();
        hasher.text(env!("CARGO_PKG_VERSION")).text(&self.sandbox.level().to_string());
        let Language { build, run, flags, env, may_need_cpp20, .. } = &**language;
        hasher.json(&(&build.0, &run.0, &flags.0, env, may_need_cpp20, &self.access.env));
        for toolchain in tools.iter() {
            hasher.digest(toolchain.stamp).text(&toolchain.version);
        }
        for path in paths_named_by(language).iter().chain(&self.access.readable) {
            hasher.digest(self.stamps.get(path.clone(), || stamp_tree(path)));
        }
        for file in &staged.files {
            hasher.path(&file.name).bytes(&file.content).bytes(&[file.need as u8]);
        }
        Ok(Recipe { key: hasher.finish(), language: language.clone(), staged, tools })
    }
}

impl Recipe {
    pub fn record(&self) -> Record {
        let Language { interpreted, build, run, .. } = &*self.language;
        let mut command =
            self.expand(if *interpreted || build.is_empty() { run } else { build }, "".as_ref());
        command.retain(|word| !word.contains("_mib}") && !word.contains("_kib}"));
        let left_out = self.staged.files.iter().filter(|file| file.need == Need::Unlikely);
        Record { command, left_out: left_out.map(|it| it.name.to_string_lossy().into()).collect() }
    }

    pub fn info(&self, Record { command, left_out }: Record) -> BuildInfo {
        BuildInfo {
            language: self.language.name.clone(),
            command: shell_words(command.iter().map(|word| rename(word, &self.staged.aliases))),
            version: self.tools.iter().next().map(|tool| tool.version.clone()).unwrap_or_default(),
            left_out,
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
            "entry" => self.staged.files.first().map(|file| path(&file.name)),
            "dir" if folder.as_os_str().is_empty() => Some(".".to_owned()),
            "dir" => Some(folder.to_string_lossy().into_owned()),
            "main_class" => Some(self.staged.main_class.clone()),
            _ => None,
        };
        let compiled = self.staged.files.iter().filter(|file| file.is_compiled());
        let expand = |word: &String| match word.as_str() {
            "{flags}" => self.language.flags.to_vec(),
            "{sources}" => compiled.clone().map(|file| path(&file.name)).collect(),
            word => vec![template::fill(word, value)],
        };
        words.iter().flat_map(expand).collect()
    }

    /// What the language's tools and settings need to read.
    pub fn readable(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.tools.iter().flat_map(|tool| tool.readable.clone()).collect();
        paths.extend(paths_named_by(&self.language));
        paths.sort();
        paths.dedup();
        paths
    }

    pub fn env(&self, role: Role, access: &Access) -> Vec<(OsString, OsString)> {
        let toolchains: Vec<_> = self.tools.iter().rev().map(|tool| &**tool).collect();
        access.environment(role == Role::Tool, &toolchains, &self.language.env)
    }

    pub fn into_artifact(
        self,
        folder: PathBuf,
        role: Role,
        access: &Access,
    ) -> Result<Artifact, NotBuilt> {
        let path = folder.join(RECORD);
        let record =
            fs::read(&path).and_then(|json| Ok(serde_json::from_slice(&json)?)).at(&path)?;
        let readable = self.readable().into_iter().chain([folder.clone()]);
        let in_cache = (format!("{}/", folder.display()), String::new());
        Ok(Artifact {
            info: self.info(record),
            view: (role != Role::Tool).then(|| access.view(readable)),
            cwd: None,
            command: self.command(&self.language.run, &folder, self.tools.runtime.as_deref()),
            env: self.env(role, access),
            folder: Some(folder),
            aliases: [in_cache].into_iter().chain(self.staged.aliases).collect(),
            language: self.language,
        })
    }
}

/// The absolute paths in a listed language's arguments, as in `-I/opt/library`.
fn paths_named_by(language: &Language) -> Vec<PathBuf> {
    // A script's arguments come from its `#!` line, and so from its author.
    if language.is_script() {
        return Vec::new();
    }
    let arguments = language
        .build
        .iter()
        .skip(1)
        .chain(language.run.iter().skip(1))
        .chain(language.flags.iter());
    let path_in = |word: &str| {
        let (option, path) = word.split_at(word.find('/')?);
        let is_option = option.is_empty()
            || option.starts_with('-')
                && !option.contains('{')
                && (option.len() == 2 || option.ends_with('='));
        Some(PathBuf::from(path))
            .filter(|path| is_option && path.parent().is_some() && path.exists())
    };
    arguments.flat_map(|word| word.split(':')).filter_map(path_in).collect()
}

fn stamp_tree(root: &Path) -> Digest {
    let mut hasher = Hasher::new();
    let entries = walkdir::WalkDir::new(root).sort_by_file_name().into_iter().flatten();
    for entry in entries.filter(|entry| !entry.file_type().is_dir()).take(STAMPED_FILES) {
        hasher.stamp(entry.path());
    }
    hasher.path(root).finish()
}
