// Choosing among the variants of a behavior.
#pragma once

#include <span>
#include <vector>

#include "compiler/front/model/program.h"
#include "compiler/front/source/diagnostics.h"

namespace bhv::sema {

// In all three, a variant's `when` is sorted by descriptor, and names no root.

// Reports and removes each variant that is for the same values as an earlier one.
void remove_duplicate_variants(std::vector<Variant>& variants, Diagnostics& diagnostics);

// Reports the later of two variants that can both match without a winner.
void report_ambiguous_variants(const std::vector<Variant>& variants,
                               std::span<const Descriptor* const> precedence, Diagnostics& diagnostics);

// Orders unambiguous variants so that the first that matches an agent is the winner.
void sort_variants(std::vector<Variant>& variants, std::span<const Descriptor* const> precedence);

}  // namespace bhv::sema
