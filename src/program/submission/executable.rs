//! Recognises native executables and `#!` scripts.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use which::which;

use super::{Source, SourceFile};
use crate::program::language::toolchain::is_installed;
use crate::program::language::{Language, Languages, SCRIPT};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_start;
use crate::support::settings::values::Words;
use crate::support::text::{decode, display_path};

/// How ELF and Mach-O files start.
const NATIVE_MARKS: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];

/// Which interpreters a `#!` line may choose. The one that it chooses becomes readable, with its libraries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Interpreters {
    /// Any installation, such as a virtual environment.
    Installed,
    /// The line gives only a name: a path could lead into a classmate's folder.
    OnPath,
}

pub fn is_native(start: &[u8]) -> bool {
    NATIVE_MARKS.iter().any(|mark| start.starts_with(mark))
}

/// `None` is a source file, which its extension explains.
pub fn recognise(
    path: &Path,
    allowed: Interpreters,
    languages: &Languages,
) -> Result<Option<Source>> {
    let metadata = std::fs::metadata(path).at(path)?;
    if !metadata.is_file() {
        return Err(Error::file(path, "is not a regular file").fix("save the program in a file"));
    }
    let start = read_start(path, 1024).at(path)?;
    let mut interpreter = shebang(&decode(&start));
    if let Some(words) = &mut interpreter
        && allowed == Interpreters::OnPath
    {
        words[0] = on_path(&words[0])
            .ok_or_else(|| Error::file(path, "its interpreter is not on PATH"))?;
    }
    let language = match (languages.of_file(path), interpreter) {
        // Made executable, it asks for its own interpreter, such as a virtual environment's.
        (Some(listed), Some(words)) => {
            let asks = metadata.permissions().mode() & 0o111 != 0
                && listed.interpreted
                && listed.tool() != Some(&words[0])
                && may_interpret(Path::new(&words[0]));
            if !asks {
                return Ok(None);
            }
            script_language(words, languages)
        }
        (Some(_), None) => return Ok(None),
        (None, Some(words)) => {
            let program = Path::new(&words[0]);
            if which(program).is_ok() && !may_interpret(program) {
                let cause = format!(
                    "its #! line names {}, which is no installed interpreter",
                    display_path(program)
                );
                return Err(Error::file(path, cause)
                    .fix("if you trust it, run it as your own command, after `--`"));
            }
            script_language(words, languages)
        }
        (None, None) if is_native(&start) && path.extension() != Some("class".as_ref()) => {
            Language::unlisted("executable", vec!["{entry}".to_owned()])
        }
        (None, None) if languages.for_files([path]).of_file(path).is_some() => return Ok(None),
        (None, None) => {
            return Err(Error::file(
                path,
                "is no executable, no #! script and no source in a known language",
            )
            .fix(format!(
                "use one of {}, add the language to ojudge.toml, or give its command after `--`",
                languages.extension_list()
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
        let program =
            words.iter().skip(1).position(|word| !word.starts_with('-') && !word.contains('='))?;
        words.drain(..=program);
    }
    Some(words)
}

/// The script's author chooses the interpreter, and it becomes readable. So it must be installed
/// software, not any program of the user's, such as a reference solver.
fn may_interpret(program: &Path) -> bool {
    is_on_path(program) || program.is_absolute() && which(program).is_ok_and(|it| is_installed(&it))
}

/// The program of that name on `PATH`, whose relative folders may hold anyone's files. One that
/// is nowhere keeps its name, so that the build says what to install.
fn on_path(program: &str) -> Option<String> {
    let name = Path::new(program).file_name()?;
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::join_paths(env::split_paths(&path).filter(|it| it.is_absolute())).ok()?;
    let all: Vec<_> = which::which_in_all(name, Some(folders), "/").into_iter().flatten().collect();
    match (which(program), all.first()) {
        (Ok(named), _) if all.contains(&named) => Some(program.to_owned()),
        (_, Some(first)) => Some(first.to_str()?.to_owned()),
        (named, None) => {
            (named.is_err() && which(name).is_err()).then(|| name.to_string_lossy().into())
        }
    }
}

fn is_on_path(program: &Path) -> bool {
    let on_path = program.file_name().and_then(|name| which(name).ok());
    on_path.is_some() && on_path == which(program).ok()
}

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
