//! The histogram of the totals, and each case's pass rate.

use std::collections::{BTreeMap, HashMap};

use maud::{Markup, html};

use super::{ClassPage, filter};
use crate::model::Verdict;
use crate::report::html::widgets::{NO_GRADE, text};
use crate::support::units::{plural, tidy};

/// One for each tenth of the full points, and one for all of them.
const BINS: usize = 11;

pub fn histogram(page: &ClassPage) -> Markup {
    let full = page.report.full_points();
    let mut bins: [Vec<usize>; BINS] = Default::default();
    let mut ungraded = Vec::new();
    for (number, student) in page.class.students.iter().enumerate() {
        match student.total {
            Some(total) => bins[bin_of(total, full)].push(number),
            None if student.excused => {}
            None => ungraded.push(number),
        }
    }
    let tallest = bins.iter().map(Vec::len).max().unwrap_or_default().max(1);
    html! {
        section.card #scores {
            header.bar {
                h2 { "Scores" }
                span.faint { "% of the full points" }
                @if !ungraded.is_empty() {
                    @let content = format!("{} without a grade", ungraded.len());
                    (filter("link", "Without a grade", &ungraded, content))
                }
            }
            div.histogram {
                @for (bin, students) in bins.iter().enumerate() {
                    @let label = format!("{}: {}", range(bin), plural(students.len(), "student"));
                    (filter("bin", &label, students, bar(bin, students.len(), tallest)))
                }
            }
        }
    }
}

fn bar(bin: usize, count: usize, tallest: usize) -> Markup {
    // Room is left above for the count, and one student among thousands is still seen.
    let height = (count * 84).div_ceil(tallest);
    html! {
        svg aria-hidden="true" {
            rect x="0" y={ (100 - height) "%" } width="100%" height={ (height) "%" } rx="3" {}
            @if count > 0 { text x="50%" y={ (100 - height) "%" } dy="-5" { (count) } }
        }
        span aria-hidden="true" { (bin * 10) }
    }
}

fn bin_of(total: f64, full: f64) -> usize {
    if total >= full { BINS - 1 } else { (tidy(total / full * 10.0) as usize).min(BINS - 2) }
}

fn range(bin: usize) -> String {
    match bin * 10 {
        100 => "Full points".to_owned(),
        least => format!("From {least}% to under {}%", least + 10),
    }
}

/// The verdicts of all students on one case.
#[derive(Default)]
struct CaseCounts {
    verdicts: BTreeMap<Verdict, usize>,
    failing: Vec<usize>,
}

pub fn pass_rates(page: &ClassPage, problem: usize) -> Markup {
    let mut names = Vec::new();
    let mut tallies: HashMap<&str, CaseCounts> = HashMap::new();
    for (student, result) in page.results(problem) {
        for case in &result.cases {
            let tally = tallies.entry(&case.name).or_insert_with(|| {
                names.push(case.name.as_str());
                CaseCounts::default()
            });
            if case.verdict.is_failure() {
                tally.failing.push(student);
            } else if case.verdict != Verdict::Accepted {
                continue;
            }
            *tally.verdicts.entry(case.verdict).or_default() += 1;
        }
    }
    html! {
        section.card {
            h2 { "Pass rate of each case" }
            p.faint {
                @if names.is_empty() { "No program was run." } @else { "Of the programs that were judged on it." }
            }
            div.rates data-part=(problem) {
                @if names.len() > 1 {
                    div.order role="group" aria-label="Order of the cases" {
                        button.chip data-order="0" aria-pressed="true" { "By case" }
                        button.chip data-order="1" aria-pressed="false" { "Lowest first" }
                        button.chip data-order="-1" aria-pressed="false" { "Highest first" }
                    }
                }
                @for (place, name) in names.into_iter().enumerate() {
                    (rate(&page.label_of(problem), place, name, &tallies[name]))
                }
            }
        }
    }
}

fn rate(problem_label: &str, place: usize, name: &str, tally: &CaseCounts) -> Markup {
    let judged: usize = tally.verdicts.values().sum();
    let passed = judged - tally.failing.len();
    // Each verdict's part of the bar starts where those before it end.
    let start_of =
        |verdict| -> usize { tally.verdicts.range(..verdict).map(|(_, count)| count).sum() };
    let content = html! {
        span.name { (text(name)) } " "
        svg viewBox={ "0 0 " (judged.max(1)) " 1" } preserveAspectRatio="none" aria-hidden="true" {
            @for (&verdict, count) in &tally.verdicts {
                rect.(verdict) x=(start_of(verdict)) width=(count) height="1" {}
            }
        }
        b { (percent(passed, judged)) } " "
        small { (passed) "/" (judged) }
    };
    let failures = tally.verdicts.iter().filter(|(verdict, _)| verdict.is_failure());
    let failures: Vec<_> = failures.map(|(verdict, count)| format!("{count} {verdict}")).collect();
    let label = if failures.is_empty() {
        format!("{problem_label}No one fails {}", text(name))
    } else {
        format!("{problem_label}Failing {}: {}", text(name), failures.join(", "))
    };
    let share = (judged > 0).then(|| passed as f64 / judged as f64);
    html! {
        div data-place=(place) data-rate=[share] data-case=(text(name)) {
            (filter("rate", &label, &tally.failing, content))
        }
    }
}

/// Rounded, but 100% is everyone and 0% is no one.
fn percent(part: usize, whole: usize) -> String {
    match (part * 100 + whole / 2).checked_div(whole) {
        None => NO_GRADE.to_owned(),
        Some(percent) if part == 0 || part == whole => format!("{percent}%"),
        Some(percent) => format!("{}%", percent.clamp(1, 99)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_hides_no_last_failure_and_no_first_pass() {
        let rates = [(3, 7), (2999, 3000), (1, 3000), (0, 9), (9, 9), (0, 0)];
        let shown = rates.map(|(part, whole)| percent(part, whole));
        assert_eq!(shown, ["43%", "99%", "1%", "0%", "100%", "–"]);
    }

    #[test]
    fn only_full_points_reach_the_last_bin() {
        let totals = [0.0, 0.69, 0.7, 2.1, 6.999_999_999_99, 7.0, 9.0];
        assert_eq!(totals.map(|total| bin_of(total, 7.0)), [0, 0, 1, 3, 9, 10, 10]);
    }
}
