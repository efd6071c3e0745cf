// The line under the slider.

const whole = new Intl.NumberFormat("en");

/** @param {number} count
 * @param {[string, string]} noun */
const counted = (count, [one, many]) => `${whole.format(count)} ${count === 1 ? one : many}`;

/** `level_at_density` in Python takes this text back to its level.
 * @param {number} value
 * @param {number} digits */
function rounded(value, digits) {
  if (value && (value < 1e-4 || value >= 1e15)) return value.toExponential(digits - 1);
  const decimals = value ? Math.max(0, digits - 1 - Math.floor(Math.log10(value))) : 0;
  const [integer, fraction = ""] = value.toFixed(decimals).split(".");
  const rest = fraction.replace(/0+$/, "");
  return whole.format(Number(integer)) + (rest && `.${rest}`);
}

/** @param {Outline} outline
 * @param {number} level */
export function summaryAt({ noun, vertices, edges, density, digits, clusters }, level) {
  const at = level - 1;
  return [
    `Level ${level} of ${vertices.length}`,
    counted(vertices[at], noun),
    counted(edges[at], ["tie", "ties"]),
    `density ${rounded(density[at], digits[at])}`,
    ...(clusters[at] > 1 ? [counted(clusters[at], ["cluster", "clusters"])] : []),
    ...(vertices.length === 1 ? ["no part is denser than the whole"] : []),
  ].join(" · ");
}
