// What class names give away that no role or style does.

export interface Meaning {
  /** Such as `trash` for `fa-solid fa-trash`. */
  icon: string | undefined;
  /** An icon font draws its text as a picture. */
  isLigature: boolean;
  isEditor: boolean;
  /** It stands in for content that is loading. */
  isSkeleton: boolean;
  /** A dialog, whether or not it has the role. */
  isModal: boolean;
  /** It tells how a request went, whether or not it has the role. */
  isMessage: boolean;
}

const ICON_PREFIX =
  /^(?:fa|bi|mdi|ti|ri|pi|ph|la|bx[sl]?|fi|oi|uil|codicon|octicon|lucide|feather|dashicons|ion|ico?|sprites?|(?:[a-z]+-)*[a-z]*icon)[-_]+(.+)$/;
const ICON_SUFFIX = /^([a-z-]+?)[-_]+icon$/;
/** Words that say how an icon is drawn, and not what it shows. */
const MODIFIER =
  /^(solid|regular|light|thin|bold|fill|duotone|brands|sharp|classic|outlined?|fw|spin|pulse|inverse|inverted|x*[sl]|sm|md|lg|\d+(x|px)?|small|large|big|tiny|huge|(rotate|flip|size|pull|modifier)-.*|only|btn|button|wrap(per)?|container|link|svg|font|icon|el|ui|v|q|mat|has|with|active|disabled|before|after|white|black|gr[ae]y)$/;
const LIGATURE = /(^|\s)(material-(icons|symbols)|google-symbols)/;
const EDITOR = /(^|\s)(monaco-editor|CodeMirror|cm-editor|ace_editor|xterm)(\s|$)/;
const MESSAGE =
  /(^|\s)(notice|flash|alert|toast|snackbar|notification|errors?|success|warning|errorlist|errornote|invalid-feedback|error_?[eE]xplanation|(flash|alert|error|success|form|field|message)[-_](message|msg|notice|box|summary|success|errors?|danger))(\s|$)/;
const MAX_KNOWN = 5000;

const known = new Map<string, Meaning>();

export function meaningOf(classes: string): Meaning {
  let meaning = known.get(classes);
  if (!meaning) {
    meaning = {
      icon: iconIn(classes.split(/\s+/)),
      isLigature: LIGATURE.test(classes),
      isEditor: EDITOR.test(classes) && !classes.includes("ace_autocomplete"),
      isSkeleton: /skeleton|shimmer/i.test(classes),
      isMessage: MESSAGE.test(classes),
      isModal: /(^|\s)(modal|modal-content|dialog|popup)(\s|$)/.test(classes),
    };
    if (known.size >= MAX_KNOWN) known.clear();
    known.set(classes, meaning);
  }
  return meaning;
}

function iconIn(classes: string[]): string | undefined {
  const isName = (word: string | undefined): word is string => !!word && !MODIFIER.test(word);
  const by = (pattern: RegExp): string | undefined =>
    classes.map((it) => it.match(pattern)?.[1]).find(isName);
  // Fomantic writes `trash alternate icon`.
  const words = classes.at(-1) === "icon" ? classes.filter(isName).join("-") : "";
  // phpMyAdmin and others put a letter for the sheet before the name.
  return by(ICON_PREFIX)?.replace(/^[a-z]d?_(?=.)/, "") ?? by(ICON_SUFFIX) ?? (words || undefined);
}
