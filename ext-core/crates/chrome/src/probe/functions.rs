//! The functions of `extension/src/probe/api.ts`. Each is for a `node`, which it gets as its first argument,
//! or for a whole `document`.

use serde_json::json;
use ts_rs::{Config, TS, TypeVisitor};
use wire::frames::UploadPiece;
use wire::{Hints, NodeId, Point};

use super::acting::*;
use super::collecting::*;
use super::fields::*;
use super::function::{Function, camel_case};
use crate::hooks::HookCommand;

macro_rules! functions {
    (@kind node) => { NodeId };
    (@kind document) => { u32 };
    (@place node $given:ident) => { ($given.document, Some($given.local)) };
    (@place document $given:ident) => { ($given, None::<u32>) };
    ($($(#[$about:meta])* $name:ident($place:ident $(, $argument:ident: $kind:ty)*) -> $answer:ty;)*) => {
        $($(#[$about])*
        pub fn $name($place: functions!(@kind $place) $(, $argument: $kind)*) -> Function<$answer> {
            let (document, local) = functions!(@place $place $place);
            let arguments = local.map(|local| json!(local)).into_iter().chain([$(json!($argument)),*]);
            Function::named(document, stringify!($name), arguments.collect())
        })*

        /// The members of the probe's TypeScript interface. The visitor meets each type in them.
        pub fn signatures(config: &Config, visitor: &mut impl TypeVisitor) -> Vec<String> {
            vec![$({
                $(visitor.visit::<$kind>();)*
                visitor.visit::<$answer>();
                let local = (stringify!($place) == "node").then(|| "local: number".to_owned());
                let others = [$(format!("{}: {}", camel_case(stringify!($argument)), <$kind>::name(config))),*];
                let parameters: Vec<String> = local.into_iter().chain(others).collect();
                let answer = if stringify!($answer) == "()" { "void".to_owned() } else { <$answer>::name(config) };
                format!("{}: ({}) => Awaitable<{answer}>", camel_case(stringify!($name)), parameters.join(", "))
            }),*]
        }
    };
}

functions! {
    /// What has changed since the last capture, or everything.
    capture_in_pieces(document, options: CaptureOptions) -> Piece;
    next_piece(document) -> Piece;
    /// `None` if it is no selector.
    query(document, selector: &str) -> Option<Matched>;
    describe(document, locals: &[u32], debug: bool) -> Vec<Option<Description>>;
    seen(document, locals: &[u32]) -> Vec<bool>;
    element_at_point(document, point: Point) -> Option<u32>;
    focused(document) -> u32;
    frame_box(node) -> Option<FrameBox>;
    viewport(document) -> ViewportSize;
    secrets(document) -> SecretFields;
    secret_place(node) -> Option<SecretPlace>;
    /// From here on the field, and the boxes beside it, count as holding a stored secret.
    will_hold_secret(node) -> ();
    /// In one go with the check that the field is still as in `place`.
    enter_secret(node, place: &SecretPlace, value: &str) -> SecretEntry;
    is_secrets_field(node) -> bool;
    /// With `will_script`, it counts as scripted from here on, unless it holds one.
    secret_state(document, will_script: bool) -> SecretState;
    hidden_tokens(document) -> Vec<String>;
    cover(document, locals: &[u32], ms: f64) -> ();
    uncover(document) -> ();
    /// The page can forge the answer, so it is only ever a number.
    tell_hooks(document, command: &HookCommand) -> f64;

    aim(node, options: AimOptions) -> Aim;
    /// After the running capture, and only if the element can be clicked as it lies.
    aim_and_arm(node) -> Option<Aim>;
    /// Takes a point in a frame out to the document around it.
    through(node, point: Point) -> Aim;
    intent(node) -> Option<Intent>;
    holder_of(node) -> Option<u32>;
    /// In a grid whose lines have no elements of their own.
    is_on_other_line(node, words: u32) -> bool;
    /// With no `local`, the gesture is meant for a child frame.
    arm(document, gesture: Gesture, local: Option<u32>) -> ();
    verdict(document) -> Verdict;
    disarm(document) -> Arrival;
    /// Says whether the frame is still changing.
    settle(document) -> bool;
    settle_and_capture(document) -> Settled;
    next_frame(document) -> ();
    after_key(document) -> ();
    remember(node) -> ();
    find_again(node) -> Successor;
    toggle_state(node) -> Option<String>;

    handle_of(node) -> Option<u32>;
    take_drop(document) -> Dropped;
    motion_end(document, locals: &[u32]) -> bool;

    main_frame(document) -> Option<u32>;
    scroll_position(document, local: Option<u32>, vertical: bool) -> Position;
    scroll_by(document, local: Option<u32>, left: f64, top: f64, in_pages: bool) -> Option<Wheel>;
    wheel_if_fixed(node, left: f64, top: f64, in_pages: bool) -> Option<Wheel>;
    scroll_end(document, local: Option<u32>, vertical: bool) -> ();
    hold_wheel(document) -> ();
    release_wheel(document) -> bool;
    reveal(node) -> ();
    bring_into_view(node) -> ();
    /// With no `top`, the list stays at its row and goes to its first column. `None` if it does not scroll.
    glance_at_rows(node, top: Option<f64>, words: &str) -> Option<Glance>;
    /// To so many screens from the first column. Gives where it was before, or `None` past the end.
    scroll_across(node, screens: f64) -> Option<f64>;
    run_page_tool(document, name: &str, input: &str) -> PageToolAnswer;

    field_of(node) -> Option<Field>;
    read_field(node) -> Option<Field>;
    trace_field(node) -> Option<Field>;
    field_at_parting(node) -> Option<Field>;
    read_as_text(node) -> Option<Field>;
    is_whole_editor(node) -> bool;
    read_runs(node) -> Vec<Run>;
    read_selection(node) -> Option<String>;
    hints_of(node) -> Hints;
    texts_gained(node) -> Vec<String>;
    old_markup(node) -> String;
    belongs_to(node, other: u32) -> bool;
    focus_on(node, caret: Caret, is_new: bool) -> Focused;
    leave_field(node, despite_suggestions: bool) -> bool;
    return_to_field(document) -> ();
    select_span(node, span: Option<Span>) -> ();
    select_blocks(node, is_mac: bool) -> ();
    paste(node, text: &str, flavour: Flavour) -> bool;
    replace_in_model(node, span: Span, text: &str) -> ();
    try_value(node, value: &str) -> Trial;
    set_value(node, value: &str) -> ();

    list_parts(node) -> ListParts;
    native_options(node) -> Vec<NativeOption>;
    option_facts(document, locals: &[u32]) -> Vec<Option<OptionFacts>>;
    choose_options(node, options: &[u32]) -> bool;
    is_expanded(node) -> Option<bool>;
    enter_filter(node) -> bool;
    scroll_list(node, pages: f64) -> bool;
    draws_only_part(node, last: u32) -> bool;

    /// The best first.
    find_lists(document, scope: Option<u32>) -> Vec<FoundList>;
    read_rows(document, wish: &RowWish) -> RowBatch;
    list_bounds(document, recipe: &str, rows: usize) -> Option<ListBounds>;
    /// Pagers often say so by a class alone.
    leads_nowhere(node) -> bool;
    /// The texts of the article, if there is one.
    main_texts(document) -> Vec<u32>;
    /// In base64. `None` if its address no longer gives a PDF.
    fetch_own_pdf(document) -> Option<String>;

    stage_file(document, index: usize, offset: u64, piece: &UploadPiece) -> ();
    unstage_files(document) -> ();
    file_input_of(node) -> Option<u32>;
    give_files(node) -> FileOutcome;
    drop_files(node) -> FileOutcome;
}
