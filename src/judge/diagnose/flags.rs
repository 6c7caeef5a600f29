//! Looks at lost points for signs that the cause is not the program's, and tells the teacher.
//!
//! Whatever sees such a sign records a [`Doubt`] on a case or a result. A *flag* is a doubt that
//! matters enough to be shown. This module only reads results: it picks the flags, and adds those
//! that only a whole class shows. It changes no grade.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::missing_library;
use super::outvoted::{self, Outvoted};
use crate::judge::verdict::no_grade;
use crate::model::{
    CaseResult, ClassFlag, Doubt, DoubtCause, DoubtKind, KinderComparison, Report, Student,
    SubmissionResult, Verdict, note_label,
};
use crate::support::groups::grouped;

/// Fewer programs than this may all fail by chance.
const FEWEST_TO_SUSPECT_PROBLEM: usize = 5;

/// The doubts that matter about one result. Those of its cases are summed up by kind.
pub fn of_result(result: &SubmissionResult) -> Vec<Doubt> {
    let mut flags = Vec::new();
    for doubt in &result.doubts {
        let matters = result.hangs_on(doubt) || doubt.kind == DoubtKind::Interpreter;
        if matters && !no_grade::is_stated_in(doubt, &result.message) {
            flags.push(doubt.clone());
        }
    }

    // A missing header or module would read as a missing library too.
    let explains_missing_file =
        flags.iter().any(|doubt| matches!(doubt.kind, DoubtKind::Include | DoubtKind::Driver));
    if !explains_missing_file && let Some(doubt) = missing_library::doubt(result) {
        flags.push(doubt);
    }

    for doubts in case_doubts_by_kind(result).into_values() {
        flags.push(sum_up(&doubts));
    }
    flags
}

/// The doubts that matter about a result's cases.
fn case_doubts_by_kind(result: &SubmissionResult) -> BTreeMap<DoubtKind, Vec<&Doubt>> {
    // A program that prompts does so in every case. One that passes some has printed too much.
    let may_prompt = result.count(Verdict::Accepted) == 0;
    let doubts = result
        .cases
        .iter()
        .filter_map(CaseResult::doubt_on_verdict)
        .filter(|doubt| may_prompt || !blames_prompt(doubt));
    grouped(doubts.map(|doubt| (doubt.kind, doubt)))
}

fn blames_prompt(doubt: &Doubt) -> bool {
    doubt.kinder_comparison.is_some_and(KinderComparison::ignores_prompts)
}

/// One doubt that stands for those of several cases, which are all of one kind.
fn sum_up(doubts: &[&Doubt]) -> Doubt {
    let cases = doubts.len();
    Doubt::from(match (doubts[0].kinder_comparison, merged_comparison(doubts)) {
        (Some(first), Some(merged)) => DoubtCause::StrictComparisonInCases { first, merged, cases },
        _ => DoubtCause::InCases { first: Box::new(doubts[0].clone()), cases },
    })
}

/// The settings that would lift all of these doubts.
fn merged_comparison(doubts: &[&Doubt]) -> Option<KinderComparison> {
    doubts.iter().filter_map(|doubt| doubt.kinder_comparison).reduce(KinderComparison::merge)
}

/// Adds the flags to a whole class's report: to the class, and to its students' notes.
pub fn flag_class(report: &mut Report) {
    let Report { class: Some(class), problems, results, .. } = report else { return };
    for (problem_index, problem) in problems.iter().enumerate() {
        let label = note_label(&problem.id, problems.len());
        // One for each student, in the class's order.
        let results: Vec<_> = results.iter().skip(problem_index).step_by(problems.len()).collect();

        for (student, result) in class.students.iter_mut().zip(&results) {
            let has_full_points = result.score.is_some() && !result.has_lost_points();
            for doubt in of_result(result) {
                if !has_full_points || doubt.kind.may_have_won_points() {
                    flag_student(student, problem_index, &label, &doubt);
                }
            }
        }

        for SharedDoubt { doubt, students } in shared_doubts(&results) {
            let mut ids = Vec::new();
            for index in students {
                let student = &mut class.students[index];
                if doubt.kind == DoubtKind::Problem {
                    student.notes.push(format!("{label}{doubt}"));
                }
                ids.push(student.id.clone());
            }
            class.flags.push(ClassFlag { problem: problem.id.clone(), doubt, students: ids });
        }
    }
}

/// `label` names the problem, where there are several.
fn flag_student(student: &mut Student, problem_index: usize, label: &str, doubt: &Doubt) {
    let note = format!("{label}{doubt}");
    // A comparison is said once for the class, and points that the teacher set settle any doubt.
    if doubt.kind != DoubtKind::Comparison && !student.marks[problem_index].overridden {
        student.attention.push(note.clone());
        student.flags.push(doubt.kind);
    }
    // A result's notes may state the same cause, without its remedy. Say it once. Reports keep both
    // as text, so texts are compared. No rewording can part them: each is a `note_label` and then
    // the `Display` of a `DoubtCause`.
    let bare_cause = format!("{label}{}", doubt.cause);
    student.notes.retain(|earlier| *earlier != bare_cause && *earlier != note);
    student.notes.push(note);
}

/// A doubt that only the results of many students show.
struct SharedDoubt {
    doubt: Doubt,
    /// The indices in the class of those whom it concerns.
    students: Vec<usize>,
}

/// `results` are the whole class's, on one problem.
fn shared_doubts(results: &[&SubmissionResult]) -> Vec<SharedDoubt> {
    let mut doubts = nobody_builds(results);
    if let Some(doubt) = nobody_passes(results) {
        doubts.push(doubt);
    }
    if let Some(Outvoted { cause, students }) = outvoted::find(results) {
        doubts.push(SharedDoubt { doubt: cause.into(), students });
    }
    doubts.extend(kinder_comparisons(results));
    doubts
}

/// One doubt if no program of the class compiles, or else one for each language in which none does.
fn nobody_builds(results: &[&SubmissionResult]) -> Vec<SharedDoubt> {
    if let Some(whole_class) = nobody_builds_in(None, results) {
        return vec![whole_class];
    }
    let languages: BTreeSet<_> = results.iter().filter_map(|result| language_of(result)).collect();
    languages.into_iter().filter_map(|language| nobody_builds_in(Some(language), results)).collect()
}

/// The doubt that no program in `language` builds. For `None`, all programs count.
fn nobody_builds_in(language: Option<&str>, results: &[&SubmissionResult]) -> Option<SharedDoubt> {
    let mut students = Vec::new();
    for (index, result) in results.iter().enumerate() {
        if language.is_some() && language_of(result) != language {
            continue;
        }
        if result.has_run() {
            return None;
        }
        if result.verdict == Verdict::CompileError {
            students.push(index);
        }
    }
    if students.len() < FEWEST_TO_SUSPECT_PROBLEM {
        return None;
    }
    let language = language.map(str::to_owned);
    let doubt = Doubt::from(DoubtCause::NobodyBuilds { programs: students.len(), language });
    Some(SharedDoubt { doubt, students })
}

fn language_of(result: &SubmissionResult) -> Option<&str> {
    result.build.as_ref().map(|build| build.language.as_str())
}

/// How a class did on one case.
#[derive(Default)]
struct CaseTally {
    passed: usize,
    failed: usize,
}

fn nobody_passes(results: &[&SubmissionResult]) -> Option<SharedDoubt> {
    let mut tallies: HashMap<&str, CaseTally> = HashMap::new();
    for case in results.iter().flat_map(|result| &result.cases) {
        let tally = tallies.entry(&case.name).or_default();
        if case.verdict == Verdict::Accepted {
            tally.passed += 1;
        } else if case.verdict.is_failure() {
            tally.failed += 1;
        }
    }

    let students: Vec<_> = (0..results.len()).filter(|&index| results[index].has_run()).collect();
    let all_cases = &results[*students.first()?].cases;
    let mut unpassed = Vec::new();
    for case in all_cases {
        let tally = &tallies[case.name.as_str()];
        if !case.free && tally.passed == 0 && tally.failed >= FEWEST_TO_SUSPECT_PROBLEM {
            unpassed.push(case.name.clone());
        }
    }
    if unpassed.is_empty() {
        return None;
    }
    let doubt = Doubt::from(DoubtCause::NobodyPasses {
        programs: students.len(),
        cases: unpassed,
        total_cases: all_cases.len(),
    });
    Some(SharedDoubt { doubt, students })
}

/// What a kinder comparison could do for one student.
struct ComparisonNeed {
    student: usize,
    /// Passes each of the student's cases that any kinder comparison passes.
    kinder: KinderComparison,
    /// No case fails for another reason.
    passes_all: bool,
}

fn comparison_need(student: usize, result: &SubmissionResult) -> Option<ComparisonNeed> {
    let doubts = case_doubts_by_kind(result).remove(&DoubtKind::Comparison)?;
    Some(ComparisonNeed {
        student,
        kinder: merged_comparison(&doubts)?,
        passes_all: result.count(Verdict::Accepted) + doubts.len() == result.cases.len(),
    })
}

/// One doubt for each comparison that some student needs, with all whom it would give points.
fn kinder_comparisons(results: &[&SubmissionResult]) -> Vec<SharedDoubt> {
    let needs: Vec<_> = results
        .iter()
        .enumerate()
        .filter_map(|(student, result)| comparison_need(student, result))
        .collect();
    let mut comparisons: Vec<_> = needs.iter().map(|need| need.kinder).collect();
    // The comparisons are listed in the alphabetical order of their flags.
    comparisons.sort_by_cached_key(KinderComparison::to_string);
    comparisons.dedup();

    let judged = results.iter().filter(|result| result.score.is_some()).count();
    let mut doubts = Vec::new();
    for kinder in comparisons {
        let helped: Vec<_> = needs
            .iter()
            .filter(|need| kinder.covers(need.kinder) && results[need.student].has_lost_points())
            .collect();
        if helped.is_empty() {
            continue;
        }
        let would_pass = helped.iter().filter(|need| need.passes_all).count();
        let doubt = Doubt::from(DoubtCause::StrictComparisonInClass {
            kinder,
            judged,
            would_pass,
            would_improve: helped.len() - would_pass,
        });
        let students = helped.iter().map(|need| need.student).collect();
        doubts.push(SharedDoubt { doubt, students });
    }
    doubts
}
