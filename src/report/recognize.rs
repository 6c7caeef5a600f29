//! Tells a report from other files by how it starts, so that a run may replace the last one's.

use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::RegexSet;

use crate::support::files::read_start;

const PEEKED_BYTES: u64 = 1024;

static STARTS: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new([
        r#"^\s*\{\s*"format_version":"#,
        r#"^<\?xml [^>]*>\s*<testsuites name="ojudge""#,
        r"^## ojudge: ",
        r"^<!DOCTYPE html>\s*<!-- This is a web page: ",
        r"^\u{feff}(problem,submission,case,|problem,subject,status,|student,name,.*,total,notes)",
        r#"^\{\s*("score": [^,]*,\s*)?"execution_time":"#,
    ])
    .expect("the patterns are valid")
});

/// Whether the file is a report in any of the formats.
pub fn is_report(path: &Path) -> bool {
    // Reading a pipe would wait for a writer.
    path.is_file() && read_start(path, PEEKED_BYTES).is_ok_and(|start| STARTS.is_match(&start))
}
