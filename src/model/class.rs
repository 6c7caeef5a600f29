//! The class's part of a report: enough to render every file of a grades folder.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Doubt, DoubtKind, Layout, StoredDigest, UploadSheet, Verdict};

/// The students of a `grade` run, and what concerns them all.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Class {
    /// In the order of their `place`. Each has one result for each of the report's problems.
    pub students: Vec<Student>,
    /// The marks that the teacher gives by hand. They add to the total and to its maximum.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub manual: Vec<ManualMark>,
    /// How the download was read, the commonest layout first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub layouts: Vec<Layout>,
    /// What the teacher should know that is about no one student, such as a file without an owner.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub known_mistakes: Vec<KnownMistake>,
    /// The teacher's comments on mistakes. Each student whom one concerns has it in their own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mistake_comments: Vec<MistakeComment>,
    /// The doubts that are said once for the whole class.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<ClassFlag>,
    /// How the totals differ from those that the grades folder held before.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed_totals: Vec<ChangedTotal>,
    /// Present if the roster came from a platform.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upload: Option<UploadSheet>,
}

impl Class {
    /// How many students have a total.
    pub fn graded(&self) -> usize {
        self.students.iter().filter(|student| student.total.is_some()).count()
    }

    /// How many students have no total, and need none.
    pub fn excused(&self) -> usize {
        self.students.iter().filter(|student| student.needs_no_total()).count()
    }
}

/// One student and their grade.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Student {
    pub id: String,
    /// Empty if neither the roster nor the files give one.
    pub name: String,
    /// What the school knows the student by, where `id` is a login and the roster has both.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub school_id: Option<String>,
    /// From 0, in the whole class: the roster's order, then everyone else by id.
    pub place: usize,
    /// The name of the student's files in a grades folder, which no one else's has in any letter case.
    pub file_name: String,
    /// `None` without a roster.
    pub on_roster: Option<bool>,
    /// The name of their team, whose members all get the work of any one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    /// The group whose members all get this student's page from the platform, as the download names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The work is late, by the teacher's word or else the platform's.
    #[serde(default)]
    pub late: bool,
    /// Counts each day begun, where that is known. Only the teacher can set it to 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub days_late: Option<u32>,
    /// What they did not hand in is not held against them: they are excused, say, or in a group.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exempt: bool,
    /// The platform expects no work of them, and takes no grade.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub excused: bool,
    /// One for each of the report's problems, in their order.
    pub marks: Vec<Mark>,
    /// The points of each of the class's manual marks, by its name; `None` until it is given.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub manual: BTreeMap<String, Option<f64>>,
    /// The points taken off the sum of the marks, the manual ones included.
    #[serde(default)]
    pub penalty: f64,
    /// The percentage of that sum, if the penalty is a share.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub penalty_percent: Option<f64>,
    /// `None` while the teacher has something to settle, and when nothing at all was handed in.
    pub total: Option<f64>,
    /// From the teacher, for the student.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub comment: String,
    /// For the teacher: all that bears on the grade, the results' notes and the comment included.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The notes that call for the teacher's attention.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attention: Vec<String>,
    /// The kinds of doubt behind the notes in `attention`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<DoubtKind>,
    /// The name under which the platform takes this student's feedback page in a bulk upload.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub feedback_upload_name: Option<String>,
}

/// How each of a student's notes on a problem starts. Empty if there is only one problem.
pub fn note_label(problem_id: &str, problem_count: usize) -> String {
    if problem_count > 1 { format!("{problem_id}: ") } else { String::new() }
}

impl Student {
    /// Adds a note that calls for the teacher's attention.
    pub fn flag(&mut self, note: String) {
        self.attention.push(note.clone());
        self.notes.push(note);
    }

    /// Whether the total is empty because the student is excused.
    pub fn needs_no_total(&self) -> bool {
        self.excused && self.total.is_none()
    }

    /// Whether work with this verdict and this mark is missing because the student is excused.
    pub fn is_excused_from(&self, verdict: Verdict, mark: &Mark) -> bool {
        self.excused && verdict == Verdict::Missing && !mark.overridden
    }

    pub fn manual_points(&self, mark: &ManualMark) -> Option<f64> {
        *self.manual.get(&mark.name)?
    }
}

/// A part of the grade that the teacher gives by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ManualMark {
    pub name: String,
    pub max_points: f64,
}

/// A doubt that is said once for several students.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ClassFlag {
    pub problem: String,
    pub doubt: Doubt,
    /// The ids of the students whom the doubt concerns.
    pub students: Vec<String>,
}

/// A student's total before and after a regrade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ChangedTotal {
    pub student: String,
    pub name: String,
    /// `None` for no grade, and for a student who is not in that class.
    pub before: Option<f64>,
    pub after: Option<f64>,
}

/// What one problem adds to a student's total.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Mark {
    pub problem: String,
    pub points: Option<f64>,
    /// The teacher set the points; the result's own score does not count.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub overridden: bool,
}

/// One of a submission's files. Not escaped: the text may hold any character.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SourceText {
    /// A relative path, with `/` between its parts.
    pub name: String,
    pub text: String,
    /// The file goes on past this text.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
}

/// How one of a problem's known wrong submissions fares.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct KnownMistake {
    pub problem: String,
    /// The submission's path below the problem's `submissions/`.
    pub submission: String,
    /// The first comment line of its source, or empty.
    pub mistake: String,
    /// Never empty.
    pub failures: Vec<Failure>,
}

impl KnownMistake {
    /// What a class sorts its known mistakes by.
    pub fn key(&self) -> (&str, &str) {
        (&self.problem, &self.submission)
    }
}

/// A comment for everyone who fails a problem as one student does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct MistakeComment {
    pub problem: String,
    /// That student's id.
    pub like: String,
    pub comment: String,
    /// Absent until the comment has gone to someone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<CommentedMistake>,
}

/// The mistake that a comment was written for, by which a regrade knows it again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct CommentedMistake {
    /// The id of one who makes it. Absent if nobody does any more.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    /// The digest of a program that made it.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub program: Option<StoredDigest>,
    /// That program's.
    pub failures: Vec<Failure>,
    /// The digest of what its group had in common.
    pub likeness: String,
    /// The digests of all programs that made it, which keep the comment when the cases change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub programs: Vec<StoredDigest>,
}

/// One failed case. Two programs fail in the same way when their lists of these are equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Failure {
    pub case: String,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_digest: Option<String>,
    /// Under `RE`: equal for two crashes with the same signal or exit code, and the same exception.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crash_digest: Option<String>,
}
