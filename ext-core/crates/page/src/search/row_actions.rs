//! In `Delete Customer 17`, some words say which row is meant, and the others name the control in it.

use super::rank::Scored;
use crate::model::{Node, Role, Tree};

const MAX_LEVELS: usize = 8;

/// `best`, or the control of its row that the query names with other words. Several, if that is unclear.
pub fn meant_in_row<'s>(tree: &Tree, ranked: &'s [Scored<'s>], best: &'s Scored<'s>) -> Vec<&'s Scored<'s>> {
    let Some(node) = tree.get(best.unit.node).filter(|_| !best.said.has_role) else { return vec![best] };
    let is_within =
        |inner: &Node, outer: &Node| tree.ancestors(inner).take(MAX_LEVELS).any(|it| it.id == outer.id);
    let row = tree.ancestors(node).take(MAX_LEVELS).find(|it| matches!(it.role, Role::Row | Role::ListItem));
    let is_rival = |other: &&Scored| {
        let Some(control) = tree.get(other.unit.node).filter(|it| is_action(it)) else { return false };
        let is_beside =
            || best.unit.group.contains(&other.index) || row.is_some_and(|row| is_within(control, row));
        match other.said.terms {
            0 => false,
            _ if is_within(control, node) => other.said.is_whole_name,
            terms => terms & !best.said.terms != 0 && is_beside(),
        }
    };
    let mut meant = vec![best];
    meant.extend(ranked.iter().filter(|it| it.may_act && it.index != best.index).filter(is_rival));
    if meant.len() == 1 {
        return meant;
    }
    // What each row has is an action. What only this row has is its name.
    let standing = |it: &Scored| {
        let is_repeated =
            ranked.iter().any(|other| other.index != it.index && other.unit.label == it.unit.label);
        let is_holder = meant
            .iter()
            .filter_map(|other| tree.get(other.unit.node))
            .any(|inner| tree.get(it.unit.node).is_some_and(|outer| is_within(inner, outer)));
        let is_action = !is_holder && tree.get(it.unit.node).is_some_and(is_action);
        let is_button = tree.get(it.unit.node).is_some_and(|it| it.role == Role::Button);
        (is_action, is_repeated, is_button)
    };
    let top = meant.iter().map(|it| standing(it)).max();
    meant.iter().copied().filter(|it| Some(standing(it)) == top).collect()
}

fn is_action(node: &Node) -> bool {
    use Role::*;
    node.is_interactive()
        && !matches!(node.role, Cell | GridCell | RowHeader | Row | ListItem | Heading | Article)
}
