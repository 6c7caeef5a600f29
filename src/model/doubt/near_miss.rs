//! What may stand between a right result and its points, where no flag overlooks it.

/// A cause counts only once the output has passed the comparison without it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NearMiss {
    /// The answer file is in an older encoding, and the output in UTF-8.
    AnswersEncoding,
    /// Some of the answer's lines end in CR alone.
    AnswersLineEnds,
    Colours,
    /// Characters that look the same, such as `'` and `’`.
    Lookalikes,
    /// The answer was copied from a terminal, which shows what is typed.
    InputInAnswer,
    InputInOutput,
    FullStop,
    TextAfter,
    /// Only beside another cause: alone, it has a kinder comparison.
    Prompt,
}

impl NearMiss {
    /// In the order in which they are taken out of the texts.
    pub const ALL: [Self; 9] = [
        Self::AnswersEncoding,
        Self::AnswersLineEnds,
        Self::Colours,
        Self::Lookalikes,
        Self::InputInAnswer,
        Self::InputInOutput,
        Self::FullStop,
        Self::TextAfter,
        Self::Prompt,
    ];
}
