//! Writes new workspaces and problems. Never replaces a file.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Workspace, bundled, settings};
use crate::support::command::Template;
use crate::support::error::{Error, Result};
use crate::support::files::user::create;
use crate::support::text::visible;

pub fn workspace(root: &Path) -> Result<()> {
    let mut files: Vec<_> = bundled::ids().iter().flat_map(|id| bundled::files(id)).collect();
    if !root.join(settings::FILE_NAME).exists() {
        files.push((settings::FILE_NAME.into(), include_bytes!("template/ojudge.toml")));
    }
    let files: Vec<_> =
        files.into_iter().map(|(name, content)| (root.join(name), content)).collect();
    let differs = |(path, content): &&(PathBuf, &[u8])| {
        path.symlink_metadata().is_ok() && fs::read(path).ok().as_deref() != Some(content)
    };
    if let Some((path, _)) = files.iter().find(differs) {
        return Err(Error::file(path, "exists already, with other content")
            .fix("name another folder: ojudge init DIR; nothing was written"));
    }
    files
        .iter()
        .filter(|(path, _)| !path.exists())
        .try_for_each(|(path, content)| create(path, content))
}

/// Gives the files that were written.
pub fn problem(workspace: &Workspace, id: &str) -> Result<Vec<PathBuf>> {
    let is_plain = id.starts_with(char::is_alphanumeric)
        && id.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
    if !is_plain {
        return Err(Error::input(format!("`{}` cannot be a problem's id", visible(id.as_bytes())))
            .fix("use letters, digits, - and _, as in two-sum"));
    }
    if let Some(folder) = workspace.find(id) {
        return Err(Error::file(folder, "exists already").fix("choose another id"));
    }
    let folder = workspace.problem_folder(id);
    let cases = workspace.case_folder(id);
    let files = [
        (folder.join("problem.toml"), include_str!("template/problem.toml")),
        (folder.join("statement.md"), include_str!("template/statement.md")),
        (folder.join("solution.rs"), include_str!("template/solution.rs")),
        (cases.join("sample/1.in"), "2 3\n"),
        (cases.join("sample/1.out"), "5\n"),
    ];
    for (path, template) in &files {
        create(path, Template::new(template).fill_with(&[("id", id)]).as_bytes())?;
    }
    Ok(files.into_iter().map(|(path, _)| path).collect())
}
