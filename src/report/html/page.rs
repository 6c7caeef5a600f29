//! The frame of a page: its inlined style and script, and a policy that allows nothing else.

use std::sync::LazyLock;

use base64::Engine;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use sha2::{Digest, Sha256};

use super::widgets::{text, title};
use crate::model::Report;
use crate::support::units::plural;

/// Canvas gives uploaded feedback the name of the student's own file, such as `maze.c`.
const IF_MISNAMED: &str =
    "<!-- This is a web page: to read it, give the file a name that ends in .html. -->";

pub static PLAIN: LazyLock<Frame> =
    LazyLock::new(|| Frame::new(include_str!("assets/base.css"), None));

pub static CLASS: LazyLock<Frame> = LazyLock::new(|| {
    let style = concat!(include_str!("assets/base.css"), include_str!("assets/class.css"));
    Frame::new(style, Some(include_str!("assets/class.js")))
});

pub struct Frame {
    style: String,
    script: Option<String>,
    policy: String,
}

impl Frame {
    fn new(style: &str, script: Option<&str>) -> Self {
        // A browser digests the style and the script with plain line ends, however they were checked out.
        let inlined = |code: &str| code.replace('\r', "");
        let style = inlined(style);
        let script = script.map(inlined);
        let allowed = |code: &str| {
            format!(
                "'sha256-{}'",
                base64::prelude::BASE64_STANDARD.encode(Sha256::digest(code.as_bytes()))
            )
        };
        let policy = format!(
            "default-src 'none'; style-src {}; script-src {}; base-uri 'none'; form-action 'none'",
            allowed(&style),
            script.as_deref().map_or("'none'".to_owned(), allowed)
        );
        Self { style, script, policy }
    }

    /// The markup before the body's content.
    pub fn start(&self, title: &str) -> String {
        let head = html! {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(self.policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (text(title)) }
                style { (PreEscaped(&self.style)) }
            }
        };
        format!("{}\n{IF_MISNAMED}\n<html lang=\"en\">{}<body>", DOCTYPE.0, head.0)
    }

    /// The markup after the body's content.
    pub fn end(&self) -> String {
        let script = html! {
            @if let Some(script) = &self.script { script type="module" { (PreEscaped(script)) } }
        };
        script.0 + "</body></html>\n"
    }

    pub fn around(&self, title: &str, body: Markup) -> String {
        self.start(title) + &body.0 + &self.end()
    }
}

/// What a report is about: its problems' titles, or their number.
pub fn subject(report: &Report) -> String {
    match report.problems.len() {
        1..=3 => report.problems.iter().map(title).collect::<Vec<_>>().join(" · "),
        count => plural(count, "problem"),
    }
}

/// Notices that the report is incomplete.
pub fn caveats(report: &Report) -> Markup {
    html! {
        @if report.interrupted {
            p.notice { "The run was interrupted: the remaining cases were skipped." }
        }
        @if let Some(shard) = &report.shard {
            p.notice { "This is part " (shard.index) " of " (shard.count) " of a run." }
        }
    }
}

pub fn footer(report: &Report) -> Markup {
    html! { footer { "ojudge · isolation " (report.isolation) ": " (report.isolation.meaning()) } }
}
