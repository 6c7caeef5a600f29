//! "Common mistakes": groups of students whose programs fail in the same way.

use std::collections::HashMap;

use maud::{Markup, html};
use toml::Value;

use super::{ClassPage, filter};
use crate::judge::diagnose::likeness::{self, StatedCause};
use crate::judge::diagnose::mistakes::{self, Alike, Likeness};
use crate::model::{CaseResult, Crash, Failure, KnownMistake, SubmissionResult, Verdict};
use crate::report::html::widgets::{badge, prose, text, verbatim};
use crate::support::groups::grouped;
use crate::support::text::{clip, shortened};
use crate::support::units::plural;

/// So many of the largest groups are listed, and the others only if they match a known mistake.
const LISTED_GROUPS: usize = 8;
const NAMED_STUDENTS: usize = 6;
const NAMED_CASES: usize = 3;
const MESSAGE_COLUMNS: usize = 100;

pub struct FailureGroups<'a> {
    problem: usize,
    /// The largest first.
    groups: Vec<MistakeGroup<'a>>,
    group_of_student: HashMap<usize, usize>,
}

pub struct MistakeGroup<'a> {
    students: Vec<usize>,
    /// Those who break its rule too, but whose own group is another.
    joined: Vec<usize>,
    /// The failures that all its students share.
    failures: Vec<Failure>,
    /// What went wrong, as far as the results say.
    title: String,
    /// The message of the first student's first failure, unless the title says it all.
    first_message: Option<String>,
    /// Several known mistakes may fail in one way; the cases then cannot tell them apart.
    mistakes: Vec<&'a KnownMistake>,
}

impl<'a> FailureGroups<'a> {
    pub fn find(page: &ClassPage<'a>, problem: usize) -> Self {
        let all: Vec<_> = page.results(problem).map(|(_, result)| result).collect();
        let known = &page.class.known_mistakes;
        let mut groups = Vec::new();
        for Alike { likeness, students, joined } in mistakes::groups(&all, known) {
            let results: Vec<_> = students.iter().map(|&student| all[student]).collect();
            let group = match likeness {
                Likeness::Failures(failures) => MistakeGroup {
                    mistakes: mistakes::known_like(results[0], known),
                    ..MistakeGroup::of_failures(students, results[0], failures)
                },
                Likeness::Cause(_, normalized) => {
                    MistakeGroup::of_cause(students, &results, &normalized)
                }
                Likeness::FailedCases(failures) => {
                    let fails_all = failures.len() == results[0].cases.len();
                    let which = if fails_all { "All cases" } else { "The same cases" };
                    MistakeGroup::titled(
                        format!("{which} fail, in different ways"),
                        students,
                        failures,
                    )
                }
                Likeness::Rule(message) => {
                    MistakeGroup::titled(format!("Breaks a rule: {message}"), students, Vec::new())
                }
            };
            let group = MistakeGroup { joined, ..group };
            if group.everyone().len() > 1 || !group.mistakes.is_empty() {
                groups.push(group);
            }
        }

        let mut group_of_student = HashMap::new();
        for (index, group) in groups.iter().enumerate() {
            group_of_student.extend(group.students.iter().map(|&student| (student, index)));
        }
        Self { problem, groups, group_of_student }
    }

    pub fn group_of(&self, student: usize) -> Option<&MistakeGroup<'a>> {
        self.group_of_student.get(&student).map(|&index| &self.groups[index])
    }

    pub fn render(&self, page: &ClassPage) -> Markup {
        let (largest, smaller) = self.groups.split_at(self.groups.len().min(LISTED_GROUPS));
        let named = smaller.iter().filter(|group| !group.mistakes.is_empty());
        let listed: Vec<_> = largest.iter().chain(named).collect();
        html! {
            section.card {
                h2 { "Common mistakes" }
                p.faint {
                    @if listed.is_empty() {
                        "No two students fail in the same way, and none as a known wrong submission does."
                    } @else {
                        "Students with the same compile error, exception or wrong outputs, or else the same failed cases."
                    }
                }
                ul.listing.alike {
                    @for group in &listed { li { (self.entry(page, group)) } }
                }
                @if listed.len() < self.groups.len() {
                    p.faint {
                        "And " (plural(self.groups.len() - listed.len(), "smaller group"))
                        ", each shown with its students' work."
                    }
                }
            }
        }
    }

    fn entry(&self, page: &ClassPage, group: &MistakeGroup) -> Markup {
        let everyone = group.everyone();
        let count = everyone.len();
        html! {
            (group.filter(&page.label_of(self.problem), "count", html! { b { (count) } @if count == 1 { " student" } @else { " students" } }))
            div {
                @if group.mistakes.is_empty() {
                    p { b { (text(&group.title)) } }
                    @if let Some(message) = &group.first_message { p.faint { code { (message) } } }
                }
                (group.explanation())
                p.faint { (group.failed_cases()) }
                p.names {
                    @for &student in everyone.iter().take(NAMED_STUDENTS) {
                        (page.student_button(student, Some(self.problem))) " "
                    }
                    @if count > NAMED_STUDENTS { span.faint { "and " (count - NAMED_STUDENTS) " more" } }
                }
                (self.comments(page, group))
            }
        }
    }

    /// The teacher's comments for the group, or else the lines that would give one.
    fn comments(&self, page: &ClassPage, group: &MistakeGroup) -> Markup {
        let problem = &page.report.problems[self.problem].id;
        let id_of = |student: usize| page.records[student].student.id.as_str();
        let mut given = page.class.mistake_comments.iter().collect::<Vec<_>>();
        given.retain(|comment| {
            let example = comment.mistake.as_ref().and_then(|mistake| mistake.student.as_deref());
            comment.problem == *problem
                && group.students.iter().any(|&student| Some(id_of(student)) == example)
        });
        let mut lines = format!("[[mistakes]]\nlike = {}\n", Value::from(id_of(group.students[0])));
        if page.report.problems.len() > 1 {
            lines += &format!("problem = {}\n", Value::from(problem.as_str()));
        }
        lines += "comment = \"\"";
        html! {
            @for given in &given { p { "Your comment: " q { (prose(&given.comment)) } } }
            @if given.is_empty() {
                details.more {
                    summary { "Write one comment for them" }
                    p.faint { "Add this to the adjustments file, fill it in, and grade again." }
                    (verbatim(&lines))
                }
            }
        }
    }
}

impl MistakeGroup<'_> {
    fn everyone(&self) -> Vec<usize> {
        [self.students.as_slice(), &self.joined].concat()
    }

    fn titled(title: String, students: Vec<usize>, failures: Vec<Failure>) -> Self {
        Self {
            students,
            joined: Vec::new(),
            failures,
            title,
            first_message: None,
            mistakes: Vec::new(),
        }
    }

    fn of_failures(students: Vec<usize>, first: &SubmissionResult, failures: Vec<Failure>) -> Self {
        let failed: Vec<_> = likeness::failed_cases(first).collect();
        let first_failed = failed[0];
        let message = clip(
            first_failed.message.lines().next().unwrap_or_default().as_bytes(),
            MESSAGE_COLUMNS,
        );
        let is_exit_code = matches!(first_failed.how_it_crashed(), Some(Crash::ExitCode { .. }));
        let title = shared_doubt(&failed).unwrap_or(match first_failed.verdict {
            Verdict::WrongAnswer => "the same wrong output",
            Verdict::RuntimeError if is_exit_code => "the same exit code",
            Verdict::RuntimeError => "the same crash",
            verdict => verdict.meaning(),
        });
        let mut title = title.to_owned();
        if let Some(first) = title.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        Self { first_message: Some(message), ..Self::titled(title, students, failures) }
    }

    /// `normalized` is their cause without its names and numbers, for where those differ.
    fn of_cause(
        students: Vec<usize>,
        results: &[&SubmissionResult],
        normalized: &StatedCause,
    ) -> Self {
        let own = likeness::stated_cause(results[0]).expect("the group was formed by its cause");
        let is_shared =
            results.iter().all(|result| likeness::stated_cause(result).as_ref() == Some(&own));
        let mut failures = likeness::failures(results[0]);
        for other in results.iter().map(|result| likeness::failures(result)) {
            failures.retain(|one| {
                other.iter().any(|theirs| theirs.case == one.case && theirs.verdict == one.verdict)
            });
        }
        let kind = match results[0].verdict {
            Verdict::CompileError => "Does not compile: ",
            Verdict::WrongAnswer => "Nearly right: ",
            _ => "",
        };
        let shown = |cause: &StatedCause| shortened(&cause.to_string(), MESSAGE_COLUMNS);
        let cause = shown(if is_shared { &own } else { normalized });
        let first_message = if is_shared { None } else { Some(format!("as in: {}", shown(&own))) };
        Self { first_message, ..Self::titled(format!("{kind}{cause}"), students, failures) }
    }

    /// The known mistakes that it is like, in their own words. The cause may still be another.
    pub fn mistake(&self) -> Option<String> {
        let words: Vec<_> = self.mistakes.iter().map(|known| words(known)).collect();
        (!words.is_empty()).then(|| format!("Looks like: {}", words.join(" Or: ")))
    }

    /// The note in the panel of each of its students.
    pub fn aside(&self, problem_label: &str) -> Markup {
        let others = self.everyone().len() - 1;
        html! {
            aside.notice {
                @if !self.mistakes.is_empty() { (self.explanation()) }
                @if others > 0 {
                    (self.filter(problem_label, "link", html! { "Fails in the same way as " (plural(others, "other student")) }))
                }
            }
        }
    }

    fn filter(&self, problem_label: &str, class: &str, content: Markup) -> Markup {
        let label = self.mistake().unwrap_or_else(|| text(&self.title));
        filter(class, &format!("{problem_label}{label}"), &self.everyone(), content)
    }

    fn explanation(&self) -> Markup {
        html! {
            @for (index, known) in self.mistakes.iter().enumerate() {
                @if !known.mistake.is_empty() {
                    p { @if index > 0 { "Or: " } @else { "Looks like: " } b { (prose(&known.mistake)) } }
                }
                p.faint { "Fails like " code { (text(&known.submission)) } ", perhaps for another reason." }
            }
        }
    }

    fn failed_cases(&self) -> Markup {
        let by_verdict =
            grouped(self.failures.iter().map(|failure| (failure.verdict, failure.case.as_str())));
        html! {
            @for (verdict, cases) in by_verdict {
                (badge(verdict)) " " (text(&cases[..cases.len().min(NAMED_CASES)].join(", ")))
                @if cases.len() > NAMED_CASES { " and " (cases.len() - NAMED_CASES) " more" }
                " "
            }
        }
    }
}

/// The sentence that the doubts of all these cases state, if there is one. The sentence titles a
/// group, and plays no part in forming it.
fn shared_doubt<'a>(cases: &[&'a CaseResult]) -> Option<&'a str> {
    let cause = &cases.first()?.doubt.as_ref()?.cause;
    let is_shared =
        cases.iter().all(|case| case.doubt.as_ref().is_some_and(|doubt| doubt.cause == *cause));
    is_shared.then_some(cause)
}

fn words(known: &KnownMistake) -> String {
    prose(if known.mistake.is_empty() { &known.submission } else { &known.mistake })
}
