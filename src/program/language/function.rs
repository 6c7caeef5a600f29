//! Under `[function]`, a language's *function driver* starts in place of the program. It loads the
//! program's entry point, evaluates the case's input, and prints the value.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::Language;
use crate::support::command::Template;

/// Where a driver finds the problem's `setup`, below the program's folder.
const SETUP_FILE: &str = ".ojudge/setup";
/// Likewise `reference` or `student`, and then the required names.
const TERMS_FILE: &str = ".ojudge/terms";
/// On standard error, what follows this is the driver's and not the program's.
const OWN_WORDS: &[u8] = b"[ojudge]\n";

/// Each input is an expression that calls the submission's functions, and each answer is its value.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Function {
    /// Code that runs before the submission's file. Students can read it.
    pub setup: String,
    /// The names that the inputs call.
    #[serde(skip)]
    pub called: BTreeSet<String>,
    /// Those of them for which neither a builtin nor `setup` may stand in.
    #[serde(skip)]
    pub required: BTreeSet<String>,
    /// A reference makes the answers, so none of its statements may fail and be left out.
    #[serde(skip)]
    pub is_for_reference: bool,
}

impl Function {
    fn terms(&self) -> String {
        let author = if self.is_for_reference { "reference" } else { "student" };
        self.required.iter().fold(author.to_owned(), |terms, name| terms + " " + name)
    }
}

/// The functions and classes at the top level of a Python source.
pub fn defined_names(source: &str) -> BTreeSet<String> {
    let name_in = |line: &str| {
        let start =
            ["def ", "async def ", "class "].iter().find_map(|word| line.strip_prefix(word));
        let name = match start {
            Some(rest) => rest.trim_start(),
            None => line.split_once("= lambda")?.0,
        };
        name.split(is_outside_name).next().filter(|name| !name.is_empty()).map(str::to_owned)
    };
    source.lines().filter_map(name_in).collect()
}

/// The names that Python code calls, other than methods.
pub fn called_names(code: &str) -> BTreeSet<String> {
    let before_brackets = code.rsplit('(').skip(1);
    before_brackets
        .filter_map(|before| before.rsplit(|c| c != '.' && is_outside_name(c)).next())
        .filter(|name| !name.is_empty() && !name.contains('.'))
        .map(str::to_owned)
        .collect()
}

fn is_outside_name(c: char) -> bool {
    !c.is_alphanumeric() && c != '_'
}

/// Standard error without the driver's notes and traceback.
pub fn printed_by_function(stderr: &[u8]) -> &[u8] {
    let end = stderr.windows(OWN_WORDS.len()).rposition(|window| window == OWN_WORDS);
    &stderr[..end.unwrap_or(stderr.len())]
}

/// One of the scripts in `drivers/`. `call.py` describes what a driver prints.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum FunctionDriver {
    #[serde(rename = "call.py")]
    Python,
}

/// A file of ojudge's own that joins a program's.
#[derive(Clone, Debug)]
pub struct DriverFile {
    pub name: &'static str,
    pub text: String,
}

impl FunctionDriver {
    fn file(self) -> DriverFile {
        match self {
            Self::Python => {
                DriverFile { name: ".ojudge/call.py", text: include_str!("drivers/call.py").into() }
            }
        }
    }
}

impl Language {
    /// This language with its driver before `{entry}` in `run`. `None` if it has no driver.
    pub fn calling(&self, function: &Function) -> Option<Self> {
        let driver = self.running.function_driver?.file();
        let entry_at =
            self.commands.run.iter().position(|word| Template::new(word).holds("entry"))?;
        let mut language = self.clone();
        language.commands.run.0.insert(entry_at, format!("{{dir}}/{}", driver.name));
        language.running.driver_files = vec![
            driver,
            DriverFile { name: SETUP_FILE, text: function.setup.clone() },
            DriverFile { name: TERMS_FILE, text: function.terms() },
        ];
        Some(language)
    }
}
