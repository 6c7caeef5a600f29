//! Copies of the reference, each with one small slip: in a comparison, a bound, a constant or an
//! operator. The compiler and the cases sort out those that are no program, or plainly wrong.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use fastrand::Rng;
use regex::Regex;

use crate::program::submission::{Program, Source, Submission};
use crate::workflow::explore::reference_code::{CodeFile, ReferenceCode};

/// Each costs a build, so of more slips only so many are drawn.
const MOST_MUTANTS: usize = 100;

/// What each token may be mistaken for.
const SLIPS: &[(&str, &[&str])] = &[
    ("<", &["<=", ">"]),
    ("<=", &["<"]),
    (">", &[">=", "<"]),
    (">=", &[">"]),
    ("==", &["<=", ">="]),
    ("===", &["<=", ">="]),
    ("!=", &["<", ">"]),
    ("!==", &["<", ">"]),
    ("..", &["..="]),
    ("..=", &[".."]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["%"]),
    ("//", &["/"]),
    ("%", &["/"]),
    ("+=", &["="]),
    ("-=", &["+="]),
    ("|=", &["="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("and", &["or"]),
    ("or", &["and"]),
    ("min", &["max"]),
    ("max", &["min"]),
    ("any", &["all"]),
    ("all", &["any"]),
    ("break", &["continue"]),
    ("continue", &["break"]),
    ("true", &["false"]),
    ("false", &["true"]),
    ("True", &["False"]),
    ("False", &["True"]),
    ("long long", &["int"]),
];

/// The first kinds hold signs that are no operators: an import, a type's parameters, a pointer.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = [
        r"(?m)^[ \t]*(?:#\s*include|import|from|use)\b.*",
        r"\w+(?:::)?<[\w ,:<>\[\]&'?]*>",
        r"[ (]\*+\w|\w\*+[ )>]",
        r"long long|\d+\.\d+|\w+",
        r"<<=?|>>=?|[=!]==?|[-+*/%<>|&]=|&&|\|\||\+\+|--|\*\*|//|->|=>|\.\.[.=]?|[-+*/%<>]",
    ];
    Regex::new(&kinds.join("|")).expect("a fixed pattern")
});

struct Slip<'a> {
    file: &'a CodeFile,
    span: Range<usize>,
    replacement: String,
}

/// In the order of the source. Each is named after its slip.
pub fn of(code: &ReferenceCode, seed: u64) -> Vec<Submission> {
    let Some(source) = &code.source else { return Vec::new() };
    let slips: Vec<Slip> = code.files.iter().flat_map(slips_in).collect();
    let mut drawn = Rng::with_seed(seed).choose_multiple(0..slips.len(), MOST_MUTANTS);
    drawn.sort_unstable();

    let mut source = source.clone();
    // Nobody reads a mutant's warnings, and it has no other build to fall back on.
    Arc::make_mut(&mut source.language).building.warning_flags.0.clear();
    source.fallback = None;
    drawn.into_iter().map(|index| slips[index].made_in(&source)).collect()
}

fn slips_in(file: &CodeFile) -> Vec<Slip<'_>> {
    let mut slips = Vec::new();
    for token in TOKEN.find_iter(&file.code) {
        for replacement in replacements(token.as_str()) {
            slips.push(Slip { file, span: token.range(), replacement });
        }
    }
    slips
}

fn replacements(token: &str) -> Vec<String> {
    if let Ok(number) = token.parse::<u32>() {
        let neighbours = [number.checked_add(1), number.checked_sub(1)];
        return neighbours.iter().flatten().map(u32::to_string).collect();
    }
    let listed = SLIPS.iter().filter(|(right, _)| *right == token).flat_map(|(_, wrong)| *wrong);
    listed.map(|wrong| (*wrong).to_owned()).collect()
}

impl Slip<'_> {
    fn made_in(&self, reference: &Source) -> Submission {
        let mut text = self.file.text.clone();
        text.replace_range(self.span.clone(), &self.replacement);
        let mut source = reference.clone();
        if let Some(for_suites) = &mut source.for_suites {
            for_suites.edits.insert(self.file.name.clone(), text.clone().into_bytes());
        }
        source.edits.insert(self.file.name.clone(), text.into_bytes());
        Submission { name: self.name(), program: Program::Source(source) }
    }

    /// As in `solution.c:12:9 <= for <`.
    fn name(&self) -> String {
        let before = &self.file.text[..self.span.start];
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let right = &self.file.text[self.span.clone()];
        format!("{}:{line}:{column} {} for {right}", self.file.name.display(), self.replacement)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(code: &str) -> Vec<String> {
        let file = CodeFile { name: "a".into(), text: code.to_owned(), code: code.to_owned() };
        slips_in(&file).iter().map(Slip::name).collect()
    }

    #[test]
    fn comparisons_bounds_and_constants_slip() {
        assert_eq!(
            names("x\nif (i<=n) k += 0;"),
            ["a:2:6 < for <=", "a:2:13 = for +=", "a:2:16 1 for 0"]
        );
        assert_eq!(names("a..b"), ["a:1:2 ..= for .."]);
    }

    #[test]
    fn signs_that_are_no_operators_stay() {
        let code = "#include <set>\nmap<int, vector<int>> m; char *s; p->x++; cin >> x2; f(1.5);";
        assert_eq!(names(code), Vec::<String>::new());
    }
}
