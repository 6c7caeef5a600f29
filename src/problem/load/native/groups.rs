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

/// Gives each case its group, and puts the cases in order. `folder` holds them, and `path` is the
/// manifest's.
pub fn cases(
    found: Vec<Case>,
    folder: &Path,
    manifest: &Manifest,
    path: &Path,
) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for case in found {
        cases.push(with_group(case, manifest, path)?);
    }
    put_in_order(&mut cases, &manifest.case_order, path)?;

    let is_suite =
        |index: usize| manifest.groups.get(index).is_some_and(|group| group.suite.is_some());
    if let Some(case) = cases.iter().find(|case| is_suite(case.group)) {
        let name = visible(case.name.as_bytes());
        let cause = format!("{name} is in a suite's group, but is none of its tests");
        return Err(Error::file(path, cause).fix("give the case a group of its own"));
    }
    for (index, group) in manifest.groups.iter().enumerate() {
        if group.suite.is_none() && cases.iter().all(|case| case.group != index) {
            return Err(empty_group(group, folder, path));
        }
    }
    Ok(cases)
}

/// A case is in the group that its table names, or else in the innermost group whose folder holds it.
fn with_group(mut case: Case, manifest: &Manifest, path: &Path) -> Result<Case> {
    let is_in =
        |folder: &str| case.name.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
    let named = setting(manifest, &case.name, |table| table.group.clone());
    let holds = |group: &str| match &named {
        Some(named) => named == group,
        None => is_in(group),
    };
    let holders =
        manifest.groups.iter().enumerate().filter(|(_, group)| holds(group.name.get_ref()));
    match holders.max_by_key(|(_, group)| group.name.get_ref().len()) {
        Some((index, group)) => {
            case.group = index;
            case.public = group.public;
        }
        None if manifest.groups.is_empty() && named.is_none() => {
            case.public = is_in("sample");
            case.group = 0;
        }
        None => return Err(no_group(&case, manifest, path)),
    }
    if let Some(public) = setting(manifest, &case.name, |table| table.public) {
        case.public = public;
    }
    Ok(case)
}

fn no_group(case: &Case, manifest: &Manifest, path: &Path) -> Error {
    let cause = "this case is in no group";
    if !manifest.cases.contains_key(&case.name) {
        return Error::file(case.input().place(), cause).fix(format!(
            "move it into a group's folder, or add its folder to the [[groups]] of {}",
            display_path(path)
        ));
    }
    let names: Vec<_> = manifest.groups.iter().map(|group| group.name.get_ref().as_str()).collect();
    error_at_key(path, &["cases", &case.name, "group"], cause).fix(format!(
        "start its name with a group's folder, or set `group`; the [[groups]] are: {}",
        visible(names.join(", ").as_bytes())
    ))
}

fn empty_group(group: &GroupTable, case_folder: &Path, path: &Path) -> Error {
    let name = group.name.get_ref();
    let fix = if group.generate.is_empty() {
        format!("add cases to {}", display_path(&case_folder.join(name)))
    } else {
        format!("run `{}`", gen_command(path.parent().unwrap_or(path)))
    };
    Error::file(path, format!("the group `{}` has no case", visible(name.as_bytes())))
        .fix(fix + ", or remove the group")
}

fn put_in_order(cases: &mut [Case], order: &[String], path: &Path) -> Result<()> {
    let mut places: HashMap<&str, usize> = order.iter().map(String::as_str).zip(0..).collect();
    cases.sort_by_cached_key(|case| places.remove(case.name.as_str()).unwrap_or(order.len()));
    if let Some(unknown) = places.into_keys().min() {
        let cause = format!("`case_order` names no case `{}`", visible(unknown.as_bytes()));
        return Err(Error::file(path, cause).fix("correct the name, or remove it"));
    }
    Ok(())
}

/// `path` is the manifest's.
pub fn groups(manifest: &Manifest, path: &Path, cases: &[Case]) -> Result<Vec<Group>> {
    let groups = if manifest.groups.is_empty() {
        vec![only_group(manifest, cases)]
    } else {
        declared_groups(manifest, cases)
    };
    for group in &groups {
        points_add_up(group, path)?;
    }
    Ok(groups)
}

/// The nameless group of a problem that declares none.
fn only_group(manifest: &Manifest, cases: &[Case]) -> Group {
    let group = with_cases(0, manifest, cases);
    let all_have_points = group.case_count > 0 && group.case_points.len() == group.case_count;
    let points = if all_have_points { sum_of_case_points(&group) } else { DEFAULT_POINTS };
    Group { points, ..group }
}

fn declared_groups(manifest: &Manifest, cases: &[Case]) -> Vec<Group> {
    let has_points = manifest.groups.iter().any(|table| table.points.is_some())
        || manifest.cases.values().any(|table| table.points.is_some())
        || (0..manifest.groups.len()).all(|index| !weights(index, cases).is_empty());
    let mut groups = Vec::new();
    for (index, table) in manifest.groups.iter().enumerate() {
        let mut group = with_cases(index, manifest, cases);
        let mut weights = weights(index, cases);
        weights.retain(|name, _| !group.case_points.contains_key(name));
        let total_weight: f64 = weights.values().sum();
        let points = match table.points {
            Some(stated) => stated.0,
            None if has_points => tidy(sum_of_case_points(&group) + total_weight),
            None => DEFAULT_POINTS * group.case_count as f64 / cases.len().max(1) as f64,
        };
        if table.scoring == Scoring::Each && total_weight > 0.0 {
            let left = (points - sum_of_case_points(&group)).max(0.0);
            for (name, weight) in weights {
                group.case_points.insert(name, left * weight / total_weight);
            }
        }
        groups.push(Group {
            name: table.name.get_ref().clone(),
            points,
            scoring: table.scoring,
            requires: table.requires.iter().map(|name| name.get_ref().clone()).collect(),
            requires_any: table.requires_any.iter().map(|name| name.get_ref().clone()).collect(),
            ..group
        });
    }
    groups
}

/// By their cases' names: the weights of a suite's tests. Empty if none has one; otherwise a test
/// without one weighs nothing, as on Gradescope.
fn weights(group: usize, cases: &[Case]) -> BTreeMap<String, f64> {
    let weight_of = |case: &Case| case.test.as_ref().and_then(|test| test.traits.weight);
    let members: Vec<_> = cases.iter().filter(|case| case.group == group).collect();
    if members.iter().all(|case| weight_of(case).is_none()) {
        return BTreeMap::new();
    }
    members.iter().map(|case| (case.name.clone(), weight_of(case).unwrap_or(0.0))).collect()
}

/// A group that so far knows only its cases: their count, and any points of their own.
fn with_cases(index: usize, manifest: &Manifest, cases: &[Case]) -> Group {
    let mut group = Group::default();
    for case in cases.iter().filter(|case| case.group == index) {
        group.case_count += 1;
        if let Some(points) = setting(manifest, &case.name, |table| table.points) {
            group.case_points.insert(case.name.clone(), points.0);
        }
    }
    group
}

fn sum_of_case_points(group: &Group) -> f64 {
    tidy(group.case_points.values().sum())
}

fn points_add_up(group: &Group, path: &Path) -> Result<()> {
    let Some(case) = group.case_points.keys().next() else { return Ok(()) };
    let case = visible(case.as_bytes());
    let given = sum_of_case_points(group);
    let points = tidy(group.points);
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
