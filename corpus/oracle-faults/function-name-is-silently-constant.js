// Right: TypeError. Boa 0.22 does not throw at this store in strict code.
(function () {
  "use strict";
  (function own() { try { own = 0; print("stored"); } catch (error) { print(error.name); } })();
})();
