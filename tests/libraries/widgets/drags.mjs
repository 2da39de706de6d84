import { click, drag } from "../../actions/page.mjs";
import { bundle } from "../bundle.mjs";
import { row, script } from "./row.mjs";

const sortable = (forceFallback) => ({
  async html(site) {
    const list = (id, names) =>
      `<ul id=${id} style="float:left;width:150px;min-height:200px">${names
        .map(
          (name) =>
            `<li data-id=${name} style="height:40px"><b class=handle>::</b> <span>${name}</span></li>`,
        )
        .join("")}</ul>`;
    return `${await bundle(site, "sortable.mjs")}${list("todo", ["Ann", "Bo", "Cy"])}${list("done", ["Di"])}${list("shut", ["Ed"])}<script>
      const sorted = (list, put) => new Sortable(list, { group: { name: "all", put }, handle: ".handle", animation: 300, forceFallback: ${forceFallback} });
      const lists = [sorted(todo, true), sorted(done, true), sorted(shut, false)];
      const order = (at) => lists[at].toArray()</script>`;
  },
  ready: "li",
  rows: [
    row(drag("Ann", "Cy"), "order(0)", ["Bo", "Cy", "Ann"]),
    row(drag("Bo", "#done"), "order(1).includes('Bo')", true),
    row(drag("Cy", "Ed"), "order(2).includes('Cy')", true, "NO_EFFECT"),
  ],
});

const gridRow = (name) => ({ selector: `.ag-row[row-id=${name}]:has([col-id=name])` });

export const drags = {
  "SortableJS with HTML5 dragging": sortable(false),
  "SortableJS with pointer dragging": sortable(true),

  "dnd-kit": {
    html: async (site) => `<main></main>${await bundle(site, "board.jsx")}`,
    ready: "section",
    rows: [
      row(drag("Parcel", "#Van"), "places.Parcel", "Van"),
      row(drag("Parcel", "#Full"), "places.Parcel", "Full", "NO_EFFECT"),
      row(drag("Letter", "#Full"), "places.Letter", "Full", "NO_EFFECT"),
      row(drag("Letter", "#Van"), "places.Letter", "Van"),
    ],
  },

  "AG Grid": {
    html: () => `${script("ag-grid-community/dist/ag-grid-community.min.js")}
      <div id=a style="height:260px"></div><div id=b style="height:200px"></div><script>
      const opened = [];
      const tool = () => Object.assign(document.createElement("span"), { textContent: "Remove", style: "display:block", onclick: () => opened.push("removed") });
      const grid = (element, names, rowDragManaged) => agGrid.createGrid(element, {
        rowData: names.map((name) => ({ name })), getRowId: ({ data }) => data.name, rowDragManaged,
        columnDefs: [{ field: "name", rowDrag: true, flex: 1 }, { cellRenderer: tool, flex: 1 }, { field: "town", flex: 1 }],
        rowSelection: { mode: "multiRow" }, isRowSelectable: () => true, onRowClicked: ({ data }) => opened.push(data.name),
      });
      const grids = [grid(a, ["Ann", "Bo", "Cy", "Di"], true), grid(b, ["Ed", "Flo"], false)];
      const order = (at) => grids[at].getRenderedNodes().toSorted((x, y) => x.rowIndex - y.rowIndex).map((it) => it.id)</script>`,
    ready: ".ag-row",
    rows: [
      row(click(gridRow("Bo")), "opened", ["Bo"]),
      row(click({ selector: "[row-id=Cy] input[type=checkbox]" }), "grids[0].getSelectedRows()", [
        { name: "Cy" },
      ]),
      row(drag("Ann", "Cy"), "order(0)", ["Bo", "Cy", "Ann", "Di"]),
      row(drag(gridRow("Di"), gridRow("Bo")), "order(0)", ["Di", "Bo", "Cy", "Ann"]),
      row(drag("Ed", "Flo"), "order(1)", ["Flo", "Ed"], "NO_EFFECT"),
    ],
  },
};
