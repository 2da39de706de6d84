//! Listing, opening, claiming and closing tabs.

pub mod active_tab;
pub mod ask;
pub mod claim_tab;
pub mod close;
pub mod get_tab;
pub mod list_tabs;
pub mod new_tab;
pub mod release_tab;
pub mod show;
pub mod turn_end;

use crate::list::List;

pub(crate) fn list(list: &mut impl List) {
    list.add::<list_tabs::ListTabs>();
    list.add::<get_tab::GetTab>();
    list.add::<active_tab::ActiveTab>();
    list.add::<new_tab::NewTab>();
    list.add::<claim_tab::ClaimTab>();
    list.add::<release_tab::ReleaseTab>();
    list.add::<show::Show>();
    list.add::<ask::Ask>();
    list.add::<close::Close>();
    list.add::<turn_end::TurnEnd>();
}
