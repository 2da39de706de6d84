// What the core calls in a frame. Elements are passed as the numbers that the capture gave them.

export { aim, holderOf, through } from "./act/aim";
export { cover, uncover } from "./act/covers";
export {
  enterSecret,
  isSecretsField,
  secretPlace,
  secretState,
  secretStateHere,
  willHoldSecret,
} from "./act/custody";
export { handleOf, motionEnd, takeDrop } from "./act/drags";
export { arm, disarm, verdict } from "./act/guard";
export { tellHooks } from "./act/hooks";
export { describe, elementAtPoint, focused, frameBox, intent, query, viewport } from "./act/inspect";
export { elementsWithInternals } from "./act/internals";
export { chooseOptions, enterFilter, isExpanded, listParts, nativeOptions } from "./act/lists";
export { optionFacts } from "./act/options";
export { runPageTool } from "./act/page-tools";
export {
  bringIntoView,
  drawsOnlyPart,
  holdWheel,
  mainFrame,
  releaseWheel,
  reveal,
  scrollBy,
  scrollEnd,
  scrollList,
  scrollPosition,
  wheelIfFixed,
} from "./act/scroll";
export { hiddenTokens, secrets, secretsHere } from "./act/secrets";
export { glanceAtRows, isOnOtherLine, scrollAcross } from "./act/seeking";
export { afterKey, begin, nextFrame, settle } from "./act/settle";
export { seen } from "./act/sight";
export { findAgain, remember } from "./act/successors";
export { aimAndArm, settleAndCapture } from "./act/together";
export { toggleState } from "./act/toggles";
export { dropFiles, fileInputOf, giveFiles, stageFile, unstageFiles } from "./act/upload";
export { capture, captureInPieces, idOf, markClickable, nextPiece, nodeOf, setInternals } from "./capture";
export { findLists, leadsNowhere, listBounds, readRows } from "./collect";
export { paste, replaceInModel, selectBlocks, selectSpan, setValue, tryValue } from "./fields/editing";
export { fieldOf, isWholeEditor, readAsText, readField, readRuns, readSelection } from "./fields/field";
export { fieldAtParting, focusOn, leaveField, returnToField, traceField } from "./fields/focus";
export { hintsOf } from "./fields/hints";
export { belongsTo } from "./fields/suggestions";
export { oldMarkup, textsGained } from "./fields/trace";
export { mainTexts } from "./read/article";
export { fetchOwnPdf } from "./read/pdf";
