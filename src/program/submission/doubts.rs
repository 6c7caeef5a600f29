//! Notes what, in a submission's files, may explain a failure that is not the program's fault.

use std::path::Path;

use super::scan::{ScannedFile, quoted_names, scan, text_of};
use super::{Assignment, Need, Program, Source, SourceFile, driver};
use crate::model::{BuildInfo, Doubt, DoubtKind};
use crate::program::language::{Language, Languages, code_only};
use crate::support::files::{name_of, read_start};
use crate::support::text::{display_path, first_few, guess_encoding};

const SEARCHED_BYTES: u64 = 1 << 20;

impl Program {
    /// Those that its build has not settled.
    pub fn doubts(&self, build: Option<&BuildInfo>, compiles: bool) -> Vec<Doubt> {
        let Self::Source(source) = self else { return Vec::new() };
        let left_out = build.map_or(&[][..], |build| &build.left_out);
        let is_dropped = |file: &&SourceFile| {
            file.need == Need::Likely && left_out.iter().any(|name| file.name == *name)
        };
        let dropped = listed(source.files.iter().filter(is_dropped)).map(|names| {
            let cause = format!("the program does not build with {names}, and was judged without");
            Doubt::new(
                DoubtKind::LeftOut,
                cause,
                "see whether it needs that code, and set its points",
            )
        });
        let of_compiler = source.doubts_if_unbuilt.iter().filter(|_| !compiles);
        source.doubts.iter().chain(of_compiler).cloned().chain(dropped).collect::<Vec<_>>()
    }
}

/// `handed_in` is all that the program was chosen from.
pub fn add(
    source: &mut Source,
    handed_in: &[SourceFile],
    assignment: Assignment,
    languages: &Languages,
) {
    let language = &source.language;
    let is_used = |file: &&SourceFile| source.files.iter().any(|it| it.path == file.path);
    let is_judged = |file: &&SourceFile| {
        !file.is_supplied && file.need != Need::Unlikely && language.is_code(&file.name)
    };
    let own: Vec<_> = source.files.iter().filter(is_judged).collect();
    // Under the student's own names for them.
    let own: Vec<_> = own
        .into_iter()
        .map(|it| handed_in.iter().find(|own| own.path == it.path).unwrap_or(it))
        .collect();
    let supplied = assignment.supplied.of(language);
    let twin =
        |file: &SourceFile| supplied.iter().find(|it| it.name.file_name() == file.name.file_name());
    let unused = handed_in.iter().filter(|file| !is_used(file));

    let is_rival = |file: &&SourceFile| {
        let is_test =
            |it: ScannedFile| it.is_test_script() || it.may_be_test() && it.stem() != "test";
        languages.of_file(&file.name).is_some_and(|its| {
            twin(file).is_none()
                && !assignment.rules.is_starter(file)
                && !is_test(ScannedFile::read((*file).clone(), its))
        })
    };
    let chosen = own.first().zip(listed(unused.clone().filter(is_rival))).map(|(entry, others)| {
        let cause = format!("{} was judged, and not {others}", display_path(&entry.name));
        Doubt::new(
            DoubtKind::Chosen,
            cause,
            "if another file is the solution, name it: in `grade`, as `file` in the adjustments",
        )
    });
    let is_edited = |file: &&SourceFile| {
        language.is_code(&file.name) && twin(file).is_some_and(|it| differs(file, it))
    };
    let replaced = listed(unused.filter(is_edited)).map(|names| lost_changes(&names));
    let doubts = [
        chosen,
        replaced,
        bypassed_driver(source, assignment, languages),
        own.iter().find_map(|file| encoding(file, language)),
        letter_case(source, handed_in.iter().chain(supplied)),
        own.iter().find_map(|file| online_judge_macro(file, language)),
    ];
    let (clash, is_interpreted) = (driver_clash(source, &own), language.interpreted);
    source.doubts.extend(doubts.into_iter().flatten());
    if is_interpreted { &mut source.doubts } else { &mut source.doubts_if_unbuilt }.extend(clash);
}

pub fn lost_changes(names: &str) -> Doubt {
    let cause =
        format!("the student's changes to {names} were lost: the supplied file went in its place");
    Doubt::new(DoubtKind::Driver, cause, "see whether the work is in that file, and set its points")
}

/// A file that the source at `path` names and that is there, but is no part of the program.
pub fn out_of_reach(source: &Source, path: &Path, beside: &[SourceFile]) -> Option<Doubt> {
    let language = &source.language;
    let entry = ScannedFile::read(SourceFile::alone(path), language);
    let is_used =
        |name: &Path| source.files.iter().any(|it| it.name.file_name() == name.file_name());
    let neighbours =
        beside.iter().map(|it| it.name.clone()).filter(|name| entry.uses(name, language));
    let elsewhere =
        entry.imported_paths(language).filter(|name| path.with_file_name(name).is_file());
    let name = neighbours.chain(elsewhere).find(|name| language.is_code(name) && !is_used(name))?;
    Some(Doubt::new(
        DoubtKind::Include,
        format!(
            "{} names {}, but a file is judged without that",
            display_path(path),
            display_path(&name)
        ),
        "give a folder that holds both and no other program, or build it yourself and give its command after `--`",
    ))
}

/// In more than its spaces and line ends.
pub fn differs(one: &SourceFile, other: &SourceFile) -> bool {
    !text_of(one).split_whitespace().eq(text_of(other).split_whitespace())
}

fn listed<'a>(files: impl Iterator<Item = &'a SourceFile>) -> Option<String> {
    Some(first_few(files.map(|file| display_path(&file.name)))).filter(|names| !names.is_empty())
}

fn bypassed_driver(
    source: &Source,
    assignment: Assignment,
    languages: &Languages,
) -> Option<Doubt> {
    source.files.first().filter(|entry| !entry.is_supplied)?;
    let has_driver = |other: &&Language| {
        let supplied = scan(assignment.supplied.of(other), other);
        other.name != source.language.name
            && driver::find(&supplied, &[], assignment.id, other).is_some()
    };
    let driven =
        languages.iter().map(|it| &**it).filter(|it| assignment.supplies(it)).find(has_driver)?;
    let (own, driven) = (&source.language.name, &driven.name);
    Some(Doubt::new(
        DoubtKind::Language,
        format!("the program's language is {own}, so it ran without the supplied {driven} driver"),
        "set its points if that language is not allowed, or supply a driver in it",
    ))
}

fn driver_clash(source: &Source, own: &[&SourceFile]) -> Option<Doubt> {
    let (language, supplied) =
        (&source.language, source.files.first().filter(|it| it.is_supplied)?);
    let (driver_name, driver_text) = (display_path(&supplied.name), text_of(supplied));
    let clash = |file: &&SourceFile| {
        let (name, text) = (display_path(&file.name), text_of(file));
        if language.interpreted {
            let line = driver::acts_on_import(&text)?;
            Some(format!("line {line} of {name} runs as soon as {driver_name} imports it"))
        } else if !language.building.separate_compilation
            && driver::package_of(text.as_bytes()) != driver::package_of(driver_text.as_bytes())
        {
            Some(format!("{name} is in another package than {driver_name}"))
        } else {
            let has_main = !language.syntax.class_based
                && ScannedFile::read((*file).clone(), language).has_main;
            has_main.then(|| format!("{name} has a main, and so has {driver_name}"))
        }
    };
    let unreached = || {
        let all = scan(&source.files, language);
        let (supplied, own): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.file.is_supplied);
        let names = |it: &ScannedFile| {
            supplied.iter().any(|user| user.uses(&it.file.name, language))
                || driver_text.contains(&it.stem())
        };
        let is_unreached = language.interpreted && !own.into_iter().any(names);
        is_unreached.then(|| format!("{driver_name} imports none of the student's files"))
    };
    let cause = unreached().or_else(|| own.iter().find_map(clash))?;
    Some(Doubt::new(
        DoubtKind::Driver,
        cause,
        "correct a copy of the file and grade again, or set its points",
    ))
}

fn encoding(file: &SourceFile, language: &Language) -> Option<Doubt> {
    let bytes = read_start(&file.path, SEARCHED_BYTES).ok()?;
    str::from_utf8(&bytes).err()?.error_len()?;
    // A mark leaves nothing to guess.
    let guess = Some(guess_encoding(&bytes))
        .filter(|_| encoding_rs::Encoding::for_bom(&bytes).is_none())?
        .name();
    let name = display_path(&file.name);
    let cause = match language.converts(&bytes) {
        true => format!("{name} is not UTF-8, and was read as {guess}"),
        false => format!("{name} is not UTF-8 (it looks like {guess}), and was not converted"),
    };
    Some(Doubt::new(DoubtKind::Encoding, cause, "save the file as UTF-8, and judge it again"))
}

fn letter_case<'a>(
    source: &Source,
    at_hand: impl Iterator<Item = &'a SourceFile>,
) -> Option<Doubt> {
    let names: Vec<_> = at_hand.map(|file| name_of(&file.name)).collect();
    names.get(1)?;
    let quoted = quoted_names(&source.files).into_iter().filter(|name| !names.contains(name));
    let mut pairs = quoted.filter_map(|named| {
        Some((names.iter().find(|it| it.eq_ignore_ascii_case(&named))?, named))
    });
    let (real, named) = pairs.next()?;
    let [real, named] = [real, &named].map(|name| display_path(name.as_ref()));
    Some(Doubt::new(
        DoubtKind::Include,
        format!("the program names {named}, but the file is {real}: letter case counts here"),
        "rename the file, and judge it again",
    ))
}

fn online_judge_macro(file: &SourceFile, language: &Language) -> Option<Doubt> {
    const MACRO: &str = "ONLINE_JUDGE";
    let is_defined = language
        .commands
        .flags
        .iter()
        .chain(language.commands.build.iter())
        .any(|it| it.contains(MACRO));
    let is_tested = |line: &str| {
        line.trim_start_matches([' ', '\t', '#']).starts_with("if") && line.contains(MACRO)
    };
    let has_test = |text: String| text.contains(MACRO) && code_only(&text).lines().any(is_tested);
    (language.syntax.preprocessor && !is_defined && has_test(text_of(file))).then(|| {
        let cause =
            format!("{} tests the macro {MACRO}, which is not defined", display_path(&file.name));
        Doubt::new(DoubtKind::Macro, cause, "set `online_judge = true` in problem.toml")
    })
}
