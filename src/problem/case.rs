//! A case: what to run, and what to expect of the run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::support::digest::Digest;
use crate::support::error::{AtPath, Result};
use crate::support::stamp::Stamp;
use crate::support::text::clean;
use crate::support::units::ByteSize;

static EMPTY: Data = Data::Bytes(Vec::new());

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    /// An index into the problem's groups.
    pub group: usize,
    /// Students may see it.
    pub public: bool,
    pub given: Given,
    pub expected: Expected,
}

/// What the program is started with.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub stdin: Option<Data>,
    pub args: Vec<String>,
    /// Put into its working folder, under these names.
    pub files: Vec<(String, Data)>,
}

/// What the program must leave behind. What is absent is not checked.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    pub exit_code: i32,
    pub stdout: Option<Data>,
    /// In its working folder, under these names.
    pub files: Vec<(String, Data)>,
}

/// An input or an answer.
#[derive(Clone, Debug)]
pub enum Data {
    File(PathBuf),
    Bytes(Vec<u8>),
}

impl Case {
    pub fn stamp(&self) -> Stamp {
        Stamp::of(self.data().filter_map(|(_, data)| data.file()))
    }

    /// A secret case of the first group, on the standard streams.
    pub fn new(name: String, input: Data, answer: Option<Data>) -> Self {
        let given = Given { stdin: Some(input), ..Given::default() };
        let expected = Expected { stdout: answer, ..Expected::default() };
        Self { name, group: 0, public: false, given, expected }
    }

    pub fn of_files(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self::new(name, Data::File(input), answer.map(Data::File))
    }

    /// The same case, with its input and its answer in files of these names.
    pub fn in_files(mut self, input: Option<&str>, output: Option<&str>) -> Self {
        let moved = |name: Option<&str>, stream: &mut Option<Data>| {
            Some((name?.to_owned(), stream.take()?))
        };
        self.given.files.extend(moved(input, &mut self.given.stdin));
        self.expected.files.extend(moved(output, &mut self.expected.stdout));
        self
    }

    /// The last number in its name, or else 1.
    pub fn number(&self) -> u64 {
        self.name.rsplit(|c: char| !c.is_ascii_digit()).find_map(|it| it.parse().ok()).unwrap_or(1)
    }

    /// The input that validators and checkers read.
    pub fn input(&self) -> &Data {
        named(&self.given.stdin, &self.given.files).next().map_or(&EMPTY, |(_, data)| data)
    }

    /// The answer that a checker reads.
    pub fn answer(&self) -> &Data {
        self.answers().next().map_or(&EMPTY, |(_, data)| data)
    }

    /// Each expected output with its file's name, or `None` for standard output.
    pub fn answers(&self) -> impl Iterator<Item = (Option<&str>, &Data)> {
        named(&self.expected.stdout, &self.expected.files)
    }

    /// Its inputs, then its answers.
    pub fn data(&self) -> impl Iterator<Item = (Option<&str>, &Data)> {
        named(&self.given.stdin, &self.given.files).chain(self.answers())
    }
}

fn named<'a>(
    stream: &'a Option<Data>,
    files: &'a [(String, Data)],
) -> impl Iterator<Item = (Option<&'a str>, &'a Data)> {
    let files = files.iter().map(|(name, data)| (Some(name.as_str()), data));
    stream.iter().map(|data| (None, data)).chain(files)
}

impl Data {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }

    /// What an error calls it.
    pub fn place(&self) -> &Path {
        self.file().unwrap_or("the case".as_ref())
    }

    /// Unless `exact`, without a byte-order mark, and with UTF-16 as UTF-8 and CRLF as LF.
    pub fn open(&self, exact: bool) -> io::Result<Box<dyn Read + Send + '_>> {
        let stream: Box<dyn Read + Send> = match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::Bytes(bytes) => Box::new(&bytes[..]),
        };
        if exact { Ok(stream) } else { clean(stream) }
    }

    pub fn size(&self) -> Result<ByteSize> {
        Ok(ByteSize(match self {
            Self::File(path) => fs::metadata(path).at(path)?.len(),
            Self::Bytes(bytes) => bytes.len() as u64,
        }))
    }

    pub fn digest(&self) -> Result<Digest> {
        self.open(true).and_then(Digest::of).at(self.place())
    }
}
