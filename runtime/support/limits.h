// The limits of a running world. docs/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bhv::runtime {

inline constexpr int64_t kDefaultBudget = 10'000'000;
inline constexpr size_t kDefaultMemoryLimit = size_t{1} << 30;

// Boards made at run time, and as many groups.
inline constexpr uint32_t kMaxHandles = 1'000'000;

// In one turn. The budget counts a call of a service as nothing, however long its list or its group is.
inline constexpr uint64_t kMaxMessages = 2'000'000;
inline constexpr uint64_t kMaxItems = 100'000'000;

}  // namespace bhv::runtime
