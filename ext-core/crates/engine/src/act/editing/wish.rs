//! What a widget is, and what it is asked for.

use std::rc::Rc;

use chrome::Task;
use chrome::probe::Field;
use page::Role;
use tab::Tab;
use wire::Locator;

use crate::act::editing::edit::Edit;
use crate::call::gate::Call;
use crate::call::spec::Sequel;
use crate::locate::element::Located;
use crate::miss::{Attempt, Miss};
use crate::person::consent;

/// The reply shows such a value as it was, and correcting one is no loss.
const SHORT_VALUE_CHARS: usize = 60;

/// A kind of field.
pub(crate) struct Widget {
    pub suits: fn(&Wish) -> bool,
    /// Checks the value and takes the focus. It sends no input, so it is repeated while an obstacle may pass.
    pub begin: for<'c> fn(Wish<'c>) -> Task<'c, Attempt<Rest<'c>>>,
}

/// Sets the field and reads it back. It runs once.
pub(crate) type Rest<'c> = Task<'c, Attempt<Filled>>;

pub(crate) enum Filled {
    Done,
    /// A list in which the value is to be entered as text.
    NeedsText {
        lacks_option: bool,
    },
}

/// How a value is to be entered.
#[derive(Clone, Copy)]
pub struct Entry {
    pub is_markdown: bool,
    /// Among other fields, so that the focus moves on.
    pub is_in_form: bool,
    pub sequel: Sequel,
}

impl Entry {
    pub fn plain(call: &Call) -> Self {
        Self { is_markdown: false, is_in_form: false, sequel: call.sequel() }
    }
}

pub(crate) struct Wish<'c> {
    pub call: &'c Call,
    pub target: &'c Locator,
    pub value: &'c str,
    pub entry: Entry,
    pub tab: Rc<Tab>,
    /// What the target means, which may label or hold the field.
    pub located: Located,
    pub field: Field,
    pub role: Role,
}

impl<'c> Wish<'c> {
    /// Gives the field the focus. The person is asked before their own text is replaced.
    pub async fn edit(&self) -> Attempt<Box<Edit<'c>>> {
        let edit =
            Edit::begin(self.call, &self.tab, self.located, &self.field, self.value, self.entry.sequel)
                .await?;
        let old = edit.before.value.trim();
        if (self.field.is_editor() || old.chars().count() > SHORT_VALUE_CHARS) && !self.value.contains(old) {
            consent::allow_overwriting(self.call, &self.tab, &edit.words).await?;
        }
        Ok(Box::new(edit))
    }
}

pub(crate) fn rest<'c, E: Into<Miss>>(
    setting: impl Future<Output = std::result::Result<(), E>> + 'c,
) -> Rest<'c> {
    Box::pin(async { setting.await.map(|()| Filled::Done).map_err(Into::into) })
}
