//! The state that a question is about, in the page's own words. If it changes, the answer is void.

use chrome::cdp;
use page::Role;
use page::view::situation::{self, Filled, amounts_in, timeless};
use tab::Tab;
use wire::choices::ImageFormat;
use wire::text::clip;
use wire::times::person::PICTURE_MS;
use wire::{NodeId, Point, redact};

use crate::state::question::{Detail, Glimpse};

const SHOWN_AMOUNTS: usize = 3;
const SHOWN_FIELDS: usize = 10;
const SHOWN_LINES: usize = 4;
const TEXT_CHARS: usize = 300;
const JPEG_QUALITY: u8 = 55;

#[derive(Default)]
pub struct Circumstances {
    pub shown: Vec<Detail>,
    /// With more of the page than a question has room for.
    pub state: Vec<String>,
    /// The digits of each sum of money that is shown.
    pub sums: Vec<String>,
}

pub fn of(tab: &Tab, control: NodeId) -> Circumstances {
    tab.read(|tree| {
        let Some(node) = tree.get(control) else { return Circumstances::default() };
        let (setting, wording) = (situation::setting(tree, node), situation::wording(tree, node));
        let (mut fields, is_near) = (situation::all_fields(tree, node), |it: &Filled| {
            setting.fields.iter().any(|near| near.id == it.id)
        });
        // Most lists hold what the page put there.
        fields.sort_by_key(|it| (!is_near(it), it.role == Role::Combobox));
        let field = |it: &Filled| format!("{}: {}", it.label, it.value);

        let mut shown = Vec::new();
        let mut show = |label, text: &str| {
            let is_new = !text.is_empty() && !shown.iter().any(|it: &Detail| it.text.contains(text));
            shown.extend(is_new.then(|| Detail { label, text: clip(text, TEXT_CHARS).into_owned() }));
        };
        match &setting.dialog {
            Some(dialog) => [&dialog.title, &dialog.text].into_iter().for_each(|text| show("Dialog", text)),
            None => show("Heading", &setting.heading),
        }
        show("Row", &setting.row);
        if setting.dialog.is_none() && setting.row.is_empty() {
            let nearest =
                wording.before.iter().rev().take_while(|line| **line != setting.heading).take(SHOWN_LINES);
            show(
                "Above it",
                &Vec::from_iter(
                    Vec::from_iter(nearest).into_iter().rev().map(|line| clip(line, TEXT_CHARS / 2)),
                )
                .join(" / "),
            );
        }
        wording.amounts.iter().take(SHOWN_AMOUNTS).for_each(|line| show("Amount", line));
        fields.iter().take(SHOWN_FIELDS).for_each(|it| show("Field", &field(it)));
        let unshown = fields.len().saturating_sub(SHOWN_FIELDS);
        shown.extend((unshown > 0).then(|| Detail { label: "Further fields", text: unshown.to_string() }));
        shown.push(Detail { label: "Page", text: redact::url(&address_of(tab, control)).into_owned() });

        let texts = shown
            .iter()
            .map(|it| &it.text)
            .chain(&wording.before)
            .chain(&wording.after)
            .chain(&wording.amounts);
        let state =
            texts.map(|text| timeless(text)).chain(fields.iter().map(field)).chain([tab.url()]).collect();
        let sums =
            shown.iter().flat_map(|it| amounts_in(&it.text)).chain(amounts_in(&tree.label(node))).collect();
        Circumstances { shown, state, sums }
    })
}

/// Of the node's frame. A frame that its parent wrote has its parent's.
pub fn address_of(tab: &Tab, node: NodeId) -> String {
    let frames = &tab.state.borrow().frames;
    let own = frames.world_of(node.document).and_then(|world| frames.get(&world.frame));
    let lineage = std::iter::successors(own, |frame| frames.get(frame.parent.as_ref()?));
    lineage
        .take(100)
        .map(|frame| frame.url.clone())
        .find(|url| policy::sites::site_of(url).is_some())
        .unwrap_or_else(|| tab.url())
}

/// It goes only to the extension's own pages, so nothing in it is covered.
pub async fn glimpse(tab: &Tab, point: Option<Point>) -> Option<Glimpse> {
    let asked = async {
        futures::try_join!(
            tab.send(None, cdp::page::screenshot(ImageFormat::Jpeg, JPEG_QUALITY, None)),
            tab.send(None, cdp::page::layout_metrics())
        )
    };
    let (jpeg, metrics) = tab.browser().within(PICTURE_MS, asked).await?.ok()?;
    let view = metrics.css_visual_viewport;
    Some(Glimpse {
        jpeg: jpeg?,
        point: point.map(|it| (it.x / view.client_width, it.y / view.client_height)),
    })
}
