//! Draws each control's ref on a picture. The page is not touched.

use chrome::api::{self, Label};
use tab::read::{geometry, sight};
use tab::state::model::Depth;
use wire::{NodeId, Rect, Result};

use crate::call::gate::Call;
use crate::read::picture::Picture;

const MAX_CONTROLS: usize = 1500;
/// More would hide the picture.
const MAX_LABELS: usize = 250;

pub async fn draw(call: &Call, picture: &mut Picture) -> Result<()> {
    let tab = call.page(Depth::Thorough).await?;
    let controls: Vec<NodeId> = {
        let page = &tab.model().page;
        let controls = page.tree().iter().filter(|it| it.is_interactive() && it.tag != "option");
        let (in_view, others): (Vec<_>, Vec<_>) =
            controls.map(|it| it.id).partition(|id| page.in_viewport(*id));
        in_view.into_iter().chain(others).take(MAX_CONTROLS).collect()
    };
    let (seen, boxes) =
        (sight::seen_among(&tab, &controls).await?, geometry::describe(&tab, &controls, false).await?);
    let (scale, corner) = (picture.density, picture.corner);
    let mut labels: Vec<Label> = tab.read_with_refs(|tree, refs| {
        let label = |(id, rect): (&NodeId, Option<Rect>)| {
            let Rect { x, y, width, height } = rect.filter(|it| seen.contains(id) && it.width >= 1.0)?;
            let area = Rect {
                x: (x - corner.x) * scale,
                y: (y - corner.y) * scale,
                width: width * scale,
                height: height * scale,
            };
            let is_inside = area.x + area.width > 0.0
                && area.y + area.height > 0.0
                && area.x < picture.width.into()
                && area.y < picture.height.into();
            let node = tree.get(*id).filter(|_| is_inside)?;
            Some(Label { text: refs.of(tree, node).to_string(), area })
        };
        controls.iter().zip(boxes.into_iter().map(|it| Some(it?.rect))).filter_map(label).collect()
    });
    if labels.len() > MAX_LABELS {
        call.note(format!("Only {MAX_LABELS} of {} controls are labelled. Give a target.", labels.len()));
        labels.truncate(MAX_LABELS);
    }
    let image = &mut picture.image;
    image.base64 =
        call.browser().call(api::draw_labels(&image.base64, &image.mime_type, &labels, scale)).await?;
    Ok(())
}
