// Right: $<. Boa 0.22 copies the rest of a replacement after a `$<` with no `>`.
print("a".replace(/(?<n>a)/, "$<$'"));
