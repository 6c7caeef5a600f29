//! FPS, HUSTOJ's exchange format: one XML file that holds whole problems.

mod marks;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use roxmltree::Node;

use super::config::{self, quoted};
use super::draft::{Draft, FULL_POINTS};
use super::loading::Loading;
use super::xml::{self, element, elements, text_of};
use crate::model::{Scoring, Verdict};
use crate::problem::{Case, Check, Expectation, Problem, Protocol, ScoreUnit};
use crate::support::error::{Error, Result};
use crate::support::files::read_at_most;
use crate::support::text::{display_path, open_clean};
use crate::support::units::{ByteSize, tidy};

const LARGEST_FILE: ByteSize = ByteSize::mib(1024);

/// One `<item>`.
pub struct Item {
    pub title: String,
    /// `FILE#NUMBER`, for messages.
    place: PathBuf,
    fields: Vec<Field>,
}

struct Field {
    tag: String,
    /// The attribute `name`, `language` or `unit`.
    label: String,
    text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CaseKind {
    Sample,
    Test,
}

impl CaseKind {
    /// Starts the tags of such cases, and names their folder and their group.
    fn name(self) -> &'static str {
        match self {
            Self::Sample => "sample",
            Self::Test => "test",
        }
    }

    fn file(self, number: usize, extension: &str) -> PathBuf {
        format!("{}/{number}.{extension}", self.name()).into()
    }
}

/// Files by their names, as they are written out.
type Files<'a> = Vec<(PathBuf, &'a [u8])>;

pub fn is_fps(path: &Path) -> bool {
    let opens_as_fps = |start: Vec<u8>| {
        start.trim_ascii_start().starts_with(b"<")
            && memchr::memmem::find(&start, b"<fps").is_some()
    };
    path.is_file()
        && open_clean(path).and_then(|file| read_at_most(file, 4096)).is_ok_and(opens_as_fps)
}

pub fn items(path: &Path) -> Result<Vec<Item>> {
    let text = config::read_text(path, LARGEST_FILE)?;
    let document = xml::parse(path, &text)?;
    let nodes = elements(document.root_element(), "item");
    if nodes.is_empty() {
        return Err(Error::file(path, "holds no <item>").fix("export the problems again"));
    }
    let field = |node: Node| {
        let label = ["name", "language", "unit"].into_iter().find_map(|key| node.attribute(key));
        let tag = node.tag_name().name().to_owned();
        Field { tag, label: label.unwrap_or_default().to_owned(), text: text_of(node) }
    };
    let item = |(&node, number): (&Node, usize)| Item {
        title: element(node, "title").map(text_of).unwrap_or_default().trim().to_owned(),
        place: format!("{}#{number}", path.to_string_lossy()).into(),
        fields: node.children().filter(Node::is_element).map(field).collect(),
    };
    Ok(nodes.iter().zip(1..).map(item).collect())
}

impl Item {
    /// An exporter writes empty elements for what a problem lacks.
    fn filled<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Field> {
        self.fields.iter().filter(move |field| field.tag == tag && !field.text.trim().is_empty())
    }

    /// Writes the item's files into the cache, and loads the problem from there.
    pub fn load(&self, loading: &Loading) -> Result<Problem> {
        let mut files = Files::new();
        let samples = self.cases(CaseKind::Sample, &mut files)?;
        let tests = self.cases(CaseKind::Test, &mut files)?;
        if samples.is_empty() && tests.is_empty() {
            return Err(Error::file(&self.place, format!("{} has no case", quoted(&self.title)))
                .fix("export it from the judge that has its test data"));
        }
        let checker = self.checker(&mut files)?;
        for (field, number) in self.filled("solution").zip(1_usize..) {
            let name = format!("solutions/{number}.{}", extension(&field.label));
            files.push((name.into(), field.text.as_bytes()));
        }
        let root = loading.cache.holding("packages", &files)?;
        let mut problem = loading.problem_in(&root, |draft| {
            self.read_settings(draft)?;
            if let Some((name, protocol)) = &checker {
                let checker = draft.checker(&root.join(name), *protocol, ScoreUnit::Auto)?;
                draft.problem.check = Check::Checker(checker);
            }
            self.add_cases(draft, &samples, &tests);
            for (name, _) in files.iter().filter(|(name, _)| name.starts_with("solutions")) {
                let expected = vec![Expectation::verdict(&[Verdict::Accepted])];
                draft.add_example("accepted", &root.join(name), expected);
            }
            Ok(())
        })?;
        for warning in &mut problem.warnings {
            *warning = warning.replace(&display_path(&root), &display_path(&self.place));
        }
        Ok(problem)
    }

    fn add_cases(&self, draft: &mut Draft, samples: &[String], tests: &[String]) {
        if tests.is_empty() {
            draft.warn(&self.place, "has no tests, so only its samples are judged");
        }
        let sample_points = if tests.is_empty() { FULL_POINTS } else { 0.0 };
        let group = draft.add_group("sample", sample_points, Scoring::Each);
        for (name, number) in samples.iter().zip(1..) {
            add_case(draft, CaseKind::Sample, name, number, group);
        }
        let Some(points) = marks::points(tests) else {
            let group = draft.add_group("test", FULL_POINTS - sample_points, Scoring::Each);
            for (name, number) in tests.iter().zip(1..) {
                add_case(draft, CaseKind::Test, name, number, group);
            }
            return;
        };
        let total = tidy(points.iter().sum());
        if total < FULL_POINTS {
            draft.warn(&self.place, format!("scores are out of its tests' {total} marks, not 100"));
        }
        let singles = draft.add_group("test", 0.0, Scoring::Each);
        let shared = marks::shared_subtasks(tests);
        let mut groups = HashMap::new();
        for ((name, number), points) in tests.iter().zip(1..).zip(points) {
            let subtask = marks::subtask_of(name);
            if shared.contains(subtask) {
                let group = *groups.entry(subtask).or_insert_with(|| {
                    draft.add_group(&format!("subtask-{subtask}"), 0.0, Scoring::All)
                });
                draft.group(group).points += points;
                add_case(draft, CaseKind::Test, name, number, group);
            } else {
                let name = add_case(draft, CaseKind::Test, name, number, singles);
                draft.add_case_points(singles, name, points);
            }
        }
    }

    /// Adds the cases' files, and gives the cases' names. Inputs and answers that have names go
    /// together by name, the others in order.
    fn cases<'a>(&'a self, kind: CaseKind, files: &mut Files<'a>) -> Result<Vec<String>> {
        let input_tag = format!("{}_input", kind.name());
        let answer_tag = format!("{}_output", kind.name());
        let inputs = self.fields.iter().filter(|field| field.tag == input_tag);
        let mut answers: Vec<_> =
            self.fields.iter().filter(|field| field.tag == answer_tag).collect();
        let mut names = Vec::new();
        for (input, number) in inputs.zip(1_usize..) {
            let name =
                if input.label.is_empty() { number.to_string() } else { input.label.clone() };
            let answer = match answers.iter().position(|answer| answer.label == input.label) {
                Some(at) => &answers.remove(at).text,
                None if kind == CaseKind::Sample => "",
                None => return Err(self.unpaired(&input_tag, &name, &answer_tag)),
            };
            // A statement may have no sample, or show one without its answer.
            if kind == CaseKind::Sample && answer.trim().is_empty() {
                continue;
            }
            names.push(name);
            files.push((kind.file(names.len(), "in"), input.text.as_bytes()));
            files.push((kind.file(names.len(), "out"), answer.as_bytes()));
        }
        if kind == CaseKind::Test
            && let Some(answer) = answers.first()
        {
            return Err(self.unpaired(&answer_tag, &answer.label, &input_tag));
        }
        Ok(names)
    }

    fn unpaired(&self, tag: &str, name: &str, missing_tag: &str) -> Error {
        Error::file(&self.place, format!("the <{tag}> {} has no <{missing_tag}>", quoted(name)))
            .fix("add it, or remove the case")
    }

    fn checker<'a>(&'a self, files: &mut Files<'a>) -> Result<Option<(PathBuf, Protocol)>> {
        let unsupported =
            |what: &str| Error::file(&self.place, format!("{what} are not supported"));
        if self.filled("interactor").next().is_some() {
            return Err(unsupported("HUSTOJ's interactive problems"));
        }
        let tpj = self.filled("tpj").next();
        let Some(field) = tpj.or_else(|| self.filled("spj").next()) else {
            return Ok(None);
        };
        if field.label == "Text" {
            return Err(unsupported("problems that are answered with text, not a program,"));
        }
        // Exports from other judges put testlib's checkers into <spj>. Only HUSTOJ's own copy of
        // testlib takes the output last.
        let source = &field.text;
        let is_testlib =
            source.contains("registerTestlibCmd") && !source.contains("ouf.init(argv[3]");
        let protocol =
            if tpj.is_some() || is_testlib { Protocol::Testlib } else { Protocol::Hustoj };
        let language = if field.label.is_empty() { "C++" } else { &field.label };
        let name = Path::new(&field.tag).with_extension(extension(language));
        files.push((name.clone(), source.as_bytes()));
        Ok(Some((name, protocol)))
    }

    fn read_settings(&self, draft: &mut Draft) -> Result<()> {
        if !self.title.is_empty() {
            draft.problem.info.title.clone_from(&self.title);
        }
        let quantity = |tag| {
            self.filled(tag).next().map(|field| format!("{}{}", field.text.trim(), field.label))
        };
        match quantity("time_limit") {
            Some(time) => draft.problem.limits.time = config::time(&self.place, &time, "s")?,
            None => draft.warn(&self.place, "has no <time_limit>, so the default holds"),
        }
        match quantity("memory_limit") {
            Some(size) => draft.problem.limits.memory = config::size(&self.place, &size, "mb")?,
            None => draft.warn(&self.place, "has no <memory_limit>, so the default holds"),
        }
        for field in self.filled("prepend").chain(self.filled("append")) {
            let language = quoted(&field.label);
            let text = format!(
                "<prepend> and <append> are not supported: {language} programs must be whole"
            );
            draft.cannot_do(&self.place, text);
        }
        Ok(())
    }
}

fn add_case(draft: &mut Draft, kind: CaseKind, name: &str, number: usize, group: usize) -> String {
    let input = draft.root().join(kind.file(number, "in"));
    let answer = draft.root().join(kind.file(number, "out"));
    let case = Case::of_files(format!("{}/{name}", kind.name()), input, Some(answer));
    draft.add_case(Case { group, public: kind == CaseKind::Sample, ..case }, Default::default())
}

/// From HUSTOJ's name for a language. Some exporters give the extension itself.
fn extension(language: &str) -> String {
    let language = language.to_ascii_lowercase();
    let known = match language.as_str() {
        "c++" | "clang++" => "cpp",
        "clang" => "c",
        "c#" => "cs",
        "python" | "python3" => "py",
        "python2" => "py2",
        "javascript" => "js",
        "rust" => "rs",
        "pascal" => "pas",
        "ruby" => "rb",
        "perl" => "pl",
        "bash" => "sh",
        "fortran" => "f95",
        other => other,
    };
    known.chars().take_while(char::is_ascii_alphanumeric).take(10).collect()
}
