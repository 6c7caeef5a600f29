//! Reads a framework's JUnit XML, even where its run was cut short.

use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use roxmltree::{Document, Node};

use crate::judge::verdict::ruling::Ruling;
use crate::model::{Cause, Verdict};
use crate::support::text::short_message;

/// What a report says of one test.
#[derive(Clone, Debug)]
pub struct Reported {
    pub id: String,
    pub class: String,
    pub name: String,
    pub is_skipped: bool,
    pub ruling: Ruling,
    /// Where it failed, as the framework tells it.
    pub trace: String,
    pub output: String,
    pub time: Duration,
}

/// Whether `id` is that of the test `test`, or of a file or a class that holds it.
pub fn covers(id: &str, test: &str) -> bool {
    test.strip_prefix(id)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with("::") || rest.starts_with('/'))
}

/// In the report's order. Where a test is there twice, a failure counts. `has_ids`: the `id`
/// attribute tells tests apart, where other writers put a serial number.
pub fn read(xml: &str, has_ids: bool) -> Vec<Reported> {
    static WHOLE_TEST: LazyLock<Regex> = LazyLock::new(|| {
        let start = r#"<testcase(?:\s+[\w:.-]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*"#;
        Regex::new(&format!(r"(?s){start}(?:/>|>.*?</testcase>)")).expect("a fixed pattern")
    });
    // Many writers copy a program's control characters, which XML forbids.
    let xml = xml.replace(|c: char| c < ' ' && !"\t\r\n".contains(c), "?");
    let all_in = |document: Document| -> Vec<_> {
        let tests = document.descendants().filter(|node| node.has_tag_name("testcase"));
        tests.map(|node| reported(node, has_ids)).collect::<Vec<_>>()
    };
    let all = Document::parse(&xml).map(all_in).unwrap_or_else(|_| {
        let pieces = WHOLE_TEST.find_iter(&xml).flat_map(|it| Document::parse(it.as_str()));
        pieces.flat_map(all_in).collect::<Vec<_>>()
    });
    let (mut distinct, mut places) = (Vec::<Reported>::new(), std::collections::HashMap::new());
    for test in all {
        let at = *places.entry(test.id.clone()).or_insert(distinct.len());
        match distinct.get_mut(at) {
            None => distinct.push(test),
            Some(first) if first.ruling.verdict == Verdict::Accepted => *first = test,
            Some(_) => {}
        }
    }
    distinct
}

fn reported(node: Node, has_ids: bool) -> Reported {
    let attribute = |name| node.attribute(name).unwrap_or_default().to_owned();
    let child = |name: &str| node.children().find(|it| it.has_tag_name(name));
    let text = |node: Option<Node>| -> String {
        node.into_iter().flat_map(|it| it.children()).filter_map(|it| it.text()).collect()
    };
    let fault = child("failure").or(child("error"));
    let trace = text(fault);
    let said = fault.and_then(|it| it.attribute("message")).filter(|it| !it.trim().is_empty());
    let failed =
        Cause::TestFailed { said: short_message(said.unwrap_or(&trace).trim().as_bytes()) };
    let was_not_run = |it: &str| ["notrun", "skipped", "disabled", "suppressed"].contains(&it);
    let is_skipped = fault.is_none()
        && (child("skipped").is_some()
            || ["status", "result"].map(attribute).iter().any(|it| was_not_run(it)));
    let ruling = match fault {
        Some(fault) if fault.has_tag_name("error") => Ruling::new(Verdict::RuntimeError, failed),
        Some(_) => Ruling::new(Verdict::WrongAnswer, failed),
        None if is_skipped => Ruling::new(Verdict::WrongAnswer, Cause::TestSkipped),
        None if attribute("status").starts_with("fail") => {
            Ruling::new(Verdict::WrongAnswer, failed)
        }
        None => Ruling::accepted(),
    };
    let (class, name) = (attribute("classname"), attribute("name"));
    let seconds = attribute("time").parse().ok();
    Reported {
        id: if has_ids { attribute("id") } else { format!("{class}\t{name}") },
        trace: if said.is_some() { trace } else { String::new() },
        output: text(child("system-out")),
        time: seconds.and_then(|it| Duration::try_from_secs_f64(it).ok()).unwrap_or_default(),
        class,
        name,
        is_skipped,
        ruling,
    }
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
            let is_reworded = damages.iter().any(|it| matches!(it.1, Damage::Word(..) | Damage::Byte(..)));
            for test in read(&String::from_utf8_lossy(&xml), false) {
                let passed = test.ruling.verdict == Verdict::Accepted;
                prop_assert_eq!(passed, test.ruling.cause == Cause::None);
                prop_assert!(is_reworded || passed == (test.name == "passes"));
            }
        }
    }

    #[test]
    fn a_report_that_was_cut_short_keeps_its_whole_tests_and_a_failure_outweighs_a_pass() {
        let xml = "<testsuite><testcase name='a>'/><testcase name='b'/><testcase name='b'>\
            <failure>1 \x1b!= 2</failure></testcase><testcase name='c' status='notrun'/><testcase name='d'><fail";
        let found: Vec<_> =
            read(xml, false).into_iter().map(|it| (it.name, it.ruling.cause.to_string())).collect();
        let expected = [("a>", ""), ("b", "1 ?!= 2"), ("c", "the test was skipped")];
        assert_eq!(found, expected.map(|(name, message)| (name.to_owned(), message.to_owned())));
    }
}
