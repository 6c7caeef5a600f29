//! Splits what a compiler printed into its single warnings and notes, each with the lines it quotes.

use std::path::Path;

use crate::support::signs::Sign;

pub struct Diagnostic {
    /// The line that names the place, such as `a.c:3:5: warning: …`. Empty if there is none.
    heading: String,
    /// All lines, each with its line end.
    text: String,
}

impl Diagnostic {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_in(&self, file: &Path) -> bool {
        let Some(named) = Sign::PlaceOfDiagnostic.find(&self.heading) else { return false };
        // A makefile may run the compiler in any of the project's folders.
        let named = named.trim_start_matches(['.', '/']);
        file.ends_with(named) || Path::new(named).ends_with(file)
    }

    pub fn repeats(&self, other: &Self) -> bool {
        self.heading.trim_start_matches("./") == other.heading.trim_start_matches("./")
    }
}

/// Together the parts hold all of `messages`.
pub fn split(messages: &str) -> Vec<Diagnostic> {
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    // Lines such as "In function 'main':" belong to the heading that follows them.
    let mut lead_in = String::new();
    for line in messages.lines() {
        let is_quotation = line.starts_with(' ') && lead_in.is_empty();
        if Sign::PlaceOfDiagnostic.is_in(line) {
            let text = format!("{}{line}\n", std::mem::take(&mut lead_in));
            diagnostics.push(Diagnostic { heading: line.to_owned(), text });
        } else if is_quotation && let Some(last) = diagnostics.last_mut() {
            last.text += &format!("{line}\n");
        } else {
            lead_in += &format!("{line}\n");
        }
    }
    if !lead_in.is_empty() {
        diagnostics.push(Diagnostic { heading: String::new(), text: lead_in });
    }
    diagnostics
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diagnostic_has_its_lead_in_and_its_quotation() {
        let first = "./a.c: In function 'f':\n./a.c:1:2: warning: w\n    1 | int x;\n      | ^\n";
        let second = "lib/b.c:3:4: note: n\n    3 | y\n";
        let parts = split(&format!("{first}{second}done"));
        assert_eq!(
            parts.iter().map(Diagnostic::text).collect::<Vec<_>>(),
            [first, second, "done\n"]
        );
        assert!(parts[0].is_in("a.c".as_ref()) && !parts[0].is_in("aa.c".as_ref()));
        assert!(parts[1].is_in("src/lib/b.c".as_ref()) && !parts[2].is_in("a.c".as_ref()));
    }
}
