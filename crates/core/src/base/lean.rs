//! What a page's small and middle modules do without, and how they ask for the full one.

use std::sync::atomic::{AtomicBool, Ordering};

/// Whether this is one of those two. Every other build is whole.
pub const IS_LEAN: bool = cfg!(all(target_arch = "wasm32", not(feature = "extras")));

static HAS_FALLEN_SHORT: AtomicBool = AtomicBool::new(false);

/// Whether the work that follows must be left out. If so, the page will load the full module and do it again there.
#[inline(always)]
pub fn falls_short() -> bool {
    if IS_LEAN {
        HAS_FALLEN_SHORT.store(true, Ordering::Relaxed);
    }
    IS_LEAN
}

/// Whether any work was left out since this was last asked.
pub fn fell_short() -> bool {
    HAS_FALLEN_SHORT.swap(false, Ordering::Relaxed)
}
