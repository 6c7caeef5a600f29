//! Tells Python 2 from Python 3, which share an extension. No interpreter can be asked: Python 2
//! is seldom installed, and Python 3 compiles a call of `raw_input`.

use std::sync::LazyLock;

use regex::Regex;

/// The version that the `#!` line names.
pub fn named_version(source: &str) -> Option<u8> {
    let first = source.lines().next().filter(|line| line.starts_with("#!"))?;
    let names = |version: &u8| {
        ["python", "pypy"].iter().any(|it| first.contains(&format!("{it}{version}")))
    };
    [2, 3].into_iter().find(names)
}

pub fn has_old_syntax(source: &str) -> bool {
    static PATTERNS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        [
            r#"(?s)#[^\n]*|""".*?"""|'''.*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#,
            r#"(?m)(?:^|[:;])[ \t]*print(?:[ \t]+[\w\[>-]|[ \t]*")|\bexcept +[\w.]+ *,|\b\d+L\b"#,
            r"\b(?:raw_input|xrange) *\(|\bsys\.maxint\b|\.(?:iteritems|has_key)\(",
            // A program for both versions makes up for what Python 3 lacks.
            r"\b(?:raw_input|xrange) *=|\bdef +(?:raw_input|xrange)\b|\bversion_info\b|\bNameError\b",
        ]
        .map(|pattern| Regex::new(pattern).expect("a fixed pattern"))
    });
    let [not_code, old_statement, old_name, adapts] = &*PATTERNS;
    let code = not_code.replace_all(
        source,
        |found: &regex::Captures| if found[0].starts_with('#') { "" } else { "\"\"" },
    );
    old_statement.is_match(&code) || old_name.is_match(&code) && !adapts.is_match(&code)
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
