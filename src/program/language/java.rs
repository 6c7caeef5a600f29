//! What `javac` and `java` need to know of a source, whatever its file is called.

use super::code_only;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// The class that the file must be named after.
    pub public_class: Option<String>,
    /// The binary name of the class that has `main`, or else of the first class.
    pub main_class: Option<String>,
}

pub fn outline(source: &str) -> Outline {
    let mut code = code_only(source).into_owned();
    for mark in ['{', '}', ';', '(', '<', '@'] {
        code = code.replace(mark, &format!(" {mark} "));
    }
    let words: Vec<&str> = code.split_whitespace().collect();
    let found = Declarations::among(&words);

    let public_with_main =
        found.public_class.filter(|public| found.with_main.iter().any(|class| class == public));
    let main_class =
        public_with_main.or(found.with_main.first().map(String::as_str)).or(found.first_class);
    Outline {
        public_class: found.public_class.map(str::to_owned),
        main_class: main_class.map(|class| format!("{}{class}", found.package_prefix)),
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
                "void" if next == "main" && !is_top_level => {
                    let classes: Vec<_> = scopes.iter().flatten().copied().collect();
                    found.with_main.push(classes.join("$"));
                }
                _ => {}
            }
        }
        found
    }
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
        assert_eq!(found, Outline { public_class: None, main_class: Some("A$B".to_owned()) });
    }
}
