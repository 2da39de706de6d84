// Widgets of React libraries. The id of the body names the one to show, and `state` holds what React has.

import { closestCenter, DndContext } from "@dnd-kit/core";
import { arrayMove, SortableContext, useSortable } from "@dnd-kit/sortable";
import { Autocomplete, Dialog, FormControlLabel, MenuItem, Slider, Switch, TextField } from "@mui/material";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker } from "@mui/x-date-pickers/DatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { useVirtualizer } from "@tanstack/react-virtual";
import dayjs from "dayjs";
import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import ReactSelect from "react-select";

const ITEMS = Array.from({ length: 200 }, (_, at) => `Item ${at}`);

function Form({ state, set }) {
  const bind = (name, tidy = String) => ({
    "aria-label": name,
    value: state[name] ?? "",
    onChange: ({ target }) => set({ [name]: tidy(target.value) }),
  });
  return (
    <form action={() => set({ sent: true })}>
      <input {...bind("name")} />
      <input {...bind("code", (text) => text.toUpperCase())} />
      <input {...bind("frozen", () => "")} />
      <input type="date" {...bind("day")} />
      <input type="range" {...bind("level")} />
      <textarea {...bind("note")} />
      <select {...bind("size")}>
        <option value="">-</option>
        <option value="l">Large</option>
      </select>
      <input
        type="checkbox"
        aria-label="terms"
        checked={state.terms ?? false}
        onChange={({ target }) => set({ terms: target.checked })}
      />
      <button type="submit" disabled={!state.terms}>
        Go
      </button>
    </form>
  );
}

function Material({ state, set }) {
  const options = ITEMS.map((item) => (
    <MenuItem key={item} value={item}>
      {item}
    </MenuItem>
  ));
  return (
    <Dialog open fullWidth>
      <TextField
        select
        label="One"
        value={state.one ?? ""}
        onChange={({ target }) => set({ one: target.value })}
      >
        {options}
      </TextField>
      <TextField
        select
        label="Many"
        slotProps={{ select: { multiple: true } }}
        value={state.many ?? []}
        onChange={({ target }) => set({ many: target.value })}
      >
        {options.slice(0, 5)}
      </TextField>
      <Autocomplete
        options={ITEMS}
        onChange={(_, found) => set({ found })}
        renderInput={(given) => <TextField {...given} label="Find" />}
      />
      <FormControlLabel label="Alerts" control={<Switch onChange={(_, alerts) => set({ alerts })} />} />
      <Slider aria-label="Volume" defaultValue={10} onChange={(_, volume) => set({ volume })} />
    </Dialog>
  );
}

function Calendar({ set }) {
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <DatePicker
        label="Day"
        desktopModeMediaQuery="@media all"
        defaultValue={dayjs("2031-04-10")}
        onChange={(day) => set({ day: day?.format("YYYY-MM-DD") })}
      />
    </LocalizationProvider>
  );
}

function Selects({ set }) {
  const options = ITEMS.map((label) => ({ label, value: label }));
  return (
    <>
      <ReactSelect aria-label="One" options={options} onChange={({ value }) => set({ one: value })} />
      <ReactSelect
        aria-label="Fixed"
        isSearchable={false}
        options={options}
        onChange={({ value }) => set({ fixed: value })}
      />
      <ReactSelect
        aria-label="Many"
        isMulti
        options={options}
        onChange={(all) => set({ many: all.map((it) => it.value) })}
      />
    </>
  );
}

function Card({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const style = { height: 50, transition, transform: `translateY(${transform?.y ?? 0}px)` };
  return (
    <div ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {id}
    </div>
  );
}

function Sortable({ state: { order = ["A", "B", "C", "D"] }, set }) {
  const move = ({ active, over }) =>
    set({ order: arrayMove(order, order.indexOf(active.id), order.indexOf(over.id)) });
  return (
    <DndContext collisionDetection={closestCenter} onDragEnd={move}>
      <SortableContext items={order}>
        {order.map((id) => (
          <Card key={id} id={id} />
        ))}
      </SortableContext>
    </DndContext>
  );
}

function Virtual({ state, set }) {
  const scroller = useRef(null);
  const list = useVirtualizer({
    count: 600,
    getScrollElement: () => scroller.current,
    estimateSize: () => 30,
  });
  const row = ({ index, start }, slot) => (
    <div
      key={slot}
      role="option"
      tabIndex={-1}
      aria-selected={state.row === index}
      onPointerUp={() => set({ row: index })}
      style={{ position: "absolute", top: start, height: 30 }}
    >
      Row {index}
    </div>
  );
  return (
    <div ref={scroller} role="listbox" aria-label="Rows" style={{ height: 300, overflow: "auto" }}>
      <div style={{ height: list.getTotalSize(), position: "relative" }}>
        {list.getVirtualItems().map(row)}
      </div>
    </div>
  );
}

function App() {
  const [state, setState] = useState({});
  window.state = state;
  const Widget = { Form, Material, Calendar, Selects, Sortable, Virtual }[document.body.id];
  return <Widget state={state} set={(change) => setState((old) => ({ ...old, ...change }))} />;
}

createRoot(document.querySelector("main")).render(<App />);
