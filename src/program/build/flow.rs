//! Reads GCC's dump of a program's data flow, to tell whether a variable may be used unset.
//!
//! The dump is in SSA form, where `x_5(D)` is the value that `x` has as its function starts. GCC
//! writes it before it optimises, and so at any level. It only saves the second look of `warnings.rs`.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// `alias` lists the parameters' first values, and `lineno` names each statement's file.
pub const DUMP_FLAG: &str = "-fdump-tree-ssa-alias-lineno";

/// Captures a first value, and then the parameter, if this is where one is listed.
static FIRST_VALUE: LazyLock<Regex> = LazyLock::new(|| fixed(r"(\w+)\(D\)( = )?"));

/// The declaration of a local struct, whose fields the dump does not follow.
static LOCAL_STRUCT: LazyLock<Regex> =
    LazyLock::new(|| fixed(r"(?m)^  struct \w+ \w+(?:\[\d+\])*;$"));

fn fixed(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

/// Whether GCC would give a dump this name, as in `program-a.c.021t.ssa`.
pub fn is_dump(name: &Path) -> bool {
    name.to_string_lossy().ends_with("t.ssa")
}

/// One function of a dump.
pub struct Function<'a>(&'a str);

pub fn functions(dump: &str) -> impl Iterator<Item = Function<'_>> {
    dump.split("\n;; Function ").map(Function)
}

impl Function<'_> {
    /// Whether it has a statement from a file of this name, in any folder.
    pub fn is_in(&self, file_name: &str) -> bool {
        ['[', '/'].iter().any(|before| self.0.contains(&format!("{before}{file_name}:")))
    }

    /// Whether some path leads to a use of a local variable, and past all that set it.
    pub fn may_use_unset_variable(&self) -> bool {
        let mut parameters = HashSet::new();
        for found in FIRST_VALUE.captures_iter(self.0) {
            if found.get(2).is_some() {
                parameters.insert(found[1].to_owned());
            } else if !parameters.contains(&found[1]) {
                return true;
            }
        }
        false
    }

    pub fn has_local_struct(&self) -> bool {
        LOCAL_STRUCT.is_match(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_starts_with_a_value_and_a_local_variable_does_not() {
        let start = "int f (int p)\n{\n  int p_4(D) = p;\n  int z;\n  struct T * t;\n";
        let set = format!("{start}  [./lib/a.c:2:5] z_6 = p_4(D) + 1;\n");
        let unset = format!("{start}  # z_3 = PHI <z_5(D)(2), [a.c:2:9] z_6(3)>\n");
        assert!(!Function(&set).may_use_unset_variable() && !Function(&set).has_local_struct());
        assert!(Function(&unset).may_use_unset_variable());
        assert!(Function(&set).is_in("a.c") && !Function(&set).is_in("b.c"));
    }
}
