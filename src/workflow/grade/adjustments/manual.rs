//! `[manual]`: the marks that the teacher gives by hand, each with the most that it can earn.

use std::collections::BTreeMap;

use toml::Spanned;

use super::values::Points;
use crate::model::ManualMark;
use crate::support::error::Result;
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::{nearest, visible};
use crate::support::units::decimal;
use crate::workflow::grade::roster::table::normalize_name;

/// The columns of grades.csv and of a marks file, after which no manual mark may be named.
const RESERVED_COLUMNS: [&str; 7] =
    ["student", "name", "total", "notes", "school_id", "days_late", "comment"];

/// Why a value that the teacher entered is refused. The caller adds where it stands.
pub struct InvalidValue {
    pub cause: String,
    pub fix: String,
}

/// The marks, in the file's order.
pub fn read(
    source: &TomlFile,
    table: BTreeMap<Spanned<String>, Points>,
    problems: &[String],
) -> Result<Vec<ManualMark>> {
    let mut in_order: Vec<_> = table.into_iter().collect();
    in_order.sort_by_key(|(name, _)| name.span().start);
    let other_columns = RESERVED_COLUMNS.into_iter().chain(problems.iter().map(String::as_str));
    let mut headings: Vec<_> = other_columns.map(normalize_name).collect();

    let mut marks = Vec::new();
    for (name, Points(max_points)) in in_order {
        let offset = name.span().start;
        let heading = normalize_name(name.get_ref());
        if heading.is_empty() || headings.contains(&heading) {
            return Err(source
                .error_at(offset, "this mark's column could not be told from another")
                .fix("give the mark another name"));
        }
        if max_points == 0.0 {
            return Err(source
                .error_at(offset, "this mark is worth nothing")
                .fix("write the most that it can earn, as in `style = 10`"));
        }
        headings.push(heading);
        marks.push(ManualMark { name: name.into_inner(), max_points });
    }
    Ok(marks)
}

/// Fails unless there is a mark `name` that can have these points.
pub fn check_mark(marks: &[ManualMark], name: &str, points: f64) -> Result<(), InvalidValue> {
    let shown = visible(name.as_bytes());
    let Some(mark) = marks.iter().find(|mark| mark.name == name) else {
        let fix = match nearest(name, marks.iter().map(|mark| mark.name.as_str())) {
            Some(meant) => format!("did you mean `{}`?", visible(meant.as_bytes())),
            None => "add it under [manual], with the most that it can earn".to_owned(),
        };
        return Err(InvalidValue { cause: format!("there is no manual mark `{shown}`"), fix });
    };
    if !(0.0..=mark.max_points).contains(&points) {
        let max_points = decimal(mark.max_points, 2);
        return Err(InvalidValue {
            cause: format!("`{shown}` is {points}, but goes from 0 to {max_points}"),
            fix: "correct the mark, or its most under [manual]".to_owned(),
        });
    }
    Ok(())
}
