//! The words that a search passes over, and those that mean the same or the opposite.

/// Words that a query has for grammar's sake. They count where they match, and cost nothing elsewhere.
pub const FILLERS: [&str; 26] = [
    "a", "an", "the", "of", "for", "to", "in", "on", "at", "with", "and", "or", "is", "that", "this", "my",
    "click", "named", "called", "labelled", "labeled", "の", "を", "に", "は", "的",
];

/// Verbs by which a query says what the step does, and not what it is to find.
pub const LEADING_WORDS: [&str; 4] = ["click", "the", "a", "an"];

/// In each family, `/` parts the sides that exclude each other, and `,` the sets of synonyms on one side.
pub const FAMILIES: &[&str] = &[
    "in on / out off / up, register enrol enroll join",
    "next following, forward, continue proceed / previous prev prior preceding, back backward return",
    "first / last final",
    "newest latest, newer / oldest earliest, older",
    "open, expand unfold, show display reveal view see, maximize maximise enlarge \
     / close dismiss, collapse fold, hide conceal, minimize minimise shrink",
    "add insert, create new make / delete remove erase trash destroy, discard, clear empty \
     / edit change modify update alter amend, rename / save store keep / copy, duplicate clone / cut / paste",
    "enable activate, start begin launch, play, resume, allow permit grant, accept agree, approve, confirm, yes, ok okay \
     / disable deactivate, stop halt end, pause, block, reject decline refuse deny, cancel abort, no",
    "up, increase raise, more, higher, larger bigger, ascending, top \
     / down, decrease reduce, less fewer, lower, smaller, descending, bottom",
    "upload, import / download, export",
    "buy purchase / sell",
    "send submit / receive",
    "deposit / withdraw",
    "undo revert / redo",
    "left / right",
    "light / dark night",
    "public / private",
    "minimum min / maximum max",
    "log sign",
    "search find lookup",
    "settings preferences options configuration",
    "help support assistance",
    "cart basket bag trolley",
    "account profile",
    "phone telephone",
    "zip postcode",
    "coupon voucher promo",
    "photo picture image",
    "reload refresh",
    "reply respond answer",
    "quit exit leave",
    "choose pick select",
    "theme appearance",
    "quantity qty",
];

pub const PARTICLE_VERBS: [&str; 2] = ["log", "sign"];

pub const PARTICLES: [&str; 5] = ["in", "on", "out", "off", "up"];

pub const NEGATING_PREFIXES: [&str; 4] = ["un", "dis", "de", "non"];

pub const NEGATIONS: [&str; 4] = ["not", "don", "dont", "never"];
