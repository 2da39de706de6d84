//! What passes between the core and `extension/src/hooks/`, in the page's own world. The page can forge any report.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use wire::FreeForm;

/// Two of the answers to `MayLeave`.
pub const HAS_UNSAVED_WORK: f64 = -1.0;
pub const HAS_PERSONS_WORK: f64 = -2.0;

/// A `handle` numbers the windows that a frame opened. These two stand for its opener, and for itself.
pub const OWN_OPENER: i64 = 0;
pub const ITSELF: i64 = -1;

#[derive(Clone, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum HookCommand {
    Rest,
    MayLeave,
    AllowLeave,
    ResumeLeaving,
    RealPopups,
    StartDownload,
    DropDownload,
    LendClipboard(Copied),
    Message {
        handle: i64,
        #[ts(type = "unknown")]
        data: FreeForm,
        origin: String,
    },
    Closed {
        handle: i64,
    },
    Debounces,
    Follow {
        ms: f64,
    },
    EarlierRequests {
        exist: bool,
    },
    GoOn,
}

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum HookReport {
    Open {
        url: String,
        handle: Option<i64>,
    },
    Message {
        handle: i64,
        #[ts(type = "unknown")]
        data: FreeForm,
        target_origin: String,
    },
    Close {
        handle: i64,
    },
    Unsaved {
        is_persons: bool,
    },
    Program {
        url: String,
    },
    Prompt {
        prompt: Prompt,
        is_refused: bool,
    },
    /// What the page copies is still being made.
    Copying,
    Copied(Copied),
    Download,
    Print,
    NeedsOpener,
    Debounces {
        due_ms: Vec<f64>,
    },
    TimerRuns {
        is_caused: bool,
    },
    TimerRan,
    Reads {
        url: String,
    },
    HoldsNavigation,
    /// The page has made an address for a PDF, which may not outlast it.
    Pdf {
        url: String,
        base64: String,
    },
}

#[derive(Clone, Default, Serialize, Deserialize, TS)]
pub struct Copied {
    pub text: String,
    pub html: String,
}

/// What a page asks the browser for.
#[derive(Debug, Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Prompt {
    Location,
    Notifications,
    Camera,
    Microphone,
    Clipboard,
    Device,
    Screen,
    Payment,
    Share,
    Files,
    Window,
    Passkey,
    Other,
}

/// The hooks' source, with what they must know from the start.
pub fn script(source: &str, has_stand_in_opener: bool, is_guarded: bool) -> String {
    format!("{{ const hasStandInOpener = {has_stand_in_opener}, isGuarded = {is_guarded};\n{source}\n}}")
}
