//! The relay as a native-messaging host: the browser starts it, and speaks on stdin and stdout.

use ext_core::protocol::chunks::Chunk;
use tokio::io::BufReader;

use super::{
    relay::{self, Route},
    wire,
};
use crate::{home::Home, managed, util};

pub async fn serve() -> anyhow::Result<()> {
    let (input, output) = rmcp::transport::io::stdio_pipes();
    let incoming = futures::stream::unfold(BufReader::new(input), |mut input| async {
        Some((wire::read(&mut input).await.ok()?, input))
    });
    let outgoing = futures::sink::unfold(output, |mut output, chunk: Chunk| async move {
        wire::write(&mut output, &chunk).await.map(|()| output)
    });
    let route = Route::Native { managed: std::env::var_os(managed::MARKER).is_some() };
    let home = Home::locate()?;
    tokio::select! {
        outcome = relay::serve(&home, route, incoming, outgoing) => outcome,
        () = util::termination() => Ok(()),
    }
}
