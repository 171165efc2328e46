#include "store/output_files.hpp"

#include <fcntl.h>

#include <format>
#include <list>
#include <stdexcept>
#include <system_error>

#include "driversweep/core/error.hpp"
#include "store/files.hpp"

namespace driversweep::store {
namespace {

/// The complete new contents of an output file, in a temporary file beside it.
class StagedFile {
 public:
  StagedFile(const std::filesystem::path& target, std::string_view bytes)
      : target_{target}, temporary_file_{target.parent_path()} {
    File file{temporary_file_.get_path(), O_WRONLY | O_CREAT | O_EXCL};
    if (exists(target)) {
      // rename() ignores the permissions of the file that it replaces.
      const File writable_target{target, O_WRONLY};
      permissions(temporary_file_.get_path(), status(target).permissions());
    }
    file.write(bytes);
    file.sync();
  }

  void publish() const { temporary_file_.publish(target_); }

 private:
  std::filesystem::path target_;
  TemporaryFile temporary_file_;
};

}  // namespace

std::filesystem::path resolve_symbolic_links(const std::filesystem::path& path) {
  constexpr int max_link_count = 40;  // Linux's limit.
  std::filesystem::path target = std::filesystem::current_path() / path;
  std::error_code error;
  for (int link_count = 0; link_count < max_link_count && is_symlink(target, error); ++link_count)
    target = target.parent_path() / read_symlink(target);
  target = weakly_canonical(target, error);
  if (error) throw InputError{path.string(), 0, error.message() + "; check the path and its symbolic links"};
  return target;
}

void write_files_atomically(const std::map<std::filesystem::path, std::string_view>& contents) {
  std::list<StagedFile> staged_files;
  for (const auto& [path, bytes] : contents) {
    try {
      const std::filesystem::path target = resolve_symbolic_links(path);
      if (exists(path) && !is_regular_file(target))
        File{path, O_WRONLY}.write(bytes);
      else
        staged_files.emplace_back(target, bytes);
    } catch (const std::system_error& error) {
      if (is_disk_full_error(error.code()))
        throw std::runtime_error{
            std::format("cannot write {}: the disk is full ({}); no file was changed, so free disk space and run the "
                        "same command again",
                        path.string(), error.code().message())};
      throw InputError{path.string(), 0,
                       std::format("the output file cannot be written ({}); check its directory and permissions",
                                   error.code().message())};
    }
  }
  for (const StagedFile& file : staged_files) file.publish();
}

}  // namespace driversweep::store
