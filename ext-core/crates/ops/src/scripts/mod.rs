//! The caller's code, and the cookies that it could read.

pub mod cdp;
pub mod evaluate;
pub mod functions;
pub mod page_tool;
pub mod run_script;
pub mod whoami;

use crate::list::List;

pub(crate) fn list(list: &mut impl List) {
    list.add::<run_script::RunScript>();
    list.add::<evaluate::Evaluate>();
    list.add::<functions::Functions>();
    list.add::<page_tool::UsePageTool>();
    list.add::<whoami::WhoAmI>();
    list.add::<cdp::Cdp>();
}
