//! Text with placeholders, such as `{dir}/main`.

use std::ops::Range;

use super::shell::{line_index, quote_unless_plain};
use crate::support::text::is_plain_word;

/// A placeholder is a name of small letters and underscores, in braces. Other braces are text.
#[derive(Clone, Copy)]
pub struct Template<'a> {
    text: &'a str,
    has_shell_variables: bool,
}

struct Placeholder<'a> {
    name: &'a str,
    /// Where the name lies in the text, with its braces.
    span: Range<usize>,
}

impl<'a> Template<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, has_shell_variables: false }
    }

    /// A template in which `${name}` is a shell's variable, and no placeholder.
    pub fn with_shell_variables(text: &'a str) -> Self {
        Self { text, has_shell_variables: true }
    }

    pub fn holds(self, name: &str) -> bool {
        self.placeholders().any(|placeholder| placeholder.name == name)
    }

    /// Fails with a message at the first placeholder that is not `known`.
    pub fn check(self, known: &[&str]) -> Result<(), String> {
        match self.placeholders().find(|placeholder| !known.contains(&placeholder.name)) {
            None => Ok(()),
            Some(Placeholder { name, .. }) => {
                Err(format!("unknown placeholder {{{name}}}; there are {{{}}}", known.join("}, {")))
            }
        }
    }

    /// Replaces each placeholder that `value_of` knows, and leaves the others for later. A value is
    /// not searched for placeholders, so a file's name stays a name.
    pub fn fill(self, value_of: impl Fn(&str) -> Option<String>) -> String {
        self.fill_by(|placeholder| value_of(placeholder.name))
    }

    /// As [`Self::fill`], in a shell's line. Each value stays one word, and text, whether or not
    /// the line has its placeholder in quotes.
    pub fn fill_line(self, value_of: impl Fn(&str) -> Option<String>) -> String {
        self.fill_by(|Placeholder { name, span }| {
            let value = value_of(name)?;
            Some(match open_quote(&self.text[..span.start]) {
                None => quote_unless_plain(&value),
                Some('\'') => value.replace('\'', r"'\''"),
                Some(_) if is_plain_word(&value) => value,
                Some(_) => format!("\"{}\"", quote_unless_plain(&value)),
            })
        })
    }

    fn fill_by(self, text_for: impl Fn(&Placeholder) -> Option<String>) -> String {
        let mut filled = String::new();
        let mut copied_up_to = 0;
        for placeholder in self.placeholders() {
            if let Some(text) = text_for(&placeholder) {
                filled += &self.text[copied_up_to..placeholder.span.start];
                filled += &text;
                copied_up_to = placeholder.span.end;
            }
        }
        filled + &self.text[copied_up_to..]
    }

    /// As [`Self::fill`], with pairs of a name and its value.
    pub fn fill_with(self, values: &[(&str, &str)]) -> String {
        self.fill(|wanted| {
            let (_, value) = values.iter().find(|(name, _)| *name == wanted)?;
            Some((*value).to_owned())
        })
    }

    /// Whether the text is the placeholder `{name}` and nothing else.
    fn is_only(self, name: &str) -> bool {
        self.placeholders()
            .any(|placeholder| placeholder.name == name && placeholder.span == (0..self.text.len()))
    }

    fn placeholders(self) -> impl Iterator<Item = Placeholder<'a>> {
        self.text.match_indices('{').filter_map(move |(start, _)| self.placeholder_at(start))
    }

    fn placeholder_at(self, start: usize) -> Option<Placeholder<'a>> {
        if self.has_shell_variables && self.text[..start].ends_with('$') {
            return None;
        }
        let rest = &self.text[start + 1..];
        let length = rest.find(|c: char| !c.is_ascii_lowercase() && c != '_')?;
        if length == 0 || !rest[length..].starts_with('}') {
            return None;
        }
        Some(Placeholder { name: &rest[..length], span: start..start + length + 2 })
    }
}

/// The quotation mark that is still open at the end of this start of a shell's line.
fn open_quote(start: &str) -> Option<char> {
    let mut open = None;
    // For each open bracket, the quotation mark that is open around it.
    let mut outer = Vec::new();
    let mut characters = start.char_indices();
    while let Some((at, character)) = characters.next() {
        match (open, character) {
            (Some(mark), _) if character == mark => open = None,
            (Some('\''), _) => {}
            (_, '\\') => {
                characters.next();
            }
            (None, '\'' | '"') => open = Some(character),
            (_, '(') if open.is_none() || start[..at].ends_with('$') => outer.push(open.take()),
            (None, ')') => open = outer.pop().flatten(),
            _ => {}
        }
    }
    open
}

/// Fills in the words of a command. If one is a shell's line, the values are quoted there.
pub fn fill_quoted(words: &[String], value_of: impl Fn(&str) -> Option<String>) -> Vec<String> {
    let line = line_index(words);
    let fill = |(index, word): (usize, &String)| {
        let template = Template::with_shell_variables(word);
        if Some(index) == line { template.fill_line(&value_of) } else { template.fill(&value_of) }
    };
    words.iter().enumerate().map(fill).collect()
}

/// Fills in the words of a command. A word that is only the placeholder of one of the `lists`, such
/// as `{flags}`, becomes all of that list's words. Any other word is filled by [`Template::fill`].
pub fn fill_words(
    words: &[String],
    lists: &[(&str, &[String])],
    value_of: impl Fn(&str) -> Option<String>,
) -> Vec<String> {
    let mut filled = Vec::new();
    for word in words {
        let template = Template::new(word);
        match lists.iter().find(|(name, _)| template.is_only(name)) {
            Some((_, list)) => filled.extend_from_slice(list),
            None => filled.push(template.fill(&value_of)),
        }
    }
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_replaces_only_a_whole_word_and_is_not_filled_itself() {
        let words = ["{flags}", "{none}", "-{flags}", "{dir}/a"].map(str::to_owned);
        let flags = ["-O2", "{dir}"].map(str::to_owned);
        let value_of = |name: &str| (name == "dir").then(|| "out".to_owned());
        let filled = fill_words(&words, &[("flags", &flags), ("none", &[])], value_of);
        assert_eq!(filled, ["-O2", "{dir}", "-{flags}", "out/a"]);
    }

    #[test]
    fn a_value_is_not_searched_for_placeholders() {
        let value = |name: &str| (name != "other").then(|| format!("<{{dir}} {name}>"));
        assert_eq!(Template::new("{entry}/{other}{").fill(value), "<{dir} entry>/{other}{");
    }

    #[test]
    fn a_shells_variable_is_no_placeholder_where_a_shell_may_read_it() {
        let values = [("a", "1")];
        assert_eq!(Template::with_shell_variables("${a} {{a}}").fill_with(&values), "${a} {1}");
        assert_eq!(Template::new("${a}").fill_with(&values), "$1");
    }

    #[test]
    fn a_value_reaches_a_program_unchanged_however_the_line_quotes_it() {
        let value = "it's a \"$(b)\" *";
        let line = r#"printf '%s\n' {a} '{a}' "{a}" "$(printf %s {a})""#;
        let words = ["bash", "-ec", line].map(str::to_owned);
        let words = fill_quoted(&words, |_| Some(value.to_owned()));
        let output = std::process::Command::new("bash").args(&words[1..]).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), format!("{value}\n").repeat(4));
    }

    #[test]
    fn an_unknown_name_is_refused_and_other_braces_are_text() {
        assert_eq!(Template::new("{a} {} {X} {print $1}").check(&["a"]), Ok(()));
        let error = Template::new("{c}").check(&["a", "b"]).unwrap_err();
        assert_eq!(error, "unknown placeholder {c}; there are {a}, {b}");
    }
}
