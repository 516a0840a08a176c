import _ from "lodash-es";
import { note, people, repeat } from "../support.js";

const rows = people(2000);

repeat(30, () => {
  const copy = _.cloneDeep(rows);
  note(_.isEqual(copy, rows));
  note(_.mapValues(_.groupBy(copy, "address.city"), (group) => _.meanBy(group, "score")));
  note(_.map(_.orderBy(copy, ["age", "name"], ["desc", "asc"]), "id"));
  note(_.countBy(_.flatMap(copy, "tags"), _.camelCase));
  note(_.merge({}, ...copy.slice(0, 200).map((row) => _.omit(row, "tags"))));
});
