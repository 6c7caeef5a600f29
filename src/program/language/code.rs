//! Tells a source's code from its comments and literals.

use std::ops::Range;

use regex::Captures;

use super::pattern::Pattern;

/// The group of `not_code` that marks a literal with code inside, such as an f-string.
const TEMPLATE: &str = "template";

/// The patterns that find what is not code.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    pub not_code: &'a Pattern,
    pub interpolation: Option<&'a Pattern>,
}

impl Lexer<'_> {
    /// `text` with spaces for what is not code. Every byte offset and line end stays.
    pub fn code_only(self, text: &str) -> String {
        let mut code = String::with_capacity(text.len());
        for found in self.not_code.matches(text) {
            let whole = found.get_match();
            code.push_str(&text[code.len()..whole.start()]);
            if found.name(TEMPLATE).is_some() {
                code.push_str(&self.interpolated_code(whole.as_str()));
                continue;
            }
            for kept in outermost_groups(&found) {
                blank_up_to(kept.start, text, &mut code);
                code.push_str(&text[kept]);
            }
            blank_up_to(whole.end(), text, &mut code);
        }
        code.push_str(&text[code.len()..]);
        code
    }

    fn interpolated_code(self, literal: &str) -> String {
        let mut code = String::with_capacity(literal.len());
        let matches = self.interpolation.into_iter().flat_map(|pattern| pattern.matches(literal));
        for inner in matches.flat_map(|found| outermost_groups(&found)) {
            // A group that is the whole literal would be read again without end.
            if inner.len() < literal.len() {
                blank_up_to(inner.start, literal, &mut code);
                code.push_str(&self.code_only(&literal[inner]));
            }
        }
        blank_up_to(literal.len(), literal, &mut code);
        code
    }
}

fn outermost_groups(found: &Captures) -> Vec<Range<usize>> {
    let mut groups: Vec<Range<usize>> = Vec::new();
    for group in found.iter().skip(1).flatten() {
        if groups.last().is_none_or(|last| last.end <= group.start()) {
            groups.push(group.range());
        }
    }
    groups
}

/// Lengthens `code` to `end` bytes, with the line ends of `text` and spaces for all else.
fn blank_up_to(end: usize, text: &str, code: &mut String) {
    for byte in text[code.len()..end].bytes() {
        code.push(if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' });
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::sync::LazyLock;

    use proptest::prelude::*;
    use proptest::sample::select;

    use crate::program::language::Languages;
    use crate::support::testing::damage::{damage, edit};
    use crate::support::testing::seeded;

    static LANGUAGES: LazyLock<Languages> =
        LazyLock::new(|| Languages::new(BTreeMap::new()).unwrap());

    /// In each source, every `Y` is code, and no `N` is.
    const SOURCES: [(&str, &str); 16] = [
        (
            "c",
            "#include <Y//Y.h>\n# include \"Y.h\"\nY(\"N\\\"é\", '\"', Y, '\\'', Y); // N's \\\nN\n\
             /* N\n\" */ Y = 1'000 + Y + 2'000;",
        ),
        (
            "c",
            "# if 0 // N\r\nN's é\n#ifdef N\nN\n#else\nN\n#endif\n#elif Y\nY\n#else\nY\n#endif\n\
             #if (1)\nY\n#else\nN\n#endif\n#if 0 || Y\nY\n#endif\n/*\n#if 0\n*/ Y",
        ),
        ("cpp", "Y(R\"(N\"\nN)\", Y, u8R\"x(N)\"N)x\", Y, L'N', 0xA'B + Y + 0xC'D, \"N//\", Y);"),
        (
            "rust",
            "fn Y<'a, 'Y>(Y: &'a Y) { Y(r#\"N\"N\"#, r\"N\\\", Y, \"N\nN\", '\\u{e9}', '\"', Y, 'N') }\n\
             /* N /* N */ N */ Y // N",
        ),
        ("java", "Y(\"\"\"\nN\"N\\\"\"\"N\"\"\", Y, '\"', Y, '\\u0041', \"N/*\"); Y /** N */ // N"),
        (
            "python",
            "Y('N#', Y, \"N\\\"N\", r'\\'N') # N's\r\n'''N\n'N''' + Y // Y\n\
             Y(f'N{Y(\"N\")}{{N}}{Y:{Y}}', Rf\"\"\"N\n{Y}\"\"\", f\"{Y[\"N\"]}N\", Y if'{N}'else Y)",
        ),
        ("python2", "print Y, ur'N', \"\"\"N\n\"\"\", Y # N"),
        (
            "javascript",
            "Y = require('Y'); import Y from \"Y\"; Y(`N${Y(`N${Y}`, {Y: 'N'})}\n\\${N}`, Y / Y / Y)\n\
             Y(/N['/]N/, Y, 'N') /* N */ // N",
        ),
        (
            "go",
            "import \"Y\"\nimport (\n\t\"Y/Y\" // N\n\t// \"N\"\n)\nY(`N\\`, Y, \"N\", '\"', Y)",
        ),
        ("csharp", "Y(@\"N\\\"\"N\\\", Y, $\"N{Y}{{N}}\", $@\"N\n{Y}\", \"{N}\", 'N') // N"),
        ("pascal", "Y('N''N\\', Y); { N' } Y (* N *) Y // N"),
        (
            "ruby",
            "Y('#{N}', \"N#{Y(\"N\")}\", /N'/, $', Y, %w[N N]) # N\n=begin\nN\n=end\n\
             Y = <<~TEXT.Y\n  N's\nTEXT\nY",
        ),
        ("php", "<?php #[Y]\nY('N\\'', \"N\n\"); # N\nY(<<<TEXT\nN's\nTEXT); Y /* N */ // N"),
        ("shell", "Y $# ${#Y} \\' Y 'N\\' \"N $(Y 'N') $Y\" # N's\nY <<TEXT | Y\nN's\nTEXT\nY"),
        ("haskell", "Y x' Y y' 'N' \"N\" --> Y -- N's\n{- N {- N -} N -} Y"),
        ("kotlin", "Y(\"N${Y(\"N\")} $Y \\$N\", \"\"\"N\\\"\"\", Y) /* /* N */ N */"),
    ];

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn the_code_of_a_damaged_source_keeps_its_places_and_lines(
            (id, source) in select(&SOURCES[..]),
            damages in prop::collection::vec(damage(), 0..6),
        ) {
            let mut bytes = source.as_bytes().to_vec();
            damages.iter().for_each(|(_, damage)| edit(&mut bytes, damage));
            let source = String::from_utf8_lossy(&bytes);
            let code = LANGUAGES.by_id(id).unwrap().code_only(&source).unwrap();
            prop_assert_eq!(code.len(), source.len());
            for (kept, own) in code.bytes().zip(source.bytes()) {
                prop_assert!(kept == own || (kept == b' ' && own != b'\n'), "{code}");
            }
        }
    }

    #[test]
    fn no_spelling_of_a_directive_hides_compiled_code() {
        for source in [
            "#if 0\n%:endif\nY",
            "#if 0\n#/*\n*/endif\nY",
            "#if 0\n%:else\nY\n#endif",
            "#if 0\n#/*\n*/else\nY\n#endif",
            "#if 0\n#el\\\nse\nY\n#endif",
            "#if 0\nY",
        ] {
            let code = LANGUAGES.by_id("c").unwrap().code_only(source).unwrap();
            assert!(code.contains('Y'), "{source}");
        }
    }

    #[test]
    fn every_language_tells_code_from_comments_and_literals() {
        for (id, source) in SOURCES {
            let code = LANGUAGES.by_id(id).unwrap().code_only(source).unwrap();
            let places = |text: &str| -> Vec<usize> {
                text.match_indices(['Y', '\n', '\r']).map(|(place, _)| place).collect()
            };
            assert_eq!((code.len(), places(&code)), (source.len(), places(source)), "{id}: {code}");
            assert!(!code.contains('N'), "{id}: {code}");
        }
        assert!(LANGUAGES.iter().all(|language| language.syntax.not_code.is_some()));
    }
}
