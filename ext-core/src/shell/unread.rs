//! What a reading command says of the things that it could not show.

use page::NodeId;
use wire::requests::TabId;

use super::Shell;
use crate::engine::announcements::Standing;

/// The commands whose output could be taken for all that there is.
const READERS: &[&str] =
    &["extract_links", "extract_table", "find", "grep", "ls", "outline", "read", "search", "text", "tree"];

impl Shell<'_> {
    /// As notices, which reach the reader past a pipe.
    pub(super) fn note_unread(&mut self, tab: TabId, scope: NodeId) {
        let Some(tab) = self.cx().own_tab(tab).ok().filter(|_| READERS.contains(&self.command)) else {
            return;
        };
        let gaps =
            tab.words_for_gaps(&tab.gaps_in(&[scope])).into_iter().map(|gap| format!("(partial: {gap})"));
        let loading = tab.is_unfinished().then(|| "(the page is still loading)".to_owned());
        let messages =
            tab.take_announcements(Standing::Waits).into_iter().map(|message| format!("Note: {message}"));
        for notice in gaps.chain(loading).chain(messages) {
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
    }
}
