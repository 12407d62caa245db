import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { layOut, trailOf } from '../../../main/analysis/tree.ts';
import { bottomUp, TreeBuilder } from '../../../main/analysis/weighted-tree.ts';
import { SEEDED, sum } from './graphs.ts';

const anyPaths = fc.array(fc.array(fc.nat(3), { minLength: 1, maxLength: 5 }), {
  minLength: 1,
  maxLength: 20,
});

function treeOf(paths: number[][]) {
  const builder = new TreeBuilder(-1);
  for (const path of paths)
    builder.addWeight(
      path.reduce((node, item) => builder.child(node, item, item), 0),
      1,
    );
  return builder.build();
}

const totalsByPath = (tree) =>
  new Map(
    Array.from(tree.total, (total, node) => [
      trailOf(tree, node)
        .map((step) => tree.item[step])
        .join(),
      total,
    ]),
  );

test('bottom-up is the tree of the reversed paths', async () => {
  await fc.assert(
    fc.property(anyPaths, (paths) => {
      const inverted = bottomUp(
        treeOf(paths),
        (item) => item,
        () => {},
      );
      expect(totalsByPath(inverted)).toEqual(totalsByPath(treeOf(paths.map((path) => path.toReversed()))));
    }),
    SEEDED,
  );
});

test('a search counts each path once, however often it matches', async () => {
  await fc.assert(
    fc.property(anyPaths, (paths) => {
      expect(treeOf(paths).search(Uint8Array.of(1, 0, 0, 0), 10).total).toBe(
        paths.filter((path) => path.includes(0)).length,
      );
    }),
    SEEDED,
  );
});

test('boxes lie inside their parent, side by side', async () => {
  await fc.assert(
    fc.property(anyPaths, (paths) => {
      const tree = treeOf(paths);
      const boxes: { node: number; start: number }[] = [];
      layOut(tree, 0, { from: 0, to: Infinity, minWidth: 0, lastRow: 10 }, (node, _, start) =>
        boxes.push({ node, start }),
      );
      expect(boxes).toHaveLength(tree.parent.length);
      for (const { node, start } of boxes) {
        const children = boxes.filter((box) => tree.parent[box.node] === node);
        children.forEach((child, index) =>
          expect(child.start).toBe(start + sum(children.slice(0, index).map((box) => tree.total[box.node]))),
        );
      }
    }),
    SEEDED,
  );
});
