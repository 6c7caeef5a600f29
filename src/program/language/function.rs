//! Under `[function]`, a language's *function driver* starts in place of the program. It loads the
//! program's entry point, evaluates the case's input, and prints the value.

use serde::Deserialize;

use super::Language;
use crate::support::command::Template;

/// Where a driver finds the problem's `setup`, below the program's folder.
const SETUP_FILE: &str = ".ojudge/setup";

/// Each input is an expression that calls the submission's functions, and each answer is its value.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Function {
    /// Code that runs before the submission's file. Students can read it.
    pub setup: String,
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
        language.running.driver_files =
            vec![driver, DriverFile { name: SETUP_FILE, text: function.setup.clone() }];
        Some(language)
    }
}
