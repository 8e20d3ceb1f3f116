import { $, acting } from "./dom.js";
import { api, connect } from "./speaker.js";

const form = $("pair-form");
$("pair-name").value = navigator.userAgent.match(/iPhone|iPad|Android|Mac|Windows|Linux/)?.[0] ?? "Phone";

// The link's secret follows the #, so it is in no request line and no log.
export async function start() {
  const link = location.hash.match(/^#pair=(.+)/)?.[1];
  if (link) {
    history.replaceState(null, "", location.pathname);
    await api("POST", "pair", { link, name: $("pair-name").value }).catch((failure) => {
      form.querySelector(".error").textContent = failure.message;
    });
  }
  connect();
}

$("pair-ask").onclick = acting(async () => {
  const { button_s } = await api("POST", "pair/ask", {});
  const press = button_s ? "Now press the speaker’s button, or say" : "Say";
  $("pair-help").textContent = `${press} the wake word and “pair my phone”.`;
  $("pair-code").focus();
});

form.onsubmit = acting(async () => {
  await api("POST", "pair", { code: $("pair-code").value, name: $("pair-name").value });
  connect();
});
