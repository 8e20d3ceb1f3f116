import { $, acting, capital, fill, h } from "./dom.js";
import { api, watch } from "./speaker.js";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
const dialog = $("alarm-dialog");
const form = dialog.querySelector("form");
const fields = form.elements;
let editing;

const dayButtons = DAYS.map((day) => {
  const onclick = ({ currentTarget: button }) => {
    button.ariaPressed = button.ariaPressed !== "true";
    $("alarm-date").hidden = weekdays().length > 0;
  };
  return h("button", { type: "button", "aria-label": day, onclick }, day.slice(0, 3));
});
$("weekdays").append(...dayButtons);

const weekdays = () => dayButtons.flatMap((button, day) => (button.ariaPressed === "true" ? [day] : []));
const ownDate = (alarm) => (alarm.on && !alarm.rule ? alarm.date : "");

function edit(alarm) {
  editing = alarm;
  $("alarm-heading").textContent = `${alarm.id ? "Change the" : "New"} ${alarm.kind}`;
  $("alarm-label").textContent = alarm.kind === "alarm" ? "Name, if you like" : "Remind me (“to call Mum”)";
  $("alarm-rule").textContent = alarm.rule ? `It repeats ${alarm.rule}.` : "";
  $("alarm-delete").hidden = !alarm.id;
  $("alarm-date").hidden = alarm.weekdays.length > 0;
  form.querySelector(".error").textContent = "";
  fields.time.value = alarm.time;
  fields.date.value = ownDate(alarm);
  fields.label.value = alarm.label;
  fields.label.required = alarm.kind === "reminder";
  dayButtons.forEach((button, day) => (button.ariaPressed = alarm.weekdays.includes(day)));
  dialog.showModal();
}

function row(alarm) {
  // The speaker's wall time as it stands, whatever zone this phone is in.
  const due = new Date(`${alarm.date}T${alarm.time}Z`);
  const time = due.toLocaleTimeString([], { timeStyle: "short", timeZone: "UTC" });
  const day = due.toLocaleDateString([], { weekday: "long", day: "numeric", month: "long", timeZone: "UTC" });
  const onchange = acting((box) => api("PATCH", `alarms/${alarm.id}`, { on: box.checked }));
  return h(
    "li",
    { class: "row" },
    h(
      "button",
      { class: "alarm grow", "aria-haspopup": "dialog", onclick: () => edit(alarm) },
      h("span", { class: "big" }, time),
      h("span", {}, capital(alarm.label)),
      h("small", {}, capital(alarm.rule) || (alarm.on ? day : "Off")),
    ),
    h("input", { type: "checkbox", role: "switch", checked: alarm.on, "aria-label": `${time} ${alarm.kind}`, onchange }),
  );
}

watch(["alarms"], ({ alarms }) => {
  const of = (kind) => alarms.filter((alarm) => alarm.kind === kind);
  fill($("alarm-rows"), of("alarm").sort((a, b) => a.time.localeCompare(b.time)), row, "No alarms.");
  fill($("reminder-rows"), of("reminder"), row, "No reminders.");
});

for (const kind of ["alarm", "reminder"]) {
  $(`new-${kind}`).onclick = () => edit({ kind, label: "", time: "07:00", weekdays: [] });
}

form.onsubmit = acting(async () => {
  const body = { kind: editing.kind, time: fields.time.value, label: fields.label.value };
  // Days that were left alone are not sent, so that "every other Friday" survives a change of time.
  if (!editing.rule || fields.date.value || String(weekdays()) !== String(editing.weekdays)) {
    Object.assign(body, { weekdays: weekdays(), date: fields.date.value });
  }
  await (editing.id ? api("PATCH", `alarms/${editing.id}`, body) : api("POST", "alarms", body));
  dialog.close();
});

$("alarm-delete").onclick = acting(async () => {
  await api("DELETE", `alarms/${editing.id}`);
  dialog.close();
});
