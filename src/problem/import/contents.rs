//! Finds the problems in a folder, a zip or an FPS file, and tells their formats.

use std::fs;
use std::path::{Path, PathBuf};

use super::{
    Content, Format, Member, autograding, compete, fps, hydro, kattis, library_checker, luogu,
    polygon,
};
use crate::problem::load::discover::find_cases;
use crate::problem::load::{manifest, numbered};
use crate::program::cache::Cache;
use crate::support::archive::{self, ArchiveLimits};
use crate::support::digest::Digest;
use crate::support::error::{AtPath, Result};
use crate::support::files::walk::{Unreadable, Walk};
use crate::support::files::{children, name_of, read_start, stem_of};
use crate::support::text::natural_order;
use crate::support::units::ByteSize;

const ZIP_LIMITS: ArchiveLimits =
    ArchiveLimits { size: ByteSize::mib(4 * 1024), entries: 100_000, depth: 40 };

/// How many folders deep a contest may keep its problems, as in `finals/problems/a`.
const CONTEST_DEPTH: usize = 2;

/// The problems that `path` holds in other systems' formats, or in a zip. `path` is free of links.
pub fn contents(path: &Path, cache: &Cache) -> Result<Vec<Member>> {
    let id = id_of(path);
    let mut members = if path.is_dir() {
        in_folder(path, &name_of(path))?
    } else if is_zip(path) {
        in_zip(path, &id, cache)?
    } else if fps::is_fps(path) {
        in_fps(path, &id)?
    } else if compete::is_suite(path) {
        vec![member(&id, Content::Compete(path.to_owned()))]
    } else {
        Vec::new()
    };
    for member in &mut members {
        member.origin = path.to_owned();
    }
    Ok(members)
}

/// Whether a file is a zip, an FPS file or cargo-compete's file of cases.
pub fn is_packed(path: &Path) -> bool {
    is_zip(path) || fps::is_fps(path) || compete::is_suite(path)
}

/// The package whose cases `folder` holds some or all of.
pub fn package_around(folder: &Path) -> Option<&Path> {
    folder.ancestors().find_map(|cases| {
        cases.parent().filter(|top| {
            cases.ends_with("data") && kattis::is_package(top)
                || cases.ends_with("tests") && polygon::is_package(top)
        })
    })
}

fn member(id: &str, content: Content) -> Member {
    Member { id: id.to_owned(), origin: PathBuf::new(), content, unpacked: None }
}

fn format_of(folder: &Path) -> Option<Format> {
    if folder.join(manifest::FILE_NAME).is_file() {
        Some(Format::Native)
    } else if polygon::is_package(folder) {
        Some(Format::Polygon)
    } else if library_checker::is_package(folder) {
        Some(Format::LibraryChecker)
    } else if luogu::is_package(folder) {
        Some(Format::Luogu)
    } else if hydro::is_package(folder) {
        Some(Format::Hydro)
    } else if kattis::is_package(folder) {
        Some(Format::Kattis)
    } else if autograding::is_package(folder) {
        Some(Format::Autograding)
    } else if numbered::tests_in(folder).is_some() {
        Some(Format::Numbered)
    } else {
        None
    }
}

/// The folder itself if it is a package, or else the packages in it.
fn in_folder(folder: &Path, id: &str) -> Result<Vec<Member>> {
    match format_of(folder) {
        Some(Format::Native) => return Ok(Vec::new()),
        Some(format) => return Ok(vec![member(id, Content::Folder(format, folder.to_owned()))]),
        None => {}
    }
    let mut members = Vec::new();
    let mut fps_files = Vec::new();
    search(folder, CONTEST_DEPTH, &mut members, &mut fps_files)?;
    // Beside cases of the folder's own, a single package is only where those came from.
    if members.len() + fps_files.len() == 1 && has_own_cases(folder, &members) {
        return Ok(Vec::new());
    }
    for file in fps_files {
        members.extend(in_fps(&file, &id_of(&file))?);
    }
    Ok(members)
}

/// Whether `folder` has a case with an answer outside the folders of `members`.
fn has_own_cases(folder: &Path, members: &[Member]) -> bool {
    let is_packaged = |input: &Path| {
        members.iter().any(
            |member| matches!(&member.content, Content::Folder(_, root) if input.starts_with(root)),
        )
    };
    let cases = find_cases(folder).unwrap_or_default();
    cases.iter().any(|case| case.answer.is_some() && !is_packaged(&case.input))
}

fn search(
    folder: &Path,
    depth: usize,
    members: &mut Vec<Member>,
    fps_files: &mut Vec<PathBuf>,
) -> Result<()> {
    // Only folders and XML files cost a look, so that a folder of many cases costs little.
    let mut entries = Vec::new();
    for entry in Walk::children_of(folder).skip_junk().entries() {
        let entry = entry.map_err(Unreadable::into_error)?;
        let kind = entry.file_type();
        let is_xml = kind.is_file() && entry.file_name().as_encoded_bytes().ends_with(b".xml");
        if kind.is_dir() || is_xml {
            entries.push(entry);
        }
    }
    entries.sort_by(|one, other| natural_order(&name_of(one.path()), &name_of(other.path())));
    for entry in entries {
        let is_file = entry.file_type().is_file();
        let path = entry.into_path();
        if is_file {
            if fps::is_fps(&path) {
                fps_files.push(path);
            }
            continue;
        }
        match format_of(&path) {
            Some(Format::Native) => {}
            Some(format) => members.push(member(&name_of(&path), Content::Folder(format, path))),
            // A folder that cannot be read is for the search for cases to report.
            None if depth > 1 => drop(search(&path, depth - 1, members, fps_files)),
            None => {}
        }
    }
    Ok(())
}

fn in_fps(path: &Path, id: &str) -> Result<Vec<Member>> {
    let items = fps::items(path)?;
    let is_alone = items.len() == 1;
    let numbered = items.into_iter().zip(1..).map(|(item, number): (_, usize)| {
        let id = if is_alone { id.to_owned() } else { format!("{id}-{number}") };
        member(&id, Content::Fps(Box::new(item)))
    });
    Ok(numbered.collect())
}

fn in_zip(path: &Path, id: &str, cache: &Cache) -> Result<Vec<Member>> {
    let key = Digest::of_file(path).at(path)?;
    let entry = cache.find_or_fill("packages", key, |draft| {
        let into = draft.folder().join("files");
        fs::create_dir(&into).at(&into)?;
        archive::unpack(path, &into, ZIP_LIMITS)
    })?;
    let unpacked = entry.join("files");
    // A zip often wraps its content in a folder or two.
    let mut root = unpacked.clone();
    while let [only] = &children(&root)?[..]
        && only.is_dir()
        && format_of(&root).is_none()
        && !only.ends_with("sample")
    {
        root = only.clone();
    }
    let mut members = in_folder(&root, id).map_err(|error| {
        let zip =
            Member { origin: path.to_owned(), unpacked: Some(unpacked.clone()), ..bare(id, &root) };
        error.reworded(|text| zip.with_users_path(text))
    })?;
    match &mut members[..] {
        [] => members.push(bare(id, &root)),
        [only] => only.id = id.to_owned(),
        _ => {}
    }
    for member in &mut members {
        member.unpacked = Some(unpacked.clone());
    }
    Ok(members)
}

/// A problem in our own layout, or a bare folder of cases.
fn bare(id: &str, folder: &Path) -> Member {
    member(id, Content::Folder(Format::Native, folder.to_owned()))
}

fn is_zip(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    path.is_file()
        && (["zip", "kpp"].iter().any(|known| extension.eq_ignore_ascii_case(known))
            || read_start(path, 4).is_ok_and(|start| start == archive::SIGNATURE))
}

/// A file's name as an id: `sum` for `sum.xml.zip`, and for Polygon's `sum$linux.zip`.
fn id_of(path: &Path) -> String {
    let stem = stem_of(path);
    let endings = [".xml", "$linux", "$windows"];
    let stem = endings.iter().find_map(|end| stem.strip_suffix(end)).unwrap_or(&stem);
    match stem.trim_start_matches('.') {
        "" => "problem".to_owned(),
        id => id.to_owned(),
    }
}
