//! Turns the tree of test data groups into a flat list of groups with points.

use super::Dialect;
use super::data::{Folder, Keys, NewCase};
use crate::model::Scoring;
use crate::problem::import::config::{self, List, quoted};
use crate::problem::import::draft::{Draft, FULL_POINTS};
use crate::support::error::{Error, Result};
use crate::support::units::tidy;

/// A group that is not yet in the draft.
struct NewGroup<'a> {
    folder: &'a Folder,
    cases: Vec<usize>,
    points: f64,
    scoring: Scoring,
    requires: Vec<String>,
    /// A failure here rejects the whole submission, and the format ignores a rejected one's score.
    must_pass: bool,
    /// The submission is rejected unless one of these groups passes.
    one_must_pass: Vec<&'a str>,
    acceptance: Acceptance,
}

/// When a group makes the default grader accept the folder that is being put together.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Acceptance {
    Always,
    ByAnyCase,
    ByAllCases,
    WithOtherGroups,
}

impl<'a> NewGroup<'a> {
    fn whole(folder: &'a Folder, points: f64, scoring: Scoring) -> Self {
        let requires = folder.keys.require_pass.0.clone();
        Self {
            folder,
            cases: folder.all_cases(),
            points,
            scoring,
            requires,
            must_pass: false,
            one_must_pass: Vec::new(),
            acceptance: Acceptance::ByAllCases,
        }
    }

    /// Whether the group can earn points although one of its cases fails.
    fn earns_in_part(&self) -> bool {
        self.points > 0.0 && self.scoring != Scoring::All && self.cases.len() > 1
    }

    /// Whether the group can earn points although its folder is rejected.
    fn earns_when_rejected(&self) -> bool {
        match self.acceptance {
            Acceptance::Always | Acceptance::ByAnyCase => false,
            Acceptance::ByAllCases => self.earns_in_part(),
            Acceptance::WithOtherGroups => self.points > 0.0,
        }
    }
}

pub fn add_groups_and_cases(
    draft: &mut Draft,
    top: &Folder,
    mut cases: Vec<NewCase>,
    dialect: Dialect,
) -> Result<()> {
    let groups = new_groups(draft, top, dialect)?;
    let indices: Vec<_> = groups
        .iter()
        .map(|group| draft.add_group(&group.folder.name, group.points, group.scoring))
        .collect();
    for (group, &index) in groups.iter().zip(&indices) {
        for &case in &group.cases {
            cases[case].case.group = index;
        }
        let choices = groups.iter().zip(&indices);
        let choices = choices
            .filter(|(other, _)| group.one_must_pass.contains(&other.folder.name.as_str()))
            .map(|(_, &other)| draft.group(other).name.clone())
            .collect();
        draft.group(index).requires_any = choices;
        for name in &group.requires {
            let in_secret = format!("secret/{name}");
            let is_named =
                |other: &NewGroup| other.folder.name == *name || other.folder.name == in_secret;
            match groups.iter().position(is_named) {
                Some(required) => draft.require(index, indices[required]),
                None if name == "sample" => {}
                None => {
                    let cause = format!("`require_pass` names no group {}", quoted(name));
                    return Err(
                        Error::file(&group.folder.path, cause).fix("write it as in secret/easy")
                    );
                }
            }
        }
    }
    for NewCase { case, settings } in cases {
        draft.add_case(case, settings);
    }
    Ok(())
}

fn new_groups<'a>(
    draft: &mut Draft,
    top: &'a Folder,
    dialect: Dialect,
) -> Result<Vec<NewGroup<'a>>> {
    let mut parts = Vec::new();
    let scores_as_legacy = dialect.is_scoring && (dialect.is_legacy || has_legacy_keys(top));
    warn_of_unused_keys(draft, top, dialect, scores_as_legacy);
    if scores_as_legacy {
        parts = legacy_groups(draft, &[top], dialect, Rejection::RejectsSubmission)?;
        require_decisive_groups(draft, top, &mut parts);
        require_one_accepted_group(draft, top, &mut parts);
        warn_of_total(draft, top, top.keys.range.as_ref().and_then(upper_end), &parts);
    } else {
        for folder in &top.folders {
            match folder.name.as_str() {
                "secret" if dialect.is_scoring => parts.extend(groups_2025(draft, folder)?),
                "secret" => parts.push(NewGroup::whole(folder, FULL_POINTS, Scoring::All)),
                _ => parts.push(NewGroup::whole(folder, 0.0, Scoring::Each)),
            }
        }
    }
    match &mut parts[..] {
        [sample] if sample.folder.name == "sample" => {
            draft.warn(&top.path, "has no secret cases, so only the samples are judged");
            *sample = NewGroup::whole(sample.folder, FULL_POINTS, Scoring::All);
        }
        [_, secret] if !dialect.is_scoring => secret.requires = vec!["sample".to_owned()],
        _ => {}
    }
    Ok(parts)
}

/// Makes the points of every group depend on the groups that must pass.
fn require_decisive_groups(draft: &mut Draft, top: &Folder, parts: &mut [NewGroup]) {
    let decisive = parts.iter().filter(|part| part.must_pass);
    let decisive: Vec<_> = decisive.map(|part| part.folder.name.clone()).collect();
    for part in parts.iter_mut().filter(|part| part.points > 0.0) {
        let is_implied = |name: &String| *name == part.folder.name && !part.earns_in_part();
        let needed: Vec<_> = decisive.iter().filter(|name| !is_implied(name)).cloned().collect();
        if needed.iter().any(|name| name != "sample") {
            let text = "a submission that is rejected as a whole earns nothing, as the format says; \
                        `grader_flags: always_accept` in data/testdata.yaml lets its points count";
            draft.warn(&top.path, text);
        }
        part.requires.extend(needed);
    }
}

/// Makes the points of every group depend on the groups of which one must pass.
fn require_one_accepted_group(draft: &mut Draft, top: &Folder, parts: &mut [NewGroup]) {
    let mut lists: Vec<_> = parts.iter().map(|part| part.one_must_pass.clone()).collect();
    lists.retain(|list| !list.is_empty());
    lists.dedup();
    if lists.len() > 1 {
        let text = "`accept_if_any_accepted` is not supported in two folders that must both pass";
        draft.cannot_do(&top.path, text);
        return;
    }
    let Some(choices) = lists.pop() else { return };
    for part in parts {
        let is_implied = choices.contains(&part.folder.name.as_str()) && !part.earns_in_part();
        let is_needed = part.points > 0.0 && !is_implied;
        part.one_must_pass = if is_needed { choices.clone() } else { Vec::new() };
    }
}

/// For the groups of a folder that `accept_if_any_accepted` decides, and that must be accepted.
fn note_that_one_must_pass(draft: &mut Draft, folder: &Folder, parts: &mut [NewGroup]) {
    if parts.iter().all(|part| part.acceptance == Acceptance::ByAllCases) {
        let folders = parts.iter().map(|part| part.folder);
        let choices: Vec<_> = folders.map(|folder| folder.name.as_str()).collect();
        for part in parts {
            part.one_must_pass.clone_from(&choices);
        }
    } else if parts.iter().all(|part| part.acceptance != Acceptance::Always)
        && parts.iter().any(NewGroup::earns_when_rejected)
    {
        let text = "`accept_if_any_accepted` is not supported over these groups: points count even \
                    if none is accepted";
        draft.cannot_do(&folder.path, text);
    }
}

/// Keys that would change a verdict or a score, if the problem were of another version or type.
fn warn_of_unused_keys(
    draft: &mut Draft,
    folder: &Folder,
    dialect: Dialect,
    scores_as_legacy: bool,
) {
    let Folder { keys, path, .. } = folder;
    if keys.grading.as_deref() == Some("custom") {
        let graders = draft.root().join("graders");
        draft.cannot_do(&graders, "is not supported: verdicts and points are the default grader's");
    }
    let has_current_keys = keys.max_score.is_some()
        || keys.score_aggregation.is_some()
        || !keys.require_pass.0.is_empty();
    if !dialect.is_scoring {
        if keys.max_score.is_some() || keys.accept_score.is_some() {
            draft.warn(path, "its points are not used, since problem.yaml lacks `type: scoring`");
        }
        let flags = keys.grader_flags.iter().flat_map(|flags| &flags.0);
        let lenient = ["always_accept", "accept_if_any_accepted", "ignore_sample"];
        for flag in flags.filter(|flag| lenient.contains(&flag.as_str())) {
            draft.cannot_do(
                path,
                format!("{} is not supported without `type: scoring`", quoted(flag)),
            );
        }
    } else if scores_as_legacy && has_current_keys {
        let text = "`max_score`, `score_aggregation` and `require_pass` need \
                    `problem_format_version: 2025-09`, and no `grader_flags` or `accept_score`";
        draft.warn(path, text);
    }
    for below in &folder.folders {
        warn_of_unused_keys(draft, below, dialect, scores_as_legacy);
    }
}

/// `stated` is the most that `folder` says its parts can earn.
fn warn_of_total(draft: &mut Draft, folder: &Folder, stated: Option<f64>, parts: &[NewGroup]) {
    let total = tidy(parts.iter().map(|part| part.points).sum());
    if let Some(stated) = stated.filter(|&stated| stated != total) {
        let text = format!("allows {stated} points, but scores are out of its groups' {total}");
        draft.warn(&folder.path, text);
    }
}

/// Drafts of the current version still scored as `legacy` does.
fn has_legacy_keys(folder: &Folder) -> bool {
    let keys = &folder.keys;
    keys.grader_flags.is_some()
        || keys.accept_score.is_some()
        || folder.folders.iter().any(has_legacy_keys)
}

/// A folder as one group, in version 2025-09. The last two arguments hold where its keys are silent.
fn group_2025<'a>(
    folder: &'a Folder,
    usual_score: &str,
    usual_scoring: Scoring,
) -> Result<NewGroup<'a>> {
    let scoring = match folder.keys.score_aggregation.as_deref() {
        None => usual_scoring,
        Some("sum") => Scoring::Each,
        Some("min" | "pass-fail") => Scoring::All,
        Some(other) => {
            let cause = format!("{} is not sum, min or pass-fail", quoted(other));
            return Err(config::wrong_value(&folder.path, cause));
        }
    };
    match folder.keys.max_score.as_ref().map_or(usual_score, |text| &text.0) {
        "unbounded" => Err(Error::file(&folder.path, "an unbounded score is not supported")
            .fix("give it a `max_score`")),
        score => Ok(NewGroup::whole(folder, config::amount(&folder.path, score)?, scoring)),
    }
}

/// `secret` and its groups, in version 2025-09.
fn groups_2025<'a>(draft: &mut Draft, secret: &'a Folder) -> Result<Vec<NewGroup<'a>>> {
    if !secret.folders.iter().any(Folder::has_settings) {
        return Ok(vec![group_2025(secret, "100", Scoring::Each)?]);
    }
    if !secret.cases.is_empty() {
        return Err(Error::file(&secret.path, "data/secret holds both groups and cases")
            .fix("move each case into a group"));
    }
    let mut parts = Vec::new();
    for folder in &secret.folders {
        let mut part = group_2025(folder, "unbounded", Scoring::All)?;
        part.requires.extend(secret.keys.require_pass.0.iter().cloned());
        parts.push(part);
    }
    Ok(match secret.keys.score_aggregation.as_deref() {
        None | Some("sum") => {
            let stated = secret.keys.max_score.as_ref().map_or("100", |text| &text.0).parse().ok();
            warn_of_total(draft, secret, stated, &parts);
            parts
        }
        Some("pass-fail") => vec![group_2025(secret, "100", Scoring::All)?],
        Some(_) => vec![merged(draft, group_2025(secret, "100", Scoring::All)?, &parts)],
    })
}

/// What follows when the default grader rejects a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rejection {
    RejectsSubmission,
    CostsPoints,
}

/// The default grader's settings for a folder, each from the nearest folder that has the key.
struct LegacyGrader {
    flags: List,
    accept_score: f64,
    has_reject_score: bool,
    /// The upper end of `range`.
    most: Option<f64>,
    stops_at_failure: bool,
    is_custom: bool,
}

impl LegacyGrader {
    /// `ancestry` leads from `data/` to the folder.
    fn of(folder: &Folder, ancestry: &[&Folder]) -> Result<Self> {
        let nearest_first: Vec<&Keys> = ancestry.iter().rev().map(|above| &above.keys).collect();
        let inherited = || nearest_first.iter();
        let accept_score = inherited().find_map(|keys| keys.accept_score.as_ref());
        let reject_score =
            inherited().find_map(|keys| keys.reject_score.as_ref()?.0.parse::<f64>().ok());
        Ok(Self {
            flags: inherited().find_map(|keys| keys.grader_flags.clone()).unwrap_or_default(),
            accept_score: config::optional_amount(&folder.path, accept_score)?.unwrap_or(1.0),
            has_reject_score: reject_score.is_some_and(|score| score != 0.0),
            most: inherited().find_map(|keys| keys.range.as_ref()).and_then(upper_end),
            stops_at_failure: inherited().find_map(|keys| keys.on_reject.as_deref())
                != Some("continue"),
            is_custom: inherited().find_map(|keys| keys.grading.as_deref()) == Some("custom"),
        })
    }

    /// How the scores of a folder's cases and subfolders become one. The last flag counts.
    fn aggregation(&self) -> &str {
        let mut flags = self.flags.0.iter().map(String::as_str);
        flags.rfind(|flag| ["sum", "avg", "min", "max"].contains(flag)).unwrap_or("sum")
    }

    fn scoring(&self) -> Scoring {
        match self.aggregation() {
            "min" => Scoring::All,
            "max" => Scoring::Max,
            _ => Scoring::Each,
        }
    }

    /// The points of the cases that lie directly in `folder`, before any average is taken.
    fn points_of_cases(&self, folder: &Folder, dialect: Dialect) -> Result<f64> {
        let count = if self.scoring() == Scoring::Each { folder.cases.len() as f64 } else { 1.0 };
        if !dialect.validator_scores || folder.name == "sample" {
            return Ok(self.accept_score * count);
        }
        let most = self.most.ok_or_else(|| {
            Error::file(&folder.path, "an unbounded score is not supported")
                .fix("give it a `range`")
        })?;
        Ok(if self.aggregation() == "avg" { most * count } else { most })
    }
}

/// The groups of the last folder in `ancestry`, by the default grader's rules.
fn legacy_groups<'a>(
    draft: &mut Draft,
    ancestry: &[&'a Folder],
    dialect: Dialect,
    rejection: Rejection,
) -> Result<Vec<NewGroup<'a>>> {
    let top = ancestry[0];
    let folder = ancestry[ancestry.len() - 1];
    let grader = LegacyGrader::of(folder, ancestry)?;
    let scoring = grader.scoring();
    if grader.has_reject_score {
        draft.cannot_do(
            &folder.path,
            "`reject_score` is not supported: a failed case earns nothing",
        );
    }
    let ignores_sample = folder.name.is_empty() && grader.flags.has("ignore_sample");
    let count = folder.cases.len() + folder.folders.len();
    let one_suffices = grader.flags.has("accept_if_any_accepted") && count > 1 && !ignores_sample;
    let is_decisive = rejection == Rejection::RejectsSubmission
        && !grader.is_custom
        && !grader.flags.has("always_accept");
    let must_pass = is_decisive && !one_suffices;

    let mut parts = Vec::new();
    if !folder.cases.is_empty() {
        let points = grader.points_of_cases(folder, dialect)?;
        let whole = NewGroup::whole(folder, points, scoring);
        let by_any_case = one_suffices && folder.cases.len() > 1;
        let acceptance = if by_any_case { Acceptance::ByAnyCase } else { Acceptance::ByAllCases };
        parts.push(NewGroup { cases: folder.cases.clone(), must_pass, acceptance, ..whole });
    }
    let rejection_below =
        if must_pass { Rejection::RejectsSubmission } else { Rejection::CostsPoints };
    for below in &folder.folders {
        if ignores_sample && below.name == "sample" {
            parts.push(NewGroup::whole(below, 0.0, Scoring::Each));
        } else {
            parts.extend(legacy_groups(
                draft,
                &[ancestry, &[below]].concat(),
                dialect,
                rejection_below,
            )?);
        }
    }
    if is_decisive && one_suffices {
        note_that_one_must_pass(draft, folder, &mut parts);
    }
    if grader.is_custom || grader.flags.has("always_accept") {
        parts.iter_mut().for_each(|part| part.acceptance = Acceptance::Always);
    }
    if ignores_sample || count < 2 {
        return Ok(parts);
    }

    let earning_cases: usize =
        parts.iter().filter(|part| part.points > 0.0).map(|part| part.cases.len()).sum();
    if grader.stops_at_failure && !must_pass && scoring != Scoring::All && earning_cases > 1 {
        draft.cannot_do(
            &top.path,
            "`on_reject: break` is not supported: cases after a failed one earn their points too",
        );
    }
    if grader.aggregation() == "avg" {
        for part in &mut parts {
            part.points /= count as f64;
        }
    } else if scoring != Scoring::Each && parts.len() > 1 {
        let is_always = parts.iter().all(|part| part.acceptance == Acceptance::Always);
        let mut whole = NewGroup::whole(folder, 0.0, scoring);
        if is_always {
            whole.acceptance = Acceptance::Always;
        } else if one_suffices {
            whole.acceptance = Acceptance::ByAnyCase;
        }
        return Ok(vec![merged(draft, whole, &parts)]);
    }
    let all_must_pass = !one_suffices && parts.len() > 1;
    if all_must_pass && parts.iter().any(|part| part.acceptance != Acceptance::Always) {
        parts.iter_mut().for_each(|part| part.acceptance = Acceptance::WithOtherGroups);
    }
    Ok(parts)
}

fn upper_end(range: &List) -> Option<f64> {
    range.0.get(1)?.parse().ok().filter(|most| (0.0..=1e12).contains(most))
}

/// The least or the best of several groups, as one group.
fn merged<'a>(draft: &mut Draft, whole: NewGroup<'a>, parts: &[NewGroup]) -> NewGroup<'a> {
    let pick = if whole.scoring == Scoring::Max { f64::max } else { f64::min };
    let points = parts.iter().map(|part| part.points).reduce(pick).unwrap_or_default();
    let fits = |part: &NewGroup| {
        (part.scoring == whole.scoring || part.cases.len() == 1)
            && (whole.scoring == Scoring::All || part.points == points)
    };
    if !parts.iter().all(fits) {
        let text = format!(
            "the least or best of groups is not supported: its cases are one group, of {points} points"
        );
        draft.cannot_do(&whole.folder.path, text);
    }
    NewGroup { points, must_pass: parts.iter().all(|part| part.must_pass), ..whole }
}
