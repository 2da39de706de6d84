// What the core calls in a frame. Elements are passed as the numbers that the capture gave them.

export { aim, through } from "./act/aim";
export { chooseOptions, fieldOf, focusOn, optionValues, readField, setValue } from "./act/fields";
export { arm, disarm, verdict } from "./act/guard";
export { tellHooks } from "./act/hooks";
export { describe, elementAtPoint, focused, frameBox, intent, query, viewport } from "./act/inspect";
export { bringIntoView, reveal, scrollBy, scrollPosition } from "./act/scroll";
export { secrets, secretsHere } from "./act/secrets";
export { begin, nextFrame, settle } from "./act/settle";
export { dropFiles, fileInputOf, giveFiles, stageFile } from "./act/upload";
export { capture, idOf, markClickable, nodeOf, setInternals, unresolvedCustomElements } from "./capture";
