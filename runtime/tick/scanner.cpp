#include "runtime/tick/scanner.h"

#include <bit>

#include "runtime/tick/chunk_reader.h"

namespace bhv::runtime {
namespace {

using Order = Expectations::Order;

// With so few, evaluating them all is cheaper than the wrong predictions that come with skipping some.
constexpr uint32_t kFewConditions = 4;

// Without the other steps a test costs less, so more can be evaluated before it pays to skip some.
constexpr uint32_t kFewTests = 2 * kFewConditions;

constexpr uint64_t kNoPlan = UINT64_MAX;

}  // namespace

bool Scanner::prepare(uint32_t kind, const LaneKernels& kernels) {
  const vm::Kind& tables = environment_.module().kinds[kind];
  kernels_ = &kernels;
  bindings_ = &environment_.instance->bindings;
  sleepers_ = &environment_.state->agents.sleepers(kind);
  kind_ = kind;
  condition_count_ = uint32_t(tables.conditions.size());
  capture_bytes_ = size_t{tables.capture_count} * kLanes * sizeof(uint32_t);
  // The first scan writes the plan, since in many ticks this scanner has none to do.
  planned_version_ = kNoPlan;
  return plan_.prepare(environment_.allocator(), *bindings_, kind, kernels);
}

BHV_NOINLINE void Scanner::write_plan() {
  planned_version_ = bindings_->inputs_version();
  plan_.write(*bindings_, sleepers_->expectations.captures());
  tests_ =
      plan_.only_tests() && condition_count_ <= kFewTests ? plan_.steps(true) : std::span<const ScanStep>();
}

inline uint64_t Scanner::concerned_conditions(const Expectations::Condition* expected, uint64_t lanes) const {
  if (condition_count_ <= kFewConditions) return ~uint64_t{0};
  uint64_t concerned = 0;
  for (uint32_t index = 0; index < condition_count_; ++index)
    concerned |= uint64_t{((expected[index].holds | expected[index].fails) & lanes) != 0} << index;
  return concerned;
}

BHV_NOINLINE std::span<const ScanStep> Scanner::steps_for_chunks(uint32_t word, const ScanWord& scanned) {
  const bool is_consecutive = scanned.rows == nullptr;
  if (is_consecutive) {
    if (const auto steps = plan_.steps_within_chunks(uint32_t(scanned.first_row)); !steps.empty())
      return steps;
  }
  Expectations& expectations = sleepers_->expectations;
  cost_ += read_chunks(plan_.chunk_reads(), scanned, expectations.row_of_each(word),
                       expectations.rows(word).breaks);
  return plan_.steps(is_consecutive);
}

uint64_t Scanner::run_steps(uint32_t word, uint64_t lanes, bool trims_lanes) {
  Expectations& expectations = sleepers_->expectations;
  if (expectations.rows(word).order == Order::Unknown) find_rows(word);
  const Order order = expectations.rows(word).order;
  const uint32_t first_row = expectations.rows(word).first;
  const uint32_t* rows = order == Order::Scattered ? expectations.row_of_each(word) : nullptr;
  if (knows_changes_) {
    const ChangedRows& changes = environment_.changed_rows;
    lanes &= rows != nullptr ? changes.among({rows, kLanes}) : changes.from(first_row);
    if (lanes == 0) return 0;
  }
  std::span<const ScanStep> steps = plan_.steps(rows == nullptr);
  ScanWord scanned{{0, word * capture_bytes_, first_row * sizeof(uint32_t)},
                   expectations.conditions(word),
                   concerned_conditions(expectations.conditions(word), lanes),
                   rows,
                   first_row,
                   0,
                   kLanes};
  if (trims_lanes) {
    scanned.first = uint32_t(std::countr_zero(lanes)) / ScanWord::kGrain * ScanWord::kGrain;
    scanned.end = kLanes - uint32_t(std::countl_zero(lanes)) / ScanWord::kGrain * ScanWord::kGrain;
  }
  if (plan_.reads_chunks()) [[unlikely]]
    steps = steps_for_chunks(word, scanned);
  const auto [changed, cost] = kernels_->run(steps.data(), steps.data() + steps.size(), scanned);
  cost_ += cost;
  return changed & lanes;
}

void Scanner::scan_words(uint32_t first, uint32_t end) {
  follow_game();
  for (uint32_t word = first; word < end; ++word) {
    if (const uint64_t quiet = sleepers_->quiet(word); quiet != 0) scan(word, quiet, knows_changes_);
  }
}

// A scan reads all 64 lanes. So a lane without an agent gets the row of one that is there.
BHV_NOINLINE void Scanner::find_rows(uint32_t word) {
  Agents& agents = environment_.state->agents;
  const auto row_in = [&](uint32_t lane) { return agents.at(kind_, word * kLanes + lane).header().row; };
  const uint32_t spare_row = row_in(uint32_t(std::countr_zero(sleepers_->quiet(word))));
  uint32_t* each = sleepers_->expectations.row_of_each(word);
  uint64_t breaks = 0;
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    const uint32_t index = word * kLanes + lane;
    const bool is_there = index < agents.count(kind_) && agents.at(kind_, index).life() != vm::Life::Gone;
    each[lane] = is_there ? row_in(lane) : spare_row;
    if (lane != 0 && each[lane] != uint64_t{each[lane - 1]} + 1) breaks |= lane_bit(lane);
  }
  sleepers_->expectations.rows(word) = {breaks == 0 ? Order::Consecutive : Order::Scattered, each[0], breaks};
}

}  // namespace bhv::runtime
