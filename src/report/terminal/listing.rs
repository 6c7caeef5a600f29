//! The table of problems that `ojudge list` prints.

use std::io::{self, Write};

use super::style::aligned;
use crate::problem::{Check, Problem};
use crate::support::files::name_of;
use crate::support::text::visible;
use crate::support::units::{decimal, display_duration};

pub fn render(problems: &[Problem], out: &mut dyn Write) -> io::Result<()> {
    let header =
        ["problem", "cases", "points", "time", "memory", "check", "title"].map(str::to_owned);
    let rows: Vec<_> = [header].into_iter().chain(problems.iter().map(row)).collect();
    aligned(&rows).try_for_each(|line| writeln!(out, "{line}"))
}

fn row(problem: &Problem) -> [String; 7] {
    let info = &problem.info;
    [
        info.id.clone(),
        info.case_count.to_string(),
        decimal(info.points(), 2),
        if problem.timing.inferred {
            "auto".to_owned()
        } else {
            display_duration(problem.limits.time)
        },
        problem.limits.memory.to_string(),
        match &problem.check {
            Check::Compare(how) => how.mode.to_string(),
            Check::Checker(program) | Check::Interactive { interactor: program, .. } => {
                name_of(&program.path)
            }
        },
        format!("{}{}", info.title, if info.bundled { " (bundled)" } else { "" }),
    ]
    .map(|cell| visible(cell.as_bytes()))
}
