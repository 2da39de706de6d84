//! upload.

use engine::act::upload;

use crate::prelude::*;

const WORDS: &[Word] = &[
    Word("name", "target", "The element."),
    Word("files", "files", "Absolute paths, in quotes if they have spaces."),
];

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Upload {
    pub target: Locator,
    /// Absolute paths.
    #[schemars(length(min = 1, max = 20))]
    pub files: Vec<String>,
}

impl Op for Upload {
    const SPEC: &'static Spec =
        &Spec::write("upload", Effect::MayNavigate, "Give files to a file input, its button or a drop zone.")
            .step("files, to an input, a button or a drop zone")
            .shell(ShellForm::new("Act", "upload", WORDS, "Gave the files to {target}"));
    type Output = Uploaded;

    async fn run(&self, call: &Call) -> Result<Uploaded> {
        Ok(Uploaded { files: upload::upload(call, &self.target, &self.files).await? })
    }
}

#[derive(Serialize)]
pub struct Uploaded {
    files: Vec<String>,
}

impl Output for Uploaded {}
