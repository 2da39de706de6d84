//! The allocator. Wasm memory never shrinks, so only a count of the bytes in use can show a leak.

use cap::Cap;
use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};
use wasm_bindgen::prelude::wasm_bindgen;

#[global_allocator]
static HEAP: Cap<WasmDynamicTalc> = Cap::new(new_wasm_dynamic_allocator(), usize::MAX);

#[wasm_bindgen(js_name = liveHeapBytes)]
pub fn live_heap_bytes() -> usize {
    HEAP.allocated()
}
