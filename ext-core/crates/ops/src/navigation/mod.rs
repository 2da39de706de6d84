//! Loading pages, and moving through history.

pub mod back;
pub mod forward;
pub mod navigate;
pub mod reload;

use crate::list::List;

pub(crate) fn list(list: &mut impl List) {
    list.add::<navigate::Navigate>();
    list.add::<reload::Reload>();
    list.add::<back::Back>();
    list.add::<forward::Forward>();
}
