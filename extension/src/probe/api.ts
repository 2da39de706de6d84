// What the core calls in a frame. Elements are passed as the numbers that the capture gave them.

export { aim, holderOf, through } from "./act/aim";
export { fieldOf, focusOn, pasteLines, readField, setValue } from "./act/fields";
export { arm, disarm, tookDrop, verdict } from "./act/guard";
export { tellHooks } from "./act/hooks";
export { describe, elementAtPoint, focused, frameBox, intent, query, viewport } from "./act/inspect";
export { elementsWithInternals } from "./act/internals";
export { chooseOptions, isExpanded, optionValues } from "./act/lists";
export {
  bringIntoView,
  mainFrame,
  reveal,
  scrollBy,
  scrollEnd,
  scrollList,
  scrollPosition,
} from "./act/scroll";
export { secrets, secretsHere } from "./act/secrets";
export { begin, nextFrame, settle } from "./act/settle";
export { dropFiles, fileInputOf, giveFiles, stageFile, unstageFiles } from "./act/upload";
export { capture, idOf, markClickable, nodeOf, setInternals } from "./capture";
