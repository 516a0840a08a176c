// Right: 1. Boa 0.22 throws where a var has the name of a parameter with a default.
(function (a = 0) { var a = 1; print(a); })();
