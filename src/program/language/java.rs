//! What `javac` and `java` need to know of a source, whatever its file is called.

use super::code_only;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// The class that the file must be named after.
    pub public_class: Option<String>,
    /// The binary name of the class that has `main`, or else of the first class.
    pub main_class: Option<String>,
    /// `main` lies outside every class, as Java 25 allows. The class is then named after the file,
    /// and those that the file declares are nested in it.
    pub is_compact: bool,
}

pub fn outline(source: &str) -> Outline {
    let mut code = code_only(source).into_owned();
    for mark in ['{', '}', ';', '(', '<', '@'] {
        code = code.replace(mark, &format!(" {mark} "));
    }
    let words: Vec<&str> = code.split_whitespace().collect();
    let found = Declarations::among(&words);
    if found.has_top_level_main {
        return Outline { is_compact: true, ..Outline::default() };
    }

    let public_with_main =
        found.public_class.filter(|public| found.with_main.iter().any(|class| class == public));
    let main_class =
        public_with_main.or(found.with_main.first().map(String::as_str)).or(found.first_class);
    Outline {
        public_class: found.public_class.map(str::to_owned),
        main_class: main_class.map(|class| format!("{}{class}", found.package_prefix)),
        is_compact: false,
    }
}

#[derive(Default)]
struct Declarations<'a> {
    /// The package's name with a dot after it, or nothing.
    package_prefix: String,
    public_class: Option<&'a str>,
    first_class: Option<&'a str>,
    /// The classes that have a `main`, a nested one as `Outer$Inner`.
    with_main: Vec<String>,
    has_top_level_main: bool,
}

impl<'a> Declarations<'a> {
    fn among(words: &[&'a str]) -> Self {
        let mut found = Self::default();
        // One item for each open brace: the class that it opens, if any.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        let mut class_before_brace = None;
        let mut next_class_is_public = false;
        for (index, &word) in words.iter().enumerate() {
            let rest = &words[index + 1..];
            let next = rest.first().copied().unwrap_or_default();
            let is_top_level = scopes.is_empty();
            match word {
                "package" if is_top_level => {
                    let name: String =
                        rest.iter().copied().take_while(|&part| part != ";").collect();
                    found.package_prefix = name + ".";
                }
                "public" if is_top_level => next_class_is_public = true,
                "class" | "interface" | "enum" | "record" if next.starts_with(is_name_start) => {
                    class_before_brace = Some(next);
                    found.first_class.get_or_insert(next);
                    if is_top_level && next_class_is_public {
                        found.public_class.get_or_insert(next);
                        next_class_is_public = false;
                    }
                }
                "{" => scopes.push(class_before_brace.take()),
                "}" => {
                    scopes.pop();
                }
                "void" if next == "main" && is_top_level => found.has_top_level_main = true,
                "void" if next == "main" => {
                    let classes: Vec<_> = scopes.iter().flatten().copied().collect();
                    found.with_main.push(classes.join("$"));
                }
                _ => {}
            }
        }
        found
    }
}

/// Whether `name` is spelled as a class's name must be.
pub fn is_class_name(name: &str) -> bool {
    name.starts_with(is_name_start) && name.chars().all(|c| is_name_start(c) || c.is_numeric())
}

fn is_name_start(c: char) -> bool {
    c.is_alphabetic() || c == '_' || c == '$'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn main_is_found_past_helpers_comments_and_strings() {
        let found = outline(
            r#"package edu.cs1; // public class Old { void main(
            class Pair<T> { String s = "}"; char c = '{'; Object o = Pair.class; }
            public final class Maze { static class WorkDir {} public static void main(String[] a) {} }"#,
        );
        assert_eq!(found.public_class.as_deref(), Some("Maze"));
        assert_eq!(found.main_class.as_deref(), Some("edu.cs1.Maze"));
    }

    #[test]
    fn a_nested_main_gets_its_binary_name() {
        let found = outline("class A { public static class B { static void main(String[] a){} } }");
        assert_eq!(found, Outline { main_class: Some("A$B".to_owned()), ..Outline::default() });
    }

    #[test]
    fn the_classes_of_a_compact_source_name_neither_the_file_nor_the_program() {
        let found = outline("public record Pair(int a) {} void main() { IO.println(1); }");
        assert_eq!(found, Outline { is_compact: true, ..Outline::default() });
    }
}
