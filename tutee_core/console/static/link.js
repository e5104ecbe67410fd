// The link to the console node: its panels come over a WebSocket, and requests go as POSTs.

const SILENCE = 4000;
const RETRY = 1000;

/** The newest of each panel. `link` is connecting, up or lost, and `refusal` may say why. */
export const state = {
  link: "connecting", refusal: "", chat: [], turn: {}, choices: [], rules: [], health: [],
  tasks: { trees: [] }, plan: { stages: [] }, automaton: { stages: [] },
};
const watchers = [];

/** Calls `draw` now, and whenever one of the named panels changes. */
export function watch(names, draw) {
  watchers.push([names, draw]);
  draw();
}

export function update(panels) {
  const changed = Object.keys(panels).filter((name) => state[name] !== panels[name]);
  Object.assign(state, panels);
  for (const [names, draw] of watchers) {
    try {
      if (names.some((name) => changed.includes(name))) draw();
    } catch (error) {
      reportError(error); // One panel's fault must not freeze the others.
    }
  }
}

export function connect() {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/board`);
  let deadline = setTimeout(lost, SILENCE);
  function lost(event) {
    clearTimeout(deadline);
    socket.onmessage = socket.onclose = null;
    socket.close();
    update({ link: "lost", refusal: event?.code === 1013 ? event.reason : "" });
    setTimeout(connect, RETRY);
  }
  socket.onclose = lost;
  socket.onmessage = ({ data }) => {
    clearTimeout(deadline);
    deadline = setTimeout(lost, SILENCE);
    update({ link: "up", ...JSON.parse(data) });
  };
}

/** Returns the answer, or throws an error whose message is fit to show. */
export async function post(path, body, patience = 15000) {
  let response;
  try {
    response = await fetch(path, { method: "POST", body, signal: AbortSignal.timeout(patience) });
  } catch {
    throw new Error("I cannot reach the robot");
  }
  if (response.status === 413) throw new Error("that is too long for me");
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
