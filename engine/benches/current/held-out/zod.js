import { z } from "zod";
import { note, people, repeat } from "../support.js";

const person = z.object({
  id: z.int(),
  name: z.string().regex(/^\w+ \w+$/).transform((name) => name.toUpperCase()),
  age: z.number().min(20),
  tags: z.array(z.string().max(8)),
  address: z.object({ city: z.string(), street: z.string().optional() }),
});
const rows = people(2000);

repeat(100, () => note(rows.map((row) => person.safeParse(row).data?.name.length)));
