//! What a call asks of its client's native process.

use policy::secrets::Source;
use serde::de::DeserializeOwned;
use wire::diagnostics::Analysis;
use wire::files::{FileName, FileRequest, Saved};
use wire::frames::HostRequest;
use wire::text::quote;
use wire::{Code, Content, FreeForm, Result};

use crate::call::gate::Call;

/// Stores content in the host, and returns the host's description of it.
pub async fn store_artifact(call: &Call, mime_type: &str, content: Content) -> Result<FreeForm> {
    let (session, id) = (call.session.id.clone(), call.engine.random_id(16));
    let content = without_secrets(call, content);
    call.ask_host(HostRequest::StoreArtifact { session, id, mime_type: mime_type.to_owned(), content }).await
}

pub async fn files<T: DeserializeOwned>(call: &Call, request: FileRequest) -> Result<T> {
    // The side panel answers nothing, and an older program cannot parse the request.
    let lacking = || {
        Code::VersionMismatch
            .error("This needs a client of a current tabwright program, which has the files.")
    };
    match call.ask_host(HostRequest::Files(request)).await {
        Err(error) if error.code == Code::MalformedFrame => Err(lacking()),
        answer => T::deserialize(answer?).map_err(|_| lacking()),
    }
}

/// Returns the file's whole path.
pub async fn save(call: &Call, file: FileName, content: Content) -> Result<String> {
    let content = without_secrets(call, content);
    let Saved { path, .. } = files(call, FileRequest::Save { file, content }).await?;
    call.resolved(Some(format!("file {}", quote(&path, 200))));
    Ok(path)
}

pub async fn analyse(call: &Call, analysis: Analysis) -> Result<FreeForm> {
    call.ask_host(HostRequest::Analyse(analysis)).await
}

pub async fn profiles(call: &Call) -> Result<FreeForm> {
    call.ask_host(HostRequest::ListProfiles).await
}

/// For an artifact. JSON stays JSON.
fn without_secrets(call: &Call, content: Content) -> Content {
    let secrets = call.secrets();
    let Content::Text(mut text) = content else { return content };
    if !secrets.is_empty() {
        match serde_json::from_str::<FreeForm>(&text) {
            Ok(mut json) => {
                if secrets.hide_in_json(&mut json, Source::Reply) {
                    text = json.to_string();
                }
            }
            Err(_) => drop(secrets.hide_in(&mut text, Source::Page)),
        }
    }
    Content::Text(text)
}
