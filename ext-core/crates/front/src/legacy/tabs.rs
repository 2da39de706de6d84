//! The operations on profiles, sessions and tabs, under opencode-chromium's names.

use serde_json::json;

use crate::legacy::declaration::{Granular, declare, same, with};

pub const ALL: &[Granular] = &[
    declare("status", "", "The profile, and the session's tabs and environment.", "status", same),
    declare("capabilities", "pack", "Describes a pack of capabilities.", "capabilities", same),
    declare("list_profiles", "", "The connected browser profiles.", "list-profiles", same)
        .also(&["diagnostics.profiles"]),
    declare("selected_profile", "", "The session's profile.", "profile", same),
    declare(
        "select_profile",
        "profileId*",
        "Chooses the profile of a session that has none yet.",
        "profile",
        same,
    ),
    declare("name_profile", "label* profileId", "Labels the session's profile.", "name-profile", same),
    declare("name_session", "name*", "Titles the session's tab group.", "name", same),
    declare(
        "list_tabs",
        "scope=user/session",
        "The person's tabs, or the session's.",
        "list-tabs",
        |input| json!({"ofPerson": input["scope"] != "session"}),
    )
    .also(&["diagnostics.tabs"]),
    declare("selected_tab", "", "The session's current tab.", "get-tab", same),
    declare("get_tab", "tabId*", "A tab's title and address.", "get-tab", same),
    declare("new_tab", "", "Opens a blank tab in the background.", "new-tab", same),
    declare(
        "claim_tab",
        "tabId*",
        "Takes one of the person's tabs into the session.",
        "claim-tab",
        |input| with(input, "records", true.into()),
    ),
    declare(
        "configure",
        "tabId environment*",
        "Emulates a device or a network in the session's tabs.",
        "configure",
        same,
    ),
    declare("turn_end", "", "Detaches from the session's tabs until they are next used.", "turn-end", same),
    declare(
        "finalize",
        "keep keepEnvironment",
        "Ends the session. It must be the only step.",
        "finalize",
        same,
    ),
    declare(
        "history",
        "query limit from to",
        "Searches the browsing history, if the person has allowed that.",
        "history",
        same,
    ),
];
