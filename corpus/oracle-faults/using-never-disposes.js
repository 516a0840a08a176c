// Right: disposed. Boa 0.22 prints nothing. It parses `using`, and never disposes.
{
  using resource = { [Symbol.dispose]() { print("disposed"); } };
}
