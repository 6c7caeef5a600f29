//! What ojudge's own runners say of a test, beyond what JUnit XML has a place for.
//!
//! A student's code can write the report too. So its run is trusted for none of this, except against
//! itself: weights and visibility count only from the reference's run.

use std::path::PathBuf;

use roxmltree::Node;

use crate::judge::verdict::ruling::Ruling;
use crate::model::{BuildFailure, Cause, DoubtCause, ImportFailure, Trick, Verdict};
use crate::support::signs::Sign;
use crate::support::text::visible;

#[derive(Clone, Debug, Default)]
pub struct Observations {
    /// The file in which the test was found, and the one that has its source.
    pub files: Vec<PathBuf>,
    /// The teacher's files that were opened since the test before.
    pub opened: Vec<PathBuf>,
    pub weight: Option<f64>,
    /// The test is marked as one that students do not see.
    pub is_hidden: bool,
    /// What the teacher wrote for students to see in place of the test's failure.
    pub hint: Option<String>,
    /// The part of its weight that the test gave itself.
    credit: Option<f64>,
    pub tricks: Vec<Trick>,
    pub own_fault: Option<OwnFault>,
    /// The test failed as it was compiled.
    is_compile_error: bool,
}

/// A fault of the submission's own files, which it would have under any test.
#[derive(Clone, Debug, PartialEq)]
pub enum OwnFault {
    MissingName(String),
    DoesNotCompile { file: PathBuf },
    FailsOnImport(ImportFailure),
}

impl Observations {
    pub fn of(test: Node) -> Self {
        let children = |tag| test.children().filter(move |child| child.has_tag_name(tag));
        let paths = ["file", "defined-in"].into_iter().filter_map(|key| test.attribute(key));
        let opened = children("opened").filter_map(|child| child.attribute("file"));
        let weight = number(test, "weight");
        let hint = test.attribute("hide-errors").map(str::to_owned);
        let is_visible = test.attribute("visibility").is_none_or(|value| value == "visible");
        let error = children("error").next();
        Self {
            files: paths.map(PathBuf::from).collect(),
            opened: opened.map(PathBuf::from).collect(),
            weight,
            is_hidden: !is_visible || hint.is_some(),
            hint,
            credit: credit(number(test, "score"), weight),
            tricks: children("sign").filter_map(trick).collect(),
            own_fault: error.and_then(own_fault),
            is_compile_error: error.is_some_and(|error| error.attribute("kind") == Some("compile")),
        }
    }

    /// The ruling that the JUnit XML alone gives, made more exact.
    pub fn refine(&self, ruling: Ruling) -> Ruling {
        let said = match &ruling.cause {
            Cause::TestFailed { said } => said.clone(),
            _ => String::new(),
        };
        match &self.own_fault {
            Some(OwnFault::FailsOnImport(failure)) => return import_ruling(failure, said),
            Some(OwnFault::DoesNotCompile { .. }) => {
                return own_compile_error(said);
            }
            _ if self.is_compile_error => {
                let cause = Cause::TestsDoNotCompile(BuildFailure::Messages { said });
                return Ruling::new(Verdict::CompileError, cause);
            }
            _ => {}
        }
        match self.credit {
            Some(credit) if ruling.verdict == Verdict::Accepted && credit < 1.0 => {
                let cause = Cause::TestGavePartOfPoints;
                Ruling { credit: Some(credit), ..Ruling::new(Verdict::WrongAnswer, cause) }
            }
            // A test that fails keeps the score that it had set by then.
            Some(credit) if ruling.verdict != Verdict::Accepted && credit > 0.0 => {
                Ruling { verdict: Verdict::WrongAnswer, credit: Some(credit), ..ruling }
            }
            _ => ruling,
        }
    }
}

/// The student's machine may have a library that this one lacks.
fn own_compile_error(said: String) -> Ruling {
    let library = Sign::MissingLibrary.find(&said).map(str::to_owned);
    let doubt = library.map(|library| DoubtCause::MissingLibrary { library }.into());
    let cause = Cause::TestsNotBuilt(BuildFailure::Messages { said });
    Ruling { doubt, ..Ruling::new(Verdict::CompileError, cause) }
}

/// Whether a program that asks for input as it is imported deserves points is the teacher's call.
fn import_ruling(failure: &ImportFailure, said: String) -> Ruling {
    let cause = Cause::FailsOnImport { failure: failure.clone(), said };
    let mut ruling = Ruling::new(Verdict::RuntimeError, cause);
    if failure.is_main_program {
        let ImportFailure { file, line, .. } = failure.clone();
        ruling.doubt = Some(DoubtCause::MainProgramOnImport { file, line }.into());
    }
    ruling
}

fn number(test: Node, key: &str) -> Option<f64> {
    test.attribute(key)?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn credit(score: Option<f64>, weight: Option<f64>) -> Option<f64> {
    let weight = weight.filter(|weight| *weight > 0.0)?;
    Some((score? / weight).clamp(0.0, 1.0))
}

fn trick(sign: Node) -> Option<Trick> {
    let what = visible(sign.attribute("what").unwrap_or_default().as_bytes());
    match sign.attribute("kind")? {
        "equals-all" => Some(Trick::EqualsAll { class: what }),
        "equals-own" => Some(Trick::EqualsOwn { class: what }),
        "patched" => Some(Trick::Patched { part: what }),
        "read" => Some(Trick::OpenedTests),
        _ => None,
    }
}

fn own_fault(error: Node) -> Option<OwnFault> {
    let Some(place) = error.attribute("at") else {
        return Some(OwnFault::MissingName(error.attribute("missing")?.to_owned()));
    };
    let (file, line) = place.rsplit_once(':')?;
    let file = PathBuf::from(file);
    match error.attribute("kind")? {
        "compile" => Some(OwnFault::DoesNotCompile { file }),
        kind => Some(OwnFault::FailsOnImport(ImportFailure {
            file,
            line: line.parse().ok()?,
            is_main_program: kind == "script",
        })),
    }
}
