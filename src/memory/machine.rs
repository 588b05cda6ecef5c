//! What the machine, its control groups and `ulimit` allow.

use std::sync::LazyLock;

/// The address space that the program's libraries and the stacks of its first few threads reserve.
const RESERVED: usize = 36 << 20;
/// The stack of a thread that works.
const STACK: usize = 2 << 20;

/// In bytes, and `usize::MAX` where there is no limit.
struct Machine {
    ram: usize,
    group: usize,
    /// The lesser of `ulimit -v` and `ulimit -d`. Both count what is reserved and never touched.
    address_space: usize,
}

static MACHINE: LazyLock<Machine> = LazyLock::new(Machine::read);

/// The limit that was asked for, as far as the system allows it. By default a quarter is left to other programs.
pub fn limit(asked: Option<usize>) -> usize {
    let Machine { ram, group, address_space } = *MACHINE;
    // A sixteenth of the address space is for the workers' stacks, and another for the arenas of `malloc`.
    let allowed = group.min((address_space / 8 * 7).saturating_sub(RESERVED));
    asked.unwrap_or(ram.min(group) / 4 * 3).min(allowed)
}

/// How many threads have room for their stacks.
pub fn most_threads() -> usize {
    (MACHINE.address_space / 16 / STACK).max(1)
}

/// Keeps what glibc holds near to what is in use.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn tune_malloc(limit: usize) {
    // SAFETY: `mallopt` takes any values, and locks what it changes.
    let set = |option, value: usize| unsafe { libc::mallopt(option, value as libc::c_int) };
    // Each thread would get an arena that reserves 64M, so that a few idle threads use up a small address space.
    if MACHINE.address_space < usize::MAX {
        set(libc::M_ARENA_MAX, (MACHINE.address_space >> 30).clamp(1, 1024));
    }
    // Left to itself, glibc comes to keep freed blocks of up to 32M, in gaps that larger ones cannot use.
    if limit < 2 << 30 {
        set(libc::M_MMAP_THRESHOLD, (limit / 256).max(64 << 10));
        set(libc::M_TRIM_THRESHOLD, (limit / 64).max(128 << 10));
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn tune_malloc(_: usize) {}

/// Whether at most so much is resident, if need be after the free pages have been given back. It runs within the
/// allocator, so it allocates nothing.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn keep_resident_within(bytes: usize) -> bool {
    use std::io::Read;
    let resident = || {
        let mut text = [0; 128];
        let length = std::fs::File::open("/proc/self/statm").ok()?.read(&mut text).ok()?;
        let pages: usize = str::from_utf8(&text[..length]).ok()?.split(' ').nth(1)?.parse().ok()?;
        // SAFETY: `sysconf` only reads.
        Some(pages * unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize)
    };
    let fits = || resident().is_none_or(|resident| resident <= bytes);
    if fits() {
        return true;
    }
    // SAFETY: `malloc_trim` touches only free blocks, under the locks of `malloc`.
    unsafe { libc::malloc_trim(0) };
    fits()
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_resident_within(_: usize) -> bool {
    true
}

impl Machine {
    #[cfg(target_os = "linux")]
    fn read() -> Machine {
        use rustix::process::{Resource, getrlimit};
        let bytes = |limit: Option<u64>| limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
        let system = rustix::system::sysinfo();
        #[allow(clippy::useless_conversion, reason = "it is narrower on some processors")]
        let ram = u64::from(system.totalram) * u64::from(system.mem_unit);
        let groups = std::fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let limits = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
        Machine {
            ram: bytes(Some(ram)),
            group: bytes(group_limit("/sys/fs/cgroup".as_ref(), &groups)),
            address_space: bytes(limits.into_iter().flatten().min()),
        }
    }

    /// A guess.
    #[cfg(not(target_os = "linux"))]
    fn read() -> Machine {
        let ram = usize::try_from(8u64 << 30).unwrap_or(usize::MAX);
        Machine { ram, group: usize::MAX, address_space: usize::MAX }
    }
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
