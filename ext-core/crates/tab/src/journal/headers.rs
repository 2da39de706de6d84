//! Headers as they are recorded: in one string, as few are ever read. They lose their secrets when shown.

use std::collections::BTreeMap;

use chrome::cdp::network::HeaderMap;
use policy::scrub;
use wire::text::clip;

const MAX_BYTES: usize = 32 << 10;
const MAX_VALUE_CHARS: usize = 4000;

/// Names and values, each ended by a NUL, which no header can hold.
#[derive(Clone, Default)]
pub struct Headers(String);

impl Headers {
    /// Its values replace earlier ones of the same names.
    pub fn add(&mut self, given: &HeaderMap) {
        for (name, value) in given {
            let value = if value.len() > MAX_VALUE_CHARS {
                clip(value, MAX_VALUE_CHARS)
            } else {
                value.as_str().into()
            };
            if self.0.len() + name.len() + value.len() <= MAX_BYTES {
                self.0.extend([name.as_str(), "\0", &value, "\0"]);
            }
        }
    }

    pub fn append(&mut self, later: &Self) {
        self.0.push_str(&later.0);
    }

    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    /// By their names in lower case. A repeated header has one line for each value.
    pub fn shown(&self) -> BTreeMap<String, String> {
        let mut parts = self.0.split('\0');
        std::iter::from_fn(|| parts.next().zip(parts.next()))
            .map(|(name, value)| (name.to_lowercase(), scrub::header(name, value).into_owned()))
            .collect()
    }
}
