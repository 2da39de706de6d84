//! Sessions and profiles.

pub mod configure;
pub mod finalize;
pub mod history;
pub mod list_profiles;
pub mod name;
pub mod name_profile;
pub mod own_profile;
pub mod request_sites;
pub mod status;

use crate::list::List;

pub(crate) fn list(list: &mut impl List) {
    list.add::<name::Name>();
    list.add::<request_sites::RequestSites>();
    list.add::<configure::Configure>();
    list.add::<finalize::Finalize>();
    list.add::<status::Status>();
    list.add::<list_profiles::ListProfiles>();
    list.add::<own_profile::OwnProfile>();
    list.add::<name_profile::NameProfile>();
    list.add::<history::History>();
}
