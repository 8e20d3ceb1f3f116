// The link to the speaker: its API, and its state kept up to date by the stream of events.

import { capital } from "./dom.js";

const SILENCE_MS = 25_000; // the speaker sends something every 10 s
const RETRY_MS = 1500;

export const state = {};
const watchers = [];
let stream, watchdog;

// `link` is a section too: "up", "down" or "unpaired".
export function watch(sections, show) {
  watchers.push({ sections, show });
}

function update(news) {
  Object.assign(state, news);
  for (const { sections, show } of watchers) {
    if (sections.some((name) => name in news) && sections.every((name) => name in state)) show(state);
  }
}

export async function request(method, path, body) {
  const options = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, options).catch(() => {
    throw new Error("Can’t reach the speaker.");
  });
  if (response.status === 401) update({ link: "unpaired" });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: "the speaker is too busy; try again" }));
  throw new Error(`${capital(error)}.`);
}

export const api = async (method, path, body) => (await request(method, path, body)).json();
export const command = (name, fields = {}) => api("POST", "command", { command: name, ...fields });

export function connect() {
  const after = (ms, then) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(then, ms);
  };
  const lost = async () => {
    stream.close();
    after(RETRY_MS, connect);
    // A stream that fails doesn't say why.
    const answer = await fetch("api/settings", { signal: AbortSignal.timeout(3000) }).catch(() => null);
    if (answer?.status === 401) {
      clearTimeout(watchdog);
      stream.close();
      update({ link: "unpaired" });
    } else if (!answer?.ok && stream.readyState !== EventSource.OPEN) update({ link: "down" });
  };
  stream?.close();
  stream = new EventSource("api/events");
  stream.onerror = lost;
  stream.onmessage = ({ data }) => {
    after(SILENCE_MS, lost);
    update({ ...JSON.parse(data), ...(state.link === "up" ? {} : { link: "up" }) });
  };
  after(5000, lost);
}

// A hidden page lets go, as a browser allows only six connections to one host.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) return connect();
  clearTimeout(watchdog);
  stream?.close();
});
