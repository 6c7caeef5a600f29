//! Tells whether a file of tests has only gained tests, without keeping its text.

use serde::{Deserialize, Serialize};

use crate::support::digest::Hasher;

/// So many hexadecimal digits stand for a line.
const DIGITS: usize = 8;
/// An import checks nothing, and changes whenever a new function is tested.
const IMPORTS: [&str; 4] = ["import ", "from ", "use ", "#include"];

/// For each line, a short digest of its paragraph up to there. A blank line ends a paragraph, and
/// so does one of closing brackets, so that a test can be added before the end of a class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Outline(String);

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut digits = String::new();
        let mut paragraph = Hasher::new();
        for line in text.lines().map(str::trim_end) {
            if line.chars().all(|c| c.is_whitespace() || ")]};,".contains(c)) {
                paragraph = Hasher::new();
            } else if !IMPORTS.iter().any(|start| line.starts_with(start)) {
                digits += &paragraph.text(line).finish().to_string()[..DIGITS];
            }
        }
        Self(digits)
    }

    /// Whether each paragraph of `old` is still here, in order, with at most more lines at its end.
    pub fn only_adds_to(&self, old: &Self) -> bool {
        let mut lines = self.lines();
        old.lines().all(|old_line| lines.any(|line| line == old_line))
    }

    fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.0.as_bytes().chunks(DIGITS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_imports_may_be_added_but_no_old_test_changed() {
        let old = "import a;\nclass T {\n\n  void one() {\n    check(1);\n  }\n}\n";
        for (from, to, only_adds) in [
            ("  }\n}", "  }\n\n  void two() {\n    check(2);\n  }\n}", true),
            ("check(1);", "check(1);\n    check(2);", true),
            ("import a;", "import a.*;\nimport b;", true),
            ("check(1);", "check(2);", false),
            ("    check(1);\n", "", false),
            ("check(1);", "return;\n    check(1);", false),
            ("    check(1);", "/*\n    check(1);\n*/", false),
            ("void one", "@Disabled\n  void one", false),
        ] {
            let new = Outline::of(&old.replace(from, to));
            assert_eq!(new.only_adds_to(&Outline::of(old)), only_adds, "{to}");
        }
    }
}
