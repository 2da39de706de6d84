//! What waits for the next reply.

use std::cell::RefCell;

use wire::happenings::{Download, Happenings, NewTab};

const MAX_OF_A_KIND: usize = 12;
const MAX_PAGE_ERRORS: usize = 3;

#[derive(Default)]
pub struct Notices(RefCell<Happenings>);

impl Notices {
    pub fn add(&self, text: String) {
        push(&mut self.0.borrow_mut().notices, text, MAX_OF_A_KIND);
    }

    pub fn add_page_error(&self, text: String) {
        push(&mut self.0.borrow_mut().page_errors, text, MAX_PAGE_ERRORS);
    }

    pub fn add_new_tab(&self, tab: NewTab) {
        push(&mut self.0.borrow_mut().new_tabs, tab, MAX_OF_A_KIND);
    }

    pub fn add_downloads(&self, downloads: Vec<Download>) {
        let untold = &mut self.0.borrow_mut().downloads;
        for new in downloads {
            // Its end takes the place of its beginning.
            let begun = untold
                .iter()
                .position(|old| old.is_under_way() && (&old.url, &old.name) == (&new.url, &new.name));
            begun.filter(|_| !new.is_under_way()).map(|position| untold.remove(position));
            untold.push(new);
        }
    }

    pub fn take(&self) -> Happenings {
        self.0.take()
    }
}

/// The newest are kept.
fn push<T: PartialEq>(list: &mut Vec<T>, item: T, limit: usize) {
    if !list.contains(&item) {
        list.push(item);
        list.drain(..list.len().saturating_sub(limit));
    }
}
