//! What a page says about how a field writes its values.

use serde::Deserialize;
use ts_rs::TS;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Hints {
    pub placeholder: String,
    /// Its label, its description, and the attributes in which libraries keep a format.
    pub captions: Vec<String>,
    pub takes_decimals: bool,
    /// How the page's language writes 1.5 and 25 November 2028. Empty where the language does not settle it.
    pub local_number: String,
    pub local_date: String,
    pub months: Vec<String>,
}
