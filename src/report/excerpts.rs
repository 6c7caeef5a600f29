//! Names the texts of a failure's evidence, alike in every format.

use crate::model::{Detail, Excerpt, NamedExcerpt};

pub struct Labelled<'a> {
    /// In small letters, and not escaped.
    pub label: String,
    pub excerpt: &'a Excerpt,
}

/// What a case expects on one stream or in one file, and what the program put there.
pub struct Pair<'a> {
    pub texts: Vec<Labelled<'a>>,
    /// A diff shows where the two part.
    pub has_diff: bool,
}

/// The input, and the files that the program was given.
pub fn given(detail: &Detail) -> Vec<Labelled<'_>> {
    let mut texts = Vec::from_iter(labelled("input".to_owned(), detail.input.as_ref()));
    for NamedExcerpt { name, excerpt } in &detail.files {
        texts.push(Labelled { label: format!("file {name}"), excerpt });
    }
    texts
}

/// The main output's pair, and then those of the other outputs. None is empty.
pub fn pairs(detail: &Detail) -> Vec<Pair<'_>> {
    let has_diff_in = |name: &str| detail.diffs().any(|diff| diff.label.as_deref() == Some(name));
    let answer = labelled("expected".to_owned(), detail.answer.as_ref());
    let output = labelled("output".to_owned(), detail.output.as_ref());
    let mut pairs = vec![Pair {
        texts: answer.into_iter().chain(output).collect(),
        has_diff: detail.diffs().any(|diff| diff.label.is_none()),
    }];
    for NamedExcerpt { name, excerpt } in &detail.more_answers {
        let mut texts = vec![Labelled { label: format!("expected in {name}"), excerpt }];
        let output = detail.more_outputs.iter().find(|output| output.name == *name);
        texts.extend(labelled(format!("output in {name}"), output.map(|output| &output.excerpt)));
        pairs.push(Pair { texts, has_diff: has_diff_in(name) });
    }
    pairs.retain(|pair| !pair.texts.is_empty());
    pairs
}

fn labelled(label: String, excerpt: Option<&Excerpt>) -> Option<Labelled<'_>> {
    Some(Labelled { label, excerpt: excerpt? })
}
