// Right: 7. Boa 0.22 throws. A function has no `arguments` if only its `eval` names them.
(function () { print(eval("arguments[0]")); })(7);
