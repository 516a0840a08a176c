import { hoisted } from "./main.js";
export let count = 0;
export const bump = () => count++;
print(hoisted());
print(await "awaited");
