#include "tests/differential/grammar.h"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <stdexcept>

namespace bhv::differential {
namespace {

std::string take_word(const std::string& text, size_t& at) {
  const size_t start = at;
  while (std::isalnum(static_cast<unsigned char>(text[at])) != 0) ++at;
  return text.substr(start, at - start);
}

// A line for each item, so that a fault's place says something.
std::string lay_out(const std::string& text) {
  std::string lines;
  size_t depth = 0;
  for (const char letter : text) {
    if (letter == '}') --depth;
    const bool starts_line = lines.empty() || lines.back() == '\n';
    if (starts_line && (letter == ' ' || letter == ';')) continue;
    if (starts_line) lines.append(2 * depth, ' ');
    if (letter == '{') ++depth;
    lines += letter == ';' ? '\n' : (letter == '`' ? ';' : letter);
  }
  return lines;
}

}  // namespace

Grammar::Grammar(const std::string& text) {
  std::istringstream lines(text);
  Symbol* symbol = nullptr;
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with("//")) continue;
    std::istringstream words(line);
    if (line[0] != ' ') {
      std::string name;
      words >> name;
      symbol = &symbols_[name];
      words >> symbol->most_nested;
    } else if (symbol == nullptr) {
      throw std::runtime_error("a production stands before the first symbol: " + line);
    } else if (line.starts_with("    ") && !symbol->productions.empty()) {
      symbol->productions.back().text += ";" + line;
    } else {
      Production& production = symbol->productions.emplace_back();
      words >> production.weight;
      while ((words >> std::ws).peek() == '?' || words.peek() == '~')
        words >> production.conditions.emplace_back();
      std::getline(words, production.text);
    }
  }
}

std::string Grammar::write_program(uint64_t seed, const Flags& flags) {
  dice_ = Dice(seed);
  // A program that lacks some constructs has the others in combinations that would otherwise be rare.
  const uint32_t share_left_out = dice_.pick({0, 20, 50});
  for (auto& [name, symbol] : symbols_) {
    for (Production& each : symbol.productions) each.is_left_out = dice_.percent(share_left_out);
    symbol.productions.at(0).is_left_out = false;
  }
  expansions_ = 0;
  written_.clear();
  expand("Program", flags);
  return lay_out(written_ + ";");
}

std::vector<std::string> Grammar::unused() const {
  std::vector<std::string> found;
  for (const auto& [name, symbol] : symbols_) {
    for (const Production& each : symbol.productions) {
      if (!each.is_used) found.push_back(name + ": " + each.text);
    }
  }
  return found;
}

Grammar::Production& Grammar::choose(Symbol& symbol, const Flags& flags) {
  Production* chosen = &symbol.productions.at(0);
  if (symbol.nested > symbol.most_nested) return *chosen;
  const auto holds = [&](const std::string& condition) {
    return flags.contains(condition.substr(1)) == (condition[0] == '?');
  };
  uint32_t total = 0;
  for (Production& each : symbol.productions) {
    if (each.is_left_out || !std::ranges::all_of(each.conditions, holds)) continue;
    total += each.weight;
    if (dice_.below(total) < each.weight) chosen = &each;
  }
  return *chosen;
}

void Grammar::expand(const std::string& name, const Flags& flags) {
  if (!symbols_.contains(name)) throw std::runtime_error("there is no symbol $" + name);
  Symbol& symbol = symbols_[name];
  Production& production = choose(symbol, flags);
  production.is_used = true;
  const uint32_t number = ++expansions_;
  ++symbol.nested;
  for (size_t at = 0; at < production.text.size();) {
    const char letter = production.text[at++];
    if (letter == '$') {
      at = expand_reference(production.text, at, flags);
    } else if (letter == '#') {
      written_ += std::to_string(number);
    } else {
      written_ += letter;
    }
  }
  --symbol.nested;
}

// `at` is behind the `$`. Gives where the reference ends.
size_t Grammar::expand_reference(const std::string& text, size_t at, Flags flags) {
  const std::string name = take_word(text, at);
  while (text[at] == '+' || text[at] == '-') {
    if (text[at++] == '+') {
      flags.insert(take_word(text, at));
    } else {
      flags.erase(take_word(text, at));
    }
  }
  if (text[at] != '*') {
    expand(name, flags);
    return at;
  }
  for (uint32_t count = dice_.below(std::stoul(take_word(text, ++at)) + 1); count > 0; --count) {
    written_ += ';';
    expand(name, flags);
    written_ += ';';
  }
  return at;
}

}  // namespace bhv::differential
