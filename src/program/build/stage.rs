//! Reads a program's files, under the names and in the encoding that its toolchain needs.

use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use super::NotBuilt;
use crate::model::Verdict;
use crate::program::language::{Language, java};
use crate::program::submission::{Need, Source, SourceFile, is_build_file};
use crate::support::error::AtPath;
use crate::support::files::{read_start, stem_of};
use crate::support::text::{decode, display_path};
use crate::support::units::ByteSize;

const LARGEST_SOURCES: ByteSize = ByteSize::mib(32);
const LARGEST_EXECUTABLE: ByteSize = ByteSize::mib(512);

/// The name of a program of one file, so that equal ones are built once whatever they are called.
const LONE_NAME: &str = "submission";

#[derive(Clone, Default)]
pub struct Staged {
    /// The entry point comes first.
    pub files: Vec<StagedFile>,
    pub data: Vec<StagedFile>,
    pub main_class: String,
    /// A name given here, and the author's own.
    pub aliases: Vec<(String, String)>,
    /// The linker has said which files are needed.
    pub is_settled: bool,
    /// The student's files have been fitted to the driver.
    pub is_fitted: bool,
}

#[derive(Clone)]
pub struct StagedFile {
    pub name: PathBuf,
    pub content: Vec<u8>,
    pub need: Need,
    pub is_supplied: bool,
}

impl StagedFile {
    pub fn is_compiled(&self) -> bool {
        matches!(self.need, Need::Always | Need::Likely)
    }
}

impl Staged {
    pub fn read(source: &Source) -> Result<Self, NotBuilt> {
        let is_native = source.language.files.extensions.is_empty() && !source.language.interpreted;
        let limit = if is_native { LARGEST_EXECUTABLE } else { LARGEST_SOURCES };
        let mut room = limit.0;
        let mut files = Vec::new();
        for file in &source.files {
            let content = read_start(&file.path, room + 1).at(&file.path)?;
            room = room.checked_sub(content.len() as u64).ok_or_else(|| {
                NotBuilt::new(
                    Verdict::CompileError,
                    format!("the program's files are larger than {limit}"),
                )
            })?;
            files.push((file.clone(), content));
        }
        let mut staged = Self::new(&source.language, files);
        for SourceFile { name, path, need, is_supplied } in source.data.iter().cloned() {
            let content = read_start(&path, LARGEST_SOURCES.0).at(&path)?;
            staged.data.push(StagedFile { name, content, need, is_supplied });
        }
        Ok(staged)
    }

    /// The sources, and the data files that they name, which a compiler may embed.
    pub fn for_compiler(&self) -> impl Iterator<Item = &StagedFile> {
        self.files.iter().chain(self.data.iter().filter(|file| file.need == Need::Included))
    }

    pub fn new(language: &Language, files: Vec<(SourceFile, Vec<u8>)>) -> Self {
        let is_lone = files.len() == 1;
        let mut staged = Self::default();
        for (file, content) in files {
            if let Some(toolset) = &language.project {
                let SourceFile { name, need, is_supplied, .. } = file;
                let content = match toolset.languages.iter().find(|it| it.is_code(&name)) {
                    Some(its) => as_toolchain_reads(content, its),
                    None if is_build_file(&name) || is_script(&content) => {
                        as_toolchain_reads(content, language)
                    }
                    None => content,
                };
                staged.files.push(StagedFile { name, content, need, is_supplied });
                continue;
            }
            let is_source = language.is_source(&file.name);
            let content = as_toolchain_reads(content, language);
            let mut name = file.name.clone();
            if is_source && language.syntax.class_based {
                let outline = java::outline(&String::from_utf8_lossy(&content));
                let stem = stem_of(&name);
                if staged.files.is_empty() {
                    staged.main_class = outline.main_class.unwrap_or_else(|| stem.clone());
                }
                name.set_file_name(format!("{}.java", outline.public_class.unwrap_or(stem)));
                if staged.files.iter().any(|other| other.name == name) {
                    name = Path::new(&staged.files.len().to_string()).join(name);
                }
            } else if is_source && is_lone {
                let extension = name.extension().unwrap_or_default();
                let listed =
                    language.files.extensions.iter().find(|listed| extension == listed.as_str());
                let extension = listed.map_or(extension.to_ascii_lowercase(), Into::into);
                name = Path::new(LONE_NAME).with_extension(extension);
                staged.aliases.push((display_path(&name), display_path(&file.name)));
            }
            let need = if is_source { file.need } else { Need::Included };
            staged.files.push(StagedFile { name, content, need, is_supplied: file.is_supplied });
        }
        staged
    }
}

fn is_script(content: &[u8]) -> bool {
    content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content).starts_with(b"#!")
}

fn as_toolchain_reads(content: Vec<u8>, language: &Language) -> Vec<u8> {
    let is_decoded = Encoding::for_bom(&content).is_some() || language.converts(&content);
    let content = if is_decoded { decode(&content).into_bytes() } else { content };
    let first_line = content.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if !(first_line.starts_with(b"#!") && first_line.ends_with(b"\r")) {
        return content;
    }
    // A shell takes a carriage return for a part of the word before it.
    let lines =
        content.split(|&byte| byte == b'\n').map(|line| line.strip_suffix(b"\r").unwrap_or(line));
    lines.collect::<Vec<_>>().join(&b'\n')
}
