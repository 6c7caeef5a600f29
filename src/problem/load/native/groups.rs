//! Sorts a problem's cases into its groups, and shares out the points.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::model::{Group, Scoring};
use crate::problem::load::manifest::{CaseTable, GroupTable, Manifest};
use crate::problem::workspace::ledger::gen_command;
use crate::problem::{Case, names_for};
use crate::support::error::{Error, Result};
use crate::support::settings::toml_file::error_at_key;
use crate::support::text::{display_path, visible};
use crate::support::units::tidy;

/// The points of a problem that gives none to its groups.
const DEFAULT_POINTS: f64 = 100.0;

/// `path` is the manifest's.
pub fn cases(
    found: Vec<Case>,
    folder: &Path,
    manifest: &Manifest,
    path: &Path,
) -> Result<Vec<Case>> {
    let groups = &manifest.groups;
    let case = |case: Case| {
        let name = &case.name;
        let is_in =
            |group: &str| name.strip_prefix(group).is_some_and(|rest| rest.starts_with('/'));
        let named = setting(manifest, name, |table| table.group.clone());
        let holds = |group: &str| named.as_ref().map_or_else(|| is_in(group), |it| it == group);
        let holders = groups.iter().enumerate().filter(|(_, group)| holds(group.name.get_ref()));
        let (group, public) = match holders.max_by_key(|(_, group)| group.name.get_ref().len()) {
            Some((index, group)) => (index, group.public),
            None if groups.is_empty() && named.is_none() => (0, is_in("sample")),
            None if manifest.cases.contains_key(name) => {
                let names: Vec<_> = groups.iter().map(|it| it.name.get_ref().as_str()).collect();
                let error =
                    error_at_key(path, &["cases", name, "group"], "this case is in no group");
                return Err(error.fix(format!(
                    "start its name with a group's folder, or set `group`; the [[groups]] are: {}",
                    visible(names.join(", ").as_bytes())
                )));
            }
            None => {
                return Err(Error::file(case.input().place(), "this case is in no group").fix(
                    format!(
                        "move it into a group's folder, or add its folder to the [[groups]] of {}",
                        display_path(path)
                    ),
                ));
            }
        };
        let public = setting(manifest, name, |table| table.public).unwrap_or(public);
        Ok(Case { group, public, ..case })
    };
    let mut cases = found.into_iter().map(case).collect::<Result<Vec<_>>>()?;
    put_in_order(&mut cases, &manifest.case_order, path)?;
    if let Some(case) =
        cases.iter().find(|it| groups.get(it.group).is_some_and(|it| it.suite.is_some()))
    {
        let cause = format!(
            "{} is in a suite's group, but is none of its tests",
            visible(case.name.as_bytes())
        );
        return Err(Error::file(path, cause).fix("give the case a group of its own"));
    }
    let is_empty =
        |index: usize| groups[index].suite.is_none() && cases.iter().all(|it| it.group != index);
    match (0..groups.len()).find(|&index| is_empty(index)) {
        Some(empty) => {
            let name = groups[empty].name.get_ref();
            let fix = match groups[empty].generate.is_empty() {
                true => format!("add cases to {}", display_path(&folder.join(name))),
                false => format!("run `{}`", gen_command(path.parent().unwrap_or(path))),
            };
            Err(Error::file(path, format!("the group `{}` has no case", visible(name.as_bytes())))
                .fix(fix + ", or remove the group"))
        }
        None => Ok(cases),
    }
}

fn put_in_order(cases: &mut [Case], order: &[String], path: &Path) -> Result<()> {
    let mut places = HashMap::<_, _>::from_iter(order.iter().map(String::as_str).zip(0..));
    cases.sort_by_cached_key(|case| places.remove(case.name.as_str()).unwrap_or(order.len()));
    places.into_keys().min().map_or(Ok(()), |name| {
        Err(Error::file(path, format!("`case_order` names no case `{}`", visible(name.as_bytes())))
            .fix("correct the name, or remove it"))
    })
}

/// `path` is the manifest's.
pub fn groups(manifest: &Manifest, path: &Path, cases: &[Case]) -> Result<Vec<Group>> {
    let has_points = manifest.groups.iter().any(|table| table.points.is_some())
        || manifest.cases.values().any(|table| table.points.is_some());
    let group = |(index, table): (usize, Option<&GroupTable>)| {
        let own = || cases.iter().filter(|case| case.group == index);
        let priced = own().filter_map(|case| {
            Some((case.name.clone(), setting(manifest, &case.name, |table| table.points)?.0))
        });
        let (case_points, case_count) = (BTreeMap::from_iter(priced), own().count());
        let given = tidy(case_points.values().sum());
        let unstated = match table {
            None if case_points.is_empty() || case_points.len() < case_count => DEFAULT_POINTS,
            _ if has_points => given,
            _ => DEFAULT_POINTS * case_count as f64 / cases.len().max(1) as f64,
        };
        let requires = table.into_iter().flat_map(|table| &table.requires);
        let group = Group {
            name: table.map(|table| table.name.get_ref().clone()).unwrap_or_default(),
            points: table.and_then(|table| table.points).map_or(unstated, |points| points.0),
            scoring: table.map(|table| table.scoring).unwrap_or_default(),
            requires: requires.map(|name| name.get_ref().clone()).collect(),
            case_count,
            case_points,
        };
        points_add_up(&group, given, path).map(|()| group)
    };
    let tables = manifest.groups.iter().map(Some).chain(manifest.groups.is_empty().then_some(None));
    tables.enumerate().map(group).collect()
}

fn points_add_up(group: &Group, given: f64, path: &Path) -> Result<()> {
    let Some(case) = group.case_points.keys().next() else { return Ok(()) };
    let (case, points) = (visible(case.as_bytes()), tidy(group.points));
    if group.scoring != Scoring::Each {
        let cause = format!("{case} has points of its own, but its group is scored as a whole");
        return Err(Error::file(path, cause).fix("remove them, or set scoring = \"each\""));
    }
    if given > points || given < points && group.case_points.len() == group.case_count {
        let cause = format!("{case} and the cases beside it have {given} points, out of {points}");
        return Err(Error::file(path, cause).fix("make the two agree, in [cases] or [[groups]]"));
    }
    Ok(())
}

/// What the nearest table under `[cases]` says of a case.
fn setting<T>(
    manifest: &Manifest,
    case: &str,
    pick: impl Fn(&CaseTable) -> Option<T>,
) -> Option<T> {
    names_for(case).into_iter().find_map(|name| pick(manifest.cases.get(name)?))
}
