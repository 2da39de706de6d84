// Each way into the engine, behind one interface. Every method gives `{text, isError}`.
// Elements are given by their names in the shell, such as `go_btn`.

import { randomUUID } from "node:crypto";

function asSteps(call) {
  const run = (step) => call("browser_run", { steps: [step] });
  const named = (path) => ({ name: path.split("_").slice(0, -1).join(" ") });
  return {
    open: (url) => run({ action: "navigate", url }),
    click: (path) => run({ action: "click", target: named(path) }),
    fill: (path, value) => run({ action: "fill", target: named(path), value }),
    upload: (path, file) => run({ action: "upload", target: named(path), files: [file] }),
    read: () => call("browser_observe", { mode: "extract" }),
    script: (code) => run({ action: "shell", value: `js ${code}` }),
    whoami: () => run({ action: "shell", value: "whoami" }),
    approve: (approvalToken) => call("browser_run", { approvalToken }),
  };
}

function asLines(run) {
  return {
    open: (url) => run(`navigate ${url}`),
    click: (path) => run(`click ${path}`),
    fill: (path, value) => run(`fill ${path} ${value}`),
    upload: (path, file) => run(`upload ${path} ${file}`),
    read: () => run("text --links"),
    script: (code) => run(`js ${code}`),
    whoami: () => run("whoami"),
    approve: (token) => run(`approve ${token}`),
  };
}

function asTools(call) {
  const tool = (name, input) =>
    call(`domshell_${name}`, input).catch((error) => ({ text: error.message, isError: true }));
  return {
    open: (url) => tool("navigate", { url }),
    click: (name) => tool("click", { name }),
    fill: (name, value) => tool("fill", { name, value }),
    upload: (name, files) => tool("upload", { name, files }),
    read: () => tool("text", { links: true }),
    script: (code) => tool("js", { code }),
    whoami: () => tool("whoami"),
    approve: (token) => tool("approve", { token }),
  };
}

const overMcp = (toolset, speak) => async (rig, flags, env) => {
  const agent = await rig.connect([...toolset, ...flags], { env });
  return speak((name, input) => agent.call(name, input));
};

const atCommandLine = (speak) => async (rig, flags, env) =>
  speak(async (...args) => {
    const { status, stdout, stderr } = await rig.sandbox.run([...args, "--launch=never", ...flags], { env });
    return { text: stdout + stderr, isError: status !== 0 };
  });

const FRONT_ENDS = {
  "the four tools": overMcp([], asSteps),
  "the shell step": overMcp([], (call) => ({
    ...asLines((value) => call("browser_run", { steps: [{ action: "shell", value }] })),
    approve: asSteps(call).approve,
  })),
  domshell_execute: overMcp(["--toolset=shell"], (call) =>
    asLines((command) => call("domshell_execute", { command })),
  ),
  "the granular tools": overMcp(["--toolset=shell", "--granular"], asTools),
  "tabwright sh": atCommandLine((run) => asLines((line) => run("sh", "-c", line))),
  "tabwright call": atCommandLine((run) =>
    asSteps((name, input) => run("call", name, JSON.stringify(input))),
  ),
};

export const NAMES = Object.keys(FRONT_ENDS);

/** Starts one in a named session, which ends with the test. */
export async function start(name, rig, test, flags, { env, session = randomUUID() } = {}) {
  test.after(() => rig.sandbox.run(["stop", `--session=${session}`]));
  return { session, ...(await FRONT_ENDS[name](rig, [...flags, `--session=${session}`], env)) };
}

export function tokenIn({ text }) {
  return text.match(/approvalToken\W+(\w{24})/)?.[1];
}
