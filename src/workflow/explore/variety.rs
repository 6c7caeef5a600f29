//! New cases that are a problem's own, varied: their inputs and their arguments.
//!
//! Cases that run the same command with the same options, or that call the same function, are a
//! *family*, and share a format.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::answers::in_memory;
use super::format::{ARGUMENT_GAP, Format, Syntax, called_function, fixed_part};
use super::shrink::{self, Candidates, OracleAnswer};
use super::vary::{self, Constants};
use crate::model::Unlike;
use crate::problem::{Case, Data, Problem};
use crate::support::digest::{Digest, Hasher};
use crate::support::error::{Error, Result};
use crate::support::groups::{distinct, grouped};
use crate::support::units::ByteSize;

/// A larger input is neither varied nor learnt from.
pub const LARGEST_INPUT: ByteSize = ByteSize::mib(1);
/// The smallest cases are taken, up to so many of them and about so many bytes.
const MOST_CASES: usize = 200;
const MOST_BYTES: u64 = 1 << 20;
/// A new input may always be so large, however small the cases are.
const ROOM_TO_GROW: usize = 4096;
/// So many changes are drawn for one new case before it is given up.
const MOST_DRAWS: usize = 20;

pub struct Variety {
    /// From the smallest up, with their inputs in memory.
    pub origins: Vec<Case>,
    families: BTreeMap<FamilyKey, Family>,
    constants: Constants,
    syntax: Syntax,
    has_validator: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FamilyKey {
    command: Option<Vec<String>>,
    options: Vec<String>,
    function: Vec<u8>,
}

struct Family {
    input: Format,
    arguments: Format,
}

/// A part of a case that can be varied, as bytes.
#[derive(Clone, Copy)]
pub enum Part {
    Input,
    Arguments,
}

/// The problem's smallest cases that could be varied. Fails, in one sentence, if there is none.
pub fn origins(problem: &Problem) -> Result<Vec<Case>> {
    let mut sized = Vec::new();
    let mut refusal = "has no case with an input or arguments to vary".to_owned();
    for case in problem.cases.iter().filter(|case| case.can_be_varied()) {
        let size = case.input().size()?;
        if size > LARGEST_INPUT {
            refusal = format!(
                "has no case whose input is within {LARGEST_INPUT}, the most that is varied"
            );
        } else if problem.require_plain_answer(&case.name).is_err() {
            refusal = "has patterns for answers, so the reference cannot answer a new input".into();
        } else {
            sized.push((size, case));
        }
    }
    if sized.is_empty() {
        return Err(Error::file(&problem.folders.root, refusal));
    }
    sized.sort_by_key(|(size, _)| *size);

    let mut origins = Vec::new();
    let mut total = 0;
    for (size, case) in sized.into_iter().take(MOST_CASES) {
        origins.push(Part::Input.replaced(case, case.input().read(problem.reads_inputs_as())?));
        total += size.0;
        if total > MOST_BYTES {
            break;
        }
    }
    Ok(origins)
}

impl Part {
    pub const ALL: [Self; 2] = [Self::Input, Self::Arguments];

    /// For a case whose input is in memory.
    pub fn of(self, case: &Case) -> Vec<u8> {
        match self {
            Self::Input => in_memory(case.input()).to_vec(),
            Self::Arguments => case.given.args.join(ARGUMENT_GAP).into_bytes(),
        }
    }

    pub fn replaced(self, case: &Case, bytes: Vec<u8>) -> Case {
        let mut case = case.clone();
        match self {
            Self::Input => case.given.input = Some(Data::Bytes(bytes)),
            Self::Arguments => {
                let text = String::from_utf8_lossy(&bytes);
                case.given.args = text.split(ARGUMENT_GAP).map(str::to_owned).collect();
            }
        }
        case
    }
}

/// Equal for two cases that give a program the same input, arguments, command and files.
pub fn given_digest(case: &Case) -> Digest {
    let mut hasher = Hasher::new();
    for part in Part::ALL {
        hasher.bytes(&part.of(case));
    }
    let mut files: Vec<_> = case.given.files.iter().chain(&case.given.withheld_files).collect();
    files.sort_by_key(|(name, _)| name);
    for (name, data) in files {
        match data {
            Data::File(path) => hasher.text(name).path(path),
            Data::Bytes(bytes) => hasher.text(name).bytes(bytes),
        };
    }
    hasher.json(&case.given.command.as_ref().map(|command| command.lower())).finish()
}

/// The bytes of the input and of the arguments.
pub fn given_bytes(case: &Case) -> usize {
    in_memory(case.input()).len() + case.given.args.iter().map(String::len).sum::<usize>()
}

impl Variety {
    /// `origins` are some of [`origins`], and at least one.
    pub fn learn(problem: &Problem, origins: Vec<Case>, constants: Constants) -> Self {
        let syntax = if problem.function().is_some() { Syntax::Call } else { Syntax::Lines };
        let by_family = grouped(origins.iter().map(|case| (FamilyKey::of(case, syntax), case)));
        let mut families = BTreeMap::new();
        for (key, cases) in by_family {
            let learn = |part: Part, syntax| {
                let texts: Vec<_> = cases.iter().map(|case| part.of(case)).collect();
                Format::learn(syntax, &texts.iter().map(Vec::as_slice).collect::<Vec<_>>())
            };
            let input = learn(Part::Input, syntax);
            families.insert(
                key,
                Family { input, arguments: learn(Part::Arguments, Syntax::Arguments) },
            );
        }
        let has_validator = !problem.authoring.validators.is_empty();
        Self { origins, families, constants, syntax, has_validator }
    }

    fn format(&self, case: &Case, part: Part) -> Option<&Format> {
        let family = self.families.get(&FamilyKey::of(case, self.syntax))?;
        Some(match part {
            Part::Input => &family.input,
            Part::Arguments => &family.arguments,
        })
    }

    /// Mostly a small one, which is quick to run and to read.
    pub fn some_origin(&self, rng: &mut Rng) -> &Case {
        let small =
            self.origins.partition_point(|case| given_bytes(case) <= ROOM_TO_GROW / 4).max(1);
        let among = if rng.f64() < 0.9 { small } else { self.origins.len() };
        &self.origins[rng.usize(..among)]
    }

    /// `case` after one change or a few. `None` if none could be made.
    pub fn varied(&self, case: &Case, rng: &mut Rng) -> Option<Case> {
        let wanted = rng.choice([1, 1, 1, 2, 2, 3, 5])?;
        let room = ROOM_TO_GROW.max(2 * given_bytes(self.origins.last()?));
        let mut varied = case.clone();
        let mut made = 0;
        for _ in 0..MOST_DRAWS {
            let part =
                if case.given.args.is_empty() { Part::Input } else { rng.choice(Part::ALL)? };
            if let Some(changed) = self.changed(&varied, part, rng)
                && given_bytes(&changed) <= room
            {
                varied = changed;
                made += 1;
            }
            if made == wanted {
                break;
            }
        }
        (made > 0).then_some(varied)
    }

    fn changed(&self, case: &Case, part: Part, rng: &mut Rng) -> Option<Case> {
        let format = self.format(case, part)?;
        let is_rough = self.has_validator && rng.f64() < 0.3;
        let change = if is_rough { vary::roughly } else { vary::carefully };
        let changed = part.replaced(case, change(&part.of(case), format, &self.constants, rng)?);
        // An argument that has become an option would start something else.
        let is_same_family =
            FamilyKey::of(&changed, self.syntax) == FamilyKey::of(case, self.syntax);
        is_same_family.then_some(changed)
    }

    /// How a case is unlike the origins of its family, where no validator can vouch for it.
    pub fn unlike(&self, case: &Case) -> Vec<Unlike> {
        let unvouched = if self.has_validator { &[Part::Arguments][..] } else { &Part::ALL };
        self.unlike_in(case, unvouched)
    }

    pub fn unlike_in(&self, case: &Case, parts: &[Part]) -> Vec<Unlike> {
        let mut found = Vec::new();
        for &part in parts {
            if let Some(format) = self.format(case, part) {
                found.extend(format.unlike(&part.of(case)));
            }
        }
        found
    }

    pub fn are_of_one_family(&self, one: &Case, other: &Case) -> bool {
        FamilyKey::of(one, self.syntax) == FamilyKey::of(other, self.syntax)
    }

    /// See [`vary::outlines`]. The first is of the order of the numbers.
    pub fn outlines(&self, case: &Case) -> Vec<Digest> {
        let function = FamilyKey::of(case, self.syntax).function;
        let mut found = Vec::new();
        for part in Part::ALL {
            for outline in self
                .format(case, part)
                .into_iter()
                .flat_map(|format| vary::outlines(&part.of(case), format))
            {
                found.push(Hasher::new().bytes(&function).digest(outline).finish());
            }
        }
        found
    }

    /// Shrinks one part of a case, as far as the `oracle` lets it. Without a validator, the oracle is
    /// offered only what keeps the format, and is no more unlike the origins than `case`.
    pub fn shrink(&self, case: &Case, part: Part, oracle: impl FnMut(Candidates) -> OracleAnswer) {
        let Some(format) = self.format(case, part) else { return };
        let text = part.of(case);
        if self.has_validator && format.syntax() == Syntax::Lines {
            shrink::shrink(text, oracle);
            return;
        }
        let allowed = self.unlike(case);
        let is_allowed = |candidate: &[u8]| {
            let changed = part.replaced(case, candidate.to_vec());
            format.admits(candidate)
                && self.are_of_one_family(&changed, case)
                && self.unlike(&changed).iter().all(|unlike| allowed.contains(unlike))
        };
        shrink::shrink_within(format, &is_allowed, text, oracle);
    }
}

impl FamilyKey {
    fn of(case: &Case, syntax: Syntax) -> Self {
        let fixed_parts = case.given.args.iter().map(|argument| fixed_part(argument));
        let options = fixed_parts.filter(|part| part.starts_with('-')).map(str::to_owned);
        Self {
            command: case.given.command.as_ref().map(|command| command.lower()),
            options: distinct(options),
            function: match syntax {
                Syntax::Call => called_function(&Part::Input.of(case)).to_vec(),
                Syntax::Lines | Syntax::Arguments => Vec::new(),
            },
        }
    }
}
