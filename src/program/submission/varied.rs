//! The variations that change a program's files or flags. Each is built only if a trial needs it.

use std::sync::Arc;

use super::Source;
use super::scan::text_of;
use crate::model::Variation;

const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

impl Source {
    /// The program under `variation`. `None` if it would be the same program, as it must be once
    /// the variation has been made.
    pub fn varied(&self, variation: Variation) -> Option<Self> {
        match variation {
            Variation::OnlineJudge => self.with_online_judge(),
            _ => None,
        }
    }

    /// Contest programs often read a file of their author's unless `ONLINE_JUDGE` is defined.
    fn with_online_judge(&self) -> Option<Self> {
        let commands = &self.language.commands;
        let mut build_words = commands.flags.iter().chain(commands.build.iter());
        let is_defined = build_words.any(|word| word.contains(ONLINE_JUDGE));
        if !self.language.syntax.preprocessor || is_defined {
            return None;
        }
        if !self.files.iter().any(|file| text_of(file).contains(ONLINE_JUDGE)) {
            return None;
        }
        let mut varied = self.clone();
        Arc::make_mut(&mut varied.language).add_flag(format!("-D{ONLINE_JUDGE}"));
        Some(varied)
    }
}
