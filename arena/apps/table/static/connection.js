// The page talks to its server by requests and by a socket, and waits for neither without a limit.
const PING_AFTER_MS = 2000;
const PONG_TIMEOUT_MS = 3000;
const OPEN_TIMEOUT_MS = 4000;
const REQUEST_TIMEOUT_MS = 6000;
const PROBE_TIMEOUT_MS = 2000;

// The answer has a `reason` if the request was refused, or never got through.
export async function ask(path, body, timeout = REQUEST_TIMEOUT_MS) {
  try {
    const sending = body ? { method: "POST", body: JSON.stringify(body) } : {};
    return await (await fetch(path, { ...sending, signal: AbortSignal.timeout(timeout) })).json();
  } catch {
    return { reason: "unreachable" };
  }
}

export function isReachable(origin) {
  const request = fetch(`${origin}/static/cards.css`, { mode: "no-cors", signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
  return request.then(() => true, () => false);
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// A connection can die without closing, so a quiet one is asked for a sign of life.
export function connect(path, onOpen, onMessage) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${path}`);
  const { promise: lost, resolve } = deferred();
  let timer = setTimeout(giveUp, OPEN_TIMEOUT_MS);

  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  function giveUp() {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
    resolve();
  }

  function ping() {
    send({ type: "ping" });
    timer = setTimeout(giveUp, PONG_TIMEOUT_MS);
  }

  socket.onopen = onOpen;
  socket.onclose = giveUp;
  socket.onmessage = ({ data }) => {
    clearTimeout(timer);
    timer = setTimeout(ping, PING_AFTER_MS);
    onMessage(JSON.parse(data));
  };
  return { send, lost };
}

// A promise with its `resolve`, as from Promise.withResolvers, which older browsers lack.
export function deferred() {
  const made = {};
  made.promise = new Promise((resolve) => (made.resolve = resolve));
  return made;
}
