//! What confined programs may read and which variables they see, beyond their own toolchain.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::program::language::toolchain::Toolchain;
use crate::program::submission::Role;
use crate::sandbox::View;

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// Numeric libraries start a thread for each core, and every thread's time would count.
const THREAD_COUNTS: [&str; 6] = [
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
];

#[derive(Clone, Debug, Default)]
pub struct Access {
    /// The paths of `--allow-read`.
    pub readable: Vec<PathBuf>,
    /// The variables of `--env`.
    pub env: Vec<(OsString, OsString)>,
    /// Answers, solutions, other submissions and the cache.
    pub hidden: Arc<Vec<PathBuf>>,
    /// The user's own command is confined too.
    pub confines_commands: bool,
}

impl Access {
    /// What a confined program sees: its `own` paths, and those that the user has granted.
    pub(super) fn view(&self, own: impl IntoIterator<Item = PathBuf>) -> View {
        let readable = own.into_iter().chain(self.readable.iter().cloned()).collect();
        View { readable, hidden: self.hidden.clone() }
    }

    /// As [`Self::view`], but `None` for a problem's own tool, which is not confined.
    pub(super) fn view_for(&self, role: Role, own: Vec<PathBuf>) -> Option<View> {
        if role == Role::Tool { None } else { Some(self.view(own)) }
    }

    pub(super) fn hides(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|path| self.hidden.iter().any(|hidden| path.starts_with(hidden)))
    }

    /// The variables of a trusted program, which start from ojudge's own.
    pub(super) fn inherited_environment(
        &self,
        toolchains: &[&Toolchain],
        of_language: &BTreeMap<String, String>,
    ) -> Vec<(OsString, OsString)> {
        self.add_settings(env::vars_os().collect(), toolchains, of_language)
    }

    /// The variables of a confined program, which start from a fixed few.
    pub(super) fn clean_environment(
        &self,
        toolchains: &[&Toolchain],
        of_language: &BTreeMap<String, String>,
    ) -> Vec<(OsString, OsString)> {
        let tool_folders = toolchains.iter().filter_map(|toolchain| toolchain.program.parent());
        let path = env::join_paths(tool_folders.chain(SYSTEM_PATH.map(Path::new)));
        let mut variables = BTreeMap::new();
        variables.insert("PATH".into(), path.unwrap_or_else(|_| SYSTEM_PATH.join(":").into()));
        variables.insert("LANG".into(), "C.UTF-8".into());
        // The name that a confined program's /etc/passwd gives to its user.
        variables.insert("USER".into(), "sandbox".into());
        // npm's look for a newer npm would count as the program's use of the network.
        variables.insert("npm_config_update_notifier".into(), "false".into());
        variables.extend(THREAD_COUNTS.map(|name| (name.into(), "1".into())));
        self.add_settings(variables, toolchains, of_language)
    }

    /// Adds the variables of the toolchains, of the language and of `--env`. The later ones win.
    fn add_settings(
        &self,
        mut variables: BTreeMap<OsString, OsString>,
        toolchains: &[&Toolchain],
        of_language: &BTreeMap<String, String>,
    ) -> Vec<(OsString, OsString)> {
        for (name, value) in toolchains.iter().flat_map(|toolchain| &toolchain.env) {
            variables.insert(name.into(), value.into());
        }
        for (name, value) in of_language {
            variables.insert(name.into(), value.into());
        }
        variables.extend(self.env.iter().cloned());
        variables.into_iter().collect()
    }

    /// The variables of `--env`, each as `NAME=value`.
    pub(super) fn given_variables(&self) -> Vec<String> {
        self.env
            .iter()
            .map(|(name, value)| format!("{}={}", name.display(), value.display()))
            .collect()
    }
}
