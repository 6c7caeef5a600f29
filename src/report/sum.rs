//! How a student's total comes about.

use crate::model::{Mark, Report, Student, SubmissionResult};
use crate::support::units::{decimal, plural};

/// `20 + 7 + 4 = 31, less 20% for 2 days = 24.8`: each problem's points, the manual marks, and the
/// penalty. `None` if there is no total, or it is simply one problem's points.
pub fn of_total(report: &Report, student: &Student) -> Option<String> {
    let class = report.class.as_ref()?;
    let total = student.total?;
    let records = report.records();
    let record = records.iter().find(|record| record.student.id == student.id)?;
    let is_alone = student.marks.len() + class.manual.len() == 1;
    let mut has_rules = false;
    let mut terms = Vec::new();
    for (result, mark) in record.marked() {
        let deducted = less_rules(result, mark);
        has_rules |= deducted.is_some();
        terms.push(match deducted {
            Some(term) if is_alone => term,
            Some(term) => format!("({term})"),
            None => number(mark.points.unwrap_or(0.0)),
        });
    }
    terms
        .extend(class.manual.iter().map(|mark| number(student.manual_points(mark).unwrap_or(0.0))));
    let has_penalty = student.penalty > 0.0;
    if is_alone && !has_rules && !has_penalty {
        return None;
    }

    let mut sum = terms.join(" + ");
    if !is_alone || has_rules {
        sum += &format!(" = {}", number(total + student.penalty));
    }
    if has_penalty {
        sum += &format!(", less {} = {}", penalty(student), number(total));
    }
    Some(sum)
}

/// `100, less 50% for a rule`, if broken rules have cost points.
fn less_rules(result: &SubmissionResult, mark: &Mark) -> Option<String> {
    let earned: f64 = result.groups.iter().map(|group| group.score).sum();
    if mark.overridden || result.broken_rules.is_empty() || earned <= 0.0 {
        return None;
    }
    let amounts = result.broken_rules.iter().map(|rule| match rule.penalty.percent() {
        Some(percent) => format!("{}%", number(percent)),
        None => number(rule.penalty.points_off(earned)),
    });
    let amounts: Vec<_> = amounts.collect();
    let rules = if amounts.len() == 1 { "a rule" } else { "rules" };
    Some(format!("{}, less {} for {rules}", number(earned), amounts.join(" and ")))
}

fn penalty(student: &Student) -> String {
    let amount = match student.penalty_percent {
        Some(percent) => format!("{}%", number(percent)),
        None => number(student.penalty),
    };
    match student.days_late {
        _ if !student.late => format!("a penalty of {amount}"),
        Some(days) => format!("{amount} for {}", plural(days as usize, "day")),
        None => format!("{amount} for late work"),
    }
}

fn number(points: f64) -> String {
    decimal(points, 2)
}
