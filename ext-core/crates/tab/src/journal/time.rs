//! Times as records show them.

pub fn iso(epoch_ms: f64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(epoch_ms as i64).unwrap_or_default())
}
