import { $, acting, capital, fill, h, onEntry, toast } from "./dom.js";
import { api, state, watch } from "./speaker.js";

const BULLET = /^(?:[-*•–☐]\s*(?:\[ ?\]\s*)?|\d+[.)]\s+)/;
const PACE_MS = 50; // the speaker takes 20 requests a second

let chosen = "shopping";

const items = () => state.lists.find((list) => list.name === chosen)?.items ?? [];
const titled = (name) =>
  name === "shopping" ? state.speaker.shopping_title : (state.lists.find((list) => list.name === name)?.title ?? name);

function show() {
  const names = [...new Set(["shopping", ...state.lists.map((list) => list.name), chosen])];
  fill($("list-names"), [...names.map((name) => ({ name, title: titled(name), pressed: name === chosen })), {}], chip);
  $("list-title").textContent = titled(chosen);
  $("share").hidden = !items().length;
  fill($("items"), items(), itemRow, "Nothing on this list.");
}

function chip({ name, title, pressed }) {
  if (!name) return h("button", { onclick: () => $("list-dialog").showModal() }, "+ New list");
  const onclick = () => choose(name);
  return h("button", { "aria-pressed": String(pressed), "data-offline": true, lang: state.speaker.language, onclick }, title);
}

function choose(name) {
  chosen = name;
  show();
}

function itemRow({ id, text }) {
  const onchange = acting(async () => {
    const { batch } = await api("DELETE", `items/${id}`);
    toast(`Ticked off ${text}.`, () => api("POST", `bin/${batch}/restore`, {}));
  });
  return h("li", {}, h("label", { class: "row" }, h("input", { type: "checkbox", onchange }), h("span", {}, text)));
}

watch(["lists", "speaker"], show);
onEntry($("add-item"), (text) => api("POST", "items", { list: chosen, text }));

// A pasted list is so many items. A first line with no bullet, above lines that have one, is its title.
$("add-item").onpaste = async (event) => {
  const lines = event.clipboardData.getData("text").split(/[\r\n]+/).map((line) => line.trim()).filter(Boolean);
  if (lines.length < 2) return;
  event.preventDefault();
  if (!BULLET.test(lines[0]) && lines.slice(1).every((line) => BULLET.test(line))) lines.shift();
  const [list, texts] = [chosen, lines.map((line) => line.replace(BULLET, "")).filter(Boolean)];
  let added = 0;
  try {
    for (const text of texts) {
      await api("POST", "items", { list, text });
      added += 1;
      await new Promise((done) => setTimeout(done, PACE_MS));
    }
    toast(`Added ${added} ${added === 1 ? "item" : "items"}.`);
  } catch (failure) {
    toast(`Added ${added} of ${texts.length}. ${failure.message}`);
  }
};

$("list-dialog").querySelector("form").onsubmit = acting(async (form) => {
  choose((await api("POST", "items", Object.fromEntries(new FormData(form)))).list);
  form.reset();
  $("list-dialog").close();
});

// Browsers keep their share sheet and their newer clipboard for encrypted pages.
$("share").onclick = () => {
  const text = [capital(titled(chosen)), ...items().map((item) => `- ${item.text}`)].join("\n");
  if (navigator.share) return navigator.share({ text }).catch(() => {});
  $("share-text").value = text;
  $("share-message").href = `sms:?&body=${encodeURIComponent(text)}`;
  $("share-dialog").showModal();
};

$("share-copy").onclick = () => {
  $("share-text").select();
  if (!document.execCommand("copy")) return;
  $("share-dialog").close();
  toast("Copied.");
};
