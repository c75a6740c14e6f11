// A proposed appointment, as a card on which the newcomer answers.

import { call, refresh } from "./conversation.js";
import { byId, disclosure, element, icon, saveFile } from "./dom.js";
import { action } from "./notices.js";
import { formatTime, texts } from "./page.js";
import { paragraph } from "./text.js";

const words = texts.appointment;

export function appointmentCard({ sequence, appointment }) {
  const { state, starts_at: start } = appointment;
  const isUpcoming = state !== "cancelled" && new Date(start) > Date.now();
  return element(
    "div",
    { id: `appointment-${sequence}`, class: `appointment ${state}`, tabindex: -1 },
    element("h2", {}, icon("calendar"), words.title),
    facts(appointment),
    state !== "proposed" && element("p", { class: "verdict" }, texts.events[`appointment_${state}`]),
    isUpcoming && buttons(sequence, state),
  );
}

function facts({ starts_at: start, ends_at: end, time_zone: timeZone, place, bring, bring_original: original }) {
  const clock = (moment) => formatTime(moment, { timeStyle: "short", timeZone });
  const row = (term, ...content) => [element("dt", {}, term), element("dd", {}, content)];
  return element(
    "dl",
    {},
    row(
      words.when,
      element("div", {}, formatTime(start, { dateStyle: "full", timeZone })),
      element("bdi", { dir: "ltr" }, `${clock(start)}–${clock(end)}`),
    ),
    row(words.where, element("bdi", { lang: "de" }, place)),
    bring &&
      row(
        original ? `${words.bring} · ${texts.machineTranslated}` : words.bring,
        paragraph(bring),
        original && disclosure(texts.showOriginal, paragraph(original, "de")),
      ),
  );
}

function buttons(sequence, state) {
  const path = `/appointments/${sequence}`;
  const answer = (verb) => async () => {
    await call("POST", `${path}/${verb}`);
    await refresh();
    byId(`appointment-${sequence}`)?.focus();
  };
  const save = async () => saveFile(await call("GET", `${path}/calendar`), "appointment.ics");
  const button = (label, run, style = "") => element("button", { class: `button ${style}`, click: action(run) }, label);
  return element(
    "div",
    { class: "buttons" },
    state === "accepted" ? button(words.save, save, "primary") : button(words.accept, answer("accept"), "primary"),
    state !== "declined" && button(words.decline, answer("decline")),
  );
}
