import { parseSync, Visitor } from 'rolldown/utils';

/**
 * On Node 20, a literal that starts with a spread and then adds keys gets hidden classes of its own each time that
 * it is made, which takes about 35 times as long. Spreading nothing first gives the same object without that.
 * @type {import('rolldown').Plugin}
 */
export const quickSpreads = {
  name: 'quick-spreads',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle)) {
      if (chunk.type !== 'chunk') continue;
      /** @type {number[]} */
      const starts = [];
      new Visitor({
        ObjectExpression({ properties: [first, second] }) {
          if (second && first?.type === 'SpreadElement') starts.push(first.start);
        },
      }).visit(parseSync(chunk.fileName, chunk.code).program);
      const { code } = chunk;
      chunk.code = [0, ...starts].map((start, index) => code.slice(start, starts[index])).join('...null, ');
    }
  },
};
