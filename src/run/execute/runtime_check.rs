//! Tells whether a crash is the judge's fault. A crash is the program's own only if its files are
//! still in the cache, and its language's runtime can run anything at all.

use std::sync::Arc;
use std::time::Duration;

use crate::model::{DEFAULT_OUTPUT_LIMIT, JudgeFault, Limits};
use crate::program::build::Artifact;
use crate::program::language::{Language, template};
use crate::run::Worker;
use crate::support::units::ByteSize;

const EMPTY_PROGRAM_LIMITS: Limits = Limits {
    time: Duration::from_secs(10),
    memory: ByteSize::mib(512),
    output: DEFAULT_OUTPUT_LIMIT,
};

pub fn fault_behind_crash(worker: &mut Worker, program: &Artifact) -> Option<JudgeFault> {
    if !program.is_intact() {
        return Some(JudgeFault::CacheDamaged);
    }
    let language = &program.language;
    let needs_runtime = template::tool_of(&language.commands.run).is_some();
    if !needs_runtime {
        return None;
    }
    let runner = worker.runner;
    let said = runner.runtime_faults.get(language.key(), || {
        let failure = failure_of_empty_program(worker, language);
        // An interrupted run may fail in any way.
        if runner.is_interrupted() { None } else { failure }
    })?;
    Some(JudgeFault::BrokenRuntime { language: language.name.clone(), said })
}

/// Why the language's smallest program cannot be built or run. `None` if it can, or if there is none.
fn failure_of_empty_program(worker: &mut Worker, language: &Arc<Language>) -> Option<String> {
    let empty = match worker.runner.builder.build_empty(language)? {
        Ok(empty) => Arc::new(empty),
        Err(failure) => return Some(failure.cause.to_string()),
    };
    match worker.execute(&empty, empty.job(&[], EMPTY_PROGRAM_LIMITS)) {
        Ok(execution) => {
            let failure = execution.failure(&EMPTY_PROGRAM_LIMITS, ByteSize(0))?;
            Some(failure.cause.to_string())
        }
        Err(error) => Some(error.to_string()),
    }
}
