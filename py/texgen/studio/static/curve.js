// The fitness curve: a line for each island that shares the first one's measure.

import { byId, figure, shape } from "./dom.js";
import { islandColour } from "./maps.js";

const [LEFT, RIGHT, TOP, BOTTOM] = [32, 198, 5, 92];

export function showCurve(maps, end) {
  const alike = maps.filter((map) => map.measure === maps[0].measure && map.curve.length);
  const values = alike.flatMap((map) => map.curve.map(([, fitness]) => fitness));
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const point = ([evaluations, fitness]) => [
    LEFT + ((RIGHT - LEFT) * evaluations) / end,
    BOTTOM - 4 - ((BOTTOM - 4 - TOP) * (fitness - low)) / (high - low || 1),
  ];
  const lines = alike.map((map) => {
    const line = shape("polyline", { points: map.curve.map(point).join(" ") });
    line.style.setProperty("--island", islandColour(map.island));
    return line;
  });
  const label = (x, y, anchor, text) => shape("text", { x, y, "text-anchor": anchor }, text);
  const labels = [
    label(LEFT - 5, TOP + 4, "end", figure(high)),
    label(LEFT - 5, BOTTOM - 1, "end", figure(low)),
    label(LEFT, BOTTOM + 13, "start", "0"),
    label((LEFT + RIGHT) / 2, BOTTOM + 13, "middle", "evaluations"),
    label(RIGHT, BOTTOM + 13, "end", figure(end)),
  ];
  const axes = shape("path", { d: `M${LEFT} ${TOP}V${BOTTOM}H${RIGHT}` });
  byId("curve").replaceChildren(axes, ...lines, ...(values.length ? labels : []));
}
