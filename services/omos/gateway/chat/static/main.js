import { setUpComposer } from "./composer.js";
import { resume } from "./conversation.js";
import { setUpDialogs } from "./dialogs.js";
import { setUpDiscretion } from "./discretion.js";
import { setUpHandoff } from "./handoff.js";
import { setUpLetters } from "./letters.js";
import { stayLive } from "./live.js";
import { setUpMail } from "./mail.js";
import { keep, recall } from "./memory.js";
import { setUpMenu } from "./menu.js";
import { flush } from "./outbox.js";
import { chatAddress, page } from "./page.js";
import { showPreparing } from "./preparing.js";
import { reportLanguage } from "./reports.js";
import { setUpReturnCode } from "./return-code.js";
import { setUpSpeech } from "./speech.js";
import { setUpThread } from "./thread.js";
import { setUpTransfer } from "./transfer.js";
import { showTrouble } from "./trouble.js";

/** Someone who comes back by the bare address finds their chat, in the language they chose. */
function rememberedAddress() {
  if (location.hash || new URLSearchParams(location.search).has("language")) return null;
  const region = (page.region ? [page.region] : page.regions).find((slug) => recall(slug).language);
  if (!region) return null;
  const { language } = recall(region);
  return region === page.region && language === page.language ? null : chatAddress(region, language);
}

function startChat() {
  // Before the thread, which scrolls according to what these three show.
  setUpHandoff();
  setUpMail();
  showTrouble();
  showPreparing();
  setUpThread();
  setUpComposer();
  setUpLetters();
  setUpMenu();
  setUpReturnCode();
  setUpSpeech();
  reportLanguage();
  stayLive();
  if (recall().token) keep({ language: page.language });
  resume();
  setUpTransfer();
  flush();
  addEventListener("online", flush);
  addEventListener("storage", resume);
}

setUpDialogs();
setUpDiscretion();
const address = rememberedAddress();
// The quick exit hides a page that it is leaving.
if (!document.documentElement.hidden) {
  if (address) location.replace(address);
  else if (page.region) startChat();
}
