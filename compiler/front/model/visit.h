// Helpers for a std::visit that names every alternative, so that a new alternative does not compile until
// each such visit handles it. Do not add an overload that takes any type.
#pragma once

#include <concepts>

namespace bhv::sema {

// Makes one visitor of several lambdas.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

// Lets one overload take a closed list of types: `[](const OneOf<stmt::Break, stmt::Continue> auto&) {}`.
template <class Type, class... Choices>
concept OneOf = (std::same_as<Type, Choices> || ...);

}  // namespace bhv::sema
