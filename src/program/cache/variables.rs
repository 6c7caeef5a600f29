//! The environment's variables that a trusted program may depend on.
//!
//! No system call shows which ones it reads. So those count that tools are known to heed, and those
//! whose names occur in its files or its command. The others, such as a CI job's number, do not.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use memchr::memmem;

use crate::support::digest::{Digest, Hasher};

/// The variables that shells, compilers and runtimes heed. A `*` stands for any ending.
const TOOL_VARIABLES: &str = "PATH HOME LANG* LC_* TZ LD_* GLIBC_* MALLOC_* OMP_* ASAN_* UBSAN_* \
    LSAN_* CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH GCC_* PYTHON* PYPY* \
    PYENV_* VIRTUAL_ENV CLASSPATH JAVA_* _JAVA_* JDK_* NODE_* RUST* CARGO_* GO* CGO_* MONO_* PERL* \
    RUBY* LUA_* BASH_ENV";
/// A shell sets these anew for each command.
const SHELL_VARIABLES: [&str; 4] = ["_", "PWD", "OLDPWD", "SHLVL"];

pub struct Variables(BTreeMap<String, String>);

impl Variables {
    pub fn new() -> Self {
        let all =
            std::env::vars_os().filter(|(name, _)| SHELL_VARIABLES.iter().all(|own| name != own));
        Self(BTreeMap::from_iter(
            all.map(|(name, value)| (name.display().to_string(), value.display().to_string())),
        ))
    }

    /// With the workspace's own path if that occurs too, since such a program reads this checkout's
    /// files from wherever it is run.
    pub fn named_in(&self, text: &[u8], root: &Path) -> Vec<String> {
        let names = self.0.keys().map(String::as_str).chain(root.to_str());
        names
            .filter(|name| memmem::find(text, name.as_bytes()).is_some())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    }

    /// Of the values of the tools' variables, and of the `named` ones.
    pub fn digest(&self, named: impl IntoIterator<Item = String>, root: &Path) -> Digest {
        let is_tools = |name: &&String| {
            let fits =
                |it: &str| it.strip_suffix('*').map_or(*name == it, |it| name.starts_with(it));
            TOOL_VARIABLES.split(' ').any(fits)
        };
        let mut hasher = Hasher::new();
        for name in BTreeSet::from_iter(self.0.keys().filter(is_tools).cloned().chain(named)) {
            hasher.text(&name).json(&self.0.get(&name).map(|value| in_any_checkout(value, root)));
        }
        hasher.finish()
    }

    /// Of a program's commands and settings, and of the variables that they name.
    pub fn with_settings(&self, settings: &impl serde::Serialize, root: &Path) -> Option<Digest> {
        let text = in_any_checkout(&serde_json::to_string(settings).ok()?, root);
        let variables = self.digest(self.named_in(text.as_bytes(), root), root);
        Some(Hasher::new().text(&text).digest(variables).finish())
    }
}

/// The text as it would be wherever the workspace lay.
fn in_any_checkout(text: &str, root: &Path) -> String {
    root.parent().map_or(text.to_owned(), |_| text.replace(&*root.to_string_lossy(), "{workspace}"))
}
