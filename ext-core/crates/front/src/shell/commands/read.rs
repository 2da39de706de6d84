//! The commands that print what a page says.

use ops::files::editor_text::EditorText;
use ops::files::markup::{Marked, Markup};
use ops::shown::lines;
use page::files::Files;
use page::files::listing::text_of;
use page::view::line::{kind, state_words};
use page::view::{Table, inline_markdown, inline_text, links, markdown, prose, section};
use page::{Node, Role};
use serde_json::{Map, Value, json};
use wire::text::{clip, counted, one_line};

use crate::shell::commands::prelude::*;

const CAT_TEXT_CHARS: usize = 500;
const SCOPE: Parameter =
    Parameter::optional("name", Kind::Path, "The element; a heading stands for its section.");

pub const COMMANDS: &[Command] = &[
    Command::new("text", Tier::Read, "Print the text of the page or of an element.", handler!(text))
        .takes(&[
            SCOPE,
            Parameter::limit("At most this many characters."),
            Parameter::switch("links", &["--links"], "Write links as Markdown."),
            Parameter::option("lines", &["--lines"], Kind::Text, "Only these, such as 180-200."),
        ])
        .teaches(&["-n", "--links"])
        .example("text main -n 800"),
    Command::new(
        "outline",
        Tier::Read,
        "Print an overview with refs, the most useful lines first.",
        handler!(outline),
    )
    .takes(&[SCOPE]),
    Command::new("cat", Tier::Read, "Print all that is known of one element.", handler!(cat))
        .takes(&[Parameter::required("name", Kind::Path, "The element."), JSON]),
    Command::new("extract_links", Tier::Read, "List links with their URLs.", handler!(extract_links))
        .takes(&[SCOPE, Parameter::limit("At most this many.").or("200")])
        .teaches(&["-n"])
        .example("extract_links see_also_heading"),
    Command::new("extract_table", Tier::Read, "Print a table or grid.", handler!(extract_table))
        .takes(&[
            Parameter::optional("name", Kind::Path, "The table, or something that holds it."),
            Parameter::option("format", &["--format"], Kind::Text, "markdown or csv.").or("markdown"),
            Parameter::limit("At most this many rows."),
        ])
        .teaches(&["--format"])
        .example("extract_table table_2 --format csv"),
];

async fn text(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let write = if arguments.has("links") { markdown } else { prose };
    let range = arguments.text("lines").as_deref().map(lines::parse_lines).transpose()?;
    let path = places::page_path(shell, arguments.text("name").as_deref()).await?;
    let (scope, shown) = places::look_at(shell, &path, |files, at| {
        Ok((at.node.id, write(files.tree, &section(files.tree, at.node))))
    })
    .await?;
    let mut text = driver::run_in(shell, path.tab, &EditorText { node: scope }).await?.text.unwrap_or(shown);
    // As in a tab that shows a PDF.
    if text.is_empty() && path.is_root() {
        text = driver::run_in(shell, path.tab, &ops::reading::extract::Extract::default())
            .await?
            .text
            .unwrap_or_default();
    }
    if let Some(range) = range {
        let (part, which) = lines::excerpt(&text, &range)?;
        shell.remark(format!("(lines {which})"));
        text = part;
    }
    let (total, limit) = (text.chars().count(), arguments.limit());
    shell.print_all(text.chars().take(limit).collect::<String>().lines());
    shell.remark(if total > limit {
        format!("({limit} of {total} chars)")
    } else {
        format!("({total} chars)")
    });
    Ok(())
}

async fn outline(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let path = places::page_path(shell, arguments.text("name").as_deref()).await?;
    let scope = places::look_at(shell, &path, |_, at| Ok(at.node.id)).await?;
    let view = shell.view(path.tab)?;
    let lines = if shell.is_read_by_command {
        view.plain_outline(scope)
    } else {
        view.outline(&shell.exchange, scope)
    };
    reporting::print_foremost_first(shell, &lines);
    Ok(())
}

async fn cat(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let path = places::page_path(shell, arguments.text("name").as_deref()).await?;
    let (element, mut fields) =
        places::look_at(shell, &path, |files, at| Ok(facts(files, at.cwd, at.node))).await?;
    if let Some(element) = element {
        let Marked { selector, html } = driver::run_in(shell, path.tab, &Markup { node: element }).await?;
        fields.extend([
            ("DOM", "selector", selector.into()),
            ("HTML", "html", clip(&html, CAT_TEXT_CHARS).into()),
        ]);
    }
    fields.retain(|(.., value)| !value.is_null() && value != "" && *value != json!({}));
    if arguments.has("json") {
        shell.print(Value::from_iter(fields.into_iter().map(|(_, key, value)| (key, value))).to_string());
        return Ok(());
    }
    for (title, _, value) in fields {
        // A value of several lines is quoted, to keep them and their indentation.
        let plain = value.as_str().filter(|text| title != "Value" || !text.contains('\n'));
        shell.print(format!("{title}: {}", plain.map_or_else(|| value.to_string(), one_line)));
    }
    Ok(())
}

/// A title, a JSON key and a value.
type Fact = (&'static str, &'static str, Value);

fn facts<'t>(files: &mut Files<'t>, cwd: &'t Node, node: &'t Node) -> (Option<page::NodeId>, Vec<Fact>) {
    files.show(node);
    let is_element = !matches!(node.role, Role::Text | Role::Document);
    let states = state_words(node);
    let url = ["href", "src", "url"].iter().find_map(|key| node.attribute(key));
    let others = node.attributes.iter().filter(|(_, value)| Some(value.as_str()) != url);
    let attributes: Map<String, Value> =
        others.map(|(key, value)| (key.clone(), value.as_str().into())).collect();
    let facts = vec![
        ("Path", "path", files.path(cwd, node).into()),
        ("Ref", "ref", is_element.then(|| files.refs.of(files.tree, node).to_string()).into()),
        ("Role", "role", kind(node).into()),
        ("Type", "type", files.class(node).into()),
        ("Name", "name", (node.role != Role::Text).then(|| clip(node.name.trim(), CAT_TEXT_CHARS)).into()),
        ("Description", "description", node.description.as_str().into()),
        ("Value", "value", node.value.clone().into()),
        ("States", "states", states.collect::<Vec<_>>().join(" ").into()),
        ("Children", "children", Some(files.children(node).len()).filter(|count| *count > 0).into()),
        ("Tag", "tag", node.tag.as_str().into()),
        ("URL", "url", url.map(wire::redact::url).into()),
        ("Attributes", "attributes", attributes.into()),
        ("Text", "text", clip(&text_of(files.tree, node, CAT_TEXT_CHARS), CAT_TEXT_CHARS).into()),
    ];
    (is_element.then_some(node.id), facts)
}

async fn extract_links(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let all = places::look(shell, arguments.text("name"), |files, at| {
        let found = links(files.tree, &section(files.tree, at.node));
        Ok(found
            .iter()
            .zip(1..)
            .map(|(link, number)| Row::listing(format!("{number}. {}", link.markdown()), link.url.to_owned()))
            .collect::<Vec<_>>())
    });
    let (all, limit) = (all.await?, arguments.limit());
    shell.print_rows(all.iter().take(limit).cloned());
    match all.len() {
        0 => shell.remark("(no links)"),
        total if total > limit => shell.remark(format!("({limit} of {total})")),
        _ => {}
    }
    Ok(())
}

async fn extract_table(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let as_csv = match arguments.given("format").to_lowercase().as_str() {
        "csv" => true,
        "markdown" | "md" => false,
        other => {
            return Err(
                Code::InvalidRequest.error(format!("{other:.20}: no such format. Use markdown or csv."))
            );
        }
    };
    let read = places::look(shell, arguments.text("name"), |files, at| {
        let tables: Vec<&Node> =
            files.all_in(section(files.tree, at.node)).filter(|node| Table::is_table(node)).collect();
        let missing =
            || Code::TargetUnsuitable.error("There is no table there. Look with find --type table.");
        let first = *tables.first().ok_or_else(missing)?;
        let mut table = Table::read(files.tree, first);
        let (rows, limit) = (table.row_count(), arguments.limit());
        table.truncate(limit);
        let cut = (rows > limit).then(|| format!("({limit} of {})", counted(rows, "row")));
        let chosen = (tables.len() > 1 && first.id != at.node.id)
            .then(|| format!("({}, the first of {} tables)", files.path(at.cwd, first), tables.len()));
        Ok((
            if as_csv { table.csv(inline_text) } else { table.piped(inline_markdown) },
            cut.into_iter().chain(chosen),
        ))
    });
    let (table, remarks) = read.await?;
    shell.print(table);
    remarks.for_each(|remark| shell.remark(remark));
    Ok(())
}
