// Libraries that need no framework, for the tests' pages to set up.

import "@shoelace-style/shoelace/dist/components/button/button.js";
import "@shoelace-style/shoelace/dist/components/checkbox/checkbox.js";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/radio/radio.js";
import "@shoelace-style/shoelace/dist/components/radio-group/radio-group.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import "@shoelace-style/shoelace/dist/themes/light.css";
import "flatpickr/dist/flatpickr.css";
import "quill/dist/quill.snow.css";
import ace from "ace-builds";
import { basicSetup, EditorView } from "codemirror";
import flatpickr from "flatpickr";
import IMask from "imask";
import Quill from "quill";
import Sortable from "sortablejs";

Object.assign(window, { ace, basicSetup, EditorView, flatpickr, IMask, Quill, Sortable });
