// A tab that an agent brings to the front ignores keys until the person has turned to it.

/** If the person was not at the keyboard, letters pass after this long without a key. */
const GRACE_MS = 2000;
const HINT_MS = 5000;
const HINT =
  "tabwright brought this tab to the front, and is ignoring keys. Click or press Esc to type here.";
const HINT_STYLE = `all: initial; position: fixed; inset: 16px 0 auto; margin: auto; width: fit-content; max-width: 80vw;
  padding: 12px 18px; border-radius: 8px; background: #1f2937; color: #fff; box-shadow: 0 4px 16px #0006;
  font: 15px/1.4 system-ui, sans-serif; pointer-events: none`;

interface Shield {
  lettersPassAt: number;
  /** The agent's keys, and `press` for each of its clicks, that are on their way. */
  admitted: string[];
}

let shield: Shield | undefined;
let hint: { element: HTMLElement; timer: ReturnType<typeof setTimeout> } | undefined;
const heldBack = new Set<string>();

export function raiseShield(wasBusy: boolean): void {
  // Keys cannot reach a frame without the focus until a click or Tab has moved it there.
  if (window !== top && !document.hasFocus()) return;
  shield = { lettersPassAt: wasBusy ? Infinity : performance.now() + GRACE_MS, admitted: [] };
}

export function lowerShield(): void {
  shield = undefined;
  removeHint();
}

export function admit(inputs: string[]): void {
  if (shield) shield.admitted = inputs;
}

function removeHint(): void {
  hint?.element.remove();
  clearTimeout(hint?.timer);
  hint = undefined;
}

function showHint(): void {
  removeHint();
  const element = document.createElement("div");
  element.textContent = HINT;
  element.role = "status";
  element.popover = "manual";
  element.style.cssText = HINT_STYLE;
  document.documentElement.append(element);
  element.showPopover();
  hint = { element, timer: setTimeout(removeHint, HINT_MS) };
}

function isAdmitted({ admitted }: Shield, input: string): boolean {
  const index = admitted.indexOf(input);
  return index >= 0 && admitted.splice(index, 1).length > 0;
}

export function notePress(): void {
  if (shield && !isAdmitted(shield, "press")) lowerShield();
}

function isStray(event: KeyboardEvent): boolean {
  if (event.type === "keyup") return heldBack.delete(event.code);
  if (!shield || isAdmitted(shield, event.key)) return false;
  if (event.key === "Escape") {
    lowerShield();
    return true;
  }
  // The browser's shortcuts lead away from here. Those that send or paste do not.
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (isShortcut && !/^(Enter|Backspace|Delete|[svxz])$/i.test(event.key)) return false;
  const activates =
    event.key === "Enter" || (event.key === " " && !document.activeElement?.matches(":read-write"));
  if (!activates && performance.now() >= shield.lettersPassAt) return false;
  shield.lettersPassAt = Infinity;
  showHint();
  // An input method's text cannot be cancelled.
  if (event.key === "Process" && document.activeElement instanceof HTMLElement) document.activeElement.blur();
  return true;
}

/** Says whether the key was kept from the page. */
export function holdsBack(event: KeyboardEvent): boolean {
  if (!isStray(event)) return false;
  if (event.type === "keydown") heldBack.add(event.code);
  event.preventDefault();
  event.stopImmediatePropagation();
  return true;
}
