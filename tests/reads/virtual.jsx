// Three of the ways in which TanStack Virtual is used. None has ARIA.

import { useVirtualizer, useWindowVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";
import { createRoot } from "react-dom/client";

const OPTIONS = { count: 10_000, estimateSize: () => 30 };
const PORT = { height: 300, overflow: "auto" };

function Pane() {
  const port = useRef();
  const list = useVirtualizer({ ...OPTIONS, getScrollElement: () => port.current });
  return (
    <div ref={port} style={PORT}>
      <div style={{ height: list.getTotalSize(), position: "relative" }}>
        {list.getVirtualItems().map(({ index, start, size }) => (
          <div
            key={index}
            className="row"
            style={{ position: "absolute", height: size, transform: `translateY(${start}px)` }}
          >
            Order {index + 1}
          </div>
        ))}
      </div>
    </div>
  );
}

function Table() {
  const port = useRef();
  const list = useVirtualizer({ ...OPTIONS, getScrollElement: () => port.current });
  return (
    <div ref={port} style={PORT}>
      <div style={{ height: list.getTotalSize() }}>
        <table style={{ borderSpacing: 0 }}>
          <thead>
            <tr>
              <th>Name</th>
              <th>Sum</th>
            </tr>
          </thead>
          <tbody>
            {list.getVirtualItems().map(({ index, start, size }, at) => (
              <tr
                key={index}
                className="row"
                style={{ height: size, transform: `translateY(${start - at * size}px)` }}
              >
                <td>Order {index + 1}</td>
                <td>7</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}

function Page() {
  const list = useWindowVirtualizer(OPTIONS);
  const items = list.getVirtualItems();
  return (
    <div style={{ height: list.getTotalSize(), position: "relative" }}>
      <div style={{ position: "absolute", transform: `translateY(${items[0]?.start ?? 0}px)` }}>
        {items.map(({ index }) => (
          <div
            key={index}
            className="row"
            data-index={index}
            ref={list.measureElement}
            style={{ height: 25 + (index % 3) * 5 }}
          >
            Order {index + 1}
          </div>
        ))}
      </div>
    </div>
  );
}

const root = document.querySelector("#root");
const List = { Pane, Table, Page }[root.dataset.kind];
createRoot(root).render(<List />);
