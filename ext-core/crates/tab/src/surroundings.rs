//! What all tabs have in common.

use std::cell::RefCell;
use std::rc::Rc;

use chrome::{Browser, Signal};
use page::refs::RefCounter;

use crate::network::fence::Fence;
use crate::vault::Vault;

pub struct Surroundings {
    pub browser: Browser,
    pub fence: Rc<Fence>,
    pub vault: Vault,
    pub refs: RefCounter,
    /// Rung when a tab holds a request back.
    pub held: Signal,
    pub installation: RefCell<Installation>,
}

#[derive(Default)]
pub struct Installation {
    pub extension_id: String,
    /// The source of the script that runs in each page's own world.
    pub hooks: String,
    pub is_mac: bool,
    pub has_window: bool,
}

impl Surroundings {
    pub fn new(browser: Browser) -> Rc<Self> {
        let (fence, (vault, refs, held, installation)) =
            (Rc::new(Fence::new(browser.clone())), Default::default());
        Rc::new(Self { browser, fence, vault, refs, held, installation })
    }
}
