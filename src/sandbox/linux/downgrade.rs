//! Explains why a level of isolation could not be set up, and how to allow it.

use std::path::Path;

use super::namespaces::{NO_PROCESS_CAP, OLD_KERNEL};
use crate::model::Isolation;
use crate::sandbox::Downgrade;

/// `failures` holds each level that was tried, with its error.
pub fn explain(failures: &[(Isolation, String)]) -> Option<Downgrade> {
    let parts = failures.iter().map(|(level, error)| match level {
        Isolation::Full => without_namespaces(error),
        _ => Downgrade::new(
            error,
            "for partial isolation, use Linux 5.13 or later with landlock in its lsm= list",
        ),
    });
    parts.reduce(|full, partial| {
        Downgrade::new(
            format!("{}; {}", full.reason, partial.reason),
            format!("{}; {}", full.remedy, partial.remedy),
        )
    })
}

fn without_namespaces(error: &str) -> Downgrade {
    let setting = |name: &str| {
        let path = Path::new("/proc/sys").join(name.replace('.', "/"));
        std::fs::read_to_string(path).unwrap_or_default()
    };
    if error == OLD_KERNEL {
        return Downgrade::new(error, "use a newer kernel");
    }
    if error == NO_PROCESS_CAP {
        return Downgrade::new(error, "run ojudge as an ordinary user");
    }
    let switches = [
        ("user.max_user_namespaces", "0", "10000"),
        ("kernel.unprivileged_userns_clone", "0", "1"),
        ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
    ];
    let closed = switches.into_iter().find(|(name, closed, _)| setting(name).trim() == *closed);
    let in_container =
        ["/.dockerenv", "/run/.containerenv"].iter().any(|it| Path::new(it).exists());
    match closed {
        Some((name, closed, open)) => Downgrade::new(
            format!("user namespaces are not allowed here ({name} is {closed})"),
            format!("have the administrator run `sysctl {name}={open}`"),
        ),
        None if in_container => Downgrade::new(
            format!("this container does not allow user namespaces ({error})"),
            "run ojudge outside it, or start it with --security-opt for each of \
             seccomp=unconfined, apparmor=unconfined and systempaths=unconfined",
        ),
        None => Downgrade::new(
            format!("user namespaces do not work here ({error})"),
            "ask the administrator to allow unprivileged user namespaces",
        ),
    }
}
