// The condition of a breakpoint, such as `health < 20 and Role == Sniper`. It compares names with constants
// or with each other, as `log` prints their values. So it needs no compiler, and cannot change the world.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bhv::link {

class Condition {
 public:
  // The printed value of an agent's input, variable, local or descriptor, or of `here`.
  using Lookup = std::function<std::optional<std::string>(const std::string& name)>;

  // An empty text always holds.
  explicit Condition(std::string_view text);

  const std::string& error() const { return error_; }
  bool is_empty() const { return comparisons_.empty(); }
  // Those on the left of the comparisons.
  std::vector<std::string> names() const;
  // A comparison with a name that the agent lacks is false.
  bool holds(const Lookup& lookup) const;

 private:
  struct Comparison {
    bool follows_or = false;
    std::string name;
    std::string relation;
    std::string other;
  };

  static bool holds(const Comparison& comparison, const Lookup& lookup);

  std::vector<Comparison> comparisons_;
  std::string error_;
};

}  // namespace bhv::link
