//! `>`, `>|` and `>>` at the end of a line.

use ops::files::save_text::SaveText;
use ops::shown::saving::Saving;
use wire::Result;
use wire::files::{SAVED_KINDS, extension_of};

use crate::shell::context::{Row, Shell};
use crate::shell::declaration::Syntax;
use crate::shell::syntax::{self, wrapped};
use crate::shell::{driver, lookup};

/// The line without it. Before anything but the name of a data file, `>` is text.
pub fn split<'l>(shell: &Shell, line: &'l str) -> Result<(&'l str, Option<Saving>)> {
    let command = line.split_whitespace().next().and_then(|name| lookup::named(shell.commands, name));
    // A loop's is part of each run.
    let takes_it = command.is_some_and(|it| match it.syntax {
        Syntax::RestAfter(word) => line.split_whitespace().nth(1) == Some(word),
        other => matches!(other, Syntax::Loop | Syntax::Wrapper),
    });
    let Some((before, sign, file)) = wrapped::redirection(line).filter(|_| !takes_it) else {
        return Ok((line, None));
    };
    let path = match syntax::words(file).as_deref() {
        Ok([only]) => shell.bindings.word(only, &shell.state.variables)?,
        _ => return Ok((line, None)),
    };
    let is_file = SAVED_KINDS.contains(&extension_of(&path).as_str());
    let saving = Saving { save_as: Some(path), overwrite: sign == ">|", extends: sign == ">>" };
    Ok(if is_file { (before, Some(saving)) } else { (line, None) })
}

/// Before the line runs, so that it does not act and then lose its output.
pub async fn check(shell: &Shell, saving: &Saving) -> Result<()> {
    driver::run(shell, &SaveText { saving: saving.clone(), text: None }).await.map(drop)
}

pub async fn write(shell: &mut Shell, saving: Saving, output: &[Row]) -> Result<()> {
    let saved = driver::run(shell, &SaveText { saving, text: Some(Row::joined(output)) }).await?;
    shell.remark(format!("✓ Wrote {} to {}", wire::text::counted(output.len(), "line"), saved.path));
    Ok(())
}
