// All of JSON, with no dependency, so that the bot also builds in a league's sandbox, which has no network.
#pragma once

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

class Json {
  public:
    using List = std::vector<Json>;
    using Fields = std::vector<std::pair<std::string, Json>>;

    static Json parse(const std::string& source) {
        const char* at = source.c_str();
        Json parsed = read(at);
        if (peek(at)) fail(at);
        return parsed;
    }

    static std::string quote(std::string_view text) {
        std::string quoted = "\"";
        for (unsigned char c : text) {
            if (c < 0x20) quoted += {'\\', 'u', '0', '0', char('0' + c / 16), "0123456789abcdef"[c % 16]};
            else if (c == '"' || c == '\\') quoted += {'\\', char(c)};
            else quoted += char(c);
        }
        return quoted + '"';
    }

    // Each of these throws if the value is of another type.
    bool flag() const { return std::get<bool>(value); }
    double number() const { return std::get<double>(value); }
    long long whole() const { return static_cast<long long>(number()); }
    const std::string& text() const { return std::get<std::string>(value); }
    const List& list() const { return std::get<List>(value); }
    const Fields& fields() const { return std::get<Fields>(value); }
    bool null() const { return value.index() == 0; }

    const Json& operator[](std::size_t place) const { return list().at(place); }

    // A missing field is null.
    const Json& operator[](std::string_view key) const {
        static const Json missing;
        for (const auto& [name, field] : fields())
            if (name == key) return field;
        return missing;
    }

  private:
    std::variant<std::monostate, bool, double, std::string, List, Fields> value;

    [[noreturn]] static void fail(const char* at) { throw std::runtime_error("bad JSON at: " + std::string(at)); }

    static char peek(const char*& at) {
        while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n') ++at;
        return *at;
    }

    static bool take(const char*& at, std::string_view word) {
        peek(at);
        for (std::size_t place = 0; place < word.size(); ++place)
            if (at[place] != word[place]) return false;
        at += word.size();
        return true;
    }

    static void expect(const char*& at, std::string_view word) {
        if (!take(at, word)) fail(at);
    }

    static Json read(const char*& at) {
        Json json;
        if (take(at, "[")) {
            auto& items = json.value.emplace<List>();
            while (!take(at, "]")) {
                if (!items.empty()) expect(at, ",");
                items.push_back(read(at));
            }
        } else if (take(at, "{")) {
            auto& pairs = json.value.emplace<Fields>();
            while (!take(at, "}")) {
                if (!pairs.empty()) expect(at, ",");
                std::string key = read_text(at);
                expect(at, ":");
                pairs.emplace_back(std::move(key), read(at));
            }
        } else if (peek(at) == '"') {
            json.value = read_text(at);
        } else if (take(at, "true")) {
            json.value = true;
        } else if (take(at, "false")) {
            json.value = false;
        } else if (!take(at, "null")) {
            char* end;
            json.value = std::strtod(at, &end);
            if (end == at) fail(at);
            at = end;
        }
        return json;
    }

    static std::string read_text(const char*& at) {
        expect(at, "\"");
        std::string text;
        while (*at != '"') {
            if (!*at) fail(at);
            if (*at != '\\') {
                text += *at++;
            } else if (at[1] == 'u') {
                unsigned code = read_unit(at);
                if (code >> 10 == 0xD800 >> 10) code = 0x10000 + ((code & 0x3FF) << 10) + (read_unit(at) & 0x3FF);
                int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);  // Bytes of UTF-8 after the first.
                text += char((more ? 0xFF80 >> more : 0) | code >> 6 * more);
                while (more--) text += char(0x80 | (code >> 6 * more & 0x3F));
            } else {
                auto place = std::string_view("\"\\/bfnrt").find(at[1]);
                if (place == std::string_view::npos) fail(at);
                text += "\"\\/\b\f\n\r\t"[place];
                at += 2;
            }
        }
        ++at;
        return text;
    }

    static unsigned read_unit(const char*& at) {
        expect(at, "\\u");
        std::string digits;
        while (digits.size() < 4 && *at) digits += *at++;
        return std::stoul(digits, nullptr, 16);
    }
};
