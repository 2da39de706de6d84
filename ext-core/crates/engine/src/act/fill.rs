//! Gives a field of any kind its value, and reads it back.

use chrome::probe::FieldKind;
use futures::future::OptionFuture;
use wire::locator::given;
use wire::text::{quote, with_line_feeds};
use wire::{Code, Locator, NodeId};

use crate::act::editing::wish::{self, Entry, Filled, Wish};
use crate::act::editing::{field, focus};
use crate::act::lists::choosing;
use crate::act::widgets::{self, toggle};
use crate::act::{cells, vetting};
use crate::call::attempt;
use crate::call::gate::Call;
use crate::call::spec::Sequel;
use crate::locate::judging::Act;
use crate::miss::{Attempt, Miss, Obstacle};

/// Returns the field.
pub async fn fill(call: &Call, target: &Locator, value: &str, entry: Entry) -> Attempt<NodeId> {
    let value = &with_line_feeds(value);
    vetting::will_enter(call, value);
    let (node, filled) = match enter(call, target, value, entry).await? {
        (node, Some(filled)) => (node, filled),
        (cell, None) => return Box::pin(fill_cell(call, target, cell, value)).await.map(|()| cell),
    };
    if let Filled::NeedsText { lacks_option } = filled {
        enter_as_text(call, target, value, entry).await?;
        if lacks_option {
            call.note(format!("{} was entered as text, as the list has no such option.", quote(value, 40)));
        }
    }
    Ok(node)
}

async fn fill_cell(call: &Call, target: &Locator, cell: NodeId, value: &str) -> Attempt<()> {
    let open = cells::open(call, cell).await?;
    let entry = Entry { sequel: Sequel::Keys, ..Entry::plain(call) };
    if let (_, Some(Filled::NeedsText { .. })) = enter(call, &open.editor, value, entry).await? {
        enter_as_text(call, &open.editor, value, entry).await?;
    }
    open.commit(call, target, value).await
}

/// Chooses an option. A field that only suggests its options gets their text.
pub async fn select(call: &Call, target: &Locator, wanted: &str) -> Attempt<()> {
    if given(&target.column).is_some() {
        return Box::pin(fill(call, target, wanted, Entry::plain(call))).await.map(drop);
    }
    vetting::will_enter(call, wanted);
    match choosing::choose(call, target, wanted).await? {
        Filled::Done => Ok(()),
        Filled::NeedsText { .. } => {
            enter_as_text(call, target, &with_line_feeds(wanted), Entry::plain(call)).await
        }
    }
}

/// For a list's search box, which must keep the focus.
async fn enter_as_text(call: &Call, target: &Locator, value: &str, entry: Entry) -> Attempt<()> {
    enter(call, target, value, Entry { sequel: Sequel::Keys, ..entry }).await.map(drop)
}

/// Gives `None` with a cell whose editor is yet to be opened.
async fn enter(
    call: &Call,
    target: &Locator,
    value: &str,
    entry: Entry,
) -> Attempt<(NodeId, Option<Filled>)> {
    let attempt = async || {
        let (tab, located, field) = match field::locate(call, target).await {
            Err(miss) if miss.is(Obstacle::Ambiguous) => {
                let radio = choosing::radio_of(&*call.chosen_tab()?, target, value).await?.ok_or(miss)?;
                return Ok((radio, Some(wish::rest(toggle::set(call, radio, target, true)))));
            }
            found => found?,
        };
        // A list's choice is vetted as that, once the option is known.
        if field.kind != FieldKind::Select && field.kind != FieldKind::Toggle {
            vetting::vet(call, &tab, field.node, Act::Typing).await?;
        }
        let role = tab.read(|tree| tree.get(field.node).map(|it| it.role).unwrap_or_default());
        let (node, wish) = (field.node, Wish { call, target, value, entry, tab, located, field, role });
        match widgets::ALL.iter().find(|widget| (widget.suits)(&wish)) {
            Some(widget) => {
                let tab = wish.tab.clone();
                match (widget.begin)(wish).await {
                    Err(Miss::Failed(error)) if error.details.contains_key(focus::HOLDER) => {
                        let stand_in = focus::stand_in_for(&tab, node)
                            .await
                            .and_then(|it| tab.locator_of(it))
                            .ok_or(error)?;
                        let filling =
                            async move { Box::pin(fill(call, &stand_in, value, entry)).await.map(drop) };
                        Ok((node, Some(wish::rest(filling))))
                    }
                    rest => Ok((node, Some(rest?))),
                }
            }
            None if wish.field.kind == FieldKind::Terminal => Err(Miss::failed(
                Code::TargetUnsuitable,
                format!("{} is a terminal, which has no value. Use type.", wish.tab.words_for(node)),
            )),
            None => {
                // A name that happens to be some cell's text was meant as a field's.
                let is_meant = given(&target.name).or(given(&target.query)).is_none() || target.has_place();
                let cell = cells::editable_at(&wish.tab, located.node).filter(|_| is_meant);
                cell.map(|cell| (cell, None)).ok_or_else(|| field::not_a_field(&wish.tab, located.node))
            }
        }
    };
    let (node, rest) = attempt::retry(call, attempt).await?;
    Ok((node, OptionFuture::from(rest).await.transpose()?))
}
