#include "tools/cli/depfile.h"

#include <algorithm>

namespace bhv::cli {
namespace {

std::string escaped(const std::string& path) {
  std::string text;
  for (const char each : path) {
    if (each == ' ' || each == '#' || each == ':') text += '\\';
    if (each == '$') text += '$';
    text += each;
  }
  return text;
}

}  // namespace

bool fits_depfile(const std::string& path) {
  return path.find_first_of(";|\\") == std::string::npos && path.find("!=") == std::string::npos &&
         std::ranges::none_of(path, [](unsigned char each) { return each < ' '; });
}

std::string depfile_text(const std::string& output, const std::vector<std::string>& inputs) {
  std::string text = escaped(output) + ":";
  for (const std::string& input : inputs) text += " \\\n  " + escaped(input);
  text += "\n";
  for (const std::string& input : inputs) text += escaped(input) + ":\n";
  return text;
}

}  // namespace bhv::cli
