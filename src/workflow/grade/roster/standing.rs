//! What a platform says of each student beyond their files: excused, late, a draft, group work.
//!
//! Where the roster and the download disagree, the teacher is told, and no one gets a 0 for it.

use std::collections::HashMap;

use super::{Roster, RosterEntry, name_words};
use crate::model::{Layout, Platform, Student};
use crate::support::groups::counted;
use crate::support::text::first_few;
use crate::support::units::plural;
use crate::workflow::grade::intake::dates::read_time;
use crate::workflow::grade::intake::names::listed;
use crate::workflow::grade::intake::{Download, HandIn, Intake};
use crate::workflow::grade::marking::lateness::Arrival;
use crate::workflow::grade::marking::marks_file::EnteredMarks;
use crate::workflow::grade::request::GradeRequest;

// How Moodle's statuses start in English.
const SUBMITTED: &str = "Submitted";
const NO_SUBMISSION: &str = "No submission";
const ENGLISH_STATUSES: [&str; 4] = [SUBMITTED, NO_SUBMISSION, "Draft", "Reopened"];

pub struct Standing {
    /// For the teacher, on the class as a whole.
    pub notes: Vec<String>,
    /// When each student's own hand-in came, by id.
    pub arrivals: HashMap<String, Arrival>,
}

/// All that is known of one student.
struct Member<'a> {
    student: &'a mut Student,
    /// `None` for a student who is not on the roster.
    entry: Option<&'a RosterEntry>,
    hand_in: Option<&'a HandIn>,
    /// The teacher has set `days_late`, so lateness that cannot be read needs no flag.
    has_days_late: bool,
    arrival: Arrival,
}

impl<'a> Member<'a> {
    /// Empty unless the roster is a Moodle worksheet.
    fn status(&self) -> &'a str {
        self.entry.map_or("", |entry| &entry.status)
    }

    /// The name in the download, if the download has this layout and the name is not the student's.
    fn foreign_name(&self, layout: Layout) -> Option<&'a str> {
        let entry = self.entry?;
        let hand_in = self.hand_in?;
        if hand_in.layout != Some(layout) || hand_in.ownership.is_some() {
            return None;
        }
        if hand_in.name.is_empty() || entry.name.is_empty() || entry.is_called(&hand_in.name) {
            return None;
        }
        Some(&hand_in.name)
    }
}

/// Adds to the students' notes and flags. `given` has an item for each student.
pub fn annotate(
    students: &mut [Student],
    given: &[EnteredMarks],
    intake: &Intake,
    download: &Download,
    request: &GradeRequest,
) -> Standing {
    let mut members = Vec::new();
    for (student, given) in students.iter_mut().zip(given) {
        let hand_in = download.hand_ins.get(&student.id);
        let arrival = match hand_in {
            Some(hand_in) if hand_in.late => Arrival::Late,
            Some(hand_in) if hand_in.layout == Some(Layout::Canvas) => Arrival::Early(None),
            _ => Arrival::InTime,
        };
        members.push(Member {
            // The roster's students come first, and in its order.
            entry: intake.roster.and_then(|roster| roster.students.get(student.place)),
            student,
            hand_in,
            has_days_late: given.days_late.is_some(),
            arrival,
        });
    }

    let has_own_dues = intake.adjustments.has_own_dues();
    let has_due = intake.adjustments.due.is_some() || has_own_dues;
    let mut has_dates = false;
    for member in &mut members {
        if has_due
            && let Some(hand_in) = member.hand_in
            && let Some(date) = intake.upload_date(&member.student.id, hand_in)
        {
            has_dates = true;
            read_date(member, date);
        }
        note_exemption(member);
        flag_later_unopened(member, intake);
        flag_unknown_moodle_group(member);
    }

    let mut notes = Vec::new();
    let platform = intake.roster.and_then(Roster::platform);
    let has_canvas_groups =
        platform == Some(Platform::Canvas) && looks_like_canvas_groups(&members);
    if has_canvas_groups {
        members.iter_mut().for_each(flag_canvas_group);
        let exempted = exempt_possible_group_members(&mut members);
        if !exempted.is_empty() {
            notes.push(format!(
                "this looks like group work, so {} without work of their own got no grade, and \
                 upload.csv leaves them out: {}; list each group's members under [teams] in the \
                 adjustments",
                plural(exempted.len(), "student"),
                first_few(exempted)
            ));
        }
    } else if request.missing_zero {
        notes.extend(withhold_zeros_beside_strangers(&mut members));
    }

    for member in &mut members {
        if (has_canvas_groups || member.student.team.is_some())
            && let Some(name) = member.foreign_name(Layout::Canvas)
        {
            member.student.group = Some(name.to_owned());
        }
    }

    let language = StatusLanguage::of(&members);
    for member in members.iter_mut().filter(|member| !member.status().is_empty()) {
        apply_moodle_status(member, language);
    }

    let knows_lateness = (has_dates && intake.adjustments.due.is_some())
        || language == StatusLanguage::English
        || download.layouts().contains(&Layout::Canvas)
        || members.iter().any(|member| member.has_days_late);
    if intake.adjustments.late_penalty.is_some() && !knows_lateness {
        notes.push(
            "lateness could not be read, so `late_penalty` falls on no one: set `days_late` for \
             each late student, or `due` for a download from Blackboard or Brightspace"
                .to_owned(),
        );
    } else if has_due && !has_dates && !(has_own_dues && language == StatusLanguage::English) {
        notes.push("`due` has no effect: the download's names hold no dates".to_owned());
    }
    let arrivals = members.iter().map(|member| (member.student.id.clone(), member.arrival));
    Standing { notes, arrivals: arrivals.collect() }
}

/// `date` is as the platform wrote it into the upload's name.
fn read_date(member: &mut Member, date: &str) {
    let time = read_time(date);
    if time.is_none() && !member.has_days_late {
        member.student.flag(format!(
            "the date `{date}` cannot be read, so the work is taken to be in time: set `days_late`"
        ));
    }
    member.arrival = time.map_or(Arrival::InTime, Arrival::At);
}

fn flag_later_unopened(member: &mut Member, intake: &Intake) {
    let Some(hand_in) = member.hand_in else { return };
    let files = intake.later_unopened(&member.student.id, hand_in);
    if !files.is_empty() {
        member.student.flag(format!(
            "{} came after the upload that counts, and was not opened: if the earlier work is \
             meant, set `file` in the adjustments",
            listed(files)
        ));
    }
}

fn note_exemption(member: &mut Member) {
    let Some(exemption) = member.entry.and_then(|entry| entry.exemption) else { return };
    member.student.exempt = true;
    member.student.excused = true;
    match member.hand_in {
        Some(_) => member.student.flag(format!("handed in work, but is {exemption}")),
        None => member.student.notes.push(exemption.to_owned()),
    }
}

fn flag_unknown_moodle_group(member: &mut Member) {
    if let Some(name) = member.foreign_name(Layout::Moodle) {
        member.student.flag(format!(
            "the download calls them {name}: if that is a group, name the assignment's grading \
             worksheet as the roster, or list it under [teams] by that name"
        ));
    }
}

/// Canvas gives a group's work once, under the group's name and one member's id.
fn looks_like_canvas_groups(members: &[Member]) -> bool {
    let mut hand_ins = 0;
    let mut foreign_names = 0;
    for member in members {
        let (Some(entry), Some(_)) = (member.entry, member.hand_in) else { continue };
        hand_ins += 1;
        if member.student.team.is_none()
            && let Some(name) = member.foreign_name(Layout::Canvas)
        {
            if !may_be_transliteration(name, &entry.name) {
                return true;
            }
            foreign_names += 1;
        }
    }
    // One name that may only be transliterated proves nothing, but a majority of them does.
    foreign_names * 2 > hand_ins
}

/// Whether `written` could be a name in another script, spelled in Latin letters.
fn may_be_transliteration(written: &str, name: &str) -> bool {
    written.is_ascii()
        && !written.contains(char::is_numeric)
        && !name_words(name).iter().any(|word| word.is_ascii())
}

fn flag_canvas_group(member: &mut Member) {
    if member.student.team.is_none()
        && let Some(name) = member.foreign_name(Layout::Canvas)
    {
        member.student.flag(format!(
            "handed in as {name}, which looks like a group: Canvas gives this grade to all its \
             members; list them under [teams]"
        ));
    }
}

/// Work that is no one's on the roster may be a team's, or a student's under another name. Gives a
/// note on those who get no 0 for that reason.
fn withhold_zeros_beside_strangers(members: &mut [Member]) -> Option<String> {
    let strangers: Vec<_> = members
        .iter()
        .filter(|member| member.student.on_roster == Some(false) && member.student.team.is_none())
        .map(|member| member.student.id.clone())
        .collect();
    if strangers.is_empty() {
        return None;
    }
    let exempted = exempt_possible_group_members(members);
    if exempted.is_empty() {
        return None;
    }
    Some(format!(
        "the work of {} is no one's on the roster, so {} without work of their own got no 0: {}; \
         list a group's members under [teams] in the adjustments, and add anyone else to the \
         roster or take their work out",
        listed(strangers),
        plural(exempted.len(), "student"),
        first_few(exempted)
    ))
}

/// A student who seems to have handed in nothing may be in a group, and Canvas would even spread
/// their 0 to all of it. Gives the ids of those who are now exempt.
fn exempt_possible_group_members(members: &mut [Member]) -> Vec<String> {
    let mut exempted = Vec::new();
    for member in members {
        if member.entry.is_none() || member.student.team.is_some() {
            continue;
        }
        if member.hand_in.is_none() && !member.student.exempt {
            member.student.exempt = true;
            member.student.notes.push("nothing handed in, but may be in a group".to_owned());
            exempted.push(member.student.id.clone());
        }
    }
    exempted
}

/// The language of Moodle's statuses, such as `Submitted for grading - 2 days late`.
#[derive(Clone, Copy, PartialEq)]
enum StatusLanguage<'a> {
    English,
    /// The status that most hand-ins have is taken to mean "submitted".
    Other {
        submitted: &'a str,
    },
}

impl<'a> StatusLanguage<'a> {
    fn of(members: &[Member<'a>]) -> Self {
        let is_english = members.iter().any(|member| {
            ENGLISH_STATUSES.iter().any(|english| member.status().starts_with(english))
        });
        if is_english {
            return Self::English;
        }
        let first_parts = members
            .iter()
            .filter(|member| member.entry.is_some() && member.hand_in.is_some())
            .map(|member| member.status().split(" - ").next().unwrap_or_default());
        let commonest = counted(first_parts).into_iter().max_by_key(|&(_, count)| count);
        Self::Other { submitted: commonest.map_or(SUBMITTED, |(status, _)| status) }
    }
}

fn apply_moodle_status(member: &mut Member, language: StatusLanguage) {
    let status = member.status();
    let is_english = language == StatusLanguage::English;
    let is_submitted = match language {
        StatusLanguage::English => status.starts_with(SUBMITTED),
        StatusLanguage::Other { submitted } => status.starts_with(submitted),
    };
    if member.hand_in.is_none() {
        let should_have_work = is_submitted || (is_english && !status.starts_with(NO_SUBMISSION));
        if should_have_work {
            member.student.exempt = true;
            member.student.flag(format!(
                "Moodle says \"{status}\", but the download has nothing of theirs: download again, \
                 or set `points`"
            ));
        }
        return;
    }
    if is_english {
        let time = member.entry.and_then(|entry| read_time(&entry.modified));
        member.arrival = member.arrival.max(Arrival::of_status(status, time));
    }
    let mentions_a_time = status.split(" - ").skip(1).any(|part| part.contains(char::is_numeric));
    if !is_submitted {
        member.student.flag(format!(
            "Moodle says \"{status}\", and the work is graded all the same: set `points` if it is \
             not to count"
        ));
    } else if !is_english && mentions_a_time && !member.has_days_late {
        member
            .student
            .flag(format!("Moodle says \"{status}\", which may mean late: if so, set `days_late`"));
    }
}
