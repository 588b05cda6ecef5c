//! The clock and the working files. Natively they are those of the standard library. WebAssembly has neither, so
//! there the clock is the browser's, and the files are kept in memory.

#[cfg(target_family = "wasm")]
#[path = "memory_files.rs"]
pub mod files;

#[cfg(not(target_family = "wasm"))]
pub mod files {
    use std::io;
    use std::path::Path;

    pub use std::fs::{File, create_dir_all, remove_dir, remove_dir_all, remove_file, rename};

    pub fn exists(path: &Path) -> bool {
        path.exists()
    }

    /// Waits until a file that has been written is on the disk.
    pub fn sync(path: &Path) -> io::Result<()> {
        File::options().write(true).open(path)?.sync_all()
    }
}

#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
pub use web_time::Instant;

/// Whether [`Instant`] may be read. Only the web page's build of WebAssembly can count on a browser.
pub const HAS_CLOCK: bool = cfg!(any(not(target_family = "wasm"), feature = "web"));
