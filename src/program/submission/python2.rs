//! Tells Python 2 from Python 3, which share an extension. No interpreter can be asked: Python 2
//! is seldom installed, and Python 3 compiles a call of `raw_input`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

static COMMENT_OR_STRING: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r#"(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#)
});

/// `print x`, `except E, e` and `1L`.
static OLD_STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r#"(?m)(?:^|[:;])[ \t]*print(?:[ \t]+[\w\[>-]|[ \t]*")|\bexcept +[\w.]+ *,|\b\d+L\b"#)
});

/// Names that Python 3 lacks.
static OLD_NAME: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r"\b(?:raw_input|xrange) *\(|\bsys\.maxint\b|\.(?:iteritems|has_key)\(")
});

/// How a program for both versions makes up for those names.
static SUPPORTS_BOTH: LazyLock<Regex> = LazyLock::new(|| {
    fixed(r"\b(?:raw_input|xrange) *=|\bdef +(?:raw_input|xrange)\b|\bversion_info\b|\bNameError\b")
});

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

/// Whether the `#!` line names Python 2.
pub fn asks_for_python2(source: &str) -> bool {
    shebang_names_version(source, 2)
}

/// Whether the `#!` line names no version, and the code is old.
pub fn looks_like_python2(source: &str) -> bool {
    !shebang_names_version(source, 2) && !shebang_names_version(source, 3) && has_old_syntax(source)
}

fn shebang_names_version(source: &str, version: u8) -> bool {
    let line = source.lines().next().unwrap_or_default();
    line.starts_with("#!")
        && (line.contains(&format!("python{version}")) || line.contains(&format!("pypy{version}")))
}

fn has_old_syntax(source: &str) -> bool {
    // A comment goes, and a string becomes empty.
    let blank = |found: &Captures| if found[0].starts_with('#') { "" } else { "\"\"" };
    let code = COMMENT_OR_STRING.replace_all(source, blank);
    OLD_STATEMENT.is_match(&code) || (OLD_NAME.is_match(&code) && !SUPPORTS_BOTH.is_match(&code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_statements_and_names_count_but_not_in_comments_strings_or_programs_for_both_versions() {
        for old in ["print 1", "if x: print'a'", "print >>f, x", "n = int(raw_input())", "x = 1L"] {
            assert!(has_old_syntax(old), "{old}");
        }
        for new in [
            "print (1)\n# print 2",
            "'''\nprint the sum\n'''\nprint('use: print x')",
            "xrange = range\nfor i in xrange(3): pass",
        ] {
            assert!(!has_old_syntax(new), "{new}");
        }
    }
}
