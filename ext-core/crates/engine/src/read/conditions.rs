//! Whether a condition holds of an element, or of the page.

use page::States;
use tab::Tab;
use tab::read::{gaps, sight};
use tab::state::model::Depth;
use wire::choices::Condition;
use wire::text::{one_line, quote, same_words};
use wire::{Code, Error, Locator, NodeId};

use crate::call::gate::Call;
use crate::locate::sighting::{self, Sighting};
use crate::miss::{Attempt, Miss, Obstacle};

/// A miss says what is so instead. With no target, it is about the whole page.
pub async fn check(
    call: &Call,
    target: Option<&Locator>,
    condition: Condition,
    value: Option<&str>,
) -> Attempt<()> {
    let tab = call.page(Depth::Quick).await?;
    let failed = |message: String| Obstacle::Unmet.miss(message);
    let sighting = match (target, tab.read(|tree| tree.root().map(|root| root.id))) {
        (Some(target), _) => sighting::sighting(call, target).await?,
        (None, Some(root)) => Sighting::Seen(root),
        (None, None) => return Err(failed("The tab is blank.".to_owned())),
    };
    let wanted = one_line(value.unwrap_or_default());
    let node = match (sighting, condition, target) {
        (Sighting::Absent(_) | Sighting::Unseen(_), Condition::NotExists, Some(target)) => {
            let doubt = sighting::doubt_of_absence(&tab, target).await?;
            return doubt.map_or(Ok(()), |doubt| Err(failed(format!("It may still be there: {doubt}."))));
        }
        (Sighting::Absent(error) | Sighting::Unknown(error), ..) => {
            return Err(Miss::Blocked(
                Obstacle::Unmet,
                Error { code: Code::AssertionFailed, ..error.into() },
            ));
        }
        // An empty element has no box to be seen by.
        (Sighting::Unseen(node), Condition::Equals, _) if wanted.is_empty() => node,
        (Sighting::Unseen(node), ..) => {
            let cause = "is transparent, clipped away or off the screen, so nobody can see it";
            return Err(failed(format!("{} {cause}.", tab.words_for(node))));
        }
        (Sighting::Seen(_), Condition::Exists, _) => return Ok(()),
        (Sighting::Seen(node), Condition::NotExists, _) => {
            return Err(failed(format!("{} is there.", tab.words_for(node))));
        }
        (Sighting::Seen(node), ..) => node,
    };
    // An answer for each guess would give a secret away.
    if tab.has_state(node, States::SECRET) {
        return Err(Miss::failed(
            Code::PermissionDenied,
            "The value of a secret field cannot be checked. fill reads it back.",
        ));
    }
    let texts = texts_of(&tab, node, &wanted).await?;
    let is_whole = || gaps::gaps_in(&tab, &[node]).is_empty();
    let fits = |text: &String| {
        if condition == Condition::Equals { *text == wanted && is_whole() } else { text.contains(&wanted) }
    };
    if texts.iter().any(fits) {
        return Ok(());
    }
    let unread = gaps::words_for_gaps(&tab, &gaps::gaps_in(&tab, &[node]))
        .first()
        .map(|gap| format!(" Not all was read: {gap}."));
    let said = match texts.iter().find(|text| !text.is_empty()) {
        Some(text) => format!("says {}, not {}", quote(text, 160), quote(&wanted, 80)),
        None => format!("does not show {}", quote(&wanted, 80)),
    };
    Err(failed(format!("{} {said}.{}", tab.words_for(node), unread.unwrap_or_default())))
}

/// A field's value, a toggle's state, or else the text that shows, the name, and the text with its marks.
async fn texts_of(tab: &Tab, id: NodeId, wanted: &str) -> Attempt<Vec<String>> {
    use page::Role::{Checkbox, Radio, Switch};
    let held = tab.read(|tree| match tree.get(id)? {
        node if node.value.is_some() || node.states.contains(States::EDITABLE) => {
            Some(vec![one_line(node.value.as_deref().unwrap_or_default())])
        }
        node if matches!(node.role, Checkbox | Radio | Switch) => {
            Some(vec![node.states.contains(States::CHECKED).to_string(), one_line(&node.name)])
        }
        _ => None,
    });
    if let Some(held) = held {
        return Ok(held);
    }
    let texts = sight::seen_texts(tab, id, wanted).await?;
    let name = tab.read(|tree| {
        let node = tree.get(id)?;
        // A name that is made of the text would bring back what does not show. An icon's is all there is.
        let is_own = !same_words(&node.name, &tree.text(node, 2 * node.name.len()));
        let is_icon = node.role.is_control() && texts.iter().all(String::is_empty);
        (is_own || is_icon).then(|| one_line(&node.name))
    });
    let said: Vec<String> = texts.into_iter().chain(name).filter(|text| !text.is_empty()).collect();
    Ok(if said.is_empty() { vec![String::new()] } else { said })
}
