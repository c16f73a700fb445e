#include "emulator/syntax.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace headroom::emulator {

/// Cuts off the text up to the first space that is not inside parentheses.
static StringRef takeWord(StringRef &Text) {
  size_t Length = 0;
  for (int Depth = 0; Length < Text.size() && (Depth > 0 || Text[Length] != ' '); ++Length)
    Depth += (Text[Length] == '(') - (Text[Length] == ')');
  StringRef Word = Text.take_front(Length);
  Text = Text.drop_front(Length).ltrim();
  return Word;
}

Syntax::Syntax(StringRef Text) : Mnemonic(takeWord(Text)) {
  for (StringRef Encoding : {"_dpp", "_sdwa", "_e32", "_e64"})
    Mnemonic.consume_back(Encoding);

  // Commas separate the operands, and spaces the modifiers after them.
  bool MoreOperands = true;
  while (!Text.empty()) {
    StringRef Word = takeWord(Text);
    auto &List = MoreOperands ? Operands : Modifiers;
    MoreOperands = Word.consume_back(",");
    List.push_back(Word);
  }
}

StringRef Syntax::takeOperand() {
  if (Operands.empty())
    return {};
  StringRef First = Operands.front();
  Operands.erase(Operands.begin());
  return First;
}

std::optional<StringRef> Syntax::takeModifier(StringRef Name) {
  auto *Found = find_if(Modifiers, [&](StringRef Word) { return Word.split(':').first == Name; });
  if (Found == Modifiers.end())
    return std::nullopt;
  StringRef Value = Found->split(':').second;
  Modifiers.erase(Found);
  return Value;
}

std::optional<int64_t> Syntax::takeNumber(StringRef Name) {
  int64_t Number = 0;
  if (std::optional<StringRef> Value = takeModifier(Name); Value && to_integer(*Value, Number))
    return Number;
  return std::nullopt;
}

SmallVector<unsigned, 8> Syntax::takeList(StringRef Name) {
  SmallVector<unsigned, 8> Entries;
  if (std::optional<StringRef> Value = takeModifier(Name))
    for (StringRef Entry : split(Value->trim("[]"), ','))
      to_integer(Entry, Entries.emplace_back());
  return Entries;
}

unsigned Syntax::takeBits(StringRef Name, unsigned Default) {
  SmallVector<unsigned, 8> Entries = takeList(Name);
  unsigned Bits = 0;
  for (auto [Position, Entry] : enumerate(Entries))
    Bits |= Entry << Position;
  return Entries.empty() ? Default : Bits;
}

void Syntax::takeEverything() {
  Operands.clear();
  Modifiers.clear();
}

} // namespace headroom::emulator
