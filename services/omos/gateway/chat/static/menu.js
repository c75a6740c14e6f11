// Signing other devices out, downloading and deleting.

import { setDraft } from "./composer.js";
import { call, chat, forget, on, refresh } from "./conversation.js";
import { closeDialog } from "./dialogs.js";
import { all, byId, saveFile } from "./dom.js";
import { action, notify } from "./notices.js";
import { texts } from "./page.js";

export function setUpMenu() {
  on("change", () => {
    for (const entry of all("[data-needs-chat]")) entry.hidden = !chat.token;
    byId("other-devices").textContent = chat.state?.devices > 1 ? chat.state.devices - 1 : "";
  });
  byId("sign-out-others").addEventListener("click", action(signOutOthers));
  byId("download").addEventListener("click", action(download));
  byId("delete").addEventListener("click", action(deleteForGood));
}

async function signOutOthers() {
  await call("DELETE", "/other-devices");
  closeDialog();
  notify(texts.signedOut);
  refresh();
}

async function download() {
  saveFile(await call("GET", "/download"), "chat.txt");
  closeDialog();
}

async function deleteForGood() {
  await call("DELETE", "");
  forget();
  setDraft("");
  closeDialog();
  notify(texts.deleted);
}
