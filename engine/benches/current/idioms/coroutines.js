import { note, repeat } from "../support.js";

function* walk(depth, label) {
  if (depth > 0) yield* walk(depth - 1, label * 2);
  yield label;
  if (depth > 0) yield* walk(depth - 1, label * 2 + 1);
}

async function* pages(count) {
  for (let page = 0; page < count; page++) yield await Promise.resolve({ page, items: [page, page + 1] });
}

const double = async (n) => 2 * (await n);

repeat(40, async () => {
  let sum = 0;
  for (const label of walk(12, 1)) sum = (sum + label) % 65_521;
  for await (const { items } of pages(4000)) sum += (await Promise.all(items.map(double))).length;
  let chain = Promise.resolve(sum);
  for (let link = 0; link < 10_000; link++) chain = chain.then((n) => (n * 3 + link) % 65_521);
  note(await chain);
});
