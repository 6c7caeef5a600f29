//! The words for what a function's call did. They follow the call itself.

use std::fmt::{self, Display, Formatter};

use crate::model::{CallFault, Wanted};

impl Display for CallFault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Returned { got, expected, printed_instead } => {
                write!(f, "returned {got}{expected}")?;
                if *printed_instead {
                    f.write_str("\nthe function prints its result: it must `return` it")?;
                }
                Ok(())
            }
            Self::Raised { exception, place: Some(place), expected } => {
                write!(f, "raised {exception} at {place}{expected}")
            }
            Self::Raised { exception, place: None, expected } => {
                write!(f, "raised {exception}{expected}")
            }
            Self::NeedsName { name } => {
                write!(f, "uses `{name}`, which the submission does not define")
            }
            Self::NeverReturned => f.write_str("ended the program, and so returned nothing"),
        }
    }
}

impl Display for Wanted {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Value(value) => write!(f, ", expected {value}"),
            Self::Exception(name) => write!(f, ", expected it to raise {name}"),
            Self::Unknown => Ok(()),
        }
    }
}
