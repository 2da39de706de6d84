//! Reading and checking a page.

pub mod assert;
pub mod collect;
pub mod count;
pub mod extract;
pub mod find;
pub mod inspect;
pub mod outline;
pub mod raw_snapshot;
pub mod screenshot;
pub mod search;
pub mod settle;
pub mod visual;

use crate::list::List;

pub(crate) fn list(list: &mut impl List) {
    list.add::<outline::Outline>();
    list.add::<search::Search>();
    list.add::<extract::Extract>();
    list.add::<inspect::Inspect>();
    list.add::<visual::Visual>();
    list.add::<screenshot::Screenshot>();
    list.add::<raw_snapshot::RawSnapshot>();
    list.add::<find::Find>();
    list.add::<assert::Assert>();
    list.add::<collect::Collect>();
    list.add::<settle::Settle>();
    list.add::<count::Count>();
}
