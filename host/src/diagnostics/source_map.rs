//! Positions in generated code, as positions in its sources.

use serde_json::{Value, json};
use sourcemap::DecodedMap;
use wire::{Code, Error, Result};

pub fn look_up(map: &[u8], positions: &[(u32, u32)]) -> Result<Value> {
    let map = map.strip_prefix("\u{feff}".as_bytes()).unwrap_or(map);
    let map = sourcemap::decode_slice(map).map_err(super::broken)?;
    Ok(positions.iter().map(|position| place(&map, *position)).collect())
}

fn place(map: &DecodedMap, (line, column): (u32, u32)) -> Option<Value> {
    // Flattening an index would copy each section, and overflows on a wild offset.
    if let DecodedMap::Index(index) = map {
        let section = index.sections().filter(|it| it.get_offset() <= (line, column)).last()?;
        let within = match line - section.get_offset_line() {
            0 => (0, column - section.get_offset_col()),
            line => (line, column),
        };
        return place(section.get_sourcemap()?, within);
    }
    // The nearest mapping may be on an earlier line, where it says nothing of this one.
    let token = map.lookup_token(line, column).filter(|token| token.get_dst_line() == line)?;
    let source = token.get_source().filter(|source| !source.is_empty())?;
    // A negative position has wrapped round.
    Some(json!([source, i32::try_from(token.get_src_line()).ok()?, i32::try_from(token.get_src_col()).ok()?]))
}

pub(super) fn broken(cause: impl std::fmt::Display) -> Error {
    Code::BrowserOperationFailed.error(format!("the map is broken ({:.120})", cause.to_string()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_wild_map_gives_no_position() {
        let map = |source, mappings| json!({"version": 3, "sources": [source], "mappings": mappings});
        let far = json!({"offset": {"line": u32::MAX, "column": u32::MAX}, "map": map("a", "CAAA;AACA")});
        for wild in [json!({"version": 3, "sections": [far]}), map("a", "AADD"), map("", "AAAA")] {
            assert_eq!(super::look_up(wild.to_string().as_bytes(), &[(0, 5)]).unwrap(), json!([null]));
        }
    }
}
