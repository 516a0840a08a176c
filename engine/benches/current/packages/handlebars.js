import Handlebars from "handlebars/dist/handlebars.js";
import { note, people, repeat } from "../support.js";

Handlebars.registerHelper("upper", (text) => text.toUpperCase());
Handlebars.registerPartial("address", "<address>{{street}}, {{upper city}}</address>");
const page = `<ul>{{#each rows as |row index|}}
  <li id="{{index}}" class="{{#if active}}on{{else}}off{{/if}}">{{name}} ({{age}}) {{> address address}}
  {{#each tags}}<b>{{this}}</b>{{#unless @last}}, {{/unless}}{{/each}}</li>{{/each}}</ul>`;
const rows = people(400);

repeat(120, () => note(Handlebars.compile(page)({ rows })));
