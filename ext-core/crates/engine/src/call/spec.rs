//! What an operation declares of itself. Each front end derives its form of the operation from this.

use policy::Tier;
use wire::locator::Loosely;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It can be repeated.
    None,
    /// The chain stops if the page goes to another document.
    Stays,
    MayNavigate,
}

/// What comes after the running step, which decides whether that step leaves its field.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Sequel {
    /// Keys, which may be meant for the field as it is.
    Keys,
    /// A gesture, which may be on an editor's toolbar.
    Pointer,
    /// Another field of the same step, which looks at them all at its end.
    Field,
    #[default]
    Other,
}

pub struct Spec {
    /// As a step, as a mode, and in the audit log.
    pub name: &'static str,
    /// One sentence, for people.
    pub summary: &'static str,
    pub tier: Tier,
    pub effect: Effect,
    /// What it is to the step before it.
    pub sequel: Sequel,
    /// It is refused or cut short while the person is at work in its tab.
    pub gives_way: bool,
    /// Makes it a step of browser_run: its fields and what they mean, in the few words that a model reads. Empty where the name says it all.
    pub step: Option<&'static str>,
    /// Makes it a mode of browser_observe.
    pub is_mode: bool,
    /// Makes it a capability, of the pack before the dot in its name.
    pub is_capability: bool,
    /// Its result sums up much work, so a reply that ends with it is short, and leaves the page out.
    pub is_terse: bool,
    /// It only runs others, each of which is recorded for itself.
    pub is_nesting: bool,
    pub shell: Option<ShellForm>,
}

impl Spec {
    pub const fn new(name: &'static str, tier: Tier, effect: Effect, summary: &'static str) -> Self {
        let gives_way = !matches!(tier, Tier::Read) && !matches!(effect, Effect::None);
        Self {
            name,
            summary,
            tier,
            effect,
            sequel: Sequel::Other,
            gives_way,
            step: None,
            is_mode: false,
            is_capability: false,
            is_terse: false,
            is_nesting: false,
            shell: None,
        }
    }

    pub const fn read(name: &'static str, summary: &'static str) -> Self {
        Self::new(name, Tier::Read, Effect::None, summary)
    }

    pub const fn write(name: &'static str, effect: Effect, summary: &'static str) -> Self {
        Self::new(name, Tier::Write, effect, summary)
    }

    pub const fn step(self, help: &'static str) -> Self {
        Self { step: Some(help), ..self }
    }

    pub const fn terse(self) -> Self {
        Self { is_terse: true, ..self }
    }

    pub const fn nesting(self) -> Self {
        Self { is_nesting: true, ..self }
    }

    /// A flow can hold it.
    pub const fn is_replayable(&self) -> bool {
        let is_script = matches!((self.tier, self.effect), (Tier::Script, Effect::MayNavigate));
        (self.step.is_some() || is_script) && !self.is_nesting
    }

    pub const fn mode(self) -> Self {
        Self { is_mode: true, ..self }
    }

    pub const fn capability(self) -> Self {
        Self { is_capability: true, ..self }
    }

    pub const fn shell(self, form: ShellForm) -> Self {
        Self { shell: Some(form), ..self }
    }

    pub const fn sends(self, sequel: Sequel) -> Self {
        Self { sequel, ..self }
    }

    /// For one that sends nothing to a page.
    pub const fn beside_person(self) -> Self {
        Self { gives_way: false, ..self }
    }
}

/// An operation as a shell command. Each argument that is no word, and has a `title`, becomes an option.
#[derive(Clone, Copy)]
pub struct ShellForm {
    /// The title under which help lists it.
    pub family: &'static str,
    pub name: &'static str,
    pub words: &'static [Word],
    /// What it prints when it is done. `{field}` stands for the path that an argument led to.
    pub done: &'static str,
    /// For one that enters a value: which elements part of a name may mean.
    pub enters_into: Option<Loosely>,
    /// If it fails, later lines are not where they mean to be.
    pub moves: bool,
    /// It changes too little for `diff` to count from it.
    pub is_quiet: bool,
    pub example: &'static str,
}

/// An argument by its position: what the shell calls it, its field, and its help.
pub struct Word(pub &'static str, pub &'static str, pub &'static str);

impl ShellForm {
    pub const fn new(
        family: &'static str,
        name: &'static str,
        words: &'static [Word],
        done: &'static str,
    ) -> Self {
        Self { family, name, words, done, enters_into: None, moves: false, is_quiet: false, example: "" }
    }

    pub const fn entering_into(self, suits: Loosely) -> Self {
        Self { enters_into: Some(suits), ..self }
    }

    pub const fn moving(self) -> Self {
        Self { moves: true, ..self }
    }

    pub const fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    pub const fn example(self, example: &'static str) -> Self {
        Self { example, ..self }
    }
}
