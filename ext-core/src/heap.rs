//! The allocator. Wasm memory never shrinks, so only a count of the bytes in use can show a leak.

use std::alloc::System;

use cap::Cap;
use wasm_bindgen::prelude::wasm_bindgen;

// Not talc: under `make soak` its memory grows without bound around a steady live heap.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

#[wasm_bindgen(js_name = liveHeapBytes)]
pub fn live_heap_bytes() -> usize {
    HEAP.allocated()
}
