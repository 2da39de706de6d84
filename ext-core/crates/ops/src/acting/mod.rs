//! Input to a page, and the clipboard.

pub mod click;
pub mod clipboard_read;
pub mod clipboard_write;
pub mod double_click;
pub mod drag;
pub mod fill;
pub mod fill_form;
pub mod focus;
pub mod handle_dialog;
pub mod hover;
pub mod press;
pub mod replace_text;
pub mod scroll;
pub mod select;
pub mod select_text;
pub mod type_text;
pub mod upload;

use crate::list::List;

pub(crate) fn list(list: &mut impl List) {
    list.add::<click::Click>();
    list.add::<double_click::DoubleClick>();
    list.add::<hover::Hover>();
    list.add::<focus::Focus>();
    list.add::<fill::Fill>();
    list.add::<replace_text::ReplaceText>();
    list.add::<select_text::SelectText>();
    list.add::<fill_form::FillForm>();
    list.add::<type_text::Type>();
    list.add::<press::Press>();
    list.add::<select::Select>();
    list.add::<scroll::Scroll>();
    list.add::<drag::Drag>();
    list.add::<upload::Upload>();
    list.add::<handle_dialog::HandleDialog>();
    list.add::<clipboard_read::ClipboardRead>();
    list.add::<clipboard_write::ClipboardWrite>();
}
