//! screenshot: the whole as an artifact, and inline what a client can take.

use policy::Tier;
use serde_json::{Value, json};
use wire::frames::{Content, Image};
use wire::step::{Arg, Delivery, ImageFormat, Step, Target};
use wire::{Code, Error, Result};

use super::{Effect, Operation, needs_nothing};
use crate::engine::reply::Output;
use crate::engine::tab::{Look, Rect};
use crate::engine::target::Want;
use crate::engine::{Cx, Tab};

/// Just under the largest texture that Chromium draws, and the largest WebP.
const MAX_SIDE: f64 = 16_380.0;
const MAX_PIXELS: f64 = 24e6;
/// A PNG of more, if they are noise, is larger than a message to the host may be.
const MAX_PNG_PIXELS: f64 = 10e6;
const MAX_INLINE_SIDE: f64 = 1990.0;
/// Of all the images in one reply, in base64.
const MAX_INLINE_CHARS: usize = 900_000;
const MAX_IMAGES: usize = 4;
const JPEG: &str = "image/jpeg";

pub const SCREENSHOT: Operation = Operation {
    name: "screenshot",
    takes: &[Arg::Target, Arg::FullPage, Arg::Format, Arg::Quality, Arg::Delivery],
    help: "",
    tier: Tier::Read,
    effect: Effect::None,
    prepare: needs_nothing,
    run: |cx, step| Box::pin(screenshot(cx, step)),
};

pub async fn screenshot(cx: &Cx, step: &Step) -> Result<Output> {
    let tab = cx.page(Look::Quick).await?;
    let element = match &step.target {
        Some(target) => Some(cx.patiently(step, async || area_of(cx, &tab, target).await).await?),
        None => step.clip,
    };
    let metrics = tab.send(None, "Page.getLayoutMetrics", json!({})).await?;
    let number = |part: &str, key: &str| metrics[part][key].as_f64().unwrap_or_default();
    let seen = |key: &str| number("cssVisualViewport", key);
    let viewport =
        Rect { x: seen("pageX"), y: seen("pageY"), width: seen("clientWidth"), height: seen("clientHeight") };
    let whole = Rect {
        width: number("cssContentSize", "width"),
        height: number("cssContentSize", "height"),
        ..Rect::default()
    };
    let area = match element {
        Some(rect) => Some(Rect { x: rect.x + viewport.x, y: rect.y + viewport.y, ..rect }),
        None => (step.full_page == Some(true)).then_some(whole),
    };
    let zoom = Some(seen("zoom")).filter(|zoom| *zoom > 0.0).unwrap_or(1.0);
    let ratio = Some(number("visualViewport", "clientWidth") / viewport.width)
        .filter(|it| it.is_normal())
        .unwrap_or(1.0);

    let mut format = step.format.unwrap_or_default();
    if format == ImageFormat::Png
        && area.is_some_and(|it| it.width * it.height * ratio * ratio > MAX_PNG_PIXELS)
    {
        format = ImageFormat::Jpeg;
        cx.note("The picture is too large for PNG, and was taken as JPEG.");
    }
    let mut wanted = json!({"format": format.to_string(), "optimizeForSpeed": area.is_none()});
    if format != ImageFormat::Png {
        wanted["quality"] = step.quality.unwrap_or(80).into();
    }
    if let Some(Rect { x, y, width, height }) = area {
        let scale = (MAX_SIDE / (width.max(height) * ratio + 2.0))
            .min((MAX_PIXELS / (width * height)).sqrt() / ratio)
            .min(1.0);
        wanted["clip"] = json!({"x": x * zoom, "y": y * zoom, "width": width * zoom, "height": height * zoom, "scale": scale});
        let fits = x >= viewport.x
            && y >= viewport.y
            && x + width <= viewport.x + viewport.width + 1.0
            && y + height <= viewport.y + viewport.height + 1.0;
        wanted["captureBeyondViewport"] = (!fits).into();
    }
    let picture = async || tab.send(None, "Page.captureScreenshot", wanted).await;
    let Value::String(base64) = cx.covering_secrets(&tab, picture).await?["data"].take() else {
        return Err(no_picture());
    };
    // The page may have moved on while it was drawn.
    tab.check_origin()?;
    tab.check_frames()?;

    let image = Image { mime_type: format!("image/{format}"), base64 };
    let (width, height) = size_of(&image)?;
    let mut output = Output::default().with("width", width).with("height", height);
    let css_width = match (area, tab.top_world()) {
        (Some(area), _) => area.width,
        // The picture includes the scroll bar.
        (None, Some(top)) => {
            tab.probe::<Value>(top.document, "viewport", json!([])).await?["width"].as_f64().unwrap_or(1.0)
        }
        (None, None) => viewport.width,
    };
    let mut pixels_per_css = f64::from(width) / css_width;
    // At one pixel to each of the page's, a point in the picture is a target as it stands.
    let shrink = if area.is_none() && pixels_per_css > 1.01 { 1.0 / pixels_per_css } else { 1.0 };
    let stored = cx.store_artifact(&image.mime_type, Content::Base64(image.base64.clone()));
    let inline = async {
        match step.delivery {
            Some(Delivery::Artifact) => Ok(None),
            _ => attach(cx, &image, width.into(), height.into(), shrink).await,
        }
    };
    let (stored, inline) = futures::join!(stored, inline);
    if let Some(shrink) = inline?.filter(|shrink| *shrink < 1.0) {
        pixels_per_css *= shrink;
        cx.note(format!(
            "The inline picture is scaled to {:.0}%. The artifact has the full size.",
            shrink * 100.0
        ));
    }
    if (pixels_per_css - 1.0).abs() > 0.005 {
        output = output.with("scale", (pixels_per_css * 1000.0).round() / 1000.0);
    }
    match stored {
        Ok(artifact) => Ok(output.with("screenshot", artifact)),
        Err(error) if cx.images.borrow().is_empty() => Err(error),
        Err(error) => Ok(output.with("artifactError", error.to_json())),
    }
}

async fn area_of(cx: &Cx, tab: &Tab, target: &Target) -> Result<Rect> {
    let node = cx.locate(target, Want::READ).await?.node;
    tab.probe::<()>(node.document, "bringIntoView", json!([node.local])).await?;
    let rect = tab.rect_of(node).await?.ok_or_else(|| tab.left_page(node))?;
    if rect.width < 1.0 || rect.height < 1.0 { Err(tab.hidden(&tab.words_for(node))) } else { Ok(rect) }
}

fn no_picture() -> Error {
    Code::BrowserOperationFailed.error("Chromium gave no picture. Try a smaller area.")
}

fn size_of(image: &Image) -> Result<(u32, u32)> {
    use base64::Engine;
    // A colour profile may come before the size.
    let head = image.base64.get(..16_000).unwrap_or(&image.base64);
    let size = base64::prelude::BASE64_STANDARD
        .decode(head)
        .ok()
        .and_then(|bytes| imagesize::blob_size(&bytes).ok());
    let size = size.ok_or_else(no_picture)?;
    Ok((size.width as u32, size.height as u32))
}

/// Adds the picture to the reply, and returns by how much it was shrunk; `None` if there was no room.
async fn attach(cx: &Cx, image: &Image, width: f64, height: f64, shrink: f64) -> Result<Option<f64>> {
    let room = MAX_INLINE_CHARS.saturating_sub(cx.images.borrow().iter().map(|it| it.base64.len()).sum());
    let mut shrink = (MAX_INLINE_SIDE / width.max(height)).min(shrink);
    let mut mime_type = if shrink == 1.0 { JPEG } else { &image.mime_type };
    let mut fitted = (shrink == 1.0).then(|| image.clone());
    for _ in 0..6 {
        if cx.images.borrow().len() >= MAX_IMAGES || room < 10_000 {
            break;
        }
        if let Some(fitted) = fitted.take().filter(|fitted| fitted.base64.len() <= room) {
            cx.images.borrow_mut().push(fitted);
            return Ok(Some(shrink));
        }
        let side = |length: f64| (length * shrink).round().max(1.0);
        let resized = cx
            .engine
            .browser
            .api("worker.resizeImage", json!([image.base64, side(width), side(height), mime_type]))
            .await?;
        let base64 = resized.as_str().unwrap_or_default().to_owned();
        if base64.len() > room && mime_type == JPEG {
            shrink *= (room as f64 / base64.len() as f64).sqrt() * 0.9;
        }
        fitted = Some(Image { mime_type: std::mem::replace(&mut mime_type, JPEG).into(), base64 });
    }
    cx.note("This reply has no room for another picture. Read its artifact.");
    Ok(None)
}
