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

/// ojudge's own environment, which trusted programs inherit.
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    pub fn from_environment() -> Self {
        let mut variables = BTreeMap::new();
        for (name, value) in std::env::vars_os() {
            if SHELL_VARIABLES.iter().all(|of_shell| name != *of_shell) {
                variables.insert(name.display().to_string(), value.display().to_string());
            }
        }
        Self(variables)
    }

    /// The variables whose names occur in `text`. The workspace's path counts as a name too, since
    /// a program that holds it reads this checkout's files from wherever it is run.
    pub(super) fn named_in(&self, text: &[u8], root: &Path) -> Vec<String> {
        let names = self.0.keys().map(String::as_str).chain(root.to_str());
        names
            .filter(|name| memmem::find(text, name.as_bytes()).is_some())
            .map(str::to_owned)
            .collect()
    }

    /// A digest of the values of the tools' variables, and of the `named` ones.
    pub(super) fn digest(&self, named: impl IntoIterator<Item = String>, root: &Path) -> Digest {
        let of_tools = self.0.keys().filter(|name| is_tool_variable(name)).cloned();
        let names: BTreeSet<String> = of_tools.chain(named).collect();
        let mut hasher = Hasher::new();
        for name in names {
            let value = self.0.get(&name).map(|value| in_any_checkout(value, root));
            hasher.text(&name).json(&value);
        }
        hasher.finish()
    }

    /// A digest of a program's commands and settings, and of the variables that they name.
    pub fn with_settings(&self, settings: &impl serde::Serialize, root: &Path) -> Option<Digest> {
        let text = in_any_checkout(&serde_json::to_string(settings).ok()?, root);
        let variables = self.digest(self.named_in(text.as_bytes(), root), root);
        Some(Hasher::new().text(&text).digest(variables).finish())
    }
}

fn is_tool_variable(name: &str) -> bool {
    TOOL_VARIABLES.split(' ').any(|pattern| match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == pattern,
    })
}

/// The text with `{workspace}` for the workspace's path, so that it is the same in every checkout.
fn in_any_checkout(text: &str, root: &Path) -> String {
    // Every slash would match a workspace at `/`.
    if root.parent().is_none() {
        return text.to_owned();
    }
    text.replace(&*root.to_string_lossy(), "{workspace}")
}
