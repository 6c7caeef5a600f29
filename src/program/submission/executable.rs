//! Recognises native executables and `#!` scripts.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use which::which;

use super::{Source, SourceFile};
use crate::program::language::toolchain::is_installed;
use crate::program::language::{Language, Languages, SCRIPT};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_start;
use crate::support::settings::values::Words;
use crate::support::text::{decode, display_path};

/// How ELF and Mach-O files start.
const MAGIC_NUMBERS: [&[u8; 4]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// So much of a file is read for its `#!` line.
pub const SHEBANG_BYTES: u64 = 1024;

/// Which interpreters a `#!` line may choose. The one that it chooses becomes readable, with its
/// libraries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interpreters {
    /// Any installation, such as a virtual environment.
    Installed,
    /// The line gives only a name: a path could lead into a classmate's folder.
    OnPath,
}

/// Whether a file that begins with `start` holds machine code.
pub fn is_native(start: &[u8]) -> bool {
    MAGIC_NUMBERS.iter().any(|magic| start.starts_with(*magic))
}

pub fn has_execute_permission(metadata: &fs::Metadata) -> bool {
    metadata.permissions().mode() & 0o111 != 0
}

/// The executable or the script at `path`. `None` for a source, whose extension tells its language.
pub fn recognise(
    path: &Path,
    allowed: Interpreters,
    languages: &Languages,
) -> Result<Option<Source>> {
    let metadata = fs::metadata(path).at(path)?;
    if !metadata.is_file() {
        return Err(Error::file(path, "is not a regular file").fix("save the program in a file"));
    }
    let start = read_start(path, SHEBANG_BYTES).at(path)?;
    let mut interpreter = shebang(&decode(&start));
    if let Some(words) = &mut interpreter
        && allowed == Interpreters::OnPath
    {
        words[0] = resolve_on_path(&words[0])
            .ok_or_else(|| Error::file(path, "its interpreter is not on PATH"))?;
    }

    let language = match (languages.of_file(path), interpreter) {
        // A source that was made executable asks for its own interpreter, such as a virtual
        // environment's.
        (Some(by_extension), Some(words))
            if has_execute_permission(&metadata)
                && by_extension.interpreted
                && by_extension.tool() != Some(&words[0])
                && may_interpret(Path::new(&words[0])) =>
        {
            script_language(words, languages)
        }
        (Some(_), _) => return Ok(None),
        (None, Some(words)) => {
            check_interpreter(path, Path::new(&words[0]))?;
            script_language(words, languages)
        }
        // A Java class starts with the same bytes as a universal Mach-O file.
        (None, None) if is_native(&start) && path.extension() != Some("class".as_ref()) => {
            Language::unlisted("executable", vec!["{entry}".to_owned()])
        }
        // A source in a fallback language.
        (None, None) if languages.for_files([path]).of_file(path).is_some() => return Ok(None),
        (None, None) => {
            let cause = "is no executable, no #! script and no source in a known language";
            return Err(Error::file(path, cause).fix(format!(
                "use one of {}, add the language to ojudge.toml, or give its command after `--`",
                languages.main_extensions().join(", ")
            )));
        }
    };
    Ok(Some(Source::new(Arc::new(language), vec![SourceFile::alone(path)])))
}

/// The interpreter and its arguments, past any `env`. Never empty.
pub fn shebang(start: &str) -> Option<Vec<String>> {
    let line = start.strip_prefix("#!")?.lines().next()?;
    let mut words: Vec<_> = line.split_whitespace().map(str::to_owned).collect();
    if Path::new(words.first()?).ends_with("env") {
        words.remove(0);
        // The options and the variables of `env` come before its program.
        let program =
            words.iter().position(|word| !word.starts_with('-') && !word.contains('='))?;
        words.drain(..program);
    }
    Some(words)
}

/// An `interpreter` that does not exist passes, so that the build says what to install.
fn check_interpreter(script: &Path, interpreter: &Path) -> Result<()> {
    if which(interpreter).is_err() || may_interpret(interpreter) {
        return Ok(());
    }
    let cause = format!(
        "its #! line names {}, which is no installed interpreter",
        display_path(interpreter)
    );
    Err(Error::file(script, cause).fix("if you trust it, run it as your own command, after `--`"))
}

/// The script's author chooses the interpreter, and it becomes readable. So it must be installed
/// software, not any program of the user's, such as a reference solver.
fn may_interpret(program: &Path) -> bool {
    is_on_path(program)
        || (program.is_absolute() && which(program).is_ok_and(|found| is_installed(&found)))
}

/// The program with the same file name in an absolute folder of `PATH`. The relative folders may
/// hold anyone's files.
fn resolve_on_path(program: &str) -> Option<String> {
    let name = Path::new(program).file_name()?;
    let path = env::var_os("PATH").unwrap_or_default();
    let absolute_folders =
        env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute())).ok()?;
    let namesakes: Vec<_> =
        which::which_in_all(name, Some(absolute_folders), "/").into_iter().flatten().collect();

    let named = which(program);
    if named.as_ref().is_ok_and(|named| namesakes.contains(named)) {
        return Some(program.to_owned());
    }
    if let Some(first) = namesakes.first() {
        return first.to_str().map(str::to_owned);
    }
    // A program that is nowhere keeps its name, so that the build says what to install.
    if named.is_err() && which(name).is_err() {
        return Some(name.to_string_lossy().into_owned());
    }
    None
}

/// Whether `program` is what its bare name would start.
fn is_on_path(program: &Path) -> bool {
    let by_name = program.file_name().and_then(|name| which(name).ok());
    by_name.is_some() && by_name == which(program).ok()
}

/// The language of a script whose `#!` line has these `words`.
fn script_language(mut words: Vec<String>, languages: &Languages) -> Language {
    let program = PathBuf::from(&words[0]);
    words.push("{entry}".to_owned());
    let Some(listed) = languages.of_interpreter(&program) else {
        return Language { interpreted: true, ..Language::unlisted(SCRIPT, words) };
    };
    let mut language = listed.with_interpreter(words);
    // Asking a tool about itself runs it unconfined, so only the user's own choice is asked.
    if !is_on_path(&program) {
        language.installation.locate = Words::default();
        language.installation.version = Words::default();
    }
    language
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interpreter_is_found_past_env_and_before_a_carriage_return() {
        assert_eq!(shebang("#!/usr/bin/env -S python3 -u\r\nx").unwrap(), ["python3", "-u"]);
        assert_eq!(shebang("#! /bin/sh\r\n").unwrap(), ["/bin/sh"]);
        assert_eq!(shebang("#!\n"), None);
        assert_eq!(shebang("#!/usr/bin/env\n"), None);
    }
}
