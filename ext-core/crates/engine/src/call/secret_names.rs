//! Tells the agent which secrets a sign-in page can have.

use page::States;
use policy::origin_of;
use rustc_hash::FxHashSet;
use tab::Tab;

use crate::call::exchange::Exchange;

/// The documents of which that has been told.
#[derive(Default)]
struct Told(FxHashSet<u32>);

pub fn notices(exchange: &Exchange, tab: &Tab) -> Vec<String> {
    let names = |origin: &str| {
        let own = exchange.stored_secrets.iter().filter(|it| it.is_for(origin));
        Vec::from_iter(
            own.map(|it| format!("{}{}", it.name, if it.is_code { " (one-time code)" } else { "" })),
        )
        .join(", ")
    };
    let (told, mut notices) = (tab.slots.get::<Told>(), Vec::new());
    let documents = if exchange.stored_secrets.is_empty() { Vec::new() } else { tab.model().documents() };
    for document in documents {
        let Ok(world) = tab.world(document) else { continue };
        let url = tab.state.borrow().frames.url_of(&world.frame);
        let names = names(&origin_of(&url));
        if names.is_empty() || told.borrow().0.contains(&document) {
            continue;
        }
        let is_challenged = tab.slots.get::<tab::prompts::Challenge>().borrow().0.as_ref() == Some(&url);
        let has_field = || {
            tab.read(|tree| {
                tree.iter().any(|it| it.id.document == document && it.states.contains(States::SECRET))
            })
        };
        let way = match is_challenged {
            true => r#"{"action":"fill","secret":NAME,"value":USER}, with no target"#,
            false if has_field() => r#""secret":NAME in place of a fill's value"#,
            false => continue,
        };
        told.borrow_mut().0.insert(document);
        notices.push(format!("Secrets for this sign-in: {names}. Use {way}."));
    }
    notices
}
