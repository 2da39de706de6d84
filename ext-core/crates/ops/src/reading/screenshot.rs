//! screenshot: the whole as an artifact, and inline what a client can take.

use engine::call::host;
use engine::read::labels;
use engine::read::picture::{self, Picture, Subject};
use wire::choices::{Delivery, ImageFormat};
use wire::{Content, Rect};

use crate::prelude::*;
use crate::shown::saving::Saving;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Screenshot {
    pub target: Option<Locator>,
    #[serde(default)]
    pub full_page: bool,
    /// Draws refs on the picture.
    #[serde(default)]
    pub labels: bool,
    #[serde(default)]
    pub format: ImageFormat,
    #[schemars(range(min = 0, max = 100))]
    pub quality: Option<u8>,
    pub delivery: Option<Delivery>,
    #[serde(flatten)]
    pub saving: Saving,
    /// A part of the viewport.
    #[schemars(skip)]
    pub clip: Option<Rect>,
}

impl Op for Screenshot {
    const SPEC: &'static Spec =
        &Spec::read("screenshot", "Take a picture of the viewport or an element.").step("").mode();
    type Output = Pictured;

    fn check(&self) -> Result<()> {
        require(
            self.target.is_none() || self.saving.extension().is_none_or(|it| it != "pdf"),
            "A PDF holds the whole page, so it takes no target.",
        )?;
        self.saving.check(&["png", "jpg", "jpeg", "webp", "pdf"])
    }

    fn tier(&self) -> Tier {
        self.saving.tier()
    }

    async fn run(&self, call: &Call) -> Result<Pictured> {
        if let Some(path) = self.saving.as_pdf(call).await? {
            return Ok(Pictured { path: Some(path), ..Pictured::default() });
        }
        let format = match self.saving.extension().as_deref() {
            Some("png") => ImageFormat::Png,
            Some("webp") => ImageFormat::Webp,
            Some(_) => ImageFormat::Jpeg,
            None => self.format,
        };
        let subject = match (&self.target, self.clip) {
            (Some(target), _) => Subject::Element(target),
            (None, Some(clip)) => Subject::Area(clip),
            (None, None) if self.full_page => Subject::Page,
            (None, None) => Subject::Viewport,
        };
        let mut taken = picture::take(call, &subject, format, self.quality.unwrap_or(80)).await?;
        if self.labels {
            labels::draw(call, &mut taken).await?;
        }
        let Picture { width, height, mut density, .. } = taken;
        if let Some(file) = self.saving.file() {
            require(
                taken.image.mime_type == format!("image/{format}"),
                "The picture is too large for PNG. Save it as .jpg.",
            )?;
            let path = Some(host::save(call, file, Content::Base64(taken.image.base64)).await?);
            return Ok(Pictured { width, height, path, ..Pictured::default() });
        }
        // At one pixel to each of the page's, a point in the picture is a target as it stands.
        let shrink = if matches!(subject, Subject::Viewport) && density > 1.01 { 1.0 / density } else { 1.0 };
        let stored =
            host::store_artifact(call, &taken.image.mime_type, Content::Base64(taken.image.base64.clone()));
        let inline = async {
            if self.delivery == Some(Delivery::Artifact) {
                Ok(None)
            } else {
                picture::attach(call, &taken, shrink).await
            }
        };
        let (stored, inline) = futures::join!(stored, inline);
        if let Some(shrink) = inline?.filter(|shrink| *shrink < 1.0) {
            density *= shrink;
            call.note(format!(
                "The inline picture is scaled to {:.0}%. The artifact has the full size.",
                shrink * 100.0
            ));
        }
        let scale = ((density - 1.0).abs() > 0.005).then(|| (density * 1000.0).round() / 1000.0);
        match stored {
            Err(error) if call.images.borrow().is_empty() => Err(error),
            stored => Ok(Pictured {
                width,
                height,
                scale,
                artifact_error: stored.as_ref().err().map(Error::to_json),
                screenshot: stored.ok(),
                path: None,
            }),
        }
    }
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pictured {
    #[serde(skip_serializing_if = "says_nothing")]
    pub width: u32,
    #[serde(skip_serializing_if = "says_nothing")]
    pub height: u32,
    pub path: Option<String>,
    scale: Option<f64>,
    pub screenshot: Option<FreeForm>,
    artifact_error: Option<FreeForm>,
}

impl Output for Pictured {}
