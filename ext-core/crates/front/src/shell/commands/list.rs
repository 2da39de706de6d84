//! The commands that list a page's elements.

use page::Node;
use page::files::Files;
use page::files::listing::{Extras, Filter};
use page::view::line::{details, kind};
use page::view::section;
use serde_json::{Value, json};

use crate::shell::commands::prelude::*;
use crate::shell::commands::{browse, filters};
use crate::shell::place::Place;

const PATH: Parameter = Parameter::optional("path", Kind::Path, "Where; a heading stands for its section.");
pub const TYPE: Parameter =
    Parameter::option("type", &["--type"], Kind::Text, "Only this role, such as link or input.");
pub const META: Parameter = Parameter::switch("meta", &["--meta"], "Add href, src, id, tag and ref.");
const TEXT: Parameter = Parameter::switch("text", &["--text"], "Add each element's text.");
const TEXT_LENGTH: Parameter =
    Parameter::option("textlen", &["--textlen"], Kind::Count, "Characters of that text.");
const CONTENT: Parameter =
    Parameter::switch("content", &["--content"], "Also match the text inside elements.");
const LIMIT: Parameter = Parameter::limit("At most this many.");
const DEPTH: Parameter =
    Parameter::option("depth", &["-d", "--depth", "-L"], Kind::Count, "How many levels.");

pub const COMMANDS: &[Command] = &[
    Command::new("ls", Tier::Read, "List a directory.", handler!(list))
        .takes(&[
            Parameter::optional("path", Kind::Path, "The directory."),
            Parameter::switch("long", &["-l", "--long"], "Add mark, role, value and states."),
            Parameter::switch("recursive", &["-r", "-R", "--recursive"], "One level more."),
            LIMIT,
            Parameter::option("offset", &["--offset"], Kind::Count, "Skip this many."),
            TYPE,
            Parameter::switch("count", &["--count"], "Only count."),
            META,
            TEXT,
            TEXT_LENGTH.or("80"),
            Parameter::option("after", &["--after"], Kind::Path, "Only what follows this entry."),
            Parameter::option("before", &["--before"], Kind::Path, "Only what precedes this entry."),
            JSON,
        ])
        .tool(ToolForm::Line("options"))
        .teaches(&["-l", "--text"])
        .example("ls main --after see_also_heading -n 3 --text"),
    Command::new(
        "find",
        Tier::Read,
        "Find elements at any depth by name, role, value or text.",
        handler!(find),
    )
    .takes(&[
        Parameter::optional("pattern", Kind::Text, "Part of what to find, in any case."),
        PATH,
        TYPE,
        LIMIT,
        META,
        Parameter { help: "Add each element's text, and match it.", ..TEXT },
        TEXT_LENGTH.or("80"),
        CONTENT,
        JSON,
    ])
    .teaches(&["--type", "-n", "--meta", "--text"])
    .example("find \"sign in\" --type link --meta"),
    Command::new("grep", Tier::Read, "Match a directory's entries or, after a pipe, lines.", handler!(grep))
        .takes(&[
            Parameter::required("pattern", Kind::Text, "Part of what to find, in any case."),
            PATH,
            Parameter::switch("recursive", &["-r", "-R", "--recursive"], "At any depth."),
            LIMIT,
            CONTENT,
            Parameter::switch("invert", &["-v"], "Keep what does not match."),
            Parameter::switch("count", &["-c"], "Only count."),
            Parameter::switch("ignore_case", &["-i"], "Case is always ignored.").for_lines_only(),
            Parameter::switch("regex", &["-E"], "After a pipe: the pattern is a regular expression.")
                .for_lines_only(),
            Parameter::option("after", &["-A"], Kind::Count, "After a pipe: lines to add after a match.")
                .for_lines_only(),
            Parameter::option("before", &["-B"], Kind::Count, "After a pipe: lines to add before a match.")
                .for_lines_only(),
        ])
        .syntax(Syntax::Filter)
        .teaches(&["-r"])
        .example("text main | grep price -A 2"),
    Command::new("tree", Tier::Read, "Draw the directories below.", handler!(tree))
        .takes(&[Parameter::optional("path", Kind::Path, "The directory, or a depth."), DEPTH.or("2")])
        .example("tree 3"),
    Command::new("read", Tier::Read, "List a subtree with roles, values and states.", handler!(read))
        .takes(&[
            Parameter::optional("name", Kind::Path, "The directory."),
            DEPTH.or("5"),
            LIMIT,
            META,
            TEXT,
            TEXT_LENGTH.or("120"),
        ])
        .example("read form --text"),
];

fn extras(arguments: &Arguments) -> Extras {
    Extras { meta: arguments.has("meta"), text: arguments.count("textlen").filter(|_| arguments.has("text")) }
}

/// Lines, and how many there would be without a limit.
struct Listed {
    lines: Vec<Row>,
    total: usize,
}

impl Listed {
    fn whole(text: impl ToString) -> Self {
        Self { lines: vec![text.to_string().into()], total: 1 }
    }

    fn print(self, shell: &mut Shell, when_empty: &str) {
        let shown = self.lines.len();
        shell.print_rows(self.lines);
        match self.total {
            0 => shell.remark(when_empty),
            total if total > shown => shell.remark(format!("({shown} of {total})")),
            _ => {}
        }
    }
}

async fn list(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let path = match places::locate(shell, arguments.text("path").as_deref().unwrap_or(".")).await? {
        Place::Page(path) => path,
        place => return browse::list_browser(shell, &place, &arguments).await,
    };
    let filter = Filter::new(None, arguments.text("type"), false)?;
    let listed = places::look_at(shell, &path, |files, at| {
        let (directory, mut nodes) = entries(files, at.node, at.cwd, &arguments)?;
        nodes.retain(|node| filter.passes(files.tree, node));
        // A filter or a loop needs paths that work from where it runs.
        let start = if at.is_read_by_command {
            at.cwd
        } else {
            files.prefix.clear();
            directory
        };
        let (total, offset, extras) =
            (nodes.len(), arguments.count("offset").unwrap_or(0), extras(&arguments));
        let page = nodes.into_iter().skip(offset).take(arguments.limit());
        if arguments.has("count") {
            return Ok(Listed::whole(total));
        }
        if arguments.has("json") {
            let children: Value = page.map(|node| files.json(start, node, extras)).collect();
            return Ok(Listed::whole(json!({"children": children, "total": total, "offset": offset})));
        }
        let is_long = arguments.has("long") || extras.meta || extras.text.is_some();
        let line = |node| {
            let text =
                if is_long { files.long_line(start, node, extras) } else { files.shown_path(start, node) };
            Row::listing(text, files.path(start, node))
        };
        Ok(Listed { lines: page.map(line).collect(), total })
    });
    listed.await?.print(shell, "(empty)");
    Ok(())
}

/// The directory that `ls` lists, and what it lists there. `--after` and `--before` may name an entry
/// further down, whose directory is then the one meant.
fn entries<'t>(
    files: &mut Files<'t>,
    named: &'t Node,
    cwd: &'t Node,
    arguments: &Arguments,
) -> Result<(&'t Node, Vec<&'t Node>)> {
    let mut bound = |side| {
        let names = arguments.text(side)?.split_terminator('/').map(str::to_owned).collect::<Vec<_>>();
        Some(files.follow(named, &names, cwd))
    };
    let (after, before) = (bound("after").transpose()?, bound("before").transpose()?);
    let directory = after.or(before).and_then(|bound| files.parent(bound)).unwrap_or(named);
    if !files.is_directory(directory) && !files.has_children(directory) {
        return Ok((files.parent(directory).unwrap_or(directory), vec![files.nearest_listed(directory)]));
    }
    let mut nodes = files.children(directory);
    if let Some(before) = before {
        let apart = || Code::InvalidRequest.error("--after and --before must name entries of one directory.");
        nodes.truncate(nodes.iter().position(|node| node.id == before.id).ok_or_else(apart)?);
    }
    if let Some(after) = after {
        nodes = nodes.into_iter().skip_while(|node| node.id != after.id).skip(1).collect();
    }
    if arguments.has("recursive") {
        nodes = nodes.into_iter().flat_map(|node| [vec![node], files.children(node)]).flatten().collect();
    }
    Ok((directory, nodes))
}

async fn find(shell: &mut Shell, mut arguments: Arguments) -> Result<()> {
    // As in `find main/ --type link`.
    let is_path = |text: &String| text.ends_with('/') || text.starts_with("~/") || text == ".";
    if let Some(path) = arguments.text("pattern").filter(|text| is_path(text) && !arguments.has("path")) {
        arguments.set("path", path);
        arguments.set("pattern", "");
    }
    let content = arguments.has("content") || arguments.has("text");
    let filter = Filter::new(arguments.text("pattern"), arguments.text("type"), content)?;
    let listed = places::look(shell, arguments.text("path"), |files, at| {
        let found =
            below(files, at.node).into_iter().filter(|node| filter.passes(files.tree, node)).collect();
        Ok(matches(files, at.cwd, found, &arguments))
    });
    listed.await?.print(shell, "(no matches)");
    Ok(())
}

async fn grep(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    if let Some(rows) = shell.input.take() {
        return filters::grep(shell, &rows, &arguments);
    }
    if ["regex", "after", "before"].iter().any(|name| arguments.has(name)) {
        return Err(
            Code::InvalidRequest.error("-E, -A and -B work on lines. Use text | grep, or find | grep.")
        );
    }
    let filter = Filter::new(arguments.text("pattern"), None, arguments.has("content"))?;
    let recursive = arguments.has("recursive");
    let listed = places::look(shell, arguments.text("path"), |files, at| {
        let mut found = if recursive { below(files, at.node) } else { files.children(at.node) };
        found.retain(|node| filter.passes(files.tree, node) != arguments.has("invert"));
        Ok(matches(files, at.cwd, found, &arguments))
    });
    listed.await?.print(shell, if recursive { "(no matches)" } else { "(no matches here; -r looks deeper)" });
    Ok(())
}

fn below<'t>(files: &Files<'t>, node: &'t Node) -> Vec<&'t Node> {
    files.all_in(section(files.tree, node)).filter(|inner| inner.id != node.id).collect()
}

fn matches<'t>(files: &mut Files<'t>, cwd: &'t Node, found: Vec<&'t Node>, arguments: &Arguments) -> Listed {
    let (total, extras) = (found.len(), extras(arguments));
    let page = found.into_iter().take(arguments.limit());
    if arguments.has("count") {
        Listed::whole(total)
    } else if arguments.has("json") {
        let results: Value = page.map(|node| files.json(cwd, node, extras)).collect();
        Listed::whole(json!({"results": results, "total": total}))
    } else {
        Listed { lines: page.map(|node| match_row(files, cwd, node, extras)).collect(), total }
    }
}

pub fn match_row<'t>(files: &mut Files<'t>, cwd: &'t Node, node: &'t Node, extras: Extras) -> Row {
    Row::listing(files.match_line(cwd, node, extras), files.path(cwd, node))
}

async fn tree(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let depth = arguments.count("path").or(arguments.count("depth")).unwrap_or_default();
    let path = arguments.text("path").filter(|_| arguments.count("path").is_none());
    let path = match places::locate(shell, path.as_deref().unwrap_or(".")).await? {
        Place::Page(path) => path,
        _ => return browse::windows(shell, Arguments::default()).await,
    };
    let lines = places::look_at(shell, &path, |files, at| {
        let mut lines = vec![files.shown_path(at.cwd, at.node)];
        for (node, continues) in files.levels(at.node, depth) {
            let Some((has_next, above)) = continues.split_last() else { continue };
            let stems: String = above.iter().map(|continues| if *continues { "│ " } else { "  " }).collect();
            let branch = if *has_next { "├─" } else { "└─" };
            files.show(node);
            lines.push(format!(
                "{stems}{branch}{} {}{}",
                files.mark(node),
                files.name(node),
                files.slash(node)
            ));
        }
        Ok(lines)
    });
    let lines = lines.await?;
    shell.print_all(lines);
    Ok(())
}

async fn read(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let listed = places::look(shell, arguments.text("name"), |files, at| {
        let depth = arguments.count("depth").unwrap_or_default();
        let below = files.levels(at.node, depth);
        let total = below.len() + 1;
        let nodes = [(at.node, Vec::new())].into_iter().chain(below).take(arguments.limit());
        let line = |(node, above): (_, Vec<bool>)| {
            files.show(node);
            let (name, states) = (files.name(node), details(node, &files.tree.label(node)));
            // A directory's text is on the lines of its entries, if those are listed.
            let text = extras(&arguments).text.filter(|_| above.len() == depth || !files.is_directory(node));
            let extras = files.extras(node, Extras { text, ..extras(&arguments) });
            format!("{}{name} [{}]{states}{extras}", "  ".repeat(above.len()), kind(node)).into()
        };
        Ok(Listed { lines: nodes.map(line).collect(), total })
    });
    listed.await?.print(shell, "(empty)");
    Ok(())
}
