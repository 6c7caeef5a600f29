//! What every build needs from the machine and from the user's flags.

use std::sync::Arc;

use super::libraries::Libraries;
use crate::program::access::Access;
use crate::program::cache::Cache;
use crate::program::language::toolchain::Toolchains;
use crate::sandbox::Sandbox;

pub struct Context {
    pub sandbox: Arc<Sandbox>,
    pub access: Access,
    pub cache: Cache,
    pub toolchains: Toolchains,
    pub libraries: Libraries,
}

impl Context {
    pub fn new(sandbox: Arc<Sandbox>, access: Access, cache: Cache) -> Self {
        Self {
            toolchains: Toolchains::new(cache.clone(), sandbox.clone()),
            libraries: Libraries::new(access.clone(), cache.clone()),
            sandbox,
            access,
            cache,
        }
    }
}
