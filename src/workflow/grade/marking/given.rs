//! Puts together what the adjustments and the marks file give each student. What is given to a
//! student comes before what is given to their team; two values for the same one are an error.

use std::collections::{BTreeMap, HashMap};

use super::marks_file::{Given, MarksFile};
use crate::support::error::Result;
use crate::support::text::visible;
use crate::workflow::grade::adjustments::{Adjustment, Adjustments, id_advice};
use crate::workflow::grade::roster::{Roster, normalized};

/// One for each of the class's `ids`.
pub fn gather(
    ids: &[&str],
    roster: Option<&Roster>,
    adjustments: &Adjustments,
    marks: &MarksFile,
) -> Result<Vec<Given>> {
    let written = |level: usize| -> Vec<_> {
        let entry = |id: &&str| adjustments.of(id)?.and_team().nth(level).map(Given::from);
        ids.iter().map(|id| entry(id).unwrap_or_default()).collect::<Vec<_>>()
    };
    let (mut own, mut of_team) = (written(0), written(1));
    let exact: HashMap<_, _> = ids.iter().copied().zip(0..).collect();
    let mut loose = HashMap::new();
    for (at, id) in ids.iter().enumerate() {
        loose.entry(normalized(id)).and_modify(|one| *one = None).or_insert(Some(at));
    }
    let place = |id: &str| {
        let id = roster.and_then(|roster| roster.find(id)).map_or(id, |entry| &entry.id);
        exact.get(id).copied().or_else(|| *loose.get(&normalized(id))?)
    };
    for row in &marks.rows {
        let shown = visible(row.student.as_bytes());
        let error = |cause: String| marks.error(row.line, cause);
        let (level, places) = match (place(&row.student), adjustments.teams.named(&row.student)) {
            _ if row.student.is_empty() => {
                return Err(error("the row has no id".into()).fix("fill it in, or delete the row"));
            }
            (Some(at), _) => (&mut own, vec![at]),
            (_, Some(team)) => {
                (&mut of_team, team.members.iter().filter_map(|id| place(id)).collect::<Vec<_>>())
            }
            _ => {
                let error = error(format!("there is no student `{shown}`"));
                return Err(error.fix(id_advice(&row.student, ids)));
            }
        };
        for at in places {
            if let Some(name) = level[at].add(&row.given) {
                let name = visible(name.as_bytes());
                return Err(error(format!(
                    "`{shown}` has another `{name}` already, in the adjustments or in a row above"
                ))
                .fix("keep one of the two"));
            }
        }
    }
    for (of_team, own) in of_team.iter_mut().zip(&own) {
        of_team.add(own);
    }
    Ok(of_team)
}

impl From<&Adjustment> for Given {
    fn from(entry: &Adjustment) -> Self {
        Self {
            manual: BTreeMap::from_iter(
                entry.manual.iter().map(|(name, it)| (name.get_ref().clone(), it.0)),
            ),
            days_late: entry.days_late.map(|days| days.0),
            comment: entry.comment().to_owned(),
        }
    }
}

impl Given {
    /// Comments are joined. Gives the name of a value that `other` changes, if there is one.
    fn add<'a>(&mut self, other: &'a Self) -> Option<&'a str> {
        let mut changed = None;
        for (name, &points) in &other.manual {
            if self.manual.insert(name.clone(), points).is_some_and(|old| old != points) {
                changed = Some(name.as_str());
            }
        }
        if let Some(days) = other.days_late
            && self.days_late.replace(days).is_some_and(|old| old != days)
        {
            changed = Some("days_late");
        }
        if self.comment != other.comment {
            self.comment = format!("{}\n{}", self.comment, other.comment).trim().to_owned();
        }
        changed
    }
}
