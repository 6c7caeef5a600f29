//! Compiles once what every build in a language would repeat: a precompiled header, Go's cache, or
//! an archive of the classes that `javac` itself loads.
//!
//! All come from sources of our own, and a build that fails with one is tried again without.
//! So they can change how long a build takes, but not what comes of it. A JVM that runs a program
//! gets no archive: with one, objects have other hash codes, and a `HashSet` has another order.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use memchr::memmem;

use super::compile::{Precompiled, Watching, compile};
use super::context::Context;
use super::entries;
use super::failure::NotBuilt;
use super::recipe::Recipe;
use super::stage::{Staged, StagedFile};
use crate::program::framework::OWN_FOLDER;
use crate::program::language::{Language, Precompile, code_only};
use crate::program::submission::Source;
use crate::support::digest::Digest;
use crate::support::files::name_of;
use crate::support::settings::values::Words;
use crate::support::threads::OnceMap;

const CACHE_KIND: &str = "precompiled";

const HEADER: &str = "bits/stdc++.h";
/// The file into which the compiler is told to write the precompiled header.
const HEADER_OUTPUT: &str = "header.gch";

/// Precompiling the header costs what it saves in about this many builds.
const HEADER_PAYS_FROM: usize = 6;

/// Since version 1.20, Go compiles its standard library anew for an empty cache.
const GO_PROGRAM: &str = r#"package main
import (_ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "io"; _ "log"
    _ "math"; _ "math/big"; _ "math/rand"; _ "os"; _ "sort"; _ "strconv"; _ "strings")
func main() {}
"#;
const GO_CACHE: &str = ".cache/go-build";

/// Makes `javac` load the classes that ordinary programs need. It is Java 8, for any `--release`.
const JAVA_PROGRAM: &str = r#"import java.util.*;
class Start<T extends Comparable<T>> {
    enum Kind { ONE, TWO }
    interface Shape { double area(); }
    public static void main(String[] words) throws java.io.IOException {
        List<Integer> numbers = new ArrayList<>();
        try (Scanner input = new Scanner(System.in)) {
            while (input.hasNextInt()) numbers.add(input.nextInt());
        } catch (RuntimeException error) { throw new java.io.IOException(error); }
        Shape shape = new Shape() { @Override public double area() { return Math.PI * 2; } };
        for (int number : numbers) System.out.printf("%d%n", number > 0 ? number : -1L);
        switch (Kind.valueOf(words[0])) { case ONE: numbers.sort(Integer::compare); break; default: }
        System.out.println("sum " + numbers.stream().mapToInt(n -> n + 1).sum() + shape.area());
    }
}
"#;
const ARCHIVE: &str = "classes.jsa";
/// Making the archive costs what it saves in about this many builds.
const ARCHIVE_PAYS_FROM: usize = 10;

pub struct Precompiler {
    context: Arc<Context>,
    /// By a recipe's key: its folder in the cache, or `None` if it did not compile.
    folders: OnceMap<Digest, Option<PathBuf>>,
    /// Set once enough builds are expected for a precompiled header to pay.
    header_pays: AtomicBool,
    /// Likewise for an archive of classes.
    archive_pays: AtomicBool,
}

impl Precompiler {
    pub fn new(context: Arc<Context>) -> Self {
        Self {
            context,
            folders: OnceMap::new(),
            header_pays: AtomicBool::new(false),
            archive_pays: AtomicBool::new(false),
        }
    }

    /// Notes whether enough of these sources could use the precompiled header, or the archive.
    pub fn expect<'a>(&self, sources: impl Iterator<Item = &'a Source>) {
        let sources: Vec<_> = sources.collect();
        let header_users = sources.iter().filter(|source| {
            source.language.building.precompile == Precompile::GccHeader
                && Staged::read(source).is_ok_and(|staged| can_use_header(&staged.files))
        });
        if header_users.take(HEADER_PAYS_FROM).count() == HEADER_PAYS_FROM {
            self.header_pays.store(true, Ordering::Relaxed);
        }
        let archive_users = sources.iter().filter_map(|source| archived_language(&source.language));
        if archive_users.count() >= ARCHIVE_PAYS_FROM {
            self.archive_pays.store(true, Ordering::Relaxed);
        }
    }

    /// What would make this recipe's build quicker.
    pub fn for_recipe(&self, recipe: &Recipe) -> Option<Precompiled> {
        let language = archived_language(&recipe.language).unwrap_or(&recipe.language);
        match language.building.precompile {
            Precompile::None => None,
            Precompile::ClassArchive => self.class_archive(language, recipe),
            Precompile::GccHeader => {
                self.header(language, &recipe.staged).map(Precompiled::Headers)
            }
            Precompile::GoCache => self.go_cache(language).map(Precompiled::Files),
        }
    }

    /// For a build outside the sandbox: the folder to search for the precompiled header.
    pub fn header_for_source(&self, source: &Source) -> Option<PathBuf> {
        if source.language.building.precompile != Precompile::GccHeader {
            return None;
        }
        self.header(&source.language, &Staged::read(source).ok()?)
    }

    fn header(&self, language: &Language, user: &Staged) -> Option<PathBuf> {
        if !can_use_header(&user.files) {
            return None;
        }
        // The language's own command, so that the same options are in force.
        let sources = ["-x", "c++-header", "{entry}"].map(String::from);
        let mut for_header = language.clone();
        for_header.commands.build = Words(language.build_with(&sources, HEADER_OUTPUT)?);
        let recipe = self.recipe(&Arc::new(for_header), &format!("#include <{HEADER}>\n"))?;
        self.find_or_make_if(&self.header_pays, &recipe)
    }

    fn class_archive(&self, language: &Language, user: &Recipe) -> Option<Precompiled> {
        let prefix = jvm_option_prefix(user)?;
        let mut for_archive = language.clone();
        let build = &mut for_archive.commands.build.0;
        if name_of(build.first()?.as_ref()) != "javac" {
            return None;
        }
        build.insert(1, format!("-J-XX:ArchiveClassesAtExit={ARCHIVE}"));
        let recipe = self.recipe(&Arc::new(for_archive), JAVA_PROGRAM)?;
        let folder = self.find_or_make_if(&self.archive_pays, &recipe)?;
        let options = vec![
            format!("{prefix}-XX:SharedArchiveFile={}", folder.join(ARCHIVE).to_str()?),
            // A JVM that cannot use the archive goes on without it, and must not say so.
            format!("{prefix}-Xlog:cds*=off"),
        ];
        Some(Precompiled::Classes { folder, options })
    }

    fn go_cache(&self, language: &Arc<Language>) -> Option<PathBuf> {
        self.find_or_make(&self.recipe(language, GO_PROGRAM)?)
    }

    fn recipe(&self, language: &Arc<Language>, text: &str) -> Option<Recipe> {
        Recipe::new(&self.context, language, Staged::of_text(language, "start", text)?).ok()
    }

    fn find_or_make_if(&self, pays: &AtomicBool, recipe: &Recipe) -> Option<PathBuf> {
        if pays.load(Ordering::Relaxed) {
            self.find_or_make(recipe)
        } else {
            entries::find(&self.context, CACHE_KIND, recipe)
        }
    }

    fn find_or_make(&self, recipe: &Recipe) -> Option<PathBuf> {
        self.folders.get(recipe.key, || {
            entries::find(&self.context, CACHE_KIND, recipe).or_else(|| self.make(recipe).ok())
        })
    }

    fn make(&self, recipe: &Recipe) -> Result<PathBuf, NotBuilt> {
        let mut compiled = compile(&self.context, recipe, None, Watching::AfterFailure)?;
        let header_list = compiled.header_list()?;
        let mut work_dir = compiled.work_dir;
        let draft = self.context.cache.draft(CACHE_KIND)?;
        for name in work_dir.files().map_err(NotBuilt::sandbox_failed)? {
            if let Some(place) = place_in_entry(recipe.language.building.precompile, &name)
                && let Some(mut file) = work_dir.take(&name).map_err(NotBuilt::sandbox_failed)?
            {
                draft.add(&place, &mut file)?;
            }
        }
        entries::store(&self.context, draft, recipe, header_list.as_deref())
    }
}

/// The language itself, or the one among a project's, whose compiler's classes are archived.
fn archived_language(language: &Arc<Language>) -> Option<&Arc<Language>> {
    let in_project = language.project.iter().flat_map(|toolset| &toolset.languages);
    in_project.chain([language]).find(|used| used.building.precompile == Precompile::ClassArchive)
}

/// What goes before an option for the JVM that the recipe's build starts. `None` unless that JVM
/// only compiles: it is `javac`, or runs a suite's builder.
fn jvm_option_prefix(recipe: &Recipe) -> Option<&'static str> {
    let is_suite = recipe.staged.for_compiler().any(|file| file.name.starts_with(OWN_FOLDER));
    match name_of(recipe.language.commands.build.first()?.as_ref()).as_str() {
        "javac" => Some("-J"),
        "java" if is_suite => Some(""),
        _ => None,
    }
}

/// Where a file that the compiler left goes in the cache entry, if it is kept at all.
fn place_in_entry(kind: Precompile, name: &Path) -> Option<PathBuf> {
    match kind {
        Precompile::GccHeader if name == HEADER_OUTPUT => Some(format!("{HEADER}.gch").into()),
        Precompile::GoCache if name.starts_with(GO_CACHE) => Some(name.to_owned()),
        Precompile::ClassArchive if name == ARCHIVE => Some(name.to_owned()),
        _ => None,
    }
}

/// A macro or a pragma before the header changes its meaning, so every file that names the header
/// must start with it.
fn can_use_header(files: &[StagedFile]) -> bool {
    let users: Vec<_> =
        files.iter().filter(|file| memmem::find(&file.content, b"stdc++").is_some()).collect();
    !users.is_empty() && users.into_iter().all(starts_with_header)
}

fn starts_with_header(file: &StagedFile) -> bool {
    let text = String::from_utf8_lossy(&file.content);
    let code = code_only(&text);
    let first_line = code.trim_start().lines().next().unwrap_or_default();
    file.is_compiled() && first_line.replace([' ', '\t'], "") == format!("#include<{HEADER}>")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::submission::Form;
    use crate::program::submission::Need;

    fn usable(sources: &[&str]) -> bool {
        let file = |text: &&str| StagedFile {
            form: Form::File,
            name: PathBuf::new(),
            content: text.as_bytes().to_vec(),
            need: Need::Always,
            is_supplied: false,
        };
        can_use_header(&sources.iter().map(file).collect::<Vec<_>>())
    }

    #[test]
    fn the_header_is_precompiled_only_where_it_comes_first() {
        assert!(usable(&[
            "// by me\n/* today */\n# include<bits/stdc++.h>\r\nint main(){}",
            "int f();"
        ]));
        assert!(!usable(&["#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>"]));
        assert!(!usable(&[
            "#include <bits/stdc++.h>",
            "#pragma GCC optimize(3)\n#include <bits/stdc++.h>"
        ]));
        assert!(!usable(&["#include <cstdio>"]));
    }
}
