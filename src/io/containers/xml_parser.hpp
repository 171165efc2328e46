#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <string>
#include <string_view>

struct XML_ParserStruct;

namespace driversweep::io {

/// The attributes of an XML element. Names are compared without their namespace prefix.
class XmlAttributes {
 public:
  explicit XmlAttributes(const char** names_and_values) : names_and_values_{names_and_values} {}

  /// Empty if there is no attribute `name`.
  [[nodiscard]] std::string_view operator[](std::string_view name) const;

 private:
  const char** names_and_values_;
};

/// An incremental XML parser on Expat. A subclass handles the elements, whose names have no namespace prefix.
class XmlParser {
 public:
  /// `path` is for error messages.
  explicit XmlParser(std::string path);
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;
  virtual ~XmlParser() = default;

  /// An empty `chunk` ends the document. Throws InputError for malformed XML, and rethrows a handler's exception.
  void parse_chunk(std::string_view chunk);

 protected:
  virtual void start_element(std::string_view name, XmlAttributes attributes) = 0;
  /// `text` is the character data since the last start or end tag.
  virtual void end_element(std::string_view name, std::string_view text) = 0;
  [[noreturn]] void reject_document(const std::string& message) const;

 private:
  static void run_handler(void* self, const auto& handler);

  std::string path_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> parser_;
  std::exception_ptr handler_error_;
  std::string text_;
  std::size_t depth_ = 0;
  std::size_t bytes_since_tag_ = 0;
};

}  // namespace driversweep::io
