//! Reads a framework's JUnit XML, even where its run was cut short.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use roxmltree::{Document, Node};

use super::observations::Observations;
use crate::judge::verdict::ruling::Ruling;
use crate::model::{Cause, Verdict};
use crate::sandbox::shortage;
use crate::support::text::short_message;

/// The values of a `status` or `result` attribute by which writers say that a test was not run.
const NOT_RUN: [&str; 4] = ["notrun", "skipped", "disabled", "suppressed"];

/// What tells one test of a report from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TestIds {
    /// The `id` attribute, as ojudge's own runners write it.
    Attribute,
    /// The names of the suites, the class and the test, with tabs between them. Several tests may
    /// have the same path: see [`super::command_id`]. Other writers' `id` is a serial number.
    Path,
}

#[derive(Default)]
pub struct TestReport {
    /// In the report's order.
    pub tests: Vec<ReportedTest>,
    /// The report was written to its end.
    pub is_whole: bool,
}

/// What a report says of one test.
#[derive(Clone, Debug)]
pub struct ReportedTest {
    pub id: String,
    pub class: String,
    pub name: String,
    /// The test's name as its source has it, without arguments, if the runner can tell.
    pub source_name: Option<String>,
    pub is_skipped: bool,
    pub ruling: Ruling,
    /// Where the test failed, as the framework tells it.
    pub trace: String,
    pub output: String,
    pub time: Duration,
    /// Empty for a command's report.
    pub seen: Observations,
}

impl ReportedTest {
    pub fn has_passed(&self) -> bool {
        self.ruling.verdict == Verdict::Accepted
    }

    /// Whether the test failed, and says that it could not get a process, a thread or a file.
    pub fn reports_shortage(&self) -> bool {
        let Cause::TestFailed { said } = &self.ruling.cause else { return false };
        [said, &self.trace, &self.output].iter().any(|text| shortage(text).is_some())
    }
}

/// The ids that a file or a class which holds this test may have, the outermost first.
pub fn ids_around(test: &str) -> impl Iterator<Item = &str> {
    let ends = test.match_indices([':', '/']).map(|(end, _)| test.split_at(end));
    ends.filter(|(_, rest)| rest.starts_with("::") || rest.starts_with('/')).map(|(outer, _)| outer)
}

/// Where a runner's id is there twice, a failure counts.
pub fn read(xml: &str, ids: TestIds) -> TestReport {
    // Many writers copy a program's control characters, which XML forbids.
    let xml = xml.replace(|c: char| c < ' ' && !"\t\r\n".contains(c), "?");
    let whole = Document::parse(&xml).ok();
    let is_whole = whole.is_some();
    let mut tests: Vec<ReportedTest> = Vec::new();
    let mut index_of_id: HashMap<String, usize> = HashMap::new();
    for document in whole.map_or_else(|| readable_tests(&xml), |whole| vec![whole]) {
        for node in document.descendants().filter(|node| node.has_tag_name("testcase")) {
            let test = read_test(node, ids);
            match index_of_id.get(&test.id) {
                Some(&index) if tests[index].has_passed() => tests[index] = test,
                Some(_) => {}
                None if ids == TestIds::Path => tests.push(test),
                None => {
                    index_of_id.insert(test.id.clone(), tests.len());
                    tests.push(test);
                }
            }
        }
    }
    TestReport { tests, is_whole }
}

/// Each `testcase` element that is valid XML, in a report that is not.
fn readable_tests(xml: &str) -> Vec<Document<'_>> {
    static WHOLE_TEST: LazyLock<Regex> = LazyLock::new(|| {
        let start = r#"<testcase(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*"#;
        Regex::new(&format!(r"(?s){start}(?:/>|>.*?</testcase>)")).expect("a fixed pattern")
    });
    WHOLE_TEST.find_iter(xml).filter_map(|test| Document::parse(test.as_str()).ok()).collect()
}

fn read_test(node: Node, ids: TestIds) -> ReportedTest {
    let class = attribute(node, "classname");
    let name = attribute(node, "name");
    let id = match ids {
        TestIds::Attribute => attribute(node, "id").to_owned(),
        TestIds::Path => path(node),
    };
    let seconds = attribute(node, "time").parse().unwrap_or(0.0);
    let mut test = ReportedTest {
        id,
        class: class.to_owned(),
        name: name.to_owned(),
        source_name: node.attribute("source-name").map(str::to_owned),
        is_skipped: false,
        ruling: Ruling::accepted(),
        trace: String::new(),
        output: child(node, "system-out").map(text).unwrap_or_default(),
        time: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
        seen: Observations::default(),
    };
    if let Some(failure) = child(node, "failure") {
        record_fault(&mut test, Verdict::WrongAnswer, failure);
    } else if let Some(error) = child(node, "error") {
        record_fault(&mut test, Verdict::RuntimeError, error);
    } else if was_skipped(node) {
        test.is_skipped = true;
        test.ruling = Ruling::new(Verdict::WrongAnswer, Cause::TestSkipped);
    } else if attribute(node, "status").starts_with("fail") {
        test.ruling = Ruling::new(Verdict::WrongAnswer, Cause::TestFailed { said: String::new() });
    }
    if ids == TestIds::Attribute {
        test.seen = Observations::of(node);
        test.ruling = test.seen.refine(test.ruling);
    }
    test
}

fn path(test: Node) -> String {
    let mut parts = vec![attribute(test, "name"), attribute(test, "classname")];
    let suites = test.ancestors().filter(|node| node.has_tag_name("testsuite"));
    parts.extend(suites.map(|suite| attribute(suite, "name")));
    parts.reverse();
    parts.join("\t")
}

/// The text of a `failure` or `error` element is the trace, or the message if it has no other.
fn record_fault(test: &mut ReportedTest, verdict: Verdict, fault: Node) {
    let mut message = attribute(fault, "message").to_owned();
    if message.trim().is_empty() {
        message = text(fault);
    } else {
        test.trace = text(fault);
    }
    let said = short_message(message.trim().as_bytes());
    test.ruling = Ruling::new(verdict, Cause::TestFailed { said });
}

fn was_skipped(node: Node) -> bool {
    child(node, "skipped").is_some()
        || NOT_RUN.contains(&attribute(node, "status"))
        || NOT_RUN.contains(&attribute(node, "result"))
}

/// Empty if the element lacks it.
fn attribute<'a>(node: Node<'a, '_>, name: &str) -> &'a str {
    node.attribute(name).unwrap_or_default()
}

fn child<'a, 'xml>(node: Node<'a, 'xml>, name: &str) -> Option<Node<'a, 'xml>> {
    node.children().find(|child| child.has_tag_name(name))
}

fn text(node: Node) -> String {
    node.children().filter_map(|child| child.text()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::damage::{Damage, damage, edit};
    use crate::support::testing::seeded;

    const REPORT: &str = "<?xml version='1.0'?>\n<testsuite>\n<testcase name='passes' time='0.5'/>\n\
        <testcase name='fails'><failure message='1 &lt; 2'>trace</failure></testcase>\n\
        <testcase name='crashes'><system-out>é</system-out><error><![CDATA[<x>]]></error></testcase>\n\
        <testcase name='skips'><skipped/></testcase>\n</testsuite>\n";

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn lost_or_repeated_parts_of_a_report_pass_no_test_that_failed(
            damages in prop::collection::vec(damage(), 0..4),
        ) {
            let mut xml = REPORT.as_bytes().to_vec();
            damages.iter().for_each(|(_, damage)| edit(&mut xml, damage));
            let is_reworded = damages
                .iter()
                .any(|(_, damage)| matches!(damage, Damage::Word(..) | Damage::Byte(..)));
            for test in read(&String::from_utf8_lossy(&xml), TestIds::Path).tests {
                let passed = test.has_passed();
                prop_assert_eq!(passed, test.ruling.cause == Cause::None);
                prop_assert!(is_reworded || passed == (test.name == "passes"));
            }
        }
    }

    #[test]
    fn a_report_that_was_cut_short_keeps_its_whole_tests_and_a_failure_outweighs_a_pass() {
        let xml = "<testsuite><testcase id='1' name='a>'/><testcase id='2'/><testcase id='2' name='b'>\
            <failure>1 \x1b!= 2</failure></testcase><testcase name='c' status='notrun'/><testcase name='d'><fail";
        let found: Vec<_> = read(xml, TestIds::Attribute)
            .tests
            .into_iter()
            .map(|test| (test.name, test.ruling.cause.to_string()))
            .collect();
        let expected = [("a>", ""), ("b", "1 ?!= 2"), ("c", "the test was skipped")];
        assert_eq!(found, expected.map(|(name, message)| (name.to_owned(), message.to_owned())));
    }
}
