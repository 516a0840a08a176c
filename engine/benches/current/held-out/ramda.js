import * as R from "ramda";
import { note, people, repeat } from "../support.js";

const rows = people(2000);
const report = R.pipe(
  R.filter(R.where({ active: R.equals(true), age: R.lt(20) })),
  R.map(R.over(R.lensPath(["address", "city"]), R.toUpper)),
  R.sortWith([R.descend(R.prop("score")), R.ascend(R.prop("id"))]),
  R.groupBy(R.path(["address", "city"])),
  R.map(R.pipe(R.chain(R.prop("tags")), R.uniq, R.length)),
);

repeat(100, () => note(report(rows)));
