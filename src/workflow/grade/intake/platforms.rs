//! How each learning platform names the files of a download.

use std::sync::LazyLock;

use regex::Regex;

use super::names::{is_number, stem};
use crate::model::Layout;

/// One way to read the name of a file or a folder at the top of a download.
#[derive(Clone, Copy)]
pub struct PlatformName<'a> {
    pub layout: Layout,
    /// Blackboard's has the assignment's title before it. Moodle's default group has none.
    pub id: &'a str,
    /// The student's or the group's. Empty for Blackboard, and under anonymous grading.
    pub name: &'a str,
    pub late: bool,
    /// The student's own name for the file. Empty for their folder, and for Blackboard's receipt.
    pub file: &'a str,
    /// Canvas numbers uploaded files in the order of their coming.
    pub attachment: Option<u64>,
    /// When it was uploaded, as Blackboard or Brightspace writes it.
    pub date: &'a str,
}

impl<'a> PlatformName<'a> {
    /// Every reading, the likeliest first.
    pub fn readings(whole: &'a str, is_folder: bool) -> Vec<Self> {
        let others = [moodle(whole), blackboard(whole), brightspace(whole, is_folder)];
        others
            .into_iter()
            .flatten()
            .chain(canvas(whole).into_iter().filter(|_| !is_folder))
            .collect::<Vec<_>>()
    }

    pub fn new(layout: Layout, id: &'a str, name: &'a str, file: &'a str) -> Self {
        Self { layout, id, name, late: false, file, attachment: None, date: "" }
    }

    /// The name under which the platform takes a feedback page for this work.
    pub fn feedback_name(&self) -> Option<String> {
        match self.layout {
            _ if !is_number(self.id) => None,
            Layout::Moodle => Some(moodle_feedback_name(self.name, self.id)),
            // Canvas attaches the file to the submission whose two numbers its name holds.
            Layout::Canvas => {
                let name: String =
                    self.name.chars().filter(|c| c.is_alphabetic()).take(40).collect();
                Some(format!("{name}_{}_{}_feedback.html", self.id, self.attachment?))
            }
            _ => None,
        }
    }
}

/// `<name>[_LATE]_<user id>_<attachment id>_<file>`, or `…_<user id>_text.html`. There are several
/// readings if the name ends in a number or the file starts with one.
fn canvas(whole: &str) -> Vec<PlatformName<'_>> {
    let reading = |(at, _)| {
        let (head, tail) = whole.split_at(at);
        let (user, rest) = tail[1..].split_once('_')?;
        let (attachment, file) = match rest.split_once('_') {
            Some((number, file)) if is_number(number) => (Some(number.parse().ok()?), file),
            _ if matches!(rest, "text.html" | "link.html") => (None, rest),
            _ => return None,
        };
        let anonymous = matches!(head, "anon" | "LATE_anon");
        let on_time = head.strip_suffix("_LATE").or_else(|| head.strip_suffix("_late"));
        let name = if anonymous { "" } else { on_time.unwrap_or(head) };
        ((is_number(user) || anonymous) && !file.is_empty()).then(|| PlatformName {
            late: on_time.is_some() || head == "LATE_anon",
            attachment,
            ..PlatformName::new(Layout::Canvas, user, name, file)
        })
    };
    let mut readings: Vec<_> = whole.match_indices('_').filter_map(reading).collect();
    // In `team_1_201_9001_a.py` the short number is the group's: a site has more files than users.
    if let [first, second, ..] = readings[..]
        && first.id.len() <= 2
        && second.id.parse().ok() == first.attachment
        && (second.attachment.is_none() || second.attachment > first.attachment)
    {
        readings.swap(0, 1);
    }
    readings
}

/// `Main-1.java` or `Main-<uuid>.java`, as Canvas names a later upload, as `Main.java`.
pub fn without_copy_mark(file: &str) -> Option<String> {
    static COPY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("^(.+?)-(?:[0-9]{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$").unwrap()
    });
    let stem = stem(file);
    Some(format!("{}{}", &COPY.captures(stem)?[1], &file[stem.len()..]))
}

/// `<name>_<participant or group number>_assignsubmission_<kind>[_<file>]`.
fn moodle(whole: &str) -> Option<PlatformName<'_>> {
    let (head, tail) = whole.split_once("_assignsubmission_")?;
    let (name, id) = head.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((head, ""));
    let file = tail.split_once('_').map_or("", |(_kind, file)| file);
    (!head.is_empty()).then(|| PlatformName::new(Layout::Moodle, id, name, file))
}

/// Moodle splits the folder's name at underscores, and passes over one that looks hidden.
pub fn moodle_feedback_name(name: &str, id: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() { c } else { ' ' };
    let name: String = name.chars().map(plain).take(40).collect();
    format!("{}_{id}_assignsubmission_file_/feedback.html", name.trim())
}

/// `<assignment>_<user>_attempt_<time>_<file>`, or the receipt `…_<time>.txt`. The word `attempt`
/// is translated.
fn blackboard(whole: &str) -> Option<PlatformName<'_>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(.+?_.+?)_[^_0-9]+_([0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(.+))$").unwrap()
    });
    let parts = NAME.captures(whole)?;
    let part = |at| parts.get(at).map_or("", |part| part.as_str());
    Some(PlatformName {
        date: part(2),
        ..PlatformName::new(Layout::Blackboard, part(1), "", part(3))
    })
}

/// The folder `<user id>-<assignment id> - <name> - <date>`, or the file `… - <date> - <file>`.
fn brightspace(whole: &str, is_folder: bool) -> Option<PlatformName<'_>> {
    let (numbers, rest) = whole.split_once(" - ")?;
    let (id, _) = numbers.split_once('-').filter(|(id, its)| is_number(id) && is_number(its))?;
    // A group's name stands before the member's, so the date is told by its year.
    let has_year = |&at: &usize| {
        let part = rest[at + 3..].split(" - ").next().unwrap_or_default();
        part.split(|c: char| !c.is_ascii_digit()).any(|it| it.len() == 4 && it.starts_with("20"))
    };
    let mut dashes = rest.match_indices(" - ").map(|(at, _)| at);
    let at = dashes.clone().find(has_year).or(dashes.next())?;
    let (name, rest) = (&rest[..at], &rest[at + 3..]);
    let (date, file) = if is_folder { (rest, "") } else { rest.split_once(" - ")? };
    let read = PlatformName { date, ..PlatformName::new(Layout::Brightspace, id, name, file) };
    date.contains(char::is_numeric).then_some(read)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_platforms_names_are_split_into_their_parts() {
        for (whole, parts) in [
            ("lima_12_900_a_1_2_b.py", "canvas|12|lima||a_1_2_b.py"),
            ("lima_12_900_1_b.py", "canvas|12|lima||1_b.py"),
            ("de_la_cruz_LATE_7_8_A.java", "canvas|7|de_la_cruz||A.java|late"),
            ("lima_12_text.html", "canvas|12|lima||text.html"),
            ("team_1_201_9001_a.py", "canvas|201|team_1||a.py"),
            ("team_1_201_link.html", "canvas|201|team_1||link.html"),
            ("LATE_anon_x7Qe2_55_a.c", "canvas|x7Qe2|||a.c|late"),
            ("Ana Lima_41_assignsubmission_file/", "moodle|41|Ana Lima||"),
            ("Ana Lima_41_assignsubmission_file_/", "moodle|41|Ana Lima||"),
            ("Ana_41_assignsubmission_file_my_a.c", "moodle|41|Ana||my_a.c"),
            ("Default group_assignsubmission_file/", "moodle||Default group||"),
            (
                "L_1_77_poging_2026-03-01-10-00-00_a_b.c",
                "blackboard|L_1_77||2026-03-01-10-00-00|a_b.c",
            ),
            (
                "7-55 - Team 12 - Ana - Mar 1, 2026 900 AM/",
                "brightspace|7|Team 12 - Ana|Mar 1, 2026 900 AM|",
            ),
            ("7-55 - Ana - 1 mei 2026 0900 - a - b.c", "brightspace|7|Ana|1 mei 2026 0900|a - b.c"),
            ("7-55 - Ana - 1-5-26 0900/", "brightspace|7|Ana|1-5-26 0900|"),
        ] {
            let it = PlatformName::readings(whole.trim_end_matches('/'), whole.ends_with('/'))[0];
            let late = if it.late { "|late" } else { "" };
            let read = format!("{}|{}|{}|{}|{}{late}", it.layout, it.id, it.name, it.date, it.file);
            assert_eq!(read, parts);
        }
        for plain in
            ["lima_2024.py", "lima_1_final.py", "2024_01_lima.py", "1-2 - Ana - work - a.c"]
        {
            assert!(PlatformName::readings(plain, false).is_empty(), "{plain}");
        }
    }

    #[test]
    fn only_a_short_number_or_a_uuid_marks_a_copy() {
        for copy in ["Main-12.java", "Main-0a1b2c3d-0000-4000-8000-00000000ff12.java"] {
            assert_eq!(without_copy_mark(copy).as_deref(), Some("Main.java"));
        }
        assert_eq!(without_copy_mark("hw-2024001.py"), None);
    }
}
