//! `[teams]`: who works with whom.

use std::collections::HashMap;
use std::sync::Arc;

use toml::Spanned;

use super::Entries;
use crate::support::error::Result;
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::{first_few, visible};
use crate::workflow::grade::roster::table::heading;

pub struct Team {
    pub name: String,
    pub members: Vec<String>,
    /// The member whose hand-in counts, whatever the others handed in.
    pub work_of: Option<Spanned<String>>,
}

#[derive(Default)]
pub struct Teams {
    all: Vec<Team>,
    by_member: HashMap<String, usize>,
    /// `None` where two teams' names are alike.
    by_name: HashMap<String, Option<usize>>,
}

impl Teams {
    /// Gives each member an entry among `students`, with their team's behind it.
    pub(super) fn new(source: &TomlFile, written: Entries, students: &mut Entries) -> Result<Self> {
        let misplaced = students.values().find_map(|it| it.members.first().or(it.work_of.as_ref()));
        if let Some(id) = misplaced {
            return Err(source
                .error_at(id.span().start, "this is a key of a team, not of a student")
                .fix("put it under [teams.NAME]"));
        }
        let mut teams = Self::default();
        for (name, entry) in written {
            let (entry, at) = (Arc::new(entry), teams.all.len());
            if entry.members.is_empty() {
                return Err(source
                    .error_at(name.span().start, "this team has no members")
                    .fix("list their ids, as in members = [\"201\", \"202\"]"));
            }
            let mut members = Vec::new();
            for member in &entry.members {
                let id = &member.get_ref().0;
                if let Some(first) = teams.by_member.insert(id.clone(), at) {
                    let first = teams.all.get(first).map_or(name.get_ref(), |team| &team.name);
                    let cause = format!("`{id}` is in the team `{first}` already");
                    let fix = "list each student once, in one team";
                    return Err(source.error_at(member.span().start, &cause).fix(fix));
                }
                let own = students.entry(Spanned::new(member.span(), id.clone())).or_default();
                own.team = Some(entry.clone());
                members.push(id.clone());
            }
            let work_of = entry.work_of.as_ref();
            let work_of = work_of.map(|id| Spanned::new(id.span(), id.get_ref().0.clone()));
            if let Some(id) = work_of.as_ref().filter(|id| !members.contains(id.get_ref())) {
                let members = first_few(members.iter().map(|id| visible(id.as_bytes())));
                return Err(source
                    .error_at(id.span().start, "this is no member of the team")
                    .fix(format!("name one of {members}")));
            }
            let named = teams.by_name.entry(heading(name.get_ref()));
            named.and_modify(|one| *one = None).or_insert(Some(at));
            teams.all.push(Team { name: name.into_inner(), members, work_of });
        }
        Ok(teams)
    }

    pub fn of(&self, student: &str) -> Option<&Team> {
        self.by_member.get(student).map(|&at| &self.all[at])
    }

    /// Whatever the letter case, spaces and marks.
    pub fn named(&self, name: &str) -> Option<&Team> {
        let name = Some(heading(name)).filter(|name| !name.is_empty())?;
        Some(&self.all[(*self.by_name.get(&name)?)?])
    }

    pub fn members(&self) -> impl Iterator<Item = &String> {
        self.all.iter().flat_map(|team| &team.members)
    }
}
