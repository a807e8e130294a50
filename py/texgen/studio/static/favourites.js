// Keeping favourites, and sending them into the search.

import { busy, call } from "./api.js";
import { byId, counted } from "./dom.js";
import { perform } from "./history.js";
import { say } from "./messages.js";
import { holds, observe, state, update, without } from "./state.js";

async function keep(key) {
  const card = await call("keep", { key });
  update({ favourites: [...without(state.favourites, key), card] });
}

async function discard(key) {
  await call("discard", { key });
  update({ favourites: without(state.favourites, key) });
}

export function toggleFavourite({ key }) {
  const steps = [() => keep(key), () => discard(key)];
  return perform(...(holds(state.favourites, key) ? steps.reverse() : steps));
}

async function send() {
  const { run, favourites } = state;
  const entries = await busy(call("send", { run, keys: favourites.map((card) => card.key) }));
  const count = entries.filter((entry) => entry.entered).length;
  if (count) {
    say(`The search is breeding from ${counted(count, "favourite")}. Gold dots mark the family.`);
    update({ view: "search", run });
  }
  const numbered = entries.map((entry, index) => ({ ...entry, number: index + 1 }));
  for (const [remark, alike] of Map.groupBy(numbered, (entry) => entry.remark)) {
    const [{ entered }] = alike;
    const which = `Favourite ${alike.map((entry) => entry.number).join(", ")}`;
    if (remark)
      say(`${which}${entered ? "" : " could not be sent"}: ${remark}.`, { isBad: !entered });
  }
}

byId("send").onclick = send;
observe(["run", "favourites"], () => {
  byId("send").disabled = !state.run || !state.favourites.length;
});
call("favourites").then((favourites) => update({ favourites }));
