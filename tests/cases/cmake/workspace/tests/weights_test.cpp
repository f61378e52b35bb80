#include <catch2/catch.hpp>

#include "shelf.h"

SCENARIO("an empty shelf") {
  GIVEN("nothing") {
    THEN("it is light") { REQUIRE(Shelf().Weight() == 0); }
  }
}

TEST_CASE("weights add up, and [come] off", "[shelf]") {
  Shelf shelf;
  shelf.Put("rice", 500);
  REQUIRE(shelf.Weight() == 500);

  SECTION("another item") {
    shelf.Put("salt", 40);
    CHECK(shelf.Weight() == 540);
  }

  SECTION("the same item") {
    shelf.Put("rice", 250);
    CHECK(shelf.Weight() == 750);
    shelf.Take("rice");
    CHECK(shelf.Weight() == 0);
  }
}
