// A parcel that moves with the pointer, and a letter for which an overlay does. "Full" takes neither.

import { DndContext, DragOverlay, useDraggable, useDroppable } from "@dnd-kit/core";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Item({ id }) {
  const { setNodeRef, listeners, attributes, transform } = useDraggable({ id });
  const moved = id === "Parcel" && transform;
  const style = moved ? { translate: `${moved.x}px ${moved.y}px` } : { transition: "translate .7s" };
  return (
    <div ref={setNodeRef} style={{ padding: 12, ...style }} {...listeners} {...attributes}>
      {id}
    </div>
  );
}

function Place({ id, children }) {
  return (
    <section id={id} ref={useDroppable({ id }).setNodeRef} style={{ float: "left", width: 200, height: 300 }}>
      <h2>{id}</h2>
      {children}
    </section>
  );
}

function Board() {
  const [places, setPlaces] = useState({ Parcel: "Depot", Letter: "Depot" });
  const [carried, setCarried] = useState();
  window.places = places;
  const drop = ({ active, over }) => {
    setCarried(undefined);
    if (over && over.id !== "Full") setPlaces({ ...places, [active.id]: over.id });
  };
  return (
    <DndContext onDragStart={({ active }) => setCarried(active.id)} onDragEnd={drop}>
      {["Depot", "Van", "Full"].map((place) => (
        <Place key={place} id={place}>
          {Object.keys(places).map((id) => places[id] === place && <Item key={id} id={id} />)}
        </Place>
      ))}
      <DragOverlay dropAnimation={{ duration: 800 }}>{carried === "Letter" && <div>Letter</div>}</DragOverlay>
    </DndContext>
  );
}

createRoot(document.querySelector("main")).render(<Board />);
