import Cleave from "cleave.js";
import IMask from "imask";
import Inputmask from "inputmask";

Object.assign(globalThis, { Cleave, IMask, Inputmask });
