//! What the sandbox was seen to keep from a program, and that it would have had by hand.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    /// A system call, by its name.
    Call(String),
    /// A call of a 32-bit program.
    ForeignCall,
    /// Any use of a socket but among the program's own processes.
    Network,
    /// A process group or a session of its own, which the program went on to use.
    ProcessGroup,
    /// The list of processes in `/proc`.
    ProcessList,
    Terminal,
    /// A path that is on the machine, but out of the program's sight.
    Reading(String),
    /// A path outside the program's own folders.
    Writing(String),
    /// This file or folder of the working folder, by a path that starts above that.
    DataAbove(String),
    /// A use of this path in `/tmp` that only a real `/tmp` allows, such as starting it.
    TemporaryPath(String),
    /// The cap on processes and threads.
    Tasks(u64),
    /// The cap on open files.
    OpenFiles(u64),
    /// The cap on the space in the program's own folders.
    Space,
    /// Calls on files that the program's own signals cannot interrupt, as it can a watched call.
    UninterruptedCalls,
    /// The helper's assistance, which slowed the program past its time limit.
    Assistance,
    /// The machine does not let the helper see a program's calls, so any may have been refused.
    Unseen,
}
