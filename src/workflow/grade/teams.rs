//! Finds the work that counts for a student: their own, or that of any member of their team.

use std::collections::HashMap;

use super::adjustments::Team;
use super::intake::{Download, Found, HandIn, Intake};
use super::marking::lateness::Lateness;
use crate::model::{Doubt, DoubtCause};
use crate::program::submission::SourceFile;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::text::{first_few, open_clean, visible};

pub struct Finder<'a> {
    pub intake: &'a Intake<'a>,
    pub download: &'a Download,
    /// Of each student's own hand-in.
    pub lateness: &'a HashMap<String, Lateness>,
}

impl<'a> Finder<'a> {
    /// The work on `problem`, and the id of the one who handed it in.
    pub fn find(&self, student: &'a str, problem: &str) -> Result<(Found, &'a str)> {
        let Some(team) = self.intake.adjustments.teams.of(student) else {
            return Ok((self.find_in(student, student, problem)?, student));
        };
        let mut works = Vec::new();
        for owner in self.candidates(team, student, problem)? {
            let found = self.find_in(student, owner, problem)?;
            works.extend((!found.is_missing()).then_some((found, owner)));
        }
        // A report that one member hands in is no rival to another's program.
        let has_program = |&(_, owner): &(_, &str)| !self.download.hand_ins[owner].is_documents();
        if works.iter().any(has_program) {
            works.retain(has_program);
        }
        if works.windows(2).any(|pair| !is_same(&pair[0].0, &pair[1].0)) {
            return Ok((different(team, works.iter().map(|(_, owner)| *owner)), student));
        }
        // A copy that came late takes nothing from the one that came in time.
        match works.into_iter().min_by_key(|(_, owner)| self.lateness[*owner]) {
            Some((mut found, owner)) => {
                // Work under a group's name is no one member's.
                if owner != student && self.download.hand_ins[owner].ownership.is_none() {
                    found.notes.insert(0, format!("the team's work, as handed in by {owner}"));
                }
                Ok((found, owner))
            }
            None => Ok((self.find_in(student, student, problem)?, student)),
        }
    }

    fn find_in(&self, student: &str, owner: &str, problem: &str) -> Result<Found> {
        let nothing = HandIn::default();
        self.intake.find(student, self.download.hand_ins.get(owner).unwrap_or(&nothing), problem)
    }

    /// The members who handed something in, less those whom the teacher has ruled out.
    fn candidates(&self, team: &'a Team, student: &str, problem: &str) -> Result<Vec<&'a str>> {
        let (hand_ins, adjustments) = (&self.download.hand_ins, self.intake.adjustments);
        let mut owners: Vec<_> = team.members.iter().map(String::as_str).collect();
        owners.retain(|id| hand_ins.contains_key(*id));
        if let Some(chosen) = &team.work_of {
            owners.retain(|id| id == chosen.get_ref());
            if owners.is_empty() {
                let error = adjustments.error_at(chosen, "this member handed in nothing");
                return Err(error.fix("name another member, or remove the line"));
            }
        }
        if let Some(file) = adjustments.file(student, problem) {
            let has_file = |id: &&str| hand_ins[*id].has_file(file.get_ref());
            if owners.iter().any(has_file) {
                owners.retain(has_file);
            }
        }
        Ok(owners)
    }
}

/// By content alone, since a file may be named for the member who handed it in.
fn is_same(one: &Found, other: &Found) -> bool {
    let content = |found: &Found| {
        let digest = |file: &SourceFile| Digest::of(open_clean(&file.path).ok()?).ok();
        let files = found.files.iter().chain(&found.outside);
        let mut digests: Vec<_> =
            files.map(|file| Some(digest(file)?.to_string())).collect::<Option<_>>()?;
        digests.sort();
        Some(digests)
    };
    one.unclear == other.unclear && content(one).is_some_and(|its| Some(its) == content(other))
}

fn different<'a>(team: &Team, owners: impl Iterator<Item = &'a str>) -> Found {
    let members: Vec<_> = owners.map(str::to_owned).collect();
    let name = visible(team.name.as_bytes());
    let owners = first_few(members.iter().map(|id| visible(id.as_bytes())));
    Found {
        unclear: Some(format!("members of the team {name} handed in different work: {owners}")),
        doubts: vec![Doubt::from(DoubtCause::TeamDisagrees { team: team.name.clone(), members })],
        ..Found::default()
    }
}
