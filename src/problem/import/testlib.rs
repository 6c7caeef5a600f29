//! testlib's header and standard checkers, which packages often use without including them.

use std::path::Path;

use super::config::{LARGEST_CONFIG, quoted, read_text};
use super::draft::Draft;
use crate::model::{CompareMode, Comparison};
use crate::problem::Check;
use crate::program::submission::Program;
use crate::support::text::display_path;

const HEADER: &str = "testlib.h";
const SYSTEM_HEADERS: [&str; 2] = ["/usr/local/include", "/usr/include"];

/// Puts a built-in comparison in place of a standard checker, if there is one like it.
/// Tells whether there is.
pub fn replace_standard_checker(draft: &mut Draft, config: &Path, checker: &str) -> bool {
    let tokens = Comparison { mode: CompareMode::Tokens, ..Comparison::default() };
    let within = |error: f64| Comparison {
        absolute_tolerance: Some(error),
        relative_tolerance: Some(error),
        ..tokens.clone()
    };
    let (comparison, how) = match checker {
        "wcmp" | "ncmp" | "icmp" | "hcmp" => (tokens, "as tokens"),
        "yesno" | "nyesno" => (
            Comparison { ignore_case: true, folds_only_ascii: true, ..tokens },
            "in any letter case",
        ),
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
    let text = format!("testlib's {name} is not in the package: outputs are compared {how}");
    // `lcmp` ignores the spaces in a line but not the line ends, as no built-in comparison does.
    if checker == "lcmp" {
        draft.cannot_do(config, text);
    } else {
        draft.warn(config, text);
    }
    true
}

/// Hydro, Luogu and HUSTOJ have the header on their servers, so their packages seldom hold it.
pub fn missing_header_warning(check: &Check) -> Option<String> {
    let checker = check.programs().into_iter().find(|checker| lacks_header(&checker.program))?;
    Some(format!(
        "{}: needs {HEADER}, which is not in the package: put a copy from \
         github.com/MikeMirzayanov/testlib beside it, or into {}",
        display_path(&checker.path),
        SYSTEM_HEADERS[0]
    ))
}

fn lacks_header(program: &Program) -> bool {
    let Program::Source(source) = program else { return false };
    if source.files.iter().any(|file| file.name.ends_with(HEADER)) {
        return false;
    }
    let Some(main) = source.files.first() else { return false };
    let text = read_text(&main.path, LARGEST_CONFIG).unwrap_or_default();
    let is_included =
        text.lines().any(|line| line.trim_start().starts_with('#') && line.contains(HEADER));
    is_included && !SYSTEM_HEADERS.iter().any(|folder| Path::new(folder).join(HEADER).is_file())
}
