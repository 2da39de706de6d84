// The state that a checkbox, a switch or a radio button shows.

import { elementOf } from "./elements";
import { isUnseen } from "./surfaces";

/** `true`, `false` or `mixed`. Null for anything else. */
export function shownState(control: Element): string | null {
  const stated = control.getAttribute("aria-checked")?.toLowerCase() || null;
  if (!(control instanceof HTMLInputElement)) {
    return control.matches("[role=checkbox],[role=switch],[role=radio]") ? stated : null;
  }
  if (control.type !== "checkbox" && control.type !== "radio") return null;
  // An input that the page draws for itself may not be kept in step with the drawing.
  if (stated && (isUnseen(control) || getComputedStyle(control).appearance === "none")) return stated;
  return control.indeterminate && control.type === "checkbox" ? "mixed" : String(control.checked);
}

export function toggleState(local: number): string | null {
  const control = elementOf(local);
  return control ? shownState(control) : null;
}

/** The state, if a click must change it. */
export function stateToChange(control: Element): string | null {
  const state = shownState(control);
  return state === "true" && control.matches("[type=radio],[role=radio]") ? null : state;
}
