//! Positions in generated code, as positions in its sources.

use ext_core::protocol::Result;
use serde_json::{Value, json};
use sourcemap::DecodedMap;

pub fn look_up(map: &[u8], positions: &[(u32, u32)]) -> Result<Value> {
    let map = map.strip_prefix("\u{feff}".as_bytes()).unwrap_or(map);
    let map = match sourcemap::decode_slice(map).map_err(super::broken)? {
        DecodedMap::Index(index) => DecodedMap::Regular(index.flatten().map_err(super::broken)?),
        map => map,
    };
    let place = |(line, column): &(u32, u32)| {
        // The nearest mapping may be on an earlier line, where it says nothing of this one.
        let token = map.lookup_token(*line, *column).filter(|token| token.get_dst_line() == *line)?;
        Some(json!([token.get_source()?, token.get_src_line(), token.get_src_col()]))
    };
    Ok(positions.iter().map(place).collect())
}
