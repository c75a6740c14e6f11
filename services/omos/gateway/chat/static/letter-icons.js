// The icons that only letters need, added to those of the page.

import { byId } from "./dom.js";

const PATHS = {
  camera: "M3 8h4l2-3h6l2 3h4v12H3zM12 10a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
  euro: "M18 6.5a7 7 0 1 0 0 11M4 10.3h9M4 13.7h8",
  alert: "M12 4l9 16H3zM12 10v4M12 17v.1",
  plus: "M12 5v14M5 12h14",
};

export function addIcons() {
  const model = byId("icon-page");
  for (const [name, path] of Object.entries(PATHS)) {
    const symbol = model.cloneNode(true);
    symbol.id = `icon-${name}`;
    symbol.firstElementChild.setAttribute("d", path);
    model.after(symbol);
  }
}
