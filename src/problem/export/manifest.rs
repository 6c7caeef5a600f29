//! Writes the `problem.toml` that describes a loaded problem.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use serde::Serialize;
use toml::ser::Error;
use toml::{Table, Value};

use super::cases::CaseKeys;
use super::suites::SuiteKeys;
use crate::model::{Comparison, Group};
use crate::problem::{Case, CaseSettings, Check, Checker, Expectation, Objective, Problem, Timing};
use crate::program::submission::Project;
use crate::support::text::natural_order;
use crate::support::units::ByteSize;

/// A table that takes only the keys that have something to say.
#[derive(Default, Serialize)]
struct Keys(Table);

impl Keys {
    fn with(mut self, key: &str, value: impl Serialize) -> Self {
        let is_empty = |value: &Value| match value {
            Value::Table(table) => table.is_empty(),
            Value::Array(values) => values.is_empty() && !key.ends_with("args"),
            _ => false,
        };
        // `None` is the one value here that TOML lacks.
        self.0.extend(
            Value::try_from(value).ok().filter(|it| !is_empty(it)).map(|it| (key.to_owned(), it)),
        );
        self
    }
}

fn key(name: &str, value: impl Serialize) -> Keys {
    Keys::default().with(name, value)
}

/// `expected` is for the submissions of which their folder's name does not say it all.
pub fn text(
    problem: &Problem,
    expected: &BTreeMap<String, Vec<Expectation>>,
    case_keys: CaseKeys,
    suites: SuiteKeys,
) -> Result<String, Error> {
    let Problem { info, limits, timing, cases, .. } = problem;
    let Timing { inferred, accepted_margin, too_slow_margin, resolution } = *timing;
    let timing = (*timing != Timing { inferred, ..Timing::default() }).then(|| {
        key("accepted_margin", accepted_margin)
            .with("too_slow_margin", too_slow_margin)
            .with("resolution", time(resolution))
    });
    let names: Vec<_> =
        cases.iter().filter(|case| case.test.is_none()).map(|case| &case.name).collect();
    let is_natural = names.is_sorted_by(|one, other| natural_order(one, other).is_le());
    let validates = !problem.authoring.validators.is_empty();
    let groups = info.groups.iter().enumerate().filter(|(_, group)| !group.name.is_empty());
    let groups: Vec<_> = groups
        .map(|(index, own)| {
            group(own, is_public(problem, index)).with("suite", suites.get(&own.name))
        })
        .collect();
    let sections = [
        key("title", &info.title),
        key("time_limit", if inferred { "auto".to_owned() } else { time(limits.time) }),
        key("memory_limit", size(limits.memory)),
        key("output_limit", limits.output.map(size)),
        key("input_file", problem.case_setup.input_file.clone()),
        key("output_file", problem.case_setup.output_file.clone()),
        key("online_judge", problem.submission.online_judge.then_some(true)),
        key(
            "allowed_languages",
            Vec::from_iter(problem.submission.rules.allowed.iter().map(|it| &it.id)),
        ),
        key("sanitize", problem.submission.rules.sanitize.then_some(true)),
        key("case_order", (!is_natural).then_some(names)),
        key("timing", timing),
        key("languages", &problem.submission.rules.language_tables),
        Keys(
            problem
                .submission
                .project
                .iter()
                .map(|it| ("project".to_owned(), project(it).0.into()))
                .collect(),
        ),
        key("check", check(&problem.check)),
        key("objective", problem.objective.as_ref().map(objective)),
        key("validate", key("protocol", validates.then_some(problem.authoring.validator_protocol))),
        key("groups", groups),
        key("cases", case_tables(problem, case_keys)),
        key("submissions", expected),
    ];
    let spaced = |text: String| if text.starts_with('[') { format!("\n{text}") } else { text };
    sections.iter().map(|section| toml::to_string(&section.0).map(spaced)).collect()
}

/// It counts even if it is empty.
fn project(project: &Project) -> Keys {
    key("build", project.build.clone().map(Value::from))
        .with("run", project.run.clone().map(Value::from))
        .with("build_time_limit", project.build_time_limit.map(time))
}

fn is_public(problem: &Problem, group: usize) -> bool {
    problem.cases.iter().filter(|case| case.group == group).all(|case| case.public)
}

fn group(group: &Group, is_public: bool) -> Keys {
    key("name", &group.name)
        .with("points", group.points)
        .with("scoring", group.scoring)
        .with("requires", &group.requires)
        .with("public", is_public.then_some(true))
}

fn check(check: &Check) -> Keys {
    match check {
        Check::Compare(how) => comparison(how),
        Check::Checker(it) | Check::Interactive { interactor: it, .. } => {
            let Checker { protocol, args, score, answers_are_hints, time_limit, .. } = it;
            key("protocol", protocol)
                .with("args", Some(args).filter(|args| !args.is_empty()))
                .with("score", score)
                .with("answers_are_hints", answers_are_hints.then_some(true))
                .with("time_limit", time(*time_limit))
        }
    }
}

fn objective(Objective { direction, pattern }: &Objective) -> Keys {
    key("direction", direction).with("pattern", pattern.as_str())
}

fn comparison(how: &Comparison) -> Keys {
    let Comparison {
        mode,
        ignore_case,
        absolute_tolerance,
        relative_tolerance,
        space_sensitive,
        ref extract,
    } = *how;
    key("compare", mode)
        .with("extract", extract.as_ref().map(|it| it.as_str()))
        .with("ignore_case", ignore_case.then_some(true))
        .with("absolute_tolerance", absolute_tolerance)
        .with("relative_tolerance", relative_tolerance)
        .with("space_sensitive", space_sensitive.then_some(true))
}

fn case_tables(problem: &Problem, mut case_keys: CaseKeys) -> BTreeMap<&str, Keys> {
    let mut tables = HashMap::new();
    for (name, settings) in &problem.case_setup.settings {
        let CaseSettings { time_limit, memory_limit, comparison: how, checker_args, .. } = settings;
        let check = how.as_ref().map(comparison).unwrap_or_default().with("args", checker_args);
        let keys = key("time_limit", time_limit.map(time))
            .with("memory_limit", memory_limit.map(size))
            .with("check", check)
            .with("validator_args", &settings.validator_args);
        tables.insert(name.as_str(), keys);
    }
    let groups = &problem.info.groups;
    let public: Vec<_> = (0..groups.len()).map(|group| is_public(problem, group)).collect();
    for Case { name, group, public: own, .. } in &problem.cases {
        let holders = groups.iter().filter(|group| name.starts_with(&format!("{}/", group.name)));
        let by_folder = holders.map(|group| group.name.as_str()).max().unwrap_or_default();
        let (is_public, group) =
            (public[*group] && !groups[*group].name.is_empty(), &groups[*group]);
        let mut keys = (tables.remove(name.as_str()).unwrap_or_default())
            .with("group", (by_folder != group.name).then_some(&group.name))
            .with("points", group.case_points.get(name))
            .with("public", (*own != is_public).then_some(own));
        keys.0.extend(case_keys.remove(name).unwrap_or_default());
        tables.insert(name, keys);
    }
    tables.into_iter().filter(|(_, keys)| !keys.0.is_empty()).collect()
}

fn time(time: Duration) -> String {
    format!("{}s", time.as_secs_f64())
}

/// In the largest unit that keeps it exact.
fn size(size: ByteSize) -> String {
    match size.0.trailing_zeros() {
        20.. => format!("{}MiB", size.0 >> 20),
        10.. => format!("{}KiB", size.0 >> 10),
        _ => format!("{}B", size.0),
    }
}
