//! What is known of a control beside its role and name, by which a flow finds it again.

use serde::{Deserialize, Serialize};

/// Leaves what says nothing out of a file that people read.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Marks {
    /// Empty if the flow was not recorded here, and little is known.
    #[serde(skip_serializing_if = "is_default")]
    pub tag: String,
    #[serde(skip_serializing_if = "is_default")]
    pub r#type: String,
    #[serde(skip_serializing_if = "is_default")]
    pub id: String,
    /// Its `name` attribute.
    #[serde(skip_serializing_if = "is_default")]
    pub field: String,
    #[serde(skip_serializing_if = "is_default")]
    pub test_id: String,
    #[serde(skip_serializing_if = "is_default")]
    pub href: String,
    #[serde(skip_serializing_if = "is_default")]
    pub classes: String,
    /// The name of its group, or the heading above it.
    #[serde(skip_serializing_if = "is_default")]
    pub section: String,
    /// The title of its dialog, or else the first words there.
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<String>,
    /// The last words before it.
    #[serde(skip_serializing_if = "is_default")]
    pub lead: String,
    /// The `name` attributes of other fields of its form.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Vec<String>,
    /// The names of the controls near it.
    #[serde(skip_serializing_if = "is_default")]
    pub beside: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Fingerprint {
    #[serde(flatten)]
    pub marks: Marks,
    /// What a click on it was judged to do, such as `delete`.
    #[serde(skip_serializing_if = "is_default")]
    pub risk: String,
    /// The names of controls that it could be taken for, and is not.
    #[serde(skip_serializing_if = "is_default")]
    pub others: Vec<String>,
    /// The first few others of its very name, how many there were, and its place among them all.
    #[serde(skip_serializing_if = "is_default")]
    pub twins: Vec<Marks>,
    #[serde(skip_serializing_if = "is_default")]
    pub twin_count: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub position: usize,
    /// The words of `within` or `row` were all that a part of the page said.
    #[serde(skip_serializing_if = "is_default")]
    pub is_place_exact: bool,
    /// They stood in its own row or card.
    #[serde(skip_serializing_if = "is_default")]
    pub is_in_record: bool,
}
