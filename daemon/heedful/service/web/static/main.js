// The frame: the header, the tabs, and what must be seen on every tab.

import { $, acting, fill, h, toast } from "./dom.js";
import { command, state, watch } from "./speaker.js";
import { start } from "./pairing.js";
import "./home.js";
import "./lists.js";
import "./alarms.js";
import "./talk.js";
import "./settings.js";

const PHASES = {
  listening: "Listening…",
  thinking: "Thinking…",
  speaking: "Speaking",
  waiting: "Waiting for an answer",
  ringing: "Ringing",
  muted: "The microphone is muted",
};

function showTab() {
  const tabs = [...document.querySelectorAll("[data-tab]")];
  const chosen = tabs.find((tab) => `#${tab.dataset.tab}` === location.hash) ?? tabs[0];
  for (const tab of tabs) tab.hidden = tab !== chosen;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${chosen.dataset.tab}` ? "page" : null;
  }
  scrollTo(0, chosen.dataset.tab === "talk" ? document.body.scrollHeight : 0);
}

function showHeader({ link, status, speaker }) {
  const up = link === "up" && status;
  document.body.dataset.phase = up ? status.phase : "offline";
  $("stop").hidden = !up || !["listening", "thinking", "speaking", "waiting"].includes(status.phase);
  if (!up) {
    $("phase").textContent = { down: "Not connected", unpaired: "Not paired" }[link] ?? "Connecting…";
    return;
  }
  document.title = $("name").textContent = speaker.name;
  const idle = `Say “${speaker.wake_word}”${status.quiet ? " · quiet hours" : ""}`;
  $("phase").textContent = status.fault ? `Can’t hear: ${status.fault}` : (PHASES[status.phase] ?? idle);
}

watch(["link"], (state) => {
  if (state.link === "unpaired" && state.status) return location.reload(); // which forgets all that was shown
  $("offline").hidden = state.link !== "down";
  $("pairing").hidden = state.link !== "unpaired";
  showHeader(state);
});

watch(["status"], (state) => {
  showHeader(state);
  if ($("app").hidden) {
    $("app").hidden = document.querySelector("nav").hidden = false;
    requestAnimationFrame(showTab);
  }
});

// The page's own words are English. These parts hold the household's, which need their fonts and their voice.
watch(["speaker"], ({ speaker }) => {
  for (const part of document.querySelectorAll("[data-spoken]")) part.lang = speaker.language;
});

watch(["now"], ({ now }) => {
  $("ringing").hidden = !now.ringing;
  if ($("ringing-text").textContent !== now.ringing) $("ringing-text").textContent = now.ringing;
});

watch(["pending"], ({ pending }) =>
  fill($("pending"), pending, ({ id, question, language }) => {
    const decide = (confirm) => acting(async () => toast((await command("decide", { id, confirm })).reply));
    return h(
      "section",
      { class: "card urgent", "aria-label": "A question is waiting" },
      h("p", { lang: language }, question),
      h(
        "div",
        { class: "row" },
        h("button", { class: "primary", onclick: decide(true) }, "Yes, do it"),
        h("button", { onclick: decide(false) }, "No"),
      ),
    );
  }),
);

$("stop").onclick = $("ring-stop").onclick = acting(() => command("stop"));
$("ring-snooze").onclick = acting(async () => {
  await command("stop");
  toast((await command("ask", { text: state.speaker.snooze_request })).reply);
});
for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
for (const warning of document.querySelectorAll("[data-plain]")) warning.hidden = location.protocol === "https:";
addEventListener("hashchange", () => (location.hash.startsWith("#pair=") ? start() : showTab()));
showTab();
start();
