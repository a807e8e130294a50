// Messages on the page. Every failure that nothing else handles becomes one.

import { byId, element } from "./dom.js";

const box = byId("messages");

export function say(text, { isBad = false } = {}) {
  if ([...box.children].some((shown) => shown.textContent === text)) return;
  const message = element("p", { className: isBad ? "is-bad" : "" }, text);
  message.onclick = () => message.remove();
  setTimeout(() => message.remove(), 3000 + 60 * text.length * (isBad ? 2 : 1));
  box.append(message);
  box.hidePopover(); // showing it again lifts it above any open dialog
  box.showPopover();
}

export const complain = (error) => say(error.message, { isBad: true });

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason);
});
