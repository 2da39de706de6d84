import { drags } from "./drags.mjs";
import { lists } from "./lists.mjs";

export const widgets = { ...lists, ...drags };
