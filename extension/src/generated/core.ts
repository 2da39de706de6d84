// What crosses to the Rust core. `make generate` writes this file.

type Awaitable<T> = T | Promise<T>;

export interface Probe {
  captureInPieces: (options: CaptureOptions) => Awaitable<Piece>;
  nextPiece: () => Awaitable<Piece>;
  query: (selector: string) => Awaitable<Matched | null>;
  describe: (locals: Array<number>, debug: boolean) => Awaitable<Array<Description | null>>;
  seen: (locals: Array<number>) => Awaitable<Array<boolean>>;
  elementAtPoint: (point: Point) => Awaitable<number | null>;
  focused: () => Awaitable<number>;
  frameBox: (local: number) => Awaitable<FrameBox | null>;
  viewport: () => Awaitable<ViewportSize>;
  secrets: () => Awaitable<SecretFields>;
  secretPlace: (local: number) => Awaitable<SecretPlace | null>;
  willHoldSecret: (local: number) => Awaitable<void>;
  enterSecret: (local: number, place: SecretPlace, value: string) => Awaitable<SecretEntry>;
  isSecretsField: (local: number) => Awaitable<boolean>;
  secretState: (willScript: boolean) => Awaitable<SecretState>;
  hiddenTokens: () => Awaitable<Array<string>>;
  cover: (locals: Array<number>, ms: number) => Awaitable<void>;
  uncover: () => Awaitable<void>;
  tellHooks: (command: HookCommand) => Awaitable<number>;
  aim: (local: number, options: AimOptions) => Awaitable<Aim>;
  aimAndArm: (local: number) => Awaitable<Aim | null>;
  through: (local: number, point: Point) => Awaitable<Aim>;
  intent: (local: number) => Awaitable<Intent | null>;
  holderOf: (local: number) => Awaitable<number | null>;
  isOnOtherLine: (local: number, words: number) => Awaitable<boolean>;
  arm: (gesture: Gesture, local: number | null) => Awaitable<void>;
  verdict: () => Awaitable<Verdict>;
  disarm: () => Awaitable<Arrival>;
  settle: () => Awaitable<boolean>;
  settleAndCapture: () => Awaitable<Settled>;
  nextFrame: () => Awaitable<void>;
  afterKey: () => Awaitable<void>;
  remember: (local: number) => Awaitable<void>;
  findAgain: (local: number) => Awaitable<Successor>;
  toggleState: (local: number) => Awaitable<string | null>;
  handleOf: (local: number) => Awaitable<number | null>;
  takeDrop: () => Awaitable<Dropped>;
  motionEnd: (locals: Array<number>) => Awaitable<boolean>;
  mainFrame: () => Awaitable<number | null>;
  scrollPosition: (local: number | null, vertical: boolean) => Awaitable<Position>;
  scrollBy: (local: number | null, left: number, top: number, inPages: boolean) => Awaitable<Wheel | null>;
  wheelIfFixed: (local: number, left: number, top: number, inPages: boolean) => Awaitable<Wheel | null>;
  scrollEnd: (local: number | null, vertical: boolean) => Awaitable<void>;
  holdWheel: () => Awaitable<void>;
  releaseWheel: () => Awaitable<boolean>;
  reveal: (local: number) => Awaitable<void>;
  bringIntoView: (local: number) => Awaitable<void>;
  glanceAtRows: (local: number, top: number | null, words: string) => Awaitable<Glance | null>;
  scrollAcross: (local: number, screens: number) => Awaitable<number | null>;
  runPageTool: (name: string, input: string) => Awaitable<PageToolAnswer>;
  fieldOf: (local: number) => Awaitable<Field | null>;
  readField: (local: number) => Awaitable<Field | null>;
  traceField: (local: number) => Awaitable<Field | null>;
  fieldAtParting: (local: number) => Awaitable<Field | null>;
  readAsText: (local: number) => Awaitable<Field | null>;
  isWholeEditor: (local: number) => Awaitable<boolean>;
  readRuns: (local: number) => Awaitable<Array<Run>>;
  readSelection: (local: number) => Awaitable<string | null>;
  hintsOf: (local: number) => Awaitable<Hints>;
  textsGained: (local: number) => Awaitable<Array<string>>;
  oldMarkup: (local: number) => Awaitable<string>;
  belongsTo: (local: number, other: number) => Awaitable<boolean>;
  focusOn: (local: number, caret: Caret, isNew: boolean) => Awaitable<Focused>;
  leaveField: (local: number, despiteSuggestions: boolean) => Awaitable<boolean>;
  returnToField: () => Awaitable<void>;
  selectSpan: (local: number, span: [number, number] | null) => Awaitable<void>;
  selectBlocks: (local: number, isMac: boolean) => Awaitable<void>;
  paste: (local: number, text: string, flavour: Flavour) => Awaitable<boolean>;
  replaceInModel: (local: number, span: [number, number], text: string) => Awaitable<void>;
  tryValue: (local: number, value: string) => Awaitable<Trial>;
  setValue: (local: number, value: string) => Awaitable<void>;
  listParts: (local: number) => Awaitable<ListParts>;
  nativeOptions: (local: number) => Awaitable<Array<NativeOption>>;
  optionFacts: (locals: Array<number>) => Awaitable<Array<OptionFacts | null>>;
  chooseOptions: (local: number, options: Array<number>) => Awaitable<boolean>;
  isExpanded: (local: number) => Awaitable<boolean | null>;
  enterFilter: (local: number) => Awaitable<boolean>;
  scrollList: (local: number, pages: number) => Awaitable<boolean>;
  drawsOnlyPart: (local: number, last: number) => Awaitable<boolean>;
  findLists: (scope: number | null) => Awaitable<Array<FoundList>>;
  readRows: (wish: RowWish) => Awaitable<RowBatch>;
  listBounds: (recipe: string, rows: number) => Awaitable<ListBounds | null>;
  leadsNowhere: (local: number) => Awaitable<boolean>;
  mainTexts: () => Awaitable<Array<number>>;
  fetchOwnPdf: () => Awaitable<string | null>;
  stageFile: (index: number, offset: number, piece: UploadPiece) => Awaitable<void>;
  unstageFiles: () => Awaitable<void>;
  fileInputOf: (local: number) => Awaitable<number | null>;
  giveFiles: (local: number) => Awaitable<FileOutcome>;
  dropFiles: (local: number) => Awaitable<FileOutcome>;
}

export type About = { id: string,
/**
 * The other extensions whose workers look like this one's.
 */
lookalikes: Array<string>, version: string, brands: Array<string>, platform: string,
/**
 * The browser is not headless.
 */
hasWindow: boolean, };

export type Access = "readOnly" | "full";

export type Aim = { "state": "ready", point: Point, intent?: Intent | null, } | { "state": "covered", by: Array<number>, markup: string, mayFollowPointer: boolean, } | { "state": "crowded", by: Array<number>, } | { "state": "detached" } | { "state": "hidden" } | { "state": "offscreen" } | { "state": "disabled" } | { "state": "untouchable" } | { "state": "moving" };

export type AimOptions = {
/**
 * Scroll first, as the parent of this frame found the last point out of reach.
 */
alignment: number | null,
/**
 * The element must be enabled.
 */
enabled: boolean,
/**
 * For text entry, where a placeholder or an editor's own drawing may lie over the field.
 */
typing: boolean,
/**
 * It must not be moving.
 */
still: boolean, };

/**
 * A question that waits.
 */
export type Alert = { id: string, title: string, message: string,
/**
 * Its session has a tab group, whose title shows it.
 */
hasGroup: boolean, };

/**
 * Work that is too heavy for the extension's worker.
 */
export type Analysis = { "appendTrace": { session: string, id: string, piece: Content, } } | { "storeTrace": { session: string, id: string, tab: TracedTab,
/**
 * What was typed into secret fields.
 */
secrets: Array<string>, } } | { "readTrace": { session: string, uri: string, url: string | null, } } | { "mapPositions": { map: Content, positions: Array<[number, number]>, } };

/**
 * An alert or a status message. It is told when it comes, and again at the next capture.
 */
export type Announcement = { number: number, local: number, role: AnnouncementRole, text: string,
/**
 * The earlier number that this one continues, as a count or a growing text does.
 */
follows?: number,
/**
 * Whether it was still there at the next capture.
 */
stays?: boolean, };

export type AnnouncementRole = "alert" | "status";

export type Answer = "once" | "all" | "task" | "always" | "read-only" | "done" | "no" | "never";

export type Answers = { answers: Array<number>, isTopSilent: boolean, };

/**
 * Who approves a consequential step, from the laxest to the strictest.
 */
export type Approvals = "off" | "token" | "ask";

/**
 * What the guard saw of a gesture.
 */
export type Arrival = { verdict: Verdict,
/**
 * A whole click came of the press and the release.
 */
clicked: boolean,
/**
 * The press moved the target from under the pointer, so the release was withheld.
 */
slipped: boolean, };

export type Asking = { topic: Topic,
/**
 * Of the frame in which it would happen.
 */
origin: string,
/**
 * What the agent wants, a line for each thing.
 */
reasons: Array<string>, risks: Array<Risk>, details: Array<Detail>, glimpse: Glimpse | null,
/**
 * The first is the narrowest yes that lets the task go on.
 */
choices: Array<Choice>, tabId: number | null, };

/**
 * One operation, refusal, request or answer. It never holds typed text.
 */
export type AuditRecord = { session: string, operation: string, tier: string, origin: string | null, target: string | null,
/**
 * `ok`, or the status of the error.
 */
outcome: string,
/**
 * What the calling program calls itself.
 */
client?: string,
/**
 * The session's name.
 */
task?: string, };

export type Caller = {
/**
 * The unguessable id of the session that ends with this client.
 */
ownSession: string, policy: Policy, idle?: Idle,
/**
 * The profile is tabwright's own, so it holds no site of the person's.
 */
isManaged: boolean, };

export type CaptureOptions = { full: boolean, };

export type Caret = "kept" | "end";

export type Choice = { answer: Answer, label: string, };

/**
 * One native message. The texts up to the first chunk without `more` make a frame.
 */
export type Chunk = { more: boolean, text: string, };

export type ClientMessage = { "join": Caller } | { "call": ToolCall } | { "cancel": { call: number, } } | { "answer": { ask: number, result: { Ok: unknown } | { Err: { code: string; message: string } }, } };

export type Content = { "text": string } | { "base64": string };

export type ControlRequest = { "kind": "state" } | { "kind": "stop" } | { "kind": "resume" } | { "kind": "label", label: string, } | { "kind": "answer", question: string, answer: Answer, } | { "kind": "revoke", grant: Grant, } | { "kind": "revokeSecret", grant: SecretGrant, } | { "kind": "enter", question: string, value: string, } | { "kind": "site", site: string, access: Access | null, } | { "kind": "block", site: string, on: boolean, } | { "kind": "everyChange", site: string, on: boolean, } | { "kind": "alwaysAsk", on: boolean, } | { "kind": "hold", session: string, hold: Hold | null, } | { "kind": "show", tab: number, } | { "kind": "give", tab: number, session: string | null, } | { "kind": "activity" };

export type ControlState = { profile: Profile, stopped: boolean, clients: number, sessions: Array<ShownSession>, questions: Array<ShownQuestion>, lasting: Lasting,
/**
 * A tab that waits for the next agent.
 */
given: number | null, deeds: Array<Deed>, };

export type Copied = { text: string, html: string, };

export type CoreMessage = { "reply": { call: number, reply: Reply, } } | { "progress": { call: number, done: number, total: number, message: string, } } | { "ask": { ask: number, call: number | null, request: HostRequest, } } | { "audit": AuditRecord };

export type Deed = {
/**
 * Milliseconds since the epoch.
 */
at: number, record: AuditRecord, };

export type Description = { selector: string, box: Rect, styles?: Record<string, string>, html?: string, };

/**
 * The label is tabwright's. The text is the page's or the agent's.
 */
export type Detail = { label: string, text: string, };

export type DocumentQuery = { name: string,
/**
 * Pages or sheets, such as `2-3,7`.
 */
pages: string | null,
/**
 * Words to search for, in place of the text, and how many passages to give.
 */
search: [string, number] | null,
/**
 * The text is then the JSON of each sheet's title and rows.
 */
as_rows: boolean, };

export type DocumentSource = { "base64": string } | { "file": { path: string, granted: string | null, } };

export type Dropped = "none" | "move" | "copy";

/**
 * What becomes of a file that is already there.
 */
export type Existing = "keep" | "replace" | "extend";

export type Fetched = { status: number, text: string, };

/**
 * A form field or an editor.
 */
export type Field = { local: number, kind: FieldKind, type: string, readonly: boolean, secret: boolean, value: string,
/**
 * Another reading of a rich editor, with a blank line between paragraphs.
 */
spaced?: string | null, selection?: [number, number] | null, formats?: number, isBare?: boolean, isBlock?: boolean,
/**
 * It is all the blocks of a block editor.
 */
isCanvas?: boolean,
/**
 * It is drawn by a library whose model can be read, once that is found.
 */
hasHiddenModel?: boolean, hasFocus: boolean, isInvalid: boolean,
/**
 * What a slider shows for its position.
 */
valueText: string | null,
/**
 * The start of a range, whose picker takes it only together with the end.
 */
awaitsEnd: boolean,
/**
 * Such as `+44`, where a phone field shows that beside it.
 */
dialCode: string | null, isCalm: boolean,
/**
 * Until the last timer that an edit's events started is due.
 */
reactsInMs: number, parts: Array<Part>,
/**
 * It has a `<datalist>`, whose pop-up is the browser's.
 */
suggests: boolean,
/**
 * It is the box or the filter of a list that keeps its choice in a hidden control.
 */
isOfList: boolean, };

export type FieldKind = "text" | "rich" | "code" | "drawn" | "terminal" | "picked" | "select" | "toggle" | "none";

export type FileName = { path: string, existing: Existing, };

export type FileOutcome = "given" | "detached" | "disabled" | "single" | "dropped" | "swallowed" | "refused";

export type FileRequest = { "check": FileName } | { "save": { file: FileName, content: Content, } } | { "keepRows": { session: string, id: string, from: number, rows: Array<Array<string>>, } } | { "writeRows": { session: string, id: string, rows: [number, number], columns: Array<[number, string]>, file: FileName | null, } } | { "read": { source: DocumentSource, query: DocumentQuery, } };

/**
 * How text is pasted.
 */
export type Flavour = "plain" | "lines" | { "markup": string };

export type FlowInfo = { name: string, description: string, sites: Array<string>, inputs: Array<string>, };

export type FocusMiss = "refused" | "detached";

export type Focused = Field | FocusMiss;

export type FoundList = {
/**
 * The element around its rows.
 */
holder: number, score: number,
/**
 * Such as `table of 25 rows: SKU, Name`.
 */
about: string,
/**
 * By which the probe knows it again, on another page too.
 */
recipe: string, };

export type FrameBox = { x: number, y: number, scale: number, };

export type Gesture = "click" | "release" | "hover" | "keys";

/**
 * What a long list draws at one position, of the words that are sought.
 */
export type Glance = {
/**
 * They are the whole of a cell.
 */
isExact: boolean,
/**
 * The rows that hold them among other words.
 */
holders: Array<string>,
/**
 * Where they lie if the list is sorted by such words: 1 below, -1 above, 0 if that cannot be told.
 */
direction: number, top: number, end: number,
/**
 * How far the list can move without passing a row.
 */
step: number, };

/**
 * The page as it was when the question came.
 */
export type Glimpse = { jpeg: string,
/**
 * Where the input goes, as shares of the width and the height.
 */
point: [number, number] | null, };

export type Grant = { origin: string, risk: Risk, };

/**
 * For one session, or for good.
 */
export type Grants = { sites: { [key in string]: Access }, grants: Array<Grant>, secrets?: Array<SecretGrant>, };

/**
 * A trusted event, which the core puts down to the agent or to the person. It never says which key.
 */
export type HeardInput = { kind: InputKind, effect: InputEffect,
/**
 * Milliseconds since the epoch.
 */
at: number, };

export type Hints = { placeholder: string,
/**
 * Its label, its description, and the attributes in which libraries keep a format.
 */
captions: Array<string>, takesDecimals: boolean,
/**
 * How the page's language writes 1.5 and 25 November 2028. Empty where the language does not settle it.
 */
localNumber: string, localDate: string, months: Array<string>, };

/**
 * Why the person keeps a session's operations waiting.
 */
export type Hold = "paused" | "takenOver";

export type HookCommand = { "kind": "rest" } | { "kind": "mayLeave" } | { "kind": "allowLeave" } | { "kind": "resumeLeaving" } | { "kind": "realPopups" } | { "kind": "startDownload" } | { "kind": "dropDownload" } | { "kind": "lendClipboard" } & Copied | { "kind": "message", handle: number, data: unknown, origin: string, } | { "kind": "closed", handle: number, } | { "kind": "debounces" } | { "kind": "follow", ms: number, } | { "kind": "earlierRequests", exist: boolean, } | { "kind": "goOn" };

export type HookReport = { "kind": "open", url: string, handle: number | null, } | { "kind": "message", handle: number, data: unknown, targetOrigin: string, } | { "kind": "close", handle: number, } | { "kind": "unsaved", isPersons: boolean, } | { "kind": "program", url: string, } | { "kind": "prompt", prompt: Prompt, isRefused: boolean, } | { "kind": "copying" } | { "kind": "copied" } & Copied | { "kind": "download" } | { "kind": "print" } | { "kind": "needsOpener" } | { "kind": "debounces", dueMs: Array<number>, } | { "kind": "timerRuns", isCaused: boolean, } | { "kind": "timerRan" } | { "kind": "reads", url: string, } | { "kind": "holdsNavigation" } | { "kind": "pdf", url: string, base64: string, };

/**
 * What only a native process can do.
 */
export type HostRequest = { "storeArtifact": { session: string, id: string, mimeType: string, content: Content, } } | { "eraseArtifacts": { session: string, } } | { "judgeUpload": { path: string, } } | { "readUpload": { path: string, offset: number,
/**
 * Its real path, if the person allowed the file or the session downloaded it.
 */
granted: string | null, } } | { "rank": Ranking } | { "askPerson": { question: string, id: string,
/**
 * What a plain yes means.
 */
yes: string | null,
/**
 * Other answers than yes and no, each with its id and its label.
 */
choices: Array<[string, string]>, } } | { "withdraw": { id: string, } } | { "analyse": Analysis } | { "files": FileRequest } | { "flows": unknown } | { "revealSecret": { name: string, origin: string, } } | "listProfiles";

/**
 * How long a tab stays attached, and a named session alive, without a call.
 */
export type Idle = { tabMs: number, sessionMs: number, };

export type Image = { mimeType: string, base64: string, };

export type InputEffect = "none" | "touches" | "types";

export type InputKind = "press" | "key" | "edit";

/**
 * What activating an element would do.
 */
export type Intent = {
/**
 * The control that the element is, or is part of.
 */
control: number, text: string, secret: boolean, submits: boolean, posts: boolean, inSearch: boolean, takesText: boolean,
/**
 * It is an `<input>`, in which Enter begins no new line.
 */
isLine: boolean,
/**
 * The button that Enter there would press.
 */
submitter: number | null,
/**
 * Where its form goes, if that opens a window. Such a request leaves before it can be held.
 */
opens: string | null,
/**
 * As a framework's attribute gives it, such as `data-method`.
 */
method: string,
/**
 * The state of a checkbox, a switch or a radio button.
 */
toggle: string | null, };

export type Lasting = { settings: Settings, granted: Grants, };

/**
 * Where a list stands, for finding its pager.
 */
export type ListBounds = { first: number, last: number,
/**
 * The holders of the page's other lists.
 */
rivals: Array<number>,
/**
 * A control that its markup, if not its words, shows to lead on.
 */
markedNext: number | null,
/**
 * Words beside it that speak of more rows than were read, or of a failure to load them.
 */
doubt: string | null, };

export type ListColumn = { key: string, name: string,
/**
 * The page names it, so it stays although it is empty.
 */
titled: boolean, };

export type ListParts = {
/**
 * The list that the page draws in place of this one.
 */
standIn: number | null,
/**
 * The hidden `<select>` that the page keeps in step.
 */
backing: number | null, takesMany: boolean, };

export type ListRow = {
/**
 * By the batch's columns.
 */
cells: Array<string>,
/**
 * It has an address or an id that no other row of its page has.
 */
unique: boolean, };

export type ListState = "going" | "end" | "unchanged" | "stalled" | "absent";

export type ListedTab = { id: number,
/**
 * Left out, as the address is, where origin rules bar the tab.
 */
title: string | null, url: string | null,
/**
 * In place of those, where the person has not allowed its site.
 */
host: string | null, active: boolean, windowId: number, controlled: boolean, claimable: boolean,
/**
 * Only of the session's own, as another's id is the key to it.
 */
sessionId: string | null, };

export type Marking = "checked" | "unchecked" | "selected" | "none";

export type Matched = { shown: Array<number>, hidden: Array<number>,
/**
 * Matches beyond the probe's limit.
 */
unread: number, };

export type NativeOption = { local: number, label: string, facts: OptionFacts, };

export type OptionFacts = { value: string | null, group: string, disabled: boolean, mark: Marking, takesMany: boolean,
/**
 * The same for options that the page draws alike.
 */
family: string, };

export type Order = { "kind": "place", place: Place, } | { "kind": "claimed" } | { "kind": "mayLeave" } | { "kind": "allowLeave" } | { "kind": "isInDraft" } | { "kind": "giveUpDraft" } | { "kind": "raiseShield", wasBusy: boolean, } | { "kind": "lowerShield" } | { "kind": "admit", inputs: Array<string>, };

export type PageToolAnswer = { text: string, hasFailed: boolean, };

/**
 * A box of a code, or a section of a date or a time.
 */
export type Part = { local: number, unit: Unit | null, isBox: boolean, value: string, };

/**
 * Whole lines of a capture.
 */
export type Piece = { text: string, more: boolean, };

export type Place = "behind" | "active" | "watched" | "free";

export type Point = { x: number, y: number, };

export type Policy = {
/**
 * Origin globs. When empty, every origin that is not blocked is allowed.
 */
allowedOrigins: Array<string>, blockedOrigins: Array<string>,
/**
 * Hosts that are allowed with their subdomains. When empty, this rule does not apply.
 */
domains: Array<string>, write: boolean, sensitive: boolean, script: boolean, exposeCookies: boolean, approvals: Approvals,
/**
 * No flag chose `approvals`, so a browser with a window asks its person.
 */
asksIfWindow: boolean,
/**
 * The person is asked before every change.
 */
confirm: boolean, };

/**
 * Of a scrolling region.
 */
export type Position = { x: number, y: number, maxX: number, maxY: number, };

export type Profile = { protocol: number, extensionVersion: string,
/**
 * Twelve characters of `[A-Za-z0-9]`, stable for the profile's life.
 */
profileId: string, profileLabel: string | null, browserName: string, };

/**
 * What a page asks the browser for.
 */
export type Prompt = "location" | "notifications" | "camera" | "microphone" | "clipboard" | "device" | "screen" | "payment" | "share" | "files" | "window" | "passkey" | "other";

export type Ranking = { deep: boolean, query: string,
/**
 * Names the texts, so that a repeated search need not send them again.
 */
corpus: string, texts: Array<string> | null,
/**
 * The positions of the texts that a long page's embedding begins with.
 */
foremost: Array<number>, };

export type Rect = { x: number, y: number, width: number, height: number, };

export type Reply = {
/**
 * The one text block, already within its budget.
 */
text: string, isError: boolean, images: Array<Image>,
/**
 * The session in which the call ran.
 */
session: string | null,
/**
 * Ids of artifacts that `text` names and whose `StoreArtifact` follows this reply.
 */
pendingArtifacts: Array<string>, };

/**
 * What a grant covers.
 */
export type Risk = "pay" | "delete" | "send" | "access" | "unknown" | "change" | "upload" | "clipboard" | "close-persons-tab" | "discard-persons-text" | "network-bodies" | "script";

export type RowBatch = { state: ListState, columns: Array<ListColumn>, rows: Array<ListRow>,
/**
 * Of the first rows, if they begin a page.
 */
pagePrint: string | null,
/**
 * How many rows the page says that the whole list has.
 */
total: number | null,
/**
 * Something at its end says that more is being loaded.
 */
isLoading: boolean, };

export type RowWish = {
/**
 * The probe remembers how far each has come in its document.
 */
job: string, recipe: string,
/**
 * A control was pressed, so the list may have grown or been replaced.
 */
isTurned: boolean,
/**
 * Scrolls away from the end and back, so that the page tries again to load more.
 */
nudges: boolean, maxRows: number, };

/**
 * Text of a rich editor that has the same formats throughout.
 */
export type Run = { text: string, formats: Array<string>, };

export type SecretEntry = "held" | "withheld" | "changed";

export type SecretFields = { filled: boolean, inMarkup: boolean, };

/**
 * It ends if the secret is bound to other sites.
 */
export type SecretGrant = { name: string, client: string, sites: Array<string>, };

export type SecretInfo = { name: string,
/**
 * The origins that may have it.
 */
sites: Array<string>,
/**
 * It gives one-time codes.
 */
isCode: boolean,
/**
 * For basic auth.
 */
user: string | null, };

/**
 * What decides whether a field may have a secret.
 */
export type SecretPlace = {
/**
 * Of its own frame.
 */
origin: string, isPassword: boolean, takesCode: boolean,
/**
 * The origins to which its form can be sent.
 */
sendsTo: Array<string>, };

/**
 * Of a document, and of the windows that its scripts can reach.
 */
export type SecretState = { holdsOne: boolean,
/**
 * A script of the agent's has run there, and may listen still.
 */
isScripted: boolean, };

/**
 * They bind every client. A site here stands for its subdomains too.
 */
export type Settings = { blocked: Array<string>,
/**
 * The person is asked before every change there.
 */
everyChange: Array<string>,
/**
 * The person is asked in the browser, whatever a client's flags say.
 */
alwaysAsk: boolean, };

export type Settled = { isBusy: boolean, capture: string, };

export type ShownQuestion = { id: string, client: string, task: string | null, asking: Asking, };

export type ShownSession = { id: string, client: string | null, task: string | null, hold: Hold | null,
/**
 * The operation that is running, and its element.
 */
doing: [string, string | null] | null, tabs: Array<ListedTab>, granted: Grants, };

/**
 * Of a control that the page may have rendered again.
 */
export type Successor = { "state": "here", local: number, } | { "state": "removed" } | { "state": "lost" };

export type ToolCall = { id: number, tool: string,
/**
 * As `tools::check` returned them.
 */
arguments: unknown,
/**
 * The named session for a call that names none, in place of the connection's own.
 */
defaultSession?: string,
/**
 * Something the host did that the reply must mention, within its budget.
 */
notice?: string,
/**
 * What the calling program calls itself.
 */
client?: string, secrets?: Array<SecretInfo>, flows?: Array<FlowInfo>, };

export type Topic = "step" | "site" | "errand" | "secret" | "entry" | "pause";

/**
 * A trace covers whole processes, and does not say which of their frames are the tab's.
 */
export type TracedTab = { topFrame: string,
/**
 * When the recording began.
 */
url: string, frames: Array<string>, };

/**
 * What an input makes of a value.
 */
export type Trial = { fits: boolean, nearest: string, };

export type Typist = "idle" | "paused" | "typing" | "elsewhere";

export type Unit = "year" | "month" | "day" | "hour" | "minute" | "second" | "meridiem";

/**
 * Part of a file. The piece that reaches `size` has no `next_offset`.
 */
export type UploadPiece = { name: string, mimeType: string, size: number, modifiedMs: number, base64: string, nextOffset: number | null, };

export type Verdict = "reached" | "withheld" | "unseen";

export type ViewportSize = { width: number, height: number, };

/**
 * A turn of the wheel that the page is to get.
 */
export type Wheel = { point: Point, across: number, down: number, };
