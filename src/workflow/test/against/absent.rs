//! The command that fetches a revision which a clone lacks.

use crate::support::text::shell_words;

/// What is known of the clone.
pub struct CloneState<'a> {
    pub is_shallow: bool,
    pub remotes: &'a [String],
    pub has_revision: &'a dyn Fn(&str) -> bool,
}

/// The next step, for an error's message.
pub fn advice(revision: &str, clone: &CloneState) -> String {
    let (base, suffix) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
    if base.contains(':') {
        return "name a commit alone, without a path in it".to_owned();
    }
    let usual_remote = clone.remotes.iter().find(|remote| *remote == "origin");
    let Some(remote) = usual_remote.or(clone.remotes.first()) else {
        return "check the spelling; `git branch` lists the branches".to_owned();
    };
    if (clone.has_revision)(&format!("{remote}/{revision}")) {
        return format!("did you mean {}?", shell_words([format!("{remote}/{revision}")]));
    }
    let steps_back = steps_back(suffix);
    let is_hash = base.len() >= 7 && base.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_base = (clone.has_revision)(base);
    if has_base && !clone.is_shallow {
        return "name a revision that `git log` shows".to_owned();
    }
    if has_base {
        return fetch(&[&format!("--deepen={}", steps_back.max(1))], &[]);
    }
    // A server takes only a whole hash.
    if is_hash && base.len() < 40 {
        return fetch(if clone.is_shallow { &["--unshallow"] } else { &[] }, &[remote]);
    }

    let depth = format!("--depth={}", steps_back.saturating_add(1));
    let options: &[&str] = if clone.is_shallow { &[&depth] } else { &[] };
    if is_hash {
        return fetch(options, &[remote, base]);
    }
    for remote in clone.remotes {
        if let Some(branch) = base.strip_prefix(&format!("{remote}/")) {
            return fetch(options, &[remote, &format!("{branch}:refs/remotes/{base}")]);
        }
    }
    let of_branch = fetch(options, &[remote, &format!("{base}:{base}")]);
    format!("for a branch, {of_branch}; for a tag, {}", fetch(options, &[remote, "tag", base]))
}

fn fetch(options: &[&str], arguments: &[&str]) -> String {
    format!("run `{}`", shell_words([&["git", "fetch"], options, arguments].concat()))
}

/// How many commits back a suffix such as `~3^` leads.
fn steps_back(suffix: &str) -> u32 {
    let mut steps = 0_u32;
    for (at, sign) in suffix.match_indices(['~', '^']) {
        let digits: String = suffix[at + 1..].chars().take_while(char::is_ascii_digit).collect();
        // The number after `^` chooses among a merge's parents.
        let step = if sign == "~" { digits.parse().unwrap_or(1) } else { 1 };
        steps = steps.saturating_add(step);
    }
    steps
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::support::testing::seeded;

    fn in_shallow_clone(revision: &str) -> String {
        let has_revision = |name: &str| ["HEAD", "origin/topic"].contains(&name);
        let remotes = ["fork".to_owned(), "origin".to_owned()];
        advice(
            revision,
            &CloneState { is_shallow: true, remotes: &remotes, has_revision: &has_revision },
        )
    }

    #[test]
    fn each_kind_of_revision_has_its_command() {
        let hash = "ab".repeat(20);
        for (revision, expected) in [
            ("fork/a/b~2", "run `git fetch --depth=3 fork a/b:refs/remotes/fork/a/b`"),
            ("HEAD~2^2", "run `git fetch --deepen=3`"),
            ("abc1234", "run `git fetch --unshallow origin`"),
            (&hash, &format!("run `git fetch --depth=1 origin {hash}`")),
            ("topic", "did you mean origin/topic?"),
        ] {
            assert_eq!(in_shallow_clone(revision), expected);
        }
        assert!(in_shallow_clone("v1").ends_with("`git fetch --depth=1 origin tag v1`"));
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn a_branch_of_any_name_stays_one_word_of_its_command(
            branch in "[a-zé/ ;$'\"*|]{1,12}",
            suffix in "([~^][0-9]{0,12}){0,4}",
        ) {
            let advice = in_shallow_clone(&format!("fork/{branch}{suffix}"));
            let words = shlex::split(advice.split('`').nth(1).unwrap()).unwrap();
            prop_assert_eq!(&words[3..], ["fork".to_owned(), format!("{branch}:refs/remotes/fork/{branch}")]);
        }
    }
}
