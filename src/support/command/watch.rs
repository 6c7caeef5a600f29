//! Makes a shell line fail when a program in it does. A shell drops the exit code of a command that
//! stands before `|` or `;`, so a crash there would pass.
//!
//! Each call whose exit code would be dropped is rewritten to note its failure in a file, and the
//! line ends by reading that file. `set -o pipefail` would not do: dash lacks it, and it fails both
//! a `grep` that finds nothing and a program whose reader has seen enough.

use std::ffi::OsString;
use std::path::Path;

use super::shell::{is_builtin, line_index};
use super::syntax::{self, InnerList, List, Member, Pipeline, Role, Separator};

/// Commands whose exit code is an answer, and no failure.
const QUESTIONS: &str = "[ test true false grep egrep fgrep diff cmp expr which type pgrep";
/// Commands that shape a program's input, output and files. Lines often go on when one fails.
const UTILITIES: &str = "awk base64 basename cat chmod column comm cp cut date dd dirname du echo \
    file find fold head hexdump iconv jq kill killall ln local ls md5sum mkdir mkfifo mktemp mv nl od \
    paste pkill printf pwd return rev rm rmdir sed seq sha1sum sha256sum shift shuf sleep sort stat \
    strings tac tail tee touch tr uniq wc xxd yes break continue declare shopt alias pushd popd \
    let typeset readonly mapfile readarray hash clear tput stty readlink realpath unlink sync";
/// A build's step with one of these arguments may fail for having nothing to remove.
const TIDYING_TARGETS: [&str; 3] = ["clean", "distclean", "mrproper"];

/// After one of these, as in `prog; true`, only a crash counts: they are written to waive a code.
const WAIVERS: [&str; 3] = ["true", ":", "exit 0"];
/// Stands for a pipe's number where a code is waived, as it is once a pipe's reader has gone.
const WAIVED: &str = "waived";

/// A shell's exit codes for SIGILL, SIGABRT, SIGBUS (on Linux, and elsewhere), SIGFPE and SIGSEGV.
const CRASH_CODES: &str = "132|134|135|138|136|139";

/// Notes a call's exit code, after the number of the pipe that it writes to, and passes the code on.
const NOTE: &str =
    r#"ojudge_note() { set -- "$1" "$?"; echo "$1 $2" >>"$ojudge_notes"; return "$2"; }"#;
/// Stands in a pipe, and notes when the reader has gone. Only then does the writer get `EPIPE`, on
/// which many runtimes exit with an error.
const RELAY: &str = r#"ojudge_relay() { cat 2>/dev/null || echo "$1 cut" >>"$ojudge_notes"; }"#;

/// Whose failure is to fail a line.
#[derive(Clone, Copy)]
pub enum Watched<'a> {
    /// The calls that hold this text, which starts the program.
    CallsOf(&'a str),
    /// All calls but those of the usual utilities.
    Programs,
    /// As `Programs`, and any part of a pipe.
    BuildSteps,
}

/// Which ends of a watched call are a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Failures {
    All,
    Crashes,
}

/// What a line does with a command's exit code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    /// The line tests the code, or ends with it.
    Used,
    Dropped,
    /// The line drops the code on purpose.
    Waived,
}

/// Where a command stands in its line.
#[derive(Clone, Copy)]
struct Place {
    fate: Fate,
    /// The number of the pipe that the command's output goes to, or 0.
    pipe: usize,
}

/// `words`, with their line rewritten if they start a shell whose line would hide a failure.
pub fn watch(mut words: Vec<OsString>, watched: Watched, failures: Failures) -> Vec<OsString> {
    if let Some(index) = line_index(&words)
        && let Some(line) = words[index].to_str()
        && let Some(rewritten) = rewrite(line, watched, failures)
    {
        words[index] = rewritten.into();
    }
    words
}

/// Whether the line itself would drop the exit code of a watched call.
pub fn drops_exit_code(line: &str, watched: Watched) -> bool {
    rewrite(line, watched, Failures::All).is_some()
}

/// `None` if the line hides nothing.
fn rewrite(line: &str, watched: Watched, failures: Failures) -> Option<String> {
    let mut rewriter = Rewriter { line, watched, pipes: 0, insertions: Vec::new() };
    rewriter.list(&syntax::parse(line)?, Place { fate: Fate::Used, pipe: 0 });
    if rewriter.insertions.is_empty() {
        return None;
    }
    let mut body = line.to_owned();
    rewriter.insertions.sort_by_key(|insertion| insertion.at);
    for Insertion { at, text } in rewriter.insertions.iter().rev() {
        body.insert_str(*at, text);
    }
    // All before the body is on one line, so that the shell's messages keep their line numbers.
    let notes = r#"ojudge_notes="${TMPDIR:-/tmp}/.ojudge-exit-codes-$$""#;
    Some(format!("{notes}; {NOTE}; {RELAY}; ( {body}\n)\n{}", ending(watched, failures)))
}

/// Exits with the code of a crash, or else the line's own if that is not 0, or else the first noted.
fn ending(watched: Watched, failures: Failures) -> String {
    // 141 is SIGPIPE. With 124, `timeout` says that it ended the program, as the line asked it to.
    let harmless = match (watched, failures) {
        (_, Failures::Crashes) => "*",
        (Watched::BuildSteps, Failures::All) => "141",
        (_, Failures::All) => "141|124",
    };
    format!(
        r#"status=$? cut='<{WAIVED}>'
[ -f "$ojudge_notes" ] || exit $status
while read -r pipe code; do
    case $code in
        cut) cut="$cut <$pipe>" ;;
        {CRASH_CODES}) status=$code ;;
        {harmless}) ;;
        *) case $cut in *"<$pipe>"*) ;; *) [ $status != 0 ] || status=$code ;; esac ;;
    esac
done <"$ojudge_notes"
rm -f "$ojudge_notes"
exit $status"#
    )
}

struct Insertion {
    at: usize,
    text: String,
}

struct Rewriter<'a> {
    line: &'a str,
    watched: Watched<'a>,
    /// How many pipes have been numbered.
    pipes: usize,
    /// Those at one offset are in the order in which they are to stand.
    insertions: Vec<Insertion>,
}

impl Rewriter<'_> {
    fn list(&mut self, list: &List, place: Place) {
        for (index, pipeline) in list.iter().enumerate() {
            let Some((last, writers)) = pipeline.members.split_last() else { continue };
            let next_text = list.get(index + 1).map_or("", |next| &self.line[next.span.clone()]);
            if pipeline.followed_by == Separator::Background || next_text.contains("PIPESTATUS") {
                continue;
            }
            let fate = self.fate_of_first(&list[index..], place.fate);
            for writer in writers {
                self.writer(writer, if fate == Fate::Waived { fate } else { Fate::Dropped });
            }
            self.member(last, Place { fate, ..place });
        }
    }

    /// What becomes of the first pipeline's exit code, where the last one's has the fate `at_end`.
    fn fate_of_first(&self, pipelines: &[Pipeline], at_end: Fate) -> Fate {
        if pipelines[0].is_negated {
            return Fate::Used;
        }
        // A failure skips all that `&&` joins to it.
        let mut rest = pipelines.iter().skip_while(|next| next.followed_by == Separator::And);
        if rest.next().is_some_and(|last| last.followed_by != Separator::Sequence) {
            return Fate::Used;
        }
        let Some(next) = rest.next() else { return at_end };
        let next = &self.line[next.span.clone()];
        match next.trim_end() {
            "exit" => Fate::Used,
            next if next.contains("$?") => Fate::Used,
            next if WAIVERS.contains(&next) => Fate::Waived,
            _ => Fate::Dropped,
        }
    }

    /// A member whose output goes to the next one.
    fn writer(&mut self, writer: &Member, fate: Fate) {
        self.pipes += 1;
        let pipe = self.pipes;
        let before = self.insertions.len();
        self.member(writer, Place { fate, pipe });
        if self.insertions.len() > before {
            // bash's `|&` must still take standard error from the writer.
            let joins_errors = self.line[writer.span.end..].trim_start().starts_with("|&");
            let sign = if joins_errors { "|&" } else { "|" };
            self.insert(writer.span.end, format!(" {sign} ojudge_relay {pipe}"));
        }
    }

    fn member(&mut self, member: &Member, place: Place) {
        let is_noted = place.fate != Fate::Used && self.is_watched(member, place);
        if is_noted {
            self.insert(member.span.start, "{ ".to_owned());
        }
        for InnerList { role, list } in &member.lists {
            let inner = match role {
                Role::Body => place,
                // `name=$(…)` alone has the exit code of what it substitutes.
                Role::Substitution if is_assignment(member) => Place { pipe: 0, ..place },
                Role::Substitution => Place { fate: Fate::Dropped, pipe: 0 },
                Role::LoopBody => Place { fate: Fate::Dropped, ..place },
                Role::Condition | Role::FunctionBody => Place { fate: Fate::Used, ..place },
            };
            self.list(list, inner);
        }
        if is_noted {
            let pipe =
                if place.fate == Fate::Waived { WAIVED.to_owned() } else { place.pipe.to_string() };
            self.insert(member.span.end, format!(" || ojudge_note {pipe}; }}"));
        }
    }

    fn insert(&mut self, at: usize, text: String) {
        self.insertions.push(Insertion { at, text });
    }

    fn is_watched(&self, member: &Member, place: Place) -> bool {
        let Some(first) = member.words.first() else { return false };
        let name = Path::new(first).file_name().and_then(|name| name.to_str()).unwrap_or(first);
        // A project's `./sort` is no utility.
        let is_own_file = first.contains('/') && !first.starts_with('/');
        let is_among = |names: &str| !is_own_file && names.split(' ').any(|known| known == name);
        let is_step = !is_among(QUESTIONS) && !is_builtin(first);
        match self.watched {
            Watched::CallsOf(program) => {
                let is_plain = |word: &&String| !word.contains("$(") && !word.contains('`');
                let own_words: Vec<_> = member.words.iter().filter(is_plain).cloned().collect();
                own_words.join(" ").contains(program)
            }
            Watched::Programs => is_step && !is_among(UTILITIES) && !is_tidying(member),
            Watched::BuildSteps => {
                is_step && !is_tidying(member) && (place.pipe > 0 || !is_among(UTILITIES))
            }
        }
    }
}

fn is_assignment(member: &Member) -> bool {
    member.words.is_empty() && member.lists.iter().all(|inner| inner.role == Role::Substitution)
}

fn is_tidying(member: &Member) -> bool {
    let is_own_file = member.words[0].starts_with("./");
    !is_own_file && member.words.iter().any(|word| TIDYING_TARGETS.contains(&word.as_str()))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    /// The exit code of a line in which `prog N` prints two lines and exits with `N`.
    fn exit_code(shell: &str, line: &str, watched: Watched) -> i32 {
        let line = format!("prog() {{ printf 'b\\na\\n'; return $1; }}; {line}");
        let words = watch(vec![shell.into(), "-c".into(), line.into()], watched, Failures::All);
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&folder).env("TMPDIR", folder.path());
        command.output().unwrap().status.code().unwrap()
    }

    #[test]
    fn a_failure_counts_wherever_it_stands() {
        for line in [
            "prog N | sort",
            "echo 1 | A=b prog N 2>&1 | sort | uniq # | comment",
            "prog N > out; sort out",
            "prog N && true\nls",
            "set -e; prog N | sort",
            "echo \"got $(prog N)\"",
            "echo `prog N`",
            "x=$(prog N); echo $x",
            "(cd .; prog N) | sort",
            "{ prog N; echo; } > out",
            "for i in N 0; do prog $i; done",
            "if prog N | grep -q z; then :; fi",
            "case a in b) ;; *) prog N ;; esac; ls",
            "prog N <<'stop' | sort\ndon't (\nstop\nls",
            "prog N | grep z || :",
        ] {
            for shell in ["sh", "bash"] {
                for watched in [Watched::CallsOf("prog"), Watched::Programs, Watched::BuildSteps] {
                    for code in [0, 3, 139] {
                        let line = line.replace('N', &code.to_string());
                        assert_eq!(exit_code(shell, &line, watched), code, "{shell}: {line}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_failure_that_the_line_handles_or_causes_does_not_count() {
        for line in [
            "prog 3; echo $?",
            "prog 3 || true; ls",
            "prog 3 && exit 1 || true",
            "! prog 3; ls",
            "(prog 3) || true",
            "x=$(prog 3); code=$?",
            "if prog 3; then exit 1; fi; ls",
            "prog 3 & wait",
            "prog 0 | grep z | sort",
            "rm absent; prog 0",
            "sh -c 'trap \"\" PIPE; while echo y; do :; done; exit 1' | head -1",
        ] {
            for watched in [Watched::Programs, Watched::BuildSteps] {
                assert_eq!(exit_code("sh", line, watched), 0, "{line}");
            }
        }
        assert_eq!(exit_code("bash", "prog 3 | sort; : ${PIPESTATUS[0]}", Watched::Programs), 0);
    }

    #[test]
    fn a_code_may_be_waived_but_not_a_crash() {
        for line in ["prog N; true", "prog N | sort; exit 0", "(prog N)\n:"] {
            assert_eq!(exit_code("sh", &line.replace('N', "3"), Watched::Programs), 0, "{line}");
            assert_eq!(
                exit_code("sh", &line.replace('N', "139"), Watched::Programs),
                139,
                "{line}"
            );
        }
    }

    #[test]
    fn time_stays_with_what_it_times() {
        for line in ["time prog 3 | sort", "time -p prog 3; ls", "time (prog 3); ls"] {
            assert_eq!(exit_code("bash", line, Watched::Programs), 3, "{line}");
        }
        let rewritten = rewrite("time prog | sort", Watched::Programs, Failures::All).unwrap();
        assert!(rewritten.contains("{ time prog ||"), "{rewritten}");
    }

    #[test]
    fn a_build_fails_by_any_part_of_a_pipe_but_not_by_tidying() {
        assert_eq!(exit_code("sh", "cat absent | prog 0", Watched::BuildSteps), 1);
        assert_eq!(exit_code("sh", "prog 2 clean; prog 0", Watched::BuildSteps), 0);
    }

    #[test]
    fn a_line_that_hides_nothing_stays_as_it_is() {
        for line in ["prog < a > b", "cd a && prog && ls", "echo 1 | prog", "prog '|' \"a;b"] {
            assert_eq!(rewrite(line, Watched::Programs, Failures::All), None, "{line}");
        }
    }
}
