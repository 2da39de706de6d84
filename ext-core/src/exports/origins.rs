//! Origin globs on their own.

use policy::OriginRules;
use wasm_bindgen::prelude::*;
use wire::policy::Policy;

/// Why these globs bar `url`, or nothing if they let it pass. Throws on a glob that is not valid.
#[wasm_bindgen(js_name = originRefusal)]
pub fn origin_refusal(
    allowed: Vec<String>,
    blocked: Vec<String>,
    url: &str,
) -> Result<Option<String>, JsError> {
    let policy = Policy { allowed_origins: allowed, blocked_origins: blocked, ..Policy::default() };
    Ok(OriginRules::new(&policy)?.check(url).err().map(|refusal| refusal.message))
}
