//! The author's own programs, which make and verify a problem. Students never receive them.

use std::path::PathBuf;

use super::checking::ValidatorProtocol;
use super::example::Example;
use crate::support::error::Result;

#[derive(Clone, Debug)]
pub struct Authoring {
    /// Every program that could be the reference solver. Having several is an error once it is used.
    pub solutions: Vec<PathBuf>,
    pub validators: Vec<PathBuf>,
    pub validator_protocol: ValidatorProtocol,
    /// Every program that could be the generator. Having several is an error once it is used.
    pub generators: Vec<PathBuf>,
    pub generated: Vec<GeneratedCase>,
    /// The generator's arguments for a stress test, with `{seed}` and `{size}`.
    pub stress: Option<Vec<String>>,
    /// The submissions with a known verdict. An error here does not stop other programs being judged.
    pub examples: Result<Vec<Example>>,
}

impl Default for Authoring {
    fn default() -> Self {
        Self {
            solutions: Vec::new(),
            validators: Vec::new(),
            validator_protocol: ValidatorProtocol::default(),
            generators: Vec::new(),
            generated: Vec::new(),
            stress: None,
            examples: Ok(Vec::new()),
        }
    }
}

/// A case that the generator makes.
#[derive(Clone, Debug)]
pub struct GeneratedCase {
    pub name: String,
    pub args: Vec<String>,
}
