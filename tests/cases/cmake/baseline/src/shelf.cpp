#include "shelf.h"

void Shelf::Put(const std::string& item, int grams) {
  items_[item] += grams;
  grams_ += grams;
}

void Shelf::Take(const std::string& item) {
  grams_ -= items_[item];
  items_.erase(item);
}

int Shelf::Weight() const { return grams_; }

int Shelf::WeightOf(const std::string& item) const {
  return items_.count(item) ? items_.at(item) : 0;
}

int ShelvesFor(int items, int per_shelf) { return (items + per_shelf - 1) / per_shelf; }
