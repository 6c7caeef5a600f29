//! How a student's total comes about.

use crate::model::{Class, Student};
use crate::support::units::{decimal, plural};

/// `20 + 7 + 4 = 31, less 20% for 2 days = 24.8`: each problem's points, the manual marks, and the
/// penalty. `None` if there is no total, or it is simply one problem's points.
pub fn of_total(class: &Class, student: &Student) -> Option<String> {
    let total = student.total?;
    let judged = student.marks.iter().map(|mark| mark.points);
    let manual = class.manual.iter().map(|mark| student.manual_points(mark));
    let terms: Vec<_> = judged.chain(manual).map(|points| number(points.unwrap_or(0.0))).collect();
    let has_penalty = student.penalty > 0.0;
    if terms.len() == 1 && !has_penalty {
        return None;
    }

    let mut sum = terms.join(" + ");
    if terms.len() > 1 {
        sum += &format!(" = {}", number(total + student.penalty));
    }
    if has_penalty {
        sum += &format!(", less {} = {}", penalty(student), number(total));
    }
    Some(sum)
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
