//! Native messaging's framing, used on the socket too: a 32-bit length in native byte order, then JSON.

use std::io;

use serde::Serialize;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use wire::chunks::MAX_FRAME_BYTES;
use wire::{Code, Error};

/// A length over the limit is `InvalidData`. Nothing after it can be trusted to start a frame.
pub async fn read(reader: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    reader.read_exact(&mut length).await?;
    let length = u32::from_ne_bytes(length) as usize;
    if length > MAX_FRAME_BYTES {
        let cause = format!("it declares {length} bytes, and the limit is {MAX_FRAME_BYTES}");
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    let mut frame = vec![0; length];
    reader.read_exact(&mut frame).await?;
    Ok(frame)
}

pub async fn write(writer: &mut (impl AsyncWrite + Unpin), message: &impl Serialize) -> io::Result<()> {
    writer.write_all(&encode(message)?).await?;
    writer.flush().await
}

fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut frame = vec![0; 4];
    serde_json::to_writer(&mut frame, message)?;
    let length = u32::try_from(frame.len() - 4).map_err(io::Error::other)?;
    frame.splice(..4, length.to_ne_bytes());
    Ok(frame)
}

pub fn malformed(sender: &str, cause: impl std::fmt::Display) -> Error {
    Code::MalformedFrame.error(format!(
        "A frame from {sender} could not be read: {cause}. If this repeats, run `tabwright install` and \
         reload the extension, so that both sides are of one version."
    ))
}
