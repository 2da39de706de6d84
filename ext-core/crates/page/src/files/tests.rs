use super::*;
use crate::model::{Refs, Tree};
use crate::view::sample::{by_id, page};

fn with_files<T>(tree: &Tree, directories: &mut Directories, using: impl FnOnce(&mut Files) -> T) -> T {
    using(&mut Files::new(tree, &mut Refs::default(), directories).unwrap())
}

fn listed(tree: &Tree, directories: &mut Directories) -> Vec<String> {
    with_files(tree, directories, |files| {
        let root = files.root;
        files.levels(root, 9).into_iter().map(|(node, _)| files.shown_path(root, node)).collect()
    })
}

fn followed(tree: &Tree, path: &str) -> Result<String, String> {
    let names: Vec<String> = path.split('/').map(str::to_owned).collect();
    with_files(tree, &mut Directories::default(), |files| {
        let node = files.follow(files.root, &names, files.root).map_err(|error| error.message)?;
        Ok(files.path(files.root, node))
    })
}

#[test]
fn names_keep_every_script_and_cannot_pass_for_options_or_refs() {
    let labels = ["検索", "Q &amp; A!", "हिन्दी", "Cafe\u{301}", "×", "--force", "***", &"long ".repeat(20)];
    let buttons: String = labels.iter().map(|label| format!("<button>{label}</button>")).collect();
    let names = listed(&page(&format!("<div>{buttons}</div>n12")), &mut Directories::default());
    let long = "long_".repeat(8) + "_btn";
    assert_eq!(
        names,
        ["検索_btn", "q_a_btn", "हिन्दी_btn", "café_btn", "×_btn", "force_btn", "button", &long, "n12_text"]
    );
}

#[test]
fn a_name_cannot_pass_for_a_ref_as_other_tools_write_it() {
    assert_eq!(listed(&page(r#"<group name="node-12"/>"#), &mut Directories::default()), ["node-12_group"]);
}

#[test]
fn wrappers_give_way_and_repeats_are_numbered() {
    let tree = page(
        r#"<main><div><table/><table/></div><p>See <link>the <code>docs</code></link>.</p>
           <iframe name="Pay"><document><textbox name="Card"/></document></iframe></main>table 2"#,
    );
    let expected = [
        "main/",
        "main/table",
        "main/table_2",
        "main/paragraph/",
        "main/paragraph/see",
        "main/paragraph/the_docs_link",
        "main/pay/",
        "main/pay/card_input",
        "table_2",
    ];
    assert_eq!(listed(&tree, &mut Directories::default()), expected);
}

#[test]
fn a_name_stays_with_its_element_and_is_not_handed_on() {
    let buttons = |keys: &[u32], changes: usize| {
        let mut tree =
            page(&keys.iter().map(|key| format!(r#"<button key="{key}">Go</button>"#)).collect::<String>());
        (0..changes).for_each(|_| tree.set_root(tree.root().unwrap().id));
        tree
    };
    let mut directories = Directories::default();
    assert_eq!(listed(&buttons(&[1, 2], 0), &mut directories), ["go_btn", "go_btn_2"]);
    assert_eq!(listed(&buttons(&[3, 2, 1], 10), &mut directories), ["go_btn_3", "go_btn_2", "go_btn"]);
    assert_eq!(listed(&buttons(&[4, 2], 20), &mut directories), ["go_btn_4", "go_btn_2"]);
}

#[test]
fn a_bare_name_is_found_below_only_when_it_is_unique() {
    let tree = page(
        r#"<navigation><link href="/a">Home</link><button>Edit</button></navigation>
           <main><link href="/a">Home</link><button>Edit</button><form><button id="b">Save draft</button></form></main>"#,
    );
    assert_eq!(followed(&tree, "Save_Draft_btn").unwrap(), "main/form/save_draft_btn");
    assert_eq!(followed(&tree, "main/form/../edit_btn").unwrap(), "main/edit_btn");
    assert_eq!(followed(&tree, "home_link").unwrap(), "navigation/home_link");
    assert!(followed(&tree, "edit_btn").unwrap_err().ends_with("navigation/edit_btn, main/edit_btn"));
    assert!(
        followed(&tree, "sav_draft_btn").unwrap_err().ends_with("Did you mean main/form/save_draft_btn?")
    );
    let mut refs = Refs::default();
    let mut directories = Directories::default();
    let mut files = Files::new(&tree, &mut refs, &mut directories).unwrap();
    let navigation = files.child(files.root, "navigation").unwrap();
    assert_eq!(files.path(navigation, by_id(&tree, "b")), "../main/form/save_draft_btn");
}
