//! Runs the steps once for each row. The host's ledger has a row as begun before any step of it runs.

use std::rc::Rc;

use engine::call::report::{self, ShownDialog};
use engine::flows::recording::OwnTraces;
use engine::flows::{batch, store};
use engine::{Effect, Exchange, Manner};
use ops::acting::handle_dialog::HandleDialog;
use page::recognition::messages::{own_words, tells_success};
use serde_json::{Map, Value, json};
use wire::flows::{
    Batch, Expected, FlowRequest, Inputs, Opening, Row, RowEnding, RowState, Tally, plain_name,
};
use wire::locator::given;
use wire::text::{clip, counted, quote};
use wire::{Code, Error, Result};

use crate::reply::draft::Draft;
use crate::reply::sending::{self, Pausing};
use crate::tools::run_arguments::Run;
use crate::tools::script::Script;
use crate::tools::step::{OnError, Step};
use crate::tools::watch::Watch;
use crate::tools::{chain, saving};

/// Most clients give up on a call after 60 s.
const CALL_MS: f64 = 42_000.0;
const DETAIL_CHARS: usize = 400;
const SHOWN_DETAIL_CHARS: usize = 150;
const SHOWN_NOTICES: usize = 3;

struct Rows<'r> {
    exchange: &'r Rc<Exchange>,
    run: &'r Run,
    script: &'r Script,
    inputs: &'r Inputs,
    batch: Rc<Batch>,
    /// Fields of the reply.
    told: Map<String, Value>,
    notices: Vec<String>,
    /// The row that stopped the run, and why.
    stop: Option<(usize, Error)>,
    ran: usize,
    has_kept: bool,
    /// Where no flow says what should follow a row, those that were done do.
    model: Expected,
    /// The rows that showed just that, and those that a later one has outdone.
    like_model: Vec<usize>,
    doubted: Vec<usize>,
}

/// `order` is the call's arguments.
pub async fn run(
    exchange: &Rc<Exchange>,
    run: &Run,
    script: &Script,
    inputs: &Inputs,
    mut order: Map<String, Value>,
) -> Result<()> {
    let columns = script.lacking(inputs);
    if columns.is_empty() {
        return Err(Code::InvalidRequest
            .error("No step uses a column, so nothing ran. Write {{name}} where a row's value goes."));
    }
    order.retain(|key, _| {
        ["steps", "flow", "inputs", "onError", "startAt", "updateFlow"].contains(&key.as_str())
    });
    let opening = Opening {
        jobs: jobs_of(script, inputs),
        order,
        columns,
        each: given(&run.each).map(str::to_owned),
        granted: None,
        resume: given(&run.resume).map(str::to_owned),
        again: run.again == Some(true),
    };
    let batch = Rc::new(store::open(exchange, opening).await?);
    let (told, notices) = Default::default();
    let mut rows = Rows {
        exchange,
        run,
        script,
        inputs,
        batch,
        told,
        notices,
        stop: None,
        ran: 0,
        has_kept: false,
        model: Expected::default(),
        like_model: Vec::new(),
        doubted: Vec::new(),
    };
    let outcome = rows.go().await;
    let tally = store::ledger(exchange, FlowRequest::Close { run: rows.batch.run.clone() }).await?;
    rows.reply(&tally, outcome.err());
    Ok(())
}

/// It would stand in the way of the next row. Returns why its own row is not done.
async fn close(exchange: &Rc<Exchange>, dialog: &ShownDialog, values: &Inputs) -> Option<Error> {
    let closed = engine::perform(
        exchange,
        &HandleDialog { value: "dismiss".into(), prompt_text: None },
        &Manner::default(),
    )
    .await;
    let (text, own) =
        (quote(&dialog.message, 120), own_words(&dialog.message, &Vec::from_iter(values.values().cloned())));
    match dialog.r#type == "alert" {
        true if tells_success(&own) => closed.err(),
        true => Some(Code::UnexpectedOutcome.error(format!("The page says {text}.")).uncertain()),
        false => Some(
            Code::DialogOpen.error(format!("The page asked {text}. Add a handleDialog step.")).uncertain(),
        ),
    }
}

/// Its name, and what is the same in steps and in the flow that was saved from them.
fn jobs_of(script: &Script, inputs: &Inputs) -> Vec<String> {
    let gist = |step: &Map<String, Value>| {
        let step = Value::from(step.clone());
        let named = step["target"]["name"].as_str().or(step["target"]["selector"].as_str());
        let fixed = [&step["value"], &step["fields"], &step["target"]["within"]].map(Value::to_string);
        json!([step["url"], step["key"], named.map(plain_name), fixed])
    };
    let own = script.flow.as_ref().map_or(json!(script.steps), |(name, _)| json!(name));
    [own, script.steps.iter().map(gist).collect()].map(|it| json!([it, inputs]).to_string()).into()
}

fn in_words(step: &Step) -> String {
    let written = step.manner.written.clone().unwrap_or_default();
    let fields = written["fields"].as_object().map(|it| Vec::from_iter(it.keys().cloned()).join(", "));
    let subject =
        [&written["url"], &written["target"]["name"], &written["target"]["selector"], &written["key"]];
    let subject = fields.or(subject.into_iter().find_map(Value::as_str).map(str::to_owned));
    format!("{} {}", step.action, clip(&subject.unwrap_or_default(), 80)).trim().to_owned()
}

impl Rows<'_> {
    fn values_of(&self, row: &Inputs) -> Inputs {
        row.iter().map(|(name, value)| (plain_name(name), value.clone())).chain(self.inputs.clone()).collect()
    }

    async fn begin(&self) -> Result<()> {
        // A row's own fault is that row's failure.
        let mut trials = self.batch.sample.iter().map(|row| {
            let chain = self.script.chain(&self.values_of(row))?;
            chain::check(&chain).map(|ops| (chain, ops))
        });
        let Some(first) = trials.next() else { return Ok(()) };
        let (chain, ops) = first.or_else(|error| trials.find(Result::is_ok).unwrap_or(Err(error)))?;
        chain::choose_tab(self.exchange, self.run.tab.clone().unwrap_or_default()).await?;
        let will_ask = |step: &Step| {
            let name = step.planned.target().and_then(|it| it.name).filter(|_| step.action == "click");
            name.is_some_and(|name| batch::is_consequential(&name))
        };
        if chain.iter().any(will_ask) || ops.iter().any(|op| op.needs().concern.is_some()) {
            return Ok(());
        }
        let origin = ops.iter().find_map(|op| op.needs().destination).map(|url| policy::origin_of(&url));
        let steps = Vec::from_iter(chain.iter().map(in_words)).join("; ");
        batch::ask_to_begin(self.exchange, &self.batch, origin.unwrap_or_default(), steps).await
    }

    async fn go(&mut self) -> Result<()> {
        let (exchange, run, total, pending) =
            (self.exchange, self.batch.run.clone(), self.batch.total, self.batch.pending);
        self.begin().await?;
        let mut longest_ms: f64 = 0.0;
        while self.stop.is_none() && (self.ran == 0 || batch::elapsed_ms(exchange) + longest_ms < CALL_MS) {
            exchange.interruption().map_or(Ok(()), Err)?;
            let Some(Row { number, values }) =
                store::ledger(exchange, FlowRequest::Begin { run: run.clone() }).await?
            else {
                break;
            };
            let (began_at, summary) = (exchange.clock(), format!("row {number} of {total}"));
            exchange.responder().progress(total - pending + self.ran, total, summary.clone());
            exchange.slots.get::<Pausing>().borrow_mut().so_far =
                Map::from_iter([("summary".to_owned(), summary.into())]);
            let (ending, error) = self.row(number, &values).await;
            let is_final = |error: &Error| {
                ending.state == RowState::Pending
                    || exchange.interruption().is_some()
                    || matches!(error.code, Code::ApprovalDenied | Code::PersonIsActive)
            };
            self.stop = error
                .filter(|it| self.run.on_error != Some(OnError::Continue) || is_final(it))
                .map(|it| (number, it));
            store::ledger::<()>(exchange, FlowRequest::End { run: run.clone(), row: number, ending }).await?;
            for row in std::mem::take(&mut self.doubted) {
                let detail = format!(
                    "Row {number} sent a request or showed a message of success, and this one did not."
                );
                let ending = RowEnding { state: RowState::Uncertain, detail, ..RowEnding::default() };
                store::ledger::<()>(exchange, FlowRequest::End { run: run.clone(), row, ending }).await?;
            }
            (self.ran, longest_ms) = (self.ran + 1, longest_ms.max(exchange.clock() - began_at));
        }
        Ok(())
    }

    fn learn(&mut self, number: usize, shown: Expected) {
        let is_more = |old: &str, new: &str| old.is_empty() && !new.is_empty();
        if is_more(&self.model.request, &shown.request) || is_more(&self.model.message, &shown.message) {
            self.doubted.append(&mut self.like_model);
            self.model = shown;
        }
        self.like_model.push(number);
    }

    async fn row(&mut self, number: usize, row: &Inputs) -> (RowEnding, Option<Error>) {
        let (exchange, values) = (self.exchange, self.values_of(row));
        let keeps =
            !self.has_kept && (given(&self.run.save_flow).is_some() || self.run.update_flow == Some(true));
        *exchange.slots.get::<OwnTraces>().borrow_mut() = OwnTraces { traces: Vec::new(), is_off: !keeps };
        batch::begin_row(exchange, &self.batch, values.clone());
        let mut watch = Watch::new(exchange, values.values().cloned().collect());
        let running = async {
            let mut chain = self.script.chain(&values)?;
            let last_write = chain.iter_mut().rfind(|it| it.planned.entry.spec.effect != Effect::None);
            let last_press = last_write.filter(|it| it.planned.entry.spec.effect == Effect::MayNavigate);
            last_press
                .filter(|_| self.script.flow.is_none())
                .into_iter()
                .for_each(|it| it.then = self.model.clone());
            chain::preapprove(exchange, &chain::check(&chain)?).await?;
            let outcomes = chain::perform_all(exchange, &chain, Some(&mut watch), false).await;
            chain::failure(&outcomes, self.script.start).map_or(Ok(()), Err)
        };
        let mut error = running.await.err();
        if error.is_none() && self.script.flow.is_none() {
            self.learn(number, watch.model(exchange));
        }
        let report = report::report_without_outline(exchange);
        if let Some(dialog) = report.dialog {
            error = error.or(close(exchange, &dialog, &values).await);
        }
        let is_told = |it: &String| {
            (it.starts_with("Healed") || (it.starts_with("The flow") && self.script.flow.is_some()))
                && !self.notices.contains(it)
        };
        self.notices.extend(Vec::from_iter(
            report.happenings.notices.into_iter().filter(is_told).take(SHOWN_NOTICES - self.notices.len()),
        ));
        let is_unsent = watch.is_unsent(exchange);
        let state = match &error {
            None => RowState::Done,
            Some(error)
                if is_unsent
                    && (exchange.interruption().is_some()
                        || matches!(
                            error.code,
                            Code::ApprovalDenied | Code::PersonIsActive | Code::SiteNotAllowed
                        )) =>
            {
                RowState::Pending
            }
            Some(_) if is_unsent => RowState::Failed,
            Some(error) if error.uncertain => RowState::Uncertain,
            // The page has said so itself.
            Some(error) if error.code == Code::UnexpectedOutcome => RowState::Failed,
            Some(_) if watch.all(exchange).requests.iter().any(|it| it.ending.is_good()) => {
                RowState::Uncertain
            }
            Some(_) => RowState::Failed,
        };
        if error.is_none() && keeps {
            self.keep(&values).await;
        }
        watch.return_to_first_tab(exchange);
        let step =
            |error: &Error| error.details.get("step").map(|it| format!("Step {it}: ")).unwrap_or_default();
        let detail = error
            .as_ref()
            .map(|it| clip(&exchange.hide_secrets(&(step(it) + &it.message)), DETAIL_CHARS).into_owned());
        let secrets = exchange.secret_values();
        let secret =
            row.iter().filter(|(_, value)| secrets.contains(value)).map(|(name, _)| name.clone()).collect();
        (
            RowEnding {
                state,
                detail: detail.unwrap_or_default(),
                is_unsent: is_unsent && error.is_some(),
                secret,
            },
            error,
        )
    }

    /// The first row that is done is the model of the flow.
    async fn keep(&mut self, values: &Inputs) {
        let description = self.run.memory_intent.as_deref().unwrap_or_default();
        let told = match given(&self.run.save_flow) {
            Some(name) => saving::keep_run(self.exchange, name, self.script, values, description).await,
            None => saving::update(self.exchange, self.script, values).await.map(|it| json!({"updated": it})),
        };
        self.told.insert("flow".into(), told.unwrap_or_else(|error| json!({"error": error.message})));
        self.has_kept = true;
    }

    fn reply(mut self, Tally { counts, failures, results }: &Tally, error: Option<Error>) {
        let (row, error) = self.stop.take().map_or((None, error), |(row, error)| (Some(row), Some(error)));
        let is_ok = error.is_none() && counts.failed + counts.uncertain == 0;
        let status = match (&error, counts.pending) {
            (Some(error), _) if self.ran == 0 => error.status(),
            (None, 1..) => "unfinished",
            _ if is_ok => "completed",
            _ => "partial",
        };
        let mut draft = Draft::new(self.exchange, is_ok, status);
        draft.set("rows", json!(counts));
        let earlier = self.batch.total - self.batch.pending;
        if earlier > 0 && given(&self.run.resume).is_none() {
            self.notices.insert(
                0,
                format!(
                    "{} had run in an earlier call, and did not run now. To repeat them, pass again: true.",
                    counted(earlier, "row")
                ),
            );
        }
        if let Some(error) = &error {
            let mut error =
                Error { message: clip(&error.message, 2 * SHOWN_DETAIL_CHARS).into_owned(), ..error.clone() };
            error
                .details
                .get_mut("candidates")
                .and_then(Value::as_array_mut)
                .into_iter()
                .for_each(|it| it.truncate(3));
            draft.set("error", row.into_iter().fold(error, |error, row| error.with("row", row)).to_json());
        }
        let line = |(number, it): &(usize, RowEnding)| match Some(*number) == row {
            true => format!("row {number} {}", <&str>::from(it.state)),
            false => {
                format!("row {number} {}: {}", <&str>::from(it.state), clip(&it.detail, SHOWN_DETAIL_CHARS))
            }
        };
        if !failures.is_empty() {
            draft.set(
                "failures",
                Value::from_iter(failures.iter().take(if error.is_some() { 2 } else { 3 }).map(line)),
            );
        }
        draft.set("results", results.as_str());
        if counts.pending > 0 {
            draft.set("resume", self.batch.run.as_str());
            draft.set("instruction", "To run the pending rows, call browser_run with only resume.");
        }
        draft.fields.extend(self.told);
        if !self.notices.is_empty() {
            draft.set("notices", self.notices);
        }
        sending::send(self.exchange, draft, status != "unfinished" && !is_ok);
    }
}
