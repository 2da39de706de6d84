import Cleave from "cleave.js";
import IMask from "imask";
import Inputmask from "inputmask/dist/inputmask.es6.js";

Object.assign(globalThis, { Cleave, IMask, Inputmask });
