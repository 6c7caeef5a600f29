//! Reads a program's files, under the names and in the encoding that its toolchain needs.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::aliases::Aliases;
use super::failure::NotBuilt;
use crate::model::{BuildFailure, Verdict};
use crate::program::language::{DriverFile, Language, Toolset, java};
use crate::program::notebook::read_code;
use crate::program::submission::{Form, Need, Source, SourceFile, is_build_file};
use crate::support::error::AtPath;
use crate::support::files::stem_of;
use crate::support::text::{decode, display_path};
use crate::support::units::ByteSize;

const LARGEST_SOURCES: ByteSize = ByteSize::mib(32);
const LARGEST_EXECUTABLE: ByteSize = ByteSize::mib(512);

/// The name of a program of one file, so that equal ones are built once whatever they are called.
const LONE_NAME: &str = "submission";

/// A program's files in memory, as the compiler will see them.
#[derive(Clone, Default)]
pub struct Staged {
    /// The entry point comes first.
    pub files: Vec<StagedFile>,
    pub data: Vec<StagedFile>,
    pub main_class: String,
    /// Leads from the names given here to the author's own.
    pub aliases: Aliases,
}

#[derive(Clone)]
pub struct StagedFile {
    pub name: PathBuf,
    pub content: Vec<u8>,
    pub need: Need,
    pub is_supplied: bool,
    pub form: Form,
}

impl StagedFile {
    fn new(file: &SourceFile, content: Vec<u8>) -> Self {
        Self {
            name: file.name.clone(),
            content,
            need: file.need,
            is_supplied: file.is_supplied,
            form: file.form.clone(),
        }
    }

    /// Reads at most `most_bytes`.
    fn read(file: &SourceFile, most_bytes: u64) -> Result<Self, NotBuilt> {
        let mut content = Vec::new();
        if file.form.has_content() {
            content = read_code(&file.name, &file.path, most_bytes).at(&file.path)?;
        }
        Ok(Self::new(file, content))
    }

    pub fn is_compiled(&self) -> bool {
        matches!(self.need, Need::Always | Need::Likely)
    }
}

impl Staged {
    pub fn read(source: &Source) -> Result<Self, NotBuilt> {
        let language = &source.language;
        let may_be_executable = language.files.extensions.is_empty() && !language.interpreted;
        let limit = if may_be_executable { LARGEST_EXECUTABLE } else { LARGEST_SOURCES };
        let mut room = limit.0;
        let mut files = Vec::new();
        for file in &source.files {
            let file = match source.edits.get(&file.name) {
                Some(edited) => StagedFile::new(file, edited.clone()),
                None => StagedFile::read(file, room + 1)?,
            };
            if file.content.len() as u64 > room {
                let cause = BuildFailure::SourcesTooLarge { limit };
                return Err(NotBuilt::new(Verdict::CompileError, cause));
            }
            room -= file.content.len() as u64;
            files.push(file);
        }
        let mut staged = match &language.project {
            Some(toolset) => Self::of_project(language, toolset, files),
            None => Self::of_program(language, files),
        };
        for file in &source.data {
            let mut file = StagedFile::read(file, LARGEST_EXECUTABLE.0)?;
            if language.runs_in_copy() && is_script(&file.content) {
                convert_for_toolchain(&mut file.content, language);
            } else if let Some(toolset) = &language.project
                && let Some(own) =
                    toolset.languages.iter().find(|known| known.is_source(&file.name))
            {
                convert_for_toolchain(&mut file.content, own);
            }
            staged.data.push(file);
        }
        Ok(staged)
    }

    /// A program of ojudge's own, in one file. `None` if the language has no extension for it.
    pub fn of_text(language: &Language, stem: &str, text: &str) -> Option<Self> {
        let name = Path::new(stem).with_extension(language.files.extensions.first()?);
        let file = StagedFile {
            name,
            content: text.into(),
            need: Need::Always,
            is_supplied: false,
            form: Form::File,
        };
        Some(Self::of_program(language, vec![file]))
    }

    /// The sources, and the data files that they name, which a compiler may embed.
    pub fn for_compiler(&self) -> impl Iterator<Item = &StagedFile> {
        self.files.iter().chain(self.data.iter().filter(|file| file.need == Need::Included))
    }

    /// A project's files keep their names, and only its code and scripts are converted.
    fn of_project(project: &Language, toolset: &Toolset, mut files: Vec<StagedFile>) -> Self {
        for file in &mut files {
            if let Some(language) = toolset.languages.iter().find(|known| known.is_code(&file.name))
            {
                convert_for_toolchain(&mut file.content, language);
            } else if is_build_file(&file.name) || is_script(&file.content) {
                convert_for_toolchain(&mut file.content, project);
            }
        }
        Self { files, ..Self::default() }
    }

    fn of_program(language: &Language, files: Vec<StagedFile>) -> Self {
        let is_lone = files.len() == 1;
        let mut staged = Self::default();
        for mut file in files {
            convert_for_toolchain(&mut file.content, language);
            if !language.is_source(&file.name) {
                file.need = Need::Included;
            } else if language.syntax.class_based {
                staged.name_after_class(&mut file);
            } else if is_lone {
                let mut name = lone_name(&file.name, language);
                // A script may find its data from its own place.
                if language.interpreted {
                    name = file.name.with_file_name(name);
                }
                staged.aliases.add(display_path(&name), display_path(&file.name));
                file.name = name;
            }
            staged.files.push(file);
        }
        for DriverFile { name, text } in &language.running.driver_files {
            let file = SourceFile { need: Need::Included, ..SourceFile::new(name, "") };
            staged.files.push(StagedFile::new(&file, text.clone().into_bytes()));
        }
        staged
    }

    /// Renames the next file after its public class. The first file also decides the main class.
    fn name_after_class(&mut self, file: &mut StagedFile) {
        let outline = java::outline(&String::from_utf8_lossy(&file.content));
        let mut stem = stem_of(&file.name);
        if outline.is_compact && !java::is_class_name(&stem) {
            stem = "Main".to_owned();
        }
        if self.files.is_empty() {
            self.main_class = outline.main_class.unwrap_or_else(|| stem.clone());
        }
        file.name.set_file_name(format!("{}.java", outline.public_class.unwrap_or(stem)));
        // Two files with the same class both go to the compiler, which then reports the clash.
        if self.files.iter().any(|other| other.name == file.name) {
            file.name = Path::new(&self.files.len().to_string()).join(&file.name);
        }
    }
}

/// [`LONE_NAME`], with the file's extension in a letter case that the compiler knows.
fn lone_name(name: &Path, language: &Language) -> PathBuf {
    let mut extension = name.extension().unwrap_or_default().to_owned();
    if !language.files.extensions.iter().any(|listed| extension == listed.as_str()) {
        extension.make_ascii_lowercase();
    }
    Path::new(LONE_NAME).with_extension(extension)
}

fn is_script(content: &[u8]) -> bool {
    content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content).starts_with(b"#!")
}

/// Converts a file to UTF-8 where the toolchain needs that, and a script to Unix line ends.
fn convert_for_toolchain(content: &mut Vec<u8>, language: &Language) {
    if Encoding::for_bom(content).is_some() || language.converts(content) {
        *content = decode(content).into_bytes();
    }
    // A shell takes a carriage return for a part of the word before it.
    let first_line = lines(content).next().unwrap_or_default();
    if first_line.starts_with(b"#!") && first_line.ends_with(b"\r") {
        let bare_lines: Vec<_> =
            lines(content).map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
        *content = bare_lines.join(&b'\n');
    }
}

fn lines(content: &[u8]) -> impl Iterator<Item = &[u8]> {
    content.split(|&byte| byte == b'\n')
}
