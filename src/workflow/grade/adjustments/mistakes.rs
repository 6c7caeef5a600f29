//! `[[mistakes]]`: one comment for all who fail as one student does.

use serde::Deserialize;
use toml::Spanned;

use super::values::StudentId;
use crate::model::MistakeComment;
use crate::support::error::Result;
use crate::support::settings::toml_file::TomlFile;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MistakeTable {
    like: Spanned<StudentId>,
    pub problem: Option<Spanned<String>>,
    comment: Spanned<String>,
}

impl MistakeTable {
    /// The id of the student who stands for the group.
    pub fn example(&self) -> Spanned<String> {
        Spanned::new(self.like.span(), self.like.get_ref().0.clone())
    }

    /// `problems` are the ids of those that are graded.
    pub fn to_comment(&self, source: &TomlFile, problems: &[String]) -> Result<MistakeComment> {
        let problem = match (&self.problem, problems) {
            (Some(problem), _) => problem.get_ref(),
            (None, [only]) => only,
            (None, _) => {
                return Err(source
                    .error_at(self.like.span().start, "it is not said which problem this is for")
                    .fix(format!("add a line such as problem = \"{}\"", problems[0])));
            }
        };
        let comment = self.comment.get_ref().trim();
        if comment.is_empty() {
            return Err(source
                .error_at(self.comment.span().start, "the comment is empty")
                .fix("write it between the quotes, or remove this [[mistakes]]"));
        }
        Ok(MistakeComment {
            problem: problem.clone(),
            like: self.like.get_ref().0.clone(),
            comment: comment.to_owned(),
            mistake: None,
        })
    }
}
