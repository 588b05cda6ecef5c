//! The system's allocator, with a count of the bytes in use and a ceiling on them.
//!
//! A shared counter that every block changed would make threads wait for each other. So a block counts as one page
//! for each page boundary within it. Most small blocks then count for nothing, the sum is right on average, and
//! freeing a block takes off exactly what it added.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::machine;

const PAGE: usize = 4096;
/// What `malloc` keeps before a block, and the size to which it rounds the two together.
const HEADER: usize = 8;
const GRAIN: usize = 16;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static CEILING: OnceLock<Ceiling> = OnceLock::new();
/// The least that has been in use since the system was last asked what is resident.
static LOW_WATER: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static GROWTH: Cell<isize> = const { Cell::new(0) };
}

pub struct Ceiling {
    /// The most bytes in use.
    pub heap: usize,
    /// The most bytes resident, which also counts the gaps between blocks, and what others have allocated.
    pub resident: usize,
    /// So much growth of the heap has the system asked again.
    pub step: usize,
    pub on_exhaustion: fn(Exhaustion),
}

/// The system's allocator, which also counts the bytes in use.
///
/// In a program that installs it, [`Options::memory`](crate::Options::memory) bounds the whole heap. In others it
/// bounds only the engines' large tables.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: dudeney::Allocator = dudeney::Allocator;
/// # fn main() {}
/// ```
pub struct Allocator;

/// Why an allocation cannot simply go ahead. Its handler must not unwind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exhaustion {
    /// It passes the ceiling. If the handler returns, it is made all the same.
    Ceiling,
    /// The system has refused it. If the handler returns, the process aborts.
    Refused,
}

/// The bytes on the heap, to within a few pages. It is one load, and gives 0 unless [`Allocator`] is installed.
#[inline]
pub fn in_use() -> usize {
    IN_USE.load(Relaxed)
}

/// What this thread has allocated, less what it has freed, since [`reset_growth`].
pub fn growth() -> isize {
    GROWTH.get()
}

pub fn reset_growth() {
    GROWTH.set(0);
}

#[inline]
fn add(bytes: isize) {
    if bytes != 0 {
        IN_USE.fetch_add(bytes as usize, Relaxed);
        GROWTH.set(GROWTH.get().wrapping_add(bytes));
    }
}

pub fn set_ceiling(ceiling: Ceiling) {
    CEILING.get_or_init(|| ceiling);
}

#[inline]
fn counted_size(block: *mut u8, size: usize) -> usize {
    let offset = block.addr().wrapping_sub(HEADER) % PAGE;
    (offset + (size + HEADER).next_multiple_of(GRAIN)) / PAGE * PAGE
}

fn admit(more: usize) {
    let Some(ceiling) = CEILING.get() else { return };
    let wanted = in_use().saturating_add(more);
    let mut fits = wanted <= ceiling.heap;
    let low_water = LOW_WATER.load(Relaxed);
    if wanted < low_water {
        LOW_WATER.store(wanted, Relaxed);
    } else if fits && wanted - low_water > ceiling.step {
        LOW_WATER.store(wanted, Relaxed);
        fits = machine::keep_resident_within(ceiling.resident.saturating_sub(more));
    }
    if !fits {
        (ceiling.on_exhaustion)(Exhaustion::Ceiling);
    }
}

/// Makes a block of `size` bytes, in place of one that counted as `replaced`.
#[inline]
fn counting(size: usize, replaced: usize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    if size > replaced + PAGE {
        admit(size - replaced);
    }
    let block = allocate();
    if block.is_null() {
        if let Some(ceiling) = CEILING.get() {
            (ceiling.on_exhaustion)(Exhaustion::Refused);
        }
        return block;
    }
    let counted = counted_size(block, size);
    add(counted as isize - replaced as isize);
    if counted > replaced {
        admit(0);
    }
    block
}

// SAFETY: each call is passed to `System` as it came, and gives what that gave.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        counting(layout.size(), 0, || unsafe { System.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        counting(layout.size(), 0, || unsafe { System.alloc_zeroed(layout) })
    }

    // In WebAssembly `System` is Rust code, which reads a header before the block. Inlined beside the allocation,
    // that looks out of bounds to the optimiser, which then breaks the program. The same goes for `dealloc`.
    #[cfg_attr(not(target_family = "wasm"), inline)]
    #[cfg_attr(target_family = "wasm", inline(never))]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counting(size, counted_size(block, layout.size()), || unsafe { System.realloc(block, layout, size) })
    }

    #[cfg_attr(not(target_family = "wasm"), inline)]
    #[cfg_attr(target_family = "wasm", inline(never))]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        add(-(counted_size(block, layout.size()) as isize));
        unsafe { System.dealloc(block, layout) }
    }
}

#[test]
fn blocks_side_by_side_count_as_the_pages_that_they_fill() {
    for size in [24, 40, 1000, 5000, 100_008] {
        let stride = size + HEADER;
        let block = |index| std::ptr::without_provenance_mut(PAGE + 16 + index * stride);
        let counted: usize = (0..10_000).map(|index| counted_size(block(index), size)).sum();
        assert!(counted.abs_diff(10_000 * stride) <= PAGE, "{size}: {counted}");
    }
}
