//! Reads a trace one event at a time, so that its size does not matter.

use std::{fmt, io};

use policy::scrub;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

struct Events<'f>(&'f mut dyn FnMut(Value) -> io::Result<()>);

pub fn read(source: Box<dyn io::Read>, mut each: impl FnMut(Value) -> io::Result<()>) -> io::Result<()> {
    let mut reader = serde_json::Deserializer::from_reader(io::BufReader::new(source));
    Ok(Events(&mut each).deserialize(&mut reader)?)
}

impl<'de> DeserializeSeed<'de> for Events<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Events<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("trace events")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut events: A) -> Result<(), A::Error> {
        while let Some(event) = events.next_element()? {
            self.0(event).map_err(de::Error::custom)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut has_events = false;
        while let Some(key) = fields.next_key::<String>()? {
            if key == "traceEvents" {
                fields.next_value_seed(Events(&mut *self.0))?;
                has_events = true;
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        if has_events { Ok(()) } else { Err(de::Error::missing_field("traceEvents")) }
    }
}

/// Events hold URLs, and response headers as `{name, value}`.
pub fn hide_secrets(event: &mut Value) {
    let mut parts = Vec::from_iter(event.get_mut("args"));
    while let Some(part) = parts.pop() {
        match part {
            Value::String(text) if text.contains(['=', '@']) => *text = scrub::text(text),
            Value::Array(items) => parts.extend(items),
            Value::Object(fields) => {
                let text = |key: &str| fields.get(key)?.as_str();
                if let Some((name, value)) = text("name").zip(text("value")) {
                    let clean = scrub::header(name, value).into_owned();
                    fields.insert("value".into(), clean.into());
                }
                parts.extend(fields.values_mut());
            }
            _ => {}
        }
    }
}
