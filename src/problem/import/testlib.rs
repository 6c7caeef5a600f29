//! What packages take for granted of testlib: its header, and its standard checkers.

use std::path::Path;

use super::config::{LARGEST_CONFIG, quoted, read_text};
use super::draft::Draft;
use crate::model::{CompareMode, Comparison};
use crate::problem::Check;
use crate::program::submission::Program;

const HEADER: &str = "testlib.h";
const SYSTEM_HEADERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

/// Puts a built-in comparison in place of a standard checker, if there is one like it.
pub fn use_stand_in(draft: &mut Draft, config: &Path, checker: &str) -> bool {
    let tokens = Comparison { mode: CompareMode::Tokens, ..Comparison::default() };
    let within = |error: f64| Comparison {
        absolute_tolerance: Some(error),
        relative_tolerance: Some(error),
        ..tokens
    };
    let (comparison, how) = match checker {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => (tokens, "as tokens"),
        "yesno" | "nyesno" => (Comparison { ignore_case: true, ..tokens }, "in any letter case"),
        "fcmp" => (Comparison::default(), "as lines"),
        "lcmp" => (Comparison::default(), "as lines, in which spaces count"),
        "rcmp4" => (within(1e-4), "within 1e-4"),
        "rcmp6" | "dcmp" => (within(1e-6), "within 1e-6"),
        "rcmp9" => (within(1e-9), "within 1e-9"),
        "rcmp" | "acmp" => {
            (Comparison { relative_tolerance: None, ..within(1.5e-6) }, "within 1.5e-6")
        }
        "rncmp" => (Comparison { relative_tolerance: None, ..within(1.5e-5) }, "within 1.5e-5"),
        _ => return false,
    };
    draft.problem.check = Check::Compare(comparison);
    let name = quoted(checker);
    draft.warn(
        config,
        format!("testlib's {name} is not in the package: outputs are compared {how}"),
    );
    true
}

/// Hydro, Luogu and HUSTOJ have the header on their servers, so their packages seldom hold it.
pub fn warn_if_header_is_absent(draft: &mut Draft) {
    if SYSTEM_HEADERS.iter().any(|folder| Path::new(folder).join(HEADER).is_file()) {
        return;
    }
    let lacks_header = |program: &Program| {
        let Program::Source(source) = program else { return false };
        let includes = |line: &str| line.trim_start().starts_with('#') && line.contains(HEADER);
        let text = source.files.first().and_then(|it| read_text(&it.path, LARGEST_CONFIG).ok());
        source.files.iter().all(|file| !file.name.ends_with(HEADER))
            && text.is_some_and(|text| text.lines().any(includes))
    };
    let checkers = draft.problem.check.programs();
    if let Some(checker) = checkers.iter().find(|checker| lacks_header(&checker.program)) {
        let text = format!(
            "needs {HEADER}, which is not in the package: put a copy from \
             github.com/MikeMirzayanov/testlib beside it, or into {}",
            SYSTEM_HEADERS[0]
        );
        draft.warn(&checker.path.clone(), text);
    }
}
