//! Tells versions of a language that share an extension: Python 2 from 3, and C++20 from C++17.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::Program;
use super::scan::text_of;
use crate::program::language::{Languages, code_only};

/// What may show a program's version.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// A student's `print "x"` is a mistake, not a choice of language.
    FirstLine,
    /// A problem's own programs were written for the tools of their day, and do not say so.
    Syntax,
}

/// The same program, in the version of its language that it is written in.
pub fn detect(mut program: Program, evidence: Evidence, languages: &Languages) -> Program {
    let Program::Source(source) = &mut program else { return program };
    let Some(entry) = source.files.first() else { return program };
    if entry.name.extension().is_some_and(|extension| extension == "py")
        && let Some(python2) = languages.iter().find(|language| language.id == "python2")
        && is_python2(&text_of(entry), evidence)
    {
        source.language = python2.clone();
    } else if evidence == Evidence::Syntax
        && let Some(at) = source.language.flags.iter().position(|flag| flag == "-std=gnu++17")
        && source.files.iter().any(|file| is_cpp20(&text_of(file)))
    {
        Arc::make_mut(&mut source.language).flags.0[at] = "-std=gnu++20".to_owned();
    }
    program
}

fn is_cpp20(source: &str) -> bool {
    static SIGNS: LazyLock<Regex> = LazyLock::new(|| {
        let signs = [
            r"<=>|\b(?:ranges|views|numbers)::|<(?:ranges|span|bit|concepts|numbers|compare)>",
            r"\b(?:ssize|bit_width|bit_ceil|bit_floor|countl_zero|countr_zero|erase_if)\(",
            r"\bstd::(?:popcount|midpoint|span|source_location)\b",
            r"\.(?:contains|starts_with|ends_with)\(|\b(?:concept +\w+ *=|consteval\b)",
        ];
        Regex::new(&signs.join("|")).expect("a fixed pattern")
    });
    // One that asks for the version, as testlib.h does, copes with either.
    !source.contains("__cplusplus") && SIGNS.is_match(&code_only(source))
}

fn is_python2(source: &str, evidence: Evidence) -> bool {
    let first = source.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let names =
        |version| ["python", "pypy"].iter().any(|t| first.contains(&format!("{t}{version}")));
    names(2) || evidence == Evidence::Syntax && !names(3) && has_old_syntax(source)
}

fn has_old_syntax(source: &str) -> bool {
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
    fn old_statements_and_names_count_only_in_a_problems_own_programs() {
        for old in ["print 1", "if x: print'a'", "print >>f, x", "n = int(raw_input())", "x = 1L"] {
            assert!(is_python2(old, Evidence::Syntax), "{old}");
            assert!(!is_python2(old, Evidence::FirstLine), "{old}");
        }
        assert!(is_python2("#!/usr/bin/env python2.7\r\nprint(1)", Evidence::FirstLine));
    }

    #[test]
    fn cpp20_is_told_by_its_code_not_its_comments() {
        assert!(is_cpp20("std::ranges::sort(v);") && is_cpp20("if (s.contains(1)) {}"));
        assert!(!is_cpp20("// a <=> b\nint n = __builtin_popcount(1);"));
    }

    #[test]
    fn comments_strings_and_programs_for_both_versions_stay_python_3() {
        for new in [
            "print (1)\n# print 2",
            "'''\nprint the sum\n'''\nprint('use: print x')",
            "xrange = range\nfor i in xrange(3): pass",
            "#!/usr/bin/python3\nprint 1",
        ] {
            assert!(!is_python2(new, Evidence::Syntax), "{new}");
        }
    }
}
