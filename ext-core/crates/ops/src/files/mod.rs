//! What the shell needs in order to show a page as files.

pub mod editor_text;
pub mod find_path;
pub mod look;
pub mod markup;
pub mod pause;
pub mod rank;
pub mod save_text;
pub mod shelf_keys;
pub mod shelf_read;
pub mod shelf_write;
pub mod wait;

use crate::list::List;

pub(crate) fn list(list: &mut impl List) {
    list.add::<look::Look>();
    list.add::<find_path::FindPath>();
    list.add::<markup::Markup>();
    list.add::<editor_text::EditorText>();
    list.add::<rank::Rank>();
    list.add::<wait::Wait>();
    list.add::<pause::Pause>();
    list.add::<save_text::SaveText>();
    list.add::<shelf_keys::ShelfKeys>();
    list.add::<shelf_read::ShelfRead>();
    list.add::<shelf_write::ShelfWrite>();
}
