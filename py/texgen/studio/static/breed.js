// The sheet of children, and the controls that make the next one.

import { busy, call } from "./api.js";
import { byId, element, sleep } from "./dom.js";
import { perform } from "./history.js";
import { subject } from "./inspector.js";
import { observe, state, update } from "./state.js";
import { tileOf } from "./tiles.js";

const SHARP_SIDE = 384;
const method = byId("method");
let latest = 0; // of the requests for a sheet

const strength = () => byId("strength").valueAsNumber;
const percent = () => `${Math.round(100 * strength())}%`;
const keysOf = (cards) => cards.map((card) => card.key);

/** `making` gives the sheet's `cards`, and may give a card to be `chosen`. */
async function present(title, note, parents, making) {
  const own = ++latest;
  const { cards, chosen } = await busy(making);
  if (own !== latest) return;
  const before = { sheet: state.sheet, parents: state.parents, view: state.view };
  const after = { sheet: { title, note, cards }, parents, view: "breed" };
  await perform(
    () => update(chosen ? { ...after, chosen } : after),
    () => update(before),
  );
}

const asSheet = async (cards) => ({ cards: await cards });

function mutate(parents) {
  const children = call("breed", {
    parents: keysOf(parents),
    method: "mutation",
    strength: strength(),
  });
  return present("Mutants", `at a strength of ${percent()}`, parents, asSheet(children));
}

function cross() {
  const children = call("breed", { parents: keysOf(state.parents), method: method.value });
  const name = method.selectedOptions[0].text.toLowerCase();
  return present("Children", `of A and B: ${name}`, state.parents, asSheet(children));
}

function morph() {
  // Aligning two materials deeply washes out the stages between them.
  const usual = method.options[0].disabled ? "optimal" : "first-differences";
  const align = ["traits", "subtree"].includes(method.value) ? usual : method.value;
  const making = call("morph", { parents: keysOf(state.parents), align }).then(
    ({ key, stills }) => ({
      cards: stills,
      chosen: { key, picture: stills[stills.length / 2].picture, about: "Morph", time: 0.5 },
    }),
  );
  return present("Morph", `from A to B: ${align} alignment`, state.parents, making);
}

const afresh = (kind) => present(`Random ${kind}`, "", [], asSheet(call("random", { kind })));

/** Children come quickly and small. If the sheet stays, they are drawn again finer. */
async function sharpen(sheet) {
  await sleep(700);
  if (sheet !== state.sheet || sheet.isSharp) return;
  const pictures = await call("pictures", { keys: keysOf(sheet.cards), side: SHARP_SIDE });
  sheet.isSharp = true;
  sheet.cards.forEach((card, index) => {
    card.picture = pictures[index];
    if (sheet === state.sheet) byId("sheet").querySelectorAll("img")[index].src = card.picture;
  });
}

function showSheet() {
  const { title = "", note = "", cards = [] } = state.sheet ?? {};
  byId("sheet-title").replaceChildren(title, " ", element("span", {}, note));
  byId("sheet").replaceChildren(...cards.map(tileOf));
  if (state.sheet) sharpen(state.sheet);
}

function showControls() {
  byId("strength-shown").value = percent();
  byId("method-about").textContent = method.selectedOptions[0].dataset.about;
  byId("mutate-parents").disabled = !state.parents.length;
  byId("cross").disabled = byId("morph").disabled = state.parents.length < 2;
}

let wantsTraits = true;

/** Traits are offered, and preferred, only while both parents have them. */
async function offerTraits() {
  const { parents } = state;
  const canMix = await call("has_traits", { keys: keysOf(parents) });
  if (parents !== state.parents) return;
  method.options[0].disabled = !canMix;
  if (wantsTraits) method.value = canMix ? "traits" : "optimal";
  showControls();
}

let starters;

/** Something to breed from, for a page that has nothing yet. */
export async function offerStarters() {
  const cards = await (starters ??= busy(call("random", { kind: "materials" })));
  if (!byId("starters").firstChild) byId("starters").append(...cards.map(tileOf));
  if (!state.sheet) update({ sheet: { title: "Random materials", cards } });
}

let offering;
method.onchange = () => {
  wantsTraits = method.value === "traits";
  showControls();
};
byId("strength").oninput = showControls;
byId("mutate").onclick = async () => mutate([await subject()]);
byId("mutate-parents").onclick = () => mutate(state.parents);
byId("cross").onclick = () => offering.then(cross);
byId("morph").onclick = morph;
byId("random-materials").onclick = () => afresh("materials");
byId("random-patterns").onclick = () => afresh("patterns");
document.addEventListener("mutate", (event) => mutate([event.detail]));
observe(["sheet"], showSheet);
observe(["parents"], () => {
  showControls();
  offering = offerTraits();
});
observe(["view"], () => state.view === "breed" && !state.sheet && offerStarters());
showControls();
