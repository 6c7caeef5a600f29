//! The cache's size.

use std::fs::File;

use crate::support::{Run, TestDir};

/// Which of the programs `a`, `b` and `c` the cache has.
fn kept(dir: &TestDir) -> String {
    let files = walkdir::WalkDir::new(dir.path("cache/builds")).into_iter().flatten();
    let texts: String =
        files.filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
    "abc".chars().filter(|name| texts.contains(&format!("program {name}"))).collect()
}

#[test]
fn the_entry_used_longest_ago_goes_once_nobody_uses_the_cache() {
    let dir = TestDir::with_sum().cold();
    let judge = |name: &str| {
        dir.script(name, &format!("echo 3; exit\n# program {name} {}", "x".repeat(400_000)));
        Run::of(dir.command(&format!("test sum {name}")).env("OJUDGE_CACHE_SIZE", "1MiB")).exits(0);
        kept(&dir)
    };
    dir.write("cache/builds/notes.txt", "mine");
    assert_eq!([judge("a"), judge("b"), judge("a"), judge("c")], ["a", "ab", "ab", "ac"]);
    let other_grader = File::open(dir.path("cache")).unwrap();
    other_grader.lock_shared().unwrap();
    assert_eq!(judge("b"), "abc");
    other_grader.unlock().unwrap();
    assert_eq!(judge("b"), "bc");
    assert_eq!(dir.read("cache/builds/notes.txt"), "mine");
    Run::of(dir.command("test sum a").env("OJUDGE_CACHE_SIZE", "big")).exits(2).says("not a size");
}
