// Timers, what is playing, the sound, and the boxes for a request and an announcement.

import { $, acting, capital, fill, h, iconButton, onEntry, toast } from "./dom.js";
import { api, command, state, watch } from "./speaker.js";

// When each running timer ends, on this phone's clock, which need not agree with the speaker's.
const ends = new Map();

function digits(seconds) {
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  return `${hours ? `${hours}:${two((seconds / 60) % 60)}` : Math.floor(seconds / 60)}:${two(seconds % 60)}`;
}

function tick() {
  state.timers?.forEach((timer, at) => {
    const row = $("timers").children[at];
    const left = timer.paused ? timer.remaining_s : Math.max(0, (ends.get(timer.id) - Date.now()) / 1000);
    row.querySelector(".big").textContent = digits(Math.ceil(left));
    row.querySelector("progress").value = left;
  });
}

function timerRow({ id, name, duration_s, paused }) {
  const title = name ? capital(name) : `${digits(duration_s)} timer`;
  const toggle = () => api("PATCH", `timers/${id}`, { paused: !paused });
  return h(
    "li",
    {},
    h(
      "div",
      { class: "row" },
      h("div", { class: "grow" }, h("span", { class: "big", role: "timer" }), h("small", {}, title, paused && " · paused")),
      paused ? iconButton("play", `Resume ${title}`, toggle) : iconButton("pause", `Pause ${title}`, toggle),
      iconButton("close", `Cancel ${title}`, () => api("DELETE", `timers/${id}`)),
    ),
    h("progress", { max: duration_s, "aria-hidden": "true" }),
  );
}

watch(["timers"], ({ timers }) => {
  ends.clear();
  for (const timer of timers) ends.set(timer.id, Date.now() + 1000 * timer.remaining_s);
  fill($("timers"), timers.map(({ remaining_s, ...steady }) => steady), timerRow, "No timer is running.");
  tick();
});
setInterval(tick, 250);

for (const minutes of [1, 5, 10, 30]) {
  const onclick = acting(() => api("POST", "timers", { duration_s: 60 * minutes }));
  $("new-timers").append(h("button", { onclick }, `${minutes} min`));
}

function trackRow({ state: playing, title, artist, album }) {
  const media = (action) => () => command("media", { action });
  return h(
    "div",
    { class: "stack" },
    h("p", {}, h("strong", {}, capital(title || "a stream")), h("small", {}, [artist, album].filter(Boolean).join(" · "))),
    h(
      "div",
      { class: "row" },
      iconButton("back", "Previous", media("back")),
      playing === "playing" ? iconButton("pause", "Pause", media("pause")) : iconButton("play", "Play", media("play")),
      iconButton("next", "Next", media("next")),
      iconButton("stop", "Stop playing", media("stop")),
    ),
  );
}

watch(["playing"], ({ playing }) => {
  $("playing").hidden = playing.state === "idle";
  fill($("track"), [playing], trackRow);
  $("music-volume").value = playing.volume;
});
$("music-volume").onchange = acting((slider) => command("media", { action: "volume", value: +slider.value }));

let sliding = false;
watch(["status"], ({ status }) => {
  if (!sliding) $("volume-shown").textContent = $("volume").value = status.volume;
  $("mute").checked = status.muted;
});
$("volume").oninput = () => {
  sliding = true;
  $("volume-shown").textContent = $("volume").value;
};
$("volume").onchange = acting((slider) => command("volume", { volume: +slider.value }).finally(() => (sliding = false)));
$("mute").onchange = acting((box) => command("mute", { muted: box.checked }));

// A question has a card of its own, which goes once it is answered.
function dropAsked({ pending }) {
  const reply = $("quick-reply");
  for (const { question } of pending) reply.textContent = reply.textContent.replace(question, "").trim();
}

watch(["pending"], dropAsked);
onEntry($("quick"), async (text) => {
  $("quick-reply").textContent = "…";
  try {
    $("quick-reply").textContent = (await command("ask", { text })).reply;
    dropAsked(state);
  } catch (failure) {
    $("quick-reply").textContent = "";
    throw failure;
  }
});

watch(["speaker"], ({ speaker }) => ($("everywhere").hidden = !speaker.groups.length));
onEntry($("announce"), async (text, { submitter }) => {
  await (submitter?.value === "everywhere" ? api("POST", "announce", { text }) : command("say", { text }));
  toast(state.status.quiet ? "It will be said when the quiet hours are over." : "Announced.");
});
