//! The client on stdin and stdout. rmcp's own transport drops a line that it cannot parse.

use std::{io, sync::Arc};

use futures::future::{BoxFuture, FutureExt};
use rmcp::{
    ErrorData, RoleServer,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    transport::{
        Transport,
        io::{StdioReader, StdioWriter, stdio_pipes},
    },
};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    sync::Mutex,
};

use super::unreadable;
use crate::client::oversized;

/// Longer than any request that a client accepts, so that its refusal is the one that a caller sees.
const MAX_LINE_BYTES: usize = 16 << 20;
/// Of a longer line, this much is kept, for its id.
const KEPT_BYTES: usize = 8 << 10;

/// `receive` can be dropped at any await, so all that it has under way is here.
pub struct Stdio {
    input: BufReader<StdioReader>,
    output: Arc<Mutex<StdioWriter>>,
    line: Vec<u8>,
    is_too_long: bool,
    refusing: Option<tokio::task::JoinHandle<io::Result<()>>>,
}

impl Stdio {
    pub fn open() -> Self {
        let (input, output) = stdio_pipes();
        let (input, output) = (BufReader::new(input), Arc::new(Mutex::new(output)));
        Self { input, output, line: Vec::new(), is_too_long: false, refusing: None }
    }

    fn write(&self, message: ServerJsonRpcMessage) -> BoxFuture<'static, io::Result<()>> {
        let output = self.output.clone();
        async move {
            let mut line = serde_json::to_vec(&message)?;
            line.push(b'\n');
            let mut output = output.lock().await;
            output.write_all(&line).await?;
            output.flush().await
        }
        .boxed()
    }

    /// `None` at the end of the input.
    async fn read_line(&mut self) -> Option<Vec<u8>> {
        while !self.line.ends_with(b"\n") {
            if self.line.len() > MAX_LINE_BYTES {
                self.line.truncate(KEPT_BYTES);
                self.is_too_long = true;
            }
            let room = (MAX_LINE_BYTES + 1 - self.line.len()) as u64;
            (&mut self.input).take(room).read_until(b'\n', &mut self.line).await.ok().filter(|it| *it > 0)?;
        }
        Some(std::mem::take(&mut self.line))
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.write(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusing) = &mut self.refusing {
                let written = refusing.await;
                self.refusing = None;
                written.ok()?.ok()?;
            }
            let mut line = self.read_line().await?;
            let was_too_long = std::mem::take(&mut self.is_too_long);
            if was_too_long {
                line.truncate(KEPT_BYTES);
            }
            // A stray line of text, as a wrapper script prints, is no request.
            if !line.contains(&b'{') {
                continue;
            }
            let mut refusal = match unreadable::parse(&line) {
                Ok(message) if !was_too_long => return Some(message),
                Err(Some(refusal)) => *refusal,
                _ => continue,
            };
            if let (ServerJsonRpcMessage::Error(refusal), true) = (&mut refusal, was_too_long) {
                refusal.error = ErrorData::invalid_request(oversized().message, None);
            }
            self.refusing = Some(tokio::spawn(self.write(refusal)));
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.lock().await.flush().await
    }
}
