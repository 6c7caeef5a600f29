//! The format that a problem came in. The default is ojudge's own.

use super::generation::Generation;

#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The problem is in another system's format, which is only read.
    pub is_package: bool,
    /// The cases are numbered shell tests, which a problem in ojudge's own format may have too.
    pub has_numbered_tests: bool,
    /// Set for a package that comes without its cases.
    pub generation: Option<Generation>,
    /// The parts of a package that ojudge cannot carry out, and that may change a result.
    pub unsupported: Vec<String>,
    /// The parts of a package that `verify` cannot use.
    pub unverified: Vec<UnverifiedPart>,
}

impl Origin {
    /// Whether the cases' commands were written for another system's runner.
    pub fn has_foreign_commands(&self) -> bool {
        self.is_package || self.has_numbered_tests
    }
}

/// A program or a folder of a package.
#[derive(Clone, Debug)]
pub struct UnverifiedPart {
    pub name: String,
    /// Why `verify` cannot use the part.
    pub reason: String,
}
