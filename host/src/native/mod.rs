//! The native-messaging host, which the browser starts and speaks to on stdin and stdout. It relays a
//! profile, or runs one errand.

mod errand;

use futures::StreamExt;
use tokio::io::BufReader;
use wire::chunks::Chunk;

use self::errand::Errand;
use crate::bridge::framing;
use crate::bridge::relay::{self, Route};
use crate::home::Home;
use crate::{managed, util};

pub async fn serve() -> anyhow::Result<()> {
    let home = Home::locate()?;
    let (input, mut output) = rmcp::transport::io::stdio_pipes();
    let mut input = BufReader::new(input);
    let Ok(first) = framing::read(&mut input).await else { return Ok(()) };
    if let Ok(errand) = serde_json::from_slice::<Errand>(&first) {
        return Ok(framing::write(&mut output, &errand.run(&home).await).await?);
    }
    let later = futures::stream::unfold(input, |mut input| async {
        Some((framing::read(&mut input).await.ok()?, input))
    });
    let incoming = futures::stream::iter([first]).chain(later);
    let outgoing = futures::sink::unfold(output, |mut output, chunk: Chunk| async move {
        framing::write(&mut output, &chunk).await.map(|()| output)
    });
    let route = Route::Native { managed: std::env::var_os(managed::MARKER).is_some() };
    tokio::select! {
        outcome = relay::serve(&home, route, incoming, outgoing) => outcome,
        () = util::termination() => Ok(()),
    }
}
