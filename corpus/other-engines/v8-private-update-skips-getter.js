// prints: true
// Gives false in node 14 to 26.
// The standard: Postfix Increment Operator, which gets the value first.
var log = typeof print === "function" ? print : console.log;
var read = false;
class A {
  get #p() { read = true; }
  static step(a) { a.#p++; }
}
try { A.step(new A()); } catch (error) {}
log(read);
