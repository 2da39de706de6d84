//! Which option a value means, in a list of any kind.

use chrome::probe::OptionFacts;
use page::search::fold;
use wire::text::{clip, one_line, quote};
use wire::{Code, NodeId};

use crate::miss::{Attempt, Miss, Obstacle};

const MAX_LISTED: usize = 15;
const GROUP_SIGN: &str = " > ";
/// How many commas a label may have, in a value that names several.
const MAX_COMMAS: usize = 4;

#[derive(Debug, Clone, Default)]
pub struct Offer {
    pub node: NodeId,
    pub label: String,
    pub facts: OptionFacts,
}

pub enum OptionPick<'o> {
    One(&'o Offer),
    Twins(Vec<&'o Offer>),
    Nothing,
}

impl<'o> OptionPick<'o> {
    /// Options with one label and one value are the same choice, as a country is that also heads its list.
    fn among(mut found: Vec<&'o Offer>) -> Self {
        if found.iter().any(|it| !it.facts.disabled) {
            found.retain(|it| !it.facts.disabled);
        }
        let Some(&first) = found.first() else { return Self::Nothing };
        let is_same = |other: &&Offer| {
            other.label == first.label
                && other.facts.value.is_some()
                && other.facts.value == first.facts.value
        };
        if found.iter().skip(1).all(is_same) { Self::One(first) } else { Self::Twins(found) }
    }

    pub fn one(self) -> Option<&'o Offer> {
        if let Self::One(offer) = self { Some(offer) } else { None }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self, Self::Nothing)
    }
}

/// By label, else by value, else as `Group > Label` or `Label [index]`.
pub fn pick<'o>(offers: &'o [Offer], wanted: &str) -> OptionPick<'o> {
    let plain = matching(offers.iter(), wanted, false);
    if !plain.is_empty() {
        return OptionPick::among(plain);
    }
    if let Some((label, index)) = indexed(wanted) {
        let found = matching(offers.iter(), label, true).get(index).copied();
        return found.map_or(OptionPick::Nothing, OptionPick::One);
    }
    let in_group = wanted.match_indices(GROUP_SIGN).take(MAX_COMMAS).map(|(at, _)| {
        let (group, label) = (loosely(&wanted[..at]), &wanted[at + GROUP_SIGN.len()..]);
        matching(offers.iter().filter(|it| loosely(&it.facts.group) == group), label, true)
    });
    let found = in_group.into_iter().find(|found| !found.is_empty());
    OptionPick::among(found.unwrap_or_else(|| matching(offers.iter(), wanted, true)))
}

fn matching<'o>(offers: impl Iterator<Item = &'o Offer>, wanted: &str, may_be_loose: bool) -> Vec<&'o Offer> {
    let line = one_line(wanted);
    let (lower, loose) = (line.to_lowercase(), loosely(wanted));
    let nearness = |offer: &Offer| {
        let value = offer.facts.value.as_deref();
        let tests: [&dyn Fn() -> bool; 5] = [
            &|| offer.label == line,
            &|| value == Some(wanted),
            &|| offer.label.to_lowercase() == lower,
            &|| value.is_some_and(|value| one_line(value).to_lowercase() == lower),
            &|| may_be_loose && !loose.is_empty() && loosely(&offer.label) == loose,
        ];
        tests.iter().position(|holds| holds())
    };
    let found: Vec<(usize, &Offer)> = offers.filter_map(|offer| Some((nearness(offer)?, offer))).collect();
    let nearest = found.iter().map(|(nearness, _)| *nearness).min();
    found.into_iter().filter(|(nearness, _)| Some(*nearness) == nearest).map(|(_, offer)| offer).collect()
}

/// Without case, accents and punctuation, but for the signs that make `C++` of `C`, and `1.5` of `15`.
pub fn loosely(text: &str) -> String {
    let letters: Vec<char> = fold(text.trim()).chars().collect();
    let tells = |(at, letter): &(usize, &char)| {
        let next = letters.get(at + 1);
        letter.is_alphanumeric()
            || "+#%<>=$€£¥".contains(**letter)
            || (".,/-−:".contains(**letter) && next.is_some_and(|it| it.is_numeric()))
            || (**letter == '-' && next.is_none() && *at <= 2)
    };
    letters.iter().enumerate().filter(tells).map(|(_, letter)| letter).collect()
}

fn indexed(wanted: &str) -> Option<(&str, usize)> {
    let (label, index) = wanted.trim_end().strip_suffix(']')?.rsplit_once('[')?;
    Some((label, index.parse().ok()?))
}

/// What to type into a list's filter.
pub fn label_in(wanted: &str) -> &str {
    let label = indexed(wanted).map_or(wanted, |(label, _)| label);
    label.rsplit(GROUP_SIGN).next().unwrap_or(label).trim()
}

/// The choices in a value for a list that takes several. Commas part them only where nothing else does.
fn split<'w>(offers: &[Offer], wanted: &'w str) -> Vec<&'w str> {
    if !pick(offers, wanted).is_nothing() {
        return vec![wanted];
    }
    let separator = ['\n', ';'].into_iter().find(|it| wanted.contains(*it)).unwrap_or(',');
    let (mut choices, mut rest) = (Vec::new(), wanted);
    while !rest.is_empty() {
        let ends = rest.match_indices(separator).map(|(at, _)| at).chain([rest.len()]);
        let ends: Vec<usize> = ends.take(1 + MAX_COMMAS).collect();
        let known = ends.iter().rev().find(|end| !pick(offers, rest[..**end].trim()).is_nothing());
        let end = known.or(ends.first()).copied().unwrap_or(rest.len());
        choices.extend(Some(rest[..end].trim().trim_end_matches(separator)).filter(|it| !it.is_empty()));
        rest = rest.get(end + 1..).unwrap_or_default();
    }
    choices
}

/// A value that means this option alone: the one that says most to a reader.
pub fn way_to(offers: &[Offer], offer: &Offer) -> String {
    let Offer { label, facts, .. } = offer;
    let in_group = (!facts.group.is_empty()).then(|| format!("{}{GROUP_SIGN}{label}", facts.group));
    let ways = [Some(label.clone()), in_group, facts.value.clone().filter(|it| !it.is_empty())];
    let means_it = |way: &String| pick(offers, way).one().is_some_and(|it| it.node == offer.node);
    ways.into_iter().flatten().find(means_it).unwrap_or_else(|| by_index(offers, offer))
}

pub fn by_index(offers: &[Offer], offer: &Offer) -> String {
    let before = offers.iter().take_while(|it| it.node != offer.node);
    format!("{} [{}]", offer.label, before.filter(|it| it.label == offer.label).count())
}

/// `list` is the list in words.
pub fn ambiguous(list: &str, offers: &[Offer], twins: &[&Offer], wanted: &str) -> Miss {
    let ways: Vec<String> =
        twins.iter().take(MAX_LISTED).map(|it| clip(&way_to(offers, it), 200).into()).collect();
    let example = twins.last().map(|it| by_index(offers, it)).unwrap_or_default();
    let message = format!(
        "{list} has {} options that match {}. As the value, give one of the candidates: an option's own value, \
         \"Group > Label\", or its label and an index from 0, as in {}.",
        twins.len(),
        quote(wanted, 80),
        quote(&example, 90)
    );
    Obstacle::Ambiguous.miss(message).with("candidates", ways)
}

pub fn no_option(list: &str, wanted: &str, mut labels: Vec<String>) -> Miss {
    let (count, lower) = (labels.len(), wanted.to_lowercase());
    if count > MAX_LISTED {
        let likeness = |label: &String| {
            (strsim::jaro_winkler(&clip(&lower, 80), &clip(label, 80).to_lowercase()) * 1000.0) as u32
        };
        labels.sort_by_cached_key(|label| std::cmp::Reverse(likeness(label)));
    }
    let listed: Vec<String> =
        labels.iter().take(MAX_LISTED).map(|label| clip(label, 60).into_owned()).collect();
    let message =
        format!("{list} has no option {} among its {count}. Choose one that it has.", quote(wanted, 80));
    Obstacle::NoOption.miss(message).with("options", listed)
}

const MAX_CHOICES: usize = 200;

pub fn several<'w>(offers: &[Offer], wanted: &'w str) -> Attempt<Vec<&'w str>> {
    match wanted.matches([',', ';', '\n']).nth(MAX_CHOICES) {
        Some(_) => Err(Miss::failed(
            Code::LimitExceeded,
            format!("select takes at most {MAX_CHOICES} choices at once."),
        )),
        None => Ok(split(offers, wanted)),
    }
}

/// The one option that is meant, if it can be chosen.
pub fn choosable<'o>(list: &str, offers: &'o [Offer], wanted: &str) -> Attempt<Option<&'o Offer>> {
    match pick(offers, wanted) {
        OptionPick::One(offer) if offer.facts.disabled => Err(disabled(offer)),
        OptionPick::One(offer) => Ok(Some(offer)),
        OptionPick::Twins(twins) => Err(ambiguous(list, offers, &twins, wanted)),
        OptionPick::Nothing => Ok(None),
    }
}

pub fn disabled(offer: &Offer) -> Miss {
    Obstacle::Disabled.miss(format!("The option {} is disabled. Choose another.", quote(&offer.label, 80)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is `label|value|group`.
    fn offers(options: &[&str]) -> Vec<Offer> {
        let offer = |(local, text): (u32, &&str)| {
            let mut parts = text.split('|').map(str::to_owned);
            let (label, value, group) =
                (parts.next().unwrap(), parts.next(), parts.next().unwrap_or_default());
            Offer {
                node: NodeId { document: 1, local },
                label,
                facts: OptionFacts { value, group, ..OptionFacts::default() },
            }
        };
        (0..).zip(options).map(offer).collect()
    }

    fn picked(offers: &[Offer], wanted: &str) -> Vec<u32> {
        match pick(offers, wanted) {
            OptionPick::One(offer) => vec![offer.node.local],
            OptionPick::Twins(twins) => twins.iter().map(|it| it.node.local).collect(),
            OptionPick::Nothing => Vec::new(),
        }
    }

    #[test]
    fn a_value_means_one_option_or_says_which_it_might() {
        let list = offers(&[
            "mW",
            "MW",
            "Paris|fr|France",
            "Paris|us|Texas",
            "C",
            "15",
            "Peru|pe",
            "Peru|pe",
            "Zoë",
        ]);
        let cases: [(&str, &[u32]); 12] = [
            ("MW", &[1]),
            ("mw", &[0, 1]),
            ("Paris", &[2, 3]),
            ("us", &[3]),
            ("texas > Paris", &[3]),
            ("Paris [0]", &[2]),
            ("Paris [2]", &[]),
            ("C++", &[]),
            ("1.5", &[]),
            ("-15", &[]),
            ("Peru", &[6]),
            ("zoe", &[8]),
        ];
        for (wanted, meant) in cases {
            assert_eq!(picked(&list, wanted), meant, "{wanted}");
        }
    }

    #[test]
    fn each_option_has_a_way_to_it() {
        let list = offers(&["A|B", "A|1|G", "A|2|G", "B", "B", "A [0]|x"]);
        for offer in list.iter().skip(1) {
            assert_eq!(picked(&list, &way_to(&list, offer)), [offer.node.local]);
        }
    }

    #[test]
    fn a_label_may_hold_the_separator() {
        let list = offers(&["Smith, J.", "Doe", "Smith"]);
        assert_eq!(split(&list, "Doe, Smith, J., Smith,"), ["Doe", "Smith, J.", "Smith"]);
        assert_eq!(split(&[], "Roe, A.; Doe"), ["Roe, A.", "Doe"]);
    }
}
