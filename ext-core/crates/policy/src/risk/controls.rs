//! What input to a control does, as far as the page says.

use page::Role;
use page::view::situation::{Filled, Setting, amounts_in};
use page::words::consequences::{
    ACCESS_FIELDS, ADDING, CAUTION, CHARGING, CODES, COMMITTING, DELETING_ICONS, HIGH_ROLES, PAYMENT_PAGE,
    ROLE_FIELDS, SENDING_ICONS, TRIFLES, VIEWING, WIDENING,
};
use page::words::controls::{
    ASSENTING, DECLINING, DISMISSING, MESSAGE, PAGING, PROCEEDING, SEARCH, SIGNING_IN,
};
use url::Url;

use super::kind::Risk;
use super::requests::{Request, of_request};
use super::wording::Text;

/// A longer label is prose that happens to hold the word.
const MAX_PROSE_WORDS: usize = 6;
const MAX_HEADING_WORDS: usize = 12;
const DIALOG_WORDS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Finding {
    Sure(Risk),
    /// It may only open something. The request that it causes is held.
    IfItWrites(Risk),
}

use Finding::{IfItWrites, Sure};

#[derive(Debug, Clone, Copy)]
pub struct Control<'c> {
    pub role: Role,
    pub label: &'c str,
    pub icon: &'c str,
    pub href: Option<&'c str>,
    /// As a framework's attribute gives it for a link or a button.
    pub method: &'c str,
    pub submits: bool,
    pub in_search: bool,
    pub takes_text: bool,
    /// Enter begins no new line in it.
    pub is_line: bool,
    pub setting: &'c Setting,
}

/// Of a click, or of a key that acts as one.
pub fn of_activation(control: &Control) -> Option<Finding> {
    use Role::{Button, Checkbox, Combobox, Heading, Listbox, Radio, Slider, Switch, Tab, Textbox};
    if control.takes_text || matches!(control.role, Tab | Combobox | Listbox | Slider | Heading) {
        return None;
    }
    let label = Text::new(control.label);
    if matches!(control.role, Checkbox | Radio | Switch) {
        let named = label.risk(|it| it.sure).or(label.risk(|it| it.doubtful));
        return named.filter(|risk| matches!(risk, Risk::Access | Risk::Delete)).map(IfItWrites);
    }
    let by_name = by_name(control, &label);
    let sure = by_name.filter(|it| matches!(it, Sure(_))).or_else(|| by_address(control).map(Sure));
    let has_text = || control.setting.fields.iter().any(|it| it.role == Textbox);
    let by_setting = by_setting(control, &label);
    let doubt = by_name.map(|it| {
        if it == IfItWrites(Risk::Send)
            && control.role == Button
            && label.length() <= 2
            && has_text()
            && is_message(control.setting)
        {
            Sure(Risk::Send)
        } else {
            it
        }
    });
    sure.or(by_setting).or(doubt).or_else(|| by_lead(control, &label).map(IfItWrites))
}

/// For a button that takes up what the words above it offer.
fn by_lead(control: &Control, label: &Text) -> Option<Risk> {
    let Setting { heading, lead, fields, .. } = control.setting;
    if label.has(ADDING) && fields.iter().any(|it| is_high_role(&it.label, &it.value)) {
        return Some(Risk::Access);
    }
    let commits = label.opening(1).has(COMMITTING);
    if control.role == Role::Link || !(commits || is_assent(control.label)) {
        return None;
    }
    let names_sum = !amounts_in(&format!("{heading} {lead}")).is_empty();
    (names_sum && (Text::new(lead).has(CHARGING) || (commits && Text::new(heading).has(PAYMENT_PAGE))))
        .then_some(Risk::Pay)
}

fn is_high_role(field: &str, value: &str) -> bool {
    Text::new(field).has(ROLE_FIELDS) && Text::new(value).has(HIGH_ROLES)
}

/// Of giving a field a value, which a later step may save.
pub fn of_entry(field: &str, value: &str) -> Option<Finding> {
    (Text::new(field).has(ACCESS_FIELDS) || is_high_role(field, value)).then_some(IfItWrites(Risk::Access))
}

/// Whether it speaks of more than one thing.
pub fn is_wide(text: &str) -> bool {
    Text::new(text).has(WIDENING)
}

fn by_name(control: &Control, label: &Text) -> Option<Finding> {
    let icon = Text::of_identifier(control.icon);
    let by_icon = [(DELETING_ICONS, Risk::Delete), (SENDING_ICONS, Risk::Send)]
        .into_iter()
        .find(|(list, _)| icon.has(list));
    let is_button = matches!(control.role, Role::Button | Role::MenuItem);
    let is_harmless = (label.has(VIEWING) && label.opening(1).has("remove|clear|reset"))
        || (label.opening(1).has("send|resend") && label.has(CODES));
    if is_harmless
        || (control.setting.is_in_header && label.risk(|it| it.sure) != Some(Risk::Delete))
        || !is_button && label.length() > MAX_PROSE_WORDS
    {
        return None;
    }
    let leads_away = control
        .href
        .filter(|href| control.role == Role::Link && href.starts_with("http") && !href.ends_with('#'));
    let named = match leads_away {
        Some(href) if href.split_once('#').is_some_and(|(_, place)| !place.starts_with(['/', '!'])) => {
            return None;
        }
        // Such a link mostly leads to the page that does it.
        Some(_) => label
            .opening(2)
            .risk(|it| it.sure)
            .map(|risk| if risk == Risk::Delete { Sure(risk) } else { IfItWrites(risk) }),
        None => label.risk(|it| it.sure).map(Sure),
    };
    let named = named.map(|it| {
        if it == Sure(Risk::Delete) && label.opening(1).has("remove") && label.has(TRIFLES) {
            IfItWrites(Risk::Delete)
        } else {
            it
        }
    });
    let doubtful =
        || label.risk(|it| it.doubtful).filter(|_| label.length() <= 4 && control.role != Role::TreeItem);
    named.or(by_icon.map(|(_, risk)| Sure(risk))).or_else(|| doubtful().map(IfItWrites))
}

fn by_address(control: &Control) -> Option<Risk> {
    if control.method.eq_ignore_ascii_case("delete") {
        return Some(Risk::Delete);
    }
    let url = Url::parse(control.href?).ok().filter(|url| url.fragment().is_none())?;
    let writes = !control.method.is_empty() && !control.method.eq_ignore_ascii_case("get");
    of_request(&Request { method: "POST", url: &url, body: "", writes, is_signed_in: false })
}

/// For a control whose own name, such as OK, says nothing.
fn by_setting(control: &Control, label: &Text) -> Option<Finding> {
    let Setting { dialog, heading, .. } = control.setting;
    let is_short = label.length() <= MAX_PROSE_WORDS;
    let (assents, proceeds) = (is_short && label.has(ASSENTING), is_short && label.has(PROCEEDING));
    if label.has(DISMISSING) || label.opening(1).has(DECLINING) || control.in_search {
        return None;
    }
    let by_dialog = dialog
        .as_ref()
        .filter(|it| assents || proceeds || (it.is_alert && label.length() > 0))
        .and_then(|dialog| {
            // The prose of a whole form says little about its button.
            let text = if control.setting.fields.len() > 1 { "" } else { &dialog.text };
            let risk = of_dialog(&format!("{} {text}", dialog.title))?;
            let only_informs = dialog.buttons == 1 && label.words().eq(["ok"]);
            Some(if only_informs { IfItWrites(risk) } else { Sure(risk) })
        });
    let by_heading = || {
        let text = Some(Text::new(heading))
            .filter(|it| assents && dialog.is_none() && it.length() <= MAX_HEADING_WORDS)?;
        of_dialog(heading).or(text.has(PAYMENT_PAGE).then_some(Risk::Pay))
    };
    let names_sum = (assents || proceeds) && !amounts_in(control.label).is_empty();
    let by_fields = || by_fields(control.setting, label).filter(|_| assents || proceeds || control.submits);
    by_dialog.or_else(|| names_sum.then_some(Risk::Pay).or_else(by_fields).or_else(by_heading).map(Sure))
}

fn by_fields(setting: &Setting, label: &Text) -> Option<Risk> {
    let fields = || setting.fields.iter();
    let is_card = |it: &Filled| {
        it.autocomplete.contains("cc-number") || (it.is_secret && Text::new(&it.label).has("card|cvc|cvv"))
    };
    let sets_password = fields().filter(|it| it.is_password).count() > 1
        || fields().any(|it| it.is_password && it.autocomplete.contains("new-password"));
    let chosen = fields().filter(|it| it.role == Role::Combobox).find_map(|it| of_option(&it.value));
    let chosen = chosen.and_then(|it| if let Sure(risk) = it { Some(risk) } else { None });
    let sends = is_message(setting) && label.has("submit");
    [
        (fields().any(is_card), Risk::Pay),
        (sets_password && !label.has(SIGNING_IN), Risk::Access),
        (sends, Risk::Send),
    ]
    .into_iter()
    .find_map(|(holds, risk)| holds.then_some(risk))
    .or(chosen)
}

fn is_message(setting: &Setting) -> bool {
    setting.fields.iter().any(|it| it.role == Role::Textbox && Text::new(&it.label).has(MESSAGE))
}

/// Of accepting what a dialog asks.
pub fn of_dialog(message: &str) -> Option<Risk> {
    let text = Text::new(message).opening(DIALOG_WORDS);
    let names_sum =
        || (!amounts_in(message).is_empty() && text.has("charg*|total|cost*")).then_some(Risk::Pay);
    text.risk(|it| it.sure).or_else(names_sum).or(text.has(CAUTION).then_some(Risk::Unknown))
}

/// Of calling a tool that a page offers. Its name is as a button's label, and its description opens with what it does.
pub fn of_page_tool(name: &str, description: &str) -> Option<Risk> {
    let name = Text::of_identifier(name);
    let only_reads = name.opening(1).has("get|list|search|find|read|show|count|lookup");
    let by_name = name.risk(|it| it.sure).or_else(|| name.risk(|it| it.doubtful)).filter(|_| !only_reads);
    let opening = Text::new(description)
        .words()
        .take(3)
        .map(|it| it.strip_suffix('s').unwrap_or(it))
        .collect::<Vec<_>>()
        .join(" ");
    by_name
        .or_else(|| Text::new(&opening).risk(|it| it.sure))
        .or_else(|| of_dialog(description).filter(|_| !only_reads))
}

/// Of choosing it in a list. Most options are values, such as "Pay by card", and do nothing.
pub fn of_option(label: &str) -> Option<Finding> {
    let label = Some(Text::new(label)).filter(|it| it.length() <= MAX_PROSE_WORDS)?;
    match label.opening(3).risk(|it| it.sure) {
        Some(Risk::Delete) => Some(Sure(Risk::Delete)),
        other => other.or(label.risk(|it| it.doubtful).filter(|risk| *risk == Risk::Access)).map(IfItWrites),
    }
}

/// Of dropping something on it.
pub fn of_drop(control: &Control) -> Option<Finding> {
    let label = Some(Text::new(control.label)).filter(|it| it.length() <= MAX_PROSE_WORDS);
    let is_bin = Text::of_identifier(control.icon).has(DELETING_ICONS)
        || label.as_ref().is_some_and(|it| it.has("trash|bin|papierkorb|corbeille|papelera"));
    is_bin.then_some(Risk::Delete).or_else(|| label?.risk(|it| it.sure)).map(Sure)
}

/// `submitter` is the button that Enter presses. `is_chord` is with Control or Command.
pub fn of_enter(control: &Control, submitter: Option<&Control>, is_chord: bool) -> Option<Finding> {
    if !control.takes_text && !control.is_line {
        return of_activation(control);
    }
    let label = Text::new(control.label);
    if control.in_search || control.role == Role::Searchbox || label.has(SEARCH) {
        return None;
    }
    let (is_message, may_submit) = (label.has(MESSAGE), control.is_line || is_chord);
    let has_send = control.setting.buttons.iter().map(|it| Text::new(it)).any(|it| {
        it.risk(|it| it.sure) == Some(Risk::Send) && it.length() <= 2 && !it.has(CODES) && !it.has("publish")
    });
    let is_alone = control.setting.fields.len() == 1;
    let by_form = || match submitter {
        Some(button) => of_activation(button),
        None => by_fields(control.setting, &label).map(IfItWrites),
    };
    match (may_submit, submitter) {
        (true, None) if is_message || (has_send && (is_chord || is_alone)) => Some(Sure(Risk::Send)),
        (false, None) if has_send && is_alone => Some(IfItWrites(Risk::Send)),
        (true, _) => by_form(),
        (false, None) if is_message => Some(IfItWrites(Risk::Send)),
        (false, _) => None,
    }
}

pub fn of_delete_key(control: &Control) -> Option<Finding> {
    use Role::*;
    match control.role {
        _ if control.takes_text || control.is_line => None,
        Option | Row | ListItem | TreeItem | Listbox | Tree => Some(Sure(Risk::Delete)),
        Combobox | SpinButton | GridCell | Textbox => None,
        _ => Some(IfItWrites(Risk::Delete)),
    }
}

pub fn is_assent(label: &str) -> bool {
    let label = Text::new(label);
    (label.has(ASSENTING) || label.has(PROCEEDING))
        && !label.has(DISMISSING)
        && !label.opening(1).has(DECLINING)
}

/// Whether a control of this name takes away the form around it.
pub fn is_dismissal(label: &str) -> bool {
    let label = Text::new(label);
    // A cross has no words.
    label.length() == 0 || label.has(DISMISSING)
}

/// Whether a click on it only brings something else into view.
pub fn only_shows(control: &Control) -> bool {
    let pages = || Some(Text::new(control.label)).is_some_and(|it| it.length() <= 3 && it.has(PAGING));
    !control.submits && (matches!(control.role, Role::Link | Role::Tab | Role::TreeItem) || pages())
}
