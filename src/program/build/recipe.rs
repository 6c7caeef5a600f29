//! All that goes into a build, gathered without compiling, and the key that stands for it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stage::Staged;
use super::{Artifact, Builder, NotBuilt, Role, rename};
use crate::model::BuildInfo;
use crate::program::access::Access;
use crate::program::language::toolchain::{Toolchain, Tools};
use crate::program::language::{Language, template};
use crate::program::submission::{Source, SourceFile};
use crate::support::digest::{Digest, Hasher};
use crate::support::text::shell_words;

/// Changes to a granted folder are noticed among its first so many files.
const STAMPED_FILES: usize = 50_000;

pub struct Recipe {
    /// Equal for two programs that build and run alike.
    pub key: Digest,
    pub(super) language: Arc<Language>,
    pub(super) staged: Staged,
    /// The tools that start the `build` and the `run` command.
    pub(super) compiler: Option<Arc<Toolchain>>,
    pub(super) runtime: Option<Arc<Toolchain>>,
}

impl Builder {
    pub fn recipe(&self, source: &Source) -> Result<Recipe, NotBuilt> {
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
        let Tools { compiler, runtime } =
            self.toolchains.of_language(language).map_err(NotBuilt::judge)?;
        let mut hasher = Hasher::new();
        hasher.text(env!("CARGO_PKG_VERSION")).text(&self.sandbox.level().to_string());
        let Language { build, run, flags, env, .. } = &**language;
        hasher.text(&format!("{build:?} {run:?} {flags:?} {env:?} {:?}", self.access.env));
        for toolchain in compiler.iter().chain(&runtime) {
            hasher.digest(toolchain.stamp).text(&toolchain.version);
        }
        for path in paths_named_by(language).iter().chain(&self.access.readable) {
            hasher.digest(self.stamps.get(path.clone(), || stamp_tree(path)));
        }
        for file in &staged.files {
            hasher.path(&file.name).bytes(&file.content).bytes(&[file.compiled.into()]);
        }
        Ok(Recipe { key: hasher.finish(), language: language.clone(), staged, compiler, runtime })
    }
}

impl Recipe {
    pub fn info(&self) -> BuildInfo {
        let language = &self.language;
        let shown = if language.interpreted || language.build.is_empty() {
            &language.run
        } else {
            &language.build
        };
        let words = self
            .expand(shown, Path::new(""))
            .into_iter()
            .filter(|word| !word.contains("_mib}") && !word.contains("_kib}"));
        let words = words.map(|word| rename(&word, &self.staged.aliases));
        let toolchain = self.compiler.as_ref().or(self.runtime.as_ref());
        BuildInfo {
            language: language.name.clone(),
            command: shell_words(words),
            version: toolchain.map(|toolchain| toolchain.version.clone()).unwrap_or_default(),
        }
    }

    /// A command with its placeholders filled, for files that lie in `folder`, and its tool found.
    pub(super) fn command(
        &self,
        words: &[String],
        folder: &Path,
        tool: Option<&Toolchain>,
    ) -> Vec<OsString> {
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
        let compiled = self.staged.files.iter().filter(|file| file.compiled);
        let expand = |word: &String| match word.as_str() {
            "{flags}" => self.language.flags.to_vec(),
            "{sources}" => compiled.clone().map(|file| path(&file.name)).collect(),
            word => vec![template::fill(word, value)],
        };
        words.iter().flat_map(expand).collect()
    }

    /// What the language's tools and settings need to read.
    pub(super) fn readable(&self) -> Vec<PathBuf> {
        let toolchains = self.compiler.iter().chain(&self.runtime);
        let mut paths: Vec<_> =
            toolchains.flat_map(|toolchain| toolchain.readable.clone()).collect();
        paths.extend(paths_named_by(&self.language));
        paths.sort();
        paths.dedup();
        paths
    }

    pub(super) fn env(&self, role: Role, access: &Access) -> Vec<(OsString, OsString)> {
        let toolchains: Vec<&Toolchain> =
            self.runtime.iter().chain(&self.compiler).map(|tool| &**tool).collect();
        access.environment(role == Role::Tool, &toolchains, &self.language.env)
    }

    pub(super) fn into_artifact(self, folder: PathBuf, role: Role, access: &Access) -> Artifact {
        let readable = self.readable().into_iter().chain([folder.clone()]);
        let in_cache = (format!("{}/", folder.display()), String::new());
        Artifact {
            info: self.info(),
            view: (role != Role::Tool).then(|| access.view(readable)),
            cwd: None,
            command: self.command(&self.language.run, &folder, self.runtime.as_deref()),
            env: self.env(role, access),
            folder: Some(folder),
            aliases: [in_cache].into_iter().chain(self.staged.aliases).collect(),
            language: self.language,
        }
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
