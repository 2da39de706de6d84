//! The commands that get whole lists and documents out.

use ops::reading::collect::Collect;
use ops::reading::extract::Extract;

use crate::shell::commands::prelude::*;

pub const COMMANDS: &[Command] = &[
    Command::of(Collect::SPEC, "collect", handler!(collect))
        .takes(&[
            Parameter::optional("name", Kind::Path, "The list; by default the page's main one."),
            Parameter::option("next", &["--next"], Kind::Path, "The control that leads on."),
            Parameter::option("columns", &["--columns"], Kind::Text, "Such as \"SKU,Qty as stock\"."),
            Parameter::option("rows", &["--limit", "-n"], Kind::Count, "At most this many rows."),
            Parameter::option("resume", &["--resume"], Kind::Text, "Go on with an unfinished one."),
        ])
        .example("collect > stock.csv"),
    Command::new(
        "document",
        Tier::Read,
        "Print the tab's article or PDF, or a download.",
        handler!(document),
    )
    .takes(&[
        Parameter::optional("uri", Kind::Text, "A download's."),
        Parameter::option("pages", &["--pages"], Kind::Text, "Such as 2-3."),
    ])
    .example("document --pages 2-3"),
];

async fn collect(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let mut aims = Vec::new();
    for name in ["name", "next"] {
        aims.push(match arguments.text(name) {
            Some(path) => Some(places::aim(shell, &path).await?),
            None => None,
        });
    }
    let (next, list) = (aims.pop().flatten(), aims.pop().flatten());
    let tab = list.as_ref().map_or_else(|| shell.tab(), |it| Ok(it.tab))?;
    let collecting = Collect {
        target: list.map(|it| it.target),
        next: next.map(|it| it.target),
        columns: arguments.given("columns").split(',').map(|it| it.trim().to_owned()).collect(),
        limit: arguments.count("rows"),
        saving: shell.saving.take().unwrap_or_default(),
        resume: arguments.text("resume"),
    };
    if shell.is_read_by_command {
        return Err(
            Code::InvalidRequest.error("The rows go to a file, and not to a pipe. Use >, or extract_table.")
        );
    }
    let got = driver::run_in(shell, tab, &collecting).await?;
    shell.print(format!(
        "{} {} rows in {}",
        if got.complete { "✓ All" } else { "Incomplete:" },
        got.rows,
        got.path
    ));
    shell.print_all(got.reason.iter().chain(&got.resume.map(|id| format!("collect --resume {id}"))));
    shell.print_all([got.columns].iter().chain(&got.head).map(|row| row.join(" | ")));
    shell.print_all(
        got.list
            .iter()
            .map(|it| format!("Took {it}"))
            .chain(got.others.iter().map(|it| format!("Also {it}"))),
    );
    Ok(())
}

async fn document(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let uri = arguments.text("uri");
    let reading = Extract { main: uri.is_none(), uri, pages: arguments.text("pages"), ..Extract::default() };
    let read = match reading.main {
        true => driver::run_in(shell, shell.tab()?, &reading).await?,
        false => driver::run(shell, &reading).await?,
    };
    shell.print(read.text.unwrap_or_default());
    read.document
        .into_iter()
        .chain(read.partial.into_iter().flatten())
        .for_each(|it| shell.remark(format!("({it})")));
    Ok(())
}
