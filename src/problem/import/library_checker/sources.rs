//! Copies each program of a problem into a folder of its own in the cache, with the headers that
//! it includes: the problem's, `params.h`, and those of the repository's `common/`.
//!
//! So nothing is written into the repository, and problems that have the same checker share its build.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use toml::Value;

use crate::problem::import::config::{LARGEST_CONFIG, quoted};
use crate::program::cache::Cache;
use crate::program::language::Languages;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::stays_below;

const PARAMS: &str = "params.h";
const COMMON: &str = "common";
const GRADER: &str = "grader";

/// Whether a program is built with `grader/grader.cpp`, which holds its `main`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grader {
    With,
    Without,
}

/// A file of a program, by its path in the problem.
struct Source {
    name: PathBuf,
    content: Vec<u8>,
}

pub struct Sources<'a> {
    /// The problem's `info.toml`.
    info: &'a Path,
    folder: &'a Path,
    /// The folder that has `common/`, or else the problem's.
    repository: &'a Path,
    params: String,
    languages: &'a Languages,
    files: BTreeMap<PathBuf, Vec<u8>>,
}

impl<'a> Sources<'a> {
    pub fn new(info: &'a Path, params: &toml::Table, languages: &'a Languages) -> Result<Self> {
        let folder = info.parent().unwrap_or(info);
        let repository = folder.ancestors().take(3).find(|above| above.join(COMMON).is_dir());
        let define = |(name, value): (&String, &Value)| match value {
            Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
            Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
            Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
            _ => Err(Error::file(info, format!("[params] {} cannot be a macro", quoted(name)))
                .fix("make it a number or a string")),
        };
        let params = params.iter().map(define).collect::<Result<_>>()?;
        let repository = repository.unwrap_or(folder);
        Ok(Self { info, folder, repository, params, languages, files: BTreeMap::new() })
    }

    /// Adds a file by its path in the problem, and gives its path in the copy.
    pub fn add_data(&mut self, name: &str) -> Result<PathBuf> {
        let content = self.named(name)?;
        self.files.insert(name.into(), content);
        Ok(name.into())
    }

    /// As [`Self::add_data`] for a program, whose copy is a folder of the same name.
    pub fn add(&mut self, name: &str, grader: Grader) -> Result<PathBuf> {
        let copy = PathBuf::from(name);
        if self.files.contains_key(&copy.join(name)) {
            return Ok(copy);
        }
        let mut waiting = vec![Source { name: copy.clone(), content: self.named(name)? }];
        if grader == Grader::With {
            let name = format!("{GRADER}/grader.cpp");
            waiting.push(Source { content: self.named(&name)?, name: name.into() });
        }
        let import =
            self.languages.of_file(&copy).and_then(|language| language.syntax.import.as_ref());
        while let Some(Source { name: file, content }) = waiting.pop() {
            let text = String::from_utf8_lossy(&content).into_owned();
            if self.files.insert(copy.join(&file), content).is_some() {
                continue;
            }
            for header in import.iter().flat_map(|import| import.captures(&text)) {
                if let Some(found) = self.find_header(header, &file, grader)? {
                    waiting.push(found);
                }
            }
        }
        Ok(copy)
    }

    /// `None` if the header is not the problem's. The compiler will say whether it is needed.
    fn find_header(&self, header: &str, includer: &Path, grader: Grader) -> Result<Option<Source>> {
        let mut folders = vec![includer.parent().unwrap_or(Path::new("")), Path::new(COMMON)];
        if grader == Grader::With {
            folders.push(Path::new(GRADER));
        }
        for name in folders.iter().filter_map(|folder| plain(&folder.join(header))) {
            if let Some(content) = self.read(&name)? {
                return Ok(Some(Source { name, content }));
            }
        }
        if header == "testlib.h" && self.repository == self.folder {
            return Err(Error::file(self.folder, "needs the repository's common/testlib.h")
                .fix("keep the problem in its repository, or copy common/ into its folder"));
        }
        Ok(None)
    }

    /// The folder in the cache that has all that was added.
    pub fn write(&self, cache: &Cache) -> Result<PathBuf> {
        let files = self.files.iter().map(|(name, content)| (name.clone(), &content[..]));
        cache.holding("packages", &files.collect::<Vec<_>>())
    }

    fn named(&self, name: &str) -> Result<Vec<u8>> {
        let content = if stays_below(name) { self.read(name.as_ref())? } else { None };
        content.ok_or_else(|| {
            Error::file(self.info, format!("needs {}, which is not in its folder", quoted(name)))
                .fix("add the file to the problem, or correct its name")
        })
    }

    /// `None` if there is no such file.
    fn read(&self, name: &Path) -> Result<Option<Vec<u8>>> {
        if name == PARAMS {
            return Ok(Some(self.params.clone().into_bytes()));
        }
        let path = if name.starts_with(COMMON) { self.repository } else { self.folder }.join(name);
        if !path.is_file() {
            return Ok(None);
        }
        if !path.canonicalize().at(&path)?.starts_with(self.repository) {
            return Err(Error::file(path, "a link leads from here to outside the repository")
                .fix("replace the link by a copy of what it leads to, if you trust the problem"));
        }
        if path.metadata().at(&path)?.len() > LARGEST_CONFIG.0 {
            return Err(Error::file(path, format!("is larger than {LARGEST_CONFIG}"))
                .fix("have a generator print so large an input"));
        }
        fs::read(&path).at(path).map(Some)
    }
}

/// The path without `.` and `..`. `None` if it leads out of the problem's folder.
fn plain(path: &Path) -> Option<PathBuf> {
    path.components().try_fold(PathBuf::new(), |mut plain, part| match part {
        Component::Normal(name) => Some(plain.join(name)),
        Component::CurDir => Some(plain),
        Component::ParentDir => plain.pop().then_some(plain),
        _ => None,
    })
}
