// Answers a page's questions about its position. Chromium's own override needs the site to hold the
// location permission, which would give the real position to the person's other tabs of that site.
// biome-ignore lint/correctness/noUnusedVariables: the core appends the call.
function emulatePosition(place) {
  const MOVE = "tabwright-position";
  const isInPlace = !dispatchEvent(new CustomEvent(MOVE, { detail: place, cancelable: true }));
  if (isInPlace || !place || !globalThis.Geolocation) return;

  // The browser's own types cannot be constructed, and their getters refuse other objects.
  const like = ({ prototype }, fields) =>
    Object.setPrototypeOf(Object.defineProperty({ ...fields }, "toJSON", { value: () => fields }), prototype);
  const unknown = { altitude: null, altitudeAccuracy: null, heading: null, speed: null };
  const position = () => {
    const coords = like(GeolocationCoordinates, { accuracy: 1, ...unknown, ...place });
    return like(GeolocationPosition, { coords, timestamp: Date.now() });
  };
  const watchers = new Map();
  const undoings = [];
  const replace = (owner, name, replacement) => {
    const original = owner[name];
    owner[name] = replacement(original);
    undoings.push(() => Object.assign(owner, { [name]: original }));
  };
  replace(Geolocation.prototype, "getCurrentPosition", () => (success) => {
    setTimeout(success, 0, position());
  });
  replace(Geolocation.prototype, "watchPosition", () => (success) => {
    const id = setTimeout(() => watchers.get(id)?.(position()));
    watchers.set(id, success);
    return id;
  });
  replace(Geolocation.prototype, "clearWatch", (clear) => (id) => {
    if (!watchers.delete(id)) clear.call(navigator.geolocation, id);
  });
  replace(Permissions.prototype, "query", (query) => async (wanted) => {
    const status = await query.call(navigator.permissions, wanted);
    if (wanted.name === "geolocation") Object.defineProperty(status, "state", { value: "granted" });
    return status;
  });
  addEventListener(MOVE, function move(event) {
    event.preventDefault();
    place = event.detail;
    if (place) return watchers.forEach((watcher) => void setTimeout(watcher, 0, position()));
    removeEventListener(MOVE, move);
    for (const undo of undoings) undo();
  });
}
