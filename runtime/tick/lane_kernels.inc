// The kernels for one width. The namespace around this file has the types Floats, Ints and Words, and the
// functions `square_root`, `to_floats`, `mask_of`, `signs_of` (of four masks) and `gather_lanes`. BHV_TARGET
// allows the instructions, and BHV_VECTORS_IN_ROUND unrolls the loops. With BHV_GATHERS_THREE it also has
// `gather_three`.

constexpr uint32_t kWidth = sizeof(Words) / 4;

BHV_TARGET inline Words load(const uint8_t* lanes, uint32_t lane) {
  Words words;
  std::memcpy(&words, lanes + size_t{lane} * sizeof(uint32_t), sizeof words);
  return words;
}

BHV_TARGET inline void store(uint8_t* lanes, uint32_t lane, Words words) {
  std::memcpy(lanes + size_t{lane} * sizeof(uint32_t), &words, sizeof words);
}

template <TermOp kOp>
BHV_TARGET inline Words apply(Words a, Words b) {
  [[maybe_unused]] const auto x = __builtin_bit_cast(Floats, a);
  [[maybe_unused]] const auto y = __builtin_bit_cast(Floats, b);
  [[maybe_unused]] const auto i = __builtin_bit_cast(Ints, a);
  [[maybe_unused]] const auto j = __builtin_bit_cast(Ints, b);
  switch (kOp) {
    case TermOp::AddFloat: return __builtin_bit_cast(Words, x + y);
    case TermOp::SubtractFloat: return __builtin_bit_cast(Words, x - y);
    case TermOp::MultiplyFloat: return __builtin_bit_cast(Words, x * y);
    case TermOp::DivideFloat: return __builtin_bit_cast(Words, x / y);
    case TermOp::AddInt: return a + b;
    case TermOp::SubtractInt: return a - b;
    case TermOp::MultiplyInt: return a * b;
    case TermOp::And: return a & b;
    case TermOp::Or: return a | b;
    case TermOp::Xor: return a ^ b;
    case TermOp::Sqrt: return __builtin_bit_cast(Words, square_root(x));
    case TermOp::IntToFloat: return __builtin_bit_cast(Words, to_floats(i));
    case TermOp::EqualInt: return mask_of(i == j);
    case TermOp::LessInt: return mask_of(i < j);
    case TermOp::EqualFloat: return mask_of(x == y);
    case TermOp::LessFloat: return mask_of(x < y);
    default: return mask_of(x <= y);
  }
}

template <TermOp kOp>
BHV_TARGET inline void compute(const uint8_t* a, const uint8_t* b, uint8_t* out) {
  BHV_UNROLL(BHV_VECTORS_IN_ROUND)
  for (uint32_t lane = 0; lane < kLanes; lane += kWidth)
    store(out, lane, apply<kOp>(load(a, lane), load(b, lane)));
}

template <TermOp kOp>
BHV_TARGET uint64_t test(const uint8_t* a, const uint8_t* b) {
  uint64_t found = 0;
  BHV_UNROLL(2)
  for (uint32_t lane = 0; lane < kLanes; lane += 4 * kWidth) {
    const uint32_t signs = signs_of(apply<kOp>(load(a, lane), load(b, lane)),
                                    apply<kOp>(load(a, lane + kWidth), load(b, lane + kWidth)),
                                    apply<kOp>(load(a, lane + 2 * kWidth), load(b, lane + 2 * kWidth)),
                                    apply<kOp>(load(a, lane + 3 * kWidth), load(b, lane + 3 * kWidth)));
    found |= uint64_t{signs} << lane;
  }
  return found;
}

constexpr LaneTest kTests[] = {
#define BHV_TEST(name) test<TermOp::name>,
    BHV_TERM_COMPARISONS(BHV_TEST)
#undef BHV_TEST
};

// The operands are those of three steps.
BHV_TARGET inline void measure(const ScanStep* steps, const ScanWord& word) {
  const uint8_t* const ends[] = {word.a_of(steps[0]), word.b_of(steps[0]), word.a_of(steps[1]),
                                 word.b_of(steps[1]), word.a_of(steps[2]), word.b_of(steps[2])};
  uint8_t* const out = steps->out;
  for (uint32_t lane = word.first, end = word.end; lane < end; lane += kWidth) {
    const auto x =
        __builtin_bit_cast(Floats, apply<TermOp::SubtractFloat>(load(ends[0], lane), load(ends[1], lane)));
    const auto y =
        __builtin_bit_cast(Floats, apply<TermOp::SubtractFloat>(load(ends[2], lane), load(ends[3], lane)));
    const auto z =
        __builtin_bit_cast(Floats, apply<TermOp::SubtractFloat>(load(ends[4], lane), load(ends[5], lane)));
    store(out, lane, __builtin_bit_cast(Words, square_root(x * x + y * y + z * z)));
  }
}

template <class Rows>
BHV_TARGET BHV_NOINLINE void gather(const ScanStep& step, Rows rows, uint32_t lane, uint32_t end) {
  uint8_t* const out = step.out;
#ifdef BHV_GATHERS_THREE
  if (step.op == ScanOp::GatherThree) {
    for (; lane < end; lane += kWidth) gather_three(rows.from(lane), out + size_t{lane} * sizeof(uint32_t));
    return;
  }
#endif
  for (; lane < end; lane += kWidth) store(out, lane, gather_lanes(rows.from(lane)));
}

BHV_TARGET ScanResult run(const ScanStep* step, const ScanStep* last, const ScanWord& word) {
  const uint64_t concerned = word.concerned;
  ScanResult result{};
  for (; step != last; ++step) {
    if ((step->conditions & concerned) == 0) continue;
    result.cost += step->cost;
    const uint8_t* a = word.a_of(*step);
    const uint8_t* b = word.b_of(*step);
    switch (step->op) {
#define BHV_COMPUTE(name) \
  case ScanOp::name: compute<TermOp::name>(a, b, step->out); continue;
      BHV_TERM_OPERATIONS(BHV_COMPUTE)
      BHV_TERM_COMPARISONS(BHV_COMPUTE)
#undef BHV_COMPUTE
      case ScanOp::Test:
        result.changed |= word.expected[step->condition].broken_by(step->test(a, b));
        continue;
      case ScanOp::Distance: measure(step, word); continue;
      case ScanOp::Gather:
      case ScanOp::GatherThree:
        if (word.rows != nullptr) {
          gather(*step, ListedRows{a, step->stride, word.rows}, word.first, word.end);
        } else {
          gather(*step, EvenRows{a + step->stride * word.first_row, step->stride}, word.first, word.end);
        }
        continue;
      case ScanOp::GatherChecked: gather_checked(*step, word); continue;
    }
  }
  return result;
}
