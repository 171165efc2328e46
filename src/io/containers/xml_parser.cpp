#include "io/containers/xml_parser.hpp"

#include <expat.h>

#include <format>
#include <new>
#include <utility>

#include "driversweep/core/error.hpp"
#include "io/text/limits.hpp"
#include "io/text/text.hpp"

namespace driversweep::io {
namespace {

std::string_view strip_namespace(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** entry = names_and_values_; *entry != nullptr; entry += 2)
    if (strip_namespace(entry[0]) == name) return entry[1];
  return {};
}

/// An exception must not unwind through Expat, which is C.
void XmlParser::run_handler(void* self, const auto& handler) {
  auto& parser = *static_cast<XmlParser*>(self);
  if (parser.handler_error_) return;
  try {
    handler(parser);
  } catch (...) {
    parser.handler_error_ = std::current_exception();
    XML_StopParser(parser.parser_.get(), XML_FALSE);
  }
}

XmlParser::XmlParser(std::string path) : path_{std::move(path)}, parser_{XML_ParserCreate(nullptr), XML_ParserFree} {
  if (!parser_) throw std::bad_alloc{};
  XML_SetUserData(parser_.get(), this);
  XML_SetStartElementHandler(parser_.get(), [](void* self, const char* name, const char** attributes) {
    run_handler(self, [&](XmlParser& parser) {
      if (++parser.depth_ > limits::max_document_depth)
        parser.reject_document(std::format("the XML exceeds the limit of {} levels of nesting; export it again",
                                           limits::max_document_depth));
      parser.text_.clear();
      parser.bytes_since_tag_ = 0;
      parser.start_element(strip_namespace(name), XmlAttributes{attributes});
    });
  });
  XML_SetEndElementHandler(parser_.get(), [](void* self, const char* name) {
    run_handler(self, [&](XmlParser& parser) {
      --parser.depth_;
      parser.end_element(strip_namespace(name), parser.text_);
      parser.text_.clear();
    });
  });
  XML_SetCharacterDataHandler(parser_.get(), [](void* self, const char* text, int length) {
    run_handler(self, [&](XmlParser& parser) { parser.text_.append(text, static_cast<std::size_t>(length)); });
  });
  XML_SetEntityDeclHandler(parser_.get(), [](void* self, const char*, int, const char*, int, const char*, const char*,
                                             const char*, const char*) {
    run_handler(self,
                [](XmlParser& parser) { parser.reject_document("the XML declares entities; export it without them"); });
  });
}

void XmlParser::parse_chunk(std::string_view chunk) {
  // Expat rescans an incomplete token with every chunk, so the limit bounds time as well as memory.
  constexpr std::size_t max_token_bytes = std::size_t{4} << 20;
  if (bytes_since_tag_ > max_token_bytes)
    reject_document(std::format("an XML element exceeds the limit of {} bytes; export it as a table",
                                format_with_commas(max_token_bytes)));
  bytes_since_tag_ += chunk.size();
  const XML_Status status =
      XML_Parse(parser_.get(), chunk.data(), static_cast<int>(chunk.size()), chunk.empty() ? 1 : 0);
  if (handler_error_) std::rethrow_exception(handler_error_);
  if (status != XML_STATUS_OK)
    reject_document(std::format("the XML is malformed on line {} ({}); export or download it again",
                                XML_GetCurrentLineNumber(parser_.get()),
                                XML_ErrorString(XML_GetErrorCode(parser_.get()))));
}

void XmlParser::reject_document(const std::string& message) const { throw InputError{path_, 0, message}; }

}  // namespace driversweep::io
