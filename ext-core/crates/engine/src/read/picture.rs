//! Takes a picture of a page, and fits it into a reply.

use chrome::cdp::page::Clip;
use chrome::{api, cdp, probe};
use tab::Tab;
use tab::network::interception;
use tab::read::geometry;
use tab::state::model::Depth;
use wire::choices::ImageFormat;
use wire::frames::Image;
use wire::{Code, Error, Locator, Point, Rect, Result};

use crate::call::attempt;
use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element;
use crate::miss::{self, Attempt};
use crate::read::covers;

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

pub enum Subject<'s> {
    Viewport,
    Page,
    Element(&'s Locator),
    /// From the viewport's corner.
    Area(Rect),
}

pub struct Picture {
    pub image: Image,
    pub width: u32,
    pub height: u32,
    /// Its pixels to each of the page's.
    pub density: f64,
    /// Where its corner is, from the viewport's.
    pub corner: Point,
}

/// Its size, from its own corner.
pub async fn viewport(tab: &Tab) -> Result<Rect> {
    let viewport = tab.send(None, cdp::page::layout_metrics()).await?.css_layout_viewport;
    Ok(Rect { width: viewport.client_width, height: viewport.client_height, ..Rect::default() })
}

pub async fn take(
    call: &Call,
    subject: &Subject<'_>,
    mut format: ImageFormat,
    quality: u8,
) -> Result<Picture> {
    let tab = call.page(Depth::Quick).await?;
    let part = match subject {
        Subject::Element(target) => {
            Some(attempt::retry(call, async || area_of(call, &tab, target).await).await?)
        }
        Subject::Area(rect) => Some(*rect),
        Subject::Viewport | Subject::Page => None,
    };
    let metrics = tab.send(None, cdp::page::layout_metrics()).await?;
    let seen = &metrics.css_visual_viewport;
    let viewport =
        Rect { x: seen.page_x, y: seen.page_y, width: seen.client_width, height: seen.client_height };
    let whole =
        matches!(subject, Subject::Page).then_some(Rect { x: 0.0, y: 0.0, ..metrics.css_content_size });
    let area = part.map(|rect| Rect { x: rect.x + viewport.x, y: rect.y + viewport.y, ..rect }).or(whole);
    let zoom = Some(seen.zoom).filter(|zoom| *zoom > 0.0).unwrap_or(1.0);
    let ratio = Some(metrics.visual_viewport.client_width / viewport.width)
        .filter(|it| it.is_normal())
        .unwrap_or(1.0);
    if format == ImageFormat::Png
        && area.is_some_and(|it| it.width * it.height * ratio * ratio > MAX_PNG_PIXELS)
    {
        format = ImageFormat::Jpeg;
        call.note("The picture is too large for PNG, and was taken as JPEG.");
    }
    let command =
        cdp::page::screenshot(format, quality, area.map(|area| clip_to(area, viewport, zoom, ratio)));
    let base64 = covers::covering_secrets(call, &tab, async || tab.send(None, command).await)
        .await?
        .ok_or_else(no_picture)?;
    // The page may have moved on while it was drawn.
    tab.check_origin()?;
    interception::check_frames(&tab)?;
    let image = Image { mime_type: format!("image/{format}"), base64 };
    let (width, height) = size_of(&image)?;
    let css_width = match (area, tab.top_world()) {
        (Some(area), _) => area.width,
        // The picture includes the scroll bar.
        (None, Some(top)) => tab.probe(probe::viewport(top.document)).await?.width,
        (None, None) => viewport.width,
    };
    let corner = area.map(|it| Point { x: it.x - viewport.x, y: it.y - viewport.y }).unwrap_or_default();
    Ok(Picture { image, width, height, density: f64::from(width) / css_width, corner })
}

fn clip_to(Rect { x, y, width, height }: Rect, viewport: Rect, zoom: f64, ratio: f64) -> Clip {
    let scale = (MAX_SIDE / (width.max(height) * ratio + 2.0))
        .min((MAX_PIXELS / (width * height)).sqrt() / ratio)
        .min(1.0);
    let fits = x >= viewport.x
        && y >= viewport.y
        && x + width <= viewport.x + viewport.width + 1.0
        && y + height <= viewport.y + viewport.height + 1.0;
    Clip {
        area: Rect { x: x * zoom, y: y * zoom, width: width * zoom, height: height * zoom },
        scale,
        is_beyond_viewport: !fits,
    }
}

async fn area_of(call: &Call, tab: &Tab, target: &Locator) -> Attempt<Rect> {
    let node = element::locate(call, target, Want::READ).await?.node;
    tab.probe(probe::bring_into_view(node)).await?;
    let rect = geometry::rect_of(tab, node).await?.ok_or_else(|| miss::left_page(tab, node))?;
    if rect.width < 1.0 || rect.height < 1.0 {
        Err(miss::hidden(tab, &tab.words_for(node)))
    } else {
        Ok(rect)
    }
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
pub async fn attach(call: &Call, picture: &Picture, shrink: f64) -> Result<Option<f64>> {
    let (image, width, height) = (&picture.image, f64::from(picture.width), f64::from(picture.height));
    let room = MAX_INLINE_CHARS.saturating_sub(call.images.borrow().iter().map(|it| it.base64.len()).sum());
    let mut shrink = (MAX_INLINE_SIDE / width.max(height)).min(shrink);
    let mut mime_type = if shrink == 1.0 { JPEG } else { &image.mime_type };
    let mut fitted = (shrink == 1.0).then(|| image.clone());
    for _ in 0..6 {
        if call.images.borrow().len() >= MAX_IMAGES || room < 10_000 {
            break;
        }
        if let Some(fitted) = fitted.take().filter(|fitted| fitted.base64.len() <= room) {
            call.images.borrow_mut().push(fitted);
            return Ok(Some(shrink));
        }
        let side = |length: f64| (length * shrink).round().max(1.0);
        let resized = call
            .browser()
            .call(api::resize_image(&image.base64, side(width), side(height), mime_type))
            .await?;
        let base64 = resized.unwrap_or_default();
        if base64.len() > room && mime_type == JPEG {
            shrink *= (room as f64 / base64.len() as f64).sqrt() * 0.9;
        }
        fitted = Some(Image { mime_type: std::mem::replace(&mut mime_type, JPEG).into(), base64 });
    }
    call.note("This reply has no room for another picture. Read its artifact.");
    Ok(None)
}
