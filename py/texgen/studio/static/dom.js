// Making elements. Text only ever enters the page as text nodes.

export const byId = (id) => document.getElementById(id);

/** Properties that start with `--` are CSS variables. */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("--")) made.style.setProperty(name, value);
    else made[name] = value;
  }
  made.append(...children);
  return made;
}

export function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export const icon = (name) => shape("svg", {}, shape("use", { href: `icons.svg#${name}` }));

export const setPressed = (button, isOn) => button.setAttribute("aria-pressed", Boolean(isOn));

export const isPressed = (button) => button.ariaPressed === "true";

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

export const figure = (value) =>
  value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
