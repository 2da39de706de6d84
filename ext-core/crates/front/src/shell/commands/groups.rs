//! The commands that make, join and close lanes.

use std::rc::Rc;

use engine::{PageView, Session};
use wire::text::{counted, quote};

use crate::shell::commands::prelude::*;
use crate::shell::lanes::{self, LaneChoice, SHARED};
use crate::shell::setback;

pub const COMMANDS: &[Command] = &[
    Command::new("group", Tier::Read, "Show, make, join, leave or close a lane.", handler!(group))
        .takes(&[
            Parameter::optional("action", Kind::Text, "status, new, attach, detach, close or list.")
                .or("status"),
            Parameter::optional("lane", Kind::Phrase, "new: its name. attach and close: its id or name."),
            Parameter::option("url", &["--url"], Kind::Text, "new: the first page."),
        ])
        .tool(ToolForm::None)
        .example("group new --url example.com research"),
    Command::new("groups", Tier::Read, "List the lanes that this connection made or joined.", handler!(list))
        .tool(ToolForm::None),
    Command::new("approve", Tier::Read, "Continue a call that is waiting for approval.", handler!(approve))
        .takes(&[Parameter::required("token", Kind::Text, "Its approvalToken.")]),
];

fn described(shell: &Shell, lane: &Session) -> String {
    format!(
        "{} {}: {}",
        lane.id,
        quote(&lane.title(), 120),
        counted(PageView::all_of(&shell.exchange.engine, lane).len(), "tab")
    )
}

fn lane_called(shell: &Shell, name: &str) -> Result<Rc<Session>> {
    let mut named = lanes::known_lanes(shell);
    named.retain(|lane| lane.title().trim_start_matches("🐚 ").to_lowercase() == name.to_lowercase());
    match (shell.exchange.engine.session(name), named.as_slice()) {
        (Some(lane), _) => Ok(lane),
        (None, [only]) => Ok(only.clone()),
        (None, []) => Err(lanes::unknown_lane(name)),
        _ => Err(Code::AmbiguousTarget
            .error(format!("{name:.40}: several lanes have that name. Use an id from groups."))),
    }
}

async fn group(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let name = arguments.text("lane");
    match arguments.given("action").as_str() {
        "list" => return list(shell, arguments).await,
        "close" => return close(shell, name).await,
        "status" => {}
        action => {
            let switched = switch(shell, action, &arguments).await;
            shell.setback.is_astray = switched.is_err();
            switched?;
        }
    }
    shell.print(format!("Lane {}", described(shell, &shell.lane())));
    Ok(())
}

async fn switch(shell: &mut Shell, action: &str, arguments: &Arguments) -> Result<()> {
    let name = arguments.text("lane");
    match action {
        "new" => {
            setback::refuse_write_after_failure(shell)?;
            lanes::connection(shell)?;
            let former = shell.lane().id.clone();
            lanes::switch_lane(shell, &lanes::new_lane_id(shell))?;
            let choice =
                LaneChoice { initial_url: arguments.text("url"), group_name: name, ..LaneChoice::default() };
            if let Err(error) = lanes::furnish_lane(shell, &choice).await {
                return lanes::switch_lane(shell, &former).and(Err(error));
            }
            lanes::attach(shell).await?;
        }
        "attach" => {
            lanes::connection(shell)?;
            let name = name.ok_or_else(|| Code::InvalidRequest.error("attach needs a lane. Run groups."))?;
            let id = if name == SHARED { name } else { lane_called(shell, &name)?.id.clone() };
            lanes::switch_lane(shell, &id)?;
            lanes::attach(shell).await?;
        }
        "detach" => {
            lanes::switch_lane(shell, &lanes::connection(shell)?)?;
            lanes::attach(shell).await?;
        }
        other => {
            let message =
                format!("{other:.20}: no such action. Use status, new, attach, detach, close or list.");
            return Err(Code::InvalidRequest.error(message));
        }
    }
    Ok(())
}

async fn close(shell: &mut Shell, name: Option<String>) -> Result<()> {
    lanes::connection(shell)?;
    setback::refuse_write_after_failure(shell)?;
    let lane = name.map_or(Ok(shell.lane()), |name| lane_called(shell, &name))?;
    let (closed, released) = lanes::close_lane(shell, &lane).await?;
    shell.print(format!(
        "✓ Closed lane {}: {} closed, {released} left to the person",
        lane.id,
        counted(closed, "tab")
    ));
    Ok(())
}

async fn list(shell: &mut Shell, _: Arguments) -> Result<()> {
    for lane in lanes::known_lanes(shell) {
        let mark = if lane.id == shell.lane().id { '*' } else { ' ' };
        shell.print(format!("{mark} {}", described(shell, &lane)));
    }
    Ok(())
}

/// On its own it never gets here: the paused call takes over the reply.
async fn approve(_: &mut Shell, _: Arguments) -> Result<()> {
    Err(Code::InvalidRequest.error("Send it as the only line of a call. The paused lines are stored."))
}
