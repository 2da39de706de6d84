//! What every kind of value shares.

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Misfit {
    #[error("it can be read as {0} or as {1}. Write it in one of those ways")]
    TwoReadings(String, String),
    #[error(
        "it does not say whether the day or the month comes first. Write it as the page needs it: {0} or {1}"
    )]
    UnknownOrder(String, String),
    #[error("it takes whole numbers only")]
    Fraction,
    #[error("it takes {0} decimals at most")]
    Decimals(usize),
}

pub fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}
