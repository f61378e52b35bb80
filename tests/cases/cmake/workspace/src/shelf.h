#pragma once

#include <map>
#include <string>

class Shelf {
 public:
  void Put(const std::string& item, int grams);
  void Take(const std::string& item);
  int Weight() const;
  int WeightOf(const std::string& item) const;

 private:
  std::map<std::string, int> items_;
  int grams_ = 0;
};

int ShelvesFor(int items, int per_shelf);
