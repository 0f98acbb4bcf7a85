#include "hipshift/Driver/Main.h"
#include <vector>

int main(int Count, char **Words) {
  return hipshift::runHipshift(std::vector<std::string>(Words, Words + Count));
}
