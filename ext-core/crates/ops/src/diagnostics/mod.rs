//! What a web developer asks of a tab: its console, its requests and its traces.

pub mod attach;
pub mod clear_downloads;
pub mod clear_events;
pub mod console;
pub mod dialogs;
pub mod downloads;
pub mod events;
pub mod network_har;
pub mod network_inspect;
pub mod request;
pub mod requests;
pub mod trace;

use crate::list::List;

pub(crate) fn list(list: &mut impl List) {
    list.add::<events::Events>();
    list.add::<console::Console>();
    list.add::<requests::Requests>();
    list.add::<dialogs::Dialogs>();
    list.add::<clear_events::ClearEvents>();
    list.add::<attach::Attach>();
    list.add::<request::OneRequest>();
    list.add::<network_inspect::NetworkInspect>();
    list.add::<network_har::NetworkHar>();
    list.add::<trace::Trace>();
    list.add::<downloads::Downloads>();
    list.add::<clear_downloads::ClearDownloads>();
}
