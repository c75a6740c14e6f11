// The sheet that offers the camera and the device's files.

import { closeDialog, frame, openDialog } from "./dialogs.js";
import { byId, element, icon } from "./dom.js";
import { addFiles } from "./letter-files.js";
import { upload } from "./letter-uploads.js";
import { page } from "./page.js";

const { words, limits } = page.letters;

export function chooseFiles() {
  if (!byId("attach")) frame(document.body.appendChild(sheet()));
  openDialog("attach");
}

function sheet() {
  const stated = words.limits.replace("{count}", limits.maxFiles).replace("{size}", limits.maxMegabytes);
  return element(
    "dialog",
    { id: "attach", "aria-label": words.attach },
    element("p", {}, words.advice),
    source("camera", words.takePhoto, { accept: "image/*", capture: "environment" }),
    source("page", words.choose, { accept: "image/*,application/pdf,.heic,.heif", multiple: "" }),
    element("p", { class: "small" }, `${stated} ${words.discreet}`),
  );
}

function source(symbol, label, attributes) {
  const change = () => {
    addFiles([...input.files]);
    input.value = "";
    closeDialog();
    upload();
    // Not the field, whose keyboard would cover the pictures.
    byId("tray").focus();
  };
  const input = element("input", { type: "file", hidden: "", change, ...attributes });
  const style = attributes.capture ? "button primary camera" : "button";
  return [input, element("button", { class: style, click: () => input.click() }, icon(symbol), label)];
}
