//! Jupyter notebooks. A notebook's code cells, one after the other, are a Python script.
//!
//! A submission lists `work.ipynb` as `work.py`, with the notebook's path. Whatever reads a source
//! does so by [`read_code`], so nothing else needs to know of notebooks.

mod cells;
mod ipython;

use std::collections::HashSet;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

pub use cells::CellNames;
pub use ipython::without_additions;
use serde::Deserialize;

use crate::support::files::read_start;
use crate::support::text::decode;
use crate::support::units::ByteSize;

const EXTENSION: &str = "ipynb";
const SCRIPT_EXTENSION: &str = "py";
/// With its outputs and images.
const LARGEST: ByteSize = ByteSize::mib(128);
/// So much of a file tells whether it is a notebook.
const SNIFFED_BYTES: u64 = 64;

#[derive(Deserialize)]
pub struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Option<CellSource>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum CellSource {
    Lines(Vec<String>),
    Text(String),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    kernelspec: Option<KernelSpec>,
    language_info: Option<LanguageInfo>,
}

#[derive(Deserialize)]
struct KernelSpec {
    language: Option<String>,
}

#[derive(Deserialize)]
struct LanguageInfo {
    name: Option<String>,
}

/// Why a notebook gives no script.
pub enum Unusable {
    Unreadable(io::Error),
    TooLarge,
    Damaged { line: usize },
    OtherLanguage(String),
    NoCode,
}

impl Notebook {
    pub fn read(path: &Path) -> Result<Self, Unusable> {
        let bytes = read_start(path, LARGEST.0 + 1).map_err(Unusable::Unreadable)?;
        if bytes.len() as u64 > LARGEST.0 {
            return Err(Unusable::TooLarge);
        }
        let notebook: Self = serde_json::from_str(&decode(&bytes))
            .map_err(|error| Unusable::Damaged { line: error.line() })?;
        if let Some(language) = notebook.language()
            && !language.to_lowercase().contains("python")
        {
            return Err(Unusable::OtherLanguage(language.to_owned()));
        }
        if notebook.code_cells().next().is_none() {
            return Err(Unusable::NoCode);
        }
        Ok(notebook)
    }

    fn language(&self) -> Option<&str> {
        let Metadata { kernelspec, language_info } = &self.metadata;
        let of_kernel = kernelspec.as_ref().and_then(|kernel| kernel.language.as_deref());
        let named = of_kernel.or(language_info.as_ref().and_then(|info| info.name.as_deref()));
        named.filter(|name| !name.is_empty())
    }

    /// The cells with code, numbered from 1 among all cells, as Jupyter counts them.
    fn code_cells(&self) -> impl Iterator<Item = (usize, String)> {
        let numbered = (1..).zip(&self.cells).filter(|(_, cell)| cell.cell_type == "code");
        numbered.filter_map(|(number, cell)| {
            let source = match cell.source.as_ref()? {
                CellSource::Lines(lines) => lines.concat(),
                CellSource::Text(text) => text.clone(),
            };
            (!source.trim().is_empty()).then_some((number, source))
        })
    }

    /// Whether each line of its code is also in the script at `path`, as in an export.
    pub fn is_all_in(&self, path: &Path) -> bool {
        let other = decode(&read_start(path, LARGEST.0).unwrap_or_default());
        let lines: HashSet<_> = other.lines().map(str::trim).collect();
        self.code_cells().all(|(_, source)| {
            let python = ipython::cell_as_python(&source);
            let mut own = python.lines().map(str::trim);
            own.all(|line| line.is_empty() || line.starts_with('#') || lines.contains(line))
        })
    }

    /// Each cell follows its heading, and keeps its number of lines.
    fn script(&self) -> String {
        let mut script = String::new();
        for (number, source) in self.code_cells() {
            script += &cells::heading(number);
            script += &ipython::cell_as_python(&source);
        }
        ipython::with_preamble(&script)
    }
}

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => write!(f, "cannot be read: {error}"),
            Self::TooLarge => write!(f, "is larger than {LARGEST}: clear its outputs"),
            Self::Damaged { line } => {
                write!(f, "is no notebook, or is damaged at line {line}: save it again in Jupyter")
            }
            Self::OtherLanguage(language) => {
                write!(f, "is a notebook in {language}, and only those in Python are run")
            }
            Self::NoCode => f.write_str("is a notebook without any code"),
        }
    }
}

pub fn has_notebook_name(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

/// Whether the file is a notebook without any code, such as Jupyter's `Untitled.ipynb`.
pub fn is_without_code(name: &Path, path: &Path) -> bool {
    has_notebook_name(name) && matches!(Notebook::read(path), Err(Unusable::NoCode))
}

/// `work.py`, for `work.ipynb`. Any other name stays.
pub fn script_name(name: &Path) -> PathBuf {
    if has_notebook_name(name) { name.with_extension(SCRIPT_EXTENSION) } else { name.to_owned() }
}

/// `work.ipynb`, for `work.py`.
pub fn notebook_name(script: &Path) -> PathBuf {
    script.with_extension(EXTENSION)
}

/// Whether the file at `path` is a notebook that goes by a script's `name`.
pub fn is_script_of_notebook(name: &Path, path: &Path) -> bool {
    is_script_name(name) && read_start(path, SNIFFED_BYTES).is_ok_and(|start| is_json(&start))
}

/// The start of the file at `path`. If its `name` is a Python script's, that is plain Python even
/// where the file is a notebook, or was exported from one.
pub fn read_code(name: &Path, path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let content = read_start(path, most_bytes)?;
    if !is_script_name(name) {
        return Ok(content);
    }
    let script = if is_json(&content) {
        Notebook::read(path).ok().map(|notebook| notebook.script())
    } else {
        ipython::export_as_python(&content)
    };
    let Some(script) = script else { return Ok(content) };
    Ok(script.bytes().take(most_bytes as usize).collect())
}

fn is_script_name(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension == SCRIPT_EXTENSION)
}

/// No script starts as a JSON object does.
fn is_json(start: &[u8]) -> bool {
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start();
    start.strip_prefix(b"{").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"\""))
}
