//! A field whose value is one of its options.

use chrome::probe::FieldKind;
use page::notation::Wanted;
use page::{Node, Role, Tree};

use crate::act::editing::wish::{Filled, Rest, Widget, Wish};
use crate::act::lists::choosing;
use crate::call::spec::Sequel;
use crate::miss::{Attempt, Obstacle};

pub(crate) const WIDGET: Widget = Widget {
    suits: |wish| is_list(wish) || is_choice(wish),
    begin: |wish| Box::pin(async { Ok(Box::pin(choose(wish)) as Rest) }),
};

fn is_list(Wish { tab, field, role, value, .. }: &Wish) -> bool {
    match field.kind {
        FieldKind::Select => true,
        FieldKind::None => {
            field.is_of_list || tab.read(|tree| tree.get(field.node).is_some_and(|it| has_options(tree, it)))
        }
        FieldKind::Text => *role == Role::Combobox && field.readonly && !Wanted::new(value).has_notation(),
        _ => false,
    }
}

/// Text in a list's filter is no choice, unless keys follow that make one.
fn is_choice(Wish { tab, field, value, entry, .. }: &Wish) -> bool {
    // In a form the focus moves on, and the filter then loses its text.
    let picks = field.is_of_list || (entry.is_in_form && choosing::is_filter(tab, field.node));
    field.kind == FieldKind::Text && picks && !value.is_empty() && entry.sequel != Sequel::Keys
}

async fn choose(wish: Wish<'_>) -> Attempt<Filled> {
    // Text that is no option may be free text, or a filter for the next step's click.
    let may_be_text = !is_list(&wish) && (!wish.field.is_of_list || wish.entry.sequel == Sequel::Pointer);
    match choosing::choose(wish.call, wish.target, wish.value).await {
        Err(miss) if miss.is(Obstacle::NoOption) && may_be_text => {
            Ok(Filled::NeedsText { lacks_option: true })
        }
        outcome => outcome,
    }
}

fn has_options(tree: &Tree, node: &Node) -> bool {
    matches!(node.role, Role::Combobox | Role::Listbox | Role::RadioGroup)
        || node.attribute("aria-haspopup") == Some("listbox")
        || (node.role == Role::Group && tree.subtree(node).any(|inner| inner.role == Role::Radio))
}
