// Undo and redo.

import { byId } from "./dom.js";

const DEPTH = 100;
const [done, undone] = [[], []];

function showButtons() {
  byId("undo").disabled = !done.length;
  byId("redo").disabled = !undone.length;
}

/** Takes a step that `undo` can take back. */
export async function perform(redo, undo) {
  await redo();
  done.push({ redo, undo });
  done.splice(0, done.length - DEPTH);
  undone.length = 0;
  showButtons();
}

async function move(from, to, direction) {
  const step = from.pop();
  to.push(step);
  showButtons();
  await step[direction]();
}

byId("undo").onclick = () => move(done, undone, "undo");
byId("redo").onclick = () => move(undone, done, "redo");
