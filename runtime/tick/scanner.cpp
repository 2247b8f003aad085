#include "runtime/tick/scanner.h"

#include <bit>

#include "vm/support/compiler_hints.h"

namespace bhv::runtime {
namespace {

using vm::TermOp;
using Order = Expectations::Order;

static_assert(kLanes == kKernelLanes);
constexpr uint32_t kFewConditions = 4;

const uint8_t* bytes_of(const uint32_t* lanes) { return reinterpret_cast<const uint8_t*>(lanes); }

constexpr uint32_t kStep = 8;

template <class T>
void gather(const uint8_t* from, size_t stride, uint32_t* to, const uint32_t* end) {
  for (; to != end; to += kStep, from += kStep * stride) {
    BHV_UNROLL(8)
    for (uint32_t lane = 0; lane < kStep; ++lane) to[lane] = vm::read<T>(from + lane * stride);
  }
}

template <class T>
void gather_rows(const uint8_t* base, size_t stride, const uint32_t* rows, uint64_t lanes, uint32_t* to) {
  for (; lanes != 0; lanes &= lanes - 1)
    to[std::countr_zero(lanes)] = vm::read<T>(base + stride * rows[std::countr_zero(lanes)]);
}

}  // namespace

bool Scanner::prepare(uint32_t kind, const LaneKernels& kernels) {
  constexpr uintptr_t kCacheLine = 64;
  const vm::Kind& tables = environment_.module().kinds[kind];
  kernels_ = &kernels;
  kind_ = kind;
  terms_ = tables.terms;
  sleepers_ = &environment_.state->agents.sleepers(kind);
  const auto zero = uint32_t(terms_.size());
  if (operands_.size() <= zero && !(rooms_.resize(environment_.allocator(), uint64_t{zero + 2} * kLanes) &&
                                    operands_.resize(environment_.allocator(), zero + 1)))
    return false;
  conditions_.truncate(0);
  if (!conditions_.reserve(environment_.allocator(), tables.conditions.size())) return false;
  const uintptr_t gap = (0 - reinterpret_cast<uintptr_t>(rooms_.data())) % kCacheLine / sizeof(uint32_t);
  first_room_ = rooms_.data() + gap;
  std::fill_n(room_of(zero), kLanes, 0);
  operands_[zero] = {bytes_of(room_of(zero))};
  for (uint32_t index = 0; index < zero; ++index) {
    if (!prepare_term(index)) return false;
  }
  for (const uint32_t index : tables.conditions) {
    const vm::Term& term = terms_[index];
    // Any other term holds if it is negative.
    Condition condition{TermOp::LessInt, &operands_[index], &operands_[zero]};
    if (vm::is_comparison(term.op)) condition = {term.op, &operands_[term.a], &operands_[term.b]};
    for (uint32_t word = 0; word < kTermWords; ++word)
      condition.needs[word] = condition.left->needs[word] | condition.right->needs[word];
    conditions_.push_reserved(condition);
  }
  return true;
}

bool Scanner::prepare_term(uint32_t index) {
  const vm::Term& term = terms_[index];
  Operand& own = operands_[index] = {bytes_of(room_of(index))};
  if (term.op == TermOp::Constant) {
    std::fill_n(room_of(index), kLanes, term.a);
    return true;
  }
  for (uint32_t word = 0; word < kTermWords && vm::has_operands(term.op); ++word)
    own.needs[word] = operands_[term.a].needs[word] | operands_[term.b].needs[word];
  own.needs[index / 64] |= uint64_t{1} << index % 64;
  if (term.op != TermOp::Input) return true;
  const Bindings& bindings = environment_.instance->bindings;
  const vm::Scalar& scalar = environment_.module().types[term.c].scalars[0];
  if (scalar.size == sizeof(uint32_t) && scalar.limit == 0) own.plain_input = &bindings.input(term.a);
  // Only the inputs that the kind's code reads are sure to have its agents' rows.
  return std::binary_search(bindings.inputs_of(kind_).begin(), bindings.inputs_of(kind_).end(), term.a);
}

void Scanner::evaluate(uint32_t index) {
  const vm::Term& term = terms_[index];
  Operand& own = operands_[index];
  if (vm::has_operands(term.op)) {
    ++ledger_.terms;
    kernels_->compute(term.op, operands_[term.a].lanes, operands_[term.b].lanes,
                      reinterpret_cast<uint8_t*>(room_of(index)));
  } else if (term.op == TermOp::Capture) {
    own.lanes = bytes_of(sleepers_->expectations.captures(word_, term.a));
  } else if (own.plain_input != nullptr && own.plain_input->stride == sizeof(uint32_t) &&
             rows_.order == Order::Consecutive) {
    own.lanes = own.plain_input->base + term.b + sizeof(uint32_t) * rows_.first;
  } else {
    own.lanes = bytes_of(room_of(index));
    read_input(term, room_of(index));
  }
}

uint64_t Scanner::scan(uint32_t word, uint64_t lanes) {
  BHV_ASSERT(lanes != 0 && (lanes & ~sleepers_->quiet(word)) == 0);
  word_ = word;
  lanes_ = lanes;
  if (sleepers_->expectations.rows(word).order == Order::Unknown) find_rows();
  rows_ = sleepers_->expectations.rows(word);

  const Expectations::Condition* expected = sleepers_->expectations.conditions(word);
  uint64_t concerned = 0;
  for (uint32_t index = 0; index < conditions_.size(); ++index)
    concerned |= uint64_t{((expected[index].holds | expected[index].fails) & lanes) != 0} << index;
  // With few conditions, evaluating them all is cheaper than the wrong predictions of branches.
  if (conditions_.size() <= kFewConditions && concerned != 0)
    concerned = (uint64_t{1} << conditions_.size()) - 1;
  for (uint32_t part = 0; size_t{part} * 64 < terms_.size(); ++part) {
    uint64_t needed = 0;
    for (uint64_t rest = concerned; rest != 0; rest &= rest - 1)
      needed |= conditions_[uint32_t(std::countr_zero(rest))].needs[part];
    for (; needed != 0; needed &= needed - 1) evaluate(part * 64 + uint32_t(std::countr_zero(needed)));
  }
  uint64_t changed = 0;
  for (; concerned != 0; concerned &= concerned - 1) {
    const auto index = uint32_t(std::countr_zero(concerned));
    const Condition& condition = conditions_[index];
    const uint64_t found = kernels_->compare(condition.op, condition.left->lanes, condition.right->lanes);
    changed |= (expected[index].holds & ~found) | (expected[index].fails & found);
    ++ledger_.terms;
  }
  sleepers_->wake_lanes(word, changed & lanes);
  return changed & lanes;
}

// The rows count as consecutive only if all 64 are in use, since a scan then reads all of them.
void Scanner::find_rows() {
  Agents& agents = environment_.state->agents;
  uint32_t* each = sleepers_->expectations.row_of_each(word_);
  Expectations::Rows rows{Order::Consecutive, agents.at(kind_, word_ * kLanes).header().row};
  for (uint32_t lane = 0; lane < kLanes; ++lane) {
    const uint32_t index = word_ * kLanes + lane;
    const bool is_there = index < agents.count(kind_) && agents.at(kind_, index).life() != vm::Life::Gone;
    each[lane] = is_there ? agents.at(kind_, index).header().row : 0;
    if (!is_there || each[lane] != uint64_t{rows.first} + lane) rows.order = Order::Scattered;
  }
  sleepers_->expectations.rows(word_) = rows;
}

// The other lanes keep whatever they had.
void Scanner::read_input(const vm::Term& term, uint32_t* room) {
  const vm::Scalar& scalar = environment_.module().types[term.c].scalars[0];
  const auto [start, stride] = environment_.instance->bindings.input(term.a);
  const uint8_t* base = start + term.b;
  const uint32_t first = uint32_t(std::countr_zero(lanes_)) / kStep * kStep;
  const uint32_t end = kLanes - uint32_t(std::countl_zero(lanes_)) / kStep * kStep;
  const bool is_byte = scalar.size == 1;
  if (rows_.order == Order::Consecutive) {
    (is_byte ? gather<uint8_t> : gather<uint32_t>)(base + stride * (rows_.first + first), stride,
                                                   room + first, room + end);
  } else {
    (is_byte ? gather_rows<uint8_t>
             : gather_rows<uint32_t>)(base, stride, sleepers_->expectations.row_of_each(word_), lanes_, room);
  }
  ledger_.values_gathered += end - first;
  if (is_byte) {
    for (uint32_t lane = 0; lane < kLanes; ++lane) room[lane] = room[lane] != 0 ? 1 : 0;
  } else if (scalar.limit != 0) {
    for (uint32_t lane = first; lane < end; ++lane) room[lane] = uint32_t(scalar.sanitize(room[lane]));
  }
}

}  // namespace bhv::runtime
