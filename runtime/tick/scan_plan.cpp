#include "runtime/tick/scan_plan.h"

namespace bhv::runtime {
namespace {

using vm::TermOp;

constexpr uint8_t kComputeCost = 4;
constexpr uint8_t kGatherCost = 12;
constexpr uint8_t kCheckedCost = 30;

// The two lists have the same order.
constexpr ScanOp counterpart(TermOp op) { return ScanOp(uint8_t(op) - uint8_t(TermOp::AddFloat)); }

}  // namespace

bool ScanPlan::prepare(const vm::Allocator& allocator, const Bindings& bindings, uint32_t kind,
                       const LaneKernels& kernels) {
  constexpr uintptr_t kCacheLine = 64;
  module_ = &bindings.program().module();
  terms_ = module_->kinds[kind].terms;
  conditions_ = module_->kinds[kind].conditions;
  kind_ = kind;
  kernels_ = &kernels;
  const auto zero = uint32_t(terms_.size());
  if (operands_.size() <= zero &&
      !(memory_.resize(allocator, uint64_t{zero + 2} * kLanes) && operands_.resize(allocator, zero + 1)))
    return false;
  const size_t most_steps = terms_.size() * 3 + conditions_.size();
  if (!steps_[kScattered].reserve(allocator, most_steps) ||
      !steps_[kConsecutive].reserve(allocator, most_steps) || !chunk_reads_.reserve(allocator, terms_.size()))
    return false;
  can_link_ = bindings.has_chunks() && steps_[kWithinChunks].reserve(allocator, most_steps) &&
              links_.reserve(allocator, most_steps * 2);
  columns_ = reinterpret_cast<uint8_t*>(memory_.data()) +
             (0 - reinterpret_cast<uintptr_t>(memory_.data())) % kCacheLine;

  // The test of a comparison needs only its operands. Any other term holds if it is negative.
  std::fill_n(operands_.begin(), zero + 1, Operand());
  for (uint32_t index = 0; index < conditions_.size(); ++index) {
    const vm::Term& term = terms_[conditions_[index]];
    const bool is_comparison = vm::is_comparison(term.op);
    operands_[is_comparison ? term.a : conditions_[index]].conditions |= uint64_t{1} << index;
    operands_[is_comparison ? term.b : zero].conditions |= uint64_t{1} << index;
  }
  const vm::Vector<uint32_t>& inputs = bindings.inputs_of(kind);
  for (uint32_t index = zero + 1; index-- > 0;) {
    const vm::Term term = index != zero ? terms_[index] : vm::Term();
    if (term.op == TermOp::Constant)
      std::fill_n(reinterpret_cast<uint32_t*>(column_of(index)), kLanes, term.a);
    // Only the inputs that the kind's code reads are sure to have its agents' rows.
    if (term.op == TermOp::Input && !std::binary_search(inputs.begin(), inputs.end(), term.a)) return false;
    if (!vm::has_operands(term.op)) continue;
    for (const vm::Term* user : differences_under(term).value_or(Differences{&term, &term, &term})) {
      operands_[user->a].conditions |= operands_[index].conditions;
      operands_[user->b].conditions |= operands_[index].conditions;
    }
  }
  return true;
}

void ScanPlan::write(const Bindings& bindings, const uint32_t* captures) {
  chunk_reads_.truncate(0);
  for (const Variant variant : {kScattered, kConsecutive, kWithinChunks}) {
    if (variant == kWithinChunks && !can_link_) break;
    for (uint32_t index = 0; index <= terms_.size(); ++index) {
      const bool is_capture = index < terms_.size() && terms_[index].op == TermOp::Capture;
      operands_[index].lanes =
          is_capture ? reinterpret_cast<const uint8_t*>(captures + size_t{terms_[index].a} * kLanes)
                     : column_of(index);
      operands_[index].base = is_capture ? ScanBase::Captures : ScanBase::Nothing;
    }
    write_steps(bindings, variant);
  }
  if (reads_chunks()) link_chunks();
}

// An input's column stands for it in the steps until now.
void ScanPlan::link_chunks() {
  links_.truncate(0);
  for (const ChunkRead& read : chunk_reads_) {
    const uint8_t* column = read.gather.out;
    for (ScanStep& step :
         std::span(steps_[kWithinChunks].begin(), can_link_ ? steps_[kWithinChunks].size() : 0)) {
      if (step.out == column) links_.push_reserved({&read, &step.a, &step.stride});
      if (step.a == column && step.base_of_a == ScanBase::FirstRow) links_.push_reserved({&read, &step.a});
      if (step.b == column && step.base_of_b == ScanBase::FirstRow) links_.push_reserved({&read, &step.b});
    }
  }
  move_to(0);
}

void ScanPlan::move_to(uint32_t row) {
  first_row_ = 0;
  last_row_ = UINT32_MAX;
  is_linked_ = can_link_;
  for (const auto [read, address, stride] : links_) {
    const Chunks::Chunk& chunk = read->chunks->find(row);
    *address = chunk.at(0) + read->offset;
    if (stride != nullptr) *stride = chunk.stride;
    is_linked_ &= stride != nullptr || chunk.stride == sizeof(uint32_t);
    first_row_ = std::max(first_row_, chunk.first);
    last_row_ = std::min(last_row_, chunk.last);
  }
}

ScanStep ScanPlan::step_for(ScanOp op, uint32_t a, uint32_t b) const {
  return {.a = operands_[a].lanes,
          .b = operands_[b].lanes,
          .op = op,
          .base_of_a = operands_[a].base,
          .base_of_b = operands_[b].base,
          .cost = kComputeCost};
}

void ScanPlan::write_steps(const Bindings& bindings, Variant variant) {
  vm::Vector<ScanStep>& steps = steps_[variant];
  steps.truncate(0);
  for (uint32_t index = 0; index < terms_.size(); ++index) {
    const vm::Term& term = terms_[index];
    if (term.op == TermOp::Input) index += write_input(bindings, index, variant) - 1;
    if (!vm::has_operands(term.op) || operands_[index].conditions == 0) continue;
    const uint32_t first = steps.size();
    if (const std::optional<Differences> axes = differences_under(term)) {
      for (const vm::Term* axis : *axes) steps.push_reserved(step_for(ScanOp::Distance, axis->a, axis->b));
      steps[first].cost = kGatherCost;
    } else {
      steps.push_reserved(step_for(counterpart(term.op), term.a, term.b));
    }
    steps[first].conditions = operands_[index].conditions;
    steps[first].out = column_of(index);
  }
  for (uint32_t index = 0; index < conditions_.size(); ++index) {
    const vm::Term& term = terms_[conditions_[index]];
    const bool is_comparison = vm::is_comparison(term.op);
    ScanStep step = is_comparison ? step_for(ScanOp::Test, term.a, term.b)
                                  : step_for(ScanOp::Test, conditions_[index], uint32_t(terms_.size()));
    step.test =
        kernels_->tests[uint8_t(is_comparison ? term.op : TermOp::LessInt) - uint8_t(TermOp::EqualInt)];
    step.conditions = uint64_t{1} << index;
    step.condition = uint8_t(index);
    steps.push_reserved(step);
  }
}

bool ScanPlan::is_plain(const vm::Term& input) const {
  return scalar_of(input).size == sizeof(uint32_t) && scalar_of(input).limit == 0;
}

// If the term is a distance, as the compiler writes one: sqrt((x * x + y * y) + z * z) of three differences.
std::optional<ScanPlan::Differences> ScanPlan::differences_under(const vm::Term& root) const {
  if (root.op != TermOp::Sqrt || terms_[root.a].op != TermOp::AddFloat) return std::nullopt;
  const vm::Term& sum = terms_[root.a];
  if (terms_[sum.a].op != TermOp::AddFloat) return std::nullopt;
  Differences axes{&terms_[terms_[sum.a].a], &terms_[terms_[sum.a].b], &terms_[sum.b]};
  for (const vm::Term*& each : axes) {
    if (each->op != TermOp::MultiplyFloat || each->a != each->b) return std::nullopt;
    each = &terms_[each->a];
    if (each->op != TermOp::SubtractFloat) return std::nullopt;
  }
  return axes;
}

// As the coordinates of a vec3 are.
bool ScanPlan::begins_three(uint32_t term) const {
  for (uint32_t part = 0; part < 3; ++part) {
    if (term + part >= terms_.size()) return false;
    const vm::Term& each = terms_[term + part];
    if (each.op != TermOp::Input || each.a != terms_[term].a ||
        each.b != terms_[term].b + part * sizeof(uint32_t) || !is_plain(each))
      return false;
  }
  return true;
}

// Gives how many terms it has covered.
uint32_t ScanPlan::write_input(const Bindings& bindings, uint32_t index, Variant variant) {
  const vm::Term& term = terms_[index];
  const Chunks* chunks = bindings.chunks_of(kind_, term.a);
  const auto [base, stride] = bindings.input(term.a);
  const bool is_addressed = chunks == nullptr || variant == kWithinChunks;
  const bool is_in_place =
      is_addressed && variant != kScattered && is_plain(term) &&
      (chunks != nullptr ? chunks->first_stride() == sizeof(uint32_t) && !begins_three(index)
                         : stride == sizeof(uint32_t));
  if (is_in_place) {
    if (chunks == nullptr) operands_[index].lanes = base + term.b;
    operands_[index].base = ScanBase::FirstRow;
    return 1;
  }
  ScanStep step{.a = chunks != nullptr ? nullptr : base + term.b,
                .b = base,
                .out = column_of(index),
                .stride = stride,
                .scalar = &scalar_of(term),
                .op = is_plain(term) ? ScanOp::Gather : ScanOp::GatherChecked,
                .cost = is_plain(term) ? kGatherCost : kCheckedCost};
  const uint32_t count = kernels_->can_gather_three && begins_three(index) ? 3 : 1;
  if (count == 3) step.op = ScanOp::GatherThree;
  for (uint32_t part = 0; part < count; ++part) step.conditions |= operands_[index + part].conditions;
  if (is_addressed) {
    steps_[variant].push_reserved(step);
  } else if (variant == kScattered) {
    chunk_reads_.push_reserved({chunks, term.b, step});
  }
  return count;
}

}  // namespace bhv::runtime
