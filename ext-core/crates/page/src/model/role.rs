//! The roles of WAI-ARIA, and the few that Chromium adds for native controls.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, strum::EnumString, strum::IntoStaticStr, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[rustfmt::skip]
pub enum Role {
    #[default]
    Generic,
    /// A text node. Its text is its name.
    Text,
    /// A frame's owner element. Its one child is that frame's `Document`.
    Iframe,
    Alert, AlertDialog, Application, Article, Banner, Blockquote, Button, Caption, Cell, Checkbox, Code,
    ColumnHeader, Combobox, Complementary, ContentInfo, Definition, Dialog, Document, Figure, Form, Grid,
    GridCell, Group, Heading, Image, Link, List, Listbox, ListItem, Log, Main, Marquee, Math, Menu, Menubar,
    MenuItem, MenuItemCheckbox, MenuItemRadio, Meter, Navigation, Note, Option, Paragraph, ProgressBar,
    Radio, RadioGroup, Region, Row, RowGroup, RowHeader, Scrollbar, Search, Searchbox, Separator, Slider,
    SpinButton, Status, Switch, Tab, Table, TabList, TabPanel, Term, Textbox, Timer, Toolbar, Tooltip, Tree,
    TreeGrid, TreeItem,
}

impl Role {
    pub fn is_control(self) -> bool {
        use Role::*;
        matches!(
            self,
            Button
                | Checkbox
                | Combobox
                | Link
                | Listbox
                | MenuItem
                | MenuItemCheckbox
                | MenuItemRadio
                | Option
                | Radio
                | Searchbox
                | Slider
                | SpinButton
                | Switch
                | Tab
                | Textbox
                | TreeItem
        )
    }

    pub fn is_landmark(self) -> bool {
        use Role::*;
        matches!(self, Banner | Complementary | ContentInfo | Form | Main | Navigation | Region | Search)
    }

    /// Whether it is, or lies in, navigation, a header, a footer or a sidebar.
    pub fn is_aside(self, is_parent_aside: bool) -> bool {
        use Role::*;
        self != Main && (is_parent_aside || matches!(self, Navigation | Banner | ContentInfo | Complementary))
    }

    pub fn is_dialog(self) -> bool {
        matches!(self, Role::Dialog | Role::AlertDialog)
    }
}
