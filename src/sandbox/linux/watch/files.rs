//! Answers a call on a file: carries it out in a stand-in or where Landlock cannot confine it, and
//! otherwise notes what is withheld and leaves the call to the kernel.

use std::ffi::OsString;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, RenameFlags};
use rustix::io::{Errno, Result};

use super::caller::{Caller, errno_of};
use super::calls::{Action, Change, FileCall, Name};
use super::places::{InStandIn, Place, path_of_descriptor, without_dots};
use super::refusals::Refusals;
use super::run::Run;
use super::{attributes, machine_files};
use crate::model::{Isolation, Refusal};
use crate::sandbox::linux::rules::FIRST_ABI_TO_MOVE_FILES;
use crate::sandbox::sys::linux::{self, without_capabilities};
use crate::sandbox::sys::seccomp::Answer;

const WRITING: OFlags = OFlags::WRONLY.union(OFlags::RDWR).union(OFlags::CREATE);
/// `openat2` refuses the flags that `open` ignores.
const KEPT_FLAGS: OFlags = WRITING
    .union(OFlags::APPEND)
    .union(OFlags::EXCL)
    .union(OFlags::TRUNC)
    .union(OFlags::TMPFILE)
    .union(OFlags::NOFOLLOW);

pub struct Files<'a> {
    pub run: &'a Run<'a>,
    pub caller: &'a Caller<'a>,
    pub refusals: &'a mut Refusals,
}

/// The helper's copy of a path that a call names.
struct Named<'a> {
    name: Name,
    given: PathBuf,
    absolute: PathBuf,
    place: Place<'a>,
}

/// A name in one of the program's own folders.
struct OwnEntry {
    folder: OwnedFd,
    name: OsString,
}

impl<'a> Files<'a> {
    pub fn answer(&mut self, FileCall { name, action }: FileCall) -> Result<Answer> {
        // An unwatched program may not make these, so they are never left to the kernel.
        if let Action::Change(change) = action {
            return without_capabilities(|| self.change(name, change));
        }
        let Ok(path) = self.read(name) else { return Ok(Answer::LeaveToKernel) };
        if let Action::Rename { to, .. } | Action::Link { to } = action {
            let Ok(to) = self.read(to) else { return Ok(Answer::LeaveToKernel) };
            return without_capabilities(|| self.move_or_link(&path, &to, &action));
        }
        self.note_data_above(&path, &action);
        if let Action::MakeSymlink { target } = action {
            self.note_link_target(&path, target);
        }
        match &path.place {
            Place::StandIn(place) if is_for_stand_in(place, &action) => {
                let answer = without_capabilities(|| self.in_stand_in(&path, place, &action));
                match answer {
                    // The folder to write in may be there in the machine's `/tmp`.
                    Err(Errno::NOENT) if is_creating(&action) => self.note_writing(&path),
                    Err(Errno::NOENT) => self.refusals.note_reading(&path.absolute),
                    // The path has a link that leads out of the stand-in.
                    Err(Errno::XDEV) => self.refusals.note_temporary(&path.absolute),
                    _ => {}
                }
                answer
            }
            Place::Own if self.run.places.is_mounted(&path.absolute) => {
                if !is_writing(&action) && !path.absolute.exists() {
                    self.refusals.note_reading(&path.absolute);
                }
                Ok(Answer::LeaveToKernel)
            }
            Place::Own | Place::StandIn(_) => Ok(Answer::LeaveToKernel),
            Place::Shown | Place::Outside => self.elsewhere(&path, &action),
        }
    }

    fn read(&self, name: Name) -> Result<Named<'a>> {
        let given = self.caller.path_at(name.address)?;
        if given.as_os_str().is_empty() {
            return Err(Errno::NOENT);
        }
        let absolute = self.caller.absolute(name.folder, &given)?;
        Ok(Named { name, place: self.run.places.of(&absolute), given, absolute })
    }

    /// By hand a program may run in `src` or `build`, and find its data as `../data`. It may have
    /// made that path absolute.
    fn note_data_above(&mut self, path: &Named, action: &Action) {
        let scratch = self.run.places.scratch();
        let absolute = without_dots(&path.absolute);
        if let Ok(name) = absolute.strip_prefix(scratch) {
            if is_opening(action) {
                self.refusals.note_opened_in_working_folder(name);
            }
            return;
        }
        let is_found = match &path.place {
            Place::Own => true,
            Place::StandIn(place) => is_creating(action) || place.real_path().exists(),
            Place::Shown => absolute.exists(),
            Place::Outside => false,
        };
        let name = scratch.ancestors().find_map(|above| absolute.strip_prefix(above).ok());
        let Some(name) = name.filter(|name| !name.as_os_str().is_empty()) else { return };
        if is_found || !scratch.join(name).exists() {
            return;
        }
        if is_climbing(&path.given) {
            self.refusals.note(Refusal::DataAbove(name.to_string_lossy().into_owned()));
        } else {
            self.refusals.note_sought_above(name);
        }
    }

    /// The kernel follows a link out of the helper's sight, so making one counts as using its target.
    fn note_link_target(&mut self, link: &Named, address: u64) {
        let Ok(target) = self.caller.path_at(address) else { return };
        let target = link.absolute.with_file_name("").join(target);
        match self.run.places.of(&target) {
            Place::StandIn(_) => self.refusals.note_temporary(&target),
            Place::Outside => self.refusals.note_reading(&target),
            Place::Own | Place::Shown => {}
        }
    }

    fn elsewhere(&mut self, path: &Named, action: &Action) -> Result<Answer> {
        let is_outside = matches!(path.place, Place::Outside);
        let absolute = &path.absolute;
        // These fail by hand too: `mkdir -p` on a folder that is there, and `rm -f` on nothing.
        let is_pointless = match action {
            Action::MakeFolder(_) => !is_outside && absolute.exists(),
            Action::Remove => is_outside || !absolute.exists(),
            _ => false,
        };
        if absolute == Path::new("/dev/ptmx") {
            self.refusals.note(Refusal::Terminal);
        } else if is_writing(action) && !is_pointless {
            self.note_writing(path);
        } else if absolute == Path::new("/proc") {
            if self.run.level() == Isolation::Partial && is_opening(action) {
                self.refusals.note(Refusal::ProcessList);
            }
        } else if machine_files::is_withheld_setting(absolute, self.run) {
            return Err(Errno::NOENT);
        } else if is_outside {
            if let Action::Open { flags, .. } = *action
                && !flags.contains(OFlags::PATH)
                && let Some(file) = without_capabilities(|| {
                    Ok(machine_files::open(absolute, flags, self.caller, self.run))
                })?
            {
                return Ok(Answer::Descriptor { file, flags });
            }
            self.refusals.note_reading(absolute);
        }
        Ok(Answer::LeaveToKernel)
    }

    fn note_writing(&mut self, path: &Named) {
        let is_beside_scratch =
            without_dots(&path.absolute).parent() == self.run.places.scratch().parent();
        // By hand, the folder above the working folder is the user's own, whichever it is here.
        if is_beside_scratch && is_climbing(&path.given) {
            self.refusals.note(Refusal::Writing(path.given.to_string_lossy().into_owned()));
        } else {
            self.refusals.note_writing(&path.absolute);
        }
    }

    fn in_stand_in(&mut self, path: &Named, place: &InStandIn, action: &Action) -> Result<Answer> {
        let find = || place.open(OFlags::PATH | path.name.open_flags(), Mode::empty());
        let to_errno = |error| errno_of(&error);
        match *action {
            Action::Open { flags, mode } => return self.open_in_stand_in(place, flags, mode),
            Action::Stat { buffer } => {
                self.caller.write(buffer, &linux::raw_stat(find()?.as_fd()).map_err(to_errno)?)?;
            }
            Action::Statx { mask, buffer } => {
                let found = linux::raw_statx(find()?.as_fd(), mask).map_err(to_errno)?;
                self.caller.write(buffer, &found)?;
            }
            Action::Test(access) => {
                let file = find()?;
                fs::accessat(fs::CWD, path_of_descriptor(file.as_fd()), access, AtFlags::EACCESS)?;
            }
            // `realpath` asks this of every file.
            Action::ReadLink if !is_link(place)? => return Err(Errno::INVAL),
            Action::MakeFolder(mode) => {
                let OwnEntry { folder, name } = self.own_entry(path)?;
                self.caller.with_umask(|| fs::mkdirat(folder, name, mode))?;
            }
            Action::Remove => {
                let OwnEntry { folder, name } = self.own_entry(path)?;
                fs::unlinkat(folder, name, path.name.flags)?;
            }
            _ => {
                if matches!(action, Action::Use) {
                    find()?;
                }
                self.refusals.note_temporary(&path.absolute);
                return Err(Errno::ACCESS);
            }
        }
        Ok(Answer::Done)
    }

    fn open_in_stand_in(&self, place: &InStandIn, flags: OFlags, mode: Mode) -> Result<Answer> {
        // A named pipe must not make the helper wait.
        let open = |mode| place.open((flags & KEPT_FLAGS) | OFlags::NONBLOCK, mode);
        let creates = flags.contains(OFlags::CREATE) || flags.contains(OFlags::TMPFILE);
        let file =
            if creates { self.caller.with_umask(|| open(mode)) } else { open(Mode::empty()) }?;
        rustix::io::ioctl_fionbio(&file, flags.contains(OFlags::NONBLOCK))?;
        Ok(Answer::Descriptor { file, flags })
    }

    fn move_or_link(&mut self, from: &Named, to: &Named, action: &Action) -> Result<Answer> {
        for path in [from, to] {
            if matches!(path.place, Place::Shown | Place::Outside) {
                // Whoever links to a file only reads it, and tools copy what they cannot link to.
                let is_only_read =
                    std::ptr::eq(path, from) && matches!(action, Action::Link { .. });
                if !is_only_read {
                    self.note_writing(path);
                }
                return Ok(Answer::LeaveToKernel);
            }
        }
        let uses_stand_in = [from, to].iter().any(|path| matches!(path.place, Place::StandIn(_)));
        let kernel_refuses =
            self.run.landlock.is_some_and(|landlock| landlock.abi < FIRST_ABI_TO_MOVE_FILES);
        if !uses_stand_in && !kernel_refuses {
            return Ok(Answer::LeaveToKernel);
        }
        let from = self.own_entry(from)?;
        let to = self.own_entry(to)?;
        if let Action::Rename { flags, .. } = *action {
            // The third flag would make a device.
            let allowed = RenameFlags::NOREPLACE | RenameFlags::EXCHANGE;
            let flags = RenameFlags::from_bits_retain(flags) & allowed;
            fs::renameat_with(from.folder, from.name, to.folder, to.name, flags)?;
        } else {
            // A symbolic link is never followed, since it may lead to any file.
            fs::linkat(from.folder, from.name, to.folder, to.name, AtFlags::empty())?;
        }
        Ok(Answer::Done)
    }

    fn own_entry(&self, path: &Named) -> Result<OwnEntry> {
        let whole = match &path.place {
            Place::StandIn(place) => place.real_path(),
            _ => Path::new(".").join(&path.given),
        };
        let name = whole.file_name().ok_or(Errno::INVAL)?.to_owned();
        let parent = whole.parent().ok_or(Errno::INVAL)?;
        let folder = self.caller.resolve(path.name.folder, parent, OFlags::DIRECTORY)?;
        if !self.run.places.hold(folder.as_fd()) {
            return Err(Errno::ACCESS);
        }
        Ok(OwnEntry { folder, name })
    }

    fn change(&mut self, name: Name, change: Change) -> Result<Answer> {
        let is_descriptor = name.address == 0
            || (name.flags.contains(AtFlags::EMPTY_PATH)
                && self.caller.path_at(name.address)?.as_os_str().is_empty());
        let file = if is_descriptor {
            self.caller.descriptor(name.folder)?
        } else {
            let path = self.read(name)?;
            if matches!(path.place, Place::Shown | Place::Outside) {
                self.refusals.note_writing(&path.absolute);
            }
            match &path.place {
                Place::StandIn(place) => {
                    place.open(OFlags::PATH | name.open_flags(), Mode::empty())
                }
                _ => self.caller.resolve(name.folder, &path.given, name.open_flags()),
            }?
        };
        if !self.run.places.hold(file.as_fd()) {
            return Err(Errno::PERM);
        }
        attributes::change(file.as_fd(), change, self.caller, self.run)?;
        Ok(Answer::Done)
    }
}

/// The way to the scratch folder may lead through the machine's `/tmp`, so that folder itself is
/// replaced only for a program that opens it, as `tmpfile` does.
fn is_for_stand_in(place: &InStandIn, action: &Action) -> bool {
    is_opening(action) || !place.rest.as_os_str().is_empty()
}

fn is_link(place: &InStandIn) -> Result<bool> {
    let file = place.open(OFlags::PATH | OFlags::NOFOLLOW, Mode::empty())?;
    Ok(FileType::from_raw_mode(fs::fstat(file)?.st_mode) == FileType::Symlink)
}

fn is_climbing(path: &Path) -> bool {
    path.strip_prefix(".").unwrap_or(path).starts_with("..")
}

fn is_opening(action: &Action) -> bool {
    matches!(action, Action::Open { flags, .. } if !flags.contains(OFlags::PATH))
}

fn is_creating(action: &Action) -> bool {
    match action {
        Action::Open { flags, .. } => flags.contains(OFlags::CREATE),
        Action::MakeFolder(_) => true,
        _ => false,
    }
}

fn is_writing(action: &Action) -> bool {
    match action {
        Action::Open { flags, .. } => flags.intersects(WRITING),
        Action::MakeFolder(_) | Action::MakePipe | Action::MakeSymlink { .. } | Action::Remove => {
            true
        }
        _ => false,
    }
}
