// What the panels share. A card is a texture's `key` on the server and its `picture`.

export const state = {
  view: "search",
  run: null, // its name
  chosen: null, // the card in the inspector
  parents: [],
  favourites: [],
  sheet: null,
};

const changes = new EventTarget();

export function update(values) {
  Object.assign(state, values);
  for (const name of Object.keys(values)) changes.dispatchEvent(new Event(name));
}

export function observe(names, listener) {
  for (const name of names) changes.addEventListener(name, () => listener());
}

export const holds = (cards, key) => cards.some((card) => card.key === key);

export const without = (cards, key) => cards.filter((card) => card.key !== key);

/** A third parent takes the place of the oldest. */
export function toggleParent(card) {
  const { parents } = state;
  const isParent = holds(parents, card.key);
  update({ parents: isParent ? without(parents, card.key) : [...parents, card].slice(-2) });
}
