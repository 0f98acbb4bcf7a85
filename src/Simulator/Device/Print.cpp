#include "Simulator/Device/Print.h"
#include <algorithm>
#include <cstdio>

namespace hipshift::sim {
namespace {

struct WordList {
  std::span<const u64> Rest;

  u64 number() {
    if (Rest.empty())
      return 0;
    u64 Word = Rest.front();
    Rest = Rest.subspan(1);
    return Word;
  }

  std::string text() {
    auto *Start = reinterpret_cast<const char *>(Rest.data());
    std::string Result(Start, std::find(Start, Start + Rest.size_bytes(), '\0'));
    Rest = Rest.subspan(std::min(Result.size() / 8 + 1, Rest.size()));
    return Result;
  }
};

std::string convert(std::string Conversion, WordList &Words) {
  for (size_t Star; (Star = Conversion.find('*')) != std::string::npos;) {
    i32 Amount = Words.number();
    if (Amount < 0 && Conversion[Star - 1] == '.')
      Conversion.erase(Star - 1, 2);
    else
      Conversion.replace(Star, 1, std::to_string(Amount));
  }
  char Kind = Conversion.back();
  if (Conversion.find_first_of("L$") != std::string::npos || Kind == 'n' ||
      (Kind == 's' && Conversion.ends_with("ls")))
    unsupported("the conversion " + Conversion + " in device printf");
  if (Kind == 's')
    return format(Conversion.c_str(), Words.text().c_str());
  if (std::strchr("fFeEgGaA", Kind))
    return format(Conversion.c_str(), bit_cast<f64>(Words.number()));
  return format(Conversion.c_str(), Words.number());
}

} // namespace

int printMessage(std::span<const u64> Message) {
  WordList Words{Message};
  std::FILE *Stream = Words.number() & 1 ? stderr : stdout;
  std::string Pattern = Words.text(), Printed;
  for (size_t At = 0; At < Pattern.size(); ++At) {
    if (Pattern[At] != '%') {
      Printed += Pattern[At];
      continue;
    }
    size_t End = Pattern.find_first_of("%diouxXfFeEgGaAcspn", At + 1);
    if (End == std::string::npos || (Pattern[End] != '%' && Words.Rest.empty()))
      break;
    Printed += Pattern[End] == '%' ? "%" : convert(Pattern.substr(At, End + 1 - At), Words);
    At = End;
  }
  std::fwrite(Printed.data(), 1, Printed.size(), Stream);
  std::fflush(Stream);
  return Printed.size();
}

} // namespace hipshift::sim
