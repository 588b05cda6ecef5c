//! How much memory a run may take unless it is told.

use std::sync::LazyLock;

/// Half of the least of the machine's memory, the limits of its control groups, and the process's limits.
pub fn default_memory() -> usize {
    static BYTES: LazyLock<usize> =
        LazyLock::new(|| usize::try_from(available() / 2).unwrap_or(usize::MAX / 2));
    *BYTES
}

#[cfg(target_os = "linux")]
fn available() -> u64 {
    use rustix::process::{Resource, getrlimit};
    let machine = rustix::system::sysinfo();
    let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let group = group_limit("/sys/fs/cgroup".as_ref(), &groups);
    let process = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    #[allow(clippy::useless_conversion, reason = "it is narrower on some processors")]
    let machine = u64::from(machine.totalram) * u64::from(machine.mem_unit);
    process.into_iter().chain([group]).flatten().fold(machine, u64::min)
}

/// The least limit on the way up from the groups that `/proc/self/cgroup` lists, in either version of cgroups.
/// Slurm and systemd set theirs on a group in between. A container has its own group mounted as the root.
#[cfg(target_os = "linux")]
fn group_limit(root: &std::path::Path, groups: &str) -> Option<u64> {
    let mut files = Vec::new();
    for line in groups.lines().chain(["0::/", "0:memory:/"]) {
        let [_, controllers, group] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        let (mount, names): (_, &[&str]) = match controllers {
            "" => (root.to_owned(), &["memory.max", "memory.high"]),
            _ if controllers.split(',').any(|it| it == "memory") => {
                (root.join(controllers), &["memory.limit_in_bytes"])
            }
            _ => continue,
        };
        for level in std::path::Path::new(group.trim_start_matches('/')).ancestors() {
            files.extend(names.iter().map(|name| mount.join(level).join(name)));
        }
    }
    files.iter().filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok()).min()
}

#[cfg(not(target_os = "linux"))]
fn available() -> u64 {
    8 << 30
}

/// Such as `512M` or `3G`, rounded up: the form that `--memory` takes.
pub fn size_in_words(bytes: f64) -> String {
    let units = [(40, "T"), (30, "G"), (20, "M"), (10, "K")].map(|(bits, unit)| (2f64.powi(bits), unit));
    let (size, unit) = units.into_iter().find(|&(size, _)| bytes >= 2.0 * size).unwrap_or(units[3]);
    format!("{:.0}{unit}", (bytes / size).ceil())
}

#[test]
#[cfg(target_os = "linux")]
fn the_least_limit_on_the_way_up_counts() {
    let root = tempfile::tempdir().unwrap();
    for (file, limit) in [
        ("memory.max", "9000"),
        ("slurm/job/memory.max", "2000"),
        ("slurm/job/step/memory.max", "max"),
        ("slurm/other/memory.max", "5"),
        ("unit/memory.high", "700"),
        ("memory/job/memory.limit_in_bytes", "300"),
    ] {
        let file = root.path().join(file);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, format!("{limit}\n")).unwrap();
    }
    let groups = [
        "0::/slurm/job/step\n",
        "0::/unit\n",
        "4:memory:/job/step\n3:cpu:/slurm/other\n",
        "0::/unseen\n",
        "",
    ];
    assert_eq!(groups.map(|groups| group_limit(root.path(), groups)), [2000, 700, 300, 9000, 9000].map(Some));
}
