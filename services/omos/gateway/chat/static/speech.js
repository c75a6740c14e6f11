// Reads a reply aloud, only with a voice of the device's own. Any other sends the text to its maker.

import { on } from "./conversation.js";
import { all, element, icon } from "./dom.js";
import { letters } from "./letters.js";
import { texts } from "./page.js";

// Integreat's codes that voices spell differently.
const SPOKEN_AS = { prs: "fa", pes: "fa", kmr: "ku" };

const speech = window.speechSynthesis;
const scripts = new WeakMap();
let speaking = null;

const tag = (code) => code.toLowerCase().replace("_", "-");
const primary = (code) => SPOKEN_AS[code] ?? tag(code).split("-")[0];

export function setUpSpeech() {
  if (!speech) return;
  // Browsers list their voices some time after the page has loaded.
  speech.onvoiceschanged = () => all(".speak").forEach(offer);
  on("switch", stop);
  addEventListener("pagehide", stop);
}

export function speakButton(message) {
  if (!speech || !message.language || !(message.text || message.reply)) return null;
  const label = texts.readAloud;
  const attributes = { class: "round speak", "aria-label": label, title: label, "aria-pressed": false };
  const button = element("button", { ...attributes, click: () => toggle(button) }, icon("sound"));
  scripts.set(button, script(message).filter(([text]) => text));
  offer(button);
  return button;
}

/** Pairs of text and language, in the order in which they are shown. */
function script({ text, language, original, reply }) {
  if (!reply) {
    const isMarked = original && primary(language) === document.documentElement.lang;
    return [[isMarked && texts.machineTranslated, language], [text, language]];
  }
  const quotes = reply.quotes.flatMap((quote, index) => {
    const spoken = quote.machine_translated ? language : quote.original_language;
    return [[quote.heading !== reply.quotes[index - 1]?.heading && quote.heading, spoken], [quote.text, spoken]];
  });
  if (reply.letter) quotes.unshift(...letters.parts.spoken(reply.letter));
  const own = [reply.message, language];
  const choices = reply.choices.map(({ label }) => [label, language]);
  return reply.priority === "high" ? [own, ...quotes, ...choices] : [...quotes, own, ...choices];
}

/** Half a reply could leave a condition out, so every part needs its voice. */
function offer(button) {
  button.hidden = !scripts.get(button).every(([, language]) => voiceFor(language));
}

function voiceFor(language) {
  const voices = speech.getVoices().filter((voice) => voice.localService && primary(voice.lang) === primary(language));
  return voices.find((voice) => tag(voice.lang) === language) ?? voices.find((voice) => voice.default) ?? voices[0];
}

function toggle(button) {
  const wasSpeaking = speaking === button;
  stop();
  // Given no voice, a browser would choose one, perhaps a remote one.
  offer(button);
  if (wasSpeaking || button.hidden) return;
  const utterances = scripts.get(button).map(([text, language]) => {
    const voice = voiceFor(language);
    return Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang });
  });
  const last = utterances[utterances.length - 1];
  last.onend = last.onerror = () => speaking === button && stop();
  speaking = button;
  button.setAttribute("aria-pressed", true);
  utterances.forEach((utterance) => speech.speak(utterance));
}

function stop() {
  if (!speaking) return;
  speaking.setAttribute("aria-pressed", false);
  speaking = null;
  speech.cancel();
}
