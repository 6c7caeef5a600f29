//! Puts into words why a level could not be set up, and what would let it.

use std::path::Path;

use crate::model::Isolation;
use crate::sandbox::Shortfall;

use super::namespaces::{NO_PROCESS_CAP, OLD_KERNEL};

/// `failures` holds each level that was tried, with its error.
pub fn explain(failures: &[(Isolation, String)]) -> Option<Shortfall> {
    let parts = failures.iter().map(|(level, error)| match level {
        Isolation::Full => without_namespaces(error),
        _ => Shortfall::new(
            error,
            "for partial isolation, use Linux 5.13 or later with landlock in its lsm= list",
        ),
    });
    parts.reduce(|full, partial| {
        Shortfall::new(
            format!("{}; {}", full.reason, partial.reason),
            format!("{}; {}", full.remedy, partial.remedy),
        )
    })
}

fn without_namespaces(error: &str) -> Shortfall {
    let setting = |name: &str| {
        let path = Path::new("/proc/sys").join(name.replace('.', "/"));
        std::fs::read_to_string(path).unwrap_or_default()
    };
    if error == OLD_KERNEL {
        return Shortfall::new(error, "use a newer kernel");
    }
    if error == NO_PROCESS_CAP {
        return Shortfall::new(error, "run ojudge as an ordinary user");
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
        Some((name, closed, open)) => Shortfall::new(
            format!("user namespaces are not allowed here ({name} is {closed})"),
            format!("have the administrator run `sysctl {name}={open}`"),
        ),
        None if in_container => Shortfall::new(
            format!("this container does not allow user namespaces ({error})"),
            "run ojudge outside it, or start it with --security-opt for each of \
             seccomp=unconfined, apparmor=unconfined and systempaths=unconfined",
        ),
        None => Shortfall::new(
            format!("user namespaces do not work here ({error})"),
            "ask the administrator to allow unprivileged user namespaces",
        ),
    }
}
