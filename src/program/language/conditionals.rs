//! Finds the lines that a C preprocessor skips whatever is defined, such as those under `#if 0`.

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    is_skipping: bool,
    /// An earlier branch is certain to be taken, so all later ones are skipped.
    is_decided: bool,
}

/// `#`, its digraph and its trigraph.
const DIRECTIVE_MARKS: [&str; 3] = ["#", "%:", "??="];

/// `code`, which has no comments, with spaces for the skipped lines. If its conditionals cannot be
/// followed, all of it is kept, so that none hides code that is compiled.
pub(super) fn without_skipped_lines(code: &str) -> String {
    let mut open: Vec<Conditional> = Vec::new();
    let mut kept = String::with_capacity(code.len());
    for line in code.split_inclusive('\n') {
        let was_skipping = open.iter().any(|conditional| conditional.is_skipping);
        if let Some(directive) =
            DIRECTIVE_MARKS.iter().find_map(|mark| line.trim().strip_prefix(mark))
        {
            let directive = directive.trim_start();
            let name_end = directive.find(|c: char| !c.is_ascii_alphabetic());
            let (name, condition) = directive.split_at(name_end.unwrap_or(directive.len()));
            // A comment or a backslash may carry the name on to another line.
            if directive.is_empty() || condition == "\\" {
                return code.to_owned();
            }
            follow(name, condition, &mut open);
        }
        if was_skipping && open.iter().any(|conditional| conditional.is_skipping) {
            let content = line.trim_end_matches(['\r', '\n']);
            kept.push_str(&" ".repeat(content.len()));
            kept.push_str(&line[content.len()..]);
        } else {
            kept.push_str(line);
        }
    }
    if open.is_empty() { kept } else { code.to_owned() }
}

fn follow(name: &str, condition: &str, open: &mut Vec<Conditional>) {
    let condition = condition.trim_matches([' ', '\t', '(', ')']);
    match name {
        "if" | "ifdef" | "ifndef" => {
            open.push(Conditional { is_skipping: condition == "0", is_decided: condition == "1" });
        }
        "else" | "elif" | "elifdef" | "elifndef" => {
            if let Some(innermost) = open.last_mut() {
                innermost.is_skipping = innermost.is_decided || condition == "0";
                innermost.is_decided |= condition == "1";
            }
        }
        "endif" => drop(open.pop()),
        _ => {}
    }
}
