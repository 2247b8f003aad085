// The compiler's constant evaluator and each backend must agree on every bit. A printed value identifies its
// bits, apart from the sign and payload of NaN, which no program can see.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "tests/vm/compilation.h"
#include "tools/testing/runner.h"

namespace bhv::test {
namespace {

constexpr size_t kRounds = 150;

constexpr testing::Backend kBackends[] = {
    testing::Backend::Vm,
#ifdef BHV_HAS_JIT
    testing::Backend::Jit,
#endif
};

constexpr const char* kPrelude = R"(
  const INF = 1.0 / 0
  const NAN = 0.0 / 0
  const INT_MIN = -2147483647 - 1
  const LONGEST = 1s * INF
  const SHORTEST = 1s * -INF
)";

// Makes source text for operands: half are edge cases, and half are ordinary numbers that need rounding.
class Operands {
 public:
  // `i` int, `f` float, `d` duration, `v` vec3, `l` [float], `m` [vec3]. A capital is never zero.
  std::string next(char type) {
    switch (type) {
      case 'i': return one_in(10) ? "0" : next('I');
      case 'f': return one_in(8) ? pick({"0.0", "-0.0"}) : next('F');
      case 'd': return one_in(10) ? "0s" : next('D');
      case 'I':
        return one_in(2) ? pick({"1", "-1", "2", "-2", "16777217", "2147483647", "INT_MIN"}) : digits();
      case 'F':
        return one_in(2) ? pick({"1.0", "-1.0", "0.5", "-2.5", "1e-40", "1e-23", "3e38", "2147483648.0",
                                 "-2147483648.0", "INF", "-INF", "NAN"})
                         : digits() + "e-4";
      case 'D':
        return one_in(2)
                   ? pick({"0.001ms", "-0.001ms", "0.003ms", "1s", "LONGEST", "SHORTEST", "LONGEST - 1s"})
                   : digits() + "ms / 7";
      case 'v':
        return one_in(2)   ? vector([&] { return next('f'); })
               : one_in(3) ? vector([&] { return tiny(); })
                           : vector([&] { return digits() + "e-4"; });
      case 'l': return "[" + tiny() + "]";
      default: return "[vec3(1, 2, " + tiny() + ")]";
    }
  }

 private:
  bool one_in(uint32_t count) { return random_() % count == 0; }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  std::string tiny() { return pick({"0.0", "-0.0", "1e-30", "NAN"}); }

  std::string digits() {
    const std::string sign = one_in(2) ? "-" : "";
    return sign + std::to_string(1 + random_() % 9'999'999);
  }

  template <class Field>
  static std::string vector(Field field) {
    std::string text = "vec3(";
    for (int axis = 0; axis < 3; ++axis) text.append(field()).append(",");
    return text + ")";
  }

  std::mt19937 random_{1};
};

// `$` and a letter stand for an operand. Each expression is logged twice in each round: as the element of a
// constant list, and computed from operands that are read out of lists.
class Comparison {
 public:
  void add(const std::string& expression) {
    std::vector<std::string> folded(kRounds);
    std::string computed;
    for (size_t at = 0; at < expression.size(); ++at) {
      const bool is_operand = expression[at] == '$';
      if (is_operand) ++at;
      std::vector<std::string> column(kRounds, std::string(1, expression[at]));
      for (size_t round = 0; round < kRounds; ++round) {
        if (is_operand) column[round] = "(" + operands_.next(expression[at]) + ")";
        folded[round] += column[round];
      }
      computed += is_operand ? declare_list(column) + "[i]" : column[0];
    }
    body_ +=
        fmt::format("for i in 0..{} {{ log({}[i]); log({}) }}\n", kRounds, declare_list(folded), computed);
    cases_.insert(cases_.end(), folded.begin(), folded.end());
  }

  void expect_agreement() const {
    const Bytes bytecode = bytecode_of(kPrelude + lists_ + "test \"all\" {\n" + body_ + "}");
    for (const testing::Backend backend : kBackends) {
      const testing::Executable executable(bytecode, backend, false);
      std::vector<std::string> lines;
      testing::RunOptions options;
      options.shown.log = true;
      options.print = [&](const std::string& line) { lines.push_back(line); };
      const auto failure = testing::run_test(executable, executable.module().tests[0], options);
      ASSERT_FALSE(failure) << failure->message;
      ASSERT_EQ(lines.size(), 2 * cases_.size());
      for (size_t i = 0; i < cases_.size(); ++i)
        EXPECT_EQ(lines[2 * i], lines[2 * i + 1]) << cases_[i] << " on backend " << int(backend);
    }
  }

 private:
  std::string declare_list(const std::vector<std::string>& elements) {
    std::string name = "L" + std::to_string(list_count_++);
    lists_.append("const ").append(name).append(" = [");
    for (const std::string& element : elements) lists_.append(element).append(",\n");
    lists_ += "]\n";
    return name;
  }

  Operands operands_;
  size_t list_count_ = 0;
  std::string lists_;
  std::string body_;
  std::vector<std::string> cases_;
};

void expect_agreement(std::initializer_list<const char*> expressions) {
  Comparison comparison;
  for (const char* expression : expressions) comparison.add(expression);
  comparison.expect_agreement();
}

TEST(Constants, Ints) {
  expect_agreement({"$i + $i", "$i - $i", "$i * $i", "$i / $I", "$i % $I", "-$i", "abs($i)", "min($i, $i)",
                    "max($i, $i)", "clamp($i, $i, $i)", "float($i)", "$i + $f"});
}

TEST(Constants, Floats) {
  expect_agreement({"$f + $f", "$f - $f", "$f * $f", "$f / $f", "$f % $f", "$f * $f + $f", "-$f", "abs($f)",
                    "min($f, $f)", "max($f, $f)", "clamp($f, $f, $f)", "floor($f)", "ceil($f)", "sqrt($f)",
                    "sin($f)", "cos($f)", "atan2($f, $f)", "lerp($f, $f, $f)", "int($f)"});
}

TEST(Constants, Durations) {
  expect_agreement({"$d + $d", "$d - $d", "$d * $i", "$i * $d", "$d * $f", "$f * $d", "$d / $I", "$d / $F",
                    "$d / $D", "$d % $D", "-$d", "abs($d)", "min($d, $d)", "max($d, $d)", "clamp($d, $d, $d)",
                    "seconds($d)"});
}

TEST(Constants, Vectors) {
  expect_agreement({"$v + $v", "$v - $v", "$v * $f", "$f * $v", "$v * $i", "$v / $f", "-$v", "$v.y",
                    "length($v)", "distance($v, $v)", "dot($v, $v)", "cross($v, $v)", "normalize($v)"});
}

TEST(Constants, Comparisons) {
  Comparison comparison;
  for (const char* relation : {"==", "!=", "<", "<=", ">", ">="}) {
    for (const char* types : {"ii", "ff", "if", "dd"})
      comparison.add(fmt::format("${} {} ${}", types[0], relation, types[1]));
  }
  comparison.expect_agreement();
}

TEST(Constants, Lists) {
  expect_agreement({"$l == $l", "$l != $l", "$m == $m", "$l[0] in $l", "$m[0] in $m", "$m[0] == $m[0]",
                    "$l in [[0.0], [NAN]]"});
}

}  // namespace
}  // namespace bhv::test
