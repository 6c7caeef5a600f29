//! "Common mistakes": groups of students whose programs fail in the same way.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use maud::{Markup, html};

use super::{ClassPage, filter};
use crate::judge::likeness;
use crate::model::{Failure, KnownMistake};
use crate::report::html::widgets::{badge, prose, text};
use crate::support::text::clip;
use crate::support::units::plural;

/// Smaller groups than these are listed only if they match a known mistake.
const LISTED_GROUPS: usize = 8;
const NAMED_STUDENTS: usize = 6;
const NAMED_CASES: usize = 3;
const MESSAGE_COLUMNS: usize = 100;

pub struct FailureGroups<'a> {
    problem: usize,
    /// The largest first.
    groups: Vec<Group<'a>>,
    group_of_student: HashMap<usize, usize>,
}

pub struct Group<'a> {
    students: Vec<usize>,
    failures: Vec<Failure>,
    /// The message of the first student's first failure.
    first_message: String,
    /// Several may fail in one way; the cases then cannot tell them apart.
    mistakes: Vec<&'a KnownMistake>,
}

impl<'a> FailureGroups<'a> {
    pub fn find(page: &ClassPage<'a>, place: usize) -> Self {
        let problem = &page.report.problems[place];
        let mut ways = HashMap::<_, Vec<_>>::new();
        // Without a score, only a part of the failures is known.
        for (student, result) in page.results(place).filter(|(_, it)| it.score.is_some()) {
            ways.entry(likeness::failures(result)).or_default().push(student);
        }
        ways.remove(&Vec::new());
        let group = |(failures, students): (Vec<Failure>, Vec<usize>)| {
            let first = &page.records[students[0]].results[place];
            let failed = first.cases.iter().find(|case| case.verdict.is_failure());
            let line = failed.and_then(|case| case.message.lines().next()).unwrap_or_default();
            let first_message = clip(line.as_bytes(), MESSAGE_COLUMNS);
            let known = page.class.known_mistakes.iter();
            let mistakes = known.filter(|it| it.problem == problem.id && it.failures == failures);
            Group { mistakes: mistakes.collect(), students, failures, first_message }
        };
        let mut groups: Vec<_> = ways.into_iter().map(group).collect();
        groups.retain(|group| group.students.len() > 1 || !group.mistakes.is_empty());
        groups.sort_by_key(|group| (Reverse(group.students.len()), group.students[0]));
        let members = groups
            .iter()
            .enumerate()
            .flat_map(|(index, group)| group.students.iter().map(move |&student| (student, index)));
        Self { problem: place, group_of_student: members.collect(), groups }
    }

    pub fn group_of(&self, student: usize) -> Option<&Group<'a>> {
        self.group_of_student.get(&student).map(|&index| &self.groups[index])
    }

    pub fn render(&self, page: &ClassPage) -> Markup {
        let groups = self.groups.iter().enumerate();
        let listed = groups.filter(|(at, it)| *at < LISTED_GROUPS || !it.mistakes.is_empty());
        let listed: Vec<_> = listed.map(|(_, group)| group).collect();
        html! {
            section.card {
                h2 { "Common mistakes" }
                p.faint {
                    @if listed.is_empty() {
                        "No two students fail in the same way, and none as a known wrong submission does."
                    } @else {
                        "Students who fail the same cases with the same wrong outputs or crashes."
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

    fn entry(&self, page: &ClassPage, group: &Group) -> Markup {
        let count = group.students.len();
        html! {
            (group.filter("count", html! { b { (count) } @if count == 1 { " student" } @else { " students" } }))
            div {
                @if group.mistakes.is_empty() {
                    p { b { "Like no known mistake" } }
                    p.faint { code { (group.first_message) } }
                }
                (group.explanation())
                p.faint { (group.failed_cases()) }
                p.names {
                    @for &student in group.students.iter().take(NAMED_STUDENTS) {
                        (page.student_button(student, Some(self.problem))) " "
                    }
                    @if count > NAMED_STUDENTS { span.faint { "and " (count - NAMED_STUDENTS) " more" } }
                }
            }
        }
    }
}

impl Group<'_> {
    /// The known mistakes that it is like, in their own words. The cause may still be another.
    pub fn mistake(&self) -> Option<String> {
        let words: Vec<_> = self.mistakes.iter().map(|known| words(known)).collect();
        (!words.is_empty()).then(|| format!("Looks like: {}", words.join(" Or: ")))
    }

    /// The note in the panel of each of its students.
    pub fn aside(&self) -> Markup {
        let others = self.students.len() - 1;
        html! {
            aside.notice {
                @if !self.mistakes.is_empty() { (self.explanation()) }
                @if others > 0 {
                    (self.filter("link", html! { "Fails in the same way as " (plural(others, "other student")) }))
                }
            }
        }
    }

    fn filter(&self, class: &str, content: Markup) -> Markup {
        let label = self.mistake().unwrap_or("Students who fail in the same way".to_owned());
        filter(class, &label, &self.students, content)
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
        let mut by_verdict = BTreeMap::<_, Vec<_>>::new();
        for failure in &self.failures {
            by_verdict.entry(failure.verdict).or_default().push(failure.case.as_str());
        }
        html! {
            @for (verdict, cases) in by_verdict {
                (badge(verdict)) " " (text(&cases[..cases.len().min(NAMED_CASES)].join(", ")))
                @if cases.len() > NAMED_CASES { " and " (cases.len() - NAMED_CASES) " more" }
                " "
            }
        }
    }
}

fn words(known: &KnownMistake) -> String {
    prose(if known.mistake.is_empty() { &known.submission } else { &known.mistake })
}
