#pragma once

#include <filesystem>
#include <map>
#include <string_view>

namespace driversweep::store {

/// The absolute path that `path` refers to. Unlike weakly_canonical(), it also follows a dangling symbolic link. Throws
/// InputError for a loop of links.
[[nodiscard]] std::filesystem::path resolve_symbolic_links(const std::filesystem::path& path);

/// Writes each file under a temporary name, then renames them all, so that a full disk leaves every previous file
/// intact and a kill leaves no partial one. Follows symbolic links and keeps the permissions of replaced files. A
/// device or a pipe is written directly. Throws InputError if a path is not writable, and std::runtime_error if the
/// disk is full.
void write_files_atomically(const std::map<std::filesystem::path, std::string_view>& contents);

}  // namespace driversweep::store
