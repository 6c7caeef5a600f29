//! Lets one run have the machine to itself, while all other threads wait.

use parking_lot::{RwLock, RwLockReadGuard, RwLockWriteGuard};

/// Whether other programs may run at the same time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Company {
    BesideOthers,
    Alone,
}

/// Every run holds this lock: for reading if it runs beside others, and for writing if alone.
#[derive(Default)]
pub struct Exclusion(RwLock<()>);

/// The right to run a program, for as long as this value lives.
#[must_use]
pub enum Turn<'a> {
    Shared { _guard: RwLockReadGuard<'a, ()> },
    Exclusive { _guard: RwLockWriteGuard<'a, ()> },
}

impl Exclusion {
    pub fn wait_for_turn(&self, company: Company) -> Turn<'_> {
        match company {
            Company::BesideOthers => Turn::Shared { _guard: self.0.read() },
            Company::Alone => Turn::Exclusive { _guard: self.0.write() },
        }
    }
}
