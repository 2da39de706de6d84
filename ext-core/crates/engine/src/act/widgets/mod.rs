//! The kinds of field. Each file knows how to recognise one kind, set it, read it back and compare it.

pub mod document;
pub mod line;
mod list;
pub mod parts;
pub mod picked;
pub mod rich;
mod slider;
pub mod toggle;

use crate::act::editing::wish::Widget;

/// The first that suits a field fills it.
pub(crate) const ALL: &[Widget] = &[
    parts::WIDGET,
    list::WIDGET,
    toggle::WIDGET,
    slider::WIDGET,
    picked::WIDGET,
    rich::WIDGET,
    document::WIDGET,
    line::WIDGET,
];
