// The keyboard. A button's `data-key` presses it, and lists it under Keys.

import { byId, element, isPressed } from "./dom.js";
import { state } from "./state.js";
import { moveByArrow } from "./tiles.js";
import { zoomBy } from "./viewer.js";

const ZOOMS = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 };
const buttons = new Map(
  [...document.querySelectorAll("button[data-key]")].map((at) => [at.dataset.key, at]),
);

for (const [key, button] of buttons) {
  const name = key === " " ? "Space" : key.toUpperCase();
  const cap = element("dt", {}, element("kbd", {}, name));
  byId("keys").append(element("div", {}, cap, element("dd", {}, button.title)));
  if (!button.textContent && !button.matches("#toggle, #zoom")) button.ariaLabel = button.title;
  button.ariaKeyShortcuts = name;
  button.title += ` (${name})`;
}

/** Returns whether the key did anything. */
function press({ key, target, ctrlKey, metaKey, altKey, shiftKey }) {
  key = key.length === 1 ? key.toLowerCase() : key;
  if (altKey || ((ctrlKey || metaKey) && !"zy".includes(key))) return false;
  if (key === "z" && shiftKey) key = "y";
  if (key === "Escape" && isPressed(byId("enlarge"))) key = "e";
  // A control that has the focus keeps the keys that work it.
  if (key.startsWith("Arrow")) return !target.matches("input, select, pre") && moveByArrow(key);
  if (key === " " && target.matches(":focus-visible:not(.face, body)")) return false;
  const button = buttons.get(key);
  if (ZOOMS[key]) zoomBy(ZOOMS[key]);
  else if (button && (state.chosen || !button.closest("#inspector"))) button.click();
  return Boolean(button || ZOOMS[key]);
}

addEventListener("keydown", (event) => {
  if (!document.querySelector("dialog[open]") && press(event)) event.preventDefault();
});
byId("show-keys").onclick = () => byId("keys-dialog").showModal();
