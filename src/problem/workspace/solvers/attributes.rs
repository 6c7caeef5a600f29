//! What a library's test program says of itself, as competitive-verifier and oj-verify read it: in
//! comments such as `// competitive-verifier: ERROR 1e-6`, or else in macros of the same names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use crate::support::error::{AtPath, Error, Result};
use crate::support::files::read_start;
use crate::support::text::{decode, visible};
use crate::support::units::ByteSize;

/// So much of a solver is searched.
const SEARCHED_BYTES: u64 = 4 << 20;
const PROBLEM: &str = "PROBLEM";
const MACROS: [&str; 4] = [PROBLEM, "ERROR", "IGNORE", "STANDALONE"];

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:verify-helper|verification-helper|competitive-verifier):\s*(\w+)(.*)")
        .expect("a fixed pattern")
});
static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\s*#\s*(\w+)\s*(\w*)(.*)").expect("a fixed pattern"));

#[derive(Default)]
pub struct Attributes {
    file: PathBuf,
    /// The first word after each name, without quotes.
    values: HashMap<String, String>,
}

/// The attributes that change how a solver's cases are judged.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Rules {
    pub tolerance: Option<f64>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<ByteSize>,
}

/// Whether a file's table takes it for a library's test program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SolverKind {
    TestProgram,
    /// It may have macros called `ERROR` or `IGNORE` for its own ends.
    Other,
}

impl Attributes {
    pub fn read(file: &Path, kind: SolverKind) -> Result<Self> {
        let source = decode(&read_start(file, SEARCHED_BYTES).at(file)?);
        Ok(Self { file: file.to_owned(), ..Self::parse(&source, kind) })
    }

    fn parse(source: &str, kind: SolverKind) -> Self {
        let mut values = HashMap::new();
        for comment in COMMENT.captures_iter(source) {
            values.insert(comment[1].to_owned(), first_word(&comment[2]));
        }
        let mut macros = macros_in(source);
        let is_test_program = kind == SolverKind::TestProgram || macros.contains_key(PROBLEM);
        if values.is_empty() && is_test_program {
            values = macros;
        } else if let Some(address) = macros.remove(PROBLEM) {
            values.entry(PROBLEM.to_owned()).or_insert(address);
        }
        Self { values, ..Self::default() }
    }

    fn value(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The address by which the program names its problem.
    pub fn address(&self) -> Option<&str> {
        self.value(PROBLEM)
    }

    /// The last part of the [`Self::address`].
    pub fn problem(&self) -> Option<String> {
        let address = self.address()?.split('#').next()?;
        // Aizu's addresses end in `?id=NAME`.
        let address = match address.split_once('?') {
            Some((path, query)) => {
                query.split('&').find_map(|pair| pair.strip_prefix("id=")).unwrap_or(path)
            }
            None => address,
        };
        address.rsplit('/').find(|part| !part.is_empty()).map(str::to_owned)
    }

    /// The folder of the program's own cases, from the program's folder or after `//` from the top.
    pub fn local_cases(&self) -> Option<&str> {
        self.value("LOCALCASE")
    }

    /// Whether the program needs no case, and passes by its exit code.
    pub fn is_standalone(&self) -> bool {
        self.values.contains_key("STANDALONE")
            && self.problem().is_none()
            && self.local_cases().is_none()
    }

    /// `compiler` is the tool that would build the program.
    pub fn is_ignored(&self, compiler: &str) -> bool {
        let for_compiler =
            if compiler.contains("clang") { "IGNORE_IF_CLANG" } else { "IGNORE_IF_GCC" };
        self.values.contains_key("IGNORE") || self.values.contains_key(for_compiler)
    }

    pub fn rules(&self) -> Result<Rules> {
        Ok(Rules {
            tolerance: self.number("ERROR", 1.0, "1e-6")?,
            time_limit: self.number("TLE", 1e6, "2.5, in seconds")?.map(Duration::from_secs_f64),
            memory_limit: self
                .number("MLE", 1e9, "256, in megabytes")?
                .map(|megabytes| ByteSize((megabytes * 1e6) as u64)),
        })
    }

    fn number(&self, name: &str, bound: f64, example: &str) -> Result<Option<f64>> {
        let Some(text) = self.value(name) else { return Ok(None) };
        match text.trim_matches(['(', ')']).parse::<f64>() {
            Ok(number) if number > 0.0 && number < bound => Ok(Some(number)),
            _ => {
                let text = visible(text.as_bytes());
                let cause = format!("its {name} is `{text}`, not a number between 0 and {bound}");
                Err(Error::file(&self.file, cause).fix(format!("write it as in {name} {example}")))
            }
        }
    }
}

/// The [`MACROS`] that the source defines. Under `#ifdef __clang__`, `IGNORE` is `IGNORE_IF_CLANG`.
/// Other conditions are the compiler's to decide, so under those only `PROBLEM` counts.
fn macros_in(source: &str) -> HashMap<String, String> {
    let mut macros = HashMap::new();
    // For each open `#if`: the attribute that `IGNORE` stands for there, if that is known.
    let mut conditions: Vec<Option<&str>> = Vec::new();
    for line in source.replace("\\\r\n", "").replace("\\\n", "").lines() {
        let Some(directive) = DIRECTIVE.captures(line) else { continue };
        match (&directive[1], &directive[2]) {
            ("ifdef", "__clang__") => conditions.push(Some("IGNORE_IF_CLANG")),
            ("ifndef", "__clang__") => conditions.push(Some("IGNORE_IF_GCC")),
            ("if" | "ifdef" | "ifndef", _) => conditions.push(None),
            ("else" | "elif", _) => {
                conditions.pop();
                conditions.push(None);
            }
            ("endif", _) => {
                conditions.pop();
            }
            ("define", name) if MACROS.contains(&name) => {
                let name = match (name, &conditions[..]) {
                    (PROBLEM, _) | (_, []) => name,
                    ("IGNORE", [Some(for_compiler)]) => for_compiler,
                    _ => continue,
                };
                macros.entry(name.to_owned()).or_insert_with(|| first_word(&directive[3]));
            }
            _ => {}
        }
    }
    macros
}

fn first_word(text: &str) -> String {
    text.split_whitespace().next().unwrap_or_default().trim_matches('"').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(source: &str) -> Attributes {
        Attributes::parse(source, SolverKind::Other)
    }

    #[test]
    fn a_problem_is_the_last_part_of_its_address() {
        for source in [
            "# verification-helper: PROBLEM https://example.org/problem/sum\r\n",
            "// competitive-verifier: PROBLEM https://example.org/problem/sum/",
            "#include <map>\n#define PROBLEM \"https://example.org/problem/sum?lang=en\"",
            "#define PROBLEM \\\n    \"https://example.org/description.jsp?id=sum&lang=jp\"",
        ] {
            assert_eq!(parse(source).problem().as_deref(), Some("sum"), "{source}");
        }
        assert_eq!(parse("#define PROBLEMS 3\n// the PROBLEM is hard").problem(), None);
    }

    #[test]
    fn a_macro_counts_only_in_a_test_program_and_for_the_compiler_that_would_see_it() {
        assert!(!parse("#define IGNORE").is_ignored("g++"));
        let with_problem = |rest: &str| parse(&format!("#define PROBLEM \"a/b\"\n{rest}"));
        assert!(with_problem("#define IGNORE").is_ignored("g++"));
        assert!(!with_problem("#ifdef OLD\n#define IGNORE\n#endif").is_ignored("g++"));
        let for_clang = with_problem("#ifdef __clang__\n#define IGNORE\n#endif");
        assert!(for_clang.is_ignored("clang++") && !for_clang.is_ignored("g++"));
    }
}
