//! The commands that work on the lines of another. `grep` is with the listing commands, and comes here
//! when it follows a pipe.

use regex_lite::RegexBuilder;

use crate::shell::commands::prelude::*;

const fn filter(name: &'static str, summary: &'static str, run: Handler) -> Command {
    Command::new(name, Tier::Read, summary, run).syntax(Syntax::Filter).tool(ToolForm::None)
}

pub const COMMANDS: &[Command] =
    &[
        filter("head", "Keep the first lines.", handler!(head))
            .takes(&[Parameter::limit("How many.").or("10")])
            .teaches(&["-n"])
            .example("find --type link | head -n 5"),
        filter("tail", "Keep the last lines.", handler!(tail))
            .takes(&[Parameter::limit("How many.").or("10")]),
        filter("wc", "Count lines, words and characters.", handler!(count)).takes(&[
            Parameter::switch("lines", &["-l"], "Lines."),
            Parameter::switch("words", &["-w"], "Words."),
            Parameter::switch("characters", &["-c", "-m"], "Characters."),
        ]),
        filter("sort", "Sort lines.", handler!(sort)).takes(&[
            Parameter::switch("reverse", &["-r"], "In reverse."),
            Parameter::switch("numeric", &["-n"], "By the number that each starts with."),
            Parameter::switch("unique", &["-u"], "Without repeats."),
        ]),
        filter("uniq", "Drop a line that repeats the one before.", handler!(uniq))
            .takes(&[Parameter::switch("count", &["-c"], "Start each with its count.")]),
    ];

fn input(shell: &mut Shell) -> Result<Vec<Row>> {
    shell
        .input
        .take()
        .ok_or_else(|| Code::InvalidRequest.error("It reads a pipe. Put a command and | before it."))
}

async fn head(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let rows = input(shell)?;
    shell.print_rows(rows.into_iter().take(arguments.limit()));
    Ok(())
}

async fn tail(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let mut rows = input(shell)?;
    shell.print_rows(rows.split_off(rows.len().saturating_sub(arguments.limit())));
    Ok(())
}

async fn count(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let rows = input(shell)?;
    let sum = |count: fn(&str) -> usize| rows.iter().map(|row| count(&row.text)).sum();
    let counts = [
        ("lines", rows.len()),
        ("words", sum(|text| text.split_whitespace().count())),
        ("characters", sum(|text| text.chars().count() + 1)),
    ];
    let all = !counts.iter().any(|(unit, _)| arguments.has(unit));
    let wanted = counts.iter().filter(|(unit, _)| all || arguments.has(unit));
    shell.print(wanted.map(|(_, count)| count.to_string()).collect::<Vec<_>>().join(" "));
    Ok(())
}

async fn sort(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let numeric = arguments.has("numeric");
    let key =
        |row: Row| (if numeric { leading_number(&row.text) } else { 0.0 }, row.text.to_lowercase(), row);
    let mut keyed: Vec<_> = input(shell)?.into_iter().map(key).collect();
    keyed.sort_by(|left, right| {
        left.0.total_cmp(&right.0).then_with(|| (&left.1, &left.2.text).cmp(&(&right.1, &right.2.text)))
    });
    let mut rows: Vec<Row> = keyed.into_iter().map(|(.., row)| row).collect();
    if arguments.has("unique") {
        rows.dedup_by(|row, before| row.text == before.text);
    }
    if arguments.has("reverse") {
        rows.reverse();
    }
    shell.print_rows(rows);
    Ok(())
}

fn leading_number(line: &str) -> f64 {
    let mut letters = line.trim_start().chars().peekable();
    let sign = letters.next_if_eq(&'-');
    let digits = letters.take_while(|letter| letter.is_ascii_digit() || *letter == '.');
    sign.into_iter().chain(digits).collect::<String>().trim_end_matches('.').parse().unwrap_or(0.0)
}

async fn uniq(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let rows = input(shell)?;
    let runs = rows
        .chunk_by(|left, right| left.text == right.text)
        .filter_map(|run| Some((run.len(), run.first()?.clone())));
    let counts = arguments.has("count");
    shell.print_rows(
        runs.map(
            |(count, row)| if counts { Row { text: format!("{count} {}", row.text), ..row } } else { row },
        ),
    );
    Ok(())
}

pub fn grep(shell: &mut Shell, rows: &[Row], arguments: &Arguments) -> Result<()> {
    let pattern = arguments.given("pattern");
    let expression =
        arguments.has("regex").then(|| RegexBuilder::new(&pattern).case_insensitive(true).build());
    let expression = expression
        .transpose()
        .map_err(|error| Code::InvalidRequest.error(format!("{pattern:.40}: {error}.")))?;
    let pattern = pattern.to_lowercase();
    let holds = |line: &str| match &expression {
        Some(expression) => expression.is_match(line),
        None => pattern.split("\\|").any(|choice| line.to_lowercase().contains(choice)),
    };

    let matching = rows.iter().enumerate().filter(|(_, row)| holds(&row.text) != arguments.has("invert"));
    let matching = matching.take(arguments.limit()).map(|(at, _)| at);
    if arguments.has("count") {
        shell.print(matching.count().to_string());
        return Ok(());
    }
    let [before, after] = ["before", "after"].map(|side| arguments.count(side).unwrap_or(0));
    let mut printed = 0;
    for at in matching {
        let end = at.saturating_add(after).saturating_add(1).min(rows.len());
        shell.print_rows(rows.get(at.saturating_sub(before).max(printed)..end).unwrap_or_default().to_vec());
        printed = end;
    }
    if printed == 0 {
        shell.remark("(no matches)");
    }
    Ok(())
}
