// The home screen, signing other devices out, downloading and deleting.

import { FILE_TIMEOUT_MS } from "./api.js";
import { setDraft } from "./composer.js";
import { call, chat, forget, on, refresh } from "./conversation.js";
import { closeDialog } from "./dialogs.js";
import { all, byId, element, saveFile } from "./dom.js";
import { action, notify } from "./notices.js";
import { page, texts } from "./page.js";

export function setUpMenu() {
  on("change", () => {
    for (const entry of all("[data-needs-chat]")) entry.hidden = !chat.token;
    byId("other-devices").textContent = chat.state?.devices > 1 ? chat.state.devices - 1 : "";
  });
  byId("offer-home").addEventListener("click", offerHomeScreen, { once: true });
  byId("sign-out-others").addEventListener("click", action(signOutOthers));
  byId("download").addEventListener("click", action(download));
  byId("delete").addEventListener("click", action(deleteForGood));
}

/** Only on request: a browser fetches and keeps the icon of a page that names one. */
function offerHomeScreen() {
  const image = byId("home-icon");
  const query = new URLSearchParams({ region: page.region, language: page.language });
  image.src = image.dataset.icon;
  document.head.append(
    element("link", { rel: "manifest", href: `/notes.webmanifest?${query}` }),
    element("link", { rel: "apple-touch-icon", href: image.src }),
  );
}

async function signOutOthers() {
  const endsMore = chat.state?.mail || chat.state?.has_return_code;
  await call("DELETE", "/other-devices");
  closeDialog();
  notify(endsMore ? `${texts.signedOut} ${texts.waysEnded}` : texts.signedOut);
  refresh();
}

async function download() {
  const file = await call("GET", "/download?with_files=true", undefined, FILE_TIMEOUT_MS);
  saveFile(file, file.type.includes("zip") ? "chat.zip" : "chat.txt");
  closeDialog();
}

async function deleteForGood() {
  await call("DELETE", "");
  forget();
  setDraft("");
  closeDialog();
  notify(texts.deleted);
}
