//! Finds the work that counts for a student: their own, or that of any member of their team.

use std::collections::HashMap;

use super::adjustments::Team;
use super::intake::answer::{self, AnswerFiles};
use super::intake::choice::FileChoice;
use super::intake::{Download, HandIn, Intake};
use super::marking::lateness::Arrival;
use crate::model::{Doubt, DoubtCause, UnclearCause};
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::text::open_clean;

pub struct WorkFinder<'a> {
    pub intake: &'a Intake<'a>,
    pub download: &'a Download,
    /// When each student's own hand-in came, by id.
    pub arrivals: &'a HashMap<String, Arrival>,
}

/// An answer, and the id of the student who handed it in.
pub struct OwnedAnswer {
    pub owner: String,
    pub answer: AnswerFiles,
}

impl WorkFinder<'_> {
    pub fn find(&self, student: &str, problem: &str) -> Result<OwnedAnswer> {
        let Some(team) = self.intake.adjustments.teams.of(student) else {
            return self.find_in_hand_in(student, student, problem);
        };
        let mut answers = Vec::new();
        for member in self.eligible_members(team, student, problem)? {
            let owned = self.find_in_hand_in(student, member, problem)?;
            if !owned.answer.is_missing() {
                answers.push(owned);
            }
        }
        // A report that one member hands in is no rival to another's program.
        let hand_ins = &self.download.hand_ins;
        let may_be_program = |owned: &OwnedAnswer| !hand_ins[&owned.owner].has_only_documents();
        if answers.iter().any(may_be_program) {
            answers.retain(may_be_program);
        }
        if answers.windows(2).any(|pair| !is_same_work(&pair[0].answer, &pair[1].answer)) {
            let answer = disagreement(team, answers);
            return Ok(OwnedAnswer { owner: student.to_owned(), answer });
        }
        // A copy that came late takes nothing from the one that came in time.
        let earliest = answers.into_iter().min_by_key(|owned| self.arrivals[&owned.owner]);
        let Some(OwnedAnswer { owner, mut answer }) = earliest else {
            return self.find_in_hand_in(student, student, problem);
        };
        // Work under a group's name is no one member's.
        if owner != student && hand_ins[&owner].ownership.is_none() {
            answer.notes.insert(0, format!("the team's work, as handed in by {owner}"));
        }
        Ok(OwnedAnswer { owner, answer })
    }

    /// Searches what `owner` handed in, under the adjustments of `student`.
    fn find_in_hand_in(&self, student: &str, owner: &str, problem: &str) -> Result<OwnedAnswer> {
        let nothing = HandIn::default();
        let hand_in = self.download.hand_ins.get(owner).unwrap_or(&nothing);
        let answer = answer::find(self.intake, student, hand_in, problem)?;
        Ok(OwnedAnswer { owner: owner.to_owned(), answer })
    }

    /// The members who handed something in, less those whom the teacher has ruled out.
    fn eligible_members<'t>(
        &self,
        team: &'t Team,
        student: &str,
        problem: &str,
    ) -> Result<Vec<&'t String>> {
        let hand_ins = &self.download.hand_ins;
        let adjustments = self.intake.adjustments;
        let mut members: Vec<_> =
            team.members.iter().filter(|member| hand_ins.contains_key(*member)).collect();
        if let Some(work_of) = &team.work_of {
            members.retain(|member| *member == work_of.get_ref());
            if members.is_empty() {
                let error = adjustments.error_at(work_of, "this member handed in nothing");
                return Err(error.fix("name another member, or remove the line"));
            }
        }
        if let Some(choice) = FileChoice::of(adjustments, student, problem) {
            let has_chosen_file = |member: &&String| choice.is_in(&hand_ins[*member]);
            if members.iter().any(has_chosen_file) {
                members.retain(has_chosen_file);
            }
        }
        Ok(members)
    }
}

/// By content alone, since a file may be named for the member who handed it in.
fn is_same_work(one: &AnswerFiles, other: &AnswerFiles) -> bool {
    match (sorted_digests(one), sorted_digests(other)) {
        (Some(ones), Some(others)) => ones == others && one.unclear == other.unclear,
        _ => false,
    }
}

/// `None` if a file cannot be read.
fn sorted_digests(answer: &AnswerFiles) -> Option<Vec<String>> {
    let mut digests = Vec::new();
    for file in answer.files.iter().chain(&answer.outside) {
        let content = open_clean(&file.path).ok()?;
        digests.push(Digest::of(content).ok()?.to_string());
    }
    digests.sort();
    Some(digests)
}

/// What counts for a team whose members handed in these different `answers`: nothing.
fn disagreement(team: &Team, answers: Vec<OwnedAnswer>) -> AnswerFiles {
    let members: Vec<_> = answers.into_iter().map(|owned| owned.owner).collect();
    let doubt = DoubtCause::TeamDisagrees { team: team.name.clone(), members: members.clone() };
    AnswerFiles {
        unclear: Some(UnclearCause::TeamDisagrees { team: team.name.clone(), members }),
        doubts: vec![Doubt::from(doubt)],
        ..AnswerFiles::default()
    }
}
