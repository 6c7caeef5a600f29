//! How each learning platform names the files of a download.

use std::sync::LazyLock;

use regex::Regex;

use super::listing::ItemKind;
use super::names::{is_number, stem};
use crate::model::Layout;

/// How much of a student's name goes into the name of their feedback, in characters.
const LONGEST_NAME_IN_FEEDBACK: usize = 40;

/// One way to read the name of a file or a folder at the top of a download.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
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
    /// When the file was uploaded, as Blackboard or Brightspace writes it.
    pub date: &'a str,
}

impl<'a> Reading<'a> {
    /// Every way in which a platform could have made the name, the likeliest first.
    pub fn all(whole: &'a str, kind: ItemKind) -> Vec<Self> {
        let mut readings: Vec<_> = [moodle(whole), blackboard(whole), brightspace(whole, kind)]
            .into_iter()
            .flatten()
            .collect();
        if kind == ItemKind::File {
            readings.extend(canvas(whole));
        }
        readings
    }

    pub fn new(layout: Layout, id: &'a str) -> Self {
        Self { layout, id, name: "", late: false, file: "", attachment: None, date: "" }
    }

    /// The name under which the platform takes a feedback page for this work.
    pub fn feedback_name(&self) -> Option<String> {
        if !is_number(self.id) {
            return None;
        }
        match self.layout {
            Layout::Moodle => Some(moodle_feedback_name(self.name, self.id)),
            // Canvas attaches the file to the submission whose two numbers its name holds.
            Layout::Canvas => {
                let letters = self.name.chars().filter(|c| c.is_alphabetic());
                let name: String = letters.take(LONGEST_NAME_IN_FEEDBACK).collect();
                Some(format!("{name}_{}_{}_feedback.html", self.id, self.attachment?))
            }
            _ => None,
        }
    }
}

/// `<name>[_LATE]_<user id>_<attachment id>_<file>`, or `…_<user id>_text.html`. There are several
/// readings if the name ends in a number or the file starts with one.
fn canvas(whole: &str) -> Vec<Reading<'_>> {
    let mut readings: Vec<_> = whole
        .match_indices('_')
        .filter_map(|(split, _)| canvas_split(&whole[..split], &whole[split + 1..]))
        .collect();
    if let [first, second, ..] = &readings[..]
        && takes_group_number_for_user(first, second)
    {
        readings.swap(0, 1);
    }
    readings
}

/// Whether `first` reads `team_1_201_9001_a.py` as user 1's file 201, where `second` has the likelier
/// user 201 and file 9001.
fn takes_group_number_for_user(first: &Reading, second: &Reading) -> bool {
    let Some(disputed_number) = first.attachment else { return false };
    let is_short_as_group_number = first.id.len() <= 2;
    let is_user_in_second = second.id.parse() == Ok(disputed_number);
    // A site has more files than users. A text entry has no file's number.
    let is_below_file_number = second.attachment.is_none_or(|file| disputed_number < file);
    is_short_as_group_number && is_user_in_second && is_below_file_number
}

/// The reading in which `head` is `<name>[_LATE]`, and `tail` starts with the user's id.
fn canvas_split<'a>(head: &'a str, tail: &'a str) -> Option<Reading<'a>> {
    let (user, rest) = tail.split_once('_')?;
    let mut reading = Reading::new(Layout::Canvas, user);
    match rest.split_once('_') {
        Some((number, file)) if is_number(number) && !file.is_empty() => {
            reading.attachment = Some(number.parse().ok()?);
            reading.file = file;
        }
        _ if matches!(rest, "text.html" | "link.html") => reading.file = rest,
        _ => return None,
    }
    // Under anonymous grading there is no name, and the id need not be a number.
    if matches!(head, "anon" | "LATE_anon") {
        reading.late = head == "LATE_anon";
        return Some(reading);
    }
    if !is_number(user) {
        return None;
    }
    let late_name = head.strip_suffix("_LATE").or_else(|| head.strip_suffix("_late"));
    reading.late = late_name.is_some();
    reading.name = late_name.unwrap_or(head);
    Some(reading)
}

/// `Main.java`, from `Main-1.java` or `Main-<uuid>.java`, as Canvas names a later upload.
pub fn without_copy_mark(file: &str) -> Option<String> {
    static COPY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("^(.+?)-(?:[0-9]{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$").unwrap()
    });
    let stem = stem(file);
    let extension = &file[stem.len()..];
    Some(format!("{}{extension}", &COPY.captures(stem)?[1]))
}

/// `<name>_<participant or group number>_assignsubmission_<kind>[_<file>]`.
fn moodle(whole: &str) -> Option<Reading<'_>> {
    let (head, tail) = whole.split_once("_assignsubmission_")?;
    if head.is_empty() {
        return None;
    }
    let (name, id) = head.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((head, ""));
    let file = tail.split_once('_').map_or("", |(_kind, file)| file);
    Some(Reading { name, file, ..Reading::new(Layout::Moodle, id) })
}

/// Moodle splits the folder's name at underscores, and passes over one that looks hidden.
pub fn moodle_feedback_name(name: &str, id: &str) -> String {
    let name: String = name
        .chars()
        .map(|c| if c.is_alphanumeric() { c } else { ' ' })
        .take(LONGEST_NAME_IN_FEEDBACK)
        .collect();
    format!("{}_{id}_assignsubmission_file_/feedback.html", name.trim())
}

/// `<assignment>_<user>_attempt_<time>_<file>`, or the receipt `…_<time>.txt`. The word `attempt`
/// is translated.
fn blackboard(whole: &str) -> Option<Reading<'_>> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let date = "[0-9]{4}(?:-[0-9]{2}){5}";
        let pattern = format!(r"^(?<id>.+?_.+?)_[^_0-9]+_(?<date>{date})(?:\.txt|_(?<file>.+))$");
        Regex::new(&pattern).unwrap()
    });
    let parts = NAME.captures(whole)?;
    let part = |name| parts.name(name).map_or("", |part| part.as_str());
    Some(Reading {
        date: part("date"),
        file: part("file"),
        ..Reading::new(Layout::Blackboard, part("id"))
    })
}

/// The folder `<user id>-<assignment id> - <name> - <date>`, or the file `… - <date> - <file>`.
fn brightspace(whole: &str, kind: ItemKind) -> Option<Reading<'_>> {
    const SEPARATOR: &str = " - ";
    let (numbers, rest) = whole.split_once(SEPARATOR)?;
    let (id, assignment) = numbers.split_once('-')?;
    if !is_number(id) || !is_number(assignment) {
        return None;
    }
    // A group's name stands before the member's, so the date is told by its year.
    let splits: Vec<_> = rest
        .match_indices(SEPARATOR)
        .map(|(start, _)| (&rest[..start], &rest[start + SEPARATOR.len()..]))
        .collect();
    let before_year =
        splits.iter().find(|(_, after)| after.split(SEPARATOR).next().is_some_and(has_year));
    let &(name, rest) = before_year.or(splits.first())?;
    let (date, file) = match kind {
        ItemKind::Folder => (rest, ""),
        ItemKind::File => rest.split_once(SEPARATOR)?,
    };
    if !date.contains(char::is_numeric) {
        return None;
    }
    Some(Reading { name, date, file, ..Reading::new(Layout::Brightspace, id) })
}

fn has_year(text: &str) -> bool {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    numbers.any(|number| number.len() == 4 && number.starts_with("20"))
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
            let kind = if whole.ends_with('/') { ItemKind::Folder } else { ItemKind::File };
            let Reading { layout, id, name, date, file, late, .. } =
                Reading::all(whole.trim_end_matches('/'), kind)[0];
            let late = if late { "|late" } else { "" };
            assert_eq!(format!("{layout}|{id}|{name}|{date}|{file}{late}"), parts);
        }
        for plain in
            ["lima_2024.py", "lima_1_final.py", "2024_01_lima.py", "1-2 - Ana - work - a.c"]
        {
            assert!(Reading::all(plain, ItemKind::File).is_empty(), "{plain}");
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
