#include "tests/cli/workspace.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <set>
#include <sstream>

namespace bhv::test {
namespace {

namespace fs = std::filesystem;

constexpr int kCouldNotStart = 127;

int checked(int result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return result;
}

std::string content_of(const fs::path& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

std::vector<char*> c_strings(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
  return pointers;
}

// Where one of the program's streams goes: a file, or a pseudo-terminal.
class Capture {
 public:
  Capture(fs::path file, bool is_terminal) : file_(std::move(file)) {
    if (!is_terminal) {
      sink_ = checked(open(file_.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600), "open");
      return;
    }
    terminal_ = checked(posix_openpt(O_RDWR | O_NOCTTY), "posix_openpt");
    checked(grantpt(terminal_), "grantpt");
    checked(unlockpt(terminal_), "unlockpt");
    sink_ = checked(open(ptsname(terminal_), O_WRONLY | O_NOCTTY), "open");
  }

  int sink() const { return sink_; }

  // Returns when the program has closed a terminal, and at once for a file.
  void drain() {
    close(sink_);
    if (terminal_ < 0) return;
    std::ofstream copy(file_, std::ios::binary);
    char buffer[4096];
    for (ssize_t count = 0; (count = ::read(terminal_, buffer, sizeof buffer)) > 0;)
      copy.write(buffer, count);
    close(terminal_);
  }

  std::string text() const { return content_of(file_); }

 private:
  fs::path file_;
  int sink_ = -1;
  int terminal_ = -1;
};

}  // namespace

Workspace::Workspace() {
  std::string name = (fs::temp_directory_path() / "bhv-test-XXXXXX").string();
  checked(mkdtemp(name.data()) != nullptr ? 0 : -1, "mkdtemp");
  root_ = name;
  fs::create_directory(root_ / "work");
}

Workspace::~Workspace() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

void Workspace::write(const std::string& name, const std::string& content) const {
  fs::create_directories(path(name).parent_path());
  std::ofstream(path(name), std::ios::binary) << content;
}

std::string Workspace::read(const std::string& name) const {
  EXPECT_TRUE(fs::is_regular_file(path(name))) << name;
  return content_of(path(name));
}

std::string Workspace::listing() const {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(path("."))) names.insert(entry.path().filename().string());
  std::string joined;
  for (const std::string& name : names) joined.append(joined.empty() ? "" : " ").append(name);
  return joined;
}

Outcome Workspace::run(const std::string& program, std::vector<std::string> arguments,
                       Setting setting) const {
  arguments.insert(arguments.begin(), program);
  const std::vector<char*> words = c_strings(arguments);
  const std::vector<char*> variables = c_strings(setting.variables);
  const fs::path folder = path(setting.folder);
  Capture output(root_ / "output", setting.terminal == Setting::Terminal::Output);
  Capture errors(root_ / "errors", setting.terminal == Setting::Terminal::Errors);

  const pid_t child = checked(fork(), "fork");
  if (child == 0) {
    if (setting.largest_file != 0) {
      const rlimit limit{setting.largest_file, setting.largest_file};
      setrlimit(RLIMIT_FSIZE, &limit);
      std::signal(SIGXFSZ, SIG_IGN);
    }
    if (chdir(folder.c_str()) == 0 && dup2(output.sink(), STDOUT_FILENO) >= 0 &&
        dup2(errors.sink(), STDERR_FILENO) >= 0) {
      execve(words[0], words.data(), variables.data());
    }
    _exit(kCouldNotStart);
  }
  output.drain();
  errors.drain();
  int status = 0;
  checked(waitpid(child, &status, 0), "waitpid");
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), output.text(), errors.text()};
}

Outcome Workspace::bhv(std::vector<std::string> arguments, Setting setting) const {
  return run(BHV_PROGRAM, std::move(arguments), std::move(setting));
}

::testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "there is no \"" << part << "\" in:\n" << text;
}

::testing::AssertionResult is_refused(const Outcome& outcome, int status, const std::string& words) {
  if (outcome.status != status || !(outcome.output.empty() || outcome.output.ends_with(" failed\n"))) {
    return ::testing::AssertionFailure() << "exit status " << outcome.status << "\n"
                                         << outcome.output << outcome.errors;
  }
  return contains(outcome.errors, words);
}

}  // namespace bhv::test
