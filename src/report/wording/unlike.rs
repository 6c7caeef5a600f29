//! How a new input is unlike a problem's cases, in words.

use std::fmt;

use crate::model::{Area, CharacterClass, Oddity, Unlike};

impl fmt::Display for Unlike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.oddity {
            Oddity::NotInOrder => {
                return match self.area {
                    None | Some(Area::Whole) => f.write_str("the numbers are not in order"),
                    Some(area @ (Area::LaterLines | Area::CommandLine)) => {
                        write!(f, "{area} are not in order")
                    }
                    Some(area) => write!(f, "{area} is not in order"),
                };
            }
            Oddity::AboveFirstNumber => "a number above the input's first",
            Oddity::Negative => "a negative number",
            Oddity::Zero => "a zero",
            Oddity::EqualNumbers => "two numbers are equal",
            Oddity::EqualKeys => "two entries share a number",
            Oddity::Huge => "a far larger number",
            Oddity::Larger => "a larger number",
            Oddity::Smaller => "a smaller number",
            Oddity::Empty => "an empty list or text",
            Oddity::Shorter => "a shorter list or text",
            Oddity::Longer => "a longer list or text",
            Oddity::EqualTexts => "two words are equal",
            Oddity::UnequalLengths => "words of different lengths",
            Oddity::UnequalLists => "two counts or lengths differ",
            Oddity::OtherOpening => "another first command",
            Oddity::LeadingZero => "a leading zero",
            Oddity::SpaceAtEdge => "a space at the start or the end",
            Oddity::Character(CharacterClass::Small) => "a small letter",
            Oddity::Character(CharacterClass::Capital) => "a capital letter",
            Oddity::Character(CharacterClass::Digit) => "a digit",
            Oddity::Character(CharacterClass::Space) => "a space",
            Oddity::Character(CharacterClass::Punctuation) => "a punctuation mark",
            Oddity::Character(CharacterClass::Other) | Oddity::NewCharacter => "a new character",
            Oddity::Unpaired => "an unpaired quote or bracket",
            Oddity::OtherSyntax => "other punctuation or spacing",
            Oddity::NoAnswer => "the answer is empty",
        };
        match self.area {
            None | Some(Area::Whole) => f.write_str(what),
            Some(area) => write!(f, "{what} in {area}"),
        }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole => f.write_str("the input"),
            Self::Line(index) => write!(f, "line {}", index + 1),
            Self::Number { line, index } => write!(f, "place {} of line {}", index + 1, line + 1),
            Self::LaterLines => f.write_str("the listed lines"),
            Self::Argument(index) => write!(f, "argument {}", index + 1),
            Self::CommandLine => f.write_str("the arguments"),
        }
    }
}
