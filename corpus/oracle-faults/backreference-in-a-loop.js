// Right: aaa,a. Boa 0.22 finds only an empty match.
print(/(?:(a+\B\1)?\1+)\1/.exec("aaa") + "");
