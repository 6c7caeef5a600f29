//! What the names in a download say: the platforms' patterns, stems and extensions.

/// `<name>[_LATE]_<user id>_<attachment id>_<file name>`, or `…_<user id>_text.html`.
#[derive(Debug, PartialEq)]
pub struct CanvasName<'a> {
    pub name: &'a str,
    pub late: bool,
    pub user: &'a str,
    /// A text or a link typed into the page has none.
    pub attachment: Option<u64>,
    pub file: &'a str,
}

impl<'a> CanvasName<'a> {
    pub fn parse(whole: &'a str) -> Option<Self> {
        whole.match_indices('_').find_map(|(at, _)| {
            let (user, rest) = whole[at + 1..].split_once('_')?;
            let (attachment, file) = match rest.split_once('_') {
                Some((number, file)) if is_number(number) => (Some(number.parse().ok()?), file),
                _ if matches!(rest, "text.html" | "link.html") => (None, rest),
                _ => return None,
            };
            let head = &whole[..at];
            let anonymous = matches!(head, "anon" | "LATE_anon");
            let on_time = head.strip_suffix("_LATE").or_else(|| head.strip_suffix("_late"));
            ((is_number(user) || anonymous) && !file.is_empty()).then(|| Self {
                name: if anonymous { "" } else { on_time.unwrap_or(head) },
                late: on_time.is_some() || head == "LATE_anon",
                user,
                attachment,
                file,
            })
        })
    }

    /// Canvas attaches an uploaded file to the submission whose two numbers its name holds.
    pub fn feedback_name(&self) -> Option<String> {
        let attachment = self.attachment.filter(|_| is_number(self.user))?;
        let name: String = self.name.chars().filter(|c| c.is_alphabetic()).take(40).collect();
        Some(format!("{name}_{}_{attachment}_feedback.html", self.user))
    }
}

/// `<Full Name>_<participant number>_assignsubmission_<kind>[_<file name>]`.
#[derive(Debug, PartialEq)]
pub struct MoodleName<'a> {
    pub name: &'a str,
    pub participant: &'a str,
    /// Empty for a folder.
    pub file: &'a str,
}

impl<'a> MoodleName<'a> {
    pub fn parse(whole: &'a str) -> Option<Self> {
        let (head, tail) = whole.split_once("_assignsubmission_")?;
        let (name, participant) = head.rsplit_once('_')?;
        let file = tail.split_once('_').map_or("", |(_kind, file)| file);
        is_number(participant).then_some(Self { name, participant, file })
    }

    /// Moodle splits the folder's name at underscores, and passes over one that looks hidden.
    pub fn feedback_name(name: &str, participant: &str) -> String {
        let plain = |c: char| if c.is_alphanumeric() { c } else { ' ' };
        let name: String = name.chars().map(plain).take(40).collect();
        format!("{}_{participant}_assignsubmission_file_/feedback.html", name.trim())
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A file's name without its folders and its extension; `.tar.gz` is one extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.strip_suffix(".tar").unwrap_or(stem)
}

/// Whether the name ends in one of these extensions, in any letter case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let found = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|extension| extension.eq_ignore_ascii_case(found))
}

pub fn is_zip(path: &str) -> bool {
    has_extension(path, &["zip"])
}

/// `Main-1.java`, as Canvas names a second upload, without the number.
pub fn without_copy_number(file: &str) -> Option<String> {
    let stem = stem(file);
    let (first, number) = stem.rsplit_once('-')?;
    (is_number(number) && number.len() <= 2 && !first.is_empty())
        .then(|| format!("{first}{}", &file[stem.len()..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn canvas_names_are_split_at_their_first_two_numbers() {
        let parts = |name| {
            CanvasName::parse(name).map(|it| (it.name, it.late, it.user, it.attachment, it.file))
        };
        assert_eq!(
            parts("lima_12_900_a_1_2_b.py"),
            Some(("lima", false, "12", Some(900), "a_1_2_b.py"))
        );
        assert_eq!(
            parts("de_la_cruz_LATE_7_8_A.java"),
            Some(("de_la_cruz", true, "7", Some(8), "A.java"))
        );
        assert_eq!(parts("lima_12_text.html"), Some(("lima", false, "12", None, "text.html")));
        assert_eq!(parts("LATE_anon_x7Qe2_55_a.c"), Some(("", true, "x7Qe2", Some(55), "a.c")));
        for plain in ["lima_2024.py", "lima_1_final.py", "2024_01_lima.py"] {
            assert_eq!(parts(plain), None, "{plain}");
        }
    }

    #[test]
    fn moodle_names_are_read_as_folders_and_as_files() {
        for (name, file) in [("file", ""), ("file_", ""), ("file_my_a.c", "my_a.c")] {
            assert_eq!(
                MoodleName::parse(&format!("Ana Lima_41_assignsubmission_{name}")),
                Some(MoodleName { name: "Ana Lima", participant: "41", file })
            );
        }
    }

    #[test]
    fn only_a_short_number_marks_a_copy() {
        assert_eq!(without_copy_number("Main-12.java").as_deref(), Some("Main.java"));
        assert_eq!(without_copy_number("hw-2024001.py"), None);
    }
}
