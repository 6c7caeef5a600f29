//! The environment's variables that a trusted program may depend on.
//!
//! No system call shows which ones it reads, so all of them count. The exception is a variable that
//! differs in every CI job or login: that counts only if the program's files or commands name it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use memchr::memmem;

use crate::support::digest::{Digest, Hasher};

/// The variables that describe a job, a login or a terminal. A `*` stands for any text.
const SESSION_VARIABLES: &str = "OJUDGE_* TMPDIR HOSTNAME *_ID *_PID *_TOKEN *_SOCK *_SOCKET \
    CI_* JOB_* BUILD_* GITHUB_* ACTIONS_* RUNNER_* ImageVersion GITLAB_* CIRCLE_* BUILDKITE_* \
    TRAVIS_* JENKINS_* EXECUTOR_NUMBER RUN_* GIT_* SYSTEM_* AGENT_* SLURM* KUBERNETES_* \
    JOURNAL_STREAM SSH_* XDG_SESSION_* DBUS_* TMUX* STY WINDOWID GPG_TTY GNOME_TERMINAL_* \
    KONSOLE_* VSCODE_* WT_SESSION WSL_INTEROP";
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

    /// A digest of the variables' values. Of the session's variables, only the `named` ones count.
    pub(super) fn digest(&self, named: impl IntoIterator<Item = String>, root: &Path) -> Digest {
        let lasting = self.0.keys().filter(|name| !is_session_variable(name)).cloned();
        let names: BTreeSet<String> = lasting.chain(named).collect();
        let mut hasher = Hasher::new();
        for name in names {
            let value = self.0.get(&name).map(|value| in_any_checkout(value, root));
            hasher.text(&name).json(&value);
        }
        hasher.finish()
    }

    /// For each variable that always counts, a mark that tells when its value has changed. The marks
    /// are too short to give a value away.
    pub fn marks(&self, root: &Path) -> BTreeMap<String, u16> {
        let mut marks = BTreeMap::new();
        for (name, value) in self.0.iter().filter(|(name, _)| !is_session_variable(name)) {
            let digest = Hasher::new().text(&in_any_checkout(value, root)).finish();
            marks.insert(name.clone(), u128::from(digest) as u16);
        }
        marks
    }

    /// A digest of a program's commands and settings, and of the variables that they name.
    pub fn with_settings(&self, settings: &impl serde::Serialize, root: &Path) -> Option<Digest> {
        let text = in_any_checkout(&serde_json::to_string(settings).ok()?, root);
        let variables = self.digest(self.named_in(text.as_bytes(), root), root);
        Some(Hasher::new().text(&text).digest(variables).finish())
    }
}

fn is_session_variable(name: &str) -> bool {
    SESSION_VARIABLES.split(' ').any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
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
