#include "examples/shared/options.h"

#include <algorithm>
#include <charconv>

namespace games {
namespace {

std::string alternatives(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : "|") + word;
  return text;
}

// The arguments, read from left to right.
class Reader {
 public:
  explicit Reader(const std::vector<std::string>& arguments) : arguments_(arguments) {}

  bool next_option() {
    if (next_ == arguments_.size()) return false;
    option_ = arguments_[next_++];
    return true;
  }

  const std::string& option() const { return option_; }

  const std::string& word() {
    if (next_ == arguments_.size() || arguments_[next_].empty())
      throw std::runtime_error(option_ + " needs a value");
    return arguments_[next_++];
  }

  const std::string& one_of(const std::vector<std::string>& words) {
    const std::string& given = word();
    if (std::ranges::find(words, given) == words.end()) refuse(alternatives(words), given);
    return given;
  }

  uint64_t number(uint64_t least) {
    const std::string& given = word();
    uint64_t value = 0;
    const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
    if (error != std::errc() || end != given.data() + given.size() || value < least)
      refuse("a whole number from " + std::to_string(least), given);
    return value;
  }

 private:
  [[noreturn]] void refuse(const std::string& wanted, const std::string& given) const {
    throw std::runtime_error(option_ + " takes " + wanted + ", not `" + given + "`");
  }

  const std::vector<std::string>& arguments_;
  size_t next_ = 0;
  std::string option_;
};

}  // namespace

Options parse_options(const Product& product, const std::vector<std::string>& arguments) {
  Options options{.variant = product.variants.empty() ? "" : product.variants.front(),
                  .program_path = product.bytecode_path,
                  .source_path = product.source_path,
                  .save_path = product.name + ".save"};
  for (Reader reader(arguments); reader.next_option();) {
    const std::string& option = reader.option();
    if (option == "--help") {
      options.wants_help = true;
    } else if (option == "--headless") {
      options.is_headless = true;
    } else if (option == "--debug") {
      options.is_debugged = true;
    } else if (option == "--port") {
      options.debug_port = uint32_t(std::min<uint64_t>(reader.number(0), UINT32_MAX));
    } else if (option == "--matches") {
      options.matches = reader.number(1);
    } else if (option == "--seed") {
      options.seed = reader.number(0);
    } else if (option == "--backend") {
      options.uses_jit = reader.one_of({"vm", "jit"}) == "jit";
    } else if (option == "--variant" && !product.variants.empty()) {
      options.variant = reader.one_of(product.variants);
    } else if (option == "--program") {
      options.program_path = reader.word();
      options.source_path = options.program_path.ends_with(".bhv") ? options.program_path : "";
    } else if (option == "--save") {
      options.save_path = reader.word();
    } else if (option == "--record") {
      options.record_path = reader.word();
    } else if (option == "--screenshot") {
      options.screenshot_path = reader.word();
    } else if (option == "--at") {
      options.start_seconds = reader.number(0);
    } else if (option == "--select") {
      options.selected_name = reader.word();
    } else {
      throw std::runtime_error("there is no option `" + option + "`; see --help");
    }
  }
  if (options.matches > 1 && !options.is_headless) throw std::runtime_error("--matches needs --headless");
  return options;
}

std::string usage(const Product& product) {
  return "Usage: " + product.name + R"( [OPTION...]

  --headless         Play without a window, and print the outcomes and a hash of the final states
  --matches N        How many to play headless, each with the next seed (default 1)
  --seed S           The first match's seed (default 1)
  --backend vm|jit   What runs the behaviors (default vm)
  --program FILE     Other behaviors: a .bhc file, or a .bhv file, which the window then watches
  --save FILE        Where F5 saves and F9 loads
  --record FILE      Record the first match, for bhv view
  --debug            Let bhv edit attach, and play in real time. BHV_TOKEN can give the token
  --port N           The port for --debug (default 4477; 0 takes any)
  --screenshot FILE  Write a frame of the first match as a PNG, and open no window
  --at SECONDS       Start the window, or take the screenshot, this far into the match
  --select NAME      Show this character's behaviors
)" + (product.variants.empty() ? "" : "  --variant NAME     " + alternatives(product.variants) + "\n");
}

}  // namespace games
