//! A collection's columns: those that its pages have shown, and those that the caller picked.

use chrome::probe::ListColumn;
use page::search::fold;
use wire::text::{clip, one_line, quote};
use wire::{Code, Result};

const MAX_COLUMNS: usize = 1000;

#[derive(Default)]
pub struct Columns {
    /// In the order of a kept row's cells.
    known: Vec<Column>,
    /// Indexes of those, in the page's order.
    order: Vec<usize>,
    /// Each is a name, or `name as new`.
    picks: Vec<String>,
}

struct Column {
    key: String,
    name: String,
    is_used: bool,
}

impl Columns {
    pub fn picking(picks: &[String]) -> Self {
        Self { picks: picks.iter().filter(|it| !it.trim().is_empty()).cloned().collect(), ..Self::default() }
    }

    /// Returns the place of each in a kept row.
    pub fn meet(&mut self, columns: &[ListColumn]) -> Result<Vec<usize>> {
        let mut places: Vec<usize> = Vec::new();
        for ListColumn { key, name, titled } in columns {
            let place = self.known.iter().position(|it| it.key == *key).unwrap_or(self.known.len());
            if place >= MAX_COLUMNS {
                return Err(
                    Code::LimitExceeded.error(format!("The rows have over {MAX_COLUMNS} different fields."))
                );
            }
            if place == self.known.len() {
                let name = clip(name, 100);
                let mut names =
                    std::iter::once(name.to_string()).chain((2..).map(|number| format!("{name} {number}")));
                let name =
                    names.find(|name| self.known.iter().all(|it| it.name != *name)).unwrap_or_default();
                self.known.push(Column { key: key.clone(), name, is_used: *titled });
                let after = self.order.iter().position(|it| Some(it) == places.last());
                self.order.insert(after.map_or(0, |it| it + 1), place);
            }
            places.push(place);
        }
        Ok(places)
    }

    pub fn lay_out(&mut self, places: &[usize], cells: Vec<String>) -> Vec<String> {
        let mut row = vec![String::new(); self.known.len()];
        for (place, text) in places.iter().zip(cells).filter(|(_, text)| !text.is_empty()) {
            self.known.get_mut(*place).into_iter().for_each(|column| column.is_used = true);
            row.get_mut(*place).into_iter().for_each(|cell| cell.clone_from(&text));
        }
        row
    }

    fn picked(&self, pick: &str) -> Option<(usize, String)> {
        let plain = |name: &str| one_line(&fold(name).replace('_', " "));
        let named = |name: &str| self.known.iter().position(|it| plain(&it.name) == plain(name));
        let whole = named(pick).and_then(|at| Some((at, self.known.get(at)?.name.clone())));
        whole.or_else(|| {
            let (left, right) = pick.rsplit_once(" as ")?;
            named(left)
                .map(|at| (at, right.trim().to_owned()))
                .or_else(|| Some((named(right)?, left.trim().to_owned())))
        })
    }

    pub fn check_picks(&self) -> Result<()> {
        let names = || {
            Vec::from_iter(
                self.order.iter().filter_map(|at| Some(self.known.get(*at)?.name.as_str())).take(40),
            )
        };
        let kept = self.kept();
        let problem = match self.picks.iter().find(|pick| self.picked(pick).is_none()) {
            Some(unknown) => format!("The list has no column {}.", quote(unknown, 60)),
            None if kept
                .iter()
                .enumerate()
                .any(|(at, (_, name))| kept.iter().take(at).any(|(_, it)| it == name)) =>
            {
                "Two of the columns would have one name.".to_owned()
            }
            None => return Ok(()),
        };
        Err(Code::InvalidRequest.error(problem).with("columns", names()))
    }

    /// Each with its place in a kept row.
    pub fn kept(&self) -> Vec<(usize, String)> {
        if !self.picks.is_empty() {
            return self.picks.iter().filter_map(|pick| self.picked(pick)).collect();
        }
        let used = |at: &usize| self.known.get(*at).filter(|it| it.is_used).map(|it| (*at, it.name.clone()));
        self.order.iter().filter_map(used).collect()
    }
}
