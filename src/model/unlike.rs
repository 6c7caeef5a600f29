//! How a new input differs from all of a problem's cases. Only a validator, or the teacher, can tell
//! whether the statement allows that.

/// An input with at least this [`plausibility`] is taken to be allowed.
pub const LIKELY_VALID: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unlike {
    pub oddity: Oddity,
    /// `None` where an input has only one.
    pub area: Option<Area>,
}

/// A part of an input. Numbers count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    Whole,
    Line(usize),
    Number {
        line: usize,
        index: usize,
    },
    /// The lines of which an input has many.
    LaterLines,
    /// Of a function.
    Argument(usize),
    /// A program's arguments.
    CommandLine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Oddity {
    NotInOrder,
    AboveFirstNumber,
    Negative,
    Zero,
    EqualNumbers,
    /// Two records have the same number in one column, which often leaves the answer open.
    EqualKeys,
    Huge,
    Larger,
    Smaller,
    Empty,
    Shorter,
    Longer,
    EqualTexts,
    UnequalLengths,
    UnequalLists,
    /// No case starts with this command.
    OtherOpening,
    LeadingZero,
    SpaceAtEdge,
    Character(CharacterClass),
    /// The cases have only a few different characters.
    NewCharacter,
    /// A quote or a bracket lacks its other half.
    Unpaired,
    /// Two kinds of token stand side by side as in no case, such as an operator and the line's end.
    OtherSyntax,
    /// The reference prints nothing.
    NoAnswer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CharacterClass {
    Small,
    Capital,
    Digit,
    Space,
    Punctuation,
    Other,
}

impl CharacterClass {
    pub fn of(character: char) -> Self {
        match character {
            'a'..='z' => Self::Small,
            'A'..='Z' => Self::Capital,
            '0'..='9' => Self::Digit,
            _ if character.is_ascii_whitespace() => Self::Space,
            _ if character.is_ascii_punctuation() => Self::Punctuation,
            _ => Self::Other,
        }
    }
}

impl Oddity {
    /// Whether it is only a size somewhat beyond those of the cases.
    pub fn is_slight(self) -> bool {
        matches!(self, Self::Larger | Self::Smaller | Self::Shorter | Self::Longer)
    }

    /// Whether statements forbid this so often that the teacher has to be asked.
    pub fn is_doubtful(self) -> bool {
        self.plausibility() < LIKELY_VALID
    }

    /// A guess at how often a statement allows this, though none of its cases has it.
    fn plausibility(self) -> f64 {
        match self {
            Self::Larger | Self::Smaller | Self::Shorter | Self::Longer => 0.9,
            Self::EqualNumbers | Self::EqualTexts => 0.8,
            Self::Zero | Self::Character(_) => 0.6,
            Self::Negative | Self::OtherOpening | Self::Empty | Self::SpaceAtEdge => 0.5,
            Self::Huge | Self::EqualKeys => 0.4,
            Self::NotInOrder | Self::AboveFirstNumber | Self::UnequalLists | Self::NoAnswer => 0.25,
            Self::UnequalLengths | Self::LeadingZero | Self::NewCharacter => 0.1,
            Self::Unpaired | Self::OtherSyntax => 0.1,
        }
    }
}

/// From 0 to 1: how likely the statement is to allow an input that is unlike the cases in these ways.
pub fn plausibility(unlike: &[Unlike]) -> f64 {
    unlike.iter().map(|one| one.oddity.plausibility()).product()
}
