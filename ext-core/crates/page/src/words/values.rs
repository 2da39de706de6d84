//! The words beside a number, in a date, and in a refusal.

pub const COUNTED: &str = "count counter quantity qty total score like vote upvote downvote star cart basket bag inbox \
    unread new left more remaining selected clicked x × s sec min";

pub const MONEY: &str = "dollars euros pounds cents francs rupees pesos";

pub const NAMING: &str = "# № no nr id ref number";

#[rustfmt::skip]
pub const MONTHS: [&str; 12] = [
    "January", "February", "March", "April", "May", "June", "July", "August", "September", "October",
    "November", "December",
];

pub const DATE_FILLERS: [&str; 12] =
    ["mon", "tue", "wed", "thu", "fri", "sat", "sun", "of", "de", "at", "г", "r"];

pub const REFUSING: &str = "not no cannot can’t only already full invalid denied refused rejected error failed unable \
    forbidden locked nicht kein keine fehler pas impossible erreur non não niet";
