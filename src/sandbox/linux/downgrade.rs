//! Explains why a level of isolation could not be set up, and how to allow it.

use std::path::Path;

use super::enter_error::EnterError;
use crate::model::Isolation;
use crate::sandbox::Downgrade;

/// A level that a helper could not enter.
pub struct FailedLevel {
    pub level: Isolation,
    pub error: EnterError,
}

/// A kernel setting that can forbid user namespaces.
struct Sysctl {
    name: &'static str,
    forbidding: &'static str,
    allowing: &'static str,
}

const SYSCTLS: [Sysctl; 3] = [
    Sysctl { name: "user.max_user_namespaces", forbidding: "0", allowing: "10000" },
    Sysctl { name: "kernel.unprivileged_userns_clone", forbidding: "0", allowing: "1" },
    Sysctl { name: "kernel.apparmor_restrict_unprivileged_userns", forbidding: "1", allowing: "0" },
];

/// Docker and Podman each put one of these files into a container.
const CONTAINER_MARKERS: [&str; 2] = ["/.dockerenv", "/run/.containerenv"];

/// `None` if no level failed.
pub fn explain(failures: &[FailedLevel]) -> Option<Downgrade> {
    failures.iter().map(FailedLevel::explain).reduce(|full, partial| {
        Downgrade::new(
            format!("{}; {}", full.reason, partial.reason),
            format!("{}; {}", full.remedy, partial.remedy),
        )
    })
}

impl FailedLevel {
    fn explain(&self) -> Downgrade {
        let remedy = match &self.error {
            EnterError::OldKernel => "use a newer kernel",
            EnterError::NoProcessCap => "run ojudge as an ordinary user",
            EnterError::Io(error) if self.level == Isolation::Full => {
                return without_namespaces(error);
            }
            EnterError::Io(_) => {
                "for partial isolation, use Linux 5.13 or later with landlock in its lsm= list"
            }
        };
        Downgrade::new(self.error.to_string(), remedy)
    }
}

fn without_namespaces(error: &str) -> Downgrade {
    if let Some(Sysctl { name, forbidding, allowing }) = SYSCTLS.into_iter().find(Sysctl::forbids) {
        return Downgrade::new(
            format!("user namespaces are not allowed here ({name} is {forbidding})"),
            format!("have the administrator run `sysctl {name}={allowing}`"),
        );
    }
    if CONTAINER_MARKERS.iter().any(|marker| Path::new(marker).exists()) {
        return Downgrade::new(
            format!("this container does not allow user namespaces ({error})"),
            "run ojudge outside it, or start it with --security-opt for each of \
             seccomp=unconfined, apparmor=unconfined and systempaths=unconfined",
        );
    }
    Downgrade::new(
        format!("user namespaces do not work here ({error})"),
        "ask the administrator to allow unprivileged user namespaces",
    )
}

impl Sysctl {
    fn forbids(&self) -> bool {
        let path = Path::new("/proc/sys").join(self.name.replace('.', "/"));
        std::fs::read_to_string(path).is_ok_and(|value| value.trim() == self.forbidding)
    }
}
