//! Whether two names mean the same. Where no list says so, they do not.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::search::senses::Phrase;
use crate::search::words::{fold, squash, terms, words};
use crate::words::rewording::{
    BLAND_VERBS, CONTRASTS, IDLE_WORDS, JOINING, KEEPING_VERBS, QUALIFIERS, SAME_MEANING,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Opposed,
    Other,
    /// The new one says more.
    Longer,
    /// It says less, or is another way to send a form.
    Near,
    Same,
    Equal,
}

fn stems(text: &str) -> Vec<String> {
    words(&fold(text)).into_iter().filter(|it| it.contains(char::is_alphanumeric)).flat_map(terms).collect()
}

/// Each way to say a thing with the first way, the longest first.
static SYNONYMS: LazyLock<Vec<(Vec<String>, String)>> = LazyLock::new(|| {
    let ways = |set: &'static &str| {
        set.split('|').map(|way| (stems(way), stems(set.split('|').next().unwrap_or_default()).join(" ")))
    };
    let mut all = Vec::from_iter(SAME_MEANING.iter().flat_map(ways));
    all.sort_by_key(|(way, _)| std::cmp::Reverse(way.len()));
    all
});
static IDLE: LazyLock<Vec<String>> = LazyLock::new(|| stems(IDLE_WORDS));
static BLAND: LazyLock<Vec<String>> = LazyLock::new(|| stems(BLAND_VERBS));
static KEEPING: LazyLock<Vec<String>> = LazyLock::new(|| stems(KEEPING_VERBS));
static QUALIFYING: LazyLock<Vec<String>> =
    LazyLock::new(|| Wording::new(QUALIFIERS).notions.into_iter().collect());

pub struct Wording {
    text: String,
    stems: Vec<String>,
    notions: BTreeSet<String>,
    /// Its first notion.
    verb: Option<String>,
}

/// The letters and digits, or else the signs, of a name without a count such as `(3)` at its end.
pub fn essence(name: &str) -> String {
    let is_count =
        |it: &(&str, &str)| !it.0.trim().is_empty() && it.1.trim_end_matches(')').parse::<u32>().is_ok();
    let name = name.rsplit_once('(').filter(is_count).map_or(name, |it| it.0);
    Some(squash(&fold(name))).filter(|it| !it.is_empty()).unwrap_or_else(|| name.trim().to_owned())
}

impl Wording {
    pub fn new(text: &str) -> Self {
        let (stems, mut notions) = (stems(text), BTreeSet::new());
        let (mut rest, mut verb) = (&stems[..], None);
        while let Some(first) = rest.first() {
            let synonym = SYNONYMS.iter().find(|(way, _)| rest.starts_with(way));
            // `changes` in `Save changes` is no verb.
            let is_idle = IDLE.contains(first) && (synonym.is_none() || !notions.is_empty());
            notions.extend((!is_idle).then(|| synonym.map_or(first, |it| &it.1).clone()));
            verb = verb.or_else(|| notions.first().cloned());
            rest = &rest[synonym.map_or(1, |it| it.0.len())..];
        }
        Self { text: text.to_owned(), stems, notions, verb }
    }

    /// As for a heading, in which numbers are those of a record.
    pub fn without_numbers(text: &str) -> Self {
        Self::new(&text.replace(|it: char| it.is_ascii_digit(), " "))
    }

    pub fn shared_words(&self, other: &Self) -> usize {
        self.notions.intersection(&other.notions).count()
    }

    pub fn shares_word_with(&self, other: &Self) -> bool {
        !self.notions.is_disjoint(&other.notions)
    }

    /// Whether at least half of what each says is in the other.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        let shared = self.shared_words(other);
        shared > 0 && 2 * shared >= self.notions.len().max(other.notions.len()) && !self.opposes(other)
    }

    pub fn has_second_clause(&self) -> bool {
        fold(&self.text).split_whitespace().skip(1).any(|word| JOINING.contains(&word))
    }

    pub fn contrasts_with(&self, other: &Self) -> bool {
        CONTRASTS.iter().any(|line| {
            let sides = |it: &Self| {
                Vec::from_iter(
                    line.split('/').map(|side| stems(side).iter().any(|stem| it.stems.contains(stem))),
                )
            };
            let (own, theirs) = (sides(self), sides(other));
            own.contains(&true) && theirs.contains(&true) && own != theirs
        })
    }

    fn opposes(&self, other: &Self) -> bool {
        self.contrasts_with(other) || Phrase::new(&self.text).opposes(&Phrase::new(&other.text))
    }

    /// `other` is the new name. Words that only one has make no difference if the `context` says them, as `Save` is `Save user` under `New user`.
    pub fn relation(&self, other: &Self, context: &str) -> Relation {
        if essence(&self.text) == essence(&other.text) {
            return Relation::Equal;
        }
        let (said, extra) =
            (Self::new(context).notions, Vec::from_iter(self.notions.symmetric_difference(&other.notions)));
        let [old, new] = [self, other].map(|it| {
            BTreeSet::from_iter(
                it.notions.iter().filter(|word| !said.contains(*word) || it.verb.as_ref() == Some(word)),
            )
        });
        let is_bland = |it: &Self, own: &BTreeSet<&String>| {
            own.len() == 1 && it.stems.first().is_some_and(|word| BLAND.contains(word))
        };
        let is_keeping =
            |own: &BTreeSet<&String>| own.len() == 1 && own.iter().all(|word| KEEPING.contains(word));
        let (old_is_bland, new_is_bland) = (is_bland(self, &old), is_bland(other, &new));
        let is_part = !old.is_disjoint(&new) && (old.is_subset(&new) || new.is_subset(&old));
        let qualifies =
            |word: &&String| QUALIFYING.contains(word) || word.contains(|it: char| it.is_ascii_digit());
        match () {
            () if extra.is_empty() && !self.notions.is_empty() => Relation::Same,
            () if (is_part || old_is_bland || new_is_bland) && extra.iter().any(qualifies) => {
                Relation::Opposed
            }
            () if is_keeping(&old) && is_keeping(&new) && old != new => Relation::Near,
            () if self.opposes(other) => Relation::Opposed,
            () if is_part && old == new => Relation::Same,
            () if is_part && old.is_subset(&new) => Relation::Longer,
            () if is_part || new_is_bland || (old_is_bland && is_keeping(&new)) => Relation::Near,
            () => Relation::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Relation::*;
    use super::*;

    #[test]
    fn names_relate_by_what_they_mean() {
        for (old, new, context, relation) in [
            ("E-mail *", "email:", "", Equal),
            ("Inbox (3)", "Inbox (12)", "", Equal),
            ("Save", "Save changes", "", Same),
            ("Surname", "Your last name", "", Same),
            ("Delete", "Remove project", "Project settings", Same),
            ("Delete", "Delete account", "Picture", Longer),
            ("Create supplier", "Save supplier", "New supplier", Near),
            ("Create supplier", "Create supplier invoice", "New supplier", Longer),
            ("Save", "Submit", "", Near),
            ("Save", "Create", "", Near),
            ("Delete", "Delete all", "All messages", Opposed),
            ("Save", "Save and publish", "", Opposed),
            ("Save", "Don't save", "", Opposed),
            ("Billing address", "Previous billing address", "", Opposed),
            ("Subscribe", "Unsubscribe", "", Opposed),
            ("Billing street", "Shipping street", "", Opposed),
            ("Line 1", "Line 2", "", Other),
            ("Archive", "Delete", "", Other),
        ] {
            assert_eq!(Wording::new(old).relation(&Wording::new(new), context), relation, "{old} → {new}");
        }
    }
}
