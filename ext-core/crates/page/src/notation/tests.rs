use proptest::prelude::*;

use super::*;

fn hinted(placeholder: &str, old: &str) -> Notation {
    Notation::new(&Hints { placeholder: placeholder.into(), ..Hints::default() }, old)
}

fn holds(held: &str, wanted: &str) -> bool {
    Wanted::new(wanted).is_held(held, &Notation::default())
}

fn spelt(wanted: &str, notation: &Notation) -> Result<String, Misfit> {
    Wanted::new(wanted).spellings(notation).map(|all| all[0].clone())
}

#[test]
fn formatting_that_keeps_the_meaning_is_accepted() {
    for (held, wanted) in [
        ("(555) 010-2000", "5550102000"),
        ("+1 (555) 010-2000", "555-010-2000"),
        ("4242 4242 4242 4242", "4242-4242-4242-4242"),
        ("555-010", "555010"),
        ("12345-____", "12345"),
        ("AB1 2CD", "ab12cd"),
        ("DE89 3704 0044", "de8937040044"),
        ("$1,200.00", "1200"),
        ("1.200,50 €", "1,200.5"),
        ("1 234,5", "1234.50"),
        ("12,34,567.00", "1234567"),
        ("(5.00)", "-5"),
        ("-R$ 5,00", "-5"),
        ("15 %", "15"),
        ("0.5", ".5"),
        ("14:30", "2:30 PM"),
        ("12:05 AM", "00:05"),
        ("4 March 2027", "2027-03-04"),
        ("Thu, Mar 4th, 2027", "2027-03-04"),
        ("01/02/2027", "1/2/2027"),
        ("2027-03-04 00:00:00", "2027-03-04"),
        ("03/27", "2027-03"),
        ("__/__/____", ""),
    ] {
        assert!(holds(held, wanted), "{held} should hold {wanted}");
    }
}

#[test]
fn any_other_change_is_not() {
    for (held, wanted) in [
        ("12.00", "1200"),
        ("1250", "12.50"),
        ("1,250", "12,50"),
        ("123456789", "1234567.89"),
        ("5", "-5"),
        ("12345-____", "-12345"),
        ("-5", "5"),
        ("1234", "01234"),
        ("15", "1-5"),
        ("101.110", "10.1.1.10"),
        ("abc123", "123"),
        ("12", "12 kg"),
        ("€12", "$12"),
        ("ab", "a@b"),
        ("abc", "a b c"),
        ("abc", " abc"),
        ("Flat2B", "Flat 2 B"),
        ("save10", "SAVE10"),
        ("HELLO", "hello"),
        ("20/27/0304", "2027-03-04"),
        ("12/20/27", "1/2/2027"),
        ("02/01/2027", "1/2/2027"),
        ("03/04/50", "1950-03-04"),
        ("02:30", "2:30 PM"),
        ("2027-03-04", "2027-03-04 14:30"),
        ("0", ""),
    ] {
        assert!(!holds(held, wanted), "{held} should not hold {wanted}");
    }
}

#[test]
fn a_value_is_spelt_in_the_notation_of_its_field() {
    for (placeholder, old, wanted, spelling) in [
        ("MM/DD/YYYY", "", "2027-03-04", "03/04/2027"),
        ("MM/DD/YYYY", "", "1/2/2027", "01/02/2027"),
        ("MM/DD/YYYY", "", "25/12/2027", "12/25/2027"),
        ("TT.MM.JJJJ", "", "March 4, 2027", "04.03.2027"),
        ("jj/mm/aa", "", "2027-03-04", "04/03/27"),
        ("ДД.ММ.ГГГГ", "", "2027-03-04", "04.03.2027"),
        ("Expiry (MM / YY)", "", "2027-03", "03 / 27"),
        ("DD MMM YYYY", "", "2027-03-04", "04 Mar 2027"),
        ("yyyy-mm-dd hh:mm", "", "3/25/2027 2:30 pm", "2027-03-25 14:30"),
        ("hh:mm AM", "", "14:30", "02:30 PM"),
        ("HH:MM", "", "2:30 PM", "14:30"),
        ("", "25.12.2026", "2027-03-04", "04.03.2027"),
        ("e.g. 12/31/2026", "", "2027-03-04", "03/04/2027"),
        ("", "03/04/2026", "2027-03-04", "2027-03-04"),
        ("", "1.2.10", "1.3.11", "1.3.11"),
        ("Add a note", "", "2027-03-04", "2027-03-04"),
        ("0,00", "", "1,234.50", "1234,50"),
        ("", "3,40 €", "12.5", "12,5"),
        ("0.00", "", "1,234.50", "1,234.50"),
    ] {
        assert_eq!(
            spelt(wanted, &hinted(placeholder, old)).unwrap(),
            spelling,
            "{wanted} for {placeholder}{old}"
        );
    }
}

#[test]
fn a_value_with_two_readings_or_too_many_decimals_is_refused() {
    let two = |one: &str, other: &str| Err(Misfit::TwoReadings(one.into(), other.into()));
    assert_eq!(spelt("1.200", &hinted("0,00", "")), two("1.2", "1200"));
    assert_eq!(spelt("1/2/2027", &hinted("YYYY-MM-DD", "")), two("2027-02-01", "2027-01-02"));
    assert_eq!(spelt("1.2.2027", &hinted("MM/DD/YYYY", "")), two("2027-02-01", "2027-01-02"));
    let till = Notation { decimal: Some(','), places: Some(2), ..Notation::default() };
    assert_eq!(spelt("1200", &till).unwrap(), "1200,00");
    assert_eq!(spelt("0.125", &till), Err(Misfit::Decimals(2)));
    assert_eq!(spelt("12,50", &Notation { is_whole: true, ..Notation::default() }), Err(Misfit::Fraction));
}

#[test]
fn a_known_notation_decides_between_readings() {
    assert!(!Wanted::new("2027-03-04").is_held("04/03/2027", &hinted("MM/DD/YYYY", "")));
    assert!(!Wanted::new("1200").is_held("1.200", &hinted("0.00", "")));
    assert!(Wanted::new("1200").is_held("1.200", &hinted("0,00", "")));
    assert!(Wanted::new("1200").is_in_doubt("1.200", &Notation::default()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(7), cases: 200, ..ProptestConfig::default() })]

    #[test]
    fn no_text_causes_a_panic(wanted in "[-0-9.,:/ €−(é年apmT_]{0,14}", held in "[-0-9.,:/ €−)ådmy_]{0,14}") {
        let (wanted, notation) = (Wanted::new(&wanted), hinted(&held, &held));
        let _ = (wanted.spellings(&notation), wanted.is_held(&held, &notation));
    }

    #[test]
    fn different_amounts_are_never_taken_for_each_other(one in -99_999..99_999i32, other in -99_999..99_999i32) {
        let amount = |cents: i32| format!("{:.2}", f64::from(cents) / 100.0);
        prop_assert!(holds(&amount(one).replace('.', ","), &amount(one)));
        prop_assert_eq!(holds(&amount(other).replace('.', ","), &amount(one)), one == other);
        prop_assert_eq!(holds(&one.to_string(), &amount(one)), one == 0);
    }
}
