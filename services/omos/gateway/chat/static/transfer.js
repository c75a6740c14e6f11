// Continuing on another device. The code travels in the link's fragment, which no server sees.

import { request } from "./api.js";
import { adopt, call, chat, forget, on } from "./conversation.js";
import { closeDialog, openDialog } from "./dialogs.js";
import { byId } from "./dom.js";
import { hidesAnother, isRemembered, keepInThisTab, setRemembered } from "./memory.js";
import { action, notify } from "./notices.js";
import { texts } from "./page.js";

// Counted from now, since the device's clock may disagree with the server's.
const LIFETIME_MS = 10 * 60_000;

let devicesAtOffer = Infinity;
let expiry;
let receivedCode;

export function setUpTransfer() {
  byId("offer-transfer").addEventListener("click", action(offer));
  byId("copy-link").addEventListener("click", copyLink);
  byId("accept-transfer").addEventListener("click", action(redeem));
  tabOnly().addEventListener("change", warnOfReplacing);
  on("change", () => chat.state?.devices > devicesAtOffer && endOffer(texts.transferred));
  on("gone", () => byId("arrival").open || closeDialog());
  addEventListener("hashchange", receive);
  receive();
}

async function offer() {
  const { url, qr_code: image } = await call("POST", "/transfer");
  devicesAtOffer = chat.state?.devices;
  byId("transfer-code").src = image;
  byId("transfer-link").value = url;
  byId("transfer-offer").hidden = false;
  byId("transfer-status").textContent = "";
  clearTimeout(expiry);
  expiry = setTimeout(endOffer, LIFETIME_MS, texts.linkSpent);
  openDialog("transfer");
}

function endOffer(reason) {
  clearTimeout(expiry);
  devicesAtOffer = Infinity;
  byId("transfer-offer").hidden = true;
  byId("transfer-status").textContent = reason;
}

async function copyLink() {
  const link = byId("transfer-link");
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
  } catch {
    // Without TLS there is only the older way.
    if (!document.execCommand("copy")) return;
  }
  byId("transfer-status").textContent = texts.copied;
}

// Asking first keeps link previews from spending the code, and strangers from planting a chat.
function receive() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  if (!code) return;
  receivedCode = code;
  history.replaceState(null, "", location.pathname + location.search);
  tabOnly().checked = !isRemembered();
  tabOnly().disabled = hidesAnother();
  warnOfReplacing();
  openDialog("arrival");
}

// The choice is about the chat that arrives, and leaves the device's own alone.
const tabOnly = () => byId("arrival").querySelector("[data-do-not-remember]");

function warnOfReplacing() {
  byId("arrival-replaces").hidden = !chat.token || (tabOnly().checked && isRemembered());
}

async function redeem() {
  try {
    const admission = await request("POST", "/devices", { body: { code: receivedCode } });
    if (tabOnly().checked || hidesAnother()) {
      keepInThisTab();
    } else {
      forget();
      setRemembered(true);
    }
    adopt(admission);
    notify("");
  } catch (error) {
    if (error.status !== 404) throw error;
    notify(texts.linkSpent);
  }
  closeDialog();
}
