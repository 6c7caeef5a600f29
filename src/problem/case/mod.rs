//! A case: what to run, and what to expect of the run.

pub mod answer;
pub mod call;
pub mod command;
pub mod data_folder;
mod encoding;
pub mod exit_codes;
pub mod settings;
pub mod tables;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{ExitCodes, TestTraits};
use crate::model::{CompareMode, Verdict};
use crate::program::submission::Suite;
use crate::support::command::Command;
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Result};
use crate::support::files::read_at_most;
use crate::support::files::stamp::Stamp;
use crate::support::text::clean;
use crate::support::units::ByteSize;

static EMPTY: Data = Data::NOTHING;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    /// An index into the problem's groups.
    pub group: usize,
    /// Students may see the case.
    pub public: bool,
    pub given: Given,
    pub expected: Expected,
    /// Shown when the case fails, even if it is secret.
    pub hint: Option<String>,
    /// Set for a framework's test, which is given nothing and expects nothing else.
    pub test: Option<Test>,
}

#[derive(Clone, Debug)]
pub struct Test {
    /// The framework's own name for the test.
    pub id: String,
    /// What students see in place of the case's name, if the test is secret.
    pub student_name: String,
    /// Without the files of hidden tests, if this one is public.
    pub suite: Arc<Suite>,
    pub traits: TestTraits,
}

/// What the program is started with.
#[derive(Clone, Debug, Default)]
pub struct Given {
    pub input: Option<Data>,
    /// The program finds its input in this file, not on standard input.
    pub input_file: Option<String>,
    pub args: Vec<String>,
    /// Runs in place of the program.
    pub command: Option<Command>,
    /// Put into the working folder, under these names. A name that ends in `/` is an empty folder.
    pub files: Vec<(String, Data)>,
    /// Files that a public case lost to the gate for secrets. Only a trial that nobody sees gets them.
    pub withheld_files: Vec<(String, Data)>,
}

/// What the program must leave behind. An output that is absent is not checked.
#[derive(Clone, Debug, Default)]
pub struct Expected {
    /// `None` is 0.
    pub exit_code: Option<ExitCodes>,
    pub output: Option<Data>,
    /// The program writes its output to this file, not to standard output.
    pub output_file: Option<String>,
    pub stderr: Option<Data>,
    /// In the working folder, under these names.
    pub files: Vec<(String, Data)>,
    /// The answer is not known, so the program's output is shown.
    pub is_unanswered: bool,
}

/// Where a program's output goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel<'a> {
    Stdout,
    Stderr,
    File(&'a str),
}

impl<'a> Channel<'a> {
    /// What a diff calls the channel. Standard output goes without saying.
    pub fn label(self) -> Option<&'a str> {
        match self {
            Self::Stdout => None,
            Self::Stderr => Some("standard error"),
            Self::File(name) => Some(name),
        }
    }
}

/// An input or an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Data {
    File(PathBuf),
    Bytes(Vec<u8>),
}

/// How the bytes of an input or an answer are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadAs {
    /// As text: a byte-order mark is dropped, UTF-16 becomes UTF-8, and CRLF becomes LF.
    Text,
    /// Exactly as they are stored.
    Bytes,
}

impl ReadAs {
    pub fn for_mode(mode: CompareMode) -> Self {
        if mode == CompareMode::Exact { Self::Bytes } else { Self::Text }
    }
}

impl Case {
    pub fn stamp(&self) -> Stamp {
        let tests = self.test.iter().flat_map(|test| &test.suite.tests).map(|file| &*file.path);
        Stamp::of(self.data().filter_map(|(_, data)| data.file()).chain(tests))
    }

    /// Empty unless the case is a framework's test.
    pub fn test_id(&self) -> &str {
        self.test.as_ref().map_or("", |test| &test.id)
    }

    /// Whether the case gives the program an input or arguments.
    pub fn can_be_varied(&self) -> bool {
        let has_input = self.input().size().is_ok_and(|size| size.0 > 0);
        self.test.is_none() && (has_input || !self.given.args.is_empty())
    }

    pub fn shares_suite(&self, other: &Self) -> bool {
        self.test.is_some() && other.test.is_some() && self.group == other.group
    }

    /// A secret case of the first group, on the standard streams.
    pub fn new(name: String, input: Option<Data>, output: Option<Data>) -> Self {
        let given = Given { input, ..Given::default() };
        let expected = Expected { output, ..Expected::default() };
        Self { name, group: 0, public: false, given, expected, hint: None, test: None }
    }

    pub fn of_files(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self::new(name, Some(Data::File(input)), answer.map(Data::File))
    }

    /// The same case, with its input and its answer in files of these names.
    pub fn in_files(mut self, input: Option<&str>, output: Option<&str>) -> Self {
        self.given.input_file = input.map(str::to_owned);
        self.expected.output_file = output.map(str::to_owned);
        self
    }

    /// The hint, if a run with this verdict gets it.
    pub fn hint_for(&self, verdict: Verdict) -> Option<String> {
        if verdict.is_failure() { self.hint.clone() } else { None }
    }

    /// The last number in the case's name, or else 1.
    pub fn number(&self) -> u64 {
        self.name
            .rsplit(|c: char| !c.is_ascii_digit())
            .find_map(|digits| digits.parse().ok())
            .unwrap_or(1)
    }

    /// The input that validators and checkers read.
    pub fn input(&self) -> &Data {
        self.given.input.as_ref().unwrap_or(&EMPTY)
    }

    /// The answer that a checker reads.
    pub fn answer(&self) -> &Data {
        self.expected.output.as_ref().unwrap_or(&EMPTY)
    }

    /// Where the output goes that [`Self::answer`] is for.
    pub fn output_channel(&self) -> Channel<'_> {
        self.expected.output_file.as_deref().map_or(Channel::Stdout, Channel::File)
    }

    /// Each text that the case expects, [`Self::answer`] first.
    pub fn answers(&self) -> impl Iterator<Item = (Channel<'_>, &Data)> {
        let Expected { output, stderr, files, .. } = &self.expected;
        (output.iter().map(|data| (self.output_channel(), data)))
            .chain(stderr.iter().map(|data| (Channel::Stderr, data)))
            .chain(files.iter().map(|(name, data)| (Channel::File(name), data)))
    }

    /// The inputs, then the answers, each with its name unless it is on a standard stream.
    pub fn data(&self) -> impl Iterator<Item = (Option<&str>, &Data)> {
        let Given { input, input_file, files, withheld_files, .. } = &self.given;
        let files = files.iter().chain(withheld_files);
        (input.iter().map(|data| (input_file.as_deref(), data)))
            .chain(files.map(|(name, data)| (Some(name.as_str()), data)))
            .chain(self.answers().map(|(channel, data)| (channel.label(), data)))
    }

    /// The files that the case gives and expects in the working folder.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        let files = self.given.files.iter().chain(&self.expected.files).map(|(name, _)| name);
        let streams = self.given.input_file.iter().chain(&self.expected.output_file);
        streams.chain(files).map(String::as_str)
    }
}

impl Data {
    pub const NOTHING: Self = Self::Bytes(Vec::new());

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Bytes(_) => None,
        }
    }

    /// What an error calls the data.
    pub fn place(&self) -> &Path {
        self.file().unwrap_or("the case".as_ref())
    }

    pub fn open(&self, read_as: ReadAs) -> io::Result<Box<dyn Read + Send + '_>> {
        let stream: Box<dyn Read + Send> = match self {
            Self::File(path) => Box::new(File::open(path)?),
            Self::Bytes(bytes) => Box::new(&bytes[..]),
        };
        match read_as {
            ReadAs::Text => clean(stream),
            ReadAs::Bytes => Ok(stream),
        }
    }

    /// All of it, as [`Self::open`] gives it.
    pub fn read(&self, read_as: ReadAs) -> Result<Vec<u8>> {
        self.open(read_as).and_then(|stream| read_at_most(stream, u64::MAX)).at(self.place())
    }

    pub fn size(&self) -> Result<ByteSize> {
        Ok(ByteSize(match self {
            Self::File(path) => fs::metadata(path).at(path)?.len(),
            Self::Bytes(bytes) => bytes.len() as u64,
        }))
    }

    pub fn digest(&self) -> Result<Digest> {
        self.open(ReadAs::Bytes).and_then(Digest::of).at(self.place())
    }
}
