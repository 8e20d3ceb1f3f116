// The conversation: what was said, how much of each reply was heard, and what was made of each request.

import { $, fill, h, onEntry } from "./dom.js";
import { command, watch } from "./speaker.js";

const unseen = (text) => h("span", { class: "unseen", lang: "en" }, text);

function meaning({ intent, values }) {
  const details = Object.values(values).join(", ");
  return intent && intent.replace("_", ": ").replaceAll("_", " ") + (details && ` (${details})`);
}

function request({ text, understood = [], actions = [] }) {
  const meant = actions.length ? actions.map((action) => action.summary) : understood.map(meaning).filter(Boolean);
  const note = meant.length > 0 && h("small", {}, h("span", { lang: "en" }, "Understood · "), meant.join("; "));
  return h("li", { class: "bubble user" }, unseen("You: "), text, note);
}

function reply({ text, talked_over, unheard, interrupted, announcement }) {
  const key = [
    talked_over && [h("span", { class: "over", "aria-hidden": "true" }, "talked over"), " "],
    unheard && [h("span", { class: "unheard", "aria-hidden": "true" }, "never played"), " "],
  ];
  const cut = encodeURIComponent([...(unheard || talked_over || text)].slice(0, 40).join(""));
  const why = h("a", { href: `api/explain#${cut}`, target: "_blank" }, "Why it stopped");
  return h(
    "li",
    { class: "bubble assistant" },
    unseen("Speaker: "),
    text,
    talked_over && [" ", h("span", { class: "over" }, unseen("Talked over: "), talked_over)],
    unheard && [" ", h("span", { class: "unheard" }, unseen("Never played: "), unheard)],
    announcement && h("small", { lang: "en" }, "Announcement"),
    interrupted && h("small", { class: "key", lang: "en" }, ...key, why),
  );
}

// Whoever has scrolled up to read is left there.
function keepingToTheEnd(change) {
  const atEnd = $("ask").offsetParent && document.body.scrollHeight - scrollY - innerHeight < 120;
  change();
  if (atEnd) scrollTo(0, document.body.scrollHeight);
}

watch(["history"], ({ history }) =>
  keepingToTheEnd(() =>
    fill($("turns"), history, (turn) => (turn.role === "user" ? request : reply)(turn), "Nothing has been said yet."),
  ),
);

watch(["now"], ({ now }) =>
  keepingToTheEnd(() =>
    $("now").replaceChildren(h("p", { class: "bubble assistant" }, now.saying), h("p", { class: "bubble user" }, now.hearing)),
  ),
);

onEntry($("ask"), (text) => command("ask", { text }));
