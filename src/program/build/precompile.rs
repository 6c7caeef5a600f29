//! Compiles once what every build in a language would repeat: a precompiled header, or Go's cache.
//!
//! Both come from sources of our own, and a build that fails with one is tried again without.
//! So they can change how long a build takes, but not what comes of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::compile::{Precompiled, sandbox_failed};
use super::libraries::HEADER_LIST;
use super::stage::{Staged, StagedFile};
use super::{Builder, NotBuilt, Recipe};
use crate::program::language::{Language, Precompile, code_only};
use crate::program::submission::{Program, Source, SourceFile};
use crate::support::settings::values::Words;

const CACHE_KIND: &str = "precompiled";

const HEADER: &str = "bits/stdc++.h";

/// Precompiling the header costs what it saves in about this many builds.
const HEADER_PAYS_FROM: usize = 6;

/// Since version 1.20, Go compiles its standard library anew for an empty cache.
const GO_PROGRAM: &str = r#"package main
import (_ "bufio"; _ "bytes"; _ "container/heap"; _ "container/list"; _ "fmt"; _ "io"; _ "log"
    _ "math"; _ "math/big"; _ "math/rand"; _ "os"; _ "sort"; _ "strconv"; _ "strings")
func main() {}
"#;
const GO_CACHE: &str = ".cache/go-build";

impl Builder {
    /// Says what is about to be built, so that the header is precompiled only where it pays.
    pub fn expect<'a>(&self, programs: impl Iterator<Item = &'a Program>) {
        let mut users = programs.filter_map(Program::source).filter(|source| {
            source.language.building.precompile == Precompile::GccHeader
                && Staged::read(source).is_ok_and(|staged| can_use_header(&staged.files))
        });
        if users.nth(HEADER_PAYS_FROM - 1).is_some() {
            self.header_pays.store(true, Ordering::Relaxed);
        }
    }

    /// For a build outside the sandbox: the folder to search for the header, if it is precompiled.
    pub(super) fn precompiled_header(&self, source: &Source) -> Option<PathBuf> {
        let wants_header = source.language.building.precompile == Precompile::GccHeader;
        match wants_header.then(|| self.precompiled(&self.recipe(source).ok()?))?? {
            Precompiled::Headers(folder) => Some(folder),
            Precompiled::Files(_) => None,
        }
    }

    pub(super) fn precompiled(&self, recipe: &Recipe) -> Option<Precompiled> {
        let language = &recipe.language;
        match language.building.precompile {
            Precompile::None => None,
            Precompile::GccHeader if !can_use_header(&recipe.staged.files) => None,
            Precompile::GccHeader => {
                // The same command, so that the same options are in force.
                let sources = ["-x", "c++-header", "{entry}"].map(String::from);
                let build = language.build_with(&sources, "header.gch")?;
                let mut language = Language::clone(language);
                language.commands.build = Words(build);
                let place =
                    |name: &Path| (name == "header.gch").then(|| format!("{HEADER}.gch").into());
                let source = format!("#include <{HEADER}>\n");
                let pays = self.header_pays.load(Ordering::Relaxed);
                self.precompile(Arc::new(language), &source, pays, place).map(Precompiled::Headers)
            }
            Precompile::GoCache => {
                let place = |name: &Path| name.starts_with(GO_CACHE).then(|| name.to_owned());
                self.precompile(language.clone(), GO_PROGRAM, true, place).map(Precompiled::Files)
            }
        }
    }

    /// The folder of what compiling `source` leaves, each file where `place` puts it.
    fn precompile(
        &self,
        language: Arc<Language>,
        source: &str,
        pays: bool,
        place: impl Fn(&Path) -> Option<PathBuf>,
    ) -> Option<PathBuf> {
        let file = SourceFile::new(
            Path::new("start").with_extension(language.files.extensions.first()?),
            "",
        );
        let recipe =
            self.recipe_for(&language, Staged::new(&language, vec![(file, source.into())])).ok()?;
        let make = || -> Result<PathBuf, NotBuilt> {
            let mut compiled = self.compile(&recipe, None)?;
            let (header_list, mut work_dir) = (compiled.text(HEADER_LIST)?, compiled.work_dir);
            let draft = self.cache.draft(CACHE_KIND)?;
            for name in work_dir.files().map_err(sandbox_failed)? {
                if let (Some(place), Some(mut file)) =
                    (place(&name), work_dir.take(&name).map_err(sandbox_failed)?)
                {
                    draft.add(&place, &mut file)?;
                }
            }
            self.store(draft, &recipe, header_list.as_deref())
        };
        let found = || self.find(CACHE_KIND, &recipe);
        if pays {
            self.precompiled.get(recipe.key, || found().or_else(|| make().ok()))
        } else {
            found()
        }
    }
}

/// A macro or a pragma before the header changes what it means, so it must come first wherever it comes.
fn can_use_header(files: &[StagedFile]) -> bool {
    let opens_with_header = |file: &StagedFile| {
        let text = String::from_utf8_lossy(&file.content);
        let code = code_only(&text);
        let first_line = code.trim_start().lines().next().unwrap_or_default();
        file.is_compiled() && first_line.replace([' ', '\t'], "") == format!("#include<{HEADER}>")
    };
    let mut users = files
        .iter()
        .filter(|file| memchr::memmem::find(&file.content, b"stdc++").is_some())
        .peekable();
    users.peek().is_some() && users.all(opens_with_header)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::submission::Need;

    fn usable(sources: &[&str]) -> bool {
        let file = |text: &&str| StagedFile {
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
