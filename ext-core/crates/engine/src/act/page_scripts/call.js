// Calls a function by its name, or by a path of names from `window`.
export function call(path, args) {
  const names = path.split(".");
  const owner = names.slice(0, -1).reduce((object, name) => object?.[name], window);
  if (typeof owner?.[names.at(-1)] !== "function") throw new TypeError(`${path} is not a function`);
  return owner[names.at(-1)](...args);
}
