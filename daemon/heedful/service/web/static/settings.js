// Everyday settings, the speaker's health, the paired phones and the backup.

import { $, acting, capital, fill, h, toast } from "./dom.js";
import { api, request, state, watch } from "./speaker.js";

const form = $("everyday");
const controls = [...form.elements].filter((control) => control.name);
const quiet = controls.filter((control) => control.name.startsWith("quiet_hours."));
const EAGERNESS = {
  eager: "Stop at once",
  balanced: "Stop if they mean it",
  patient: "Stop only when sure",
  "wake-word-only": "Stop only for the wake word",
};
const TOPICS = { config: "Settings", panel: "Button and lights", machine: "Clock and power", service: "Speaker" };
const languages = new Intl.DisplayNames("en", { type: "language" });
const WORDING = {
  "wake.word": (phrase) => phrase.split(" ").map(capital).join(" "),
  language: (code) => languages.of(code),
  "conversation.barge_in": (name) => EAGERNESS[name],
  "voice.model": (name) => {
    const [locale, person] = name.replace("_", "-").split(/(?<=[A-Z]{2})-/);
    return person ? `${capital(person.split("-")[0])} (${languages.of(locale)})` : name || "The language’s usual one";
  },
};
let shown = {};

const edited = () => controls.filter((control) => control.value !== (shown[control.name] ?? control.value));

// Also whenever the tab is opened, since quiet hours can be set by voice.
watch(["link"], load);
addEventListener("hashchange", () => location.hash === "#settings" && load(state));

async function load({ link }) {
  if (link !== "up") return;
  const { values, choices } = await api("GET", "settings");
  showStations(values["media.stations"]);
  if (edited().length) return;
  for (const control of controls) {
    const offered = choices[control.name];
    if (offered) {
      control.replaceChildren(...offered.map((value) => h("option", { value }, WORDING[control.name](value))));
      control.closest("label").hidden = !offered.length;
    }
    control.value = values[control.name] ?? "";
  }
  remember();
}

function remember() {
  shown = Object.fromEntries(controls.map((control) => [control.name, control.value]));
}

form.oninput = ({ target }) => {
  for (const end of quiet) end.required = quiet.some((control) => control.value);
  if (target.name === "language") form.elements["voice.model"].value = ""; // a voice speaks one language
};

form.onsubmit = acting(async () => {
  if (!edited().length) return toast("Nothing has changed.");
  const sent = [...edited(), ...(quiet.some((end) => edited().includes(end)) ? quiet : [])];
  await api("PATCH", "settings", Object.fromEntries(sent.map((control) => [control.name, control.value.trim() || null])));
  remember();
  toast("Applied. The speaker will be back in a moment.");
});

// The speaker never tells a station's address; an empty one stays as it is.
let stations = {};

function showStations(all) {
  stations = all;
  const row = (name) => {
    const { [name]: removed, ...others } = stations;
    const onclick = acting(() => confirm(`Remove ${name}?`) && saveStations(others));
    const remove = h("button", { class: "danger", "aria-label": `Remove ${name}`, onclick }, "Remove");
    return h("li", { class: "row" }, h("p", { class: "grow" }, name), remove);
  };
  $("stations").replaceChildren();
  fill($("stations"), Object.keys(all), row, "None yet. Add one, then say “play” and its name.");
}

async function saveStations(all) {
  await api("PATCH", "settings", { "media.stations": all });
  showStations(all);
  toast("Applied. The speaker will be back in a moment.");
}

$("new-station").onclick = () => $("station-dialog").showModal();
$("station-dialog").querySelector("form").onsubmit = acting(async (entry) => {
  await saveStations({ ...stations, [entry.elements.station.value.trim()]: entry.elements.address.value });
  entry.reset();
  $("station-dialog").close();
});

function findingRow({ verdict, topic, text }) {
  const lead = { fault: "needs fixing", warning: "worth a look", ok: "fine" }[verdict];
  const heading = h("strong", {}, `${TOPICS[topic] ?? capital(topic)}: ${lead}`);
  const parts = text.split("`").map((part, at) => (at % 2 ? h("code", {}, part) : part));
  return h("li", { class: verdict }, heading, h("p", { class: "hint" }, parts));
}

$("doctor").onclick = acting(async () => {
  const findings = await api("GET", "doctor");
  const [fine, wrong] = [true, false].map((ok) => findings.filter((finding) => (finding.verdict === "ok") === ok));
  $("findings").replaceChildren(
    wrong.length ? h("ul", {}, wrong.map(findingRow)) : h("p", {}, "All is well."),
    h("details", {}, h("summary", {}, `Checks passed: ${fine.length}`), h("ul", {}, fine.map(findingRow))),
  );
});

watch(["phones", "phone"], ({ phones, phone }) =>
  fill($("phones"), phones, ({ id, name, paired_at }) => {
    const since = new Date(1000 * paired_at).toLocaleDateString([], { dateStyle: "medium" });
    const onclick = acting(() => confirm(`Remove ${name}? It will have to be paired again.`) && api("DELETE", `phones/${id}`));
    return h(
      "li",
      { class: "row" },
      h("p", { class: "grow" }, name, id === phone && " (this one)", h("small", {}, `Paired ${since}`)),
      h("button", { class: "danger", "aria-label": `Remove ${name}`, onclick }, "Remove"),
    );
  }),
);

$("backup").onclick = acting(async () => {
  const response = await request("GET", "backup");
  const download = response.headers.get("Content-Disposition").split('"')[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});
