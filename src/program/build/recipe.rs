//! All that goes into a build, gathered without compiling, and the key that stands for it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::aliases::Aliases;
use super::artifact::Artifact;
use super::built_in;
use super::context::Context;
use super::failure::NotBuilt;
use super::stage::Staged;
use crate::model::BuildInfo;
use crate::program::access::Access;
use crate::program::cache::Draft;
use crate::program::language::template::{depends_on_memory_limit, file_argument};
use crate::program::language::toolchain::{LanguageTools, with_tool};
use crate::program::language::{Commands, Language, sanitizer};
use crate::program::submission::{Form, Need, Role, Source, SourceFile};
use crate::support::command::{OsCommand, fill_words};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{AtPath, Error};
use crate::support::groups::distinct;
use crate::support::text::shell_words;

/// The file in a cache entry that holds its [`BuildRecord`].
const RECORD: &str = ".ojudge-record";
/// The folder in a cache entry that holds a project's files.
pub const PROJECT_FILES: &str = "files";
/// The folder in a cache entry that holds a compiled program's data files.
const DATA_FILES: &str = ".data";

#[derive(Clone)]
pub struct Recipe {
    /// Equal for two programs that build and run alike.
    pub key: Digest,
    pub language: Arc<Language>,
    pub staged: Staged,
    pub tools: LanguageTools,
}

/// How a program was built in the end, which need not be as it was first tried.
#[derive(Serialize, Deserialize)]
pub struct BuildRecord {
    command: Vec<String>,
    left_out: Vec<String>,
    warnings: String,
    /// A project's files, in the order in which they are copied for a run.
    pub files: Vec<ProjectEntry>,
}

/// A file, a folder or a link that a project's build left.
#[derive(Serialize, Deserialize)]
pub struct ProjectEntry {
    pub name: PathBuf,
    pub form: Form,
}

impl BuildRecord {
    pub fn save(&self, draft: &Draft) -> Result<(), NotBuilt> {
        let json = serde_json::to_vec(self).map_err(Error::judge)?;
        Ok(draft.add(RECORD.as_ref(), &mut json.as_slice())?)
    }

    fn load(entry: &Path) -> Result<Self, NotBuilt> {
        let path = entry.join(RECORD);
        Ok(fs::read(&path).and_then(|json| Ok(serde_json::from_slice(&json)?)).at(&path)?)
    }
}

impl Recipe {
    pub fn of_source(context: &Context, source: &Source) -> Result<Self, NotBuilt> {
        Self::new(context, &source.language, Staged::read(source)?)
    }

    /// `None` if the language has no empty program.
    pub fn of_empty_program(
        context: &Context,
        language: &Arc<Language>,
    ) -> Option<Result<Self, NotBuilt>> {
        let text = language.building.empty_program.as_ref()?;
        Some(Self::new(context, language, Staged::of_text(language, "Main", text)?))
    }

    pub fn new(
        context: &Context,
        language: &Arc<Language>,
        staged: Staged,
    ) -> Result<Self, NotBuilt> {
        let found = match &language.project {
            Some(toolset) => Ok(toolset.find_tools(&context.toolchains)),
            None => context.toolchains.of_language(language),
        };
        match found {
            Ok(tools) => Ok(Self::with_tools(context, language.clone(), tools, staged)),
            Err(missing) => Ok(Self::of_built_in(context, language, staged).ok_or(missing)?),
        }
    }

    /// `None` unless `staged` is the source of a program that is built into ojudge.
    pub fn of_built_in(context: &Context, language: &Language, staged: Staged) -> Option<Self> {
        let (language, tools) = built_in::without_compiler(context, language, &staged)?;
        Some(Self::with_tools(context, language, tools, staged))
    }

    fn with_tools(
        context: &Context,
        language: Arc<Language>,
        tools: LanguageTools,
        staged: Staged,
    ) -> Self {
        Self { key: key_of(context, &language, &tools, &staged), language, staged, tools }
    }

    pub fn record(&self, warnings: String) -> BuildRecord {
        let left_out = self.staged.files.iter().filter(|file| file.need == Need::Unlikely);
        BuildRecord {
            command: self.shown_command(),
            left_out: left_out.map(|file| file.name.to_string_lossy().into()).collect(),
            warnings,
            files: Vec::new(),
        }
    }

    /// The command for the report: what one would type by hand, without ojudge's own scripts.
    fn shown_command(&self) -> Vec<String> {
        let language = &self.language;
        let Commands { build, run, .. } = &language.commands;
        let words = if language.interpreted || build.is_empty() { run } else { build };
        let mut command = self.expand(words, Path::new(""));
        let is_driver =
            |word: &str| language.running.driver_files.iter().any(|file| word.ends_with(file.name));
        command.retain(|word| !depends_on_memory_limit(word) && !is_driver(word));

        let Some(toolset) = &language.project else { return command };
        // The last word of the script that runs Cargo is the binary's name.
        if toolset.keeps_only_program
            && let Some(binary) = command.last()
        {
            let words = ["cargo", "build", "--release", "--offline", "--bin", binary];
            return words.map(str::to_owned).into();
        }
        if language.is_sanitized {
            command.drain(..sanitizer::WRAPPER_LENGTH);
        }
        command
    }

    pub fn info(&self, record: BuildRecord) -> BuildInfo {
        let aliases = &self.staged.aliases;
        BuildInfo {
            language: self.language.name.clone(),
            command: shell_words(record.command.iter().map(|word| aliases.apply(word))),
            version: self.tools.version(),
            left_out: record.left_out,
            warnings: aliases.apply(&record.warnings),
        }
    }

    /// `words` as a command for the compiler, in its own working folder.
    pub fn compiler_command(&self, words: &[String]) -> Vec<OsString> {
        with_tool(self.expand(words, Path::new("")), self.tools.compiler.as_deref())
    }

    /// Fills the placeholders, for files that lie in `folder`.
    fn expand(&self, words: &[String], folder: &Path) -> Vec<String> {
        let compiled = self.staged.files.iter().filter(|file| file.is_compiled());
        let sources: Vec<_> =
            compiled.map(|file| file_argument(&folder.join(&file.name))).collect();
        let flags = &self.language.commands.flags;
        fill_words(words, &[("flags", flags), ("sources", &sources)], |name| {
            self.value_of(name, folder)
        })
    }

    fn value_of(&self, placeholder: &str, folder: &Path) -> Option<String> {
        // In a project's own commands, all braces but those of the lists belong to the shell.
        if self.language.runs_in_copy() {
            return None;
        }
        match placeholder {
            "entry" => Some(file_argument(&folder.join(&self.staged.files.first()?.name))),
            "dir" if folder.as_os_str().is_empty() => Some(".".to_owned()),
            "dir" => Some(folder.to_string_lossy().into_owned()),
            "main_class" => Some(self.staged.main_class.clone()),
            _ => None,
        }
    }

    /// What the language's tools and settings need to read.
    pub fn readable(&self) -> Vec<PathBuf> {
        let of_tools = self.tools.iter().flat_map(|tool| tool.readable.clone());
        let of_settings = self.language.commands.paths.iter().map(|named| named.path.clone());
        distinct(of_tools.chain(of_settings))
    }

    pub fn env(&self, role: Role, access: &Access) -> Vec<(OsString, OsString)> {
        let toolchains = self.tools.in_path_order();
        let variables = &self.language.commands.env;
        if role == Role::Tool {
            access.inherited_environment(&toolchains, variables)
        } else {
            access.clean_environment(&toolchains, variables)
        }
    }

    /// Where a data file lies in the cache entry. A program that is run from its sources or its
    /// classes may look for data beside itself; a compiler's products must not clash with data.
    pub fn place_of_data(&self, name: &Path) -> PathBuf {
        if self.language.interpreted || self.language.syntax.class_based {
            name.to_owned()
        } else {
            Path::new(DATA_FILES).join(name)
        }
    }

    /// The program that was built from this recipe into the cache entry `folder`.
    pub fn into_artifact(
        self,
        folder: PathBuf,
        role: Role,
        access: &Access,
    ) -> Result<Artifact, NotBuilt> {
        let record = BuildRecord::load(&folder)?;
        let mut data = Vec::new();
        if self.language.runs_in_copy() {
            for ProjectEntry { name, form } in &record.files {
                let path = folder.join(PROJECT_FILES).join(name);
                data.push(SourceFile { form: form.clone(), ..SourceFile::new(name, path) });
            }
        } else {
            for file in &self.staged.data {
                let path = folder.join(self.place_of_data(&file.name));
                data.push(SourceFile {
                    form: file.form.clone(),
                    ..SourceFile::new(&file.name, path)
                });
            }
        }
        let mut readable = self.readable();
        readable.push(folder.clone());
        let run = &self.language.commands.run;
        let words = with_tool(self.expand(run, &folder), self.tools.runtime.as_deref());
        let typed = if self.language.runs_in_copy() && !run.is_empty() {
            Some(OsCommand::from_words(run.iter().map(Into::into).collect()))
        } else {
            None
        };
        Ok(Artifact {
            info: self.info(record),
            sources: Vec::new(),
            project_files: Vec::new(),
            view: access.view_for(role, readable),
            cwd: None,
            command: OsCommand::from_words(words),
            typed,
            env: self.env(role, access),
            data,
            aliases: Aliases::relative_to(&folder).followed_by(&self.staged.aliases),
            folder: Some(folder),
            warm: None,
            language: self.language,
        })
    }
}

/// A digest of all that is known, before compiling, to affect a build.
fn key_of(
    context: &Context,
    language: &Language,
    tools: &LanguageTools,
    staged: &Staged,
) -> Digest {
    let mut hasher = Hasher::new();
    hasher.text(env!("CARGO_PKG_VERSION")).text(&context.sandbox.level().to_string());
    hasher.json(&(&context.access.env, &context.access.readable));

    let Commands { build, run, flags, env, .. } = &language.commands;
    hasher.json(&(&build.0, &run.0, &flags.0, env));
    hasher.json(&[
        language.building.may_need_cpp20,
        language.building.separate_compilation,
        language.syntax.preprocessor,
        language.syntax.class_based,
    ]);
    let in_project = language.project.iter().flat_map(|toolset| &toolset.languages);
    for warning in in_project.map(Arc::as_ref).chain([language]) {
        hasher.json(&warning.building.warning_flags.0);
    }
    if language.is_sanitized {
        hasher.text(sanitizer::HEADER_TEXT);
    }
    for toolchain in tools.iter() {
        hasher.digest(toolchain.stamp).text(&toolchain.version);
    }
    hasher.digest(context.libraries.content_digest(&context.libraries.roots(language)));
    if !language.interpreted {
        hasher.digest(context.libraries.installed_for_build());
    }

    hasher.json(&staged.files.len());
    for file in staged.files.iter().chain(&staged.data) {
        hasher.path(&file.name).bytes(&file.content).json(&file.form);
        hasher.bytes(&[file.need as u8, file.is_supplied.into()]);
    }
    hasher.finish()
}
