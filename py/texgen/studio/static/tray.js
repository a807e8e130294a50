// The strip along the bottom: the parents and the favourites.

import { byId, element } from "./dom.js";
import { observe, state } from "./state.js";
import { tileOf } from "./tiles.js";

function showParents() {
  const slot = (letter, index) =>
    state.parents[index]
      ? tileOf(state.parents[index])
      : element("div", { className: "slot" }, letter);
  byId("parents").replaceChildren(...["A", "B"].map(slot));
}

function showFavourites() {
  const strip = byId("favourites");
  const hasGrown = state.favourites.length > strip.children.length;
  const numbered = (card, index) => tileOf({ ...card, about: `Favourite ${index + 1}` });
  strip.replaceChildren(...state.favourites.map(numbered));
  if (hasGrown) strip.scrollLeft = strip.scrollWidth;
}

observe(["parents"], showParents);
observe(["favourites"], showFavourites);
showParents();
