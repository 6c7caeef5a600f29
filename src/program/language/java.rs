//! What `javac` and `java` need to know of a source, whatever its file is called.

use super::code_only;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// The file must be named after it.
    pub public_class: Option<String>,
    /// The binary name of the class that has `main`, or else of the first class.
    pub main_class: Option<String>,
}

pub fn outline(source: &str) -> Outline {
    let code = code_only(source);
    let spaced = ['{', '}', ';', '(', '<', '@']
        .iter()
        .fold(code.into_owned(), |code, mark| code.replace(*mark, &format!(" {mark} ")));
    let words: Vec<&str> = spaced.split_whitespace().collect();

    let mut package = String::new();
    let (mut public_class, mut first_class, mut mains) = (None, None, Vec::new());
    // One item for each open brace: the class that it opens, if any.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let (mut declared, mut public) = (None, false);
    for (at, &word) in words.iter().enumerate() {
        let next = words.get(at + 1).copied().unwrap_or_default();
        match word {
            "package" if scopes.is_empty() => {
                package =
                    words[at + 1..].iter().take_while(|&&word| word != ";").copied().collect();
                package.push('.');
            }
            "public" => public |= scopes.is_empty(),
            "class" | "interface" | "enum" | "record" if next.starts_with(is_name_start) => {
                declared = Some(next);
                first_class.get_or_insert(next);
                if scopes.is_empty() && std::mem::take(&mut public) {
                    public_class.get_or_insert(next);
                }
            }
            "{" => scopes.push(declared.take()),
            "}" => drop(scopes.pop()),
            "void" if next == "main" && !scopes.is_empty() => {
                mains.push(scopes.iter().flatten().copied().collect::<Vec<_>>().join("$"));
            }
            _ => {}
        }
    }
    let main = mains.iter().find(|main| Some(main.as_str()) == public_class).or(mains.first());
    Outline {
        public_class: public_class.map(str::to_owned),
        main_class: main.map(String::as_str).or(first_class).map(|class| package + class),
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
