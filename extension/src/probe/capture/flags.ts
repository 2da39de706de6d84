/** The first seventeen mirror `Flags` in the core's `dom.rs`, where `Look`s follow them. The rest stay in the probe. */
export const Flag = {
  Unrendered: 1,
  Invisible: 1 << 1,
  Block: 1 << 2,
  InlineBlock: 1 << 3,
  Preformatted: 1 << 4,
  Pointer: 1 << 5,
  Listener: 1 << 6,
  Scrollable: 1 << 7,
  EditingHost: 1 << 8,
  Disabled: 1 << 9,
  Checked: 1 << 10,
  Indeterminate: 1 << 11,
  Invalid: 1 << 12,
  Secret: 1 << 13,
  Uppercase: 1 << 14,
  Lowercase: 1 << 15,
  Capitalized: 1 << 16,
  /** Shows a pointer cursor, its own or an inherited one. */
  AnyPointer: 1 << 17,
  /** Draws none of its children. */
  Collapsed: 1 << 18,
  /** Lays its children out as boxes, so white space between them is not drawn. */
  BoxesChildren: 1 << 19,
  Clips: 1 << 20,
  MayScroll: 1 << 21,
  Fixed: 1 << 22,
  Editable: 1 << 23,
  InShadow: 1 << 24,
  Toggle: 1 << 25,
  /** Names a list of suggestions, which may come and go. */
  Suggests: 1 << 26,
} as const;

export const SENT_FLAGS = Flag.AnyPointer - 1;

/** The flags that text takes from its parent. */
export const TEXT_FLAGS =
  Flag.Invisible | Flag.Preformatted | Flag.Uppercase | Flag.Lowercase | Flag.Capitalized;

/** The flags on which the facts of an element's children depend. */
export const INHERITED_FLAGS =
  Flag.Unrendered |
  TEXT_FLAGS |
  Flag.Disabled |
  Flag.Secret |
  Flag.AnyPointer |
  Flag.Collapsed |
  Flag.BoxesChildren |
  Flag.Editable |
  Flag.InShadow;
