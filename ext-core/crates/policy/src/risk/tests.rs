use page::Role;
use page::view::situation::Setting;
use url::Url;

use super::Finding::{IfItWrites, Sure};
use super::*;

fn control<'c>(role: Role, label: &'c str, href: Option<&'c str>, setting: &'c Setting) -> Control<'c> {
    let (submits, in_search, takes_text, is_line) = Default::default();
    Control { role, label, icon: "", href, method: "", submits, in_search, takes_text, is_line, setting }
}

fn of(role: Role, label: &str, href: Option<&str>) -> Option<Finding> {
    of_activation(&control(role, label, href, &Setting::default()))
}

#[test]
fn a_name_gives_the_kind_in_many_languages() {
    for (label, risk) in [
        ("Delete account", Risk::Delete),
        ("アカウントを削除", Risk::Delete),
        ("Konto löschen", Risk::Delete),
        ("De\u{200b}lete", Risk::Delete),
        ("🗑️", Risk::Delete),
        ("Оплатить", Risk::Pay),
        ("ＰＡＹ", Risk::Pay),
        ("Send money", Risk::Pay),
        ("Send", Risk::Send),
        ("Transfer ownership", Risk::Access),
    ] {
        assert_eq!(of(Role::Button, label, None), Some(Sure(risk)), "{label}");
    }
    assert_eq!(of(Role::Link, "[x]", Some("https://a.test/items/7/delete")), Some(Sure(Risk::Delete)));
    assert_eq!(of(Role::Button, "Reply", None), Some(IfItWrites(Risk::Send)));
}

#[test]
fn ordinary_work_never_asks() {
    for label in [
        "Continue",
        "Postcode help",
        "Deleted items",
        "Next",
        "次へ",
        "Save",
        "Sign in",
        "Submit",
        "Update",
        "OK",
    ] {
        assert_eq!(of(Role::Button, label, None), None, "{label}");
    }
    assert_eq!(of(Role::Checkbox, "Send me the newsletter", None), None);
    assert_eq!(of(Role::Link, "remove", Some("https://a.test/Vec.html#method.remove")), None);
    assert_eq!(of(Role::Link, "How to delete a branch", Some("https://a.test/how-to-delete-a-branch")), None);
    assert_eq!(of_option("Pay by card"), Some(IfItWrites(Risk::Pay)));
}

#[test]
fn enter_sends_only_from_a_line_for_a_message() {
    let setting = Setting::default();
    let field = |label, is_line| Control {
        takes_text: true,
        is_line,
        ..control(Role::Textbox, label, None, &setting)
    };
    assert_eq!(of_enter(&field("Message", true), None, false), Some(Sure(Risk::Send)));
    assert_eq!(of_enter(&field("Paragraph block", false), None, false), None);
    assert_eq!(of_enter(&field("Search messages", true), None, false), None);
    let pay = control(Role::Button, "Pay", None, &setting);
    assert_eq!(of_enter(&field("Amount", true), Some(&pay), false), Some(Sure(Risk::Pay)));
}

#[test]
fn a_request_is_judged_by_its_method_its_address_and_its_action() {
    for (method, path, body, expected) in [
        ("DELETE", "/api/notes/7", "", Some(Risk::Delete)),
        ("POST", "/notes/7", "_method=DELETE", Some(Risk::Delete)),
        ("POST", "/api/payments", "", Some(Risk::Pay)),
        ("POST", "/api/chat.postMessage", "", Some(Risk::Send)),
        ("POST", "/graphql", r#"{"query":"mutation { deleteUser(id: 1) { id } }"}"#, Some(Risk::Delete)),
        ("PUT", "/users/3/permissions", "", Some(Risk::Access)),
        ("GET", "/post.php?post=5&action=trash", "", Some(Risk::Delete)),
        ("GET", "/pay?to=x", "", Some(Risk::Pay)),
        ("PUT", "/api/orders/7", "", None),
        ("POST", "/api/messages/search", "", None),
        ("POST", "/admin-ajax.php", "action=wp-remove-post-lock", None),
        ("POST", "/login", "user=a&password=b", None),
        ("GET", "/mail/trash?page=2", "", None),
        ("GET", "/docs/operators/delete", "", None),
        ("GET", "/orders?page=2", "", None),
    ] {
        let url = Url::parse(&format!("https://a.test{path}")).unwrap();
        let request = Request { method, url: &url, body, writes: method != "GET", is_signed_in: false };
        assert_eq!(of_request(&request), expected, "{method} {path}");
    }
}
