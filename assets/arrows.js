// The shape of the arrows, for the scene and for snapshots alike.

const HEAD_AT = 0.6; // of the way along; at the very end, the heads around a hub would overlap

/** @typedef {{from: Point, to: Point, width: number, heads: Point[][], level: number, ink: number}} Arrow */

/** A head that points from one end of a tie to the other.
 * @param {Point} from
 * @param {Point} to
 * @param {number} width
 * @param {number} scale
 * @returns {Point[]} */
function headOf([x, y], [endX, endY], width, scale) {
  const length = Math.hypot(endX - x, endY - y) || 1;
  const [dx, dy] = [(endX - x) / length, (endY - y) / length];
  const size = Math.min(Math.min(0.35 * scale, 9) + 2 * width, 0.35 * length);
  const [base, side] = [HEAD_AT * length - 0.2 * size, Math.max(0.45 * size, 1.2 * width)];
  return [
    [x + dx * (base + size), y + dy * (base + size)],
    [x + dx * base - dy * side, y + dy * base + dx * side],
    [x + dx * base + dy * side, y + dy * base - dx * side],
  ];
}

/** In screen pixels, with the densest levels last, so that they lie on top.
 * @param {SceneData["arrows"]} arrows
 * @param {Viewport} viewport
 * @returns {Arrow[]} */
export function arrowsIn(arrows, { left, top, scale }) {
  if (!arrows) return [];
  /** @type {(point: Point) => Point} */
  const project = ([x, y]) => [(x - left) * scale, (y - top) * scale];
  return arrows.width
    .map(([forward, back], at) => {
      const [from, to] = [project(arrows.from[at]), project(arrows.to[at])];
      const heads = [];
      if (forward) heads.push(headOf(from, to, forward, scale));
      if (back) heads.push(headOf(to, from, back, scale));
      const [level, ink] = [arrows.level[at], arrows.ink[at]];
      return { from, to, width: Math.max(forward, back), heads, level, ink };
    })
    .sort((one, other) => other.level - one.level || one.ink - other.ink);
}

/** The level map has every tie as a thin line, so such an arrow needs only its head.
 * @param {CanvasRenderingContext2D} context
 * @param {Arrow[]} arrows
 * @param {(arrow: Arrow) => string} colourOf */
export function drawArrows(context, arrows, colourOf) {
  let colour = "";
  for (const arrow of arrows) {
    const own = colourOf(arrow);
    if (own !== colour) context.strokeStyle = context.fillStyle = colour = own;
    if (arrow.width > 1) {
      context.lineWidth = arrow.width;
      context.beginPath();
      context.moveTo(...arrow.from);
      context.lineTo(...arrow.to);
      context.stroke();
    }
    for (const head of arrow.heads) {
      context.beginPath();
      for (const [x, y] of head) context.lineTo(x, y);
      context.fill();
    }
  }
}
