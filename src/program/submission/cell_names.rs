//! Names a notebook's cells in what is said of its script.

use super::Program;
use super::scan::text_of;
use crate::model::SubmissionResult;
use crate::program::notebook::CellNames;

impl Program {
    /// Puts a cell, and the line in it, for each line of a notebook's script that `result` names.
    pub fn name_cells(&self, result: &mut SubmissionResult) {
        let Self::Source(source) = self else { return };
        let sources = [source].into_iter().chain(source.other_builds());
        let files: Vec<_> =
            sources.flat_map(|source| source.files.iter().chain(&source.data)).collect();
        for file in files.iter().filter(|file| file.is_notebook()) {
            // A suite's tests may import it under a second name.
            let first = files.iter().find(|first| first.path == file.path).unwrap_or(file);
            let Some(cells) = CellNames::new(&first.own_name(), &file.name, &text_of(file)) else {
                continue;
            };
            cells.apply(&mut result.message);
            for case in &mut result.cases {
                let stderr = case.detail.as_mut().and_then(|detail| detail.stderr.as_mut());
                let texts = [
                    Some(&mut case.message),
                    case.student_message.as_mut(),
                    case.open_message.as_mut(),
                    stderr.map(|stderr| &mut stderr.text),
                ];
                texts.into_iter().flatten().for_each(|text| cells.apply(text));
            }
            for rule in result.broken_rules.iter_mut().filter(|rule| file.name == rule.file) {
                match rule.line.and_then(|line| cells.place_of(line)) {
                    Some((cell, line)) => {
                        rule.file = cell;
                        rule.line = Some(line);
                    }
                    None => rule.file = cells.notebook().to_owned(),
                }
            }
        }
    }
}
