//! Looks at lost points for signs that the cause is not the program's, and tells the teacher.
//!
//! Whatever sees such a sign records a [`Doubt`] on a case or a result. This module only reads
//! results: it picks the doubts that matter, and adds those that only a whole class shows. It
//! changes no grade.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use super::missing_library;
use crate::model::{ClassFlag, Doubt, DoubtKind, Report, Student, SubmissionResult, Verdict};
use crate::support::groups::{distinct, grouped};
use crate::support::text::first_few;
use crate::support::units::plural;

/// Fewer programs than this may all fail by chance.
const LARGE_ENOUGH: usize = 5;

/// The doubts that matter about one result. Those of its cases are summed up by kind.
pub fn of_result(result: &SubmissionResult) -> Vec<Doubt> {
    let is_short = result.verdict != Verdict::Accepted || has_lost_points(result);
    let always = |doubt: &Doubt| may_win_points(doubt) || doubt.kind == DoubtKind::Interpreter;
    let own = result.doubts.iter().filter(|doubt| is_short || always(doubt));
    let mut doubts: Vec<_> = own.cloned().collect();
    if doubts.iter().all(|doubt| !matches!(doubt.kind, DoubtKind::Include | DoubtKind::Driver)) {
        doubts.extend(missing_library::doubt(result));
    }
    for (kind, all) in of_cases(result) {
        let cases = plural(all.len(), "case");
        doubts.push(match KinderSetting::of(result) {
            Some((setting, _)) if kind == DoubtKind::Comparison => Doubt::new(
                kind,
                format!("{} in {cases}", all[0].cause),
                format!("`{setting}` accepts that output"),
            ),
            _ => Doubt { cause: format!("{} ({cases})", all[0].cause), ..all[0].clone() },
        });
    }
    doubts
}

fn may_win_points(doubt: &Doubt) -> bool {
    matches!(doubt.kind, DoubtKind::Language | DoubtKind::Unstable)
}

fn has_lost_points(result: &SubmissionResult) -> bool {
    result.score.is_some_and(|score| score < result.max_score)
}

fn of_cases(result: &SubmissionResult) -> BTreeMap<DoubtKind, Vec<&Doubt>> {
    let failed = result.cases.iter().filter(|case| case.verdict.is_failure());
    // A program that prompts does so in every case. One that passes some has printed too much.
    let may_prompt = result.count(Verdict::Accepted) == 0;
    let doubts = failed.filter_map(|case| case.doubt.as_deref());
    let doubts = doubts.filter(|doubt| may_prompt || !doubt.remedy.starts_with("--compare ending"));
    grouped(doubts.map(|doubt| (doubt.kind, doubt)))
}

/// Adds the flags to a whole class's report: to the class, and to its students' notes.
pub fn flag_class(report: &mut Report) {
    let Report { class: Some(class), problems, results, .. } = report else { return };
    for (at, problem) in problems.iter().enumerate() {
        let label = if problems.len() > 1 { format!("{}: ", problem.id) } else { String::new() };
        let results: Vec<_> = results.iter().skip(at).step_by(problems.len()).collect();
        for (student, result) in class.students.iter_mut().zip(&results) {
            let has_full_points = result.score.is_some() && !has_lost_points(result);
            for doubt in of_result(result) {
                let is_moot = has_full_points && !may_win_points(&doubt);
                if !is_moot {
                    flag_student(student, at, format!("{label}{doubt}"), doubt.kind);
                }
            }
        }
        let suspicions = nobody_builds(&results).into_iter().chain(nobody_passes(&results));
        for (doubt, students) in suspicions.chain(kinder_comparisons(&results)) {
            for &at in students.iter().filter(|_| doubt.kind == DoubtKind::Problem) {
                class.students[at].notes.push(format!("{label}{doubt}"));
            }
            let students: Vec<_> =
                students.iter().map(|&at| class.students[at].id.clone()).collect();
            class.flags.push(ClassFlag { problem: problem.id.clone(), doubt, students });
        }
    }
}

fn flag_student(student: &mut Student, problem: usize, note: String, kind: DoubtKind) {
    // A comparison is said once for the class, and points that the teacher set settle any doubt.
    if kind != DoubtKind::Comparison && !student.marks[problem].overridden {
        student.attention.push(note.clone());
        student.flags.push(kind);
    }
    // The student may have been told the cause, without the remedy.
    student.notes.retain(|earlier| !note.starts_with(earlier));
    student.notes.push(note);
}

/// A doubt, and the places of the results that it concerns.
type Shared = (Doubt, Vec<usize>);

fn places(
    results: &[&SubmissionResult],
    is_wanted: impl Fn(&SubmissionResult) -> bool,
) -> Vec<usize> {
    (0..results.len()).filter(|&at| is_wanted(results[at])).collect()
}

/// In the whole class, or else in one language.
fn nobody_builds(results: &[&SubmissionResult]) -> Vec<Shared> {
    fn language(result: &SubmissionResult) -> Option<&str> {
        result.build.as_ref().map(|build| &*build.language)
    }
    let none_of = |wanted: Option<&str>| {
        let is_wanted = |it: &SubmissionResult| wanted.is_none() || language(it) == wanted;
        let broken = places(results, |it| is_wanted(it) && it.verdict == Verdict::CompileError);
        let any_ran = results.iter().any(|it| is_wanted(it) && it.has_run());
        (broken.len() >= LARGE_ENOUGH && !any_ran).then(|| {
            let which = wanted.map(|name| format!(" in {name}")).unwrap_or_default();
            let cause = format!("none of the {} programs{which} compiles", broken.len());
            let remedy =
                "suspect the problem first: check its supplied files and the compiler's flags";
            (Doubt::new(DoubtKind::Problem, cause, remedy), broken)
        })
    };
    let languages: BTreeSet<_> = results.iter().filter_map(|result| language(result)).collect();
    match none_of(None) {
        Some(everyone) => vec![everyone],
        None => languages.into_iter().filter_map(|name| none_of(Some(name))).collect::<Vec<_>>(),
    }
}

fn nobody_passes(results: &[&SubmissionResult]) -> Option<Shared> {
    let mut counts = HashMap::<&str, (usize, usize)>::new();
    for case in results.iter().flat_map(|result| &result.cases) {
        let (passed, failed) = counts.entry(&case.name).or_default();
        *passed += usize::from(case.verdict == Verdict::Accepted);
        *failed += usize::from(case.verdict.is_failure());
    }
    let ran = places(results, |result| result.has_run());
    let cases = &results[*ran.first()?].cases;
    let names = cases.iter().map(|case| case.name.clone());
    let unpassed: Vec<_> =
        names.filter(|name| matches!(counts[&**name], (0, LARGE_ENOUGH..))).collect();
    let which = match unpassed.len() {
        0 => return None,
        1 => format!("case {}", unpassed[0]),
        all if all == cases.len() => "any case".to_owned(),
        _ => format!("the cases {}", first_few(unpassed)),
    };
    let cause = format!("none of the {} programs that ran passes {which}", ran.len());
    let remedy = "suspect the problem first: check the answers, the comparison and the limits";
    Some((Doubt::new(DoubtKind::Problem, cause, remedy), ran))
}

/// One for each setting that some result needs, with all the results that it would help.
fn kinder_comparisons(results: &[&SubmissionResult]) -> Vec<Shared> {
    let needs: Vec<_> = results.iter().map(|result| KinderSetting::of(result)).collect();
    let settings = distinct(needs.iter().flatten().map(|(setting, _)| setting));
    let judged = results.iter().filter(|result| result.score.is_some()).count();
    let shared = |setting: &KinderSetting| {
        let helps = |at: usize| {
            let (need, is_enough) = needs[at].as_ref().filter(|_| has_lost_points(results[at]))?;
            (setting.clone().with(&need.to_string()) == *setting).then_some((at, *is_enough))
        };
        let helped: Vec<_> = (0..results.len()).filter_map(helps).collect();
        let passing = helped.iter().filter(|(_, is_enough)| *is_enough).count();
        let cause = match (passing, helped.len() - passing) {
            (0, 0) => return None,
            (0, partly) => format!("{partly} of {judged} would pass more cases with `{setting}`"),
            (_, 0) => format!("{passing} of {judged} would pass with `{setting}`"),
            (_, partly) => format!(
                "{passing} of {judged} would pass with `{setting}`, and {partly} more would pass more cases"
            ),
        };
        let doubt =
            Doubt::new(DoubtKind::Comparison, cause, "if that is fair, grade again with it");
        Some((doubt, helped.into_iter().map(|(at, _)| at).collect::<Vec<_>>()))
    };
    settings.into_iter().filter_map(shared).collect::<Vec<_>>()
}

/// The flags of a kinder comparison, each with its value.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct KinderSetting(BTreeMap<String, String>);

impl KinderSetting {
    /// What would pass every case of `result` that some setting passes, and whether no other fails.
    fn of(result: &SubmissionResult) -> Option<(Self, bool)> {
        let (_, doubts) = of_cases(result).into_iter().find(|it| it.0 == DoubtKind::Comparison)?;
        let setting = doubts.iter().fold(Self::default(), |all, doubt| all.with(&doubt.remedy));
        Some((setting, result.count(Verdict::Accepted) + doubts.len() == result.cases.len()))
    }

    /// Of two values the kinder stays: the larger tolerance, and `ending` over `tokens` over `lines`.
    fn with(mut self, flags: &str) -> Self {
        for flag in flags.split("--").skip(1) {
            let (name, value) = flag.trim().split_once(' ').unwrap_or((flag.trim(), ""));
            let kept = self.0.entry(name.to_owned()).or_default();
            let kindness = |value: &str| {
                let mode = ["lines", "tokens", "ending"].iter().position(|mode| *mode == value);
                (value.parse::<f64>().ok(), mode)
            };
            if kindness(value) > kindness(kept) {
                *kept = value.to_owned();
            }
        }
        // A tolerance compares tokens anyway.
        if self.0.contains_key("float-tolerance") {
            self.0.retain(|name, value| name != "compare" || value == "ending");
        }
        self
    }
}

impl fmt::Display for KinderSetting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let flags = self.0.iter().map(|(name, value)| format!("--{name} {value}"));
        f.write_str(&flags.map(|flag| flag.trim_end().to_owned()).collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_settings_that_cases_need_add_up_to_one_that_can_be_typed() {
        for (needs, all) in [
            (["--ignore-case", "--compare tokens"], "--compare tokens --ignore-case"),
            (["--compare tokens", "--compare lines"], "--compare tokens"),
            (["--compare tokens", "--compare ending"], "--compare ending"),
            (["--float-tolerance 1e-6", "--float-tolerance 1e-3"], "--float-tolerance 1e-3"),
            (["--float-tolerance 1e-4", "--compare lines"], "--float-tolerance 1e-4"),
        ] {
            let [one, other] = needs;
            for setting in [
                KinderSetting::default().with(one).with(other),
                KinderSetting::default().with(other).with(one),
            ] {
                assert_eq!(setting.to_string(), all);
            }
        }
    }
}
