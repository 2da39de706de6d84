//! Forgets the session's downloads. The files stay.

use engine::read::records;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ClearDownloads {}

impl Op for ClearDownloads {
    const SPEC: &'static Spec = &Spec::read("clear-downloads", "Forget the session's downloads.");
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        records::forget_downloads(call);
        Ok(())
    }
}
