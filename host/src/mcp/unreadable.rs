//! The answer to a request that cannot be parsed. Without one, its sender would wait until it gave up.

use std::fmt;

use rmcp::{
    ErrorData,
    model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage},
};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// As much of a message as can be made out. The values that it skips need not be valid text.
#[derive(Default)]
struct Outline {
    id: Option<RequestId>,
    has_id: bool,
    has_method: bool,
    is_answer: bool,
}

/// The error is `None` for a notification or an answer, which the protocol forbids to answer.
pub fn parse(bytes: &[u8]) -> Result<ClientJsonRpcMessage, Option<Box<ServerJsonRpcMessage>>> {
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    let cause = match serde_json::from_slice(bytes) {
        Ok(message) => return Ok(message),
        Err(cause) => cause,
    };
    let (text, mut outline) = (String::from_utf8_lossy(bytes), Outline::default());
    let is_whole = serde_json::Deserializer::from_str(&text).deserialize_map(&mut outline).is_ok();
    if outline.is_answer || (is_whole && outline.has_method && !outline.has_id) {
        return Err(None);
    }
    let error = match cause.is_data() {
        true => ErrorData::invalid_request("This is no JSON-RPC request of MCP's, so nothing ran.", None),
        false => {
            let message = format!(
                "The request is not valid JSON ({cause}), so nothing ran. Send UTF-8, with no half of a surrogate pair."
            );
            ErrorData::parse_error(message, None)
        }
    };
    Err(Some(Box::new(ServerJsonRpcMessage::error(error, outline.id))))
}

impl<'de> Visitor<'de> for &mut Outline {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a message")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            self.has_method |= key == "method";
            self.is_answer |= key == "result" || key == "error";
            if key == "id" {
                self.has_id = true;
                self.id = Some(fields.next_value()?);
            } else {
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
