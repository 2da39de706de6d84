//! Which control a fingerprint means. Each candidate needs evidence of its own: being the best of a bad lot is none.

use std::cmp::Reverse;

use wire::fingerprint::{Fingerprint, Marks};

use super::marks::{Kind, fellows, marks, name_of, own_marks, surround};
use super::meaning::{Relation, Wording, essence};
use crate::model::{Node, NodeId, Role, Tree};
use crate::search::words::words;
use crate::words::rewording::MARKUP_WORDS;

const MAX_CANDIDATES: usize = 60;
const FELLOWS: usize = 60;
const CLEAR_LEAD: usize = 2;

pub struct Sought<'s> {
    pub name: &'s str,
    pub role: Option<Role>,
    pub seen: &'s Fingerprint,
    pub is_in_place: bool,
}

pub enum Verdict {
    /// `is_healed`: its name or its surroundings have changed.
    Found {
        node: NodeId,
        relation: Relation,
        is_healed: bool,
    },
    /// With those that came nearest.
    Absent(Vec<NodeId>),
    Unsure(Vec<NodeId>),
}

struct Candidate<'t> {
    node: &'t Node,
    marks: Marks,
    relation: Relation,
    place: Relation,
    has_identity: bool,
}

/// One that a framework counts up, or that any element could have, tells nothing.
fn is_telling(key: &str) -> bool {
    let has_meaning =
        |word: &&str| word.len() > 2 && !MARKUP_WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    !key.contains(|it: char| it.is_ascii_digit() || it == ':') && words(key).iter().any(has_meaning)
}

fn shared_keys(old: &Marks, new: &Marks) -> usize {
    let keys = [(&old.id, &new.id), (&old.field, &new.field), (&old.test_id, &new.test_id)];
    keys.iter().filter(|(old, new)| old == new && is_telling(old)).count()
        + usize::from(!old.href.is_empty() && old.href == new.href)
}

/// What the server gets, or what a test names, is not renamed with the looks.
fn keys_conflict(old: &Marks, new: &Marks) -> bool {
    [(&old.field, &new.field), (&old.test_id, &new.test_id)]
        .iter()
        .any(|(old, new)| old != new && is_telling(old) && is_telling(new))
}

fn type_of(marks: &Marks) -> &str {
    match (marks.r#type.as_str(), marks.tag.as_str()) {
        ("", "button") => "submit",
        ("" | "email" | "tel" | "url" | "search", "input") => "text",
        (own, _) => own,
    }
}

/// In quarters.
fn agreement(old: &[String], new: &[String]) -> usize {
    let new = Vec::from_iter(new.iter().map(|it| Wording::new(it)));
    let is_there = |it: &&String| {
        let old = Wording::new(it);
        new.iter().any(|new| old.shares_word_with(new) && old.relation(new, "") >= Relation::Same)
    };
    (4 * old.iter().filter(is_there).count()).checked_div(old.len()).unwrap_or(0)
}

fn shares_form(old: &Marks, new: &Marks) -> bool {
    2 * old.form.iter().filter(|it| is_telling(it) && new.form.contains(it)).count() > old.form.len()
}

fn relation_of_places(old: &Marks, new: &Marks) -> Relation {
    let compare = |old: &str, new: &str| {
        let (old, new) = (Wording::without_numbers(old), Wording::without_numbers(new));
        match old.relation(&new, "") {
            Relation::Opposed if !old.contrasts_with(&new) && !old.shares_word_with(&new) => Relation::Other,
            Relation::Near | Relation::Longer if old.shares_word_with(&new) => Relation::Same,
            relation => relation,
        }
    };
    match (&old.dialog, &new.dialog) {
        _ if old.tag.is_empty() => Relation::Equal,
        (Some(was), Some(is)) if old.section.is_empty() || new.section.is_empty() => compare(was, is),
        (Some(was), Some(is)) => compare(was, is).min(compare(&old.section, &new.section)),
        (None, None) => compare(&old.section, &new.section),
        _ => Relation::Opposed,
    }
}

/// What tells twins apart.
fn closeness(old: &Marks, new: &Marks) -> usize {
    let same = |old: &str, new: &str| usize::from(!old.is_empty() && essence(old) == essence(new));
    let place = usize::from(relation_of_places(old, new) >= Relation::Same);
    4 * shared_keys(old, new)
        + 3 * place
        + 2 * same(&old.section, &new.section)
        + 3 * same(&old.lead, &new.lead)
        + 2 * usize::from(shares_form(old, new))
        + agreement(&old.beside, &new.beside) / 2
        + same(&old.classes, &new.classes)
}

impl Sought<'_> {
    fn is_of_kind(&self, node: &Node) -> bool {
        node.is_interactive() && self.role.is_none_or(|role| Kind::of_role(role) == Kind::of(node))
    }

    fn was_another(&self, name: &str) -> bool {
        let name = essence(name);
        name != essence(self.name)
            && self.seen.others.iter().chain(&self.seen.marks.beside).any(|it| essence(it) == name)
    }

    fn context(&self) -> String {
        format!("{} {}", self.seen.marks.section, self.seen.marks.dialog.as_deref().unwrap_or_default())
    }

    /// It had only an icon, or words before it, and has been given a name.
    fn is_named_now(&self, node: &Node, name: &str) -> bool {
        let is_captioned = |name: String| !name.is_empty() && essence(&self.seen.marks.lead).ends_with(&name);
        node.attribute("icon") == Some(self.name)
            || (self.name.is_empty() && Kind::of(node) == Kind::Field && is_captioned(essence(name)))
    }

    /// Those with its name. Failing them, or with `is_wide`, those that share a word or an attribute with it.
    pub fn plausible(&self, tree: &Tree, nodes: &[&Node], is_wide: bool) -> Vec<NodeId> {
        let (wording, wanted) = (Wording::new(self.name), essence(self.name));
        let passes = |node: &&&Node| {
            let name = name_of(tree, node, self.is_in_place);
            essence(&name) == wanted
                || shared_keys(&self.seen.marks, &own_marks(node)) > 0
                || (is_wide
                    && (self.is_named_now(node, &name)
                        || wording.relation(&Wording::new(&name), &self.context()) >= Relation::Longer))
        };
        nodes.iter().filter(|it| self.is_of_kind(it)).filter(passes).map(|it| it.id).collect()
    }

    fn weigh<'t>(&self, tree: &'t Tree, node: &'t Node) -> Candidate<'t> {
        let (old, new, name) =
            (&self.seen.marks, marks(tree, node, FELLOWS), name_of(tree, node, self.is_in_place));
        let place = relation_of_places(old, &new);
        // A field's extra word, as in `Company name`, makes it another field under any heading.
        let has_context = place >= Relation::Same && Kind::of(node) == Kind::Press;
        let context = if has_context { self.context() } else { String::new() };
        let (was, is) = (Wording::new(self.name), Wording::new(&name));
        let does_more = Kind::of(node) == Kind::Press && was.has_second_clause() != is.has_second_clause();
        let relation = match was.relation(&is, &context) {
            _ if self.was_another(&name) => Relation::Opposed,
            Relation::Near if does_more => Relation::Opposed,
            relation if relation < Relation::Same && self.is_named_now(node, &name) => Relation::Same,
            relation => relation,
        };
        let has_identity = shared_keys(old, &new) > 0 && !keys_conflict(old, &new);
        Candidate { node, marks: new, relation, place, has_identity }
    }

    fn has_evidence(&self, tree: &Tree, it: &Candidate) -> bool {
        let (old, new) = (&self.seen.marks, &it.marks);
        let (kind, conflicts) = (Kind::of(it.node), keys_conflict(old, new));
        let is_among_fellows =
            || !conflicts && (shares_form(old, new) || agreement(&old.beside, &new.beside) >= 3);
        let is_in_place = match it.place {
            _ if self.seen.is_in_record && old.dialog.is_some() == new.dialog.is_some() => true,
            Relation::Opposed => {
                it.has_identity && kind != Kind::Press && old.dialog.is_some() != new.dialog.is_some()
            }
            Relation::Same | Relation::Equal => true,
            // The buttons of any confirmation are alike, so only its words say what is confirmed.
            _ if old.dialog.is_some() && kind == Kind::Press && old.form.is_empty() => {
                let title = |it: &Marks| Wording::without_numbers(it.dialog.as_deref().unwrap_or_default());
                title(old).is_akin_to(&title(new))
            }
            _ if it.has_identity => {
                !new.href.is_empty()
                    || old.beside.is_empty()
                    || shares_form(old, new)
                    || agreement(&old.beside, &new.beside) > 0
            }
            _ => is_among_fellows() && !self.has_section_elsewhere(tree, it.node),
        };
        let is_same_type = type_of(old) == type_of(new) || old.tag.is_empty();
        let is_sole_submit = || {
            let buttons = surround(tree, it.node)
                .into_iter()
                .flat_map(|form| tree.subtree(form))
                .filter(|it| it.role == Role::Button);
            let mut new_ones = buttons.filter(|it| {
                type_of(&own_marks(it)) == type_of(old) && !self.was_another(&name_of(tree, it, false))
            });
            self.role == Some(Role::Button)
                && is_same_type
                && !self.is_in_place
                && new_ones.nth(1).is_none()
                && is_among_fellows()
        };
        let is_same_field =
            it.has_identity && is_same_type && (old.field == new.field || old.field.is_empty());
        is_in_place
            && match (it.relation, kind) {
                (Relation::Opposed, _) => false,
                (Relation::Same, _) => !conflicts,
                _ if self.name.is_empty() => {
                    let looks_same =
                        old.lead == new.lead && (!old.lead.is_empty() || old.classes == new.classes);
                    let is_as_before = it.relation == Relation::Equal
                        && is_same_type
                        && (looks_same || self.seen.is_in_record);
                    it.has_identity || (is_as_before && !conflicts)
                }
                (Relation::Equal, _) => true,
                (Relation::Near, Kind::Press) => it.has_identity || is_sole_submit(),
                // A button may be given another job.
                (_, Kind::Press) => !old.href.is_empty() && old.href == new.href,
                (_, Kind::Field) | (Relation::Near, Kind::Toggle) => is_same_field,
                // The boxes and the radio buttons of a group have one `name`, so only their words tell them apart.
                (_, Kind::Toggle | Kind::Choice) => false,
            }
    }

    /// Then the control has gone from its section, and this one belongs to another.
    fn has_section_elsewhere(&self, tree: &Tree, node: &Node) -> bool {
        let (section, own) =
            (essence(&self.seen.marks.section), surround(tree, node).filter(|it| it.tag == "form"));
        let is_outside = |it: &Node| own.is_none_or(|own| tree.ancestors(it).all(|outer| outer.id != own.id));
        let is_title =
            |it: &&Node| matches!(it.role, Role::Heading | Role::Group) && essence(&it.name) == section;
        !section.is_empty() && tree.unordered().filter(is_title).any(is_outside)
    }

    /// `position` and `count` are among those with its very name.
    fn is_no_twin(&self, it: &Candidate, position: Option<usize>, count: usize) -> bool {
        let Fingerprint { marks, twins, twin_count, .. } = self.seen;
        let own = closeness(marks, &it.marks);
        let is_as_before = count == twin_count + 1;
        let beats = |twin: &Marks| match closeness(twin, &it.marks) {
            theirs if theirs + CLEAR_LEAD <= own => true,
            // Such as a Save above a form and one below it: they never differed by much.
            theirs => {
                let were_alike = closeness(twin, marks) + 3 * CLEAR_LEAD > closeness(marks, marks);
                let is_unchanged = own + CLEAR_LEAD >= closeness(marks, marks);
                is_as_before
                    && position == Some(self.seen.position)
                    && theirs <= own
                    && were_alike
                    && is_unchanged
            }
        };
        twins.iter().all(beats) && (twins.len() == *twin_count || is_as_before || it.has_identity)
    }

    /// The controls of its kind that stand where it stood, for whoever must choose.
    pub fn neighbours(&self, tree: &Tree) -> Vec<NodeId> {
        let names = Vec::from_iter(self.seen.marks.beside.iter().map(|it| essence(it)));
        let anchor = names.iter().find_map(|name| {
            tree.iter().find(|it| it.is_interactive() && essence(&name_of(tree, it, false)) == *name)
        });
        let is_new = |it: &&Node| self.is_of_kind(it) && !self.was_another(&name_of(tree, it, false));
        anchor.into_iter().flat_map(|it| fellows(tree, it)).filter(is_new).map(|it| it.id).collect()
    }

    /// `among` is in document order.
    pub fn choose(&self, tree: &Tree, among: &[NodeId]) -> Verdict {
        let mut nodes = Vec::from_iter(among.iter().filter_map(|id| tree.get(*id)));
        if nodes.len() > MAX_CANDIDATES {
            nodes.retain(|it| shared_keys(&self.seen.marks, &own_marks(it)) > 0);
        }
        nodes.truncate(MAX_CANDIDATES);
        // A link and the clickable element around it are one control.
        let holds = |outer: &Node, inner: &Node| tree.ancestors(inner).take(3).any(|it| it.id == outer.id);
        let of_role = Vec::from_iter(nodes.iter().copied().filter(|it| Some(it.role) == self.role));
        nodes.retain(|it| {
            Some(it.role) == self.role || !of_role.iter().any(|own| holds(it, own) || holds(own, it))
        });
        let all = Vec::from_iter(nodes.into_iter().map(|it| self.weigh(tree, it)));
        let namesakes =
            Vec::from_iter(all.iter().filter(|it| it.relation == Relation::Equal).map(|it| it.node.id));
        let passes = |it: &&Candidate| {
            let position = namesakes.iter().position(|id| *id == it.node.id);
            self.has_evidence(tree, it) && self.is_no_twin(it, position, namesakes.len())
        };
        let score = |it: &Candidate| {
            2 * it.relation as usize
                + closeness(&self.seen.marks, &it.marks)
                + usize::from(Some(it.node.role) == self.role)
        };
        let mut passed = Vec::from_iter(all.iter().filter(passes));
        passed.sort_by_cached_key(|it| Reverse(score(it)));
        let Some((best, rest)) = passed.split_first() else { return Verdict::Absent(among.to_vec()) };
        let is_beaten = |it: &&Candidate| {
            let is_alias = !it.marks.href.is_empty() && it.marks.href == best.marks.href;
            // What merely listens for clicks is no rival to a control of the recorded role.
            let is_lesser = Some(best.node.role) == self.role
                && best.node.role.is_control()
                && !it.node.role.is_control();
            is_alias
                || (score(it) + if is_lesser { 1 } else { CLEAR_LEAD } <= score(best)
                    && it.relation <= best.relation
                    && (best.has_identity || !it.has_identity))
        };
        if !rest.iter().all(is_beaten) {
            return Verdict::Unsure(passed.iter().map(|it| it.node.id).collect());
        }
        let is_healed =
            best.relation != Relation::Equal || (best.place < Relation::Same && !self.seen.is_in_record);
        Verdict::Found { node: best.node.id, relation: best.relation, is_healed }
    }
}
