//! What a session has been shown of each site's menus.

use rustc_hash::FxHashMap;

const MAX_MENUS: usize = 400;
const MAX_OFFERS: usize = 600;

#[derive(Default)]
pub struct SeenMenus {
    menus: FxHashMap<String, Seen>,
    /// What the last outline holds, of which a cut reply shows only a part.
    offers: Vec<Offer>,
}

#[derive(Default)]
struct Seen {
    /// Of the page that first had it.
    address: String,
    items: Vec<String>,
}

struct Offer {
    menu: String,
    item: String,
    /// By which a reply is seen to hold it.
    sign: String,
}

/// How a menu differs from what was shown of it.
pub(super) struct Recalled {
    pub is_known: Vec<bool>,
    pub gone: Vec<String>,
}

impl SeenMenus {
    pub(super) fn begin_outline(&mut self) {
        self.offers.clear();
        if self.menus.len() > MAX_MENUS {
            self.menus.clear();
        }
    }

    /// `None` if it is to be shown as a new one.
    pub(super) fn recall(
        &mut self,
        menu: &str,
        address: &str,
        is_certain: bool,
        items: &[String],
    ) -> Option<Recalled> {
        let seen = self
            .menus
            .entry(menu.to_owned())
            .or_insert_with(|| Seen { address: address.to_owned(), items: Vec::new() });
        let (kept, gone): (Vec<String>, _) =
            std::mem::take(&mut seen.items).into_iter().partition(|it| items.contains(it));
        let is_same = !kept.is_empty() && kept.len() >= gone.len() && (is_certain || seen.address != address);
        seen.items = kept;
        is_same.then(|| Recalled { is_known: items.iter().map(|it| seen.items.contains(it)).collect(), gone })
    }

    pub(super) fn offer(&mut self, menu: &str, item: String, sign: String) {
        if self.offers.len() < MAX_OFFERS {
            self.offers.push(Offer { menu: menu.to_owned(), item, sign });
        }
    }

    /// Takes the text of each reply.
    pub fn note_reply(&mut self, reply: &str) {
        for Offer { menu, item, .. } in self.offers.extract_if(.., |offer| reply.contains(&offer.sign)) {
            if let Some(seen) = self.menus.get_mut(&menu).filter(|seen| !seen.items.contains(&item)) {
                seen.items.push(item);
            }
        }
    }
}
