//! The part of the result store that lies in the cache: the passing results that `--reuse` takes.
//!
//! A trusted program, such as a solver or a checker, may read any file. So each result comes with
//! the lists of what was read for it, and holds only while all of that is unchanged.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::program::build::Artifact;
use crate::program::cache::dependencies::Dependencies;
use crate::sandbox::Reads;
use crate::support::digest::{Digest, Hasher};

const CACHE_KIND: &str = "results";

pub struct Reuse {
    pub dependencies: Arc<Dependencies>,
    /// How many passing results could not be kept.
    pub unkept: AtomicUsize,
}

impl Reuse {
    pub fn get<T: DeserializeOwned>(&self, key: Digest, root: &Path) -> Option<T> {
        let (lists, value): (Vec<Digest>, T) =
            self.dependencies.cache.recall(CACHE_KIND, versioned(key))?;
        self.dependencies.are_unchanged(root, &lists).then_some(value)
    }

    /// `lists` are `None` if it is not known what the value depends on.
    pub fn put(&self, key: Digest, lists: Option<Vec<Digest>>, value: &impl Serialize) {
        match lists {
            Some(lists) => {
                self.dependencies.cache.remember(CACHE_KIND, versioned(key), &(lists, value))
            }
            None => drop(self.unkept.fetch_add(1, Ordering::Relaxed)),
        }
    }

    /// A result that has been seen to fail must not pass from the cache next time.
    pub fn forget(&self, key: Digest) {
        if self.dependencies.cache.has(CACHE_KIND, versioned(key)) {
            self.dependencies.cache.remember(CACHE_KIND, versioned(key), &());
        }
    }

    /// What one result depends on: the program's build, and every run that led to it.
    pub fn lists(
        &self,
        root: &Path,
        program: &Artifact,
        runs: &[Option<Reads>],
    ) -> Option<Vec<Digest>> {
        let of_run = |reads: &Option<Reads>| self.dependencies.keep(root, reads.as_ref()?);
        let all: Vec<_> = runs.iter().map(of_run).chain([program.build_reads()]).collect();
        Some(all.into_iter().collect::<Option<Vec<_>>>()?.concat())
    }
}

/// Another version may judge differently.
fn versioned(key: Digest) -> Digest {
    Hasher::new().text(env!("CARGO_PKG_VERSION")).digest(key).finish()
}
