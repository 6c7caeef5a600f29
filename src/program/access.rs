//! What confined programs may read and which variables they see, beyond their own toolchain.

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::program::language::toolchain::Toolchain;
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
    /// Granted by the user.
    pub readable: Vec<PathBuf>,
    pub env: Vec<(OsString, OsString)>,
    /// Answers, solutions, other submissions and the cache.
    pub hidden: Arc<Vec<PathBuf>>,
    /// The user's own command is confined too.
    pub confines_commands: bool,
}

impl Access {
    pub fn view(&self, own: impl IntoIterator<Item = PathBuf>) -> View {
        let readable: Vec<_> = own.into_iter().chain(self.readable.iter().cloned()).collect();
        View { readable, hidden: self.hidden.clone() }
    }

    pub fn hides(&self, path: &Path) -> bool {
        path.canonicalize()
            .is_ok_and(|path| self.hidden.iter().any(|hidden| path.starts_with(hidden)))
    }

    /// The variables of a program: the caller's own if `inherit`, else a fixed few.
    pub fn environment(
        &self,
        inherit: bool,
        toolchains: &[&Toolchain],
        of_language: &BTreeMap<String, String>,
    ) -> Vec<(OsString, OsString)> {
        let mut variables = BTreeMap::<OsString, OsString>::new();
        if inherit {
            variables.extend(env::vars_os());
        } else {
            let own = toolchains.iter().filter_map(|toolchain| toolchain.program.parent());
            let path = env::join_paths(own.chain(SYSTEM_PATH.map(Path::new)));
            variables.insert("PATH".into(), path.unwrap_or_else(|_| SYSTEM_PATH.join(":").into()));
            variables.insert("LANG".into(), "C.UTF-8".into());
            variables.extend(THREAD_COUNTS.map(|name| (name.into(), "1".into())));
        }
        let of_toolchains = toolchains
            .iter()
            .flat_map(|toolchain| &toolchain.env)
            .map(|(name, value)| (name, value));
        variables.extend(
            of_toolchains.chain(of_language).map(|(name, value)| (name.into(), value.into())),
        );
        variables.extend(self.env.iter().cloned());
        variables.into_iter().collect::<Vec<_>>()
    }
}
