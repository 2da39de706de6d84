// The worker's side of the core. As in the extension, a call is answered later than it is made.

export function worker(call, send) {
  return {
    call: async (method, args) => {
      await new Promise((resolve) => setTimeout(resolve));
      return call(method, args);
    },
    send: (_, chunk) => send(chunk),
    sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
    panicked: (message) => console.error(message),
  };
}
