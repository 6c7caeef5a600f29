//! `[teams]`: who works with whom.

use std::collections::HashMap;
use std::sync::Arc;

use toml::Spanned;

use super::AdjustmentTable;
use super::entry::Adjustment;
use super::values::StudentId;
use crate::support::error::Result;
use crate::support::settings::toml_file::TomlFile;
use crate::support::text::{first_few, visible};
use crate::workflow::grade::roster::table::normalize_name;
use crate::workflow::grade::roster::unique_index::UniqueIndex;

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
    by_normalized_name: UniqueIndex,
}

impl Teams {
    /// Also gives each member an entry among `students`, which leads to their team's.
    pub(super) fn new(
        source: &TomlFile,
        table: AdjustmentTable,
        students: &mut AdjustmentTable,
    ) -> Result<Self> {
        for student in students.values() {
            if let Some(id) = student.members.first().or(student.work_of.as_ref()) {
                return Err(source
                    .error_at(id.span().start, "this is a key of a team, not of a student")
                    .fix("put it under [teams.NAME]"));
            }
        }
        let mut teams = Self::default();
        for (name, entry) in table {
            teams.add(source, name, &entry)?;
            let entry = Arc::new(entry);
            for member in &entry.members {
                students.entry(as_text(member)).or_default().team = Some(Arc::clone(&entry));
            }
        }
        Ok(teams)
    }

    fn add(&mut self, source: &TomlFile, name: Spanned<String>, entry: &Adjustment) -> Result<()> {
        if entry.members.is_empty() {
            return Err(source
                .error_at(name.span().start, "this team has no members")
                .fix("list their ids, as in members = [\"201\", \"202\"]"));
        }
        let team = Team {
            name: name.into_inner(),
            members: entry.members.iter().map(|member| as_text(member).into_inner()).collect(),
            work_of: entry.work_of.as_ref().map(as_text),
        };
        let position = self.all.len();
        self.by_normalized_name.insert(normalize_name(&team.name), position);
        self.all.push(team);

        for member in &entry.members {
            let StudentId(id) = member.get_ref();
            if let Some(first) = self.by_member.insert(id.clone(), position) {
                let cause = format!("`{id}` is in the team `{}` already", self.all[first].name);
                return Err(source
                    .error_at(member.span().start, &cause)
                    .fix("list each student once, in one team"));
            }
        }
        let team = &self.all[position];
        if let Some(work_of) = &team.work_of
            && !team.members.contains(work_of.get_ref())
        {
            let members = first_few(team.members.iter().map(|id| visible(id.as_bytes())));
            return Err(source
                .error_at(work_of.span().start, "this is no member of the team")
                .fix(format!("name one of {members}")));
        }
        Ok(())
    }

    pub fn of(&self, student: &str) -> Option<&Team> {
        self.by_member.get(student).map(|&position| &self.all[position])
    }

    /// The only team with this name, whatever its letter case, spaces and punctuation.
    pub fn named(&self, name: &str) -> Option<&Team> {
        let name = normalize_name(name);
        if name.is_empty() {
            return None;
        }
        self.by_normalized_name.get(&name).map(|position| &self.all[position])
    }

    pub fn members(&self) -> impl Iterator<Item = &String> {
        self.all.iter().flat_map(|team| &team.members)
    }
}

fn as_text(id: &Spanned<StudentId>) -> Spanned<String> {
    let StudentId(text) = id.get_ref();
    Spanned::new(id.span(), text.clone())
}
