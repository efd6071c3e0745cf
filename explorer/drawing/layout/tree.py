"""A Barnes-Hut tree: far vertices act together, as one body at their centre of mass.

Vertices are sorted along a Hilbert curve, so every run of them is a compact patch. Runs of
`LEAF_SIZE` are the leaves of a complete tree of degree four, in which node i has the children
4i + 1 to 4i + 4.
"""

import numpy as np

from explorer.core.arrays import IntegerArray
from explorer.core.kernels import kernel
from explorer.drawing.picture import SingleArray

LEAF_SIZE = 16
CURVE_BITS = 15
OPENING_ANGLE = 0.9
X, Y, MASS, RADIUS, HARDNESS, EXTENT = range(6)  # the columns of a body; the tree adds the extent


def curve_order(bodies: SingleArray) -> IntegerArray:
    """The vertices in the order in which a Hilbert curve passes them."""
    keys = np.empty(len(bodies), np.int64)
    _fill_curve_keys(bodies, 1.0 + float(max(abs(bodies[:, axis]).max() for axis in (X, Y))), keys)
    return np.sort(keys) & 0xFFFFFFFF


@kernel(_nrt=False)
def _fill_curve_keys(bodies: SingleArray, reach: float, keys: IntegerArray) -> None:
    scale = (2**CURVE_BITS - 1) / (2 * reach)
    for vertex in range(len(bodies)):
        x, y = int((bodies[vertex, X] + reach) * scale), int((bodies[vertex, Y] + reach) * scale)
        key = 0
        for bit in range(CURVE_BITS - 1, -1, -1):
            right, up = x >> bit & 1, y >> bit & 1
            key = key << 2 | (3 * right ^ up)
            # In a lower quadrant the curve is transposed, and on the right also mirrored.
            turn = ((x ^ y) ^ -right) & (up - 1)
            x, y = x ^ turn, y ^ turn
        keys[vertex] = key << 32 | vertex


def build_tree(bodies: SingleArray, order: IntegerArray) -> tuple[SingleArray, int]:
    """The nodes, followed by the vertices in `order`, and the number of the first leaf."""
    leaves = 1
    while leaves * LEAF_SIZE < len(order):
        leaves *= 4
    first_leaf = (leaves - 1) // 3
    tree = np.zeros((first_leaf + leaves + len(order), 6), np.float32)
    _fill_tree(tree, first_leaf, bodies, order)
    return tree, first_leaf


@kernel(_nrt=False)
def _fill_tree(
    tree: SingleArray, first_leaf: int, bodies: SingleArray, order: IntegerArray
) -> None:
    nodes = len(tree) - len(order)
    for place in range(len(order)):
        for column in range(EXTENT):
            tree[nodes + place, column] = bodies[order[place], column]
        tree[nodes + place, EXTENT] = bodies[order[place], RADIUS]
    for node in range(nodes - 1, -1, -1):
        first, end = children(tree, first_leaf, node)
        mass = x = y = radius = extent = 0.0
        for child in range(first, end):
            mass += tree[child, MASS]
            x += tree[child, MASS] * tree[child, X]
            y += tree[child, MASS] * tree[child, Y]
            radius += tree[child, MASS] * tree[child, RADIUS]
        if mass > 0:
            x, y = x / mass, y / mass
            for child in range(first, end):
                if tree[child, MASS] > 0:
                    distance = ((tree[child, X] - x) ** 2 + (tree[child, Y] - y) ** 2) ** 0.5
                    extent = max(extent, distance + tree[child, EXTENT])
            tree[node, X], tree[node, Y], tree[node, MASS] = x, y, mass
            tree[node, RADIUS], tree[node, EXTENT] = radius / mass, extent


@kernel(_nrt=False, no_cpython_wrapper=True)
def children(tree: SingleArray, first_leaf: int, node: int) -> tuple[int, int]:
    """The run of rows below a node."""
    if node < first_leaf:
        return 4 * node + 1, 4 * node + 5
    first = 4 * first_leaf + 1 + (node - first_leaf) * LEAF_SIZE
    return first, min(first + LEAF_SIZE, len(tree))


@kernel(fastmath=True, _nrt=False)
def gather_sources(
    tree: SingleArray, first_leaf: int, leaf: int, stack: IntegerArray, sources: SingleArray
) -> int:
    """Fill the columns of `sources` with the near vertices and far nodes that act on a leaf."""
    count, pending = 0, 1
    stack[0] = 0
    while pending:
        pending -= 1
        node = stack[pending]
        squared = (tree[node, X] - tree[leaf, X]) ** 2 + (tree[node, Y] - tree[leaf, Y]) ** 2
        far = squared > (tree[leaf, EXTENT] + tree[node, EXTENT] / OPENING_ANGLE) ** 2
        first, end = (node, node + 1) if far else children(tree, first_leaf, node)
        for row in range(first, end):
            if far or node >= first_leaf:
                for column in range(EXTENT):
                    sources[column, count] = tree[row, column]
                count += 1
            elif tree[row, MASS] > 0:
                stack[pending] = row
                pending += 1
    return count
