use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

fn rules(allowed: &[&str], blocked: &[&str], domains: &[&str]) -> Result<OriginRules> {
    let owned = |texts: &[&str]| texts.iter().map(|text| (*text).to_owned()).collect();
    OriginRules::new(&Policy {
        allowed_origins: owned(allowed),
        blocked_origins: owned(blocked),
        domains: owned(domains),
        ..Policy::default()
    })
}

#[test]
fn no_spelling_of_a_blocked_origin_passes() {
    let rules = rules(&[], &[" HTTPS://Bank.Example/ ", "*.bücher.example", "127.0.0.2"], &[]).unwrap();
    for url in [
        "https://BANK.example./x",
        "https://bank.example:443",
        "https://good.example@bank.example/",
        "http://shop.xn--bcher-kva.example:81/",
        "http://0x7f.0.0.2:8080/",
        "http://[::ffff:127.0.0.2]/",
        "file:///etc/passwd",
    ] {
        assert_eq!(rules.check(url).unwrap_err().code, Code::UrlPolicyBlocked, "{url}");
    }
    assert!(rules.check("https://bank.example.org/?https://bank.example").is_ok());
    assert!(rules.check_subresource("wss://bank.example/feed").is_err());
}

#[test]
fn an_allow_list_is_not_fooled_and_a_block_beats_it() {
    let rules = rules(&["https://*.example.test"], &["admin.example.test"], &[]).unwrap();
    assert!(rules.check("https://app.example.test/").is_ok());
    assert!(rules.check("https://evil.test/.example.test").is_err());
    assert!(rules.check("https://app.example.test@evil.test/").is_err());
    assert!(
        rules.check("https://admin.example.test").unwrap_err().message.contains("--blocked-origin admin")
    );
    assert!(rules.check_subresource("https://cdn.test/a.js").is_ok());
}

#[test]
fn a_domain_takes_its_subdomains_and_two_policies_both_apply() {
    let wide = rules(&[], &[], &["example.test"]).unwrap();
    assert!(wide.check("http://example.test:81").is_ok() && wide.check("https://a.example.test").is_ok());
    assert!(wide.check("https://notexample.test").is_err());
    assert!(wide.and(&rules(&["b.*"], &[], &[]).unwrap()).check("https://a.example.test").is_err());
}

#[test]
fn a_rule_that_could_never_match_is_refused() {
    for rule in [
        "https://example.test/admin",
        "ftp://example.test",
        "a.test:http",
        "a b",
        "a.test,b.test",
        "“a.test”",
        "‘*.a.test’",
        "«a.test»",
        "`a.test`",
        "{a.test}",
        "a–b.test",
        "a..test",
        "a.test:65536",
        "a.test:080",
    ] {
        assert_eq!(rules(&[], &[rule], &[]).unwrap_err().code, Code::InvalidRequest, "{rule}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn a_glob_matches_what_its_regular_expression_does(pattern in "[ab*]{0,7}", text in "[ab]{0,8}") {
        let expression = regex_lite::Regex::new(&format!("^{}$", pattern.replace('*', ".*"))).unwrap();
        prop_assert_eq!(matches(&pattern, &text), expression.is_match(&text));
    }

    #[test]
    fn the_expressions_block_what_the_rules_do(
        rule in r"(https?://|\*://)?(\*\.)?[ab]\.[ab](:(80|443|8\*|\*))?",
        url in r"(http|ws)s?://(a\.a@)?([ab]\.){1,2}[ab]\.?(:(80|81|443))?/(a\.a/)?",
    ) {
        let (rules, canonical) = (rules(&[], &[&rule], &[]).unwrap(), Url::parse(&url).unwrap());
        let is_match = |it: &String| regex_lite::Regex::new(it).unwrap().is_match(canonical.as_str());
        prop_assert_eq!(rules.blocked_expressions().iter().any(is_match), rules.check_subresource(&url).is_err());
    }

    #[test]
    fn a_blocked_host_stays_blocked_however_it_is_dressed(
        host in "[a-w]{1,8}\\.[a-w]{2,5}", user in "([a-z.]{1,8}@)?", end in "\\.?(:[1-9][0-9]{0,3})?/\\PC{0,9}",
    ) {
        let url = format!("https://{user}{}{end}", host.to_uppercase());
        prop_assert!(rules(&[], &[&host], &[]).unwrap().check(&url).is_err());
    }
}
