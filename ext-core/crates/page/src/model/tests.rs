use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::dom::Flags;
use super::{CaptureError, Node, NodeId, Page, Role, States};

/// A heading, a labelled field and a frame. Fields are parted by `|` here, for tabs.
const FORM: &str = "1|0
e|1|4|#document|:name|Shop
c|1|2
e|2|4|body
c|2|3|5|7|8
e|3|4|h1
c|3|4
t|4|0|Check\\tout
e|5|0|label|for|mail
c|5|6
t|6|0|Email
e|7|8|input|id|mail|type|email|:value|
e|8|0|iframe
s|7|0|0
v|2|3";
const FRAME: &str = "1|0\ne|1|4|#document\nc|1|2\ne|2|8|button|aria-label|Pay";

fn apply(page: &mut Page, document: u32, capture: &str) -> Result<(), CaptureError> {
    page.apply(document, &capture.replace('|', "\t"))
}

fn form() -> Page {
    let mut page = Page::default();
    page.set_top(1);
    apply(&mut page, 1, FORM).unwrap();
    page.take_diff();
    page
}

fn id(local: u32) -> NodeId {
    NodeId { document: 1, local }
}

fn node(page: &Page, local: u32) -> &Node {
    page.tree().get(id(local)).unwrap()
}

fn names(page: &Page, role: Role) -> Vec<&str> {
    page.tree().iter().filter(|node| node.role == role).map(|node| node.name.as_str()).collect()
}

#[test]
fn facts_become_roles_names_and_states() {
    let page = form();
    assert_eq!(names(&page, Role::Document), ["Shop"]);
    assert_eq!(names(&page, Role::Heading), ["Check out"]);
    assert_eq!(names(&page, Role::Textbox), ["Email"]);
    assert_eq!(node(&page, 7).states, States::EDITABLE | States::FOCUSED);
    assert!(page.in_viewport(id(4)) && !page.in_viewport(id(7)));
}

#[test]
fn new_text_in_a_label_renames_its_field() {
    let mut page = form();
    apply(&mut page, 1, "1|1\nt|6|0|Work email").unwrap();
    assert_eq!(node(&page, 7).name, "Work email");
    let changed: Vec<_> = page.take_diff().changed.into_iter().map(|(was, id)| (id, was.name)).collect();
    assert_eq!(changed, [(id(6), "Email".to_owned()), (id(7), "Email".to_owned())]);
    assert!(page.take_diff().is_empty());
}

#[test]
fn a_diff_holds_the_roots_of_what_came_and_went() {
    let mut page = form();
    apply(&mut page, 1, "1|1\nc|2|7|5|8|9\ne|9|4|p|role|alert\nc|9|10\nt|10|0|Required").unwrap();
    let diff = page.take_diff();
    assert_eq!((diff.added, diff.reordered), (vec![id(9)], vec![id(2)]));
    let removed: Vec<_> = diff.removed.iter().map(|root| diff.removed_tree.text(root, 20)).collect();
    assert_eq!(removed, ["Check out"]);
}

#[test]
fn what_came_and_went_between_two_diffs_leaves_no_trace() {
    let mut page = form();
    apply(&mut page, 1, "1|1\nc|2|3|5|7|8|9\ne|9|4|p").unwrap();
    apply(&mut page, 1, "1|2\nc|2|3|5|7|8").unwrap();
    assert!(page.take_diff().is_empty());
}

#[test]
fn a_frame_joins_its_owner_and_leaves_with_it() {
    let mut page = form();
    page.attach_frame(id(8), 2);
    apply(&mut page, 2, FRAME).unwrap();
    assert_eq!(names(&page, Role::Button), ["Pay"]);
    apply(&mut page, 1, "1|1\ne|8|1|iframe").unwrap();
    assert!(names(&page, Role::Button).is_empty());
    apply(&mut page, 1, "1|2\ne|8|0|iframe").unwrap();
    assert_eq!(names(&page, Role::Button), ["Pay"]);
    page.remove_document(2);
    assert_eq!(page.frame_owners(), [(id(8), None)]);
}

#[test]
fn a_modal_dialog_hides_the_rest_while_it_is_open() {
    let mut page = form();
    apply(&mut page, 1, "1|1\nc|2|3|5|7|8|9\ne|9|4|dialog|open|\ns|0|9|0").unwrap();
    assert_eq!(node(&page, 1).children, [id(9)]);
    assert!(names(&page, Role::Textbox).is_empty());
    apply(&mut page, 1, "1|2\ne|9|1|dialog\ns|0|0|0").unwrap();
    assert_eq!(names(&page, Role::Textbox), ["Email"]);
}

#[test]
fn a_secret_field_shows_only_that_it_is_filled() {
    let mut page = form();
    apply(&mut page, 1, &format!("1|1\ne|7|{}|input|type|password|:value|*", Flags::SECRET.bits())).unwrap();
    assert_eq!(node(&page, 7).value.as_deref(), Some("[REDACTED]"));
}

#[test]
fn a_bad_capture_is_named_and_a_full_one_recovers() {
    for (capture, error) in [
        ("2|1\ns|0|0|0", CaptureError::Version),
        ("1|5\ns|0|0|0", CaptureError::OutOfSequence),
        ("1|1\ns|0|0|0\nt|99|0|unknown node", CaptureError::Malformed(3)),
        ("1|1\nc|3|2", CaptureError::Malformed(2)),
    ] {
        let mut page = form();
        assert_eq!(apply(&mut page, 1, capture), Err(error));
        assert_eq!(page.tree().node_count(), 0);
        apply(&mut page, 1, FORM).unwrap();
        assert_eq!(names(&page, Role::Textbox), ["Email"]);
    }
}

#[test]
fn nesting_up_to_the_limit_is_named_and_beyond_it_refused() {
    let nested = |depth: u32| {
        let lines = (1..=depth).map(|id| format!("\nc|{id}|{0}\ne|{0}|0|span|role|button", id + 1));
        std::iter::once("1|0".to_owned()).chain(lines).collect::<String>()
    };
    let mut page = form();
    apply(&mut page, 1, &nested(1000)).unwrap();
    assert_eq!(names(&page, Role::Button).len(), 1000);
    assert!(matches!(apply(&mut page, 1, &nested(1100)), Err(CaptureError::Malformed(_))));
}

/// Lines that are mostly well formed, since random text never gets past the first.
fn line() -> impl Strategy<Value = String> {
    let pair =
        "\\|(id|for|aria-labelledby|aria-hidden|role|:value|type)\\|(mail|#[1-9]|true|button|none|é\\\\)";
    let element = format!("e\\|[1-8]\\|[0-46]\\|(|label|input|a|iframe|td|select|summary)({pair}){{0,3}}");
    prop_oneof![
        8 => proptest::string::string_regex(&element).unwrap(),
        2 => "t\\|[1-8]\\|[0-4]\\|[a \\\\é]{0,3}",
        2 => "c\\|[1-8](\\|1?[0-9]){0,2}",
        2 => "s\\|[0-9]\\|[0-9]\\|[01]",
        1 => "[cetsv0-9|\\\\é]{0,8}",
    ]
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 2000, ..Config::default() })]

    #[test]
    fn any_capture_is_refused_or_leaves_a_sound_tree(
        captures in prop::collection::vec(prop::collection::vec(line(), 1..4), 1..5),
    ) {
        let mut page = form();
        page.attach_frame(id(8), 2);
        apply(&mut page, 2, FRAME).unwrap();
        for (lines, number) in captures.iter().zip(1..) {
            let outcome = apply(&mut page, 1, &format!("1|{number}\n{}", lines.join("\n")));
            page.take_diff();
            let tree = page.tree();
            prop_assert_eq!(outcome.is_ok(), tree.root().is_some());
            prop_assert_eq!(tree.iter().take(1000).count(), tree.node_count());
            for parent in tree.iter() {
                prop_assert!(tree.children(parent).all(|child| child.parent == Some(parent.id)));
            }
        }
    }

    #[test]
    fn a_damaged_capture_never_panics(at in 0..FORM.len(), length in 0..20usize, noise in "\\PC{0,4}") {
        let damaged = format!("{}{noise}{}", &FORM[..at], FORM.get(at + length..).unwrap_or_default());
        let mut page = form();
        let outcome = apply(&mut page, 1, &damaged);
        prop_assert_eq!(outcome.is_ok(), page.tree().root().is_some());
    }
}
