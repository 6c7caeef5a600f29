//! The command that starts a built program, in the system's strings.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{LINE_OPTION, Shell};

/// A [`super::Command`] whose program has been found and whose paths are filled in. So its words
/// need not be UTF-8, its shell is a path, and arguments may follow its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OsCommand {
    Words(Vec<OsString>),
    Line {
        shell: OsString,
        line: OsString,
        /// The line's `$0`, `$1` and so on.
        arguments: Vec<OsString>,
    },
}

impl OsCommand {
    /// Takes words that start with `sh -c LINE` or `bash -c LINE` for that line, in whichever
    /// folder the shell lies.
    pub fn from_words(words: Vec<OsString>) -> Self {
        let [program, option, line, arguments @ ..] = &words[..] else { return Self::Words(words) };
        let name = Path::new(program).file_name().unwrap_or_default();
        if Shell::started_by(&name.to_string_lossy(), &option.to_string_lossy()).is_none() {
            return Self::Words(words);
        }
        Self::Line { shell: program.clone(), line: line.clone(), arguments: arguments.to_vec() }
    }

    /// The same kind of command, with its words or its shell, line and arguments changed. `change`
    /// is also given the index of each in [`Self::lower`].
    pub fn map_words(&self, change: impl Fn(usize, &OsStr) -> OsString) -> Self {
        let change_from = |first_index: usize, words: &[OsString]| {
            (first_index..).zip(words).map(|(index, word)| change(index, word)).collect()
        };
        match self {
            Self::Words(words) => Self::Words(change_from(0, words)),
            Self::Line { shell, line, arguments } => Self::Line {
                shell: change(0, shell),
                line: change(2, line),
                arguments: change_from(3, arguments),
            },
        }
    }

    /// The words that start the command.
    pub fn lower(&self) -> Vec<OsString> {
        match self {
            Self::Words(words) => words.clone(),
            Self::Line { shell, line, arguments } => {
                let mut words = vec![shell.clone(), LINE_OPTION.into(), line.clone()];
                words.extend_from_slice(arguments);
                words
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStringExt;

    use super::*;

    fn read(words: &[&str]) -> OsCommand {
        OsCommand::from_words(words.iter().map(OsString::from).collect())
    }

    #[test]
    fn only_a_shell_with_a_line_is_a_line() {
        assert!(matches!(read(&["/bin/bash", "-c", "a"]), OsCommand::Line { .. }));
        assert!(matches!(read(&["python3", "-c", "a"]), OsCommand::Words(_)));
        assert!(matches!(read(&["sh", "-c"]), OsCommand::Words(_)));
    }

    #[test]
    fn a_line_is_lowered_to_the_words_that_it_was_read_from() {
        let not_utf8 = OsString::from_vec(vec![0xff]);
        let words = vec!["/bin/sh".into(), "-c".into(), not_utf8.clone(), not_utf8];
        assert_eq!(OsCommand::from_words(words.clone()).lower(), words);
    }

    #[test]
    fn words_are_mapped_by_their_index_when_lowered() {
        let numbered = read(&["sh", "-c", "a", "b"]).map_words(|index, _| index.to_string().into());
        assert_eq!(numbered.lower(), ["0", "-c", "2", "3"]);
    }
}
